package cerna

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/stats"
)

// Consensus lists the edges that enough networks have: by falling votes, then by name.
type Consensus struct {
	// Overlaps are those of all edges, if not empty, and the largest first.
	Overlaps []Overlap

	genes []string
	edges []agreed
}

// Overlap is the number of edges that some networks have, and no other does.
type Overlap struct {
	Networks []int
	Edges    int
}

// SharedEdge is an edge with the networks that have it, and the miRNAs that any of them names.
type SharedEdge struct {
	A, B     string
	Networks []int
	MiRNAs   []string
}

// agreed is a SharedEdge in less memory.
type agreed struct {
	a, b     int32
	networks uint64 // a bit for each
	miRNAs   string // joined by commas, with repeats
}

// Len returns the number of edges.
func (c *Consensus) Len() int { return len(c.edges) }

// Edge returns one of the edges.
func (c *Consensus) Edge(i int) SharedEdge {
	e := c.edges[i]
	miRNAs := strings.FieldsFunc(e.miRNAs, func(r rune) bool { return r == ',' })
	return SharedEdge{c.genes[e.a], c.genes[e.b], members(e.networks), stats.Distinct(miRNAs)}
}

func members(set uint64) (list []int) {
	for ; set != 0; set &= set - 1 {
		list = append(list, bits.TrailingZeros64(set))
	}
	return list
}

// count is the outcome for the edges from some genes.
type count struct {
	edges    [MaxVoters + 1][]agreed // by their votes
	overlaps map[uint64]int
}

// Count returns the edges that have at least some votes.
func (b *Ballot) Count(ctx context.Context, minVotes int) (*Consensus, error) {
	const blockGenes = 256
	c := &Consensus{genes: b.Genes()}
	lists, byName := b.byGene(), stats.IndicesOf[int32](len(b.genes))
	slices.SortFunc(byName, func(x, y int32) int { return strings.Compare(b.genes[x], b.genes[y]) })
	blocks := slices.Collect(slices.Chunk(byName, blockGenes))
	counts := make([]count, len(blocks))
	err := parallel.With(ctx, len(blocks), func() []uint64 { return make([]uint64, len(b.genes)) }, func(networks []uint64, i int) error {
		counts[i].overlaps = map[uint64]int{}
		for _, gene := range blocks[i] {
			b.countGene(&counts[i], gene, lists[gene], minVotes, networks)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var parts [][]agreed
	for votes := MaxVoters; votes > 0; votes-- {
		for i := range counts {
			parts = append(parts, counts[i].edges[votes])
		}
	}
	c.edges, c.Overlaps = slices.Concat(parts...), overlaps(counts)
	return c, nil
}

// countGene counts the votes from one gene. Networks is room for each other gene's, and is left zero.
func (b *Ballot) countGene(c *count, gene int32, votes []end, minVotes int, networks []uint64) {
	for _, v := range votes {
		networks[v.to] |= 1 << b.voters[v.voter].network
	}
	networks[gene] = 0
	var kept []end
	for _, v := range votes {
		if bits.OnesCount64(networks[v.to]) >= max(1, minVotes) {
			kept = append(kept, v)
		}
	}
	slices.SortFunc(kept, func(x, y end) int { return strings.Compare(b.genes[x.to], b.genes[y.to]) })
	for i, v := range kept {
		edges := &c.edges[bits.OnesCount64(networks[v.to])]
		if miRNAs := b.voters[v.voter].miRNAs; i == 0 || kept[i-1].to != v.to {
			*edges = append(*edges, agreed{gene, v.to, networks[v.to], miRNAs})
		} else if miRNAs != "" {
			(*edges)[len(*edges)-1].miRNAs += "," + miRNAs
		}
	}
	for _, v := range votes {
		if networks[v.to] != 0 {
			c.overlaps[networks[v.to]]++
			networks[v.to] = 0
		}
	}
}

func overlaps(counts []count) (all []Overlap) {
	total := map[uint64]int{}
	for i := range counts {
		for networks, edges := range counts[i].overlaps {
			total[networks] += edges
		}
	}
	for networks, edges := range total {
		all = append(all, Overlap{members(networks), edges})
	}
	slices.SortFunc(all, func(x, y Overlap) int { return cmp.Or(y.Edges-x.Edges, slices.Compare(x.Networks, y.Networks)) })
	return all
}
