package cerna

import (
	"slices"

	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/intern"
)

// MaxVoters is the most networks that a Ballot takes.
const MaxVoters = 64

// Ballot collects the edges of several networks, whichever gene comes first.
// The zero value is ready to use.
type Ballot struct {
	genes  intern.Table
	voters []voter
}

// voter is a network.
type voter struct {
	genes  []int32 // as positions in the ballot's
	edges  []graph.Edge
	miRNAs []string
}

// vote is one of a network's edges, from the gene whose name comes first.
type vote struct{ to, edge int32 }

// Add counts the next network, and keeps its slices. The ends of its edges are positions in genes.
// MiRNAs is nil, or has those of each edge, joined by commas.
// A network that repeats an edge votes once, and a gene has no edge with itself.
func (b *Ballot) Add(genes []string, edges []graph.Edge, miRNAs []string) {
	b.voters = append(b.voters, voter{b.genes.AppendNumbers(nil, genes), edges, miRNAs})
}

// Genes returns the genes of the networks so far.
func (b *Ballot) Genes() []string { return slices.Clip(b.genes.Names) }

// byGene returns the votes from each gene, by a counting sort. It numbers the ballot's genes by their ranks.
func (v voter) byGene(ranks []int32) [][]vote {
	own, next := make([]int32, len(v.genes)), make([]int, len(ranks))
	for i, gene := range v.genes {
		own[i] = ranks[gene]
	}
	for _, e := range v.edges {
		next[min(own[e.A], own[e.B])]++
	}
	lists, all, at := make([][]vote, len(ranks)), make([]vote, len(v.edges)), 0
	for gene, count := range next {
		lists[gene], next[gene], at = all[at:at+count], at, at+count
	}
	for i, e := range v.edges {
		from, to := min(own[e.A], own[e.B]), max(own[e.A], own[e.B])
		all[next[from]] = vote{to, int32(i)}
		next[from]++
	}
	return lists
}

func (v voter) miRNAsOf(e vote) string {
	if v.miRNAs == nil {
		return ""
	}
	return v.miRNAs[e.edge]
}
