package cerna

import (
	"context"
	"math"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

// competition is the methods Hermes and PPC: does each gene of a pair change how
// the other depends on their shared miRNAs? An edge weighs the mean size of that change.
//
// A hundred shuffles cannot give the small p-values that a correction for many pairs
// asks for. So, unless as published, a pair's p-value is that of the screen, provided
// that its shuffles reach shuffleLevel. If they do not, it is the larger of the two.
func (s *search) competition(ctx context.Context) error {
	pairs, err := s.sharingPairs(ctx)
	if err != nil {
		return err
	}
	newScreen, err := s.newScreen(ctx)
	if err != nil {
		return err
	}
	newDependence, orders := s.newDependence(), s.shuffledOrders()
	newTest := func() func(Edge) Edge {
		screen, t := newScreen(), &trial{search: s, dependence: newDependence(), orders: orders}
		return func(e Edge) Edge {
			miRNAs := s.targets.Shared(nil, e.A, e.B)
			if s.AsPublished {
				t.begin(e, miRNAs)
				e.P = t.publishedTest()
				e.Weight = t.change()
			} else if e.P = screen(e, miRNAs); s.All && !math.IsNaN(e.P) || s.significant(e.P) {
				t.begin(e, miRNAs)
				if p := t.test(); p > shuffleLevel {
					e.P = max(e.P, p)
				}
				e.Weight = t.change()
			}
			return e
		}
	}
	tested, err := mapWith(ctx, "Shuffling samples", s.Shard.Of(len(pairs)), newTest, func(test func(Edge) Edge, i int) (Edge, error) {
		return test(pairs[i]), nil
	})
	s.add(tested)
	return err
}

// A screen tests in closed form for the two ways in which genes can compete: an mscor
// above 0 and, for Hermes, a correlation that depends on the level of a miRNA.
// Shuffles alone also reject where miRNAs regulate both genes but couple them no further.
// It holds scratch space, so each goroutine has its own.
type screen func(e Edge, miRNAs []int32) float64

func (s *search) newScreen(ctx context.Context) (func() screen, error) {
	padded := *s
	err := padded.prepareMScor(ctx)
	var genes, miRNAs matrix.Dense
	if s.Method == Hermes {
		genes, miRNAs = centredRanks(s.genes), centredRanks(s.regulators)
	}
	return func() screen {
		t := padded.newMScorTest()
		return func(e Edge, shared []int32) float64 {
			p := math.NaN()
			if t.given(e, shared, 0) {
				p = t.p()
			}
			if s.Method != Hermes {
				return p
			}
			if math.IsNaN(p) {
				p = 1
			}
			return min(2*p, 2*modulationP(genes.Row(int(e.A)), genes.Row(int(e.B)), miRNAs, shared), 1)
		}
	}, err
}

func centredRanks(m matrix.Dense) matrix.Dense {
	ranks := matrix.New(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(ranks.Row(i), corr.Normalise(stats.Ranks(m.Row(i))))
	}
	return ranks
}

// modulationP tests whether the product of two genes and any one of some miRNAs
// has a mean other than 0, with Bonferroni's correction.
func modulationP(x, y []float64, miRNAs matrix.Dense, shared []int32) float64 {
	var largest float64
	for _, m := range shared {
		var sum, squares float64
		for i, z := range miRNAs.Row(int(m)) {
			product := x[i] * y[i] * z
			sum, squares = sum+product, squares+product*product
		}
		if squares > 0 {
			largest = max(largest, sum*sum/squares)
		}
	}
	return float64(len(shared)) * dist.ChiSquareUpper(largest, 1)
}
