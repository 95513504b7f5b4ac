package load

import (
	"context"
	"slices"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// library is the rows that were measured together: all genes, or all miRNAs.
type library struct {
	*expr.Matrix
	classes   []expr.Class
	from      []*source // of each row
	transform expr.Transform
	filled    [][]int32 // the samples in which each row's mean stands in
}

// library stacks sources, puts them on a log scale, and leaves out the rows that cannot be used.
func (l *Loader) library(ctx context.Context, sources []*source, samples []string, known *annotation.Table) (*library, error) {
	lib := &library{Matrix: &expr.Matrix{Samples: samples}}
	for _, s := range sources {
		lib.Genes = append(lib.Genes, s.rows...)
		for i := range s.rows {
			lib.classes, lib.from = append(lib.classes, s.classOf(i, known)), append(lib.from, s)
		}
	}
	if err := lib.stack(ctx, sources); err != nil {
		return nil, err
	}
	if err := l.putOnLogScale(ctx, lib, sources); err != nil {
		return nil, err
	}
	kept, err := l.usableRows(ctx, lib, sources)
	if err != nil {
		return nil, err
	}
	position := [...]int{expr.LncRNA: 0, expr.MRNA: 1, expr.Unclassified: 2}
	slices.SortStableFunc(kept, func(i, j int) int { return position[lib.classes[i]] - position[lib.classes[j]] })
	return lib, lib.pick(ctx, kept)
}

// stack takes the values of the sources. A file that is used alone and whole is not copied.
func (lib *library) stack(ctx context.Context, sources []*source) error {
	defer func() {
		for _, s := range sources {
			s.values, s.store = nil, matrix.Dense{}
		}
	}()
	if s := sources[0]; len(sources) == 1 && len(s.values) <= s.store.Rows && slices.Equal(s.columns, stats.Indices(len(s.cols))) {
		lib.Values = s.matrix()
		return nil
	}
	var values [][]float64
	for _, s := range sources {
		values = append(values, s.values...)
	}
	if err := memory.Check(2*8*len(values)*len(lib.Samples), "matching the expression files", "filter their genes or samples"); err != nil {
		return err
	}
	lib.Values = matrix.New(len(values), len(lib.Samples))
	return parallel.Blocks(ctx, len(values), 256, func(from, to int) error {
		for i := from; i < to; i++ {
			row := lib.Values.Row(i)
			for k, j := range lib.from[i].columns {
				row[k] = values[i][j]
			}
		}
		return nil
	})
}

// pick keeps some rows, in the given order, by swapping them into place.
func (lib *library) pick(ctx context.Context, rows []int) error {
	all := lib.Values
	lib.classes, lib.from, lib.Genes = stats.Pick(lib.classes, rows), stats.Pick(lib.from, rows), stats.Pick(lib.Genes, rows)
	lib.filled, lib.Values = stats.Pick(lib.filled, rows), matrix.Wrap(len(rows), all.Cols, all.Data)
	var swaps [][2]int
	placeOf, rowAt := stats.Indices(all.Rows), stats.Indices(all.Rows)
	for to, row := range rows {
		if from := placeOf[row]; from != to {
			placeOf[rowAt[to]], rowAt[from] = from, rowAt[to]
			swaps = append(swaps, [2]int{from, to})
		}
	}
	const band = 256 // columns
	return parallel.Blocks(ctx, all.Cols, band, func(first, last int) error {
		var spare [band]float64
		for _, swap := range swaps {
			from, to := all.Row(swap[0])[first:last], all.Row(swap[1])[first:last]
			copy(spare[:], to)
			copy(to, from)
			copy(from, spare[:])
		}
		return nil
	})
}
