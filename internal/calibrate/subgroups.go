package main

import (
	"context"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/stats"
)

func subgroupTest() test {
	usual := scenario{size: 10}
	return test{"subgroups", "classes", effort{negativeSamples, 60, 40, unpublished}, effort{positiveSamples, 30, 40, unpublished}, append(
		append([]scenario{{name: "co-expressed genes", size: 10}}, usual.under(heavyTails, noisySamples, zeroInflated)...),
		scenario{name: "real data, shuffled", noise: shuffled.noise, size: 1, effort: effort{items: 400}},
		scenario{name: "2 of 8 modules follow a third of the class, r = 0.8", size: 10, effect: 0.8},
		scenario{name: "2 of 8 modules follow a third of the class, r = 0.95", size: 10, effect: 0.95},
	), eachTrial(drawClass)}
}

// drawClass scores eight modules in one class, as classify does, and searches it for a subgroup. The other genes are their background.
func drawClass(ctx context.Context, t trial) (judge, error) {
	trait := make([]float64, t.samples)
	for i := range t.samples / 3 {
		trait[i] = 1
	}
	stats.Standardise(trait)
	p, err := t.drawPatients(ctx, trait)
	return func(bool) ([]verdict, error) {
		scored, err := enrich.Score(ctx, p.Genes, modulesOf(p.Genes, 10)[:8], enrich.DefaultOptions())
		if err != nil {
			return nil, err
		}
		found := effects.Subgroups(scored.Scores.Values, expr.Groups{Names: []string{"class"}, Of: make([]int, t.samples)})
		return []verdict{call(t.positive(), found[0].Doubt == "", 1)}, nil
	}, err
}
