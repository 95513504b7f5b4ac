package study

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/stats"
)

// choice is the samples that one analysis uses. It records those that it leaves out.
type choice struct {
	job      *Job
	cohort   *expr.Cohort
	file     string // that describes the samples
	analysis string
	samples  []int
	patients []string // of all the cohort's samples
}

func choose(job *Job, cohort *expr.Cohort, analysis string) *choice {
	return &choice{job, cohort, job.Load.Inputs.Samples, analysis, stats.Indices(len(cohort.Genes.Samples)), load.Patients(cohort)}
}

func (c *choice) leaveOut(reason string, out func(sample int) bool) {
	var kept []int
	var names []string
	for _, i := range c.samples {
		if out(i) {
			names = append(names, c.cohort.Genes.Samples[i])
		} else {
			kept = append(kept, i)
		}
	}
	if c.samples = kept; names != nil {
		c.job.Drop("sample", c.file, fmt.Sprintf("for %s only: %s", c.analysis, reason), names...)
		c.job.Notef("Left %s out of the analysis of %s: %s (%s).", words.Count(len(names), "sample"), c.analysis, reason, words.List(names, 2))
	}
}

// adjust returns the expression of the chosen samples, less the effects that the covariates have among them.
func (c *choice) adjust(ctx context.Context, covariates []expr.Column) (*expr.Matrix, error) {
	var names []string
	for _, covariate := range covariates {
		names = append(names, covariate.Name)
	}
	c.job.Manifest.Phrases[c.analysis+"_covariates"] = words.List(names, 9)
	c.job.Notef("Regressed out %s for the analysis of %s.", words.List(names, 9), c.analysis)
	return c.cohort.Genes.PickSamples(c.samples).Adjust(ctx, expr.NewDesign(expr.PickCells(covariates, c.samples)))
}

// leaveOutNormals keeps normal tissue from standing for a patient's tumour.
func (c *choice) leaveOutNormals() {
	if normals := load.Normals(c.cohort); !c.job.AsPublished {
		c.leaveOut("normal tissue", func(i int) bool { return normals[i] })
	}
}

// forLabels leaves the samples from which labels can fairly be learnt and tested.
func (c *choice) forLabels(ctx context.Context, labels []string) error {
	c.leaveOut("no label", func(i int) bool { return labels[i] == "" })
	if c.normalsShareALabel(labels) {
		c.leaveOutNormals()
	}
	return c.leaveOutRepeatsAndTwins(ctx, labels)
}

// leaveOutSmallGroups leaves out the labels of fewer than least samples, if two others remain.
func (c *choice) leaveOutSmallGroups(labels []string, least int) {
	sizes, large := map[string]int{}, 0
	for _, i := range c.samples {
		if sizes[labels[i]]++; sizes[labels[i]] == least {
			large++
		}
	}
	if large >= 2 && !c.job.AsPublished {
		for _, label := range slices.Sorted(maps.Keys(sizes)) {
			c.leaveOut(fmt.Sprintf("%s has fewer than %d samples", label, least), func(i int) bool { return labels[i] == label && sizes[label] < least })
		}
	}
}

// normalsShareALabel reports whether some label is given to both tumours and normals, as a patient's subtype is.
func (c *choice) normalsShareALabel(labels []string) bool {
	normals, ofNormals := load.Normals(c.cohort), map[string]bool{}
	for _, i := range c.samples {
		ofNormals[labels[i]] = ofNormals[labels[i]] || normals[i]
	}
	return slices.ContainsFunc(c.samples, func(i int) bool { return !normals[i] && ofNormals[labels[i]] })
}
