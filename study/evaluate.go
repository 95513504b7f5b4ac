package study

import (
	"cmp"
	"context"

	"github.com/spicule-bio/spicule/evaluate"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/load"
)

// Evaluate asks what modules mean, by whichever analyses its inputs allow.
type Evaluate struct {
	Modules                           []string // GMT files
	Time, Event, Label                string   // columns of the sample table
	Subtypes                          string   // a table of samples and subtypes, in place of Label
	DiseaseGenes, GeneSets, Validated string
	evaluate.Options
}

// DefaultEvaluate returns the stage with its defaults.
func DefaultEvaluate() *Evaluate { return &Evaluate{Options: evaluate.DefaultOptions()} }

// Name returns "evaluate".
func (*Evaluate) Name() string { return "evaluate" }

// Run implements Stage.
func (s *Evaluate) Run(ctx context.Context, job *Job) error {
	options := s.Options
	options.Seed, options.AsPublished = job.Seed, job.AsPublished
	evidence, err := s.gather(ctx, job)
	if err != nil {
		return err
	}
	collections := make([]collection, len(s.Modules))
	for k, name := range shortNames(s.Modules) {
		collections[k].name = name
		if collections[k].modules, err = job.Load.GeneSets(ctx, s.Modules[k]); err != nil {
			return err
		}
	}
	for k, c := range collections {
		if collections[k].Result, err = evaluate.All(ctx, evidence, c.modules, options); err != nil {
			return err
		}
	}
	writeEvaluation(job, evidence, collections)
	for _, c := range collections {
		c.state(job, options, len(collections) > 1)
	}
	return nil
}

func (s *Evaluate) check(job *Job) error {
	in, c := job.study.Inputs, changesFrom(DefaultEvaluate(), s)
	survival, subtypes := s.Time != "", s.Label+s.Subtypes != ""
	return cmp.Or(
		require(len(s.Modules) > 0, "give the modules, a GMT file, with --modules"),
		require(!hasRepeats(s.Modules), "--modules names the same file twice"),
		require(survival == (s.Event != ""), "survival needs both --time and --event"),
		require(s.Label == "" || s.Subtypes == "", "give either --label or --subtypes, not both"),
		require(survival || subtypes || s.DiseaseGenes+s.GeneSets+s.Validated != "",
			"there is nothing to evaluate the modules against: give --time and --event, --label, --subtypes, --disease-genes, --gene-sets or --validated"),
		asFlag(s.Check()),
		require(s.Time+s.Label == "" || in.Samples != "", "--time, --event and --label name columns of the sample table: give it with --samples"),
		changesFrom(load.Inputs{}, in).idleIf(!survival, "without --time and --event", "covariates"),
		c.idleIf(!survival, "without --time and --event", "min-hr", "ridge", "permutations"),
		c.idleIf(job.AsPublished, "with --as-published", "ridge", "permutations"),
		c.idleIf(!subtypes, "without --label or --subtypes", "gsva-score"),
		c.idleIf(!subtypes && (!survival || job.AsPublished), "unless something is cross-validated", "folds"))
}

// gather loads all that the modules are held against.
func (s *Evaluate) gather(ctx context.Context, job *Job) (evidence evaluate.Evidence, err error) {
	if evidence.Cohort, err = job.Load.Cohort(ctx); err != nil {
		return evidence, err
	}
	if s.Time != "" {
		err = s.followUp(ctx, job, &evidence)
	}
	if err == nil && cmp.Or(s.Label, s.Subtypes) != "" {
		err = s.labels(ctx, job, &evidence)
	}
	if err == nil && s.DiseaseGenes != "" {
		evidence.DiseaseGenes, err = job.Load.GeneList(ctx, s.DiseaseGenes)
	}
	if err == nil && s.GeneSets != "" {
		evidence.GeneSets, err = job.Load.GeneSets(ctx, s.GeneSets)
		evidence.GeneSets = append([]geneset.Set{}, evidence.GeneSets...) // not nil, even for an empty file
	}
	if err == nil && s.Validated != "" {
		evidence.Validated, err = job.Load.GenePairs(ctx, s.Validated)
		evidence.Validated = append([][2]string{}, evidence.Validated...)
	}
	return evidence, err
}

// collection is the modules of one file, and what they were found to mean.
type collection struct {
	name    string
	modules []geneset.Set
	*evaluate.Result
}
