package cerna

import (
	"cmp"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

// A gene of a pair takes part with its samples as they are, or shuffled.
type version int

const (
	geneA version = iota
	geneB
	shuffledA
	shuffledB
)

// dependence measures how a gene depends on a miRNA, given the other gene.
// It holds scratch space, so each goroutine has its own.
type dependence interface {
	// load takes up a pair.
	load(a, b int32, miRNAs []int32)
	// shuffle puts the samples of both genes in a new order.
	shuffle(order []int32)
	// measure sets a value for each miRNA.
	measure(values []float64, target, modulator version)
}

// newDependence returns a maker of the method's dependence.
func (s *search) newDependence() func() dependence {
	if s.Method == Hermes {
		return s.newInformation()
	}
	return s.newPartialCorrelation()
}

// information is the dependence of Hermes: conditional mutual information.
type information struct {
	*estimator
	geneRanks, miRNARanks [][]int32

	pair     [2]int32
	versions [4]intervals
	miRNAs   []intervals
}

func (s *search) newInformation() func() dependence {
	genes, miRNAs := make([][]int32, len(s.Genes)), make([][]int32, len(s.miRNAs))
	for g, name := range s.Genes {
		if len(s.binders[g]) > 0 {
			genes[g] = s.ranks(s.genes.Row(g), name)
		}
	}
	for m, name := range s.miRNAs {
		miRNAs[m] = s.ranks(s.regulators.Row(m), name)
	}
	return func() dependence {
		return &information{estimator: newEstimator(s.genes.Cols), geneRanks: genes, miRNARanks: miRNAs}
	}
}

// ranks numbers the samples from 0 by rising value. Ties fall at random: in the
// order of the samples, as published, they make any two genes with many zeros dependent.
func (s *search) ranks(x []float64, name string) []int32 {
	order, ranks := stats.IndicesOf[int32](len(x)), make([]int32, len(x))
	if !s.AsPublished {
		random.Shuffle(random.New(s.Seed, "ties", name), order)
	}
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(x[i], x[j]) })
	for rank, i := range order {
		ranks[i] = int32(rank)
	}
	return ranks
}

func (d *information) load(a, b int32, miRNAs []int32) {
	order := stats.IndicesOf[int32](len(d.leafAt))
	d.pair, d.miRNAs = [2]int32{a, b}, slices.Grow(d.miRNAs[:0], len(miRNAs))[:len(miRNAs)]
	d.arrange(d.versions[geneA:], order)
	for j, m := range miRNAs {
		d.miRNAs[j] = d.sort(d.miRNAs[j], d.miRNARanks[m], order)
	}
}

func (d *information) shuffle(order []int32) { d.arrange(d.versions[shuffledA:], order) }

func (d *information) arrange(versions []intervals, order []int32) {
	for i, gene := range d.pair {
		versions[i] = d.sort(versions[i], d.geneRanks[gene], order)
	}
}

func (d *information) measure(values []float64, target, modulator version) {
	for j, miRNA := range d.miRNAs {
		values[j] = d.cmi(d.versions[target], miRNA, d.versions[modulator])
	}
}

// partialCorrelation is the dependence of PPC: the shrunk partial correlation.
// Unless as published, the plain one, shrunk alike, is taken from it.
type partialCorrelation struct {
	*search
	miRNASquares matrix.Dense
	shared       []int32
	versions     [4]profile
}

// profile is a gene's unit row and its squares, with their products with those of each miRNA.
type profile struct{ row, squares, cors, fourths []float64 }

func (s *search) newPartialCorrelation() func() dependence {
	squares := squared(s.regulators)
	return func() dependence { return &partialCorrelation{search: s, miRNASquares: squares} }
}

func (d *partialCorrelation) load(a, b int32, miRNAs []int32) {
	d.shared = miRNAs
	order := stats.IndicesOf[int32](d.genes.Cols)
	d.arrange(&d.versions[geneA], d.gene(a), order)
	d.arrange(&d.versions[geneB], d.gene(b), order)
}

func (d *partialCorrelation) shuffle(order []int32) {
	d.arrange(&d.versions[shuffledA], d.versions[geneA].row, order)
	d.arrange(&d.versions[shuffledB], d.versions[geneB].row, order)
}

func (d *partialCorrelation) arrange(p *profile, row []float64, order []int32) {
	if p.row == nil {
		p.row, p.squares = make([]float64, len(row)), make([]float64, len(row))
	}
	for i, sample := range order {
		p.row[i], p.squares[i] = row[sample], row[sample]*row[sample]
	}
	p.cors, p.fourths = p.cors[:0], p.fourths[:0]
	for _, m := range d.shared {
		p.cors = append(p.cors, matrix.Dot(p.row, d.miRNA(m)))
		p.fourths = append(p.fourths, matrix.Dot(p.squares, d.miRNASquares.Row(int(m))))
	}
}

func (d *partialCorrelation) measure(values []float64, target, modulator version) {
	x, z := &d.versions[target], &d.versions[modulator]
	xz, fourth := matrix.Dot(x.row, z.row), matrix.Dot(x.squares, z.squares)
	for j := range d.shared {
		xm, zm := x.cors[j], z.cors[j]
		keep := 1 - shrinkage(xz*xz+xm*xm+zm*zm, fourth+x.fourths[j]+z.fourths[j], len(x.row))
		if values[j] = corr.Partial(keep*xm, keep*xz, keep*zm); math.IsNaN(values[j]) || math.IsInf(values[j], 0) {
			values[j] = 0 // the modulator leaves nothing to correlate
		}
		if !d.AsPublished {
			values[j] -= keep * xm
		}
	}
}
