// Package nmf factorises a non-negative matrix V into non-negative W and H, so as
// to minimise the sum of squares of V - Wᵀ·H (Lee and Seung 1999).
//
// It uses hierarchical alternating least squares (Cichocki and Phan 2009): each row
// of W, and then of H, is moved in turn to its optimum given the others, and somewhat beyond.
package nmf

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/progress"
)

// Options are the settings of Fit.
type Options struct {
	Rank   int
	Starts int // independent random starts
	Sweeps int // the most that one start makes
	Seed   uint64
}

// Run is the factorisation from one start.
type Run struct {
	W         matrix.Dense // components by rows of V
	H         matrix.Dense // components by columns of V
	Explained []float64    // the share of V's sum of squares, by sweep
	Converged bool
}

// A run has converged when so many sweeps explain less than this share more.
const patience, leastGain = 10, 1e-6

// overshoot is how far a row moves, in steps to its optimum. Anything under 2 still
// improves the fit, and this takes half as many sweeps as 1.
const overshoot = 1.5

// Fit returns a factorisation of v for each start.
func Fit(ctx context.Context, v matrix.Dense, opts Options) ([]Run, error) {
	if min(opts.Rank, opts.Starts, opts.Sweeps) < 1 {
		return nil, fmt.Errorf("the rank, starts and sweeps of NMF must be positive, not %d, %d and %d", opts.Rank, opts.Starts, opts.Sweeps)
	}
	var squares float64
	for i := range v.Rows {
		if slices.ContainsFunc(v.Row(i), func(x float64) bool { return x < 0 }) {
			return nil, fmt.Errorf("NMF needs non-negative values, but row %d has a negative one", i+1)
		}
		squares += matrix.Dot(v.Row(i), v.Row(i))
	}
	if !(squares > 0) || math.IsInf(squares, 0) {
		return nil, errors.New("NMF needs finite values that are not all zero")
	}
	p := problem{v, squares, newSide(v, 384), newSide(v.T(), 48)}
	task := progress.Start(ctx, "Factorising", opts.Starts*opts.Sweeps)
	defer task.Done()
	return parallel.Map(ctx, opts.Starts, func(start int) (Run, error) {
		return p.solve(ctx, opts, random.Nth(opts.Seed, start, "nmf"), task)
	})
}

type problem struct {
	v       matrix.Dense
	squares float64
	w, h    side
}

func (p problem) solve(ctx context.Context, opts Options, rng *rand.Rand, task progress.Task) (Run, error) {
	r := Run{W: matrix.New(opts.Rank, p.v.Rows), H: matrix.New(opts.Rank, p.v.Cols)}
	wTarget, hTarget := r.W.Clone(), r.H.Clone()
	wGram := matrix.New(opts.Rank, opts.Rank)
	for sweep := 0; sweep < opts.Sweeps && !r.Converged; sweep++ {
		for k := range opts.Rank {
			if wGram.At(k, k) == 0 { // at first, and whenever the component falls empty
				p.start(r.H, k, rng)
			}
		}
		if err := p.w.update(ctx, r.W, wTarget, r.H, matrix.MulT(r.H, r.H)); err != nil {
			return r, err
		}
		wGram = matrix.MulT(r.W, r.W)
		if err := p.h.update(ctx, r.H, hTarget, r.W, wGram); err != nil {
			return r, err
		}
		hGram := matrix.MulT(r.H, r.H)
		now := (2*matrix.Dot(hTarget.Data, r.H.Data) - matrix.Dot(wGram.Data, hGram.Data)) / p.squares
		r.Explained = append(r.Explained, now)
		r.Converged = sweep >= patience && now-r.Explained[sweep-patience] < leastGain
		task.Add(1)
	}
	task.Add(opts.Sweeps - len(r.Explained))
	return r, nil
}

// start sets row k of h to a row of the data, lifted off zero: of a few random
// rows, the one that the present components resemble least.
func (p problem) start(h matrix.Dense, k int, rng *rand.Rand) {
	const candidates = 8
	var best []float64
	mostLeft := math.Inf(-1)
	for range candidates {
		row, explained := p.v.Row(rng.IntN(p.v.Rows)), 0.0
		for l := range h.Rows {
			if along := matrix.Dot(row, h.Row(l)); along > 0 {
				explained = max(explained, along*along/matrix.Dot(h.Row(l), h.Row(l)))
			}
		}
		if left := matrix.Dot(row, row) - explained; left > mostLeft {
			best, mostLeft = row, left
		}
	}
	lift := 0.1 * math.Sqrt(p.squares/float64(p.v.Rows*p.v.Cols))
	for i, x := range best {
		h.Set(k, i, x+lift*rng.Float64())
	}
}

// side holds the data that one factor is fitted to, in blocks that threads share out.
type side struct {
	width  int
	blocks []*matrix.Packed[float64]
}

func newSide(v matrix.Dense, width int) side {
	s := side{width: width}
	for from := 0; from < v.Rows; from += width {
		s.blocks = append(s.blocks, matrix.PackT(v.SliceRows(from, min(from+width, v.Rows))))
	}
	return s
}

// update improves a factor given the other and that one's Gram matrix. It leaves
// the product of the other factor and the data in target.
func (s side) update(ctx context.Context, factor, target, other, gram matrix.Dense) error {
	return parallel.Blocks(ctx, factor.Cols, s.width, func(from, to int) error {
		part, wanted, left := factor.SliceCols(from, to), target.SliceCols(from, to), make([]float64, to-from)
		s.blocks[from/s.width].Mul(wanted, other)
		for k := range part.Rows {
			if gram.At(k, k) == 0 {
				continue // the component is empty on the other side
			}
			copy(left, wanted.Row(k))
			for l, overlap := range gram.Row(k) {
				matrix.Axpy(-overlap, part.Row(l), left)
			}
			row, step := part.Row(k), overshoot/gram.At(k, k)
			for j, x := range left {
				row[j] = max(0, row[j]+step*x)
			}
		}
		return nil
	})
}
