package lncpath

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// A judge sees a gene's correlations, with 0 for its own, and returns a range
// about 0 in which none is significant.
type judge func(r []float32) (low, high float32)

// criticalZ returns the normal deviate with a two-sided p-value.
func criticalZ(p float64) float64 { return -mathext.NormalQuantile(p / 2) }

// greatestR keeps the z of duplicated genes finite.
const greatestR = 0.999999

// outliers is the paper's test: a correlation must stand out from the gene's others.
func outliers(genes int, maxPAdj float64) judge {
	deviations := criticalZ(maxPAdj / float64(genes-1))
	return func(r []float32) (low, high float32) {
		sum, squares := kernel.FisherSums(r, greatestR)
		n := float64(len(r) - 1)
		mean := float64(sum) / n
		reach := deviations * math.Sqrt(max(0, float64(squares)-n*mean*mean)/(n-1))
		limit := func(z float64) float32 {
			if z = math.Tanh(z); z >= greatestR {
				return 2 // out of reach, even by rounding
			}
			return float32(max(z, 0))
		}
		return -limit(reach - mean), limit(reach + mean)
	}
}

// hopeful passes every correlation that could be significant before any correction.
func hopeful(samples int, maxPAdj float64) judge {
	z := criticalZ(maxPAdj)
	limit := float32(z / math.Sqrt(z*z+float64(samples-2)))
	return func([]float32) (low, high float32) { return -limit, limit }
}

// significant returns the edges whose correlation is not 0, by BH over all pairs of genes.
func significant(ctx context.Context, g *graph.Graph, unit matrix.Of[float32], samples int, maxPAdj float64) (*graph.Graph, error) {
	edges := slices.Collect(g.Edges())
	p := make([]float64, len(edges))
	err := parallel.Blocks(ctx, len(edges), 1024, func(from, to int) error {
		for k, e := range edges[from:to] {
			p[from+k] = correlationP(e.Weight, unit.Row(int(e.A)), unit.Row(int(e.B)), samples)
		}
		return nil
	})
	var kept []graph.Edge
	for k, adjusted := range stats.BHAmong(p, unit.Rows*(unit.Rows-1)/2) {
		if adjusted < maxPAdj {
			kept = append(kept, edges[k])
		}
	}
	return graph.New(g.Names, kept), err
}

// correlationP is Student's test of the correlation of two unit rows. Where it rests on a few
// samples, as with heavy tails or many zeros, the mean of x²y² is above the 1+2r² of
// normal data, and the samples count for less by that factor. Nor can p be
// below the chance that those few, 1/Σx²y² of them, are the same ones in both genes.
func correlationP(r float64, x, y []float32, samples int) float64 {
	var fourth float32
	for i, v := range x {
		fourth += v * v * y[i] * y[i]
	}
	n, few := float64(samples), min(1/float64(fourth), float64(samples))
	df := n/max(1, float64(len(x))*float64(fourth)/(1+2*r*r)) - 2
	if df < 1 {
		return 1
	}
	all, _ := math.Lgamma(n + 1)
	rest, _ := math.Lgamma(n - few + 1)
	return max(dist.TTwoSided(r*math.Sqrt(df/max(0, 1-r*r)), df), math.Exp(rest-all))
}

// extremes returns the positions of the highest values above high and the lowest
// below low, up to most of each. Of equal values, the first win.
func extremes(r []float32, low, high float32, most int) []int32 {
	var below, above []int32
	cut := func(found []int32, limit, sign float32) ([]int32, float32) {
		if len(found) <= most {
			return found, limit
		}
		slices.SortFunc(found, func(i, j int32) int { return cmp.Or(cmp.Compare(sign*r[j], sign*r[i]), int(i-j)) })
		return found[:most], r[found[most-1]]
	}
	for i := kernel.FirstOutside(r, low, high); i < len(r); i += 1 + kernel.FirstOutside(r[i+1:], low, high) {
		if r[i] > high {
			if above = append(above, int32(i)); len(above) == 2*most {
				above, high = cut(above, high, 1)
			}
		} else if below = append(below, int32(i)); len(below) == 2*most {
			below, low = cut(below, low, -1)
		}
	}
	above, _ = cut(above, high, 1)
	below, _ = cut(below, low, -1)
	return append(above, below...)
}
