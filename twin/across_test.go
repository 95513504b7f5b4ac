package twin_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/twin"
)

func TestAcrossTellsSharedSamplesFromNamesakes(t *testing.T) {
	a, b := threeClasses(1, 60), threeClasses(2, 60)
	b.Samples = a.Samples
	for i := range a.Genes {
		b.Values.Set(i, 4, a.Values.At(i, 4))
	}
	if same, namesakes, err := twin.Across(t.Context(), a, b); err != nil || !slices.Equal(same, a.Samples[4:5]) || len(namesakes) != len(a.Samples)-1 {
		t.Errorf("the same are %v, with %d namesakes and the error %v", same, len(namesakes), err)
	}
}

func TestAcrossFindsRenamedSamples(t *testing.T) {
	a, rng := threeClasses(1, 60), random.New(1)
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
		"others of distinct classes": {twoKinds(threeClasses(1, 60)), twoKinds(threeClasses(2, 60)), 0},
	} {
		c.b.Samples = make([]string, len(c.b.Samples))
		for j := range c.b.Samples {
			c.b.Samples[j] = fmt.Sprint("renamed", j)
		}
		if same, namesakes, err := twin.Across(t.Context(), c.a, c.b); err != nil || len(same) != c.want || namesakes != nil {
			t.Errorf("%s: %d are the same, want %d; the namesakes are %v and the error %v", name, len(same), c.want, namesakes, err)
		}
	}
}

func TestAcrossKeepsSamplesThatAreMerelyAlike(t *testing.T) {
	rng := random.New(1)
	one, five, outlier := normal(rng, 500, 1), normal(rng, 500, 5), repeated(40, 0)
	outlier.Set(0, 0, 1)
	for name, c := range map[string][2]*expr.Matrix{
		"two genes":                         {cohort(rng, "a", one.SliceRows(0, 2), repeated(40, 0)), cohort(rng, "b", one.SliceRows(0, 2), repeated(40, 0))},
		"three genes":                       {cohort(rng, "a", one.SliceRows(0, 3), repeated(200, 0)), cohort(rng, "b", one.SliceRows(0, 3), repeated(200, 0))},
		"a batch with one training sample":  {cohort(rng, "a", one, outlier), cohort(rng, "b", one, repeated(40, 1))},
		"namesakes of two distinct classes": {cohort(rng, "S", one, repeated(20, -1, 1)), cohort(rng, "S", one, repeated(20, -1, 1))},
		"a few strong factors":              {cohort(rng, "a", five, normal(rng, 5, 40)), cohort(rng, "b", five, normal(rng, 5, 300))},
	} {
		if same, _, err := twin.Across(t.Context(), c[0], c[1]); err != nil || same != nil {
			t.Errorf("%s: %d of %d are the same, with the error %v", name, len(same), len(c[1].Samples), err)
		}
	}
}
