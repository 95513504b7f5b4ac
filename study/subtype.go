package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/subtype"
)

const (
	smallCohort     = 30  // samples, below which scaling across the cohort is unsteady
	weakCorrelation = 0.1 // with the nearest centroid
)

// Subtype calls each sample's subtype by its nearest centroid.
type Subtype struct {
	Centroids string
	Probes    string // a table of an array's probes, then their genes' IDs
	subtype.Options
}

// DefaultSubtype returns the stage with its defaults.
func DefaultSubtype() *Subtype { return &Subtype{Options: subtype.DefaultOptions()} }

// Name returns "subtype".
func (*Subtype) Name() string { return "subtype" }

func (s *Subtype) check(*Job) error {
	return cmp.Or(require(s.Centroids != "", "give the centroids with --centroids"), asFlag(s.Check()))
}

// Run implements Stage.
func (s *Subtype) Run(ctx context.Context, job *Job) error {
	table, err := job.Load.Table(ctx, s.Centroids, "centroids")
	if err != nil {
		return err
	}
	centroids, err := subtype.NewCentroids(table)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Centroids, err)
	}
	cohort, err := job.Load.Cohort(ctx)
	if err != nil {
		return err
	}
	m, err := job.Load.Unfilled(ctx)
	if err != nil {
		return err
	}
	tumours := choose(job, cohort, "subtypes")
	if tumours.leaveOutNormals(); len(tumours.samples) < len(m.Samples) {
		m = m.PickSamples(tumours.samples)
	}
	switch n := len(m.Samples); {
	case s.Standardise == subtype.None:
	case n < 3:
		return fmt.Errorf("genes cannot be scaled across %s: give a whole cohort, or centred values with --standardise none, or use classify and predict", words.Count(n, "sample"))
	case n < smallCohort:
		job.Warnf("Genes are scaled across only %d samples, so each call depends much on the others. Add samples from the same platform, or use classify and predict.", n)
	}
	rows, err := s.match(ctx, job, m, centroids)
	if err != nil {
		return err
	}
	calls, err := subtype.Classify(ctx, m, rows, centroids, s.Options)
	if err != nil {
		return err
	}
	writeSubtypes(job, m.Samples, centroids.Subtypes, calls)
	return nil
}

// match finds the row of each centroid gene, and writes genes.tsv.
func (s *Subtype) match(ctx context.Context, job *Job, m *expr.Matrix, centroids *subtype.Centroids) ([]int, error) {
	names, err := job.Load.Names(ctx)
	if err != nil {
		return nil, err
	}
	probesOf := map[string][]string{}
	if s.Probes != "" {
		table, err := job.Load.Table(ctx, s.Probes, "probes")
		if err != nil {
			return nil, err
		}
		for _, row := range table.Rows {
			for _, id := range row[1:] {
				probesOf[id] = append(probesOf[id], annotation.Unversioned(row[0]))
			}
		}
		delete(probesOf, "")
	}
	index := expr.NewIndex(m.Genes)
	rows := centroids.Match(m, func(id string) []int {
		candidates := probesOf[id]
		if name, ok := names.Find(id); ok && s.Probes == "" {
			candidates = []string{name}
		}
		rows, _ := index.Find(candidates)
		return rows
	})

	var missing []string
	table := job.Table("genes.tsv", "gene", "row")
	for g, ids := range centroids.Genes {
		if rows[g] < 0 {
			missing = append(missing, ids[0])
			table.Row(ids[0], nil)
		} else {
			table.Row(ids[0], m.Genes[rows[g]])
		}
	}
	if slices.ContainsFunc(rows, func(row int) bool { return row >= 0 && slices.ContainsFunc(m.Values.Row(row), math.IsNaN) }) {
		job.Notef("A call rests on the values that were measured in its sample, and on none that was filled in.")
	}
	switch found := len(rows) - len(missing); {
	case found < subtype.LeastGenes:
		return nil, fmt.Errorf("%s: %d of its %d genes are measured, and a call needs %d: it has %s, and the expression %s: translate them with --annotation, or with --probes for an array",
			s.Centroids, found, len(rows), subtype.LeastGenes, annotation.Kind(missing), annotation.Kind(m.Genes))
	case 5*len(missing) > len(rows):
		job.Warnf("Only %d of the %d centroid genes are measured, so calls are less sure; %s are not. Use expression that has not been filtered.", found, len(rows), words.List(missing, 3))
	case missing != nil:
		job.Notef("%d of the %d centroid genes are measured; not %s.", found, len(rows), words.List(missing, 5))
	}
	return rows, nil
}

func writeSubtypes(job *Job, samples, subtypes []string, calls []subtype.Call) {
	columns := []string{"sample", "subtype", "correlation", "margin", "genes", "note"}
	for _, name := range subtypes {
		columns = append(columns, "cor_"+name)
	}
	table, counts, called, weak := job.Table("subtypes.tsv", columns...), make([]float64, len(subtypes)), 0, 0
	for i, call := range calls {
		table.Row(samples[i], call.Subtype, call.Best, call.Margin, call.Genes, call.Note, call.Correlations)
		if k := slices.Index(subtypes, call.Subtype); k >= 0 {
			counts[k]++
			called++
		}
		if call.Best < weakCorrelation {
			weak++
		}
	}
	if called == 0 {
		job.Findf("No sample could be given a subtype: %s.", calls[0].Note)
		return
	}
	var parts []string
	for _, k := range stats.OrderDown(counts) {
		parts = append(parts, words.Sprintf("%d %s", int(counts[k]), subtypes[k]))
	}
	job.Findf("Called the subtype of %d of %s: %s.", called, words.Count(len(samples), "sample"), words.List(parts, 10))
	if weak > 0 {
		job.Findf("The call is weak for %s, whose correlation with every centroid is under %g.", words.Count(weak, "sample"), weakCorrelation)
	}
}
