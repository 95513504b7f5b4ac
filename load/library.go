package load

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// mostMissing is the share of a gene's values that may be missing. Its mean stands in for them.
const mostMissing = 0.2

// library is the rows that were measured together: all genes, or all miRNAs.
type library struct {
	*expr.Matrix
	classes   []expr.Class
	from      []*source // of each row
	transform expr.Transform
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
	lib.Values = matrix.Wrap(len(rows), all.Cols, all.Data)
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

// usableRows fills in missing values, and returns the rows that pass every filter.
func (l *Loader) usableRows(ctx context.Context, lib *library, sources []*source) ([]int, error) {
	filled, variances := make([]int, len(lib.Genes)), make([]float64, len(lib.Genes))
	reasons, err := parallel.Map(ctx, len(lib.Genes), func(i int) (string, error) {
		row := lib.Values.Row(i)
		if !l.Inputs.KeepMissing && lib.from[i].Missing > 0 {
			filled[i] = fillMissing(row)
		}
		if float64(filled[i]) > mostMissing*float64(len(row)) {
			filled[i] = 0
			return fmt.Sprintf("over %.0f%% of their values are missing", 100*mostMissing), nil
		}
		if l.Inputs.MostVariable > 0 {
			_, variances[i] = stats.MeanVariance(row)
		}
		return l.Inputs.reject(row), nil
	})
	if err != nil {
		return nil, err
	}
	if l.Inputs.MostVariable > 0 && sources[0].role != miRNARole {
		var taken [3]int
		for _, i := range stats.OrderDown(variances) {
			if reasons[i] == "" {
				if taken[lib.classes[i]]++; taken[lib.classes[i]] > l.Inputs.MostVariable {
					reasons[i] = "outside --most-variable"
				}
			}
		}
	}
	for _, s := range sources {
		if err := l.reportRows(lib, s, reasons, filled); err != nil {
			return nil, inFile(s.path, err)
		}
	}
	return slices.DeleteFunc(stats.Indices(len(reasons)), func(i int) bool { return reasons[i] != "" }), nil
}

// reject returns why a row is left out, or "".
func (in Inputs) reject(row []float64) string {
	switch {
	case !in.KeepConstant && len(row) > 1 && stats.Constant(row):
		return "constant"
	case in.MinExpression != 0 && stats.Mean(row) < in.MinExpression:
		return "below --min-expression"
	case in.MinDetected > 0 && detected(row) < in.MinDetected:
		return "below --min-detected"
	}
	return ""
}

// detected returns the share of values above the floor, which is a least value that occurs more than once.
func detected(row []float64) float64 {
	floor, atFloor := slices.Min(row), 0
	for _, v := range row {
		if v == floor {
			atFloor++
		}
	}
	if atFloor == 1 {
		return 1
	}
	return float64(len(row)-atFloor) / float64(len(row))
}

// fillMissing puts the mean of a row in place of its missing values, and returns their number.
func fillMissing(row []float64) (missing int) {
	if !slices.ContainsFunc(row, math.IsNaN) {
		return 0
	}
	known := slices.DeleteFunc(slices.Clone(row), math.IsNaN)
	mean := stats.Mean(known)
	if len(known) > 0 && stats.Constant(known) {
		mean = known[0] // not a rounding error away
	}
	for j, v := range row {
		if math.IsNaN(v) {
			row[j] = mean
		}
	}
	return len(row) - len(known)
}

// reportRows records what became of a source's rows. It fails if none is left.
func (l *Loader) reportRows(lib *library, s *source, reasons []string, filled []int) error {
	var order []string
	byReason := map[string][]string{}
	values, rows := 0, 0
	for i, reason := range reasons {
		if lib.from[i] != s {
			continue
		}
		if byReason[reason] = append(byReason[reason], lib.Genes[i]); len(byReason[reason]) == 1 && reason != "" {
			order = append(order, reason)
		}
		if reason == "" && filled[i] > 0 {
			values, rows = values+filled[i], rows+1
		}
	}
	for _, reason := range order {
		l.drop(s.noun(), s.path, reason, byReason[reason])
	}
	if values > 0 {
		l.notef("%s: filled %s of %s with the %s's mean.", s.path, words.Count(values, "missing value"), words.Count(rows, s.noun()), s.noun())
	}
	if byReason[""] == nil {
		return fmt.Errorf("no %s is left in the %s (%s): check the file and the filters",
			s.noun(), words.Count(len(lib.Samples), "sample"), cmp.Or(words.List(order, 4), "none has an ID of its own"))
	}
	return nil
}
