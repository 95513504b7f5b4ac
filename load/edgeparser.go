package load

import (
	"context"
	"math"
	"strings"

	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/parallel"
)

// edgeFile says what became of the rows of a network file.
type edgeFile struct {
	*edgeColumns
	read, kept int
	skipped    tally
	written    intern.Table // the IDs of the kept edges, in the order that they are met
	genes      []string     // their translations
	best       *Edge        // of those that were refused
}

// edgeBlock holds the edges that were kept of some consecutive rows.
type edgeBlock struct {
	start   int     // the position of the first in the file's list
	ends    []int32 // two for each edge, as positions in genes
	genes   []int32 // as positions in the file's genes
	weights []float64
	miRNAs  []string
}

// parseEdges passes the edges that keep accepts to take, in the order of the file. Of several
// pairs of ID columns it takes the one that the translator knows best.
func (l *Loader) parseEdges(ctx context.Context, r *table.Reader, t *translator, keep func(Evidence) bool, take func(edgeBlock)) (*edgeFile, error) {
	columns, err := l.findEdgeColumns(r, t.names)
	if err != nil {
		return nil, err
	}
	f := &edgeFile{edgeColumns: columns, skipped: tally{}}
	return f, r.Parse(ctx, func() table.Parser { return f.parser(t, keep, take) })
}

// parser returns one thread's parser. Each numbers the IDs for itself, as looking them up takes most of the time.
func (f *edgeFile) parser(t *translator, keep func(Evidence) bool, take func(edgeBlock)) table.Parser {
	var own intern.Table
	var waiting []string // the ends that have no number yet
	var b edgeBlock
	var best *Edge // of those that keep refused
	read, skipped := 0, tally{}
	number := func() { b.ends, waiting = own.AppendNumbers(b.ends, waiting), waiting[:0] }
	parse := func(row table.Row) error {
		e, reason, err := f.edge(row)
		if reason != "" {
			skipped[reason]++
			return nil
		}
		if read++; err != nil {
			return err
		}
		if keep != nil && !keep(e.Evidence) {
			if len(own.Names) == 0 && e.outranks(best) { // once an edge is kept, nobody asks
				best = &Edge{strings.Clone(e.A), strings.Clone(e.B), e.Evidence}
			}
			return nil
		}
		weight := e.Effect()
		if math.IsNaN(weight) {
			weight = 1
		}
		if b.weights = append(b.weights, weight); f.miRNAs >= 0 {
			b.miRNAs = append(b.miRNAs, strings.Clone(e.miRNAs))
		}
		if waiting = append(waiting, e.A, e.B); len(waiting) == 128 {
			number()
		}
		return nil
	}
	collect := func() error {
		number()
		b.start, b.genes = f.kept, f.written.AppendNumbers(b.genes, own.Names[len(b.genes):])
		for _, id := range f.written.Names[len(f.genes):] {
			f.genes = append(f.genes, t.one(id))
		}
		if best != nil && best.outranks(f.best) {
			f.best = best
		}
		f.skipped.take(skipped)
		take(b)
		f.read, f.kept, read = f.read+read, f.kept+len(b.weights), 0
		b.ends, b.weights, b.miRNAs = roomLike(b.ends), roomLike(b.weights), roomLike(b.miRNAs)
		return nil
	}
	return table.Parser{Row: parse, Collect: collect}
}

// roomLike returns an empty slice with room for a little more than s holds.
func roomLike[T any](s []T) []T { return make([]T, 0, len(s)+len(s)/16) }

// list joins the blocks.
func (f *edgeFile) list(ctx context.Context, blocks []edgeBlock) (*EdgeList, error) {
	list := &EdgeList{Genes: f.genes, Edges: make([]graph.Edge, f.kept)}
	if f.kept == 0 {
		list.Best = f.best
	}
	if f.miRNAs >= 0 {
		list.MiRNAs = make([]string, f.kept)
	}
	return list, parallel.For(ctx, len(blocks), func(k int) error {
		b := blocks[k]
		for i, weight := range b.weights {
			list.Edges[b.start+i] = graph.Edge{A: b.genes[b.ends[2*i]], B: b.genes[b.ends[2*i+1]], Weight: weight}
		}
		for i, miRNAs := range b.miRNAs {
			list.MiRNAs[b.start+i] = miRNAs
		}
		return nil
	})
}
