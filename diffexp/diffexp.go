// Package diffexp finds the genes whose expression differs between two groups of samples.
package diffexp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/stats"
)

// Gene compares one gene's expression in the cases with that in the controls.
type Gene struct {
	Name                  string
	MeanCase, MeanControl float64
	// Log2FoldChange is MeanCase less MeanControl, as expression is on a log2 scale.
	Log2FoldChange float64
	// T, P and PAdj are NaN for a gene that varies in neither group.
	T, P, PAdj float64
}

// Differs reports whether the gene passes both limits.
func (g Gene) Differs(maxPAdj, minLog2FoldChange float64) bool {
	return g.PAdj < maxPAdj && math.Abs(g.Log2FoldChange) > minLog2FoldChange
}

// Test compares two groups of columns of m, for each row in turn, by Welch's
// two-sided t-test (Welch 1947) with Benjamini and Hochberg's adjustment.
// Unless the groups are of one size, [GuardedTest] is the one that holds its level.
func Test(ctx context.Context, m *expr.Matrix, cases, controls []int) ([]Gene, error) {
	return testEach(ctx, m, cases, controls, stats.Welch)
}

// GuardedTest is Test with two guards. Welch's test alone takes a small group that
// happens to vary little, as when a lncRNA is undetected in it, for certainty. So it
// gets no more degrees of freedom than equal variances would give it, and P is at
// least that of Student's test with a pooled variance. Groups of one size need neither.
func GuardedTest(ctx context.Context, m *expr.Matrix, cases, controls []int) ([]Gene, error) {
	return testEach(ctx, m, cases, controls, guardedWelch)
}

// PairedTest is Test by the paired t-test, for cases[k] and controls[k] from one patient.
// A gene whose differences do not vary is not tested.
func PairedTest(ctx context.Context, m *expr.Matrix, cases, controls []int) ([]Gene, error) {
	if len(cases) != len(controls) {
		return nil, fmt.Errorf("the groups have %d and %d samples, which are no pairs", len(cases), len(controls))
	}
	return testEach(ctx, m, cases, controls, pairedT)
}

func pairedT(x, y []float64) (t, p float64) {
	differences, n := slices.Clone(x), float64(len(x))
	floats.Sub(differences, y)
	if stats.Constant(differences) {
		return math.NaN(), math.NaN()
	}
	mean, variance := stats.MeanVariance(differences)
	t = mean / math.Sqrt(variance/n)
	return t, dist.TTwoSided(t, n-1)
}

func guardedWelch(x, y []float64) (t, p float64) {
	nx, ny := float64(len(x)), float64(len(y))
	meanX, varX := stats.MeanVariance(x)
	meanY, varY := stats.MeanVariance(y)
	perVariance, df := 1/nx+1/ny, nx+ny-2
	pooledT := (meanX - meanY) / math.Sqrt((varX*(nx-1)+varY*(ny-1))/df*perVariance)
	mostDF := perVariance * perVariance / (1/(nx*nx*(nx-1)) + 1/(ny*ny*(ny-1)))
	t, p = stats.Welch(x, y)
	return t, max(p, dist.TTwoSided(t, mostDF), dist.TTwoSided(pooledT, df))
}

type tTest func(x, y []float64) (t, p float64)

func testEach(ctx context.Context, m *expr.Matrix, cases, controls []int, test tTest) ([]Gene, error) {
	if len(cases) < 2 || len(controls) < 2 {
		return nil, fmt.Errorf("the groups have %d and %d samples: a t-test needs at least 2 in each", len(cases), len(controls))
	}
	genes, p := make([]Gene, len(m.Genes)), make([]float64, len(m.Genes))
	err := parallel.Blocks(ctx, len(genes), 256, func(from, to int) error {
		for i := from; i < to; i++ {
			row := m.Values.Row(i)
			genes[i] = compare(m.Genes[i], stats.Pick(row, cases), stats.Pick(row, controls), test)
			p[i] = genes[i].P
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, adjusted := range stats.BH(p) {
		genes[i].PAdj = adjusted
	}
	return genes, nil
}

func compare(name string, cases, controls []float64, test tTest) Gene {
	g := Gene{Name: name, MeanCase: stats.Mean(cases), MeanControl: stats.Mean(controls), T: math.NaN(), P: math.NaN()}
	g.Log2FoldChange = g.MeanCase - g.MeanControl
	// Rounding leaves a constant group a tiny variance, which would pass for certainty.
	if !stats.Constant(cases) || !stats.Constant(controls) {
		g.T, g.P = test(cases, controls)
	}
	return g
}
