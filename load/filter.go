package load

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// mostMissing is the share of a gene's values that may be missing. Its mean stands in for them.
const mostMissing = 0.2

// usableRows fills in missing values, and returns the rows that pass every filter.
func (l *Loader) usableRows(ctx context.Context, lib *library, sources []*source) ([]int, error) {
	variances := make([]float64, len(lib.Genes))
	lib.filled = make([][]int32, len(lib.Genes))
	reasons, err := parallel.Map(ctx, len(lib.Genes), func(i int) (string, error) {
		row := lib.Values.Row(i)
		if !l.Inputs.KeepMissing && lib.from[i].Missing > 0 {
			lib.filled[i] = fillMissing(row)
		}
		if float64(len(lib.filled[i])) > mostMissing*float64(len(row)) {
			lib.filled[i] = nil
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
		if err := l.reportRows(lib, s, reasons); err != nil {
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

// fillMissing puts the mean of a row in place of its missing values, and returns their positions.
func fillMissing(row []float64) (missing []int32) {
	if !slices.ContainsFunc(row, math.IsNaN) {
		return nil
	}
	known := slices.DeleteFunc(slices.Clone(row), math.IsNaN)
	mean := stats.Mean(known)
	if len(known) > 0 && stats.Constant(known) {
		mean = known[0] // not a rounding error away
	}
	for j, v := range row {
		if math.IsNaN(v) {
			row[j], missing = mean, append(missing, int32(j))
		}
	}
	return missing
}

// reportRows records what became of a source's rows. It fails if none is left.
func (l *Loader) reportRows(lib *library, s *source, reasons []string) error {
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
		if reason == "" && lib.filled[i] != nil {
			values, rows = values+len(lib.filled[i]), rows+1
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
