package lncpath

import (
	"context"
	"math"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

const (
	// Every pathway gets the paper's number of draws. After that, draws go on until
	// enoughHits have scored as high as the query (Besag and Clifford 1991).
	leastDraws = 1000
	enoughHits = 30

	blockDraws = 32    // draws that share a random stream
	roundDraws = 16384 // the most between two looks at the tallies
)

// Chance compares an enrichment score with those of one null.
type Chance struct {
	P, PAdj float64
	StdErr  float64 // Monte Carlo error of P; 0 if the null was enumerated
	Draws   int
	// NES is the score over the null's mean, and Z its distance from that in standard
	// deviations. Of a null that is drawn, they use the first 1,000 draws.
	NES, Z float64
}

// untested stands for a null that was not drawn.
var untested = Chance{math.NaN(), math.NaN(), math.NaN(), 0, math.NaN(), math.NaN()}

// tally follows the test of one pathway for one query.
type tally struct {
	stats.Tally
	observed, sum, squares float64
}

func (t *tally) add(es float64) {
	if t.Add(es >= t.observed); t.Draws <= leastDraws {
		t.sum, t.squares = t.sum+es, t.squares+es*es
	}
}

func (t *tally) settled() bool { return t.Draws >= leastDraws && t.Hits >= enoughHits }

func (t *tally) chance() Chance {
	n := float64(min(t.Draws, leastDraws))
	mean := t.sum / n
	return Chance{P: t.P(), StdErr: t.StdErr(), Draws: t.Draws}.against(t.observed, mean, math.Sqrt((t.squares-n*mean*mean)/(n-1)))
}

func (c Chance) against(es, mean, sd float64) Chance {
	c.NES, c.Z = math.NaN(), math.NaN()
	if mean > 0 {
		c.NES = es / mean
	}
	if sd > 1e-6 {
		c.Z = (es - mean) / sd
	}
	return c
}

// round is some consecutive draws of a null, for the pathways that are still open.
type round struct {
	first    int // block
	pathways []int
	// After the first leastDraws, a score need not be right if it is rightly below
	// its pathway's bar, the least score that it is compared with.
	bars []float64
	es   matrix.Dense // to be filled: a row for each draw, and a column for each pathway
}

func (r round) blocks() int { return (r.es.Rows + blockDraws - 1) / blockDraws }

// rows returns the range of es that one of the round's blocks fills.
func (r round) rows(block int) (from, to int) {
	return block * blockDraws, min((block+1)*blockDraws, r.es.Rows)
}

// sequential tests some queries against the same draws. Observed has a row of
// enrichment scores for each query.
func sequential(ctx context.Context, observed matrix.Dense, most int, draw func(round) error) ([][]Chance, error) {
	tallies := make([][]tally, observed.Cols) // by pathway, then query
	for pathway := range tallies {
		for _, es := range observed.Col(pathway) {
			tallies[pathway] = append(tallies[pathway], tally{observed: es})
		}
	}
	for done := 0; done < most; {
		r := round{first: done / blockDraws}
		for pathway := range tallies {
			if bar := barOf(tallies[pathway]); !math.IsInf(bar, 1) {
				r.pathways, r.bars = append(r.pathways, pathway), append(r.bars, bar)
			}
		}
		if r.pathways == nil {
			break
		}
		blocks := (min(max(leastDraws, done/2), roundDraws) + blockDraws - 1) / blockDraws
		r.es = matrix.New(min(blocks*blockDraws, most-done), len(r.pathways))
		if err := draw(r); err != nil {
			return nil, err
		}
		if err := r.addTo(ctx, tallies); err != nil {
			return nil, err
		}
		done += r.es.Rows
	}
	chances := make([][]Chance, observed.Rows)
	for _, ofPathway := range tallies {
		for q, t := range ofPathway {
			chances[q] = append(chances[q], t.chance())
		}
	}
	return chances, nil
}

// barOf returns the least score whose test is not settled, or +Inf.
func barOf(tallies []tally) float64 {
	bar := math.Inf(1)
	for _, t := range tallies {
		if !t.settled() {
			bar = min(bar, t.observed)
		}
	}
	return bar
}

func (r round) addTo(ctx context.Context, tallies [][]tally) error {
	return parallel.For(ctx, len(r.pathways), func(slot int) error {
		scores, ofPathway := r.es.Col(slot), tallies[r.pathways[slot]]
		for q := range ofPathway {
			for t, draw := &ofPathway[q], 0; draw < len(scores) && !t.settled(); draw++ {
				t.add(scores[draw])
			}
		}
		return nil
	})
}
