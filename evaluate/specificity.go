package evaluate

import (
	"context"
	"slices"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/stats"
)

// Direction says whether a module's score is highest or lowest in a subtype.
type Direction string

// The directions.
const (
	Up   Direction = "up"
	Down Direction = "down"
)

// Marker says whether a module is specific to one subtype. Only the subtypes with
// the highest and the lowest mean score have a Direction and a test.
type Marker struct {
	Test
	Subtype   string
	Samples   int
	Mean      float64 // of the module's scores
	Direction Direction
}

// Specificity is how modules differ between subtypes.
type Specificity struct {
	Scores    *expr.Matrix // GSVA scores of the labelled samples, for the modules that have them
	Markers   []Marker     // by module, then subtype
	Contrasts []Contrast
}

// Specific finds the modules that are up- or down-regulated in one subtype: its
// mean GSVA score is the highest or lowest, and differs from that of every other.
// P is the largest p-value of those contrasts.
func Specific(ctx context.Context, m *expr.Matrix, modules []geneset.Set, labels expr.Groups, o Options) (*Specificity, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	samples, classes := usable(labels)
	s := &Specificity{Scores: &expr.Matrix{}}
	reasons := slices.Repeat([]string{tooFewSubtypes}, len(modules))
	if len(classes.Names) > 1 && len(modules) > 0 {
		if len(samples) < len(m.Samples) {
			m = m.PickSamples(samples)
		}
		scored, err := enrich.Score(ctx, m, modules, o.scoring())
		if err != nil {
			return nil, err
		}
		s.Scores = scored.Scores
		for k, coverage := range scored.Coverage {
			reasons[k] = coverage.Skipped
		}
	}
	row := 0
	for k, module := range modules {
		markers := blankMarkers(module.Name, labels, reasons[k])
		if reasons[k] == "" {
			s.Contrasts = append(s.Contrasts, mark(markers, s.Scores.Values.Row(row), classes, o)...)
			row++
		}
		s.Markers = append(s.Markers, markers...)
	}
	judge(s.Markers, o)
	return s, nil
}

func (o Options) scoring() enrich.Options {
	return enrich.Options{Method: enrich.GSVA, GSVAScore: o.GSVAScore, MinSize: 2, AsPublished: o.AsPublished}
}

const tooFewSubtypes = "fewer than two subtypes have two samples"

// usable returns the samples whose subtype has at least two, and the groups that they form.
func usable(labels expr.Groups) (samples []int, classes expr.Groups) {
	sizes := make([]int, len(labels.Names))
	for group := range sizes {
		sizes[group] = len(labels.Members(group))
	}
	var names []string
	for i, group := range labels.Of {
		if group >= 0 && sizes[group] > 1 {
			samples, names = append(samples, i), append(names, labels.Names[group])
		}
	}
	return samples, expr.Column{Cells: names}.Groups()
}

func blankMarkers(module string, labels expr.Groups, reason string) []Marker {
	if len(labels.Names) == 0 {
		return []Marker{{Test: untested(module, reason), Mean: nan}}
	}
	markers := make([]Marker, len(labels.Names))
	for group, name := range labels.Names {
		markers[group] = Marker{Test: untested(module, reason), Subtype: name, Samples: len(labels.Members(group)), Mean: nan}
		if markers[group].Samples == 1 {
			markers[group].Note = "the subtype has only one sample"
		}
	}
	return markers
}

// mark fills in the markers of one module, and returns its contrasts.
func mark(markers []Marker, scores []float64, classes expr.Groups, o Options) []Contrast {
	var means []float64
	for _, group := range byClass(scores, classes) {
		means = append(means, stats.Mean(group))
	}
	contrasts := contrast(markers[0].Module, scores, classes, o)
	order := stats.Order(means)
	extremes := map[int]Direction{order[0]: Down, order[len(order)-1]: Up}
	for c, name := range classes.Names {
		marker := &markers[slices.IndexFunc(markers, func(m Marker) bool { return m.Subtype == name })]
		if marker.Mean, marker.Direction = means[c], extremes[c]; marker.Direction == "" {
			marker.Note = "neither the highest subtype nor the lowest"
			continue
		}
		marker.P = 0
		for _, pair := range contrasts {
			if pair.A == name || pair.B == name {
				marker.P = max(marker.P, pair.P)
			}
		}
		if !marker.Tested() {
			marker.Note = "the scores do not vary within subtypes"
		}
	}
	return contrasts
}
