package effects_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
)

func TestOverlapTellsSharedSamplesFromNamesakes(t *testing.T) {
	a, b := small.cohort(1).Genes, small.cohort(2).Genes
	b.Samples = a.Samples
	for i := range a.Genes {
		b.Values.Set(i, 4, a.Values.At(i, 4))
	}
	if same, namesakes, err := effects.Overlap(t.Context(), a, b); err != nil || !slices.Equal(same, a.Samples[4:5]) || len(namesakes) != len(a.Samples)-1 {
		t.Errorf("the same are %v, with %d namesakes and the error %v", same, len(namesakes), err)
	}
}

func TestOverlapFindsRenamedSamples(t *testing.T) {
	a, rng := small.cohort(1).Genes, random.New(1)
	all := stats.Indices(len(a.Samples))
	changed := func(change func(row []float64)) *expr.Matrix {
		m := a.PickSamples(all)
		for i := range m.Genes {
			change(m.Values.Row(i))
		}
		return m
	}
	// Any two samples of one class correlate at over 0.9.
	twoKinds := func(m *expr.Matrix) *expr.Matrix {
		for i := range m.Genes {
			for j := range m.Samples {
				m.Values.Row(i)[j] += float64(30 * ((i + j) % 2))
			}
		}
		return m
	}
	for name, c := range map[string]struct {
		a, b *expr.Matrix
		want int
	}{
		"two copies":                  {a, a.PickSamples([]int{3, 7}), 2},
		"a copy of a repeated sample": {a.PickSamples(append(all, 3)), a.PickSamples([]int{3}), 1},
		"standardised":                {a, changed(func(row []float64) { stats.Standardise(row) }), len(all)},
		"measured again": {a, changed(func(row []float64) {
			for j := range row {
				row[j] += rng.NormFloat64() / 10
			}
		}), len(all)},
		"others of distinct classes": {twoKinds(small.cohort(1).Genes), twoKinds(small.cohort(2).Genes), 0},
	} {
		c.b.Samples = make([]string, len(c.b.Samples))
		for j := range c.b.Samples {
			c.b.Samples[j] = fmt.Sprint("renamed", j)
		}
		if same, namesakes, err := effects.Overlap(t.Context(), c.a, c.b); err != nil || len(same) != c.want || namesakes != nil {
			t.Errorf("%s: %d are the same, want %d; the namesakes are %v and the error %v", name, len(same), c.want, namesakes, err)
		}
	}
}
