package coexpr

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/gfa"
	"github.com/spicule-bio/spicule/numeric/pca"
	"github.com/spicule-bio/spicule/stats"
)

// MaxRHat is the R̂ under which SGFA counts as converged.
const MaxRHat = 1.1

// SGFA finds overlapping modules by sparse group factor analysis, with one view for
// each class of genes. It fits ten factors more than there are principal components
// above noise. A gene belongs to a factor if its posterior mean loading is large
// and almost surely not zero, and a factor is a module if most chains find it
// and shuffled genes form no group about as tight.
func SGFA(ctx context.Context, cohort *expr.Cohort, o FactorOptions) (*FactorResult, error) {
	const spareFactors, sweeps = 10, 500
	y, most, err := standardise(cohort.Genes, o)
	if err != nil {
		return nil, err
	}
	if o.Factors == 0 {
		strong, err := pca.AboveNoise(ctx, y, min(most, mostStrong), random.New(o.Seed, "factors"))
		if err != nil {
			return nil, err
		}
		o.Factors = min(strong+spareFactors, (most+1)/2)
	}
	r, chains, err := fitViews(ctx, y, cohort.Classes, gfa.Options{Components: o.Factors, Sweeps: cmp.Or(o.Sweeps, sweeps), Chains: o.Chains, Seed: o.Seed})
	if err != nil {
		return nil, err
	}
	factors := make([][]Factor, len(chains))
	for i, c := range chains {
		for k := range c.Mean.W.Rows {
			factors[i] = append(factors[i], newFactor(c.Mean.W.Row(k), c.Mean.X.Row(k), c.Inclusion.Row(k), o))
		}
	}
	return r, r.keepConsensus(ctx, factors, cohort.Genes, o)
}

// PublishedSGFA is the procedure of the LMSM paper: one chain of 5,000 sweeps from
// a random start, with half as many factors as samples. A module is the genes with
// |w| ≥ 0.8 in the last draw, if they include 2 lncRNAs and 2 mRNAs (any 4 genes, in
// a cohort that lacks either class). Few of these recur with another seed.
// Chains and MinSize are not used.
func PublishedSGFA(ctx context.Context, cohort *expr.Cohort, o FactorOptions) (*FactorResult, error) {
	const sweeps, minLoading = 5000, 0.8
	y, _, err := standardise(cohort.Genes, o)
	if err != nil {
		return nil, err
	}
	half := int(math.RoundToEven(float64(min(y.Rows, y.Cols)) / 2))
	r, chains, err := fitViews(ctx, y, cohort.Classes,
		gfa.Options{Components: cmp.Or(o.Factors, half), Sweeps: cmp.Or(o.Sweeps, sweeps), Chains: 1, RandomStart: true, Seed: o.Seed})
	if err != nil {
		return nil, err
	}
	c := chains[0]
	classified := cohort.HasBothClasses()
	var factors []Factor
	for k := range c.Last.W.Rows {
		f := Factor{Loadings: c.Last.W.Row(k), Certainty: c.Inclusion.Row(k), Scores: c.Last.X.Row(k), Recurrence: math.NaN()}
		f.pickMembers(cmp.Or(o.MinLoading, minLoading), 0)
		switch lncRNAs, mRNAs := cohort.ByClass(f.Members); {
		case len(f.Members) < 4:
			f.Fault = TooSmall
		case classified && min(len(lncRNAs), len(mRNAs)) < 2:
			f.Fault = OneSided
		}
		factors = append(factors, f)
	}
	return r, r.keep(ctx, factors, cohort.Genes)
}

// fitViews fits the model with the genes of each class together, and returns
// chains whose genes are in the order of y again.
func fitViews(ctx context.Context, y matrix.Dense, classes []expr.Class, o gfa.Options) (*FactorResult, []gfa.Chain, error) {
	if err := checkFactorMemory(y, o.Components, o.Chains); err != nil {
		return nil, nil, err
	}
	byClass := stats.Indices(y.Rows)
	slices.SortStableFunc(byClass, func(a, b int) int { return cmp.Compare(classes[a], classes[b]) })
	var views []int
	position := make([]int, y.Rows)
	for i, gene := range byClass {
		if i == 0 || classes[gene] != classes[byClass[i-1]] {
			views = append(views, 0)
		}
		views[len(views)-1]++
		position[gene] = i
	}
	fit, err := gfa.Fit(ctx, y.PickRows(byClass), views, o)
	if err != nil {
		return nil, nil, err
	}
	r := &FactorResult{Fitted: o.Components, RHat: fit.RHat, Converged: fit.RHat < MaxRHat}
	for i := range fit.Chains {
		c := &fit.Chains[i]
		c.Mean.W, c.Last.W, c.Inclusion = c.Mean.W.PickCols(position), c.Last.W.PickCols(position), c.Inclusion.PickCols(position)
		r.Traces = append(r.Traces, c.Explained)
	}
	return r, fit.Chains, nil
}
