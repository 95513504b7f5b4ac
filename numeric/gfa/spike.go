package gfa

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/matrix"
)

// slab is the prior of one component on one side: a value is normal with
// probability Share, and otherwise 0.
type slab struct{ Share, Precision float64 }

// usage sums up the values of one component.
type usage struct {
	nonZero int
	squares float64
}

// regression is the conditional law of one side of the model given the other. For
// coefficients b, the log likelihood is weight·(b·target - b·gram·b/2).
type regression struct {
	gram   matrix.Dense
	weight float64
	priors []slab
	ahead  matrix.Dense // minus gram above its diagonal
	behind matrix.Dense // minus gram
}

func newRegression(gram matrix.Dense, weight float64, priors []slab) regression {
	r := regression{gram, weight, priors, matrix.New(gram.Rows, gram.Rows), matrix.New(gram.Rows, gram.Rows)}
	matrix.Axpy(-1, gram.Data, r.behind.Data)
	for k := range gram.Rows {
		copy(r.ahead.Row(k)[k+1:], r.behind.Row(k)[k+1:])
	}
	return r
}

// room is a thread's scratch space.
type room struct {
	packed  matrix.Packed[float64]
	cells   []float64
	singles []float32
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func (r *room) matrix(rows, cols int) matrix.Dense {
	if len(r.cells) < rows*cols {
		r.cells = make([]float64, rows*cols)
	}
	return matrix.Wrap(rows, cols, r.cells)
}

// mul sets dst to a·b.
func (r *room) mul(dst matrix.Dense, a matrix.Of[float32], b *matrix.Packed[float32]) {
	r.singles = slices.Grow(r.singles[:0], dst.Rows*dst.Cols)[:dst.Rows*dst.Cols]
	product := matrix.Wrap(dst.Rows, dst.Cols, r.singles)
	b.Mul(product, a)
	matrix.ConvertInto(dst, product)
}

// draw replaces each row of b in turn, given the others. Each column is a
// regression of its own. draw uses up target.
//
// A row's target must lose the part that the other rows explain. For the rows still
// to be drawn that is one product; rows already drawn are taken off in bands.
func (r regression) draw(b, target matrix.Dense, used []usage, rng *rand.Rand, room *room) {
	const band = 16
	room.packed.Set(b).MulAdd(target, r.ahead)
	for _, rows := range (span{0, b.Rows}).cut(band) {
		for k := rows.from; k < rows.to; k++ {
			for l := rows.from; l < k; l++ {
				matrix.Axpy(r.behind.At(k, l), b.Row(l), target.Row(k))
			}
			used[k] = r.drawRow(k, b.Row(k), target.Row(k), rng)
		}
		room.packed.Set(b.SliceRows(rows.from, rows.to)).
			MulAdd(target.SliceRows(rows.to, b.Rows), rows.of(r.behind.SliceRows(rows.to, b.Rows)))
	}
}

// drawRow draws component k from its spike and slab, given what is left for it to explain.
func (r regression) drawRow(k int, b, target []float64, rng *rand.Rand) usage {
	prior := r.priors[k]
	precision := r.weight*r.gram.At(k, k) + prior.Precision
	sd := 1 / math.Sqrt(precision)
	priorOdds := logit(prior.Share) + math.Log(prior.Precision/precision)/2

	scale := r.weight * sd // makes a target the posterior mean, in standard deviations
	var list [max(variablesPerBlock, samplesPerBlock)]int32
	chosen := choose(list[:], target, priorOdds, scale*scale/2, rng)
	clear(b)
	for _, j := range chosen {
		b[j] = sd * (scale*target[j] + rng.NormFloat64())
	}
	return usage{len(chosen), matrix.Dot(b, b)}
}

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

const logitBits = 10

// logits holds logit(u) for evenly spaced u from 0 to 1.
var logits = func() (table [1<<logitBits + 1]float64) {
	for i := range table {
		table[i] = logit(float64(i) / (1 << logitBits))
	}
	return table
}()

// choose lists each j with the log odds base + factor·x[j]². The leading bits of a uniform
// number nearly always settle that without a logarithm, so one word serves for several.
func choose(list []int32, x []float64, base, factor float64, rng *rand.Rand) []int32 {
	const perWord, steps = 64 / logitBits, 1 << logitBits
	n := 0
	for from := 0; from < len(x); from += perWord {
		bits := rng.Uint64()
		for j := from; j < min(from+perWord, len(x)); j++ {
			logOdds, i := base+factor*x[j]*x[j], bits%steps
			happens := kernel.One[int](logOdds >= logits[i+1])
			if happens != kernel.One[int](logOdds >= logits[i]) {
				happens = kernel.One[int](logOdds > logit((float64(i)+rng.Float64())/steps))
			}
			list[n] = int32(j)
			n, bits = n+happens, bits/steps
		}
	}
	return list[:n]
}

func nonZero(x float64) int { return kernel.One[int](math.Float64bits(x) != 0) }
