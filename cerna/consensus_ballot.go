package cerna

import (
	"context"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// MaxVoters is the most networks that a Ballot takes.
const MaxVoters = 64

// Ballot collects the edges of several networks, whichever gene comes first.
// The zero value is ready to use.
type Ballot struct {
	genes   []string
	numbers map[string]int32 // one more than the position in genes
	voters  []voter
	votes   [][]vote
	// waiting edges have their genes looked up together, on all threads, since that takes most of the time.
	waiting []namedVote
}

// voter is a network with the miRNAs that it names for an edge.
type voter struct {
	network int
	miRNAs  string
}

// vote is an edge, from the gene whose name comes first.
type vote struct {
	from int32
	end
}

type end struct{ to, voter int32 }

type namedVote struct {
	a, b  string
	voter int32
}

// Add counts an edge of a network, which is numbered from 0, with its miRNAs joined by commas.
// A network that repeats an edge votes once, and a gene has no edge with itself.
func (b *Ballot) Add(network int, geneA, geneB, miRNAs string) {
	if v := (voter{network, miRNAs}); len(b.voters) == 0 || b.voters[len(b.voters)-1] != v {
		b.voters = append(b.voters, v)
	}
	if b.waiting = append(b.waiting, namedVote{geneA, geneB, int32(len(b.voters) - 1)}); len(b.waiting) == 1<<16 {
		b.number()
	}
}

// Genes returns the genes of the edges so far.
func (b *Ballot) Genes() []string {
	b.number()
	return slices.Clip(b.genes)
}

// number turns the waiting edges into votes.
func (b *Ballot) number() {
	votes := make([]vote, len(b.waiting))
	_ = parallel.Blocks(context.Background(), len(votes), 1024, func(from, to int) error {
		for i := from; i < to; i++ {
			w := &b.waiting[i]
			w.a, w.b = min(w.a, w.b), max(w.a, w.b)
			votes[i] = vote{b.numbers[w.a] - 1, end{b.numbers[w.b] - 1, w.voter}}
		}
		return nil // so the loop cannot fail
	})
	for i, v := range votes {
		if v.from < 0 || v.to < 0 {
			votes[i].from, votes[i].to = b.enter(b.waiting[i].a), b.enter(b.waiting[i].b)
		}
	}
	b.votes, b.waiting = append(b.votes, votes), b.waiting[:0]
}

// enter returns the position of a gene, which may be new.
func (b *Ballot) enter(gene string) int32 {
	if b.numbers == nil {
		b.numbers = map[string]int32{}
	}
	if b.numbers[gene] == 0 {
		b.genes = append(b.genes, gene)
		b.numbers[gene] = int32(len(b.genes))
	}
	return b.numbers[gene] - 1
}

// byGene returns the votes from each gene, by a counting sort.
func (b *Ballot) byGene() [][]end {
	counts, total := make([]int, len(b.genes)), 0
	for _, votes := range b.votes {
		for _, v := range votes {
			counts[v.from]++
		}
		total += len(votes)
	}
	lists, room := make([][]end, len(counts)), make([]end, total)
	for gene, count := range counts {
		lists[gene], room = room[:0], room[count:]
	}
	for _, votes := range b.votes {
		for _, v := range votes {
			lists[v.from] = append(lists[v.from], v.end)
		}
	}
	return lists
}
