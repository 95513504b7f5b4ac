package enet

import (
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// workspace walks the paths of all samples, and of the samples without each fold, side by side.
type workspace[T kernel.Float] struct {
	Options
	all, train moments
	whole      track[T]
	without    []heldOut[T]
}

// track is a walker, and its standardised coefficients at every step of the whole data's path.
type track[T kernel.Float] struct {
	walker[T]
	models [maxSteps][]T
}

// heldOut is the track of the samples outside a fold, with the loss of those in it.
type heldOut[T kernel.Float] struct {
	track[T]
	fold      moments
	test      quadratic[T]
	explained [lanes]T
}

// keep walks down to a level, and keeps and returns the model there as that of a step.
func (t *track[T]) keep(step int, level float64) []T {
	t.models[step] = slices.Grow(t.models[step][:0], len(t.b))[:len(t.b)]
	t.at(level, t.models[step])
	return t.models[step]
}

func (t *track[T]) slopes(alpha, step int) []float64 {
	slopes := make([]float64, len(t.scaling.inverse)-1)
	for j := range slopes {
		if b := t.models[step][j*lanes+alpha]; b != 0 {
			slopes[j] = float64(b) * t.scaling.inverse[j] / t.inverseSD()
		}
	}
	return slopes
}

func (w *workspace[T]) fit(d *Design, y []float64, predictors []int32) Fit {
	y = slices.Clone(y)
	meanY := centre(y)
	w.start(d, y, predictors)
	coefficients := func(alpha, step int) (intercept float64, slopes []float64) {
		slopes = w.whole.slopes(alpha, step)
		return meanY - matrix.Dot(slopes, stats.Pick(d.means, predictors)), slopes
	}
	return Fit{w.walk(), coefficients, func(fold, alpha, step int) []float64 { return w.without[fold].slopes(alpha, step) }}
}

func (w *workspace[T]) start(d *Design, y []float64, predictors []int32) {
	w.without = slices.Grow(w.without[:0], len(d.folds))[:len(d.folds)]
	w.all.reset(len(predictors) + 1)
	for i, f := range d.folds {
		w.without[i].fold.gather(f, y, predictors)
		w.all.add(1, &w.without[i].fold)
	}
	w.whole.start(w.Options, &w.all, &w.all)
	for i := range w.without {
		h := &w.without[i]
		w.train.reset(len(predictors) + 1)
		w.train.add(1, &w.all)
		w.train.add(-1, &h.fold)
		h.start(w.Options, &w.train, &w.all)
		h.test.set(&h.fold, h.scaling)
	}
}

// walk returns the path of each alpha.
func (w *workspace[T]) walk() [][]Step {
	paths, best, whole := make([][]Step, len(w.Alphas)), make([]Step, len(w.Alphas)), &w.whole
	for ; ; whole.advance() {
		whole.keep(whole.step, whole.level)
		errors, stdErrs := w.crossValidate()
		for l, alpha := range w.Alphas {
			if length := whole.lengths[l]; length != 0 && length != whole.step+1 {
				continue
			}
			step := Step{whole.level / max(alpha, leastAlpha), float64(whole.r2[l]), errors[l], stdErrs[l]}
			if paths[l] = append(paths[l], step); whole.step == 0 || step.Error < best[l].Error {
				best[l] = step
			}
			if w.StopEarly && step.Error > best[l].Error+2*best[l].StdErr {
				whole.end(l)
				for i := range w.without {
					w.without[i].end(l)
				}
			}
		}
		if whole.done() {
			return paths
		}
	}
}

// crossValidate returns the mean squared error of each alpha at the present step, and its standard error.
func (w *workspace[T]) crossValidate() (errors, stdErrs [lanes]float64) {
	for i := range w.without {
		h := &w.without[i]
		share, variance := h.fold.samples/w.all.samples, 0.0 // of a constant response, which all models predict alike
		if h.inverseSD() > 0 {
			variance = 1 / (h.inverseSD() * h.inverseSD())
		}
		clear(h.explained[:])
		h.Explained(h.test.g, h.test.c, h.keep(w.whole.step, w.whole.level), &h.explained)
		for l := range w.Alphas {
			mse := (h.test.constant - float64(h.explained[l])) * variance
			errors[l], stdErrs[l] = errors[l]+share*mse, stdErrs[l]+share*mse*mse
		}
	}
	for l := range w.Alphas {
		stdErrs[l] = math.Sqrt(max(0, stdErrs[l]-errors[l]*errors[l]) / float64(len(w.without)-1))
	}
	return errors, stdErrs
}
