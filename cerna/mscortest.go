package cerna

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/internal/kernel"
)

// mscorTest tests whether the mscor of the pair that it was last given is above 0.
type mscorTest struct {
	partial
	other  partial // given other miRNAs
	shared []int32
	e, f   []float64 // what the miRNAs leave of the genes
	starts []int
}

func (s *search) newMScorTest() *mscorTest {
	e, f := make([]float64, s.genes.Cols), make([]float64, s.genes.Cols)
	return &mscorTest{partial: partial{search: s}, other: partial{search: s}, e: e, f: f}
}

// p refers mscor, over its standard error, to Student's t on n-m-3 degrees of freedom.
//
// A pair that the variance for normal data rules out needs no more work. For the others
// the variance is raised to its empirical twin, which allows for heavy tails, and mscor is
// lowered to its held-out value, which allows for miRNAs that the filter kept by chance.
// It must also hold with the miRNAs that the filter may have missed: some of those that
// repress both genes can have an mscor above 0 where all of them together have none.
func (t *mscorTest) p() float64 {
	df := t.df()
	if df < 1 {
		return math.NaN()
	}
	score := t.score(t.pcor, 0)
	if score >= t.hopeless {
		heldOut, empirical := t.bySample()
		score = min(t.score(max(t.pcor, heldOut), empirical), t.scoreWithSuspects(empirical))
	}
	return dist.TUpperQuick(score, df)
}

func (p *partial) df() float64 { return float64(p.samples - p.rank - 3) }

// score returns the mscor that a partial correlation gives, over its standard error.
//
// With r the correlation, q the fit's own partial correlation, and a and b the standard
// deviations left in the genes, Pearson and Filon's covariance of two correlations
// gives normal data the variance
//
//	((1-r²)² + (1-q²)² - 2(1-q²)(ab - rq(a²+b²)/2)) / (n-m-3)
func (p *partial) score(pcor, leastVariance float64) float64 {
	r, q, a, b := p.edge.Cor, p.pcor, p.sdA, p.sdB
	variance := (1-r*r)*(1-r*r) + (1-q*q)*(1-q*q) - 2*(1-q*q)*(a*b-r*q*(a*a+b*b)/2)
	return (r - pcor) * math.Sqrt(p.df()/max(variance, leastVariance, redundant))
}

// scoreWithSuspects returns the score given the pair's suspects too, or infinity if it has none.
func (t *mscorTest) scoreWithSuspects(leastVariance float64) float64 {
	if t.Selection == nil || t.Triplets {
		return math.Inf(1)
	}
	if t.shared = t.suspects.of(append(t.shared[:0], t.miRNAs...), t.edge); len(t.shared) == len(t.miRNAs) {
		return math.Inf(1)
	}
	if !t.other.given(t.edge, t.shared, 0) || t.other.df() < 1 {
		return 0 // which gives no evidence
	}
	return t.other.score(t.other.pcor, leastVariance)
}

// bySample takes out of each sample the miRNAs that the filter chose without it.
// It returns the correlation of what is left, and the mean square of the samples'
// influence on mscor. For standardised x and y, that on r is xy - r(x²+y²)/2.
func (t *mscorTest) bySample() (pcor, variance float64) {
	x, y := t.gene(t.edge.A), t.gene(t.edge.B)
	var ee, ef, ff float64
	t.solve()
	for _, fold := range t.folds {
		fit := &t.partial
		if t.shared = fold.regulators.Shared(t.shared[:0], t.edge.A, t.edge.B); t.Triplets {
			t.shared = slices.DeleteFunc(t.shared, func(m int32) bool { return m != t.miRNAs[0] })
		}
		if !slices.Equal(t.shared, t.miRNAs) {
			if fit = &t.other; !fit.given(t.edge, t.shared, 0) {
				return t.edge.Cor, 0 // which gives no evidence
			}
			fit.solve()
		}
		t.starts = t.starts[:0]
		for _, m := range t.shared {
			t.starts = append(t.starts, int(m)*t.regulators.Stride+fold.from)
		}
		m, i := len(t.shared), fold.from
		a, ab, b := kernel.Residuals(t.e[i:fold.to], t.f[i:], x[i:], y[i:], t.regulators.Data, t.starts, fit.factor.Row(m), fit.factor.Row(m+1))
		ee, ef, ff = ee+a, ef+ab, ff+b
	}
	scale := 1 / math.Sqrt(ee*ff)
	pcor = ef * scale
	return pcor, kernel.Influence(t.e, t.f, x, y, -t.edge.Cor/2, pcor/(2*ee), -scale, pcor/(2*ff)) * float64(len(t.Cohort.Genes.Samples))
}

// hopelessT returns a t below which no pair can be significant, on any degrees of freedom.
func (o Options) hopelessT() float64 {
	if o.All || o.MaxPAdj >= 0.5 {
		return math.Inf(-1)
	}
	return distuv.UnitNormal.Quantile(1 - max(o.MaxPAdj, 0.05))
}
