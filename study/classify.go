package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/numeric/classifier"
)

const modelFile = "model.spicule"

// Classify trains a subtype model on module scores, and judges it beside its baselines.
type Classify struct {
	Modules, Label string
	effects.ClassifyOptions
	// GenesOf names files of expression, such as a patient's. The model uses only genes that they have.
	GenesOf []string
	// The test cohort, if any. Its samples and label default to those of the training cohort.
	TestGenes                         []string
	TestSamples, TestMiRNA, TestLabel string
	// Compare names the files of other rankings of modules or miRNAs.
	Compare []string
}

// DefaultClassify returns the stage with its defaults.
func DefaultClassify() *Classify { return &Classify{ClassifyOptions: effects.DefaultClassifyOptions()} }

// Name returns "classify".
func (*Classify) Name() string { return "classify" }

func (s *Classify) check(job *Job) error {
	in, c := job.Load.Inputs, changesFrom(DefaultClassify(), s)
	return cmp.Or(
		asFlag(s.Check()),
		require(s.Label != "" && in.Samples != "", "the classes are a column of the sample table: give --samples and --label"),
		c.idleIf(len(s.TestGenes) == 0, "without --test-genes", "test-samples", "test-mirna", "test-label"),
		c.idleIf(in.MiRNA == "", "without --mirna", "test-mirna"),
		c.idleIf(s.Method != enrich.GSVA, "without --method gsva", "gsva-score"),
		c.idleIf(!slices.Contains(s.Models, classifier.Forest), "without --model forest", "trees"),
		checkInputs(in, true))
}

// Run implements Stage.
func (s *Classify) Run(ctx context.Context, job *Job) error {
	cohort, err := job.Load.Cohort(ctx)
	if err != nil {
		return err
	}
	train, patients, err := s.trainingCohort(ctx, job, cohort)
	if err != nil {
		return err
	}
	if train.Genes, err = s.sharedGenes(ctx, job, train.Genes); err != nil {
		return err
	}
	o := s.ClassifyOptions
	o.Seed, o.AsPublished = job.Seed, job.AsPublished
	modules, err := job.Load.GeneSets(ctx, s.Modules)
	if err != nil {
		return err
	}
	if len(modules) == 0 {
		job.Findf("No model was trained, as %s holds no modules.", s.Modules)
		return nil
	}
	if o.Central, err = namesAsGenes(ctx, job.Load, modules); err != nil {
		return err
	}
	test, err := s.testCohort(ctx, job, train, patients)
	if err != nil {
		return err
	}
	others, err := s.otherRankings(ctx, job)
	if err != nil {
		return err
	}
	doubtScores(job, train.Genes, o.Method)

	c, err := effects.Classify(ctx, train, test, modules, o)
	if err != nil {
		return err
	}
	c.Model.Transform = &cohort.Transform
	if err := c.Model.Write(job.File(modelFile)); err != nil {
		return err
	}
	writeEvidence(job, c)
	writeMemberLevels(job, train, modules, c.Rankings[0].Names)
	stateClassification(job, c)
	s.writeComparisons(job, c.Rankings, others)
	return writeSubgroups(ctx, job, train, c)
}

// namesAsGenes spells the name of each module as the cohort would spell that gene.
func namesAsGenes(ctx context.Context, loader *load.Loader, modules []geneset.Set) (map[string]string, error) {
	names, err := loader.Names(ctx)
	if err != nil {
		return nil, err
	}
	genes := map[string]string{}
	for _, module := range modules {
		genes[module.Name], _ = names.Find(module.Name)
	}
	return genes, nil
}
