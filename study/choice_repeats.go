package study

import (
	"context"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/twin"
)

const samePatient = "a further sample of the same patient"

// leaveOutRepeats keeps a patient's first sample under each label. Any other
// resembles it and shares its outcome, which would pass for a prediction.
func (c *choice) leaveOutRepeats(reason string, labels []string) {
	if c.job.AsPublished {
		return
	}
	seen := map[[2]string]bool{}
	c.leaveOut(reason, func(i int) bool {
		key := [2]string{c.patients[i], labels[i]}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// leaveOutRepeatsAndTwins also takes samples with nearly the same expression for one patient's.
func (c *choice) leaveOutRepeatsAndTwins(ctx context.Context, labels []string) error {
	if c.job.AsPublished {
		return nil
	}
	c.leaveOutRepeats(samePatient, labels)
	groups, err := twin.Within(ctx, c.cohort.Genes)
	for _, group := range groups {
		if !c.holdsAClass(group, labels) {
			c.joinPatients(group)
		}
	}
	c.leaveOutRepeats("nearly the expression of an earlier sample", labels)
	return err
}

// holdsAClass reports whether some label has several samples, and all of them
// in a group. They are then the replicates of an experiment.
func (c *choice) holdsAClass(group []int, labels []string) bool {
	return slices.ContainsFunc(group, func(i int) bool {
		class := slices.DeleteFunc(slices.Clone(c.samples), func(k int) bool { return labels[k] != labels[i] })
		return len(class) > 1 && !slices.ContainsFunc(class, func(k int) bool { return !slices.Contains(group, k) })
	})
}

// joinPatients makes one patient of the patients of some samples.
func (c *choice) joinPatients(samples []int) {
	joined := stats.Pick(c.patients, samples)
	for i, patient := range c.patients {
		if slices.Contains(joined, patient) {
			c.patients[i] = joined[0]
		}
	}
}

// idsOf returns the IDs that some patients had before any were joined.
func (c *choice) idsOf(patients []string) expr.Index {
	wanted, ids := expr.NewIndex(patients), expr.Index{}
	for i, id := range load.Patients(c.cohort) {
		if _, ok := wanted[c.patients[i]]; ok {
			ids[id] = i
		}
	}
	return ids
}
