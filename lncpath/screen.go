package lncpath

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

const (
	mostLandmarks = 2048
	// The root of a count of landmarks has a standard error of at most 0.5.
	rootMargin = 1.25
	// roundingMargin covers what rounding in a panel does to an enrichment score.
	roundingMargin = 0.003
)

// screen spares the walk from random sets that plainly score below the queries.
//
// A score needs the steady state at the pathway's genes, and their ranks. The
// screen has the first from a panel. It takes a rank to be the best that is
// plausible, given how many landmarks lie above the gene. These are a sample of
// the coding genes, even over their degrees. So the work before the first draw is
// a fixed number of walks, and that of a draw does not grow with the network.
type screen struct {
	*Analysis
	panel    *panel  // of the pathways' genes
	bestRank []int32 // for each number of landmarks above a gene
}

// newScreen returns a screen for some pathways.
func (a *Analysis) newScreen(ctx context.Context, pathways []int) (s *screen, err error) {
	members, genes := stats.Distinct(slices.Concat(stats.Pick(a.members, pathways)...)), len(a.walk.genes)
	job := words.Sprintf("following %d genes of promising pathways from %d lncRNAs", len(members), len(a.walk.lncRNAs))
	if err := memory.Check(a.bytes(len(members)), job, "give fewer gene sets"); err != nil {
		return nil, err
	}
	landmarks := make([]int32, min(genes, mostLandmarks))
	spacing := float64(genes) / float64(len(landmarks))
	if a.landmarks == nil {
		for i := range landmarks {
			landmarks[i] = int32((float64(i) + 0.5) * spacing)
		}
		if a.landmarks, err = a.walk.newPanel(ctx, landmarks); err != nil {
			return nil, err
		}
	}
	s = &screen{Analysis: a, bestRank: make([]int32, len(landmarks)+1)}
	for above := range s.bestRank {
		root := max(0, math.Sqrt(float64(above))-rootMargin)
		s.bestRank[above] = int32(root * root * spacing)
	}
	s.panel, err = a.walk.newPanel(ctx, members)
	return s, err
}

// bytes returns the memory for the workers' walks, and for a screen of so many members.
func (a *Analysis) bytes(members int) int {
	return parallel.Workers()*a.walk.bytes() + 2*len(a.walk.lncRNAs)*(min(len(a.walk.genes), mostLandmarks)+members)
}

// score fills a round. A set that passes for any pathway is walked. Its scores
// stay within their bounds, so that none depends on why it passed.
func (s *screen) score(ctx context.Context, sets []sources, r round) error {
	if err := s.bound(ctx, sets, r); err != nil {
		return err
	}
	var passed []int
	for draw := range sets {
		for slot, bar := range r.bars {
			if r.es.At(draw, slot) >= bar {
				passed = append(passed, draw)
				break
			}
		}
	}
	walked, err := s.roughScores(ctx, stats.Pick(sets, passed), r.pathways, func(int) {})
	for i, draw := range passed {
		for slot, es := range walked.Row(i) {
			r.es.Set(draw, slot, min(es, r.es.At(draw, slot)))
		}
	}
	return err
}

// bound fills a round with scores that the true ones hardly ever exceed.
func (s *screen) bound(ctx context.Context, sets []sources, r round) error {
	columns := make([][]int32, len(r.pathways))
	for slot, pathway := range r.pathways {
		for _, gene := range s.members[pathway] {
			column, _ := slices.BinarySearch(s.panel.genes, gene)
			columns[slot] = append(columns[slot], int32(column))
		}
	}
	newScorer := func() *roughScorer { return newRoughScorer(columns, len(s.walk.genes)) }
	return parallel.With(ctx, r.blocks(), newScorer, func(scorer *roughScorer, block int) error {
		atLandmarks, atMembers := s.landmarks.mixer(), s.panel.mixer()
		for draw, end := r.rows(block); draw < end; draw++ {
			p, es := atMembers(sets[draw]), r.es.Row(draw)
			scorer.count(atLandmarks(sets[draw]), p)
			var above int32
			for bin, through := range &scorer.ranked {
				scorer.ranked[bin], above = s.bestRank[above], through
			}
			scorer.score(es, p)
			for slot := range es {
				es[slot] += roundingMargin
			}
		}
		return nil
	})
}

// panel holds the steady state at a few genes for the walk from each lncRNA.
type panel struct {
	genes  []int32 // rising positions in walk.genes
	width  int     // of a lncRNA's row in states
	states []kernel.BFloat16
}

// newPanel walks from the genes, not from the lncRNAs. The network is undirected,
// so p/degree at one node for the walk from another is the same either way.
func (w *walk) newPanel(ctx context.Context, genes []int32) (*panel, error) {
	width := (len(genes) + kernel.MixUnit - 1) / kernel.MixUnit * kernel.MixUnit
	p := &panel{genes, width, make([]kernel.BFloat16, len(w.lncRNAs)*width)}
	err := parallel.Blocks(ctx, len(genes), kernel.Lanes[float32](), func(from, to int) error {
		rows, degrees := make([]int32, to-from), make([]float32, to-from)
		for lane, gene := range genes[from:to] {
			rows[lane] = int32(len(w.lncRNAs)) + gene
			degrees[lane] = float32(w.degrees[rows[lane]])
		}
		room := w.rough.solve(alone(rows))
		defer w.rough.rooms.Put(room)
		for lncRNA := range w.lncRNAs {
			x, states := room.x.Row(lncRNA), p.states[lncRNA*width+from:]
			for lane, degree := range degrees {
				states[lane] = kernel.ToBFloat16(x[lane] * degree)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// mixer returns a function that gives the steady state of a set until its next
// call. The walk is linear, so that is the weighted mean of its members'.
func (p *panel) mixer() func(sources) []float32 {
	var weights []float32
	var rows [][]kernel.BFloat16
	mean := make([]float32, p.width)
	return func(set sources) []float32 {
		weights, rows = weights[:0], rows[:0]
		for _, one := range set {
			weights, rows = append(weights, float32(one.weight)), append(rows, p.states[int(one.row)*p.width:][:p.width])
		}
		kernel.Mix(mean, weights, rows)
		return mean[:len(p.genes)]
	}
}
