package study

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/result"
)

// Predict scores and classifies new samples with a model from Classify.
type Predict struct {
	Model     string
	Reference []string // expression of a cohort from the new samples' platform
	effects.PredictOptions
}

// DefaultPredict returns the stage with its defaults.
func DefaultPredict() *Predict { return &Predict{PredictOptions: effects.DefaultPredictOptions()} }

// Name returns "predict".
func (*Predict) Name() string { return "predict" }

func (s *Predict) check(job *Job) error {
	return cmp.Or(asFlag(s.Check()),
		require(s.Reference == nil || s.Standardise == effects.ByModel, "--reference has no effect with --standardise cohort: leave out one"),
		changesFrom(load.Inputs{}, job.Load.Inputs).idleIf(s.Standardise == effects.ByModel,
			"here, as the model says which genes count", "min-expression", "min-detected", "most-variable"))
}

// Run implements Stage.
func (s *Predict) Run(ctx context.Context, job *Job) error {
	inputs, alone := job.Load.Inputs, s.Standardise == effects.ByModel
	model, err := readModel(ctx, job.Load, s.Model)
	if err != nil {
		return err
	}
	if s.Reference != nil {
		if model, err = s.adapt(ctx, job, model); err != nil {
			return fmt.Errorf("--reference: %w", err)
		}
	}
	if alone {
		inputs.KeepConstant, inputs.KeepMissing, inputs.Trained = true, true, model.Transform
	}
	loader := job.Load.Other(inputs)
	cohort, err := loader.Cohort(ctx)
	if err != nil {
		return err
	}
	genes, err := spelledAs(ctx, loader, cohort.Genes, model.Reference.Genes)
	if err != nil {
		return err
	}
	p, err := model.Predict(ctx, genes, s.PredictOptions)
	if err != nil {
		return err
	}
	writePredictions(job, model.Classes, p)
	job.Matrix("scores.tsv", "module", p.Scores)
	writeCoverage(job, "coverage.tsv", p.Coverage)
	s.state(job, model, p)
	return nil
}

func (s *Predict) adapt(ctx context.Context, job *Job, model *effects.Model) (*effects.Model, error) {
	loader := job.Load.Other(load.Inputs{Genes: s.Reference, Transform: job.Load.Inputs.Transform})
	cohort, err := loader.Cohort(ctx)
	if err != nil {
		return nil, err
	}
	genes, err := spelledAs(ctx, loader, cohort.Genes, model.Reference.Genes)
	if err != nil {
		return nil, err
	}
	adapted, err := model.Adapt(ctx, genes, s.MinCoverage)
	if err != nil {
		return nil, err
	}
	adapted.Transform = &cohort.Transform
	job.Notef("Each sample is measured against the %d of --reference. That takes their mix of classes to be like the training cohort's.", len(genes.Samples))
	return adapted, nil
}

func readModel(ctx context.Context, loader *load.Loader, path string) (*effects.Model, error) {
	if m, err := result.ReadManifest(path); err == nil && m.Has(modelFile) {
		path = filepath.Join(path, modelFile)
	}
	file, err := loader.Open(ctx, path, "model")
	if err != nil {
		return nil, err
	}
	model, err := effects.ReadModel(file)
	if err = cmp.Or(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// spelledAs returns a loader's expression with its genes named as in another cohort.
func spelledAs(ctx context.Context, loader *load.Loader, m *expr.Matrix, others []string) (*expr.Matrix, error) {
	names, err := loader.Names(ctx)
	if err != nil {
		return nil, err
	}
	renamed, rowOf, taken := *m, expr.NewIndex(m.Genes), expr.NewIndex(others)
	renamed.Genes = slices.Clone(m.Genes)
	for _, gene := range others {
		own, found := names.Find(gene)
		if _, isTaken := taken[own]; found && !isTaken {
			renamed.Genes[rowOf[own]] = gene
		}
	}
	return &renamed, nil
}

func writePredictions(job *Job, classes []string, p *effects.Prediction) {
	table := job.Table("predictions.tsv", slices.Concat([]string{"sample", "predicted"}, probabilityColumns(classes))...)
	checks := job.Table("checks.tsv", "sample", "coverage", "distance", "reason")
	for j, call := range p.Samples {
		var class string
		if call.Class >= 0 {
			class = classes[call.Class]
		}
		table.Row(p.Scores.Samples[j], class, p.Probabilities.Row(j))
		checks.Row(p.Scores.Samples[j], call.GeneShare, call.Distance, call.Withheld)
	}
}

func probabilityColumns(classes []string) []string {
	columns := make([]string, len(classes))
	for k, class := range classes {
		columns[k] = "p_" + class
	}
	return columns
}

func (s *Predict) state(job *Job, model *effects.Model, p *effects.Prediction) {
	counts := make([]int, len(model.Classes))
	var withheld, calls []string
	for j, call := range p.Samples {
		if call.Class < 0 {
			withheld = append(withheld, p.Scores.Samples[j])
		} else {
			counts[call.Class]++
		}
	}
	for class, count := range counts {
		if count > 0 {
			calls = append(calls, words.Sprintf("%d %s", count, model.Classes[class]))
		}
	}
	if len(p.Samples) == 1 {
		class := p.Samples[0].Class
		job.Findf("%s is called %s, with a probability of %.2f.", p.Scores.Samples[0], model.Classes[class], p.Probabilities.At(0, class))
	} else {
		job.Findf("Of %d samples, the calls are %s.", len(p.Samples), words.List(calls, 10))
	}
	job.Findf("%s", describeCoverage(p.Coverage))
	if len(withheld) > 0 {
		job.Warnf("No call was made for %s (%s): checks.tsv gives the reason.", words.Count(len(withheld), "sample"), words.List(withheld, 3))
	}
	job.Value("shift", p.Shift)
	const suspectShift = 0.8 // as far as a single sample usually lies
	switch {
	case s.Standardise == effects.ByCohort:
		job.Notef("The samples were standardised among themselves. That takes their mix of classes to be like the training cohort's.")
	case len(p.Samples) >= effects.LeastCohort && s.Reference == nil && p.Shift > suspectShift:
		job.Warnf("As a group, the samples lie %.1f standard deviations from the training cohort. If that is the platform or the batch, and not their biology, use --standardise cohort.", p.Shift)
	}
}
