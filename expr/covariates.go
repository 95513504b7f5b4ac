package expr

import (
	"context"
	"math"
	"regexp"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// negligible is the share of a vector's length that counts as rounding error after a projection.
const negligible = 1e-8

// Design spans the effects of some covariates. Its rows are orthonormal and have
// mean zero, so its length is the number of degrees of freedom that they cost.
type Design [][]float64

// NewDesign returns the design of columns with no missing cell. A quantity
// has a linear effect, and any other column one effect for each of its values.
// An effect that the earlier ones already explain is left out.
func NewDesign(covariates []Column) Design {
	var d Design
	for _, column := range covariates {
		for _, x := range column.effects() {
			d = d.With(x)
		}
	}
	return d
}

// With returns the design with one more effect, unless it explains that already. It overwrites x.
func (d Design) With(x []float64) Design {
	if stats.Constant(x) {
		return d
	}
	stats.Standardise(x)
	before := norm(x)
	d.Remove(x)
	d.Remove(x) // twice is enough to undo the rounding error of Gram-Schmidt
	left := norm(x)
	if left <= negligible*before {
		return d
	}
	unit := make([]float64, len(x))
	matrix.Axpy(1/left, x, unit)
	return append(slices.Clip(d), unit)
}

var labelName = regexp.MustCompile(`(?i)^(.*[^a-z])?(batch|plate|lane|run|site|cent(er|re)|cohort|group|patient|donor|subject)([^a-z]?(id|no|number))?$`)

// IsQuantity reports whether the column holds numbers, and is not named for something that numbers only label, such as a batch.
func (c Column) IsQuantity() bool {
	numbers, err := c.Numbers()
	fractional := func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) }
	return err == nil && (!labelName.MatchString(c.Name) || slices.ContainsFunc(numbers, fractional))
}

func (c Column) effects() [][]float64 {
	if numbers, _ := c.Numbers(); c.IsQuantity() {
		return [][]float64{numbers}
	}
	groups := c.Groups()
	indicators := make([][]float64, len(groups.Names))
	for g := range indicators {
		indicators[g] = make([]float64, len(c.Cells))
		for _, i := range groups.Members(g) {
			indicators[g][i] = 1
		}
	}
	return indicators
}

// Remove takes the design's effects out of x.
func (d Design) Remove(x []float64) {
	for _, effect := range d {
		matrix.Axpy(-matrix.Dot(effect, x), effect, x)
	}
}

func norm(x []float64) float64 { return math.Sqrt(matrix.Dot(x, x)) }

// Adjust returns the least-squares residuals of each gene on the design, plus the
// gene's mean. A gene that the design explains wholly becomes constant.
func (m *Matrix) Adjust(ctx context.Context, d Design) (*Matrix, error) {
	adjusted := &Matrix{m.Genes, m.Samples, matrix.New(m.Values.Rows, m.Values.Cols), m.Covariates + len(d)}
	return adjusted, parallel.Blocks(ctx, len(m.Genes), 256, func(from, to int) error {
		for i := from; i < to; i++ {
			row := adjusted.Values.Row(i)
			copy(row, m.Values.Row(i))
			mean, before := stats.MeanSD(row)
			d.Remove(row)
			if _, left := stats.MeanSD(row); left <= negligible*max(before, math.Abs(mean)) {
				copy(row, slices.Repeat([]float64{mean}, len(row)))
			}
		}
		return nil
	})
}
