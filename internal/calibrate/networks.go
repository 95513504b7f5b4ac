package main

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

// The truths of two genes, or two groups of genes, and their shared miRNAs.
const (
	pureNoise truth = iota
	unrelated       // the genes are correlated, and the miRNAs are noise
	oneSide         // the miRNAs repress one gene, and the other is noise
	separate        // each gene has its own miRNAs, which a filter may by chance keep for the other too
	zeroMScor       // the miRNAs repress both genes, but explain none of their correlation
	lone            // as zeroMScor, but only one miRNA acts, so that mscor is 0 whichever others a filter keeps
	spread          // as lone, but ten miRNAs act, on one gene too weakly for a filter to keep them all
	cancelled       // ten miRNAs have an mscor above 0, which ten others that repress only the mRNA would cancel
	competing       // as unrelated, but in a planted pair each gene is repressed only while the other is low
)

func networkTests() []test {
	noise := scenario{name: "pure noise", size: 4}
	correlated := scenario{name: "correlated genes, unrelated miRNAs", truth: unrelated, size: 4}
	one := scenario{name: "miRNAs repress one gene", truth: oneSide, size: 4}
	zero := scenario{name: "zero mscor", truth: zeroMScor, size: 8}
	many := scenario{name: "40 unrelated miRNAs", truth: unrelated, size: 40}
	planted := func(null truth) []scenario {
		return []scenario{
			{name: "miRNAs explain 16% of each gene", truth: null, size: 4, effect: 0.4},
			{name: "miRNAs explain 36% of each gene", truth: null, size: 4, effect: 0.6},
		}
	}
	usual := scenario{truth: unrelated, size: 4}
	ofMScor := slices.Concat(
		[]scenario{correlated, many, {name: "each gene has its own miRNAs", truth: separate, size: 20}, zero, {name: "zero mscor, 1 of 4 miRNAs acts", truth: lone, size: 4}, {name: "zero mscor, 40 miRNAs", truth: zeroMScor, size: 40}},
		zero.under(heavyTails, noisySamples), usual.under(zeroInflated, covariate, confounder, shuffled, inTissue))
	ten := scenario{name: "zero mscor, 10 of 20 miRNAs act", truth: spread, size: 20}
	ofSponge := slices.Concat(ofMScor, []scenario{ten}, ten.under(heavyTails),
		[]scenario{{name: "zero mscor only given one gene's own miRNAs too", truth: cancelled, size: 20, limit: true, effort: effort{samples: []int{100, 1000}, trials: 10}}},
		planted(lone), []scenario{{name: "miRNAs explain 16%, and are given", truth: zeroMScor, size: 4, effect: 0.4}})
	many.effort.items = 5
	ofCompetition := slices.Concat([]scenario{correlated, many, one, zero}, usual.under(heavyTails, zeroInflated, covariate, confounder, shuffled, inTissue))
	ofCorrelation := slices.Concat([]scenario{noise}, scenario{size: 4}.under(heavyTails, noisySamples, zeroInflated, covariate, confounder, shuffled, inTissue), planted(pureNoise))

	network := func(method cerna.Method, negative, positive effort, scenarios []scenario) test {
		negative.samples, positive.samples = negativeSamples, positiveSamples
		return test{string(method), "pairs", negative, positive, scenarios, eachTrial(func(ctx context.Context, t trial) (judge, error) { return drawPairs(ctx, t, method) })}
	}
	return []test{
		network(cerna.Sponge, effort{trials: 50, items: 40, published: 2}, effort{trials: 2, items: 800}, ofSponge),
		network(cerna.SPPC, effort{trials: 60, items: 50}, effort{trials: 20, items: 100}, slices.Concat(ofMScor, planted(zeroMScor))),
		network(cerna.PC, effort{trials: 100, items: 50}, effort{trials: 20, items: 100}, ofCorrelation),
		network(cerna.PPC, effort{trials: 60, items: 20, published: 10}, effort{trials: 20, items: 40}, slices.Concat(ofCompetition, usual.under(noisySamples), planted(unrelated))),
		network(cerna.Hermes, effort{trials: 40, items: 15, published: 8}, effort{trials: 10, items: 40}, slices.Concat(ofCompetition, planted(unrelated)[1:],
			[]scenario{{name: "each gene lifts the other's repression", truth: competing, size: 2, effect: 0.8}})),
		{"homology", "pairs", effort{samples: noSamples, trials: 100, items: 100}, effort{samples: noSamples, trials: 40, items: 100}, []scenario{
			{name: "random targets", size: 30},
			{name: "random targets, some miRNAs with many", size: 30, truth: popular},
			{name: "a fifth of the miRNAs in common", size: 30, truth: popular, effect: 0.2},
		}, eachTrial(drawBinders)},
	}
}

// population describes two genes and their miRNAs. The genes' correlations with
// the miRNAs are vectors of lengths a and b at an angle, and pcor is what is left.
type population struct{ pcor, a, b, cos float64 }

func (t trial) population(pair int) population {
	between := func(low, high float64) float64 { return low + (high-low)*t.rng.Float64() }
	switch {
	case t.planted(pair):
		return population{0.1, t.effect, t.effect, 1}
	case t.truth == pureNoise:
		return population{cos: 1}
	case t.truth == separate:
		return population{pcor: 0.1, a: 0.7, b: 0.7}
	case t.truth == oneSide:
		return population{a: 0.6, cos: 1}
	case t.truth == unrelated, t.truth == competing, t.positive() && pair/plantedEvery%2 == 0:
		return population{pcor: between(0.2, 0.8), cos: 1}
	}
	for {
		p := population{a: between(0.1, 0.8), b: between(0.1, 0.8), cos: 1}
		if t.truth == zeroMScor || t.truth == cancelled {
			p.cos = between(0.2, 1)
		}
		if p.pcor = p.unexplained(); p.pcor > 0.2 && p.pcor < 0.85 {
			return p
		}
	}
}

// unexplained returns the partial correlation that equals the plain one.
func (p population) unexplained() float64 {
	return p.a * p.b * p.cos / (1 - math.Sqrt((1-p.a*p.a)*(1-p.b*p.b)))
}

// impose turns independent x and y into the population's genes. The first factor represses both, and the second only y.
func (p population) impose(x, y, both, second []float64) {
	blend(y, p.pcor, x)
	blend(x, -p.a, both)
	blend(y, -p.b, blend(second, p.cos, both))
}

// drawPairs draws pairs of a lncRNA and an mRNA, which take groups of the 40 miRNAs in turn.
// Some of a group, usually three, repress both genes, and as many others only the mRNA.
func drawPairs(ctx context.Context, t trial, method cerna.Method) (judge, error) {
	const allMiRNAs = 40
	c := t.newCohort(t.effort.items, 1, 1, allMiRNAs)
	data, active := cerna.Data{Cohort: c}, min(t.size/2, 3)
	switch t.truth {
	case lone, competing:
		active = 1
	case spread, cancelled:
		active = 10
	}
	weights := slices.Repeat([]float64{1 / math.Sqrt(float64(active))}, active)
	for k := range t.effort.items {
		first := k * t.size % allMiRNAs
		miRNAs := c.MiRNAs.Values.SliceRows(first, first+t.size)
		both, second := matrix.Combine(weights, miRNAs.SliceRows(0, active)), matrix.Combine(weights, miRNAs.SliceRows(t.size-active, t.size))
		if x, y := c.Genes.Values.Row(2*k), c.Genes.Values.Row(2*k+1); t.truth == competing && t.planted(k) {
			compete(x, y, both, t.effect)
		} else {
			t.population(k).impose(x, y, both, second)
		}
		data.Pairs = append(data.Pairs, [2]string(c.Genes.Genes[2*k:]))
		data.Targets = append(data.Targets, bind(c.MiRNAs.Genes[first:][:t.size], data.Pairs[k][:]...)...)
	}
	if method == cerna.PC {
		t.useRealValues(c, 1)
	} else {
		t.useRealValues(c, 2)
	}
	_, err := t.distort(ctx, c)
	switch {
	case err != nil || method != cerna.Sponge:
	case t.truth == zeroMScor: // mscor is 0 given all the miRNAs, but not given those that a filter keeps
		data.Regulators = data.Targets
	default:
		data.Selection, err = cerna.Filter(ctx, data, cerna.DefaultFilterOptions())
	}
	return func(asPublished bool) ([]verdict, error) { return judgePairs(ctx, t, data, method, asPublished) }, err
}

// compete gives each gene a correlation of -r with the miRNA in the samples where the other was below its mean.
func compete(x, y, miRNA []float64, r float64) {
	for i, m := range miRNA {
		lowX, lowY := x[i] < 0, y[i] < 0
		if lowY {
			x[i] = math.Sqrt(1-r*r)*x[i] - r*m
		}
		if lowX {
			y[i] = math.Sqrt(1-r*r)*y[i] - r*m
		}
	}
}

func bind(miRNAs []string, genes ...string) (pairs target.Table) {
	for _, gene := range genes {
		for _, miRNA := range miRNAs {
			pairs = append(pairs, target.Pair{MiRNA: miRNA, Gene: gene})
		}
	}
	return pairs
}

func judgePairs(ctx context.Context, t trial, data cerna.Data, method cerna.Method, asPublished bool) ([]verdict, error) {
	o := cerna.DefaultOptions(method)
	if asPublished {
		o = cerna.PublishedOptions(method)
	}
	if o.All, o.Seed = true, t.seed; method == cerna.Homology {
		o.MaxSharingP = level
	} else {
		o.MinShared, o.MaxSharingP = 1, 1
	}
	network, err := cerna.Infer(ctx, data, o)
	if err != nil {
		return nil, err
	}
	verdicts, pairOf := make([]verdict, len(data.Pairs)), map[string]int{}
	for k, pair := range data.Pairs {
		verdicts[k], pairOf[pair[0]], pairOf[pair[1]] = t.verdict(k, math.NaN(), false), k, k
	}
	for _, e := range network.Edges {
		k := pairOf[network.Genes[e.A]]
		if verdicts[k] = t.verdict(k, e.P, len(network.Missed(e)) == 0); method == cerna.SPPC && asPublished {
			verdicts[k].evidence = e.MScor() // as its p-value is only that of the correlation
		}
	}
	return verdicts, nil
}

// popular is the truth of random targets in which the nth miRNA's chance falls as 1/(n+10).
const popular truth = 1

const knownMiRNAs = 300

// drawMiRNAs draws those that bind a gene, starting with some that are taken.
func (t trial) drawMiRNAs(taken []int) []int {
	arrivals := make([]float64, knownMiRNAs)
	for m := range arrivals {
		if arrivals[m] = t.rng.ExpFloat64(); t.truth == popular {
			arrivals[m] *= float64(m + 10)
		}
	}
	for _, m := range taken {
		arrivals[m] = 0
	}
	return stats.Order(arrivals)[:t.size]
}

// drawBinders draws the miRNAs of pairs of genes, with no expression.
func drawBinders(ctx context.Context, t trial) (judge, error) {
	miRNAs, genes := numbered("miR", knownMiRNAs), numbered("gene", 2*t.effort.items)
	var data cerna.Data
	for k := range t.effort.items {
		first := t.drawMiRNAs(nil)
		second := t.drawMiRNAs(first[t.size-int(t.effectOn(k)*float64(t.size)):])
		data.Pairs = append(data.Pairs, [2]string(genes[2*k:]))
		data.Targets = append(data.Targets, slices.Concat(bind(stats.Pick(miRNAs, first), genes[2*k]), bind(stats.Pick(miRNAs, second), genes[2*k+1]))...)
	}
	return func(asPublished bool) ([]verdict, error) {
		return judgePairs(ctx, t, data, cerna.Homology, asPublished)
	}, nil
}
