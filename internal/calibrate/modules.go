package main

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/lmsm"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

// The miRNAs of a module: a small one, with 6 lncRNAs and 10 mRNAs, and one of the paper's mean size, with 300 and 400.
const smallModule, paperModule = 6, 230

func moduleTests() (all []test) {
	usual, zero := scenario{truth: unrelated, size: smallModule}, scenario{name: "zero SCC", truth: zeroMScor, size: smallModule, effort: effort{samples: negativeSamples}}
	large := effort{samples: []int{20, 100, 500}, trials: 25, items: 4, published: 4}
	for _, measure := range []lmsm.Measure{lmsm.Canonical, lmsm.Distance, lmsm.RV} {
		t := test{
			name: "lmsm-" + string(measure), item: "modules",
			negative: effort{samples: []int{20, 100, 500}, trials: 25, items: 10, published: 4},
			positive: effort{samples: []int{20, 50, 100}, trials: 3, items: 120},
			scenarios: slices.Concat([]scenario{
				{name: "pure noise", size: smallModule},
				{name: "pure noise, the paper's size", size: paperModule, effort: large},
				{name: "co-expressed genes, unrelated miRNAs", truth: unrelated, size: smallModule},
				{name: "the paper's size, unrelated miRNAs", truth: unrelated, size: paperModule, effort: large},
				zero,
			}, zero.under(heavyTails), usual.under(noisySamples, zeroInflated, covariate, confounder, shuffled, inTissue), []scenario{
				{name: "miRNAs explain 50% of each side", truth: zeroMScor, size: smallModule, effect: math.Sqrt(0.5)},
				{name: "miRNAs explain 80% of each side", truth: zeroMScor, size: smallModule, effect: math.Sqrt(0.8)},
			}),
		}
		switch measure {
		case lmsm.Canonical: // the others take time by the square of the samples
			t.negative.samples = negativeSamples
		case lmsm.Distance: // for which the zero of normal data is not that of heavy tails
			t.scenarios = slices.DeleteFunc(t.scenarios, func(s scenario) bool { return s.noise.heavy })
			t.scenarios = append(t.scenarios, usual.under(heavyTails)...)
		case lmsm.RV:
		}
		t.run = eachTrial(func(ctx context.Context, t trial) (judge, error) { return drawModules(ctx, t, measure) })
		all = append(all, t)
	}
	e := effort{samples: noSamples, trials: 20, items: 40}
	return append(all, test{"lmsm-sharing", "modules", e, e, []scenario{
		{name: "random targets", size: 10},
		{name: "random targets, some miRNAs with many", size: 10, truth: popular},
		{name: "each lncRNA has two miRNAs of an mRNA", size: 10, truth: popular, effect: 0.2},
	}, eachTrial(drawSharing)})
}

// drawSharing judges p_sharing_random, and as published the hypergeometric p_sharing. A call is after BH.
func drawSharing(ctx context.Context, t trial) (judge, error) {
	const each = 4 // lncRNAs, and mRNAs
	t.samples = fewestSamples
	c := t.newCohort(t.effort.items, each, each, knownMiRNAs)
	modules := modulesOf(c.Genes, 2*each)
	var targets target.Table
	for k, module := range modules {
		for g := range each {
			first := t.drawMiRNAs(nil)
			second := t.drawMiRNAs(first[t.size-int(t.effectOn(k)*float64(t.size)):])
			targets = slices.Concat(targets, bind(stats.Pick(c.MiRNAs.Genes, first), module.Genes[g]), bind(stats.Pick(c.MiRNAs.Genes, second), module.Genes[each+g]))
		}
	}
	o := lmsm.DefaultOptions()
	o.Measure, o.Shuffles, o.Seed = lmsm.RV, 1, t.seed // the quickest
	found, err := lmsm.Find(ctx, c, targets, modules, o)
	return func(asPublished bool) (verdicts []verdict, _ error) {
		var p []float64
		for _, m := range found.Modules {
			if p = append(p, m.PSharingRandom); asPublished {
				p[len(p)-1] = m.PSharing
			}
		}
		for k, adjusted := range stats.BH(p) {
			verdicts = append(verdicts, t.verdict(k, p[k], adjusted < level))
		}
		return verdicts, nil
	}, err
}

// modulePopulation describes the factors behind a module's lncRNAs and mRNAs, and how closely each RNA follows its factor.
func (t trial) modulePopulation(module int, measure lmsm.Measure) (p population, loading float64) {
	const cc = 0.95
	switch explained := t.effect * t.effect; {
	case t.planted(module):
		return population{(cc - explained) / (1 - explained), t.effect, t.effect, 1}, 0.9
	case t.truth == pureNoise:
		return population{cos: 1}, 0
	case t.truth == unrelated, t.positive() && module/plantedEvery%2 == 0:
		return population{pcor: cc, cos: 1}, 0.9
	}
	// The RNAs are all but their factors, or their own noise would move SCC from 0.
	p = population{a: 0.7, b: 0.55, cos: 1}
	if p.pcor = p.unexplained(); measure == lmsm.Distance {
		p.b = 0.5 // as a distance correlation is a little below the plain one
	}
	if measure == lmsm.Canonical {
		return p, 0.9999 // as sparse weights may rest on one RNA, whose noise nothing averages out
	}
	return p, 0.998
}

// relate makes a module's lncRNAs, mRNAs and miRNAs follow their factors.
func (t trial) relate(c *expr.Cohort, module, lncRNAs, mRNAs int, measure lmsm.Measure) {
	p, loading := t.modulePopulation(module, measure)
	x, y, miRNA := t.factor(), t.factor(), t.factor()
	p.impose(x, y, miRNA, t.factor())
	first := module * (lncRNAs + mRNAs)
	follow(c.Genes.Values.SliceRows(first, first+lncRNAs), loading, x)
	follow(c.Genes.Values.SliceRows(first+lncRNAs, first+lncRNAs+mRNAs), loading, y)
	if p.a > 0 {
		follow(c.MiRNAs.Values.SliceRows(module*t.size, (module+1)*t.size), loading, miRNA)
	}
}

// drawModules draws modules that have miRNAs of their own.
func drawModules(ctx context.Context, t trial, measure lmsm.Measure) (judge, error) {
	lncRNAs, mRNAs := 6, 10
	if t.size == paperModule {
		lncRNAs, mRNAs = 300, 400
	}
	c, genes := t.newCohort(t.effort.items, lncRNAs, mRNAs, t.effort.items*t.size), lncRNAs+mRNAs
	modules := modulesOf(c.Genes, genes)
	var targets target.Table
	for k, module := range modules {
		t.relate(c, k, lncRNAs, mRNAs, measure)
		targets = append(targets, bind(c.MiRNAs.Genes[k*t.size:][:t.size], module.Genes[0], module.Genes[lncRNAs])...)
	}
	t.useRealValues(c, genes)
	_, err := t.distort(ctx, c)
	return func(asPublished bool) (verdicts []verdict, err error) {
		o := lmsm.DefaultOptions()
		o.Measure, o.AsPublished, o.Seed = measure, asPublished, t.seed
		found, err := lmsm.Find(ctx, c, targets, modules, o)
		if err != nil {
			return nil, err
		}
		for k, m := range found.Modules {
			if verdicts = append(verdicts, t.verdict(k, m.P, m.Sponge)); asPublished {
				verdicts[k].evidence = m.SCC() // as only the modules that it calls get a p-value
			}
		}
		return verdicts, nil
	}, err
}

// follow gives each row a correlation of r with a factor.
func follow(rows matrix.Dense, r float64, factor []float64) {
	for i := range rows.Rows {
		blend(rows.Row(i), r, factor)
	}
}

// modulesOf cuts the genes into modules of one size.
func modulesOf(m *expr.Matrix, size int) (modules []geneset.Set) {
	for genes := range slices.Chunk(m.Genes, size) {
		modules = append(modules, geneset.Set{Name: "module" + strconv.Itoa(len(modules)), Genes: genes})
	}
	return modules
}
