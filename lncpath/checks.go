package lncpath

import (
	"context"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

// Direct is the baseline that the paper compares with (LncRNA2Function, Co-LncRNA):
// the hypergeometric test of the coding genes that are co-expressed with the query itself.
type Direct struct {
	Neighbours int // in the pathway
	P, PAdj    float64
}

func (a *Analysis) direct(query sources) []Direct {
	near, neighbours := make([]bool, len(a.walk.genes)), 0
	for _, one := range query {
		for _, node := range a.network.Neighbours(int(a.walk.lncRNAs[one.row])) {
			if gene := a.walk.gene(int(node)); a.classes[node] == expr.MRNA && !near[gene] {
				near[gene] = true
				neighbours++
			}
		}
	}
	tests, p := make([]Direct, len(a.members)), make([]float64, len(a.members))
	for i, members := range a.members {
		for _, gene := range members {
			if near[gene] {
				tests[i].Neighbours++
			}
		}
		p[i] = dist.OverlapUpper(tests[i].Neighbours, neighbours, len(members), len(near))
	}
	for i, adjusted := range stats.BH(p) {
		tests[i].P, tests[i].PAdj = p[i], adjusted
	}
	return tests
}

// SharedPathway is a pathway that two queries both have.
type SharedPathway struct {
	A, B Enrichment
	Core []string // in both
}

// Shared returns the pathways that are in both lists, in the order of the first.
func Shared(a, b []Enrichment) (shared []SharedPathway) {
	for _, x := range a {
		if i := slices.IndexFunc(b, func(y Enrichment) bool { return y.Pathway == x.Pathway }); i >= 0 {
			both, _ := expr.NewIndex(x.Core).Find(b[i].Core)
			shared = append(shared, SharedPathway{x, b[i], stats.Pick(x.Core, both)})
		}
	}
	return shared
}

// Trial is one repeat of an analysis on a network that lacks some edges.
type Trial struct {
	Query   string
	Deleted float64 // share of the edges
	Repeat  int     // from 1
	// Recalled of the query's Significant pathways were significant again.
	Recalled, Significant int
}

// deletions are the paper's, after a control that shows what the draws alone change.
var deletions = []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3}

// Robustness repeats the analysis after deleting edges at random, for those of its
// results that have significant pathways. Each repeat makes at most five times the
// draws that a lone pathway needs to be significant.
func (a *Analysis) Robustness(ctx context.Context, results []Result, repeats int) ([]Trial, error) {
	results = slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return len(r.Significant()) == 0 })
	if len(results) == 0 {
		return nil, nil
	}
	queries := make([]Query, len(results))
	for i, r := range results {
		queries[i] = r.Query
	}
	task := progress.Start(ctx, "Deleting edges", len(deletions)*repeats)
	defer task.Done()
	trials := make([][]Trial, len(results))
	for _, deleted := range deletions {
		for repeat := 1; repeat <= repeats; repeat++ {
			again, err := a.without(progress.Watch(ctx, nil), deleted, repeat, queries)
			if err != nil {
				return nil, err
			}
			for i, r := range results {
				recalled := Shared(r.Significant(), again[i].Significant())
				trials[i] = append(trials[i], Trial{r.Query.Name, deleted, repeat, len(recalled), len(r.Significant())})
			}
			task.Add(1)
		}
	}
	return slices.Concat(trials...), nil
}

// without tests queries on a copy of the network that lacks a share of the edges.
func (a *Analysis) without(ctx context.Context, deleted float64, repeat int, queries []Query) ([]Result, error) {
	rng := random.Nth(a.options.Seed, repeat, "pathways", "deletion", fmt.Sprint(deleted))
	edges := slices.Collect(a.network.Edges())
	edges = edges[len(random.Choose(rng, edges, int(deleted*float64(len(edges))))):]
	o := a.options
	enough := max(leastDraws, len(a.walk.lncRNAs), int(5*float64(len(a.Pathways))/o.MaxPAdj))
	o.Permutations, o.SkipLabels, o.Top, o.Seed = min(o.Permutations, enough), true, 1, rng.Uint64()
	thinned, err := New(graph.New(a.network.Names, edges), a.classes, a.Pathways, o)
	if err != nil {
		return nil, err
	}
	return thinned.Test(ctx, queries...)
}
