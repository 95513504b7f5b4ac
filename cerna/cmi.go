package cerna

import (
	"math"
	"math/bits"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
)

const (
	// evenChiSquare is the chi-square of a box's octants above which it is cut further.
	evenChiSquare = 13.9
	// smallBox is the most samples in a box that is never cut.
	smallBox = 8
)

// estimator finds conditional mutual information by adaptive partitioning, as
// Hermes does (Sumazin et al. 2011): the cube of ranks is halved along each side
// until the samples in a box are spread evenly.
//
// The possible sides of a box form a binary tree. Interval 1 holds every rank, and
// the halves of interval i are 2i and 2i+1.
type estimator struct {
	words, room int          // that a set of samples uses, and takes up
	leaves      int          // the number of the finest intervals, and so that of the first
	leafOf      []int        // each rank
	logLength   []float64    // of each interval
	log         []float64    // of each count
	parts       [][8]octants // scratch, by depth
}

// intervals holds, as bits, the samples in each interval of one variable.
type intervals []uint64

func newEstimator(samples int) *estimator {
	depth := max(bits.Len(uint((samples-1)/smallBox)), 1)
	e := &estimator{words: (samples + 63) / 64, leaves: 1 << depth, log: []float64{0}, parts: make([][8]octants, depth)}
	e.room = (e.words + kernel.OctantBlock - 1) / kernel.OctantBlock * kernel.OctantBlock
	e.logLength = make([]float64, 2*e.leaves)
	for rank := range samples {
		interval, low, high := 1, 0, samples-1
		for range depth {
			if middle := (low + high) / 2; rank > middle {
				interval, low = 2*interval+1, middle+1
			} else {
				interval, high = 2*interval, middle
			}
			e.logLength[interval] = math.Log(float64(high - low + 1))
		}
		e.leafOf, e.log = append(e.leafOf, interval), append(e.log, math.Log(float64(rank+1)))
	}
	return e
}

// sort returns the intervals of a variable whose ith sample has the rank
// ranks[order[i]], from 0. It reuses the memory of old.
func (e *estimator) sort(old intervals, ranks, order []int32) intervals {
	size := 2 * e.leaves * e.room
	v := slices.Grow(old[:0], size)[:size]
	clear(v[size/2:])
	for i, sample := range order {
		v[e.leafOf[ranks[sample]]*e.room+i>>6] |= 1 << (i & 63)
	}
	room, words := e.room, e.words
	for i := e.leaves - 1; i > 1; i-- {
		whole, low, high := v[i*room:][:words], v[2*i*room:][:words], v[(2*i+1)*room:][:words]
		for w := range whole {
			whole[w] = low[w] | high[w]
		}
	}
	return v
}

func (e *estimator) halves(v intervals, i int) []uint64 { return v[2*i*e.room:][:2*e.room] }

// cmi returns I(x; y | z) in nats.
func (e *estimator) cmi(x, y, z intervals) float64 {
	var whole octants
	kernel.Octants((*[16]int32)(&whole), e.halves(x, 1), e.halves(y, 1), e.halves(z, 1), e.words)
	return e.cut(&[3]intervals{x, y, z}, &whole, 1, 1, 1, 0) / float64(len(e.leafOf))
}

// cut returns what the octants of a box add to the estimate. One that is not cut in
// turn adds q·log(q·n(z)/(n(xz)·n(yz))), for q samples inside it and n within those of its sides.
func (e *estimator) cut(v *[3]intervals, box *octants, x, y, z, depth int) (sum float64) {
	parts := &e.parts[depth]
	for o, q := range box[:8] { // all are counted before any is judged, so that the counting overlaps
		if q > smallBox {
			kernel.Octants((*[16]int32)(&parts[o]), e.halves(v[0], 2*x+o&1), e.halves(v[1], 2*y+o>>1&1), e.halves(v[2], 2*z+o>>2), e.words)
		}
	}
	for o, q := range box[:8] {
		i, j, k := o&1, o>>1&1, o>>2
		if q > smallBox && parts[o].uneven(int(q)) {
			sum += e.cut(v, &parts[o], 2*x+i, 2*y+j, 2*z+k, depth+1)
		} else {
			sum += float64(q) * (e.log[q] + e.logLength[2*z+k] - e.log[box[8+i+2*k]] - e.log[box[12+j+2*k]])
		}
	}
	return sum
}

// octants holds the counts of a box, as [kernel.Octants] sets them.
type octants [16]int32

// uneven reports whether a box of q samples is to be cut.
func (c *octants) uneven(q int) bool {
	square := func(i int) int { return int(c[i]) * int(c[i]) }
	squares := square(0) + square(1) + square(2) + square(3) + square(4) + square(5) + square(6) + square(7)
	return float64(8*squares-q*q) > evenChiSquare*float64(q)
}
