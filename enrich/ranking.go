package enrich

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/progress"
)

// batch is the number of samples that are turned from columns into rows at once.
const batch = 16

// A scorer fills in each set's score from one sample's values, and the order of
// its genes from the greatest value down. It may keep scratch space.
type scorer func(scores, values []float64, order []int32)

// scoreRankings ranks the genes in each sample, after transform has changed some
// values of a row in place, and scores the sets on that ranking.
func scoreRankings(ctx context.Context, data *aligned, transform func(row int, x []float64), newScorer func() scorer) (matrix.Dense, error) {
	task := progress.Start(ctx, "Scoring samples", data.samples)
	defer task.Done()
	type worker struct {
		values, scores matrix.Dense // by sample
		sorter         *sorter
		score          scorer
	}
	newWorker := func() worker {
		return worker{matrix.New(batch, len(data.rows)), matrix.New(batch, len(data.sets)), newSorter(len(data.rows)), newScorer()}
	}
	scores := matrix.New(len(data.sets), data.samples)
	err := parallel.With(ctx, (data.samples+batch-1)/batch, newWorker, func(w worker, b int) error {
		from := b * batch
		x := make([]float64, min(batch, data.samples-from))
		for i, row := range data.rows {
			copy(x, row[from:])
			transform(i, x)
			for j, v := range x {
				w.values.Set(j, i, v)
			}
		}
		for j := range x {
			w.score(w.scores.Row(j), w.values.Row(j), w.sorter.orderDown(w.values.Row(j)))
		}
		for s := range data.sets {
			for j := range x {
				scores.Set(s, from+j, w.scores.At(j, s))
			}
		}
		task.Add(len(x))
		return nil
	})
	return scores, err
}

const (
	digitBits = 11
	digits    = 1 << digitBits
)

// sorter is stats.OrderDown in linear time: a radix sort on values rounded to two
// digits of their range, after which few neighbours are left to compare.
type sorter struct {
	keyed, spare []uint64 // a rounded value above a position
	order        []int32
}

func newSorter(n int) *sorter { return &sorter{make([]uint64, n), make([]uint64, n), make([]int32, n)} }

// orderDown returns the positions of x from its greatest value to its least, ties
// in their own order. The result is valid until the next call.
func (s *sorter) orderDown(x []float64) []int32 {
	low, high := bounds(x)
	scale := (digits*digits - 1) / (high - low)
	if math.IsInf(scale, 0) {
		scale = 0
	}
	var minor, major [digits]int32
	for i, v := range x {
		key := uint64(int64((high - v) * scale))
		s.keyed[i] = key<<32 | uint64(i)
		minor[key%digits]++
		major[key/digits%digits]++
	}
	deal(s.spare, s.keyed, &minor, 32)
	deal(s.keyed, s.spare, &major, 32+digitBits)

	for t, keyed := range s.keyed {
		s.order[t] = int32(keyed)
	}
	for t := 1; t < len(x); t++ {
		if x[s.order[t-1]] < x[s.order[t]] {
			t = s.settle(x, t) - 1
		}
	}
	return s.order
}

// settle sorts the values that were rounded to the same key as that at t, and returns where they end.
func (s *sorter) settle(x []float64, t int) (to int) {
	from, to, key := t, t, s.keyed[t]>>32
	for from > 0 && s.keyed[from-1]>>32 == key {
		from--
	}
	for to < len(x) && s.keyed[to]>>32 == key {
		to++
	}
	slices.SortStableFunc(s.order[from:to], func(i, j int32) int { return cmp.Compare(x[j], x[i]) })
	return to
}

// deal sorts src into dst by one digit, whose values have the given counts.
func deal(dst, src []uint64, counts *[digits]int32, shift uint) {
	var start int32
	for d, count := range counts {
		counts[d], start = start, start+count
	}
	for _, keyed := range src {
		d := keyed >> (shift % 64) % digits
		dst[counts[d]] = keyed
		counts[d]++
	}
}
