package main

import (
	"context"
	"math"

	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/lncpath"
)

// independentGenes are the scenarios of genes that have nothing to do with each other.
func independentGenes() []scenario {
	return append([]scenario{{name: "pure noise", size: 1}}, scenario{size: 1}.under(heavyTails, noisySamples, zeroInflated, covariate, shuffled)...)
}

// drawGenes draws lncRNAs and mRNAs in turn, which are independent but for what plant does to them.
func (t trial) drawGenes(ctx context.Context, genes int, plant func(*expr.Matrix)) (*expr.Matrix, error) {
	c := t.newCohort(genes/2, 1, 1, 0)
	plant(c.Genes)
	t.useRealValues(c, 1)
	_, err := t.distort(ctx, c)
	return c.Genes, err
}

func wgcnaTest() test {
	return test{"wgcna", "cohorts", effort{negativeSamples, 40, 500, 8}, effort{positiveSamples[:3], 40, 500, 0}, append(independentGenes(),
		scenario{name: "40 of 500 genes correlate at 0.25", effect: 0.5, size: 40},
		scenario{name: "40 of 500 genes correlate at 0.5", effect: math.Sqrt(0.5), size: 40},
		scenario{name: "40 of 500 genes correlate at 0.5; zero-inflated lncRNAs", effect: math.Sqrt(0.5), size: 40, noise: zeroInflated.noise},
	), eachTrial(drawClusters)}
}

// drawClusters asks whether a cohort has a false module and, if one was planted, a true one, which
// holds at least a quarter of its genes. The evidence for a module is the variance that it explains.
func drawClusters(ctx context.Context, t trial) (judge, error) {
	genes, err := t.drawGenes(ctx, t.effort.items, func(m *expr.Matrix) {
		follow(m.Values.SliceRows(0, t.size), t.effect, t.factor())
	})
	return func(asPublished bool) ([]verdict, error) {
		o := coexpr.DefaultWGCNAOptions()
		o.AsPublished, o.Seed = asPublished, t.seed
		found, err := coexpr.WGCNA(ctx, genes, o)
		if err != nil {
			return nil, err
		}
		held, tightest := make([]int, 1+len(found.Modules)), map[bool]float64{}
		for _, label := range found.Labels[:t.size] {
			held[label]++
		}
		for k, explained := range found.Explained {
			planted := t.positive() && 4*held[k+1] >= t.size
			tightest[planted] = max(tightest[planted], explained)
		}
		verdicts := []verdict{call(false, tightest[false] > 0, tightest[false])}
		if t.positive() {
			verdicts = append(verdicts, call(true, tightest[true] > 0, tightest[true]))
		}
		return verdicts, nil
	}, err
}

func cncTests() []test {
	scenarios := append(independentGenes(), scenario{name: "two genes correlate at 0.5", effect: 0.5}, scenario{name: "two genes correlate at 0.8", effect: 0.8})
	cnc := func(name string, datasets, trials int) test {
		return test{name, "pairs", effort{negativeSamples, trials, 200, 8}, effort{positiveSamples[:4], 10, 200, 0}, scenarios,
			eachTrial(func(ctx context.Context, t trial) (judge, error) { return drawDatasets(ctx, t, datasets) })}
	}
	return []test{cnc("cnc", 1, 50), cnc("cnc-three-sets", lncpath.ManyDatasets, 15)}
}

// drawDatasets draws pairs of a lncRNA and an mRNA. A planted pair is called if
// it is an edge, and any other if one of its genes has an edge to any gene.
func drawDatasets(ctx context.Context, t trial, count int) (_ judge, err error) {
	datasets := make([]*expr.Matrix, count)
	for d := range datasets {
		if datasets[d], err = t.drawGenes(ctx, 2*t.effort.items, func(m *expr.Matrix) {
			for k := range t.effort.items {
				blend(m.Values.Row(2*k), t.effectOn(k), m.Values.Row(2*k+1))
			}
		}); err != nil {
			return nil, err
		}
	}
	return func(asPublished bool) (verdicts []verdict, err error) {
		o, networks := lncpath.DefaultNetworkOptions(), make([]*graph.Graph, count)
		o.MinFPKM, o.TopVariance, o.MaxPAdj, o.AsPublished = 0, 1, level, asPublished
		for d, genes := range datasets {
			if networks[d], err = lncpath.Coexpression(ctx, lncpath.Dataset{Measured: genes}, count, o); err != nil {
				return nil, err
			}
		}
		evidence, err := lncpath.Integrate(ctx, networks, nil)
		if err != nil {
			return nil, err
		}
		called := make([]bool, t.effort.items)
		rows, _ := expr.NewIndex(datasets[0].Genes).Find(evidence.Genes)
		for _, link := range evidence.Coexpressed(o.Support(count)) {
			a, b := rows[link.A]/2, rows[link.B]/2
			for _, k := range []int{a, b} {
				called[k] = called[k] || a == b || !t.planted(k)
			}
		}
		for k, called := range called {
			verdicts = append(verdicts, call(t.planted(k), called, 1))
		}
		return verdicts, nil
	}, nil
}
