package cerna

import (
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
)

func TestEachRowOfShufflesHasItsOwnCombinedP(t *testing.T) {
	const rows = 21
	values, seen := matrix.New(rows, 6), map[float64]bool{}
	random.Normal(random.New(1), values.Data)
	for range rows {
		seen[combinedP(values, true)] = true
		values = matrix.Stack(values.SliceRows(1, rows), values.SliceRows(0, 1))
	}
	for k := 1; k <= rows; k++ {
		if !seen[float64(k)/rows] {
			t.Errorf("no row has p = %d/%d", k, rows)
		}
	}
	for j := range values.Cols {
		values.Set(0, j, -9)
	}
	if both, upper := combinedP(values, true), combinedP(values, false); both != 1.0/rows || upper != 1 {
		t.Errorf("a row far below the others has p = %v, and %v on the upper side alone", both, upper)
	}
}

// The screen finds these effects, but the mutual information of so few samples mostly cannot.
func TestHermesNeedsItsShufflesAsWellAsTheScreen(t *testing.T) {
	data := control{"planted", 60, 4, 40}.draw(0)
	hermes, ppc := infer(t, data, anySharing(Hermes)).Counts.Significant, infer(t, data, anySharing(PPC)).Counts.Significant
	if ppc < 36 || hermes > 20 {
		t.Errorf("of 40 pairs, Hermes found %d and ppc %d", hermes, ppc)
	}
}
