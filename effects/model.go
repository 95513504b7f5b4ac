package effects

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/numeric/classifier"
)

// ModelVersion is the version of the model file that this release writes.
const ModelVersion = 1

const modelFormat = "spicule-model"

// Model holds all that it takes to classify a new sample from its expression.
type Model struct {
	Classes    []string          `json:"classes"`
	Samples    int               `json:"samples"` // that it was trained on
	Modules    []Module          `json:"modules"`
	Reference  *enrich.Reference `json:"reference"`
	Scaling    Scaling           `json:"scaling"` // of the modules' scores
	Classifier *classifier.Model `json:"classifier"`
	// MaxDistance is how far from the reference a sample may lie to count as on its scale.
	MaxDistance float64 `json:"max_distance"`
	// Transform says how the training data was put on a log scale. Whoever loaded that data sets it.
	Transform *expr.Transform `json:"transform,omitempty"`
}

// Module is a module with the genes that were measured in training.
type Module struct {
	Name  string   `json:"name"`
	Genes []string `json:"genes"`
}

func (m *Model) sets() []geneset.Set {
	sets := make([]geneset.Set, len(m.Modules))
	for k, module := range m.Modules {
		sets[k] = geneset.Set{Name: module.Name, Genes: module.Genes}
	}
	return sets
}

// envelope is the part of the file that every version keeps.
type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	SHA256  string          `json:"sha256"` // of the text of Model
	Model   json.RawMessage `json:"model"`
}

func checksum(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// Write writes the model in the format of docs/model-format.md.
func (m *Model) Write(out io.Writer) error {
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(envelope{modelFormat, ModelVersion, checksum(text), text})
}

// ReadModel reads a model file. It refuses one that is damaged, or of a newer version.
func ReadModel(in io.Reader) (*Model, error) {
	const remedy = "use an unchanged copy of the model.spicule that classify wrote"
	text, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	var content struct{ Model Model }
	decoded := make(chan error, 1)
	go func() { decoded <- json.Unmarshal(text, &content) }() // while the envelope is checked
	var file envelope
	switch err := json.Unmarshal(text, &file); {
	case file.Format == modelFormat && file.Version > ModelVersion:
		return nil, fmt.Errorf("the model has format version %d, and this release reads up to version %d: upgrade Spicule", file.Version, ModelVersion)
	case err != nil || file.Format != modelFormat || file.Version < 1:
		return nil, errors.New("it is damaged, or not a Spicule model: " + remedy)
	case file.SHA256 != checksum(file.Model):
		return nil, errors.New("the model is damaged, as its checksum does not match: " + remedy)
	}
	m := &content.Model
	if err = <-decoded; err == nil {
		err = m.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the model is damaged: %w: %s", err, remedy)
	}
	return m, nil
}

func (m *Model) check() error {
	n := len(m.Modules)
	switch {
	case m.Reference == nil || m.Classifier == nil || n == 0 || len(m.Classes) < 2:
		return errors.New("a part is missing")
	case len(m.Scaling.Means) != n || len(m.Scaling.SDs) != n || slices.Min(m.Scaling.SDs) < 0:
		return errors.New("not every module has a scaling")
	}
	if err := m.Reference.Check(); err != nil {
		return err
	}
	return m.Classifier.Check(n, len(m.Classes))
}
