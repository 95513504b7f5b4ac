package evaluate

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/stats"
)

func TestModeratedTIsWelchsForLargeGroups(t *testing.T) {
	rng := random.New(1)
	x, y := random.Normal(rng, make([]float64, 4000)), random.Normal(rng, make([]float64, 40_000))
	floats.Scale(3, x)
	welch, _ := stats.Welch(x, y) // Student's is 2.3 times that
	sharedtest.Near(t, "ratio", []float64{moderatedT(x, y) / welch}, []float64{1}, 0.002)
}

func TestAContrastNeedsMoreThanOneModeOrOneOutlier(t *testing.T) {
	for name, scores := range map[string][2][]float64{
		"three samples in one mode":    {{0.50, 0.51, 0.52}, slices.Repeat([]float64{-0.6, -0.5, -0.4, 0.4, 0.55, 0.6}, 5)},
		"a mean that the ranks oppose": {append(slices.Repeat([]float64{0, 0.01}, 15), 9), slices.Repeat([]float64{0.1, 0.11}, 15)},
	} {
		labels := slices.Concat(slices.Repeat([]string{"a"}, len(scores[0])), slices.Repeat([]string{"b"}, len(scores[1])))
		if c := contrast("", slices.Concat(scores[0], scores[1]), expr.Column{Cells: labels}.Groups(), DefaultOptions())[0]; !(c.P > 0.1) {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}
