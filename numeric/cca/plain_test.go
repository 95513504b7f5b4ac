package cca

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

// plainWeights soft-thresholds the products of some features with a score, at a level that it searches for by bisection.
func plainWeights(features matrix.Dense, score []float64, penalty float64) []float64 {
	products, limit := matrix.Project(features, score), penalty*math.Sqrt(float64(features.Rows))
	at := func(level float64) (w []float64) {
		for _, p := range products {
			w = append(w, math.Copysign(max(math.Abs(p)-level, 0), p))
		}
		return floats.ScaleTo(w, 1/floats.Norm(w, 2), w)
	}
	if floats.Norm(at(0), 1) <= limit {
		return at(0)
	}
	low, high := 0.0, floats.Norm(products, math.Inf(1))-1e-5
	for high-low >= 1e-6 {
		if middle := (low + high) / 2; floats.Norm(at(middle), 1) < limit {
			high = middle
		} else {
			low = middle
		}
	}
	return at((low + high) / 2)
}

// plainFit is the method as the paper gives it, for standardised features.
func plainFit(x, z matrix.Dense, penalty float64, rounds int) (fit Fit) {
	var product, right mat.Dense
	var svd mat.SVD
	product.Mul(mat.NewDense(x.Rows, x.Cols, x.Data), mat.NewDense(z.Rows, z.Cols, z.Data).T())
	svd.Factorize(&product, mat.SVDThin)
	svd.VTo(&right)
	fit.V = mat.Col(nil, 0, &right)
	for change := 1.0; rounds > 0 && change > 1e-6; rounds-- {
		fit.U = plainWeights(x, matrix.Combine(fit.V, z), penalty)
		next := plainWeights(z, matrix.Combine(fit.U, x), penalty)
		fit.V, change = next, floats.Distance(next, fit.V, 1)
	}
	fit.Cor = corr.Pearson(matrix.Combine(fit.U, x), matrix.Combine(fit.V, z))
	return fit
}

func standardNoise(name string, rows, cols int) matrix.Dense {
	m := noise(name, rows, cols)
	for i := range rows {
		stats.Standardise(m.Row(i))
	}
	return m
}

func TestFitsAreThoseOfThePlainMethod(t *testing.T) {
	for k, size := range [][3]int{{5, 8, 30}, {40, 25, 20}, {12, 60, 45}, {30, 30, 12}} {
		x, z := standardNoise(fmt.Sprint("x", k), size[0], size[2]), standardNoise(fmt.Sprint("z", k), size[1], size[2])
		pair := NewPair(NewBlock(x), NewBlock(z))
		for _, penalty := range []float64{0.1, 0.3, 0.5, 0.7, 1} {
			got, want, what := pair.Fit(penalty), plainFit(x, z, penalty, 15), fmt.Sprint(size, " at ", penalty)
			if floats.Max(want.V) < floats.Norm(want.V, math.Inf(1)) {
				floats.Scale(-1, want.U)
				floats.Scale(-1, want.V)
			}
			sharedtest.Near(t, what+": u", got.U, want.U, 1e-10)
			sharedtest.Near(t, what+": v", got.V, want.V, 1e-10)
			sharedtest.Near(t, what+": correlation", []float64{got.Cor}, []float64{want.Cor}, 1e-10)
		}
		_, tried, err := pair.Tune(t.Context(), [][]int{nil, nil})
		if err != nil || len(tried) != 10 {
			t.Fatalf("%d penalties were tried: %v", len(tried), err)
		}
		for i, c := range tried {
			penalty := 0.1 + 0.6*float64(i)/9
			cor := plainFit(x, z, penalty, 3).Cor
			sharedtest.Near(t, fmt.Sprint(size, " in tuning"), append([]float64{c.Penalty, c.Cor}, c.Shuffled...), []float64{penalty, cor, cor, cor}, 1e-10)
		}
	}
}

func TestConstantFeaturesCorrelateWithNothing(t *testing.T) {
	fit := NewPair(NewBlock(matrix.New(3, 20)), NewBlock(noise("z", 4, 20))).Fit(0.5)
	sharedtest.Near(t, "the weights and the correlation", append(fit.U, fit.Cor), make([]float64, 4), 0)
}
