package enet

import (
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
)

const lanes = kernel.DescentLanes

// glmnet's rules for a path.
const (
	maxSteps   = 100
	minSteps   = 5
	minGain    = 1e-5 // of R², relative to its value
	maxR2      = 0.999
	leastAlpha = 0.001 // stands in for a smaller one in placing the first lambda
	maxSweeps  = 100_000
)

// quadratic is the mean squared error of standardised variables as a function of
// the coefficients: constant - 2cᵀb + bᵀgb. It is padded with zeros for the kernels.
type quadratic[T kernel.Float] struct {
	g, c     []T
	constant float64
}

func (q *quadratic[T]) set(m *moments, s scaling) {
	p := len(m.sums) - 1
	padded := (p + kernel.DescentBlock - 1) / kernel.DescentBlock * kernel.DescentBlock
	q.g, q.c = zeros(q.g, padded*padded), zeros(q.c, padded)
	for j := range p + 1 {
		products, mean, scale := m.products.Row(j), s.mean[j], s.inverse[j]/m.samples
		excess := m.sums[j] - m.samples*mean
		cell := func(k int) float64 { return (products[k] - mean*m.sums[k] - excess*s.mean[k]) * scale * s.inverse[k] }
		row := q.c
		if j < p {
			row = q.g[j*padded:]
		} else {
			q.constant = cell(p)
		}
		for k := range row[:p] {
			row[k] = T(cell(k))
		}
	}
}

// walker follows the path of every alpha at once, each in a lane of the kernels.
// At a step, the lambda of an alpha is level/max(alpha, leastAlpha).
type walker[T kernel.Float] struct {
	kernel.Descent[T]
	Options
	loss             quadratic[T]
	scaling          scaling
	step             int
	level, ratio     float64 // ratio is that of two successive levels
	b, previous      []T
	threshold, scale [lanes]T
	r2, change       [lanes]T
	lengths          [lanes]int // of the paths that have ended
	ended            int
}

// start puts w at the empty model of the given samples.
func (w *walker[T]) start(opt Options, train, all *moments) {
	*w = walker[T]{Descent: kernel.BestDescent[T](), Options: opt, loss: w.loss, b: w.b, previous: w.previous, scaling: train.scaling(all)}
	w.loss.set(train, w.scaling)
	w.b, w.previous = zeros(w.b, len(w.loss.c)*lanes), zeros(w.previous, len(w.loss.c)*lanes)
	span := 1e-4
	if int(train.samples) < len(train.sums)-1 {
		span = 0.01
	}
	w.ratio = math.Pow(span, 1.0/(maxSteps-1))
	if largest := max(slices.Max(w.loss.c), -slices.Min(w.loss.c)); largest > 0 {
		w.level = float64(largest) / w.inverseSD()
		return
	}
	for l := range w.Alphas { // nothing to explain, or nothing to explain it with
		w.end(l)
	}
}

// inverseSD returns one over the standard deviation of the response.
func (w *walker[T]) inverseSD() float64 { return w.scaling.inverse[len(w.scaling.inverse)-1] }

func (w *walker[T]) done() bool { return w.ended == len(w.Alphas) }

func (w *walker[T]) end(lane int) {
	if w.lengths[lane] == 0 {
		w.lengths[lane] = w.step + 1
		w.ended++
	}
}

// advance takes one step along the paths. Those that have ended stay where they are.
func (w *walker[T]) advance() {
	w.step++
	w.level *= w.ratio
	for l, alpha := range w.Alphas {
		switch w.lengths[l] {
		case 0:
			lambda := w.level * w.inverseSD() / max(alpha, leastAlpha)
			w.threshold[l], w.scale[l] = T(lambda*alpha), T(1/(1+lambda*(1-alpha)))
		case w.step:
			for j := l; j < len(w.b); j += lanes {
				w.previous[j] = w.b[j]
			}
		}
	}
	// Coefficients are nearly linear in lambda, so the last step predicts this one.
	w.Blend(w.previous, w.b, w.previous, T(-w.ratio))
	w.b, w.previous = w.previous, w.b
	moved := func(change T) bool { return change >= T(w.Tolerance) }
	for range maxSweeps {
		clear(w.change[:])
		if w.Sweep(w.loss.g, w.loss.c, w.b, &w.threshold, &w.scale, &w.change); !slices.ContainsFunc(w.change[:], moved) {
			break
		}
	}
	before := w.r2
	w.r2 = [lanes]T{}
	w.Explained(w.loss.g, w.loss.c, w.b, &w.r2)
	for l, r2 := range w.r2[:len(w.Alphas)] {
		saturated := w.step+1 >= minSteps && (r2-before[l] < minGain*r2 || r2 > maxR2)
		if saturated || w.step+1 == maxSteps {
			w.end(l)
		}
	}
}

// at walks down to a level and sets b to the coefficients there: linear between
// two steps, and constant beyond the ends.
func (w *walker[T]) at(level float64, b []T) {
	for w.level > level && !w.done() {
		w.advance()
	}
	weight := 0.0
	if w.step > 0 && w.level < level {
		weight = (level - w.level) / (w.level/w.ratio - w.level)
	}
	w.Blend(b, w.b, w.previous, T(weight))
}
