package load

import (
	"cmp"
	"context"
	"math"

	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/words"
)

// Evidence is what a network file says for an edge. A number that the file lacks is NaN.
type Evidence struct{ Weight, MScor, PAdj float64 }

// Effect returns the Weight, or failing that the MScor.
func (e Evidence) Effect() float64 {
	if math.IsNaN(e.Weight) {
		return e.MScor
	}
	return e.Weight
}

// Edge is a row of a network file, with its IDs as they are written.
type Edge struct {
	A, B string
	Evidence
}

// outranks reports whether e has the lower PAdj, or else the greater effect.
func (e *Edge) outranks(other *Edge) bool {
	return other == nil || cmp.Or(cmp.Compare(other.PAdj, e.PAdj), cmp.Compare(e.Effect(), other.Effect())) > 0
}

// EdgeList holds edges in the order of their file, with any loops and repeats.
type EdgeList struct {
	Genes  []string     // in the order that they are met; two IDs may translate into the same
	Edges  []graph.Edge // between positions in Genes
	MiRNAs []string     // of each edge, joined by commas; nil if the file has no such column
	// Best is the most significant edge of the file, if the filter accepted none.
	Best *Edge
}

// Edges reads the edges that keep accepts; nil accepts all. Memory does not grow with the others.
// keep is called concurrently. An edge weighs its [Evidence.Effect], or else 1.
func (l *Loader) Edges(ctx context.Context, path string, keep func(Evidence) bool) (*EdgeList, error) {
	return l.readEdges(ctx, path, "network", keep)
}

func (l *Loader) readEdges(ctx context.Context, path, kind string, keep func(Evidence) bool) (*EdgeList, error) {
	names, err := l.Names(ctx)
	if err != nil {
		return nil, err
	}
	t := newTranslator(names)
	var blocks []edgeBlock
	f, err := readTable(ctx, l, path, kind, func(r *table.Reader) (*edgeFile, error) {
		return l.parseEdges(ctx, r, t, keep, func(b edgeBlock) { blocks = append(blocks, b) })
	})
	if err != nil {
		return nil, err
	}
	pairs := words.Count(f.read, "pair")
	if f.kept < f.read {
		pairs += words.Sprintf(", and %d within the limits", f.kept)
	}
	l.notef("%s: %s, with %s%s%s.", path, f.name, pairs, t.summary(" among "), f.skipped)
	if _, dash := t.seen["-"]; dash {
		l.notef(`%s has a node named "-", which is kept, though it may stand for genes without a symbol.`, path)
	}
	l.warnOfDates(path, t.unmatched())
	return f.list(ctx, blocks)
}

// Network returns the graph of [Loader.Edges].
func (l *Loader) Network(ctx context.Context, path string, keep func(Evidence) bool) (*graph.Graph, error) {
	list, err := l.Edges(ctx, path, keep)
	if err != nil {
		return nil, err
	}
	return l.Graph(ctx, list)
}

// Graph returns the graph of a list, and renumbers the list's genes as its nodes.
func (l *Loader) Graph(ctx context.Context, list *EdgeList) (*graph.Graph, error) {
	g := graph.Named(list.Genes, list.Edges)
	list.Genes = g.Names
	known, err := l.Annotation(ctx)
	l.nameGenes(known, g.Names)
	return g, err
}

// GenePairs reads distinct pairs of genes, in the order of the file.
func (l *Loader) GenePairs(ctx context.Context, path string) ([][2]string, error) {
	list, err := l.readEdges(ctx, path, "gene pairs", nil)
	if err != nil {
		return nil, err
	}
	var pairs [][2]string
	for _, e := range list.Edges {
		pairs = append(pairs, [2]string{list.Genes[e.A], list.Genes[e.B]})
	}
	return distinct(pairs), nil
}
