package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
)

// noise says how a cohort departs from independent, normal samples.
type noise struct {
	heavy      bool // every draw is from Student's t on 3 degrees of freedom
	uneven     bool // all values of a sample share a scale: multivariate t on 5 degrees of freedom
	zeros      bool // four in five values of each lncRNA, and half of each miRNA's, are below detection
	confounded bool // one factor raises the genes and the hazard, and lowers the miRNAs
	adjusted   bool // that factor, or the tissue of real data, is a covariate
	idle       bool // the covariates are three that act on nothing
	paired     bool // samples come two from a patient, and the patient is the covariate
	real       bool // expression is real, and shuffled
}

// The kinds of noise.
var (
	heavyTails   = scenario{name: "heavy tails", noise: noise{heavy: true}}
	noisySamples = scenario{name: "noisy samples", noise: noise{uneven: true}}
	zeroInflated = scenario{name: "zero-inflated lncRNAs", noise: noise{zeros: true}}
	covariate    = scenario{name: "confounder, as a covariate", noise: noise{confounded: true, adjusted: true}}
	confounder   = scenario{name: "confounder, not given", noise: noise{confounded: true}, limit: true, effort: effort{samples: []int{100}}}
	shuffled     = scenario{name: "real data, shuffled", noise: noise{real: true}}
	inTissue     = scenario{name: "real data, shuffled in tissues", noise: noise{real: true, adjusted: true}}
)

// under returns a scenario under each of some kinds of noise.
func (s scenario) under(noises ...scenario) (all []scenario) {
	for _, n := range noises {
		n.truth, n.size = s.truth, s.size
		if s.name != "" {
			n.name = s.name + "; " + n.name
		}
		all = append(all, n)
	}
	return all
}

// fill draws values of variance 1.
func (t trial) fill(x []float64) []float64 {
	random.Normal(t.rng, x)
	if t.noise.heavy {
		for i := range x {
			x[i] *= studentScale(t.rng, 3)
		}
	}
	return x
}

func (t trial) factor() []float64 { return t.fill(make([]float64, t.samples)) }

func studentScale(rng *rand.Rand, df int) float64 {
	squares := 0.0
	for range df {
		z := rng.NormFloat64()
		squares += z * z
	}
	return math.Sqrt(float64(df-2) / squares)
}

// blend gives x a correlation of r with an independent factor, and keeps its variance of 1.
func blend(x []float64, r float64, factor []float64) []float64 {
	floats.Scale(math.Sqrt(1-r*r), x)
	matrix.Axpy(r, factor, x)
	return x
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

// newCohort draws independent values. Each item has some lncRNAs and then some mRNAs.
func (t trial) newCohort(items, lncRNAs, mRNAs, miRNAs int) *expr.Cohort {
	draw := func(prefix string, rows int) *expr.Matrix {
		values := matrix.Wrap(rows, t.samples, t.fill(make([]float64, rows*t.samples)))
		return &expr.Matrix{Genes: numbered(prefix, rows), Samples: numbered("sample", t.samples), Values: values}
	}
	return &expr.Cohort{Genes: draw("gene", items*(lncRNAs+mRNAs)), MiRNAs: draw("miR", miRNAs), Classes: slices.Repeat(classes(lncRNAs, mRNAs), items)}
}

func classes(lncRNAs, mRNAs int) []expr.Class {
	return slices.Concat(slices.Repeat([]expr.Class{expr.LncRNA}, lncRNAs), slices.Repeat([]expr.Class{expr.MRNA}, mRNAs))
}

// distort applies the trial's noise to a cohort that has its truth, and regresses
// out any covariates. It returns the confounder, which is all zeros if there is none.
func (t trial) distort(ctx context.Context, c *expr.Cohort) (confounder []float64, err error) {
	confounder, scale := make([]float64, t.samples), slices.Repeat([]float64{1}, t.samples)
	if t.noise.confounded {
		t.fill(confounder)
	}
	if t.noise.uneven {
		for i := range scale {
			scale[i] = studentScale(t.rng, 5)
		}
	}
	change := func(row []float64, loading, detection float64, censored bool) {
		floats.Mul(row, scale)
		matrix.Axpy(loading, confounder, row)
		if censored {
			for i, v := range row {
				row[i] = 3 * max(v-detection, 0)
			}
		}
	}
	for g, class := range c.Classes {
		change(c.Genes.Values.Row(g), 0.7, 0.84, t.noise.zeros && class == expr.LncRNA)
	}
	for m := range c.MiRNAs.Genes {
		change(c.MiRNAs.Values.Row(m), -0.7, 0, t.noise.zeros)
	}
	if !t.noise.adjusted {
		return confounder, nil
	}
	switch {
	case t.noise.confounded:
		c.Covariates = []expr.Column{column(confounder), column(t.factor()), column(t.factor())}
	case t.noise.idle:
		c.Covariates = []expr.Column{column(t.factor()), column(t.factor()), column(t.factor())}
	case t.noise.paired:
		c.Covariates = []expr.Column{{Cells: slices.Repeat(numbered("patient", (t.samples+1)/2), 2)[:t.samples]}}
	default:
		c.Covariates = []expr.Column{tissues(t.samples)}
	}
	design := expr.NewDesign(c.Covariates)
	if c.Genes, err = c.Genes.Adjust(ctx, design); err == nil {
		c.MiRNAs, err = c.MiRNAs.Adjust(ctx, design)
	}
	return confounder, err
}

func column(values []float64) (c expr.Column) {
	for _, v := range values {
		c.Cells = append(c.Cells, strconv.FormatFloat(v, 'g', -1, 64))
	}
	return c
}

// tissues are those of real data that is shuffled within them: tumours and normals in turn.
func tissues(samples int) expr.Column {
	return expr.Column{Cells: slices.Repeat([]string{"tumour", "normal"}, samples)[:samples]}
}
