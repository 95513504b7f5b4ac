package study

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/lncpath"
)

// cncNetwork is a finished network.
type cncNetwork struct {
	*lncpath.Evidence
	datasets []*graph.Graph
	classes  map[string]expr.Class
	support  int
}

func (n cncNetwork) write(ctx context.Context, job *Job) error {
	edges := n.Edges(n.support)
	job.Table("network.tsv", "geneA", "geneB", "kind", "sign", "support").Rows(len(edges), func(table *tsv.Writer, i int) {
		l, sign := edges[i], any(nil)
		if l.Support() >= n.support && l.Sign() != 0 {
			sign = l.Sign()
		}
		table.Row(n.Genes[l.A], n.Genes[l.B], n.kind(l), sign, l.Support())
	})
	shape := n.Shape(edges)
	degrees := job.Table("degrees.tsv", "degree", "genes", "share")
	for degree, genes := range shape.Counts {
		if degree > 0 && genes > 0 {
			degrees.Row(degree, genes, float64(genes)/float64(shape.Nodes))
		}
	}
	rows, err := parallel.Map(ctx, len(n.datasets), func(i int) ([]any, error) {
		links := n.Coexpressed(i + 1)
		s := n.Shape(links)
		return []any{i + 1, s.Nodes, len(n.linked(s, expr.LncRNA)), len(links), s.Gamma, s.R2, i+1 == n.support}, nil
	})
	if err != nil {
		return err
	}
	cutoffs := job.Table("support.tsv", "support", "genes", "lncrnas", "edges", "gamma", "r2", "chosen")
	for _, row := range rows {
		cutoffs.Row(row...)
	}
	n.describe(job, edges, shape)
	return nil
}

func (n cncNetwork) kind(edge lncpath.Link) string {
	switch {
	case edge.Support() < n.support:
		return "ppi"
	case edge.Interacts:
		return "both"
	}
	return "coexpression"
}

func (n cncNetwork) describe(job *Job, edges []lncpath.Link, shape lncpath.Shape) {
	kinds := map[string]int{}
	for _, l := range edges {
		kinds[n.kind(l)]++
	}
	if kinds["ppi"] == len(edges) {
		job.Findf("No pair of genes is co-expressed: %s.", n.whyEmpty())
	}
	job.Findf("The network joins %s by %s: %d of co-expression, %d of protein interaction and %d of both.",
		words.Count(shape.Nodes, "gene"), words.Count(len(edges), "edge"), kinds["coexpression"], kinds["ppi"], kinds["both"])
	if lncRNAs := n.linked(shape, expr.LncRNA); len(lncRNAs) > 0 {
		job.Findf("%d of its genes are lncRNAs.", len(lncRNAs))
		if n.linked(shape, expr.Unclassified) == nil {
			coding := job.Table("coding_genes.tsv", "gene")
			for _, gene := range n.linked(shape, expr.MRNA) {
				coding.Row(gene)
			}
		}
	}
	n.warnOfFewLncRNAs(job, shape)
	if !math.IsNaN(shape.R2) {
		job.Findf("A power law fits its degrees with exponent %.2f and R² %.2f.", shape.Gamma, shape.R2)
	}
	job.Value("edges", float64(len(edges)))
	job.Value("gamma", shape.Gamma)
	job.Value("r2", shape.R2)
}

func (n cncNetwork) warnOfFewLncRNAs(job *Job, shape lncpath.Shape) {
	linked, correlated := len(n.linked(shape, expr.LncRNA)), 0
	for _, gene := range n.Genes {
		if n.classes[gene] == expr.LncRNA {
			correlated++
		}
	}
	if 5*linked < correlated && n.support > 1 {
		job.Warnf("Only %d of the %d lncRNAs that were correlated have an edge. support.tsv shows what a lower --min-support would keep; one or two data sets alone get a milder test.", linked, correlated)
	}
}

// linked returns the genes of a class that have an edge.
func (n cncNetwork) linked(s lncpath.Shape, class expr.Class) (genes []string) {
	for i, gene := range n.Genes {
		if s.Degrees[i] > 0 && n.classes[gene] == class {
			genes = append(genes, gene)
		}
	}
	return genes
}

func (n cncNetwork) whyEmpty() string {
	switch pairs := len(n.Coexpressed(1)); {
	case pairs > 0:
		return words.Sprintf("%d passed in some data set, but none in %d (see support.tsv and --min-support)", pairs, n.support)
	case !slices.ContainsFunc(n.datasets, func(g *graph.Graph) bool { return g.Nodes() > 2 }):
		return "too few genes pass --min-fpkm and --top-variance"
	}
	return "no correlation was significant in any data set"
}
