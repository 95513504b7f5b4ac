package eigen_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/eigen"
)

func parallelTo(t *testing.T, what string, got, want []float64) {
	t.Helper()
	floats.Scale(math.Copysign(1, floats.Dot(got, want)), got)
	sharedtest.Near(t, what, got, want, 1e-10)
}

// Noise has close singular values, so the largest size takes restarts.
func TestComponentIsTheFirstSingularVectorAtAnyScale(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 40}, {40, 1}, {3, 50}, {50, 10}, {150, 120}} {
		for _, scale := range []float64{1e-20, 1, 1e20} {
			data := random.Normal(random.New(1), make([]float64, size[0]*size[1]))
			floats.Scale(scale, data)
			var svd mat.SVD
			var right mat.Dense
			svd.Factorize(mat.NewDense(size[0], size[1], data), mat.SVDThin)
			svd.VTo(&right)
			variance, component := eigen.Component(matrix.Wrap(size[0], size[1], data))
			what := fmt.Sprint(size, " times ", scale)
			sharedtest.Near(t, what, []float64{math.Sqrt(variance) / svd.Values(nil)[0]}, []float64{1}, 1e-12)
			parallelTo(t, what, component, mat.Col(nil, 0, &right))
		}
	}
}

func TestZerosHaveAComponentOfNoVariance(t *testing.T) {
	variance, component := eigen.Component(matrix.New(3, 5))
	sharedtest.Near(t, "variance and length", []float64{variance, floats.Norm(component, 2)}, []float64{0, 1}, 1e-15)
}

func diagonal(values []float64) func([]float64) []float64 {
	return func(x []float64) []float64 { return floats.MulTo(make([]float64, len(x)), values, x) }
}

func TestRefineTakesTheGreatestValueAndTheNearestVector(t *testing.T) {
	vector, converged := eigen.Refine([]float64{3, 1, 4, 1}, diagonal([]float64{2, -5, 2, 1}))
	if parallelTo(t, "the vector", vector, []float64{0.6, 0, 0.8, 0}); !converged {
		t.Error("it did not converge in four dimensions")
	}
	if _, converged := eigen.Refine(slices.Repeat([]float64{1}, 500), diagonal(floats.Span(make([]float64, 500), 0, 1))); converged {
		t.Error("it claims to have told 500 close values apart at once")
	}
}
