package lncpath

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/stats"
)

// Link is a pair of genes, with the evidence for an edge between them.
type Link struct {
	A, B int32 // positions in Evidence.Genes; A < B
	// Positive and Negative count the data sets in which the genes are co-expressed with that sign.
	Positive, Negative int32
	Interacts          bool // whether their proteins do
}

// Support returns the number of data sets that agree on a sign.
func (l Link) Support() int { return int(max(l.Positive, l.Negative)) }

// Sign returns the sign that most data sets gave, or 0 if there is none.
func (l Link) Sign() int { return int(max(-1, min(l.Positive-l.Negative, 1))) }

// Evidence holds every pair of genes that is co-expressed in some data set or interacts.
type Evidence struct {
	Genes []string // sorted
	Links []Link   // sorted
}

// Integrate joins the results of Coexpression with protein interactions.
func Integrate(ctx context.Context, coexpressed []*graph.Graph, interactions [][2]string) (*Evidence, error) {
	var proteins graph.Builder
	for _, pair := range interactions {
		proteins.Add(pair[0], pair[1], 0)
	}
	networks := append(slices.Clone(coexpressed), proteins.Graph())
	var all intern.Table
	for _, g := range networks {
		for _, name := range g.Names {
			all.Number(name)
		}
	}
	genes := stats.Distinct(all.Names)
	index := expr.NewIndex(genes)
	voters, err := parallel.Map(ctx, len(networks), func(i int) (voter, error) {
		genes, _ := index.Find(networks[i].Names)
		return voter{networks[i], genes}, nil
	})
	if err != nil {
		return nil, err
	}
	links, err := parallel.Map(ctx, len(genes), func(gene int) ([]Link, error) { return linksFrom(gene, voters), nil })
	return &Evidence{genes, slices.Concat(links...)}, err
}

// voter is a network with the position of each node among all genes. Those rise.
type voter struct {
	*graph.Graph
	genes []int
}

// linksFrom returns the links from a gene to later ones.
func linksFrom(gene int, voters []voter) (links []Link) {
	// A vote is the other gene and then two bits for the sign of the weight, which is 0 for an interaction.
	var votes []int
	for _, v := range voters {
		if node, ok := slices.BinarySearch(v.genes, gene); ok {
			for k, other := range v.Neighbours(node) {
				if int(other) > node {
					votes = append(votes, v.genes[other]<<2|(1+cmp.Compare(v.Weights(node)[k], 0)))
				}
			}
		}
	}
	slices.Sort(votes)
	for i, vote := range votes {
		if i == 0 || vote>>2 != votes[i-1]>>2 {
			links = append(links, Link{A: int32(gene), B: int32(vote >> 2)})
		}
		switch link := &links[len(links)-1]; vote & 3 {
		case 0:
			link.Negative++
		case 1:
			link.Interacts = true
		default:
			link.Positive++
		}
	}
	return links
}

// Edges returns the paper's network: the pairs that interact or have enough support.
func (e *Evidence) Edges(minSupport int) []Link {
	return e.where(func(l Link) bool { return l.Interacts || l.Support() >= minSupport })
}

// Coexpressed returns the pairs that have enough support.
func (e *Evidence) Coexpressed(minSupport int) []Link {
	return e.where(func(l Link) bool { return l.Support() >= minSupport })
}

func (e *Evidence) where(keep func(Link) bool) (links []Link) {
	for _, l := range e.Links {
		if keep(l) {
			links = append(links, l)
		}
	}
	return links
}

// Shape describes the degrees of a network.
type Shape struct {
	Nodes   int   // that have an edge
	Degrees []int // of each gene
	Counts  []int // the genes of each degree
	// Gamma and R2 are those of the power law P(k) ∝ k^-Gamma, fitted by least
	// squares on logarithms. They are NaN if under three degrees occur.
	Gamma, R2 float64
}

// Shape returns the shape of the network that some of the links make.
func (e *Evidence) Shape(links []Link) Shape {
	s := Shape{Degrees: make([]int, len(e.Genes)), Counts: []int{0}, Gamma: math.NaN(), R2: math.NaN()}
	for _, l := range links {
		s.Degrees[l.A]++
		s.Degrees[l.B]++
	}
	for _, degree := range s.Degrees {
		s.Counts = append(s.Counts, make([]int, max(0, degree+1-len(s.Counts)))...)
		s.Counts[degree]++
	}
	var x, y []float64
	for degree, genes := range s.Counts {
		if degree > 0 && genes > 0 {
			s.Nodes += genes
			x, y = append(x, math.Log(float64(degree))), append(y, math.Log(float64(genes)))
		}
	}
	if len(x) >= 3 {
		intercept, slope := stat.LinearRegression(x, y, nil, false)
		s.Gamma, s.R2 = -slope, stat.RSquared(x, y, nil, intercept, slope)
	}
	return s
}
