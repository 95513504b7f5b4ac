package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/twin"
)

// sharedGenes returns the training expression of the genes that the files of GenesOf have too.
func (s *Classify) sharedGenes(ctx context.Context, job *Job, genes *expr.Matrix) (*expr.Matrix, error) {
	if s.GenesOf == nil {
		return genes, nil
	}
	names, err := job.Load.Other(load.Inputs{Genes: s.GenesOf, KeepConstant: true, KeepMissing: true}).Names(ctx)
	if err != nil {
		return nil, fmt.Errorf("--genes-of: %w", err)
	}
	rows := slices.DeleteFunc(stats.Indices(len(genes.Genes)), func(i int) bool {
		_, found := names.Find(genes.Genes[i])
		return !found
	})
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: %w", s.GenesOf[0], noMatch("the training cohort", names.IDs(), genes.Genes))
	}
	job.Notef("Training on the %d of %s that %s also has.", len(rows), words.Count(len(genes.Genes), "gene"), words.List(s.GenesOf, 3))
	return genes.PickGenes(rows), nil
}

// trainingCohort returns the samples whose class has enough members to learn and to test,
// and every ID under which their patients are known.
func (s *Classify) trainingCohort(ctx context.Context, job *Job, cohort *expr.Cohort) (train *effects.Labelled, ids expr.Index, err error) {
	const mostClasses = 50
	column, err := cohort.Samples.Column(s.Label)
	if err != nil {
		return nil, nil, err
	}
	c := choose(job, cohort, "classes")
	if err := c.forLabels(ctx, column.Cells); err != nil {
		return nil, nil, err
	}
	all := expr.Column{Cells: stats.Pick(column.Cells, c.samples)}.Groups()
	var classes, rare []string
	for class, name := range all.Names {
		if n := len(all.Members(class)); n > 1 {
			if classes = append(classes, name); n < s.Folds {
				rare = append(rare, words.Sprintf("%s (%d)", name, n))
			}
		}
	}
	if len(classes) < 2 || len(all.Names) > mostClasses {
		return nil, nil, fmt.Errorf("column %q has %s, %d with more than one sample, and a model needs 2 to %d classes: choose another --label",
			column.Name, words.Count(len(all.Names), "distinct value"), len(classes), mostClasses)
	}
	if len(rare) > 0 {
		job.Warnf("Few samples are of %s, so the figures for such a class are rough.", words.List(rare, 5))
	}
	train = c.inClasses(column.Cells, classes, "the only sample of its class")
	return train, c.idsOf(train.Patients), nil
}

// inClasses returns the chosen samples that are of the given classes, and lists the others as dropped.
func (c *choice) inClasses(labels, classes []string, otherwise string) *effects.Labelled {
	groups := expr.Groups{Names: classes}
	var kept []int
	var others []string
	for _, j := range c.samples {
		if class := slices.Index(classes, labels[j]); class >= 0 {
			kept, groups.Of = append(kept, j), append(groups.Of, class)
		} else {
			c.job.Drop("sample", c.file, otherwise, c.cohort.Genes.Samples[j])
			others = append(others, labels[j])
		}
	}
	if len(others) > 0 {
		c.job.Warnf("%s: left out %s of %s: %s.", c.file, words.Count(len(others), "sample"), words.List(expr.Column{Cells: others}.Groups().Names, 5), otherwise)
	}
	cohort := c.cohort.PickSamples(kept)
	return &effects.Labelled{Genes: cohort.Genes, MiRNAs: cohort.MiRNAs, Classes: groups, Patients: stats.Pick(c.patients, kept)}
}

// testCohort returns nil if there is none.
func (s *Classify) testCohort(ctx context.Context, job *Job, train *effects.Labelled, seen expr.Index) (*effects.Labelled, error) {
	if len(s.TestGenes) == 0 {
		return nil, nil
	}
	samples := cmp.Or(s.TestSamples, job.Load.Inputs.Samples)
	loader := job.Load.Other(load.Inputs{Genes: s.TestGenes, MiRNA: s.TestMiRNA, Samples: samples})
	cohort, err := loader.Cohort(ctx)
	if err != nil {
		return nil, fmt.Errorf("the test cohort: %w", err)
	}
	column, err := cohort.Samples.Column(cmp.Or(s.TestLabel, s.Label))
	if err != nil {
		return nil, fmt.Errorf("%s: %w with --test-label", samples, err)
	}
	// An ID such as P1 is known to mean one patient only within one sample table.
	c := choose(job, cohort, "the test cohort")
	c.file = samples
	oneTable := samples == job.Load.Inputs.Samples || sameFile(samples, job.Load.Inputs.Samples)
	c.leaveOut("the model is trained on the same patient", func(i int) bool {
		_, same := seen[c.patients[i]]
		return same && (oneTable || strings.HasPrefix(c.patients[i], "TCGA-"))
	})
	if c.samples == nil {
		return nil, onlyTrainingSamples(s.TestGenes[0])
	}
	if err := c.forLabels(ctx, column.Cells); err != nil {
		return nil, err
	}
	test := c.inClasses(column.Cells, train.Classes.Names, "not a class of the training cohort")
	if len(test.Classes.Of) == 0 {
		return nil, fmt.Errorf("%s has none of the training cohort's classes (%s): spell them alike", samples, words.List(train.Classes.Names, 5))
	}
	if test.Genes, err = spelledAs(ctx, loader, test.Genes, train.Genes.Genes); err != nil {
		return nil, err
	}
	return withoutTrainingSamples(ctx, job, train, test, s.TestGenes[0])
}

func onlyTrainingSamples(file string) error {
	return fmt.Errorf("%s has only patients of the training cohort, by their IDs or their values, who cannot test the model: give other samples", file)
}

// withoutTrainingSamples leaves out the test samples that have the expression of a training sample.
func withoutTrainingSamples(ctx context.Context, job *Job, train, test *effects.Labelled, file string) (*effects.Labelled, error) {
	same, namesakes, err := twin.Across(ctx, train.Genes, test.Genes)
	if err != nil {
		return nil, err
	}
	if namesakes != nil {
		job.Warnf("The training cohort also has %s of the test cohort (%s), with other values. If they are the same patients, the test accuracy is too high: remove them from one cohort.",
			words.Count(len(namesakes), "sample name"), words.List(namesakes, 2))
	}
	kept, _ := expr.NewIndex(test.Genes.Samples).Find(slices.DeleteFunc(slices.Clone(test.Genes.Samples), func(name string) bool { return slices.Contains(same, name) }))
	switch {
	case same == nil:
		return test, nil
	case len(kept) == 0:
		return nil, onlyTrainingSamples(file)
	}
	job.Drop("sample", file, "it has the values of a training sample", same...)
	job.Notef("%s: left out %s (%s) with the values of a training sample.", file, words.Count(len(same), "sample"), words.List(same, 2))
	test.Genes, test.Classes.Of, test.Patients = test.Genes.PickSamples(kept), stats.Pick(test.Classes.Of, kept), stats.Pick(test.Patients, kept)
	if test.MiRNAs != nil {
		test.MiRNAs = test.MiRNAs.PickSamples(kept)
	}
	return test, nil
}
