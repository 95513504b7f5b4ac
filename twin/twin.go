// Package twin finds samples that are the same under other names: copies, and
// repeated measurements of one piece of tissue. A model that has seen one twin
// knows the other, and a test counts the same evidence twice.
package twin

import (
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

const (
	perfect = 1 - 1e-6 // the correlation of a copy
	gap     = 4        // how many times closer a twin is than the next sample, in squared distance
	// Over fewer genes than these, two samples may be so alike by chance.
	genesForAlike, genesForPerfect = 40, 5
)

// departures returns a row for each sample of m: how far its genes lie from their means in a cohort.
func departures(m, cohort matrix.Dense) matrix.Dense {
	samples, means := m.T(), make([]float64, m.Rows)
	for i := range means {
		means[i] = stats.Mean(cohort.Row(i))
	}
	for j := range samples.Rows {
		matrix.Axpy(-1, means, samples.Row(j))
	}
	return samples
}

// mostNeighbours is how many of a cohort's samples shareQuirks regresses out.
const mostNeighbours = 8

// nearest returns the departures of the first few of some samples, out of so many others in their cohort.
func nearest(cohort matrix.Dense, samples []int, others int) matrix.Dense {
	// Departures sum to 0, so all the others together would explain any sample.
	return cohort.PickRows(samples[:min(mostNeighbours, cohort.Cols/8, others/2)])
}

// shareQuirks reports whether two samples are still alike once their neighbours are regressed
// out. Those explain what a class or a batch has in common, but not what is one sample's own.
func shareQuirks(x, y []float64, neighbours matrix.Dense) bool {
	const leastPartial = 0.5
	var shared expr.Design
	for k := range neighbours.Rows {
		shared = shared.With(slices.Clone(neighbours.Row(k)))
	}
	x, y = slices.Clone(x), slices.Clone(y)
	shared.Remove(x)
	shared.Remove(y)
	return len(x) >= genesForAlike && corr.Pearson(x, y) > leastPartial
}
