package effects

import (
	"cmp"
	"context"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

// Overlap returns the samples of b that are the same as one of a, and the others that
// merely share a name with one, as S1 may. Samples are compared by the correlation of
// their genes' departures from the means: first from a's means, which finds a copy in
// any company, and then from each cohort's own, which finds one that was centred anew.
func Overlap(ctx context.Context, a, b *expr.Matrix) (same, namesakes []string, err error) {
	const mostGenes = 5000 // which tell samples apart as well as all do
	var inA, inB []int
	rowOfB := expr.NewIndex(b.Genes)
	for i, gene := range a.Genes {
		if k, ok := rowOfB[gene]; ok && len(inA) < mostGenes {
			inA, inB = append(inA, i), append(inB, k)
		}
	}
	if inA == nil {
		return nil, nil, nil
	}
	x, y := a.Values.PickRows(inA), b.Values.PickRows(inB)
	known, named := departures(x, x), expr.NewIndex(a.Samples)
	byA, errA := matrix.Cross(ctx, departures(y, x), known)
	byOwn, errOwn := matrix.Cross(ctx, departures(y, y), known)
	if err := cmp.Or(errA, errOwn); err != nil {
		return nil, nil, err
	}
	for j, name := range b.Samples {
		switch i, isNamed := named[name]; {
		case isNamed && byOwn.At(j, i) > alike, hasTwin(byA.Row(j), x.Rows), hasTwin(byOwn.Row(j), x.Rows):
			same = append(same, name)
		case isNamed:
			namesakes = append(namesakes, name)
		}
	}
	return same, namesakes, nil
}

// alike is the correlation above which two samples may be one.
const alike = 0.8

// hasTwin reports whether one of a sample's correlations with others is perfect, or is high and
// stands alone. Samples of one class may all be alike, and over few genes any two may be by chance.
func hasTwin(correlations []float64, genes int) bool {
	const perfect, leastGenes, gap = 1 - 1e-6, 20, 4
	best, next := -1.0, -1.0
	for _, r := range correlations {
		best, next = max(best, r), max(next, min(best, r))
	}
	return best > perfect || genes >= leastGenes && best > alike && gap*(1-best) < 1-next
}

// departures returns a row of length 1 for each sample of m: how far its genes lie from their means in a cohort.
func departures(m, cohort matrix.Dense) matrix.Dense {
	samples := m.T()
	for i := range m.Rows {
		mean := stats.Mean(cohort.Row(i))
		for j := range samples.Rows {
			samples.Row(j)[i] -= mean
		}
	}
	return corr.Unit(samples)
}
