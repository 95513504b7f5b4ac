package cerna

import (
	"context"
	"math"
	"sync"
)

// sponge tests each correlated pair that shares a regulator for an mscor above 0.
//
// The filter and MinCor choose pairs on the same samples, and favour those whose
// mscor is high by chance. So the correction counts every pair that shares a target.
func (s *search) sponge(ctx context.Context) error {
	pValue := (*mscorTest).p
	if s.AsPublished {
		pValue = s.publishedTest(ctx)
	} else if s.Selection != nil {
		s.suspects = s.findSuspects()
	}
	err := s.scan(ctx, "Testing pairs of genes", s.Shard, func() judge {
		fit := s.newMScorTest()
		test := func(e Edge, miRNAs []int32) Edge {
			if e.Shared = int32(len(miRNAs)); e.Shared > 0 && fit.given(e, miRNAs, 0) {
				e.PCor, e.Weight, e.P = fit.pcor, e.Cor-fit.pcor, pValue(fit)
			}
			return e
		}
		var shared []int32
		return func(edges []Edge, p pair, counts *Counts) []Edge {
			candidates := s.targets.Count(p.a, p.b)
			if candidates == 0 {
				return edges
			}
			if counts.Family++; s.Triplets {
				counts.Family += candidates - 1
			}
			if counts.Sharing++; p.cor < s.MinCor {
				return edges
			}
			counts.Correlated++
			e := newEdge(p.a, p.b, p.cor)
			if shared = s.basis.Shared(shared[:0], p.a, p.b); !s.Triplets || len(shared) == 0 {
				return append(edges, test(e, shared))
			}
			for i := range shared {
				e.Triplet = shared[i]
				edges = append(edges, test(e, shared[i:i+1]))
			}
			return edges
		}
	}, (*tally).add)
	s.correctFor(s.Counts.Family)
	return err
}

// SPONGE tabulates its null for correlations of 0.2, 0.3, ..., 0.9 and 1 to 8 miRNAs.
const (
	nullCors, nullMiRNAs = 8, 8
	nullDraws            = 100_000
)

// cellOf returns the cell of that table that is nearest to a pair.
func cellOf(cor float64, miRNAs int) int {
	k := min(max(int(math.Ceil(10*math.Abs(cor)-0.5))-2, 0), nullCors-1)
	return k*nullMiRNAs + min(miRNAs, nullMiRNAs) - 1
}

// publishedTest returns SPONGE's p-values, and makes each cell a family of its own.
func (s *search) publishedTest(ctx context.Context) func(*mscorTest) float64 {
	s.correctByCell()
	nulls := make([]func() (Null, error), nullCors*nullMiRNAs)
	for cell := range nulls {
		nulls[cell] = sync.OnceValues(func() (Null, error) {
			return SimulateNull(context.WithoutCancel(ctx), s.samples, float64(cell/nullMiRNAs+2)/10, cell%nullMiRNAs+1, nullDraws, s.Seed)
		})
	}
	return func(fit *mscorTest) float64 {
		null, _ := nulls[cellOf(fit.edge.Cor, len(fit.miRNAs))]() // MinSamples are enough for any cell
		return null.P(fit.edge.Cor - fit.pcor)
	}
}

func (t *tally) correctByCell() {
	t.Families = make([]ledger, nullCors*nullMiRNAs)
	t.familyOf = func(e Edge) int {
		if math.IsNaN(e.P) {
			return -1
		}
		return cellOf(e.Cor, int(e.Shared))
	}
}
