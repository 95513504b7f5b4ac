package expr

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/stats"
)

// Scale is the kind of numbers that a file holds.
type Scale string

// The scales.
const (
	Counts Scale = "counts" // whole numbers, none negative
	Linear Scale = "linear" // TPM, FPKM, estimated counts, array intensities
	Logged Scale = "log"    // or z-scores
)

// greatestLog is more than the log2 of any real expression value.
const greatestLog = 32

// Survey describes the values of a file.
type Survey struct {
	Scale           Scale
	Least, Greatest float64
	Missing         int
}

// NewSurvey describes some rows of values, of which the missing are NaN. Without negative
// values, one above greatestLog makes them linear. With some, it takes one in a
// hundred, because z-scores have outliers. Smaller values are linear if they spread as such.
func NewSurvey(ctx context.Context, rows [][]float64) (Survey, error) {
	var mu sync.Mutex
	s, whole := Survey{Logged, math.Inf(1), math.Inf(-1), 0}, true
	err := parallel.Blocks(ctx, len(rows), 256, func(from, to int) error {
		least, greatest, missing := bounds(rows[from:to])
		fractional := slices.ContainsFunc(rows[from:to], hasFraction)
		mu.Lock()
		defer mu.Unlock()
		s.Least, s.Greatest, s.Missing, whole = min(s.Least, least), max(s.Greatest, greatest), s.Missing+missing, whole && !fractional
		return nil
	})
	switch negative, large := s.Least < 0, s.Greatest > greatestLog; {
	case !negative && whole:
		s.Scale = Counts
	case !negative && (large || spreadsLinearly(ctx, rows)), large && 100*countAbove(rows, greatestLog) > len(rows)*len(rows[0])-s.Missing:
		s.Scale = Linear
	}
	return s, cmp.Or(err, ctx.Err())
}

func bounds(rows [][]float64) (least, greatest float64, missing int) {
	least, greatest = math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		for _, v := range row {
			switch {
			case v >= least && v <= greatest:
			case math.IsNaN(v):
				missing++
			default:
				least, greatest = min(least, v), max(greatest, v)
			}
		}
	}
	return least, greatest, missing
}

func hasFraction(row []float64) bool {
	return slices.ContainsFunc(row, func(v float64) bool { return v > math.Floor(v) })
}

func countAbove(rows [][]float64, limit float64) (n int) {
	for _, row := range rows {
		for _, v := range row {
			if v > limit {
				n++
			}
		}
	}
	return n
}

// spreadsLinearly reports whether rows bear both marks of unlogged expression: they reach further
// above their medians than below, and their spread grows with their level. Only rows with a
// median of 2 or more count, since log2(x + 1) is itself nearly linear below that.
func spreadsLinearly(ctx context.Context, rows [][]float64) bool {
	const leastSamples, leastRows, mostRows, leastSkew = 10, 12, 300, 0.15
	type shape struct{ level, spread, skew float64 }
	step := 1 + len(rows)/mostRows
	shapes, _ := parallel.Map(ctx, (len(rows)+step-1)/step, func(k int) (shape, error) {
		values := slices.DeleteFunc(slices.Clone(rows[k*step]), math.IsNaN)
		if len(values) < leastSamples {
			return shape{}, nil
		}
		slices.Sort(values)
		low, mid, high := stats.Quantile(values, 0.1), stats.Quantile(values, 0.5), stats.Quantile(values, 0.9)
		return shape{mid, high - low, (high + low - 2*mid) / (high - low)}, nil
	})
	shapes = slices.DeleteFunc(shapes, func(s shape) bool { return s.level < 2 || s.spread == 0 })
	skews := make([]float64, len(shapes))
	for k, s := range shapes {
		skews[k] = s.skew
	}
	if len(shapes) < leastRows || stats.Median(skews) < leastSkew {
		return false
	}
	slices.SortFunc(shapes, func(a, b shape) int { return cmp.Compare(a.level, b.level) })
	var levels, spreads float64 // log ratios of the highest third to the lowest
	for k, low := range shapes[:len(shapes)/3] {
		high := shapes[len(shapes)-1-k]
		levels, spreads = levels+math.Log(high.level/low.level), spreads+math.Log(high.spread/low.spread)
	}
	return spreads > levels/2
}
