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
	names := b.genes.Names
	byName, ranks := stats.IndicesOf[int32](len(names)), make([]int32, len(names))
	slices.SortFunc(byName, func(x, y int32) int { return strings.Compare(names[x], names[y]) })
	c := &Consensus{genes: make([]string, len(names))}
	for rank, gene := range byName {
		c.genes[rank], ranks[gene] = names[gene], int32(rank)
	}
	lists, err := parallel.Map(ctx, len(b.voters), func(network int) ([][]vote, error) { return b.voters[network].byGene(ranks), nil })
	if err != nil {
		return nil, err
	}
	counts := make([]count, (len(names)+blockGenes-1)/blockGenes)
	err = parallel.With(ctx, len(counts), func() []uint64 { return make([]uint64, len(names)) }, func(networks []uint64, i int) error {
		counts[i].overlaps = map[uint64]int{}
		for gene := i * blockGenes; gene < min((i+1)*blockGenes, len(names)); gene++ {
			b.countGene(&counts[i], int32(gene), lists, minVotes, networks)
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
func (b *Ballot) countGene(c *count, gene int32, lists [][][]vote, minVotes int, networks []uint64) {
	for network, votes := range lists {
		for _, v := range votes[gene] {
			networks[v.to] |= 1 << network
		}
	}
	networks[gene] = 0
	var kept []agreed // one for each vote
	for network, votes := range lists {
		for _, v := range votes[gene] {
			if bits.OnesCount64(networks[v.to]) >= max(1, minVotes) {
				kept = append(kept, agreed{gene, v.to, networks[v.to], b.voters[network].miRNAsOf(v)})
			}
		}
	}
	slices.SortFunc(kept, func(x, y agreed) int { return cmp.Compare(x.b, y.b) })
	for i, e := range kept {
		if edges := &c.edges[bits.OnesCount64(e.networks)]; i == 0 || kept[i-1].b != e.b {
			*edges = append(*edges, e)
		} else if e.miRNAs != "" {
			(*edges)[len(*edges)-1].miRNAs += "," + e.miRNAs
		}
	}
	for _, votes := range lists {
		for _, v := range votes[gene] {
			if networks[v.to] != 0 {
				c.overlaps[networks[v.to]]++
				networks[v.to] = 0
			}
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
