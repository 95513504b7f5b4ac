package twin_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/twin"
)

// measuredAgain adds samples that repeat others, with noise of a standard deviation.
func measuredAgain(m *expr.Matrix, sd float64, samples ...int) *expr.Matrix {
	rng, more := random.New(5), m.PickSamples(append(stats.Indices(len(m.Samples)), samples...))
	for i := range more.Genes {
		matrix.Axpy(sd, normal(rng, 1, len(samples)).Data, more.Values.Row(i)[len(m.Samples):])
	}
	return more
}

func ExampleWithin() {
	fmt.Println(twin.Within(context.Background(), measuredAgain(threeClasses(1, 60), 0.3, 7, 20, 7)))
	// Output: [[7 60 62] [20 61]] <nil>
}

func TestWithinFindsRepeats(t *testing.T) {
	m := threeClasses(1, 200)
	var pairs [][]int
	for j := range m.Samples {
		pairs = append(pairs, []int{j, 200 + j})
	}
	for name, c := range map[string]struct {
		m    *expr.Matrix
		want [][]int
	}{
		"every sample twice":    {measuredAgain(m, 0.5, stats.Indices(200)...), pairs},
		"five measurements":     {measuredAgain(m, 0.3, 9, 9, 9, 9), [][]int{{9, 200, 201, 202, 203}}},
		"many copies":           {measuredAgain(threeClasses(1, 2), 0, slices.Repeat([]int{1}, 20)...), [][]int{stats.Indices(22)[1:]}},
		"a copy in a few genes": {measuredAgain(m.PickGenes(stats.Indices(6)), 0, 3), [][]int{{3, 200}}},
	} {
		if got, err := twin.Within(t.Context(), c.m); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v and the error %v", name, got, err)
		}
	}
}

func TestWithinKeepsSamplesThatAreMerelyAlike(t *testing.T) {
	rng := random.New(1)
	one, two, rare := normal(rng, 500, 1), normal(rng, 500, 2), repeated(40, 0)
	copy(rare.Data, []float64{3, 3})
	matrix.Axpy(9, two.Data, two.Data)
	for name, m := range map[string]*expr.Matrix{
		"one sample":              cohort(rng, "s", one, repeated(1, 0)),
		"two genes":               cohort(rng, "s", one.SliceRows(0, 2), repeated(300, 0)),
		"ten genes":               cohort(rng, "s", one.SliceRows(0, 10), repeated(300, 0)),
		"a distinct class of two": cohort(rng, "s", one, rare),
		"three against three":     cohort(rng, "s", one, repeated(3, -3, 3)),
		"two very strong factors": cohort(rng, "s", two, normal(rng, 2, 100)),
	} {
		if got, err := twin.Within(t.Context(), m); err != nil || len(got) > 0 {
			t.Errorf("%s: got %v and the error %v", name, got, err)
		}
	}
}
