package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/report"
	"github.com/spicule-bio/spicule/result"
)

// Run is the whole analysis, as far as its inputs allow. Each stage writes a
// subfolder, and is skipped if that holds the results of the same inputs,
// settings and version.
type Run struct {
	Label, Time, Event string // columns of the sample table

	// Files, each optional.
	Centroids, DiseaseGenes, Validated string
	CernaNetwork                       string // takes the place of the network stage
	TestGenes                          []string
	TestSamples                        string
	GeneSets, Query, Coding            string
	CncNetwork                         string // takes the place of the cnc stage
	PPI                                []string

	Figures []string // formats besides SVG
	Stages  Stages   `json:"-"` // each has its own manifest
	// Tuned names the stages whose settings were changed, and which therefore must not be left out.
	Tuned []string `json:"-"`
	// Reword, if set, rewrites a message of the stage in a folder, so that the flags it names are ones that a run takes.
	Reword func(folder, message string) string `json:"-"`
}

// Stages holds the settings of a run's stages. The run fills in the files that
// pass between them, and those that it was given.
type Stages struct {
	Coexpress *Coexpress
	LMSM      *LMSM
	Baseline  *Network // LMSM's comparison: a network by sppc, for Cluster
	Cluster   *Cluster
	Network   *Network
	Hubs      *Hubs
	Score     *Score
	Subtype   *Subtype
	Classify  *Classify
	Evaluate  *Evaluate
	CNC       *CNC
	Pathways  *Pathways
}

// DefaultRun returns a run whose stages have their defaults.
func DefaultRun() *Run {
	baseline := DefaultNetwork()
	baseline.Method = cerna.SPPC
	return &Run{Stages: Stages{
		DefaultCoexpress(), DefaultLMSM(), baseline, DefaultCluster(), DefaultNetwork(), DefaultHubs(),
		DefaultScore(), DefaultSubtype(), DefaultClassify(), DefaultEvaluate(), DefaultCNC(), DefaultPathways(),
	}}
}

// Name returns "run".
func (*Run) Name() string { return "run" }

func (s *Run) check(job *Job) error {
	in, c := job.Load.Inputs, changesFrom(DefaultRun(), s)
	return cmp.Or(
		require(in.HasGenes(), "run needs gene expression: give --lncrna and --mrna, or --genes; or try 'spicule demo'"),
		require((s.Time == "") == (s.Event == ""), "survival needs both --time and --event"),
		c.idleIf(s.CncNetwork != "", "with --cnc-network, which is used as it is", "ppi"),
		c.idleIf(s.GeneSets == "", "without --gene-sets", "query", "coding", "cnc-network", "ppi"),
		c.idleIf(s.Label == "", "without --label", "test-genes", "test-samples"),
		asFlag(report.Options{Formats: s.Figures}.Check()),
		checkInputs(in, false))
}

// Run implements Stage.
func (s *Run) Run(ctx context.Context, job *Job) error {
	p := &pipeline{Run: s, job: job}
	if err := p.open(ctx); err != nil {
		return err
	}
	steps := p.steps()
	if err := p.checkAll(steps); err != nil {
		return err
	}
	for _, step := range steps {
		if err := p.take(ctx, step); err != nil {
			return err
		}
	}
	if job.Manifest.Findings == nil {
		job.Manifest.Findings = p.background
	}
	return nil
}

func (s *Run) finish(ctx context.Context, dir string, warn func(string)) error {
	return report.Write(ctx, dir, report.Options{Formats: s.Figures, Warn: warn})
}

// pipeline is a run at work.
type pipeline struct {
	*Run
	job     *Job
	samples int  // less covariates
	classes bool // whether there are both lncRNAs and mRNAs

	background []string // the headlines of steps that only serve others
}

// open reads the shared inputs, and looks for the others, so that a slip shows before any long work.
func (p *pipeline) open(ctx context.Context) error {
	loader := p.job.Load
	cohort, err := loader.AdjustedCohort(ctx)
	if err != nil {
		return err
	}
	p.samples = cohort.Genes.FreeSamples()
	p.classes = cohort.HasBothClasses()
	for _, column := range []string{p.Label, p.Time, p.Event} {
		if _, err := cohort.Samples.Column(column); column != "" && err != nil {
			return err
		}
	}
	if loader.Inputs.Targets != nil {
		if _, err := loader.Targets(ctx); err != nil {
			return err
		}
	}
	p.job.keep(loader.TakeRecord())
	for _, path := range []string{p.Validated, p.GeneSets} {
		if info, err := os.Stat(path); path == "-" || err == nil && info.Mode()&os.ModeNamedPipe != 0 {
			return usagef("%s is a pipe, and several stages read it: save it to a file", path)
		}
	}
	files := []string{p.Centroids, p.DiseaseGenes, p.Validated, p.CernaNetwork, p.TestSamples, p.GeneSets, p.Query, p.Coding, p.CncNetwork}
	return loader.Find(slices.Concat(files, p.TestGenes, p.PPI)...)
}

// checkAll checks the settings of every step that may run.
func (p *pipeline) checkAll(steps []step) error {
	for _, step := range steps {
		if step.lacks != "" && slices.Contains(p.Tuned, step.folder) {
			return usagef("the settings of %s would have no effect, as this run leaves that stage out: %s", step.folder, step.lacks)
		}
		if step.lacks == "" {
			if _, err := p.plan(step); err != nil {
				return err
			}
		}
	}
	return nil
}

// plan checks a step's settings, and returns its job, with no folder to write to.
func (p *pipeline) plan(step step) (*Job, error) {
	study := *p.job.study // with the same loader, so that each file is read once
	study.inRun = true
	if step.uses&usesTargets == 0 {
		study.Inputs.Targets = nil
	}
	if step.uses&usesCovariates == 0 {
		study.Inputs.Covariates = nil
	}
	if p.Reword != nil {
		study.reword = func(message string) string { return p.Reword(step.folder, message) }
	}
	job, err := study.newJob(step.stage, &result.Folder{})
	if err != nil {
		return nil, p.failed(step, err)
	}
	return job, nil
}

// take runs a step, keeps its earlier results, or says why it is left out.
func (p *pipeline) take(ctx context.Context, step step) error {
	job, dir := p.job, filepath.Join(p.job.Dir, step.folder)
	if err := job.CheckClaim(); err != nil {
		return err
	}
	if step.lacks == "" && step.ready != nil {
		step.lacks = step.ready()
	}
	if step.lacks != "" {
		return p.leaveOut(step, dir)
	}
	planned, err := p.plan(step)
	if err != nil {
		return err
	}
	m, err := p.update(ctx, step, planned, dir)
	if step.derived && errors.As(err, new(scantError)) {
		step.lacks = p.reworded(step, err)
		job.Load.TakeRecord() // of no result
		return p.leaveOut(step, dir)
	}
	if err != nil {
		return p.failed(step, err)
	}
	job.Manifest.AddStage(step.folder, m)
	job.Load.HandOver(dir)
	p.sumUp(step, m.Findings)
	return nil
}

// update returns the results of a step: those in dir if they are current, or else new ones.
func (p *pipeline) update(ctx context.Context, step step, planned *Job, dir string) (*result.Manifest, error) {
	if m, err := result.ReadManifest(dir); err == nil && m.Command == step.stage.Name() {
		switch cause := staleness(dir, m, &planned.Manifest); {
		case cause == "":
			planned.study.log("[" + step.folder + "] is up to date.")
			_ = result.DropProgress(dir) // of other settings, which were given up
			return m, nil
		case !m.InRun:
			return nil, fmt.Errorf("%s holds results that no run wrote, and that differ from this one's in %s: move them away, or choose another folder with -o", dir, cause)
		}
	}
	planned.study.log("[" + step.folder + "]")
	return planned.study.Do(ctx, step.stage, dir)
}

// leaveOut says why a step does not run. It removes the step's results of an earlier run, unless they are now an input.
func (p *pipeline) leaveOut(step step, dir string) error {
	if !step.minor {
		p.job.Notef("Left out %s: %s.", step.folder, step.lacks)
	}
	m, err := result.ReadManifest(dir)
	switch {
	case err != nil || resultAmong(p.job.Manifest.Settings, dir) != "":
		return nil
	case !m.InRun:
		p.job.Notef("%s is no part of this run, and is left as it is.", dir)
		return nil
	}
	return result.Remove(dir, step.stage.Name())
}

// sumUp adds a step's headline to the findings of the run, and any word of a shortlist.
func (p *pipeline) sumUp(step step, findings []string) {
	list := &p.job.Manifest.Findings
	if step.serves {
		list = &p.background
	}
	for i, finding := range findings {
		if i == 0 || strings.Contains(finding, "shortlist") {
			*list = append(*list, step.folder+": "+finding)
		}
	}
}

// stepError is an error of a step, in the words of the run.
type stepError struct {
	cause error
	text  string
}

func (e stepError) Error() string { return e.text }
func (e stepError) Unwrap() error { return e.cause }

func (p *pipeline) failed(step step, err error) error {
	return stepError{err, step.folder + ": " + p.reworded(step, err)}
}

func (p *pipeline) reworded(step step, err error) string {
	if p.Reword == nil {
		return err.Error()
	}
	return p.Reword(step.folder, err.Error())
}
