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
	words, room int       // that a set of samples uses, and takes up
	leaves      int       // the number of the finest intervals, and so that of the first
	leafAt      []int     // where the set of each rank's finest interval begins
	logLength   []float64 // of each interval
	log         []float64 // of each count
	mostEven    []int64   // likewise
	boxes       []box     // scratch, by depth
}

// intervals holds, as bits, the samples in each interval of one variable.
type intervals []uint64

func newEstimator(samples int) *estimator {
	depth := max(bits.Len(uint((samples-1)/smallBox)), 1)
	e := &estimator{words: (samples + 63) / 64, leaves: 1 << depth, log: []float64{0}, mostEven: []int64{mostEven(0)}, boxes: make([]box, depth)}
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
		e.leafAt = append(e.leafAt, interval*e.room)
		e.log, e.mostEven = append(e.log, math.Log(float64(rank+1))), append(e.mostEven, mostEven(rank+1))
	}
	return e
}

// sort returns the intervals of a variable whose ith sample has the rank
// ranks[order[i]], from 0. It reuses the memory of old.
func (e *estimator) sort(old intervals, ranks, order []int32) intervals {
	size := 2 * e.leaves * e.room
	v := slices.Grow(old[:0], size)[:size]
	clear(v[size/2:])
	leafAt := e.leafAt
	for w := range e.words {
		words, bit := v[w:], uint64(1)
		for _, sample := range order[64*w : min(64*w+64, len(order))] {
			words[leafAt[ranks[sample]]] |= bit
			bit <<= 1
		}
	}
	type block = [kernel.OctantBlock]uint64
	for i := e.leaves - 1; i > 1; i-- {
		for w := 0; w < e.room; w += len(block{}) {
			a, b, whole := (*block)(v[2*i*e.room+w:]), (*block)(v[(2*i+1)*e.room+w:]), (*block)(v[i*e.room+w:])
			whole[0], whole[1], whole[2], whole[3] = a[0]|b[0], a[1]|b[1], a[2]|b[2], a[3]|b[3]
			whole[4], whole[5], whole[6], whole[7] = a[4]|b[4], a[5]|b[5], a[6]|b[6], a[7]|b[7]
		}
	}
	return v
}

// cmi returns I(x; y | z) in nats.
func (e *estimator) cmi(x, y, z intervals) float64 {
	return e.cut(&[3]intervals{x, y, z}, 1, 1, 1, 0) / float64(len(e.leafAt))
}

// cut returns what the octants of a box add to the estimate. One that is not cut in
// turn adds q·log(q·n(z)/(n(xz)·n(yz))), for q samples inside it and n within those of its sides.
func (e *estimator) cut(v *[3]intervals, x, y, z, depth int) (sum float64) {
	box, half, quarter := &e.boxes[depth], 2*e.room, 4*e.room
	counts := &box.counts
	kernel.Octants(counts, v[0][x*half:][:half], v[1][y*half:], v[2][z*half:], e.words)
	var large uint8 // a bit for each octant
	for _, q := range counts[:8] {
		large = large>>1 | uint8((smallBox-q)>>31)&0x80
	}
	if large != 0 {
		kernel.OctantSquares(&box.squares, v[0][x*quarter:][:quarter], v[1][y*quarter:], v[2][z*quarter:], e.words, large)
	}
	log, even := e.log, e.mostEven
	for o, q := range counts[:8] {
		if k := o >> 2; box.squares[o] > even[q] {
			sum += e.cut(v, 2*x+o&1, 2*y+o>>1&1, 2*z+k, depth+1)
		} else {
			sum += float64(q) * (log[q] + e.logLength[2*z+k] - log[counts[8+o&1+2*k]] - log[counts[12+o>>1]])
		}
	}
	return sum
}

// box holds what [kernel.Octants] and [kernel.OctantSquares] find in a box.
type box struct {
	counts  [16]int32
	squares [8]int64
}

// mostEven returns the greatest sum of squares of the counts in its octants at which a box of q samples is not cut.
func mostEven(q int) int64 {
	if q <= smallBox {
		return math.MaxInt64
	}
	return (int64(evenChiSquare*float64(q)) + int64(q)*int64(q)) / 8
}
