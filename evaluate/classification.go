package evaluate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// Performance measures a classifier that may give a sample several subtypes.
type Performance struct {
	Accuracy    float64 // subset accuracy: the share of samples given their own subtype and no other
	HammingLoss float64 // the share of wrong answers, over all samples and subtypes
	// The same for each sample.
	right, loss []float64
}

// Classifier says how well a module's genes tell subtypes apart.
type Classifier struct {
	Test // of its accuracy against the baseline's
	Performance
	Random Performance // of as many genes, drawn at random
}

// Classification is how well modules tell subtypes apart.
type Classification struct {
	Modules  []Classifier
	Baseline Performance // of always naming the commonest subtype
}

// Classify cross-validates a binary-relevance classifier on the genes of each
// module. P is from a one-sided Welch's test of its answers, sample by sample,
// against the baseline's. patients, which may be nil, names each sample's patient,
// whose samples are held out together unless as published.
func Classify(ctx context.Context, m *expr.Matrix, modules []geneset.Set, labels expr.Groups, patients []string, o Options) (*Classification, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	samples, classes := usable(labels)
	kernels := min(parallel.Workers(), len(modules))
	if err := memory.Check(8*kernels*len(samples)*len(samples), fmt.Sprintf("classifying %d samples", len(samples)), "use fewer samples or threads"); err != nil {
		return nil, err
	}
	var units []string
	if patients != nil && !o.AsPublished {
		units = stats.Pick(patients, samples)
	}
	foldOf := stats.FoldsOfUnits(random.New(o.Seed, "subtype folds"), classes.Of, units, o.Folds)
	b := binaryRelevance{
		classes: classes, folds: len(stats.Distinct(foldOf)), foldOf: foldOf,
		byFold: o.AsPublished, platt: o.AsPublished, seed: o.Seed,
	}
	c := &Classification{Baseline: unmeasured}
	if len(classes.Names) > 1 {
		c.Baseline = b.measure(b.commonest())
	}
	try := func(genes []int) (p Performance, reason string, err error) {
		if len(classes.Names) < 2 {
			return unmeasured, tooFewSubtypes, nil
		}
		x, reason := features(m, genes, samples)
		if reason != "" {
			return unmeasured, reason, nil
		}
		evidence, converged, err := b.crossValidate(ctx, x)
		if err != nil || !converged {
			return unmeasured, "the support vector machine did not converge", err
		}
		return b.measure(evidence), "", nil
	}
	var err error
	c.Modules, err = eachModule(ctx, "Classifying subtypes", m, modules, func(module string, genes []int) (row Classifier, err error) {
		if row.Performance, row.Note, err = try(genes); err != nil || row.Note != "" {
			return Classifier{untested(module, row.Note), unmeasured, unmeasured}, err
		}
		row.Module, row.P = module, welchAbove(row.right, c.Baseline.right)
		row.Random, _, err = try(random.Choose(random.New(o.Seed, "random genes", module), stats.Indices(len(m.Genes)), len(genes)))
		return row, err
	})
	if err != nil {
		return nil, err
	}
	judge(c.Modules, o)
	return c, nil
}

var unmeasured = Performance{Accuracy: nan, HammingLoss: nan}

// welchAbove returns the one-sided p-value for the mean of x being above that of y.
func welchAbove(x, y []float64) float64 {
	t, p := stats.Welch(x, y)
	if math.Signbit(t) {
		return 1 - p/2
	}
	return p / 2
}

// commonest returns the evidence of the baseline.
func (b binaryRelevance) commonest() matrix.Dense {
	sizes := make([]float64, len(b.classes.Names))
	for _, class := range b.classes.Of {
		sizes[class]++
	}
	evidence := make([]float64, len(sizes))
	evidence[stats.OrderDown(sizes)[0]] = 1
	return matrix.FromRows(slices.Repeat([][]float64{evidence}, len(b.classes.Of)))
}

// measure gives each sample every subtype for which its evidence is positive, or else the likeliest one.
func (b binaryRelevance) measure(evidence matrix.Dense) Performance {
	p := Performance{right: make([]float64, evidence.Rows), loss: make([]float64, evidence.Rows)}
	for i, own := range b.classes.Of {
		top, wrong := slices.Index(evidence.Row(i), slices.Max(evidence.Row(i))), 0
		for class, e := range evidence.Row(i) {
			if given := e > 0 || class == top; given != (class == own) {
				wrong++
			}
		}
		if p.loss[i] = float64(wrong) / float64(evidence.Cols); wrong == 0 {
			p.right[i] = 1
		}
	}
	p.Accuracy, p.HammingLoss = stats.Mean(p.right), stats.Mean(p.loss)
	return p
}
