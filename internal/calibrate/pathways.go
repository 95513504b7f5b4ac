package main

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/lncpath"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/stats"
)

// The truths of a query: what it is drawn from, if not all lncRNAs.
const (
	hubs      truth = iota + 1 // the 3% of lncRNAs with most edges
	leaves                     // the third with fewest
	clustered                  // the neighbours of one node, as co-expressed lncRNAs are; the pathways are then random genes
)

func pathwayTests() []test {
	paper := noise{real: true}
	baseline := test{"neighbours", "queries", effort{noSamples, 50, 1, unpublished}, effort{}, []scenario{
		{name: "simulated network, 10 random lncRNAs", size: 10},
		{name: "25 random lncRNAs", noise: paper, size: 25},
	}, runNeighbours}
	return []test{{"pathways", "queries", effort{noSamples, 50, 1, 0}, effort{noSamples, 120, 1, 0}, []scenario{
		{name: "simulated network, 10 random lncRNAs", size: 10},
		{name: "1 random lncRNA", noise: paper, size: 1},
		{name: "25 random lncRNAs", noise: paper, size: 25},
		{name: "25 hubs", truth: hubs, noise: paper, size: 25},
		{name: "25 lncRNAs with few edges", truth: leaves, noise: paper, size: 25},
		{name: "25 co-expressed lncRNAs, random gene sets", truth: clustered, noise: paper, size: 25},
		{name: "simulated network, 5 of 10 lncRNAs next to the pathway", size: 10, effect: 0.5},
		{name: "5 of 25 lncRNAs next to the pathway", noise: paper, size: 25, effect: 0.2},
		{name: "4 of 5 lncRNAs next to the pathway", noise: paper, size: 5, effect: 0.8},
	}, runQueries}, baseline}
}

// pathwayStudy is a network with pathways.
type pathwayStudy struct {
	*graph.Graph
	classes  []expr.Class
	pathways []geneset.Set
}

// runQueries tests a query for each trial, all at once so that they share their draws.
// A planted query counts only its own pathway, as those that overlap it are not null.
func runQueries(ctx context.Context, c cell) ([]outcome, error) {
	s, err := c.network(ctx)
	if err != nil {
		return nil, err
	}
	o, outcomes := lncpath.DefaultOptions(), make([]outcome, c.effort.trials)
	o.SkipLabels, o.Permutations, o.Seed = true, 2000, c.seed // enough for one of 50 pathways to be significant alone
	if c.truth == clustered {
		s = s.withRandomPathways(c.seed)
	}
	sound, err := lncpath.New(s.Graph, s.classes, s.pathways, o)
	if err != nil {
		return nil, err
	}
	o.AsPublished, o.Permutations = true, 1000
	published, err := lncpath.New(s.Graph, s.classes, s.pathways, o)
	if err != nil {
		return nil, err
	}
	queries := s.queries(c, sound.Pathways)
	results, err := sound.Test(ctx, queries...)
	if err != nil {
		return nil, err
	}
	for number, r := range results {
		outcomes[number].byDefault = pathwayVerdicts(r)
	}
	results, err = published.Test(ctx, queries[:min(len(queries), c.effort.published)]...)
	for number, r := range results {
		outcomes[number].published = pathwayVerdicts(r)
	}
	return outcomes, err
}

// runNeighbours judges the baseline with no walk, which is written beside each pathway's own test.
func runNeighbours(ctx context.Context, c cell) ([]outcome, error) {
	s, err := c.network(ctx)
	if err != nil {
		return nil, err
	}
	o := lncpath.DefaultOptions()
	o.AsPublished, o.Permutations = true, 1 // the quickest, as the baseline draws nothing
	analysis, err := lncpath.New(s.Graph, s.classes, s.pathways, o)
	if err != nil {
		return nil, err
	}
	results, err := analysis.Test(ctx, s.queries(c, analysis.Pathways)...)
	outcomes := make([]outcome, len(results))
	for number, r := range results {
		for _, e := range r.Pathways {
			outcomes[number].byDefault = append(outcomes[number].byDefault, verdict{p: e.Direct.P, called: e.Direct.PAdj < level})
		}
	}
	return outcomes, err
}

func (s *pathwayStudy) queries(c cell, pathways []geneset.Set) []lncpath.Query {
	queries := make([]lncpath.Query, c.effort.trials)
	for number := range queries {
		queries[number] = s.query(c.trial(number), pathways)
	}
	return queries
}

func pathwayVerdicts(r lncpath.Result) (verdicts []verdict) {
	slices.SortFunc(r.Pathways, func(a, b lncpath.Enrichment) int { return strings.Compare(a.Pathway, b.Pathway) })
	for _, e := range r.Pathways {
		if len(r.Query.LncRNAs) > 1 {
			e.P = max(e.P, e.GeneLabels.P)
		}
		if planted := r.Query.Name != ""; !planted || e.Pathway == r.Query.Name {
			verdicts = append(verdicts, verdict{planted, e.P, -e.P + 1e-9*math.Atan(e.Z), e.Significant}) // Z breaks ties
		}
	}
	return verdicts
}

// query draws lncRNAs. A planted query is named for a pathway, and some of them have an edge to its genes.
func (s *pathwayStudy) query(t trial, pathways []geneset.Set) (q lncpath.Query) {
	var chosen []int
	for wanted := int(t.effectOn(0) * float64(t.size)); len(chosen) < wanted; {
		pathway := pathways[t.rng.IntN(len(pathways))]
		near := s.lncRNAsNextTo(pathway.Genes...)
		q.Name, chosen = pathway.Name, random.Choose(t.rng, near, min(wanted, len(near)))
	}
	pool := slices.DeleteFunc(t.rng.Perm(s.Nodes()), func(node int) bool { return !s.isLncRNA(node) || slices.Contains(chosen, node) })
	slices.SortStableFunc(pool, func(a, b int) int { return s.Degree(b) - s.Degree(a) })
	switch t.truth {
	case hubs:
		pool = pool[:len(pool)*3/100]
	case leaves:
		pool = pool[len(pool)*2/3:]
	case clustered:
		for pool = nil; len(pool) < t.size; {
			pool = s.lncRNAsNextTo(s.Names[t.rng.IntN(s.Nodes())])
		}
	}
	q.LncRNAs = stats.Pick(s.Names, append(chosen, random.Choose(t.rng, pool, t.size-len(chosen))...))
	return q
}

func (s *pathwayStudy) isLncRNA(node int) bool { return s.classes[node] == expr.LncRNA }

func (s *pathwayStudy) lncRNAsNextTo(genes ...string) (near []int) {
	for _, gene := range genes {
		node, _ := s.Find(gene)
		for _, other := range s.Neighbours(node) {
			if s.isLncRNA(int(other)) {
				near = append(near, int(other))
			}
		}
	}
	return stats.Distinct(near)
}

// withRandomPathways returns the study with as many random coding genes in the place of each pathway.
func (s *pathwayStudy) withRandomPathways(seed uint64) *pathwayStudy {
	rng, changed := random.New(seed, "random pathways"), &pathwayStudy{Graph: s.Graph, classes: s.classes}
	coding := slices.DeleteFunc(stats.Indices(s.Nodes()), func(node int) bool { return s.classes[node] != expr.MRNA })
	for _, pathway := range s.pathways {
		changed.pathways = append(changed.pathways, geneset.Set{Name: pathway.Name, Genes: stats.Pick(s.Names, random.Choose(rng, coding, len(pathway.Genes)))})
	}
	return changed
}

func (c cell) network(ctx context.Context) (_ *pathwayStudy, err error) {
	if !c.noise.real {
		return simulatedNetwork(c.seed), nil
	}
	if c.data.network == nil {
		c.data.network, err = readNetwork(ctx, filepath.Join(c.data.folder, "cnc"))
	}
	return c.data.network, err
}

// simulatedNetwork has 400 lncRNAs, and 20 pathways among 600 genes. The first pathway's genes have many edges.
func simulatedNetwork(seed uint64) *pathwayStudy {
	rng, genes := random.New(seed, "network"), numbered("gene", 600)
	var edges graph.Builder
	join := func(name string, degree int) {
		for range degree {
			edges.Add(name, genes[rng.IntN(len(genes))], 1)
		}
	}
	for i, gene := range genes {
		if join(gene, 2); i < 20 {
			join(gene, 13)
		}
	}
	for i, lncRNA := range numbered(lncRNAPrefix, 400) {
		join(lncRNA, 1+i%5)
	}
	return newPathwayStudy(edges.Graph(), genes, modulesOf(&expr.Matrix{Genes: genes[:400]}, 20))
}

// lncRNAPrefix marks the lncRNAs of the paper's network, whose coding genes have symbols.
const lncRNAPrefix = "ENSG"

func newPathwayStudy(network *graph.Graph, coding []string, pathways []geneset.Set) *pathwayStudy {
	s, isCoding := &pathwayStudy{network, make([]expr.Class, network.Nodes()), pathways}, expr.NewIndex(coding)
	for node, name := range network.Names {
		if _, ok := isCoding[name]; ok {
			s.classes[node] = expr.MRNA
		} else if strings.HasPrefix(name, lncRNAPrefix) {
			s.classes[node] = expr.LncRNA
		}
	}
	return s
}

// readNetwork reads the network of Han et al. (2017), with every fourth of KEGG's pathways.
func readNetwork(ctx context.Context, folder string) (*pathwayStudy, error) {
	var loader load.Loader
	network, err1 := loader.Network(ctx, filepath.Join(folder, "network.tsv.gz"), nil)
	coding, err2 := loader.Table(ctx, filepath.Join(folder, "coding_genes.tsv.gz"), "coding genes")
	pathways, err3 := loader.GeneSets(ctx, filepath.Join(folder, "kegg.gmt"))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	var some []geneset.Set
	for four := range slices.Chunk(pathways, 4) {
		some = append(some, four[0])
	}
	return newPathwayStudy(network, coding.Texts("symbol"), some), nil
}
