package cerna

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/target"
)

// A control is a cohort of pairs of genes with a known truth, in which every miRNA may bind every gene.
type control struct {
	truth                  string
	samples, miRNAs, pairs int
}

// truths draw the population of a pair. Only "planted" has an mscor above 0. Its k
// is taken as the partial correlation, which is also the plain one if mscor is 0.
var truths = map[string]func(rng *rand.Rand) population{
	"unrelated": func(rng *rand.Rand) population { return population{k: 0.2 + 0.6*rng.Float64(), cos: 1} },
	"separate":  func(*rand.Rand) population { return population{k: 0.1, a: 0.7, b: 0.7} },
	"spread": func(*rand.Rand) population {
		return population{k: 0.4 * 0.8 / (1 - 0.6*math.Sqrt(0.84)), a: 0.4, b: 0.8, cos: 1}
	},
	"planted": func(*rand.Rand) population { return population{k: 0.1, a: 0.75, b: 0.75, cos: 1} },
}

// draw returns a cohort whose Regulators are all the targets. A quarter of the
// miRNAs may repress both genes of a pair, and another quarter only the second.
func (c control) draw(seed int) Data {
	rng := random.Nth(1, seed, fmt.Sprint(c))
	genes, miRNAs := named("gene", 2*c.pairs, c.samples), named("miR", c.miRNAs, c.samples)
	random.Normal(rng, genes.Values.Data)
	random.Normal(rng, miRNAs.Values.Data)
	data := Data{Cohort: &expr.Cohort{Genes: genes, MiRNAs: miRNAs}}
	for i := range c.pairs {
		p, x, y := truths[c.truth](rng), genes.Values.Row(2*i), genes.Values.Row(2*i+1)
		floats.Scale(math.Sqrt(1-p.k*p.k), y)
		matrix.Axpy(p.k, x, y)
		floats.Scale(math.Sqrt(1-p.a*p.a), x)
		floats.Scale(math.Sqrt(1-p.b*p.b), y)
		order, active := rng.Perm(c.miRNAs), max(c.miRNAs/4, 1)
		for j, m := range order[:min(2*active, c.miRNAs)] {
			level, scale := miRNAs.Values.Row(m), -1/math.Sqrt(float64(active))
			if j < active {
				matrix.Axpy(scale*p.a, level, x)
				matrix.Axpy(scale*p.b*p.cos, level, y)
			} else {
				matrix.Axpy(scale*p.b*math.Sqrt(1-p.cos*p.cos), level, y)
			}
		}
		data.Pairs = append(data.Pairs, [2]string(genes.Genes[2*i:]))
	}
	for _, gene := range genes.Genes {
		for _, miRNA := range miRNAs.Genes {
			data.Targets = append(data.Targets, target.Pair{MiRNA: miRNA, Gene: gene})
		}
	}
	data.Regulators = slices.Clone(data.Targets)
	return data
}

func named(prefix string, rows, samples int) *expr.Matrix {
	m := &expr.Matrix{Samples: make([]string, samples), Values: matrix.New(rows, samples)}
	for i := range rows {
		m.Genes = append(m.Genes, fmt.Sprint(prefix, i))
	}
	return m
}
