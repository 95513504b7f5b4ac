package cerna

import (
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// plainCMI sums over the octants of a box of ranks, by counting every sample anew.
func plainCMI(ranks [3][]int32, low, high [3]int32, first bool) (sum float64, cut bool) {
	within := func(low, high [3]int32, sides ...int) (n float64) {
		for i := range ranks[0] {
			if !slices.ContainsFunc(sides, func(s int) bool { return ranks[s][i] < low[s] || ranks[s][i] > high[s] }) {
				n++
			}
		}
		return n
	}
	even, chiSquare := within(low, high, 0, 1, 2)/8, 0.0
	for octant := range 8 {
		l, h := low, high
		for s := range 3 {
			if middle := (low[s] + high[s]) / 2; octant>>s&1 == 0 {
				h[s] = middle
			} else {
				l[s] = middle + 1
			}
		}
		q := within(l, h, 0, 1, 2)
		chiSquare += (q - even) * (q - even) / even
		if q > smallBox {
			if parts, ok := plainCMI(ranks, l, h, false); ok {
				sum += parts
				continue
			}
		}
		if q > 0 {
			sum += q * math.Log(q*within(l, h, 2)/(within(l, h, 0, 2)*within(l, h, 1, 2)))
		}
	}
	return sum, first || chiSquare > evenChiSquare
}

func TestCMIFollowsItsDefinition(t *testing.T) {
	for _, n := range []int{9, 64, 65, 200, 600} {
		rng, values := random.Nth(1, n), matrix.New(3, n)
		random.Normal(rng, values.Data)
		matrix.Axpy(3, values.Row(0), values.Row(1))
		matrix.Axpy(0.5, values.Row(1), values.Row(2))
		e, s := newEstimator(n), new(search)
		var ranks [3][]int32
		var sorted [3]intervals
		for i := range ranks {
			ranks[i] = s.ranks(values.Row(i), "")
			sorted[i] = e.sort(nil, ranks[i], stats.IndicesOf[int32](n))
		}
		last := int32(n - 1)
		want, _ := plainCMI(ranks, [3]int32{}, [3]int32{last, last, last}, true)
		sharedtest.Near(t, "CMI", []float64{e.cmi(sorted[0], sorted[1], sorted[2])}, []float64{want / float64(n)}, 1e-12)
	}
}
