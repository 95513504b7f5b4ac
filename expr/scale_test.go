package expr

import (
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
)

func TestSmallLinearValuesAreToldFromLogs(t *testing.T) {
	for name, c := range map[string]struct {
		value func(level, noise float64, sample int) float64
		want  Scale
	}{
		"linear":          {func(level, noise float64, _ int) float64 { return min(math.Exp2(3*level+0.7*noise), 31) }, Linear},
		"their logs":      {func(level, noise float64, _ int) float64 { return math.Log2(1 + math.Exp2(3*level+0.7*noise)) }, Logged},
		"logs of batches": {func(level, noise float64, j int) float64 { return 5 + 9*level + noise + float64(j/30*4) }, Logged},
	} {
		rng, rows := random.New(1), make([][]float64, 100)
		for i := range rows {
			level := rng.Float64()
			for j := range 40 {
				rows[i] = append(rows[i], c.value(level, rng.NormFloat64(), j))
			}
		}
		if got, _ := NewSurvey(t.Context(), rows); got.Scale != c.want {
			t.Errorf("%s: found %s, want %s", name, got.Scale, c.want)
		}
	}
}

func TestScalesAreToldByTheirValues(t *testing.T) {
	zScores := append(slices.Repeat([]float64{-0.5, 0.3}, 200), 80)
	for _, c := range []struct {
		values []float64
		want   Scale
	}{
		{[]float64{0, 3, 12, math.NaN()}, Counts},
		{[]float64{0, 0.5, 120.25}, Linear},
		{[]float64{-102, 4, 31000}, Linear},
		{[]float64{0, 5.5, 19.2}, Logged},
		{[]float64{-9.97, 3, 12}, Logged},
		{zScores, Logged},
	} {
		if got, _ := NewSurvey(t.Context(), [][]float64{c.values}); got.Scale != c.want {
			t.Errorf("%v is %s, want %s", c.values[:3], got.Scale, c.want)
		}
	}
}

func TestSurveyCoversEveryRow(t *testing.T) {
	rows := slices.Repeat([][]float64{{3, 4}}, 1000)
	rows[0], rows[500], rows[999] = []float64{math.NaN(), 1}, []float64{90, math.NaN()}, []float64{2.5, 3}
	if got, err := NewSurvey(t.Context(), rows); got != (Survey{Linear, 1, 90, 2}) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
