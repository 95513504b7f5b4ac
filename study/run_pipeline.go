package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/result"
)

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
	for _, path := range p.TestGenes {
		if info, err := os.Stat(path); err != nil || !info.IsDir() { // only expression may be a folder
			files = append(files, path)
		}
	}
	return loader.Find(slices.Concat(files, p.PPI)...)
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
	if err := result.Recover(dir); err != nil {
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
		p.job.say(&p.job.Manifest.LeftOut, "", "Left out %s: %s.", []any{step.folder, step.lacks})
	}
	ofStages, err := settingsOf(p.Stages)
	if err != nil {
		return err
	}
	switch m, _ := result.ReadManifest(dir); {
	case m == nil || resultAmong([]any{p.job.Manifest.Settings, ofStages}, dir) != "":
		return nil
	case !m.InRun || m.Command != step.stage.Name():
		p.job.Notef("%s is no part of this run, and is left as it is.", dir)
		return nil
	}
	if err := result.Remove(dir, step.stage.Name()); err != nil {
		return err
	}
	p.job.Notef("Removed the results in %s, which were of an earlier run.", dir)
	return nil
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
