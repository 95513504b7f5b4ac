package main

import (
	"context"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/lncpath"
)

// independentGenes are the scenarios of genes that have nothing to do with each other.
func independentGenes() []scenario {
	return append([]scenario{{name: "pure noise", size: 1}}, scenario{size: 1}.under(heavyTails, noisySamples, zeroInflated, covariate, shuffled)...)
}

// drawGenes draws lncRNAs and mRNAs in turn, which are independent but for what plant does to them.
func (t trial) drawGenes(ctx context.Context, genes int, plant func(*expr.Matrix)) (*expr.Cohort, error) {
	c := t.newCohort(genes/2, 1, 1, 0)
	t.useRealValues(c, 1)
	plant(c.Genes)
	_, err := t.distort(ctx, c)
	return c, err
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
	datasets := make([]*expr.Cohort, count)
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
		for d, c := range datasets {
			if networks[d], err = lncpath.Coexpression(ctx, lncpath.Dataset{Measured: c.Genes}, count, o); err != nil {
				return nil, err
			}
		}
		evidence, err := lncpath.Integrate(ctx, networks, nil)
		if err != nil {
			return nil, err
		}
		called := make([]bool, t.effort.items)
		rows, _ := expr.NewIndex(datasets[0].Genes.Genes).Find(evidence.Genes)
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
