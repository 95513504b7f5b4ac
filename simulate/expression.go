package simulate

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

const (
	subtypeShift   = 2.5  // of a module's miRNAs, in standard deviations
	miRNACohesion  = 0.8  // correlation of two miRNAs of a module
	mediatedShare  = 0.95 // of what the genes of a sponge module have in common
	weakFactors    = 3    // that the genes outside the modules follow
	weakShare      = 0.2  // the most of a gene's variance that one explains
	strengthSpread = 0.15 // between the genes of a module, relative to their mean
)

// A drive is a signal of variance 1, and the range of shares that it has in a gene's variance.
type drive struct {
	signal      []float64
	least, most float64
}

func (w *world) drawExpression(ctx context.Context) error {
	rng := random.New(w.Seed, "simulate", "factors")
	noise := func() []float64 { return random.Normal(rng, make([]float64, w.Samples)) }
	w.subtypeOf = stats.Folds(rng, make([]int, w.Samples), w.Subtypes)

	drives := map[string]drive{}
	for k, module := range slices.Concat(w.Truth.Modules, w.Truth.Decoys) {
		miRNALevel := noise()
		for i, subtype := range w.subtypeOf {
			if w.subtypes[subtype] == module.Subtype {
				miRNALevel[i] -= subtypeShift
			}
		}
		stats.Standardise(miRNALevel)
		repression := make([]float64, w.Samples)
		for _, miRNA := range module.MiRNAs {
			level := blend(noise(), miRNALevel, miRNACohesion)
			drives[miRNA] = drive{level, 1, 1}
			matrix.Axpy(-1, level, repression)
		}
		stats.Standardise(repression)
		activity := noise()
		if k < w.Modules {
			blend(activity, repression, mediatedShare)
		}
		w.activity = append(w.activity, activity)
		for _, gene := range module.Genes() {
			drives[gene] = drive{activity, w.Strength * (1 - strengthSpread), w.Strength * (1 + strengthSpread)}
		}
	}

	weak := make([]drive, weakFactors)
	for k := range weak {
		weak[k] = drive{noise(), 0, weakShare}
	}
	genes, genesErr := w.measure(ctx, slices.Concat(w.lncRNAs, w.mRNAs), drives, weak)
	miRNAs, miRNAsErr := w.measure(ctx, w.miRNAs, drives, []drive{{noise(), 0, 0}})
	classes := append(slices.Repeat([]expr.Class{expr.LncRNA}, w.LncRNAs), slices.Repeat([]expr.Class{expr.MRNA}, w.MRNAs)...)
	w.Cohort = &expr.Cohort{Genes: genes, Classes: classes, MiRNAs: miRNAs}
	return cmp.Or(genesErr, miRNAsErr)
}

// measure draws log2 expression. A gene without a drive of its own follows one of the others.
func (w *world) measure(ctx context.Context, genes []string, own map[string]drive, others []drive) (*expr.Matrix, error) {
	m := &expr.Matrix{Genes: genes, Samples: w.samples, Values: matrix.New(len(genes), w.Samples)}
	return m, parallel.For(ctx, len(genes), func(g int) error {
		rng := random.New(w.Seed, "simulate", genes[g])
		d, ok := own[genes[g]]
		if !ok {
			d = others[g%len(others)]
		}
		row := blend(random.Normal(rng, m.Values.Row(g)), d.signal, between(rng, d.least, d.most))
		mean, sd := between(rng, 5, 11), between(rng, 0.8, 1.3)
		for i, v := range row {
			row[i] = math.Round((mean+sd*v)*1e4) / 1e4
		}
		return nil
	})
}

// blend gives a signal a share of the variance of noise, in place.
func blend(noise, signal []float64, share float64) []float64 {
	a, b := math.Sqrt(1-share), math.Sqrt(share)
	for i, v := range signal {
		noise[i] = a*noise[i] + b*v
	}
	return noise
}

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// drawTargets lets each module's miRNAs bind its genes, and adds predictions that
// are false. As in real tables, those come from a minority of the miRNAs.
func (w *world) drawTargets() {
	modules := slices.Concat(w.Truth.Modules, w.Truth.Decoys)
	for _, module := range modules {
		for _, gene := range module.Genes() {
			for _, miRNA := range module.MiRNAs {
				w.Targets = append(w.Targets, target.Pair{MiRNA: miRNA, Gene: gene})
			}
		}
	}
	inert := w.miRNAs[len(modules)*miRNAsPerModule:]
	inert = slices.Clone(inert[:min(len(inert), max(len(inert)/3, 3*w.Candidates))])
	rng := random.New(w.Seed, "simulate", "targets")
	for _, gene := range w.Cohort.Genes.Genes {
		for _, miRNA := range random.Choose(rng, inert, w.Candidates) {
			w.Targets = append(w.Targets, target.Pair{MiRNA: miRNA, Gene: gene})
		}
	}
}
