// Package corr computes correlations between the rows of matrices.
package corr

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// Unit returns a copy of m with each row centred and of length 1, so that the
// inner product of two rows is their correlation. Constant rows become zeros.
func Unit(m matrix.Dense) matrix.Dense {
	unit := m.Clone()
	for i := range unit.Rows {
		Normalise(unit.Row(i))
	}
	return unit
}

// Normalise centres x and gives it length 1, in place, and returns it.
// A constant x becomes zeros.
func Normalise(x []float64) []float64 {
	if stats.Constant(x) {
		clear(x)
		return x
	}
	mean := stats.Mean(x)
	for i := range x {
		x[i] -= mean
	}
	scale := 1 / math.Sqrt(matrix.Dot(x, x))
	for i := range x {
		x[i] *= scale
	}
	return x
}

// Pearson returns the correlation of x and y, or 0 if either is constant.
func Pearson(x, y []float64) float64 {
	return matrix.Dot(Normalise(slices.Clone(x)), Normalise(slices.Clone(y)))
}

// Spearman returns the correlation of the ranks of x and y, or 0 if either is constant.
// Centred ranks are multiples of a half, whose products add up exactly in any order.
// So correlations that tie, as they often do, are equal on every processor.
func Spearman(x, y []float64) float64 {
	centred := func(values []float64) []float64 {
		ranks := stats.Ranks(values)
		floats.AddConst(-float64(len(ranks)+1)/2, ranks)
		return ranks
	}
	x, y = centred(x), centred(y)
	squares := matrix.Dot(x, x) * matrix.Dot(y, y)
	if squares == 0 {
		return 0
	}
	return matrix.Dot(x, y) / math.Sqrt(squares)
}

// Partial returns the correlation of x and y given z, from the three plain correlations.
func Partial(xy, xz, yz float64) float64 { return (xy - xz*yz) / math.Sqrt((1-xz*xz)*(1-yz*yz)) }

// P returns the two-sided p-value of a correlation on df degrees of freedom:
// the samples, less two, less one for each covariate.
func P(r float64, df int) float64 {
	return dist.FUpper(r*r*float64(df)/max(0, 1-r*r), 1, float64(df))
}
