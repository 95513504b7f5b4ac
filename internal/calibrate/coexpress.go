package main

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/lmsm"
	"github.com/spicule-bio/spicule/target"
)

// A finder is a method of coexpress.
type finder string

const (
	wgcna finder = "wgcna"
	sgfa  finder = "sgfa"
	nmf   finder = "nmf"
)

func (f finder) find(ctx context.Context, c *expr.Cohort, asPublished bool, seed uint64) (*coexpr.GeneModules, error) {
	if f == wgcna {
		o := coexpr.DefaultWGCNAOptions()
		o.AsPublished, o.Seed = asPublished, seed
		found, err := coexpr.WGCNA(ctx, c.Genes, o)
		if err != nil {
			return nil, err
		}
		return &found.GeneModules, nil
	}
	o, method := coexpr.DefaultFactorOptions(), coexpr.NMF
	switch o.Seed = seed; {
	case f == sgfa && asPublished:
		method = coexpr.PublishedSGFA
	case f == sgfa:
		method = coexpr.SGFA
	}
	found, err := method(ctx, c, o)
	if err != nil {
		return nil, err
	}
	return &found.GeneModules, nil
}

func coexpressTests() []test {
	// Chance groups grow tighter with more genes, and with fewer degrees of freedom.
	many := effort{samples: []int{20}, items: 2000}
	scenarios := slices.Concat(independentGenes(), []scenario{
		{name: "2,000 genes in pairs of samples", size: 1, noise: noise{adjusted: true, paired: true}, effort: many},
		{name: "2,000 genes in pairs of samples; heavy tails", size: 1, noise: noise{adjusted: true, paired: true, heavy: true}, effort: many},
		{name: "2,000 genes, idle covariates; noisy samples", size: 1, noise: noise{adjusted: true, idle: true, uneven: true}, effort: many},
		{name: "2,000 genes, idle covariates; zero-inflated lncRNAs", size: 1, noise: noise{adjusted: true, idle: true, zeros: true}, effort: many},
		{name: "confounder, as a covariate; zero-inflated lncRNAs", size: 1, noise: noise{adjusted: true, confounded: true, zeros: true}, limit: true, effort: confounder.effort},
		{name: "40 of 500 genes correlate at 0.25", effect: 0.5, size: 40},
		{name: "40 of 500 genes correlate at 0.5", effect: math.Sqrt(0.5), size: 40},
		{name: "40 of 500 genes correlate at 0.5; zero-inflated lncRNAs", effect: math.Sqrt(0.5), size: 40, noise: zeroInflated.noise},
		{name: "40 of 500 genes correlate at 0.5; pairs of samples", effect: math.Sqrt(0.5), size: 40, noise: noise{adjusted: true, paired: true}},
	})
	return []test{
		{string(wgcna), "cohorts", effort{negativeSamples, 40, 500, 8}, effort{positiveSamples[:3], 40, 500, 0}, scenarios, eachTrial(wgcna.drawClusters)},
		{string(sgfa), "cohorts", effort{negativeSamples, 12, 500, 2}, effort{positiveSamples[:3], 10, 500, 0}, scenarios, eachTrial(sgfa.drawClusters).sparing()},
		{string(nmf), "cohorts", effort{negativeSamples, 40, 500, unpublished}, effort{positiveSamples[:4], 20, 500, unpublished}, scenarios, eachTrial(nmf.drawClusters).sparing()},
	}
}

// drawClusters asks whether a cohort has a false module and, if one was planted, a true one, which holds at least
// a quarter of its genes. The evidence for a module is the variance that it explains.
func (f finder) drawClusters(ctx context.Context, t trial) (judge, error) {
	c, err := t.drawGenes(ctx, t.effort.items, func(m *expr.Matrix) {
		follow(m.Values.SliceRows(0, t.size), t.effect, t.factor())
	})
	return func(asPublished bool) ([]verdict, error) {
		found, err := f.find(ctx, c, asPublished, t.seed)
		if err != nil {
			return nil, err
		}
		planted, tightest := expr.NewIndex(c.Genes.Genes[:t.size]), map[bool]float64{}
		for k, module := range found.Modules {
			held, _ := planted.Find(module.Genes)
			isTrue := t.positive() && 4*len(held) >= t.size
			tightest[isTrue] = max(tightest[isTrue], found.Explained[k])
		}
		verdicts := []verdict{call(false, tightest[false] > 0, tightest[false])}
		if t.positive() {
			verdicts = append(verdicts, call(true, tightest[true] > 0, tightest[true]))
		}
		return verdicts, nil
	}, err
}

// chainTests judge LMSM on modules that were found in the very samples that test them.
func chainTests() (all []test) {
	usual, zero := scenario{truth: unrelated, size: smallModule}, scenario{name: "zero SCC", truth: zeroMScor, size: smallModule}
	scenarios := slices.Concat([]scenario{{name: "co-expressed genes, unrelated miRNAs", truth: unrelated, size: smallModule}, zero},
		usual.under(noisySamples, zeroInflated, shuffled),
		[]scenario{{name: "miRNAs explain 80% of each side", truth: zeroMScor, size: smallModule, effect: math.Sqrt(0.8)}})
	for _, f := range []finder{wgcna, sgfa, nmf} {
		all = append(all, test{
			"lmsm-after-" + string(f), "modules", effort{negativeSamples, 16, 4, unpublished}, effort{positiveSamples[:3], 16, 4, unpublished},
			scenarios, eachTrial(f.drawChain).sparing(),
		})
	}
	return all
}

// drawChain hides modules among as many independent genes. Each module that is found and tested is an item,
// and is planted if it holds half of a planted one. A planted module that is not found counts as missed.
func (f finder) drawChain(ctx context.Context, t trial) (judge, error) {
	const lncRNAs, mRNAs = 10, 20
	c := t.newCohort(2*t.effort.items, lncRNAs, mRNAs, 2*t.effort.items*t.size)
	drawn := modulesOf(c.Genes, lncRNAs+mRNAs)
	var targets target.Table
	for k, module := range drawn {
		if k < t.effort.items {
			t.relate(c, k, lncRNAs, mRNAs, lmsm.Canonical)
		}
		targets = append(targets, bind(c.MiRNAs.Genes[k*t.size:][:t.size], module.Genes...)...)
	}
	t.useRealValues(c, lncRNAs+mRNAs)
	_, err := t.distort(ctx, c)
	return func(bool) (verdicts []verdict, err error) {
		candidates, err := f.find(ctx, c, false, t.seed)
		if err != nil {
			return nil, err
		}
		o := lmsm.DefaultOptions()
		o.Seed = t.seed
		found, err := lmsm.Find(ctx, c, targets, candidates.Modules, o)
		if err != nil {
			return nil, err
		}
		others := slices.DeleteFunc(found.Modules, func(m lmsm.Module) bool { return !m.Tested() })
		for k, module := range drawn[:t.effort.items] {
			if !t.planted(k) {
				continue
			}
			planted, called := expr.NewIndex(module.Genes), false
			others = slices.DeleteFunc(others, func(m lmsm.Module) bool {
				held, _ := planted.Find(slices.Concat(m.LncRNAs, m.MRNAs))
				isTrue := 2*len(held) >= len(module.Genes)
				called = called || isTrue && m.Sponge
				return isTrue
			})
			verdicts = append(verdicts, call(true, called, 1))
		}
		for _, m := range others {
			verdicts = append(verdicts, verdict{p: m.P, evidence: -m.P, called: m.Sponge})
		}
		return verdicts, nil
	}, err
}
