package target

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/stats"
)

// Merged is the distinct pairs of several sources.
type Merged struct {
	MiRNAs, Genes []string // sorted
	Votes         []Vote   // sorted by miRNA and gene
	Sources       [][]int  // combinations of sources, each in rising order
}

// Vote is a pair with the sources that have it, as positions in the lists of a [Merged].
type Vote struct{ MiRNA, Gene, Sources int32 }

// Merge returns the distinct pairs of several tables, with the tables that have each.
func Merge(ctx context.Context, tables []Table) (*Merged, error) {
	var miRNAs, genes intern.Table
	var mentions [][]uint64 // of each miRNA: a gene above a source
	total := 0
	for source, table := range tables {
		var m int32
		for i, pair := range table {
			if i == 0 || pair.MiRNA != table[i-1].MiRNA {
				if m = miRNAs.Number(pair.MiRNA); int(m) == len(mentions) {
					mentions = append(mentions, nil)
				}
			}
			mentions[m] = append(mentions[m], uint64(genes.Number(pair.Gene))<<32|uint64(source))
		}
		total += len(table)
	}
	miRNAOrder, geneOrder, rank := alphabetical(miRNAs.Names), alphabetical(genes.Names), make([]uint64, len(genes.Names))
	for k, gene := range geneOrder {
		rank[gene] = uint64(k)
	}
	err := parallel.For(ctx, len(mentions), func(m int) error {
		for i, mention := range mentions[m] {
			mentions[m][i] = rank[mention>>32]<<32 | uint64(uint32(mention))
		}
		slices.Sort(mentions[m])
		mentions[m] = slices.Compact(mentions[m])
		return nil
	})
	if err != nil {
		return nil, err
	}
	merged := &Merged{MiRNAs: stats.Pick(miRNAs.Names, miRNAOrder), Genes: stats.Pick(genes.Names, geneOrder), Votes: make([]Vote, 0, total)}
	merged.vote(stats.Pick(mentions, miRNAOrder))
	return merged, nil
}

func alphabetical(names []string) []int {
	order := stats.Indices(len(names))
	slices.SortFunc(order, func(i, j int) int { return strings.Compare(names[i], names[j]) })
	return order
}

// vote makes one vote of all the mentions of a pair, which are neighbours.
func (m *Merged) vote(mentions [][]uint64) {
	m.Sources = [][]int{nil}
	joined := map[uint64]int32{} // the combination that a source makes of another
	for miRNA, list := range mentions {
		for i, mention := range list {
			if i == 0 || mention>>32 != list[i-1]>>32 {
				m.Votes = append(m.Votes, Vote{MiRNA: int32(miRNA), Gene: int32(mention >> 32)})
			}
			v, source := &m.Votes[len(m.Votes)-1], uint32(mention)
			step := uint64(v.Sources)<<32 | uint64(source)
			next, known := joined[step]
			if !known {
				next = int32(len(m.Sources))
				joined[step], m.Sources = next, append(m.Sources, append(slices.Clone(m.Sources[v.Sources]), int(source)))
			}
			v.Sources = next
		}
	}
}

// Table returns the pairs by name.
func (m *Merged) Table() Table {
	table := make(Table, len(m.Votes))
	for i, v := range m.Votes {
		table[i] = Pair{m.MiRNAs[v.MiRNA], m.Genes[v.Gene]}
	}
	return table
}

// Overlap is the number of pairs that some sources have, and no other does.
type Overlap struct {
	Sources []int
	Pairs   int
	ByClass [3]int // of the pair's gene
}

// Overlaps returns the exclusive overlaps that are not empty, as an UpSet plot
// shows them: the largest first. It takes the class of each of the genes.
func (m *Merged) Overlaps(classes []expr.Class) []Overlap {
	overlaps := make([]Overlap, len(m.Sources))
	for k, sources := range m.Sources {
		overlaps[k].Sources = sources
	}
	for _, v := range m.Votes {
		overlaps[v.Sources].Pairs++
		overlaps[v.Sources].ByClass[classes[v.Gene]]++
	}
	overlaps = slices.DeleteFunc(overlaps, func(o Overlap) bool { return o.Pairs == 0 })
	slices.SortFunc(overlaps, func(x, y Overlap) int { return cmp.Or(y.Pairs-x.Pairs, slices.Compare(x.Sources, y.Sources)) })
	return overlaps
}
