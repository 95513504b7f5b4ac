package result

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

// AddStage records that a subfolder holds a stage of this run.
func (m *Manifest) AddStage(name string, stage *Manifest) {
	if m.StageSums == nil {
		m.StageSums = map[string]string{}
	}
	m.Stages, m.StageSums[name] = append(m.Stages, name), stage.sum()
}

// sum identifies the results of a command, whatever was added to them later.
func (m *Manifest) sum() string {
	own := slices.DeleteFunc(append([]Output{}, m.Outputs...), func(o Output) bool { return o.AddedBy != "" })
	text, _ := json.Marshal([]any{m.Fingerprint, own})
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// checkStages fails if a stage is no longer the one that the run in dir ended with, as after
// a later run that was stopped half-way. Its results would be mixed with those of the others.
func (m *Manifest) checkStages(dir string) error {
	for _, name := range m.Stages {
		path := filepath.Join(dir, name)
		if err := Recover(path); err != nil {
			return err
		}
		if stage, err := ReadManifest(path); err == nil && m.StageSums != nil && stage.sum() != m.StageSums[name] {
			return fmt.Errorf("%s was replaced after the run in %s ended, so the stages do not belong together: run the analysis to its end", path, dir)
		}
	}
	return nil
}
