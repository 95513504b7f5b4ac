package load

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/words"
)

// Edge is a row of a network file. A number that the file lacks is NaN.
type Edge struct {
	A, B                string
	Weight, MScor, PAdj float64
	MiRNAs              string // joined by commas
}

// edgeFile says what became of the rows of a network file.
type edgeFile struct {
	layout     string
	read, kept int
	skipped    tally
	genes      []string // of the kept edges, in the order that they are met, and translated
}

// numberedEdge is an edge with the positions of its ends in [edgeFile.genes].
type numberedEdge struct {
	Edge
	a, b int32
}

// readEdges passes the edges that keep accepts to visit, in the order of the file. Of several
// pairs of ID columns it takes the one that the translator knows best.
func (f *edgeFile) readEdges(ctx context.Context, l *Loader, r *table.Reader, t *translator, keep func(Edge) bool, visit func(*numberedEdge) error) error {
	c, err := l.findEdgeColumns(r, t.names)
	if err != nil {
		return err
	}
	f.layout, f.skipped = c.name, tally{}
	var written intern.Table
	return r.Parse(ctx, func() table.Parser {
		// Each thread numbers the IDs for itself, as looking them up takes most of the time.
		var own intern.Table
		var numbers []int32 // in written, of those in own
		var edges []numberedEdge
		read, skipped := 0, tally{}
		parse := func(row table.Row) error {
			e, reason, err := c.edge(row)
			if reason != "" {
				skipped[reason]++
			} else if read++; err == nil && (keep == nil || keep(e)) {
				edges = append(edges, numberedEdge{e, own.Number(e.A), own.Number(e.B)})
			}
			return err
		}
		collect := func() error {
			for _, id := range own.Names[len(numbers):] {
				numbers = append(numbers, written.Number(id))
			}
			for _, id := range written.Names[len(f.genes):] {
				f.genes = append(f.genes, t.one(id))
			}
			for i := range edges {
				e := &edges[i]
				e.a, e.b = numbers[e.a], numbers[e.b]
				if err := visit(e); err != nil {
					return err
				}
			}
			f.skipped.take(skipped)
			f.read, f.kept, read, edges = f.read+read, f.kept+len(edges), 0, edges[:0]
			return nil
		}
		return table.Parser{Row: parse, Collect: collect}
	})
}

// streamEdges is readEdges for a path, with the counts noted.
func (f *edgeFile) streamEdges(ctx context.Context, l *Loader, path, kind string, keep func(Edge) bool, visit func(*numberedEdge) error) error {
	names, err := l.Names(ctx)
	if err != nil {
		return err
	}
	t := newTranslator(names)
	_, err = readTable(ctx, l, path, kind, func(r *table.Reader) (any, error) { return nil, f.readEdges(ctx, l, r, t, keep, visit) })
	if err != nil {
		return err
	}
	pairs := words.Count(f.read, "pair")
	if f.kept < f.read {
		pairs += words.Sprintf(", and %d within the limits", f.kept)
	}
	l.notef("%s: %s, with %s%s%s.", path, f.layout, pairs, t.summary(" among "), f.skipped)
	if _, dash := t.seen["-"]; dash {
		l.notef(`%s has a node named "-", which is kept, though it may stand for genes without a symbol.`, path)
	}
	l.warnOfDates(path, t.unmatched())
	return nil
}

// Edges calls visit on each row of a network file in turn.
func (l *Loader) Edges(ctx context.Context, path string, visit func(Edge) error) error {
	var f edgeFile
	return f.streamEdges(ctx, l, path, "network", nil, func(e *numberedEdge) error {
		e.A, e.B, e.MiRNAs = f.genes[e.a], f.genes[e.b], strings.Clone(e.MiRNAs)
		return visit(e.Edge)
	})
}

// Network reads the edges that keep accepts; nil accepts all. Memory does not grow with the others.
// keep is called concurrently, and sees IDs as they are written. Its texts are then overwritten: clone any that it stores.
// An edge weighs its Weight, or failing that its MScor, or else 1.
func (l *Loader) Network(ctx context.Context, path string, keep func(Edge) bool) (*graph.Graph, error) {
	var f edgeFile
	var edges []graph.Edge
	err := f.streamEdges(ctx, l, path, "network", keep, func(e *numberedEdge) error {
		if len(edges) == cap(edges) {
			edges = slices.Grow(edges, len(edges)) // append grows long slices by only a quarter
		}
		edges = append(edges, graph.Edge{A: e.a, B: e.b, Weight: e.weight()})
		return nil
	})
	if err != nil {
		return nil, err
	}
	g := graph.Named(f.genes, edges)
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
	var f edgeFile
	var pairs [][2]string
	err := f.streamEdges(ctx, l, path, "gene pairs", nil, func(e *numberedEdge) error {
		pairs = append(pairs, [2]string{f.genes[e.a], f.genes[e.b]})
		return nil
	})
	return distinct(pairs), err
}
