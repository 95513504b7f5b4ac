package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/evaluate"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

const (
	fewEvents    = 20 // below which only a very strong effect on survival can be found
	smallSubtype = 5  // below which a subtype can hardly be shown to differ from another
)

// followUp adds the patients' survival to the evidence.
func (s *Evaluate) followUp(ctx context.Context, job *Job, evidence *evaluate.Evidence) error {
	cohort := evidence.Cohort
	covariates, err := job.Load.Inputs.CovariatesOf(cohort)
	if err != nil {
		return err
	}
	times, err := trait(cohort, "time", s.Time, expr.Column.Numbers)
	if err != nil {
		return err
	}
	events, err := trait(cohort, "event", s.Event, expr.Column.Events)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(times, func(t float64) bool { return t < 0 }); i >= 0 {
		return fmt.Errorf("%s: sample %q has a negative %s (%g): correct it, or make it NA", job.Load.Inputs.Samples, cohort.Genes.Samples[i], s.Time, times[i])
	}

	c := choose(job, cohort, "survival")
	c.leaveOut("no follow-up", func(i int) bool { return math.IsNaN(times[i] + events[i]) })
	for _, covariate := range covariates {
		c.leaveOut("no value of the covariate "+covariate.Name, func(i int) bool { return covariate.Cells[i] == "" })
	}
	c.leaveOutNormals()
	if err := c.leaveOutRepeatsAndTwins(ctx, make([]string, len(times))); err != nil {
		return err
	}
	f, happened := &evaluate.FollowUp{Samples: c.samples, Time: stats.Pick(times, c.samples)}, 0
	for _, i := range c.samples {
		f.Event, happened = append(f.Event, events[i] == 1), happened+int(events[i])
	}
	evidence.FollowUp = f
	job.Notef("Survival rests on %s with %s.", words.Count(len(f.Samples), "sample"), words.Count(happened, "event"))
	if happened < fewEvents {
		job.Warnf("With only %s, a module must have a very strong effect on survival to be found. Use a larger cohort, or a commoner event such as relapse.", words.Count(happened, "event"))
	}
	if covariates != nil {
		evidence.Adjusted, err = c.adjust(ctx, covariates)
		f.Samples = stats.Indices(len(c.samples))
	}
	return err
}

func asIs(c expr.Column) (expr.Column, error) { return c, nil }

// trait reads the column of the sample table that a flag names.
func trait[T any](cohort *expr.Cohort, flag, name string, read func(expr.Column) (T, error)) (values T, err error) {
	column, err := cohort.Samples.Column(name)
	if err == nil {
		values, err = read(column)
	}
	if err != nil {
		err = fmt.Errorf("--%s: %w", flag, err)
	}
	return values, err
}

// labels adds the samples' subtypes to the evidence.
func (s *Evaluate) labels(ctx context.Context, job *Job, evidence *evaluate.Evidence) (err error) {
	var column expr.Column
	if s.Subtypes != "" {
		column.Cells, err = readSubtypes(ctx, job, s.Subtypes, evidence.Cohort.Genes.Samples)
	} else {
		column, err = trait(evidence.Cohort, "label", s.Label, asIs)
	}
	if err != nil {
		return err
	}
	c, cells := choose(job, evidence.Cohort, "subtypes"), column.Cells
	if err := c.forLabels(ctx, cells); err != nil {
		return err
	}
	c.leaveOutSmallGroups(cells, smallSubtype) // or they would keep every module from being specific
	kept := expr.Column{Cells: make([]string, len(cells))}
	for _, i := range c.samples {
		kept.Cells[i] = cells[i]
	}
	labels := kept.Groups()
	evidence.Labels, evidence.Patients = &labels, c.patients

	var sizes, lone, small []string
	for group, name := range labels.Names {
		size := len(labels.Members(group))
		if sizes = append(sizes, words.Sprintf("%d %s", size, name)); size == 1 {
			lone = append(lone, name)
		} else if size < smallSubtype {
			small = append(small, name)
		}
	}
	if sizes != nil {
		job.Notef("The subtypes of the samples are %s.", words.List(sizes, 8))
	}
	if lone != nil {
		job.Warnf("A subtype of one sample cannot be tested, and is left out: %s.", words.List(lone, 5))
	}
	if small != nil {
		job.Warnf("A specific module must differ from every other subtype, which is hard to show against fewer than %d samples: %s.", smallSubtype, words.List(small, 5))
	}
	return nil
}

// readSubtypes returns each sample's subtype from a table such as the subtype stage writes.
func readSubtypes(ctx context.Context, job *Job, path string, samples []string) ([]string, error) {
	table, err := job.Load.Table(ctx, path, "subtypes")
	if err != nil {
		return nil, err
	}
	names, subtypes := table.Texts("sample"), table.Texts("subtype")
	index, cells := expr.NewIndex(names), make([]string, len(samples))
	if found, _ := index.Find(samples); found == nil || subtypes == nil || len(index) < len(names) {
		return nil, fmt.Errorf("%s: it needs the columns sample and subtype, and one row for each sample of this cohort: make it with 'spicule subtype', or use --samples and --label", path)
	}
	for i, sample := range samples {
		if row, ok := index[sample]; ok {
			cells[i] = subtypes[row]
		}
	}
	return cells, nil
}
