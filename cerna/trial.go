package cerna

import (
	"math"
	"slices"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

const (
	mostDraws = 100
	// shuffleLevel is the p-value that the shuffles of a pair must reach.
	shuffleLevel = 0.05
)

// A null is a way to shuffle the samples. It gives the target and the modulator for each direction of a pair.
type null [2]struct{ target, modulator version }

var (
	unshuffled        = null{{geneA, geneB}, {geneB, geneA}}
	modulatorShuffled = null{{geneA, shuffledB}, {geneB, shuffledA}}
	miRNAsShuffled    = null{{shuffledA, shuffledB}, {shuffledB, shuffledA}} // which is to shuffle both genes alike
)

// trial tests one pair after another by shuffling.
type trial struct {
	*search
	dependence
	orders [][]int32 // of the samples, one for each draw
	// ofModulator and ofMiRNAs hold the dependences under each null. Row 0 is that
	// of the data, and each draw adds one. A column is a triplet: a direction and a miRNA.
	ofModulator, ofMiRNAs matrix.Dense
}

// shuffledOrders returns the orders of the samples that every pair is tried in.
func (s *search) shuffledOrders() [][]int32 {
	orders := make([][]int32, mostDraws)
	for i := range orders {
		orders[i] = stats.IndicesOf[int32](s.genes.Cols)
		random.Shuffle(random.Nth(s.Seed, i, "competition"), orders[i])
	}
	return orders
}

func (t *trial) begin(e Edge, miRNAs []int32) {
	t.load(e.A, e.B, miRNAs)
	for _, values := range []*matrix.Dense{&t.ofModulator, &t.ofMiRNAs} {
		*values = matrix.Dense{Cols: 2 * len(miRNAs), Stride: 2 * len(miRNAs), Data: values.Data[:0]}
		t.record(values, unshuffled)
	}
}

// record adds a row of dependences to values.
func (t *trial) record(values *matrix.Dense, n null) {
	values.Rows++
	values.Data = slices.Grow(values.Data, values.Cols)[:values.Rows*values.Cols]
	row, half := values.Row(values.Rows-1), values.Cols/2
	t.measure(row[:half], n[0].target, n[0].modulator)
	t.measure(row[half:], n[1].target, n[1].modulator)
}

// drawUpTo shuffles until there have been so many draws.
func (t *trial) drawUpTo(draws int) {
	for t.ofModulator.Rows <= draws {
		t.shuffle(t.orders[t.ofModulator.Rows-1])
		if t.record(&t.ofModulator, modulatorShuffled); !t.AsPublished {
			t.record(&t.ofMiRNAs, miRNAsShuffled)
		}
	}
}

// test returns the larger of the p-values under the two nulls, and stops early where the
// outcome is plain. For Hermes a modulator may also lower the information, as it does when one miRNA drives both genes.
func (t *trial) test() (p float64) {
	for _, draws := range []int{20, 40, mostDraws} {
		t.drawUpTo(draws)
		p = max(combinedP(t.ofModulator, t.Method == Hermes), combinedP(t.ofMiRNAs, false))
		hopeless := p*float64(draws+1) > shuffleLevel*(mostDraws+1) // too many draws have reached the data already
		if hopeless || p < shuffleLevel/2 {
			break
		}
	}
	return p
}

// combinedP returns the share of the rows that are as extreme as row 0. A row's statistic
// is the sum of its squared standard scores: those above 0, or all of them if twoSided.
func combinedP(values matrix.Dense, twoSided bool) float64 {
	statistics, triplets := make([]float64, values.Rows), values.T()
	for j := range triplets.Rows {
		mean, variance := stats.MeanVariance(triplets.Row(j))
		for i, v := range triplets.Row(j) {
			if v -= mean; !twoSided {
				v = (v + math.Abs(v)) / 2 // max(v, 0), with no branch
			}
			statistics[i] += v * v / max(variance, redundant)
		}
	}
	return float64(reaching(statistics, statistics[0]*(1-1e-9))) / float64(values.Rows)
}

func reaching(values []float64, bar float64) (count int) {
	for _, v := range values {
		if v >= bar {
			count++
		}
	}
	return count
}

// change returns the mean distance of the data's dependences from those with the modulator shuffled.
func (t *trial) change() (sum float64) {
	triplets := t.ofModulator.T()
	for j := range triplets.Rows {
		values := triplets.Row(j)
		sum += math.Abs(values[0] - stats.Mean(values[1:]))
	}
	return sum / float64(triplets.Rows)
}

// publishedTest gives each triplet a p-value by shuffling the modulator, and
// returns the least of Fisher's combinations of the j smallest. That is not itself
// a p-value: with 20 shared miRNAs it is below 0.01 for most pairs of pure noise.
func (t *trial) publishedTest() float64 {
	t.drawUpTo(mostDraws)
	triplets := t.ofModulator.T()
	hits := make([]int, triplets.Rows)
	for j := range hits {
		hits[j] = reaching(triplets.Row(j)[1:], triplets.At(j, 0))
	}
	slices.Sort(hits)
	p, fisher := 1.0, 0.0
	for j, count := range hits {
		fisher -= 2 * math.Log(float64(max(count, 1))/mostDraws)
		p = min(p, dist.ChiSquareUpper(fisher, float64(2*j+2)))
	}
	return p
}
