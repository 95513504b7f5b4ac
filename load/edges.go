package load

import (
	"context"
	"math"

	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/words"
)

// Edge is a row of a network file, as a filter sees it. A number that the file lacks is NaN.
// Its texts lie in a buffer that is overwritten once the filter returns: use [strings.Clone] on any that are stored.
type Edge struct {
	A, B                string
	Weight, MScor, PAdj float64
	MiRNAs              string // joined by commas
}

// EdgeList holds edges in the order of their file, with any loops and repeats.
type EdgeList struct {
	Genes  []string     // in the order that they are met; two IDs may translate into the same
	Edges  []graph.Edge // between positions in Genes
	MiRNAs []string     // of each edge, joined by commas; nil if the file has no such column
}

// Edges reads the edges that keep accepts; nil accepts all. Memory does not grow with the others.
// keep is called concurrently, sees IDs as they are written, and must clone any text that it stores.
// An edge weighs its Weight, or failing that its MScor, or else 1.
func (l *Loader) Edges(ctx context.Context, path string, keep func(Edge) bool) (*EdgeList, error) {
	return l.readEdges(ctx, path, "network", keep)
}

func (l *Loader) readEdges(ctx context.Context, path, kind string, keep func(Edge) bool) (*EdgeList, error) {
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

// Network returns the graph of [Loader.Edges], whose rules for keep hold here too:
// it is called concurrently, and must clone any text that it stores.
func (l *Loader) Network(ctx context.Context, path string, keep func(Edge) bool) (*graph.Graph, error) {
	list, err := l.Edges(ctx, path, keep)
	if err != nil {
		return nil, err
	}
	g := graph.Named(list.Genes, list.Edges)
	known, err := l.Annotation(ctx)
	l.nameGenes(known, g.Names)
	return g, err
}

func (e *Edge) weight() float64 {
	switch {
	case !math.IsNaN(e.Weight):
		return e.Weight
	case !math.IsNaN(e.MScor):
		return e.MScor
	}
	return 1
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
