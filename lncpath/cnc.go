package lncpath

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

const (
	// LeastSamples is the size of the smallest data set that the paper uses.
	LeastSamples = 6
	// ManyDatasets is the number from which the paper's rule for co-expression
	// applies. With fewer, it would leave lncRNAs next to no edges.
	ManyDatasets = 3

	leastPartners = 5  // on either side of a gene, with few data sets
	stripeRows    = 64 // genes whose correlations a worker holds at once
)

// NetworkOptions are the settings for building a network.
type NetworkOptions struct {
	MinFPKM     float64 // a gene's mean on the linear scale is above this; 0 keeps every gene
	TopVariance float64 // share of the genes that vary enough
	TopPartners float64 // share of a gene's correlations, at either end, that may be edges
	MaxPAdj     float64
	// MinSupport is the number of data sets that must agree on an edge.
	// 0 means ManyDatasets if there are that many, and otherwise 1.
	MinSupport int
	// AsPublished takes variances and correlations on the linear scale, where one outlier can decide them.
	AsPublished bool
}

// DefaultNetworkOptions returns the paper's settings.
func DefaultNetworkOptions() NetworkOptions {
	return NetworkOptions{MinFPKM: 1, TopVariance: 0.75, TopPartners: 0.001, MaxPAdj: 0.01}
}

// Check reports a setting that is out of range for a number of data sets.
func (o NetworkOptions) Check(datasets int) error {
	switch {
	case !(o.MinFPKM >= 0):
		return fmt.Errorf("min-fpkm is %g: give 0 or more", o.MinFPKM)
	case !(o.TopVariance > 0 && o.TopVariance <= 1):
		return fmt.Errorf("top-variance is %g: give a share above 0 and at most 1", o.TopVariance)
	case !(o.TopPartners > 0 && o.TopPartners <= 0.5):
		return fmt.Errorf("top-partners is %g: give a share above 0 and at most 0.5", o.TopPartners)
	case !(o.MaxPAdj > 0 && o.MaxPAdj <= 1):
		return fmt.Errorf("max-padj is %g: give a rate above 0 and at most 1", o.MaxPAdj)
	case o.MinSupport < 0 || o.MinSupport > datasets:
		return fmt.Errorf("min-support is %d: give a number from 1 to that of the data sets, %d", o.MinSupport, datasets)
	}
	return nil
}

// Support returns the number of data sets that must agree on an edge.
func (o NetworkOptions) Support(datasets int) int {
	if datasets < ManyDatasets {
		return cmp.Or(o.MinSupport, 1)
	}
	return cmp.Or(o.MinSupport, ManyDatasets)
}

// Dataset is one study's expression on a log2 scale.
type Dataset struct {
	Measured *expr.Matrix
	// Adjusted, if set, is the same with covariates regressed out, and is what gets correlated.
	Adjusted *expr.Matrix
}

// Coexpression returns the co-expressed pairs of one of a number of data sets.
// The nodes are the genes that are expressed and vary, and a weight is a
// correlation. A pair is co-expressed if, for either gene, its correlation is among
// the highest or lowest, and significant:
//
//   - among ManyDatasets or more, by the paper's test. Each gene's z = atanh(r) are
//     standardised, and their two-sided normal p is multiplied by their number.
//   - among fewer, by Student's test, allowing for heavy tails, with BH over all pairs.
func Coexpression(ctx context.Context, d Dataset, datasets int, o NetworkOptions) (*graph.Graph, error) {
	if err := o.Check(datasets); err != nil {
		return nil, err
	}
	m := cmp.Or(d.Adjusted, d.Measured)
	samples := m.FreeSamples()
	if samples < LeastSamples {
		return nil, fmt.Errorf("%d samples, less any covariates, are too few to correlate: at least %d are needed", samples, LeastSamples)
	}
	names, unit, err := o.variedGenes(ctx, d.Measured, m)
	if err != nil {
		return nil, err
	}
	if len(names) < 3 {
		return graph.New(names, nil), nil
	}
	partners := int(math.Ceil(o.TopPartners * float64(len(names)-1)))
	test := outliers(len(names), o.MaxPAdj)
	if datasets < ManyDatasets {
		partners, test = max(partners, leastPartners), hopeful(samples, o.MaxPAdj)
	}
	edges, err := extremePairs(ctx, unit, partners, test)
	if err != nil {
		return nil, err
	}
	if datasets < ManyDatasets {
		return significant(ctx, graph.New(names, edges), unit, samples, o.MaxPAdj)
	}
	return graph.New(names, edges), nil
}

// variedGenes returns the genes that pass both filters, by name, with rows whose products are correlations.
func (o NetworkOptions) variedGenes(ctx context.Context, measured, adjusted *expr.Matrix) ([]string, matrix.Of[float32], error) {
	genes, samples := adjusted.Values.Rows, adjusted.Values.Cols
	variances, unfit, unit := make([]float64, genes), make([]bool, genes), matrix.NewOf[float32](genes, samples)
	added := 1.0 // before the logarithm, unless a value is negative
	if slices.ContainsFunc(measured.Values.Data, func(v float64) bool { return v < 0 }) {
		added = 0
	}
	err := parallel.Blocks(ctx, genes, 256, func(from, to int) error {
		var x []float64
		for i := from; i < to; i++ {
			x = linear(append(x[:0], measured.Values.Row(i)...))
			low := o.MinFPKM > 0 && stats.Mean(x)-added <= o.MinFPKM
			if x = append(x[:0], adjusted.Values.Row(i)...); o.AsPublished {
				linear(x)
			}
			_, variances[i] = stats.MeanVariance(x)
			unfit[i] = low || stats.Constant(x)
			for j, v := range corr.Normalise(x) {
				unit.Set(i, j, float32(v))
			}
		}
		return nil
	})
	rows := stats.OrderDown(variances)[:int(math.Ceil(o.TopVariance*float64(genes)))]
	rows = slices.DeleteFunc(rows, func(i int) bool { return unfit[i] })
	slices.SortFunc(rows, func(i, j int) int { return strings.Compare(measured.Genes[i], measured.Genes[j]) })
	return stats.Pick(measured.Genes, rows), unit.PickRows(rows), err
}

// linear undoes log2 in place.
func linear(x []float64) []float64 {
	for i, v := range x {
		x[i] = math.Exp2(v)
	}
	return x
}

// extremePairs returns each gene's partners at both ends of its correlations, if
// they lie outside the test's range. It never holds more than a stripe of them.
func extremePairs(ctx context.Context, unit matrix.Of[float32], partners int, test judge) ([]graph.Edge, error) {
	n, packed := unit.Rows, matrix.PackT(unit)
	task := progress.Start(ctx, "Correlating genes", n)
	defer task.Done()
	stripes := make([][]graph.Edge, (n+stripeRows-1)/stripeRows)
	newStripe := func() matrix.Of[float32] { return matrix.NewOf[float32](stripeRows, n) }
	err := parallel.With(ctx, len(stripes), newStripe, func(stripe matrix.Of[float32], s int) error {
		first := s * stripeRows
		stripe = stripe.SliceRows(0, min(stripeRows, n-first))
		packed.Mul(stripe, unit.SliceRows(first, first+stripe.Rows))
		for i := range stripe.Rows {
			gene, r := first+i, stripe.Row(i)
			r[gene] = 0
			low, high := test(r)
			for _, partner := range extremes(r, low, high, partners) {
				stripes[s] = append(stripes[s], graph.Edge{A: int32(gene), B: partner, Weight: float64(r[partner])})
			}
		}
		task.Add(stripe.Rows)
		return nil
	})
	return slices.Concat(stripes...), err
}
