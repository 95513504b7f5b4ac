package lncpath

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// roughScores returns a row for each walk, with the enrichment scores of some
// pathways. It tells walked of its progress.
func (a *Analysis) roughScores(ctx context.Context, walks []sources, pathways []int, walked func(n int)) (matrix.Dense, error) {
	es, lanes := matrix.New(len(walks), len(pathways)), kernel.Lanes[float32]()
	newScorer := func() *roughScorer { return newRoughScorer(stats.Pick(a.members, pathways), len(a.walk.genes)) }
	return es, parallel.With(ctx, (len(walks)+lanes-1)/lanes, newScorer, func(s *roughScorer, b int) error {
		batch := walks[b*lanes : min((b+1)*lanes, len(walks))]
		a.walk.rough.batch(batch, func(i int, p []float32) {
			s.count(p, p)
			s.score(es.Row(b*lanes+i), p)
		})
		walked(len(batch))
		return nil
	})
}

// roughScorer computes enrichment scores for the null of random lncRNAs without
// sorting. It counts genes into bins of under 1% of p, and treats those of one
// bin as tied: the running sum is read only after all of them. That moves a score
// by about 0.001. A query is scored in the same way before it is compared with
// the draws, so neither ties nor rounding can favour it.
type roughScorer struct {
	genes, slots []int32 // a gene and its pathway's slot, for each member of each pathway
	sums         []roughSum
	sorted       []roughMember
	// For each bin, the genes up to its end, and where its members go in sorted.
	ranked, next [bins]int32
}

type roughSum struct {
	passed, total, perOther float32
	members                 int32
	peak                    int32 // the bits of a float32, which compare as it does while it is positive
}

type roughMember struct {
	slot, ranked int32
	score        float32
}

const (
	binBits = 7             // a halving of p has 2^binBits bins
	bins    = 48 << binBits // from p = 1 to 2^-48
)

func binOf(p float32) uint32 {
	const one = 127 << binBits
	return min(one-math.Float32bits(p)>>(23-binBits), bins-1)
}

// newRoughScorer returns a scorer of pathways within a ranking of so many genes.
func newRoughScorer(pathways [][]int32, genes int) *roughScorer {
	s := &roughScorer{sums: make([]roughSum, len(pathways))}
	for slot, members := range pathways {
		s.genes = append(s.genes, members...)
		s.slots = append(s.slots, slices.Repeat([]int32{int32(slot)}, len(members))...)
		s.sums[slot].perOther = 1 / float32(genes-len(members))
	}
	s.sorted = make([]roughMember, len(s.genes))
	return s
}

// score sets es to the enrichment score of each pathway for the steady state that was counted.
func (s *roughScorer) score(es []float64, p []float32) {
	for slot, sum := range s.sums {
		s.sums[slot] = roughSum{perOther: sum.perOther}
	}
	for i, gene := range s.genes {
		bin, score := binOf(p[gene]), float32(math.Sqrt(float64(p[gene])))
		s.sorted[s.next[bin]] = roughMember{s.slots[i], s.ranked[bin], score}
		s.next[bin]++
	}
	for _, m := range s.sorted {
		s.sums[m.slot].total += m.score
	}
	for _, m := range s.sorted {
		sum := &s.sums[m.slot]
		sum.passed += m.score
		sum.members++
		scaled := sum.passed - float32(float32(m.ranked-sum.members)*sum.perOther*sum.total)
		sum.peak = max(sum.peak, int32(math.Float32bits(scaled)))
	}
	for slot, sum := range s.sums {
		if es[slot] = 0; sum.total > 0 {
			es[slot] = float64(math.Float32frombits(uint32(sum.peak)) / sum.total)
		}
	}
}

// count bins the steady states of the ranked genes, and those of the members, which are in p.
func (s *roughScorer) count(ranked, p []float32) {
	clear(s.ranked[:])
	clear(s.next[:])
	for _, v := range ranked {
		s.ranked[binOf(v)]++
	}
	for _, gene := range s.genes {
		s.next[binOf(p[gene])]++
	}
	var genes, members int32
	for bin := range bins {
		genes += s.ranked[bin]
		s.ranked[bin], s.next[bin], members = genes, members, members+s.next[bin]
	}
}
