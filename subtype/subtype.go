// Package subtype gives each sample the subtype of its nearest centroid, as PAM50
// does (Parker et al. 2009) and as genefu's intrinsic.cluster.predict computes it.
package subtype

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

// LeastGenes is the number of genes that a call needs.
const LeastGenes = 4

// Scaling is how each gene is put on the centroids' scale, across the cohort.
type Scaling string

// The scalings, under genefu's names.
const (
	Robust Scaling = "robust" // its 2.5% and 97.5% quantiles become -1 and 1
	Scale  Scaling = "scale"  // mean 0 and standard deviation 1
	None   Scaling = "none"   // for values that are already centred
)

// Options are the settings of Classify.
type Options struct{ Standardise Scaling }

// DefaultOptions returns genefu's robust model, which the LMSM paper uses.
func DefaultOptions() Options { return Options{Standardise: Robust} }

// Check returns an error if an option is out of range.
func (o Options) Check() error {
	if !slices.Contains([]Scaling{Robust, Scale, None}, o.Standardise) {
		return fmt.Errorf("standardise %q is not known: choose robust, scale or none", o.Standardise)
	}
	return nil
}

// Call is the subtype of one sample.
type Call struct {
	Subtype      string    // the first of any that tie; empty if there is no call
	Correlations []float64 // Spearman's, with each centroid
	Best, Margin float64   // the highest of those, and its lead over the next
	Genes        int       // that the call rests on
	Note         string    // why there is no call
}

// Classify calls the subtype of each sample. The rows of m give the expression of
// each centroid gene, as Match finds them. A value may be NaN, and is then left out.
// Unless the scaling is None, a call depends on the other samples of the cohort.
func Classify(ctx context.Context, m *expr.Matrix, rows []int, c *Centroids, o Options) ([]Call, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if len(rows) != len(c.Genes) {
		return nil, fmt.Errorf("subtype: %d rows for %d centroid genes", len(rows), len(c.Genes))
	}
	scaled := matrix.FromRows(slices.Repeat([][]float64{unknown(len(m.Samples))}, len(rows)))
	err := parallel.For(ctx, len(rows), func(g int) error {
		if rows[g] >= 0 {
			o.Standardise.apply(scaled.Row(g), m.Values.Row(rows[g]))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return parallel.Map(ctx, len(m.Samples), func(i int) (Call, error) { return c.nearest(scaled.Col(i)), nil })
}

// apply writes the scaled values of a gene to dst, unless they have no spread.
func (s Scaling) apply(dst, values []float64) {
	centre, spread := 0.0, 1.0
	switch known := known(values); s {
	case Robust:
		slices.Sort(known)
		low, high := stats.Quantile(known, 0.025), stats.Quantile(known, 0.975)
		centre, spread = (low+high)/2, (high-low)/2
	case Scale:
		centre, spread = stats.Standardise(known)
	case None:
	}
	if spread > 0 {
		for i, v := range values {
			dst[i] = (v - centre) / spread
		}
	}
}

func (c *Centroids) nearest(sample []float64) Call {
	genes := slices.DeleteFunc(stats.Indices(len(sample)), func(g int) bool { return math.IsNaN(sample[g]) })
	sample = stats.Pick(sample, genes)
	call := Call{Correlations: unknown(len(c.Subtypes)), Best: math.NaN(), Margin: math.NaN(), Genes: len(genes)}
	switch {
	case len(genes) < LeastGenes:
		call.Note = fmt.Sprintf("fewer than %d centroid genes are measured and vary", LeastGenes)
	case stats.Constant(sample):
		call.Note = "all centroid genes have the same value"
	default:
		for s := range c.Subtypes {
			call.Correlations[s] = corr.Spearman(sample, stats.Pick(c.Values.Col(s), genes))
		}
		order := stats.OrderDown(call.Correlations)
		call.Subtype, call.Best = c.Subtypes[order[0]], call.Correlations[order[0]]
		call.Margin = call.Best - call.Correlations[order[1]]
	}
	return call
}

func known(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

func unknown(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
