package lncpath

import (
	"cmp"
	"context"
	"slices"

	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

// Result lists the pathways for one query, the most significant first.
type Result struct {
	Query    Query
	Pathways []Enrichment
}

// Significant returns the pathways that pass the limit on PAdj.
func (r Result) Significant() []Enrichment {
	n := slices.IndexFunc(r.Pathways, func(e Enrichment) bool { return !e.Significant })
	if n < 0 {
		return r.Pathways
	}
	return r.Pathways[:n]
}

// Enrichment says how strongly a query's ranking favours one pathway.
type Enrichment struct {
	Pathway  string
	Size     int
	ES       float64
	PeakRank int      // of the last core gene, from 1
	Core     []string // the pathway's genes up to the peak, by rank
	// Chance is the test against random lncRNAs or, if AsPublished, against gene labels.
	Chance
	GeneLabels  Chance
	Direct      Direct
	Significant bool
	Index       int // in Analysis.Pathways
}

// Test scores and tests every pathway for each query. The false discovery rate is
// that over one query's pathways, and no result depends on the other queries.
//
// For several lncRNAs, PAdj is the greater of those of the two nulls. Co-expressed
// lncRNAs share their neighbours, so their walk is more peaked than a random set's,
// and that alone raises the score of any genes. Shuffled labels keep the peaks.
func (a *Analysis) Test(ctx context.Context, queries ...Query) ([]Result, error) {
	walks := make([]sources, len(queries))
	for i, q := range queries {
		var err error
		if walks[i], err = a.sourcesOf(q); err != nil {
			return nil, err
		}
	}
	job := words.Sprintf("walking %d genes on %d threads", a.network.Nodes(), parallel.Workers())
	if err := memory.Check(a.bytes(0), job, "lower --threads"); err != nil {
		return nil, err
	}
	chancesOf, err := a.randomLncRNAs(ctx, walks)
	if err != nil {
		return nil, err
	}
	task := progress.Start(ctx, "Scoring pathways", len(queries))
	defer task.Done()
	results := make([]Result, len(queries))
	err = a.walk.exact.all(ctx, walks, func(q int, p []float64) (err error) {
		results[q].Query = queries[q]
		results[q].Pathways, err = a.enrichments(ctx, walks[q], a.ranking(p), chancesOf(q))
		task.Add(1)
		return err
	})
	return results, err
}

func (a *Analysis) enrichments(ctx context.Context, query sources, r *Ranking, chances []Chance) ([]Enrichment, error) {
	o, n := a.options, len(a.Pathways)
	scores, cores := make([]float64, n), make([][]int32, n)
	for i := range n {
		ranks := r.ranksOf(i)
		es, core := r.enrichment(ranks)
		scores[i], cores[i] = es, ranks[:core]
	}
	labels := slices.Repeat([]Chance{untested}, n)
	if len(query) > 1 || !o.SkipLabels || o.AsPublished {
		var err error
		if labels, err = a.shuffledLabels(ctx, r, scores); err != nil {
			return nil, err
		}
	}
	if o.AsPublished {
		chances = labels
	}
	adjust(chances)
	adjust(labels)
	if len(query) > 1 {
		for i := range chances {
			chances[i].PAdj = max(chances[i].PAdj, labels[i].PAdj)
		}
	}

	order, direct := stats.Indices(n), a.direct(query)
	slices.SortStableFunc(order, func(i, j int) int {
		x, y := chances[i], chances[j]
		return cmp.Or(cmp.Compare(x.PAdj, y.PAdj), cmp.Compare(x.P, y.P), cmp.Compare(y.Z, x.Z))
	})
	var all []Enrichment
	for _, i := range order {
		e := Enrichment{
			Pathway: a.Pathways[i].Name, Size: len(a.members[i]), ES: scores[i], Core: make([]string, len(cores[i])),
			Chance: chances[i], GeneLabels: labels[i], Direct: direct[i], Significant: chances[i].PAdj < o.MaxPAdj, Index: i,
		}
		if o.Top > 0 && len(all) >= o.Top && !e.Significant {
			break
		}
		for k, rank := range cores[i] {
			e.Core[k], e.PeakRank = r.Gene(int(rank)), int(rank)+1
		}
		all = append(all, e)
	}
	return all, nil
}

func adjust(chances []Chance) {
	p := make([]float64, len(chances))
	for i, c := range chances {
		p[i] = c.P
	}
	for i, adjusted := range stats.BH(p) {
		chances[i].PAdj = adjusted
	}
}
