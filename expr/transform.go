package expr

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// Method is a way to put values on a log scale.
type Method string

// The methods.
const (
	Auto      Method = "auto"      // Normalise, unless the values are logged already
	Normalise Method = "normalise" // log2(x/s + 1), where s is the sample's size factor
	Log       Method = "log"       // log2(x + 1)
	None      Method = "none"
)

// Transform says how values were put on a log scale. A model keeps it, so that
// new samples, down to one, can be treated alike.
type Transform struct {
	Found  Scale  `json:"found"`
	Method Method `json:"method"`
	// Reference is the mean log2 expression of the genes that gave the size factors.
	Reference map[string]float64 `json:"reference,omitempty"`
}

// Size factors rest on the mostReference highest of the genes that are seen in nine samples of ten.
const (
	LeastReference = 30
	mostReference  = 4000
)

// NewReference returns the typical sample against which [Matrix.SizeFactors] measures linear values.
func NewReference(ctx context.Context, m *Matrix) (map[string]float64, error) {
	means, err := parallel.Map(ctx, len(m.Genes), func(i int) (float64, error) {
		sum, seen := 0.0, 0
		for _, v := range m.Values.Row(i) {
			if v > 0 {
				sum, seen = sum+math.Log(v), seen+1
			}
		}
		if 10*seen < 9*len(m.Samples) {
			return math.Inf(-1), nil
		}
		return sum / float64(seen) / math.Ln2, nil
	})
	reference := map[string]float64{}
	for _, i := range stats.OrderDown(means)[:min(len(means), mostReference)] {
		if !math.IsInf(means[i], -1) {
			reference[m.Genes[i]] = means[i]
		}
	}
	return reference, err
}

// SizeFactors returns each sample's median ratio to the reference (Anders and Huber
// 2010), which a few dominant genes do not sway as they do a total. It is nil if fewer than
// LeastReference genes are in the reference, and 1 for a sample that has none of them.
func (m *Matrix) SizeFactors(ctx context.Context, reference map[string]float64) ([]float64, error) {
	var rows []int
	var typical []float64
	for i, gene := range m.Genes {
		if mean, ok := reference[gene]; ok {
			rows, typical = append(rows, i), append(typical, math.Exp2(mean))
		}
	}
	if len(rows) < LeastReference {
		return nil, nil
	}
	return parallel.Map(ctx, len(m.Samples), func(j int) (float64, error) {
		ratios := make([]float64, 0, len(rows))
		for k, i := range rows {
			if v := m.Values.At(i, j); v > 0 {
				ratios = append(ratios, v/typical[k])
			}
		}
		if len(ratios) == 0 {
			return 1, nil
		}
		return stats.Median(ratios), nil
	})
}

// LogInPlace sets each value x of column j to log2(x/factors[j] + 1). Negative
// values count as 0, and nil factors as 1.
func LogInPlace(ctx context.Context, values matrix.Dense, factors []float64) error {
	if factors == nil {
		factors = slices.Repeat([]float64{1}, values.Cols)
	}
	return parallel.Blocks(ctx, values.Rows, 256, func(from, to int) error {
		for i := from; i < to; i++ {
			row := values.Row(i)
			for j, v := range row {
				row[j] = math.Log(max(v, 0)/factors[j]+1) / math.Ln2
			}
		}
		return nil
	})
}
