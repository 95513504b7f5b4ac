package effects

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/classifier"
	"github.com/spicule-bio/spicule/stats"
)

// Standard is what new samples are measured against.
type Standard string

// The standards.
const (
	ByModel  Standard = "model"  // the training cohort: each sample stands alone
	ByCohort Standard = "cohort" // each other, as in the paper: for another platform
)

// LeastCohort is the fewest samples that can be standardised among themselves.
const LeastCohort = 10

// PredictOptions are the settings of Predict.
type PredictOptions struct {
	Standardise Standard
	MinCoverage float64 // the least share of the model's genes that must be measured
}

// DefaultPredictOptions returns settings under which one sample is enough.
func DefaultPredictOptions() PredictOptions {
	return PredictOptions{Standardise: ByModel, MinCoverage: 0.5}
}

// Check returns an error if an option is out of range.
func (o PredictOptions) Check() error {
	switch {
	case o.Standardise != ByModel && o.Standardise != ByCohort:
		return fmt.Errorf("standardise %q is not known: choose model or cohort", o.Standardise)
	case !(o.MinCoverage > 0 && o.MinCoverage <= 1):
		return errors.New("min-coverage must be above 0 and at most 1")
	}
	return nil
}

// Prediction holds the calls for some samples.
type Prediction struct {
	Scores        *expr.Matrix // NaN for a module with no measured gene, which counts as average
	Coverage      []enrich.Coverage
	Samples       []Call
	Probabilities matrix.Dense // a row for each sample; NaN if it has no call
	// Shift is the Distance of the samples' mean. It is small for a cohort like the training one.
	Shift float64
}

// Call is the verdict on one sample.
type Call struct {
	Class    int    // a position in Classes, or -1
	Withheld string // why there is no class
	// GeneShare is the share of the modules' genes that are measured.
	GeneShare float64
	// Distance is the mean distance of its genes from their training means, in
	// standard deviations. It is near 0.8 for a sample like the training ones.
	Distance float64
}

// Predict scores and classifies new samples. By default a sample's scores and call do
// not depend on the others, and a value that is NaN counts as the gene's training
// mean. A sample gets no call if too few of its genes are measured, or if it is
// plainly not on the training scale. If that is so for most, Predict fails.
func (m *Model) Predict(ctx context.Context, genes *expr.Matrix, o PredictOptions) (*Prediction, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.Standardise == ByCohort && len(genes.Samples) < LeastCohort {
		return nil, fmt.Errorf("%s cannot be standardised as a cohort, which takes at least %d: leave out --standardise, and give others from the same platform as --reference",
			words.Count(len(genes.Samples), "sample"), LeastCohort)
	}
	p := &Prediction{}
	_, p.Coverage = enrich.Measured(genes.Genes, m.sets(), enrich.Options{MinSize: 1})
	err := m.screen(p, genes, o)
	if err != nil {
		return nil, err
	}
	genes = withMeans(m.Reference, genes)
	reference, scaling := m.Reference, m.Scaling
	if o.Standardise == ByCohort {
		if reference, err = refit(ctx, reference, genes); err != nil {
			return nil, err
		}
	}
	if p.Scores, err = reference.Score(ctx, genes, m.sets()); err != nil {
		return nil, err
	}
	if o.Standardise == ByCohort {
		scaling = fitScaling(p.Scores.Values)
	}
	p.Probabilities = m.Classifier.Probabilities(scaling.apply(p.Scores.Values))
	for j, class := range classifier.Calls(p.Probabilities) {
		if p.Samples[j].Withheld != "" {
			class = -1
			copy(p.Probabilities.Row(j), slices.Repeat([]float64{math.NaN()}, len(m.Classes)))
		}
		p.Samples[j].Class = class
	}
	return p, nil
}

// Adapt returns the model for another platform: it measures each sample against a cohort
// from that platform, whose classes need not be known but should be mixed as in training.
func (m *Model) Adapt(ctx context.Context, cohort *expr.Matrix, minCoverage float64) (*Model, error) {
	if len(cohort.Samples) < LeastCohort {
		return nil, fmt.Errorf("a reference takes at least %d samples, and this has %d", LeastCohort, len(cohort.Samples))
	}
	err := m.screen(&Prediction{}, cohort, PredictOptions{ByCohort, minCoverage})
	if err != nil {
		return nil, err
	}
	adapted := *m
	if adapted.Reference, err = refit(ctx, m.Reference, cohort); err != nil {
		return nil, err
	}
	scores, err := adapted.Reference.Score(ctx, cohort, m.sets())
	if err != nil {
		return nil, err
	}
	adapted.Scaling, adapted.MaxDistance = fitScaling(scores.Values), maxDistance(adapted.Reference, cohort)
	return &adapted, nil
}

// withMeans returns expression that has the reference's means in place of NaN. It copies only if there are any.
func withMeans(r *enrich.Reference, genes *expr.Matrix) *expr.Matrix {
	rows, _ := expr.NewIndex(genes.Genes).Find(r.Genes)
	if !slices.ContainsFunc(countMeasured(genes, r.Genes), func(count int) bool { return count < len(rows) }) {
		return genes
	}
	filled, known := *genes, expr.NewIndex(r.Genes)
	filled.Genes, filled.Values = stats.Pick(genes.Genes, rows), matrix.New(len(rows), len(genes.Samples))
	parallel.Briefly(len(rows), 256, func(from, to int) {
		for i := from; i < to; i++ {
			row, mean := filled.Values.Row(i), r.Means[known[filled.Genes[i]]]
			for j, v := range genes.Values.Row(rows[i]) {
				if row[j] = v; math.IsNaN(v) {
					row[j] = mean
				}
			}
		}
	})
	return &filled
}

// refit returns another cohort's own reference, on those of r's genes that it has.
func refit(ctx context.Context, r *enrich.Reference, genes *expr.Matrix) (*enrich.Reference, error) {
	rows, _ := expr.NewIndex(genes.Genes).Find(r.Genes)
	return enrich.Fit(ctx, genes.PickGenes(rows), enrich.Options{Method: r.Method, GSVAScore: r.GSVAScore, MinSize: 1})
}
