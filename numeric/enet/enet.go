// Package enet fits cross-validated elastic nets as glmnet does (Friedman, Hastie
// and Tibshirani 2010). With standardised predictors z, and s the standard
// deviation of the response, the coefficients minimise
//
//	|y - mean(y) - z·b|²/(2n) + lambda·(alpha·|b|₁ + (1-alpha)·|b|²/(2s))
//
// along a path of up to 100 lambdas. Each fold has a path of its own, whose
// predictions are interpolated at the lambdas of the whole data.
//
// Coordinate descent runs on Gram matrices, for all alphas at once.
package enet

import (
	"fmt"
	"slices"
)

// Options are the settings of a fit.
type Options struct {
	// Alphas mix ridge (0) and lasso (1). Up to 16 cost about as much as one.
	Alphas []float64
	// Tolerance ends the descent once no standardised coefficient's squared step reaches it.
	Tolerance float64
	// StopEarly ends a path once its error is two standard errors above its least.
	// The overfitted models beyond that take the most time, and are all but never the best.
	StopEarly bool
}

// DefaultOptions returns the alphas 0, 0.1, ..., 1 and glmnet's tolerance, and stops early.
func DefaultOptions() Options {
	return Options{Alphas: []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}, Tolerance: 1e-7, StopEarly: true}
}

// Step is one model on a path.
type Step struct {
	Lambda, R2 float64
	// Error is the cross-validated mean squared error, and StdErr its standard error.
	Error, StdErr float64
}

// Fit holds the path of each alpha.
type Fit struct {
	Paths [][]Step
	// Coefficients returns a model, in the units of the data.
	Coefficients func(alpha, step int) (intercept float64, slopes []float64)
	// SlopesWithout returns the slopes of that model as fitted without one fold.
	SlopesWithout func(fold, alpha, step int) []float64
}

// Best returns the model of least cross-validated error; of equals, the first.
func (f Fit) Best() (alpha, step int) {
	for a, path := range f.Paths {
		for s, model := range path {
			if model.Error < f.Paths[alpha][step].Error {
				alpha, step = a, s
			}
		}
	}
	return alpha, step
}

// Fitter fits a response on some rows of a design, of which there must be at
// least one. It reuses its memory, so a Fit holds only until the next call, and
// each goroutine needs its own Fitter.
type Fitter func(d *Design, y []float64, predictors []int32) Fit

// NewFitter returns a Fitter. It works in single precision if the tolerance allows.
func NewFitter(opt Options) (Fitter, error) {
	outside := func(alpha float64) bool { return !(alpha >= 0 && alpha <= 1) }
	if n := len(opt.Alphas); n == 0 || n > lanes || slices.ContainsFunc(opt.Alphas, outside) || !(opt.Tolerance > 0) {
		return nil, fmt.Errorf("the elastic net needs 1 to %d alphas between 0 and 1, and a positive tolerance", lanes)
	}
	if opt.Tolerance >= 1e-8 {
		return (&workspace[float32]{Options: opt}).fit, nil
	}
	return (&workspace[float64]{Options: opt}).fit, nil
}
