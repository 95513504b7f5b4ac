package twin

import (
	"cmp"
	"context"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

// Across returns the samples of b that are the same as one of a, and the others that
// merely share a name with one, as S1 may. Samples are compared by the correlation of
// their genes' departures from the means: first from a's means, which finds a copy in
// any company, and then from each cohort's own, which finds one that was centred anew.
func Across(ctx context.Context, a, b *expr.Matrix) (same, namesakes []string, err error) {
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
	known, named := corr.Unit(departures(x, x)), expr.NewIndex(a.Samples)
	byA, errA := compareSamples(ctx, known, corr.Unit(departures(y, x)))
	byOwn, errOwn := compareSamples(ctx, known, corr.Unit(departures(y, y)))
	if err := cmp.Or(errA, errOwn); err != nil {
		return nil, nil, err
	}
	for j, name := range b.Samples {
		switch i, isNamed := named[name]; {
		case isNamed && (byA.isNamedTwin(j, i) || byOwn.isNamedTwin(j, i)), byA.hasTwin(j), byOwn.hasTwin(j):
			same = append(same, name)
		case isNamed:
			namesakes = append(namesakes, name)
		}
	}
	return same, namesakes, nil
}

// likeness compares the samples of two cohorts.
type likeness struct {
	a, b matrix.Dense // departures, of length 1
	r    matrix.Dense // with a row for each of b, and a column for each of a
}

func compareSamples(ctx context.Context, a, b matrix.Dense) (likeness, error) {
	r, err := matrix.Cross(ctx, b, a)
	return likeness{a, b, r}, err
}

// isNamedTwin reports whether sample j of b is sample i of a, given that they have one name.
func (l likeness) isNamedTwin(j, i int) bool {
	return l.r.At(j, i) > perfect && l.a.Cols > 2 || l.shareQuirks(j, i)
}

// hasTwin reports whether a sample of b matches one of a perfectly, or far better than any other.
func (l likeness) hasTwin(j int) bool {
	r := l.r.Row(j)
	order, next := stats.OrderDown(r), -1.0
	if len(order) > 1 {
		next = r[order[1]]
	}
	best := r[order[0]]
	return best > perfect && l.a.Cols >= genesForPerfect || gap*(1-best) < 1-next && l.shareQuirks(j, order[0])
}

// shareQuirks reports whether two samples are alike, and still so given their neighbours in both cohorts.
func (l likeness) shareQuirks(j, i int) bool {
	const alike = 0.8
	others := func(cohort matrix.Dense, r []float64, self int) matrix.Dense {
		return nearest(cohort, slices.DeleteFunc(stats.OrderDown(r), func(k int) bool { return k == self }), len(r)-1)
	}
	return l.r.At(j, i) > alike && shareQuirks(l.a.Row(i), l.b.Row(j), matrix.Stack(others(l.a, l.r.Row(j), i), others(l.b, l.r.Col(i), j)))
}
