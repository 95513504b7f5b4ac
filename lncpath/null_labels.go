package lncpath

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// shuffledLabels compares each pathway with as many genes from random places of
// the same ranking. This null forgets that well-connected genes rank high from any start.
func (a *Analysis) shuffledLabels(ctx context.Context, r *Ranking, observed []float64) ([]Chance, error) {
	chances, err := sequential(ctx, matrix.Wrap(1, len(observed), observed), a.options.Permutations, func(round round) error {
		size := func(slot int) int { return len(a.members[round.pathways[slot]]) }
		slots := stats.Indices(len(round.pathways))
		slices.SortFunc(slots, func(i, j int) int { return size(j) - size(i) })
		return parallel.With(ctx, round.blocks(), func() *places { return newPlaces(len(r.Scores)) }, func(places *places, block int) error {
			rng := random.Nth(a.options.Seed, round.first+block, "pathways", "gene labels")
			for draw, end := round.rows(block); draw < end; draw++ {
				places.draw(rng, size(slots[0]))
				for _, slot := range slots {
					round.es.Row(draw)[slot], _ = r.enrichment(places.first(size(slot)))
				}
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return chances[0], nil
}

// places is a random sample of ranks, in rising order. Those that were drawn
// first are a random sample too, so one draw serves pathways of every size.
type places struct {
	ranks []int32
	turn  []int32  // at which each rank was drawn
	taken []uint64 // a bit for each rank
}

func newPlaces(genes int) *places {
	return &places{turn: make([]int32, genes), taken: make([]uint64, (genes+63)/64)}
}

func (p *places) draw(rng *rand.Rand, size int) {
	for turn := int32(0); int(turn) < size; {
		rank := rng.UintN(uint(len(p.turn)))
		if word, bit := &p.taken[rank/64], uint64(1)<<(rank%64); *word&bit == 0 {
			*word |= bit
			p.turn[rank] = turn
			turn++
		}
	}
	p.ranks = p.ranks[:0]
	for i, word := range p.taken {
		for ; word != 0; word &= word - 1 {
			p.ranks = append(p.ranks, int32(i*64+bits.TrailingZeros64(word)))
		}
	}
	clear(p.taken)
}

// first cuts the sample down to the ranks that were drawn first, and returns them.
func (p *places) first(size int) []int32 {
	kept := 0
	for _, rank := range p.ranks {
		p.ranks[kept] = rank
		kept += int(uint32(p.turn[rank]-int32(size)) >> 31) // 1 if turn < size, with no branch to guess wrong
	}
	p.ranks = p.ranks[:kept]
	return p.ranks
}
