package lncpath

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/stats"
)

// Explanation says how a query reaches one pathway.
type Explanation struct {
	Enrichment
	Genes []Step // all of the pathway's, by rank; the core genes come first
	// Shares gives each lncRNA of the query its part of the core genes' summed
	// scores. A gene's score is divided as the walks that end there are.
	Shares []float64
	// Subnetwork has the core genes, the nodes on their paths, and all edges among those.
	Subnetwork *graph.Graph
}

// Step is a gene of a pathway, on the way down a ranking.
type Step struct {
	Gene          string
	Rank          int // from 1
	Score         float64
	Before, After float64 // FInP - FNotP on either side of it
	// Path, for a core gene, is a shortest one to it from any lncRNA of the query, ends included.
	Path []string
}

// Explain ranks the genes for a query, and explains some of the pathways of its result.
func (a *Analysis) Explain(ctx context.Context, q Query, pathways []Enrichment) (*Ranking, []Explanation, error) {
	r, err := a.Rank(q)
	if err != nil {
		return nil, nil, err
	}
	starts := make([]int32, len(q.LncRNAs))
	for i, name := range q.LncRNAs {
		node, _ := a.network.Find(name)
		starts[i] = int32(node)
	}
	previous := shortestPaths(a.network, starts)
	explanations := make([]Explanation, len(pathways))
	for i, e := range pathways {
		explanations[i] = r.explain(e, previous)
	}
	return r, explanations, a.share(ctx, r, q, starts, explanations)
}

func (r *Ranking) explain(e Enrichment, previous []int32) Explanation {
	x, network := Explanation{Enrichment: e}, r.analysis.network
	ranks := r.ranksOf(e.Index)
	sum := r.runningSum(ranks)
	var nodes []int32
	for i, rank := range ranks {
		step := Step{Gene: r.Gene(int(rank)), Rank: int(rank) + 1, Score: r.Scores[rank], Before: sum.pass(0, int(rank)-i)}
		step.After = sum.pass(step.Score, int(rank)-i)
		if i < len(e.Core) {
			var path []int32
			for node := r.nodes[rank]; node >= 0; node = previous[node] {
				path = append(path, node)
			}
			slices.Reverse(path)
			step.Path, nodes = stats.Pick(network.Names, path), append(nodes, path...)
		}
		x.Genes = append(x.Genes, step)
	}
	slices.Sort(nodes)
	x.Subnetwork = induced(network, slices.Compact(nodes))
	return x
}

// shortestPaths returns the node before each on a shortest path from any start, or -1.
func shortestPaths(g *graph.Graph, starts []int32) []int32 {
	previous, seen := slices.Repeat([]int32{-1}, g.Nodes()), make([]bool, g.Nodes())
	queue := slices.Sorted(slices.Values(starts))
	for _, node := range queue {
		seen[node] = true
	}
	for i := 0; i < len(queue); i++ {
		for _, next := range g.Neighbours(int(queue[i])) {
			if !seen[next] {
				seen[next], previous[next], queue = true, queue[i], append(queue, next)
			}
		}
	}
	return previous
}

// induced returns the graph among some sorted nodes.
func induced(g *graph.Graph, nodes []int32) *graph.Graph {
	var edges []graph.Edge
	for a, node := range nodes {
		for _, neighbour := range g.Neighbours(int(node)) {
			if b, ok := slices.BinarySearch(nodes, neighbour); ok && a < b {
				edges = append(edges, graph.Edge{A: int32(a), B: int32(b), Weight: 1})
			}
		}
	}
	return graph.New(stats.Pick(g.Names, nodes), edges)
}

// share sets the Shares of some explanations. A lncRNA with the part c of a gene's
// steady state p gets c/p of its score √p.
func (a *Analysis) share(ctx context.Context, r *Ranking, q Query, starts []int32, explanations []Explanation) error {
	walks := make([]sources, len(starts))
	for i, node := range starts {
		walks[i] = sources{{a.walk.row[node], q.weight(i)}}
	}
	for i := range explanations {
		explanations[i].Shares = make([]float64, len(starts))
	}
	err := a.walk.exact.all(ctx, walks, func(lncRNA int, p []float64) error {
		for _, x := range explanations {
			for _, step := range x.Genes[:len(x.Core)] {
				x.Shares[lncRNA] += p[a.walk.gene(int(r.nodes[step.Rank-1]))] / step.Score
			}
		}
		return nil
	})
	for _, x := range explanations {
		if total := floats.Sum(x.Shares); total > 0 {
			floats.Scale(1/total, x.Shares)
		}
	}
	return err
}

// core returns the core genes of any set of distinct genes, by rank.
func (r *Ranking) core(genes []string) []string {
	a := r.analysis
	var ranks []int32
	for _, gene := range genes {
		if node, ok := a.network.Find(gene); ok && a.classes[node] == expr.MRNA {
			ranks = append(ranks, r.rank[a.walk.gene(node)])
		}
	}
	slices.Sort(ranks)
	_, core := r.enrichment(ranks)
	return stats.Pick(a.network.Names, stats.Pick(r.nodes, ranks[:core]))
}
