package effects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/numeric/classifier"
	"github.com/spicule-bio/spicule/stats"
)

// Labelled is a cohort in which every sample has a class.
type Labelled struct {
	Genes   *expr.Matrix
	MiRNAs  *expr.Matrix // may be nil
	Classes expr.Groups
	// Patients, which may be nil, name the patient of each sample. A patient's samples are held out together.
	Patients []string
}

// ClassifyOptions are the settings of Classify.
type ClassifyOptions struct {
	Method           enrich.Method
	GSVAScore        enrich.GSVAScore `json:"GsvaScore"`
	MinSize, MaxSize int              // of a module's measured genes, as for enrich

	Models         []classifier.Kind `json:"Model"` // the first is the one that is kept
	Trees          int
	Folds, Repeats int
	// ModuleCounts are the numbers of first modules to try as well. Nil stands for a quarter and a half.
	ModuleCounts []int
	// Central gives the central gene of each module whose name is not that gene's.
	Central map[string]string `json:"-"`
	// AsPublished reports the best setting on the very folds that chose it, which flatters it. Its folds ignore Patients.
	AsPublished bool
	Seed        uint64
}

// DefaultClassifyOptions returns the paper's settings: a forest on OE scores, in 3 times 10 folds.
func DefaultClassifyOptions() ClassifyOptions {
	scoring, model := enrich.DefaultOptions(), classifier.DefaultOptions()
	return ClassifyOptions{
		Method: scoring.Method, GSVAScore: scoring.GSVAScore, MinSize: scoring.MinSize,
		Models: []classifier.Kind{model.Kind}, Trees: model.Trees, Folds: 10, Repeats: 3, Seed: 1,
	}
}

func (o ClassifyOptions) scoring() enrich.Options {
	return enrich.Options{Method: o.Method, GSVAScore: o.GSVAScore, MinSize: o.MinSize, MaxSize: o.MaxSize}
}

// Check returns an error if an option is out of range.
func (o ClassifyOptions) Check() error {
	for k, kind := range o.Models {
		if kind != classifier.Forest && kind != classifier.SVM && kind != classifier.Boost || slices.Index(o.Models, kind) < k {
			return fmt.Errorf("model %q is not known, or repeated: choose from forest, svm and boost", kind)
		}
	}
	switch {
	case len(o.Models) == 0:
		return errors.New("model is empty: choose from forest, svm and boost")
	case o.Trees < 1 || o.Repeats < 1 || o.Folds < 2:
		return errors.New("trees and repeats must be at least 1, and folds at least 2")
	case slices.ContainsFunc(o.ModuleCounts, func(n int) bool { return n < 1 }):
		return errors.New("module-counts must be at least 1")
	}
	return o.scoring().Check()
}

// Classification is a trained model with the evidence on it.
type Classification struct {
	Model *Model
	// Trials judge each kind of model on each set of features. The first is Model's cross-validation.
	Trials                 []*Trial
	Rankings               []Ranking
	Scores, TestScores     *expr.Matrix
	Coverage, TestCoverage []enrich.Coverage
	StandIns               int // modules whose central gene another member stands in for
}

// Classify trains a model on the scores of modules, and judges it beside its
// baselines by repeated stratified cross-validation. The scoring reference, the
// scaling and the tuning are fitted anew in each fold, so a held-out sample is
// treated just as Predict treats a new one.
//
// A test cohort, which may be nil, has the same class names. As in the paper it is
// scored and standardised within itself, and the cohorts then swap their parts.
func Classify(ctx context.Context, train, test *Labelled, modules []geneset.Set, o ClassifyOptions) (*Classification, error) {
	if err := cmp.Or(o.Check(), checkCohorts(train, test, o.Folds)); err != nil {
		return nil, err
	}
	reference, err := enrich.Fit(ctx, train.Genes, o.scoring())
	if err != nil {
		return nil, err
	}
	c := &Classification{}
	d, err := c.design(train, test, reference.Genes, modules, o)
	if err != nil {
		return nil, err
	}
	if err := checkMemory(train, test, len(d.modules), o); err != nil {
		return nil, err
	}
	if c.Trials, err = crossValidate(ctx, train, d, o); err != nil {
		return nil, err
	}

	views, err := d.views(ctx, train, reference, 0)
	if err != nil {
		return nil, err
	}
	c.Scores = views[0].named(train)
	fits, err := c.fitAll(ctx, train, views, o, func(t *Trial) bool { return t.Features == Modules || t.Features == MiRNAs })
	if err != nil {
		return nil, err
	}
	c.rank(fits, Train)
	c.Model = &Model{
		Classes: train.Classes.Names, Samples: len(train.Genes.Samples), Reference: reference,
		Scaling: fitScaling(c.Scores.Values), Classifier: fits[0].model, MaxDistance: maxDistance(reference, train.Genes),
	}
	for _, module := range d.modules {
		c.Model.Modules = append(c.Model.Modules, Module{module.Name, module.Genes})
	}
	if test != nil {
		err = c.crossCohorts(ctx, train, test, d, o)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func checkCohorts(train, test *Labelled, folds int) error {
	for _, c := range []*Labelled{train, test} {
		if c != nil && (len(c.Classes.Of) != len(c.Genes.Samples) || slices.Contains(c.Classes.Of, -1) || !slices.Equal(c.Classes.Names, train.Classes.Names)) {
			return errors.New("every sample needs one of the training cohort's classes")
		}
	}
	switch n := len(train.Classes.Of); {
	case train.Patients != nil && (len(train.Patients) != n || len(stats.Distinct(train.Patients)) < 2):
		return errors.New("cross-validation needs a patient for every sample, and at least two patients")
	case len(train.Classes.Names) < 2:
		return errors.New("a classifier needs at least two classes")
	case n < max(folds, LeastCohort):
		return fmt.Errorf("%s with a class are too few: it takes at least %d, and one for each fold", words.Count(n, "sample"), LeastCohort)
	case test != nil && len(test.Classes.Of) < LeastCohort:
		return fmt.Errorf("the test cohort has %s with a class, and standardising it takes %d: for fewer, use predict",
			words.Count(len(test.Classes.Of), "sample"), LeastCohort)
	}
	return nil
}

// checkMemory counts the expression, the scores of three views, and for each model in training two copies of one and a forest.
func checkMemory(train, test *Labelled, modules int, o ClassifyOptions) error {
	const treeBytes = 12 // for each sample, if the classes are hard to tell apart
	const mostAtOnce = 6 // a model for each view
	samples, bytes := len(train.Genes.Samples), 8*len(train.Genes.Genes)*len(train.Genes.Samples)
	if test != nil {
		samples, bytes = samples+len(test.Genes.Samples), bytes+2*8*len(test.Genes.Genes)*len(test.Genes.Samples)
	}
	eachModel := 2 * 8 * modules
	if slices.Contains(o.Models, classifier.Forest) {
		eachModel += treeBytes * o.Trees
	}
	bytes += samples * (3*8*modules + min(parallel.Workers(), mostAtOnce)*eachModel)
	return memory.Check(bytes, fmt.Sprintf("classifying %d samples by %s", samples, words.Count(modules, "module")), "give fewer modules, --trees or --threads")
}

// design settles which features are compared. Single genes and miRNAs must be measured in both cohorts.
func (c *Classification) design(train, test *Labelled, genes []string, modules []geneset.Set, o ClassifyOptions) (*design, error) {
	d := &design{pool: genes, counts: slices.Clone(o.ModuleCounts), seed: o.Seed}
	if d.modules, c.Coverage = enrich.Measured(genes, modules, o.scoring()); len(d.modules) == 0 {
		return nil, enrich.NoneScored(c.Coverage, genes)
	}
	if train.MiRNAs != nil {
		d.miRNAs = train.MiRNAs.Genes
	}
	if test != nil {
		genes = among(genes, expr.NewIndex(test.Genes.Genes))
		var measured []geneset.Set
		if measured, c.TestCoverage = enrich.Measured(genes, d.modules, enrich.Options{MinSize: 1}); len(measured) == 0 {
			return nil, fmt.Errorf("in the test cohort %w", enrich.NoneScored(c.TestCoverage, test.Genes.Genes))
		}
		if test.MiRNAs != nil {
			d.miRNAs = among(d.miRNAs, expr.NewIndex(test.MiRNAs.Genes))
		}
	}
	d.central, c.StandIns = centralGenes(train.Genes, d.modules, o.Central, expr.NewIndex(genes))
	n := len(d.modules)
	if d.counts == nil {
		d.counts = []int{n / 4, n / 2}
	}
	slices.Sort(d.counts)
	d.counts = slices.DeleteFunc(slices.Compact(d.counts), func(count int) bool { return count == 0 || count >= n })
	return d, nil
}
