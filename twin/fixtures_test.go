package twin_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
)

func normal(rng *rand.Rand, rows, cols int) matrix.Dense {
	return matrix.Wrap(rows, cols, random.Normal(rng, make([]float64, rows*cols)))
}

// repeated returns the levels of one factor.
func repeated(times int, levels ...float64) matrix.Dense {
	return matrix.FromRows([][]float64{slices.Repeat(levels, times)})
}

// cohort is noise, plus three times the loadings of factors with the given levels.
func cohort(rng *rand.Rand, prefix string, loadings, levels matrix.Dense) *expr.Matrix {
	m := &expr.Matrix{Values: normal(rng, loadings.Rows, levels.Cols)}
	matrix.Axpy(3, matrix.Mul(loadings, levels).Data, m.Values.Data)
	for i := range loadings.Rows {
		m.Genes = append(m.Genes, fmt.Sprint("g", i))
	}
	for j := range levels.Cols {
		m.Samples = append(m.Samples, fmt.Sprint(prefix, j))
	}
	return m
}

// threeClasses returns 300 genes, each with its own level. A class raises ten of them.
func threeClasses(seed uint64, samples int) *expr.Matrix {
	m := cohort(random.New(seed, "cohort"), "s", normal(random.New(0), 300, 1), repeated(samples, 1))
	for i := range 30 {
		for j := i / 10; j < samples; j += 3 {
			m.Values.Row(i)[j] += 1.2
		}
	}
	return m
}
