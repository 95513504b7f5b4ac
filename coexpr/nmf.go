package coexpr

import (
	"cmp"
	"context"
	"math"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/numeric/nmf"
	"github.com/spicule-bio/spicule/numeric/pca"
	"github.com/spicule-bio/spicule/stats"
)

// NMF finds modules by non-negative matrix factorisation: each is a set of genes
// that are high together in some samples.
//
// What is factorised is max(0, z+1) for each standardised gene z: log expression may
// be negative, and without zeros the factors would not be unique. The rank is three
// more than there are principal components of that matrix above noise, and 0 if there
// are none. Members and modules are then chosen as in SGFA.
func NMF(ctx context.Context, cohort *expr.Cohort, o FactorOptions) (*FactorResult, error) {
	const spareFactors, sweeps = 3, 5000
	v, most, err := standardise(cohort.Genes, o)
	if err != nil {
		return nil, err
	}
	for i, z := range v.Data {
		v.Data[i] = max(0, z+1)
	}
	unit := corr.Unit(v)
	r := &FactorResult{Fitted: o.Factors, RHat: math.NaN(), Converged: true}
	if r.Fitted == 0 {
		strong, err := pca.AboveNoise(ctx, unit, min(most, mostStrong), random.New(o.Seed, "factors"))
		if err != nil {
			return nil, err
		}
		if strong == 0 {
			return r, r.keep(ctx, nil, cohort.Genes)
		}
		r.Fitted = min(strong+spareFactors, (most+1)/2)
	}
	if err := checkFactorMemory(v, r.Fitted, o.Chains); err != nil {
		return nil, err
	}
	runs, err := nmf.Fit(ctx, v, nmf.Options{Rank: r.Fitted, Starts: o.Chains, Sweeps: cmp.Or(o.Sweeps, sweeps), Seed: o.Seed})
	if err != nil {
		return nil, err
	}
	sds := make([]float64, v.Rows)
	for j := range sds {
		_, sds[j] = stats.MeanSD(v.Row(j))
	}
	var chains [][]Factor
	for _, run := range runs {
		r.Traces, r.Converged = append(r.Traces, run.Explained), r.Converged && run.Converged
		chains = append(chains, nmfFactors(run, unit, sds, cohort.Genes.FreeSamples()-2, o))
	}
	return r, r.keepConsensus(ctx, chains, cohort.Genes, o)
}

// nmfFactors returns the factors of one run, given the normalised rows that it
// was fitted to and their standard deviations.
func nmfFactors(run nmf.Run, unit matrix.Dense, sds []float64, df int, o FactorOptions) (factors []Factor) {
	correlations := matrix.MulT(corr.Unit(run.H), unit)
	for k := range run.H.Rows {
		loadings, p := run.W.Row(k), correlations.Row(k)
		for j, sd := range sds {
			if p[j] = corr.P(max(0, p[j]), df); sd > 0 {
				loadings[j] /= sd
			}
		}
		certainty := stats.BH(p)
		for j, adjusted := range certainty {
			certainty[j] = 1 - adjusted
		}
		factors = append(factors, newFactor(loadings, run.H.Row(k), certainty, o))
	}
	return factors
}
