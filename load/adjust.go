package load

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// AdjustedCohort is [Loader.Cohort] with the covariates regressed out of every gene
// and miRNA. Where there are both tumours and normals, that is a covariate too,
// unless the covariates are "none" or the loader is AsPublished. Samples that lack
// a covariate, and genes that the covariates explain wholly, are left out.
func (l *Loader) AdjustedCohort(ctx context.Context) (*expr.Cohort, error) {
	return cached(l, "adjusted", []any{l.Inputs, l.AsPublished}, func() (*expr.Cohort, error) {
		cohort, err := l.Cohort(ctx)
		if err != nil {
			return nil, err
		}
		covariates, err := l.covariates(cohort)
		if err != nil || covariates == nil {
			return cohort, err
		}
		kept := l.completeCases(cohort, covariates)
		return l.adjust(ctx, cohort.PickSamples(kept), expr.PickCells(covariates, kept))
	})
}

// CovariatesOf returns the columns of a cohort's sample table that the inputs name as covariates.
func (in Inputs) CovariatesOf(cohort *expr.Cohort) (covariates []expr.Column, err error) {
	if in.noCovariates() {
		return nil, nil
	}
	for _, name := range in.Covariates {
		if strings.EqualFold(name, "none") {
			return nil, settingf("--covariates has both none and columns: give one or the other")
		}
		c, err := cohort.Samples.Column(strings.TrimSpace(name))
		if err == nil {
			err = strayWord(c)
		}
		if err != nil {
			return nil, fmt.Errorf("--covariates: %w", err)
		}
		covariates = append(covariates, c)
	}
	return covariates, nil
}

func (in Inputs) noCovariates() bool {
	return len(in.Covariates) == 1 && strings.EqualFold(in.Covariates[0], "none")
}

// covariates returns the named covariates, and tissue where that is due.
func (l *Loader) covariates(cohort *expr.Cohort) ([]expr.Column, error) {
	covariates, err := l.Inputs.CovariatesOf(cohort)
	if err != nil || l.Inputs.noCovariates() {
		return nil, err
	}
	tissue, mixed := tumoursAndNormals(cohort)
	if !mixed || l.AsPublished || slices.ContainsFunc(covariates, func(c expr.Column) bool { return c.Name == tissue.Name }) {
		return covariates, nil
	}
	l.notef("The samples mix tumours and normals, whose difference would pass for co-expression, so %s is a covariate. --covariates none keeps that difference; --where selects one kind.", tissue.Name)
	return append(covariates, tissue), nil
}

// strayWord fails for a column of many different numbers with a word among them, which would make each number a group.
func strayWord(c expr.Column) error {
	values := c.Groups().Names
	numbers := slices.DeleteFunc(tsv.Numbers(values), math.IsNaN)
	if len(numbers) < 10 || 2*len(numbers) < len(values) {
		return nil
	}
	_, err := c.Numbers()
	return err
}

// tumoursAndNormals returns what a tissue column, or else the barcodes, say of each sample, if they show both kinds.
func tumoursAndNormals(cohort *expr.Cohort) (tissue expr.Column, mixed bool) {
	var candidates []expr.Column
	if cohort.Samples != nil {
		candidates = slices.DeleteFunc(slices.Clone(cohort.Samples.Columns), func(c expr.Column) bool { return !tissueHeadings.has(c.Name) })
	}
	for _, c := range append(candidates, barcodeTissues(cohort.Genes.Samples)) {
		tissue = expr.Column{Name: c.Name, Cells: make([]string, len(c.Cells))}
		for i, cell := range c.Cells {
			b, _ := parseBarcode(cohort.Genes.Samples[i])
			tissue.Cells[i] = cmp.Or(tissueOf(cell), tissueOf(b.kind), "other")
		}
		if slices.Contains(tissue.Cells, tumour) && slices.Contains(tissue.Cells, normal) {
			return tissue, true
		}
	}
	return expr.Column{}, false
}

// completeCases returns the samples that have every covariate.
func (l *Loader) completeCases(cohort *expr.Cohort, covariates []expr.Column) []int {
	samples := cohort.Genes.Samples
	kept := stats.Indices(len(samples))
	for _, c := range covariates {
		var lacking []string
		kept = slices.DeleteFunc(kept, func(j int) bool {
			if c.Cells[j] == "" {
				lacking = append(lacking, samples[j])
			}
			return c.Cells[j] == ""
		})
		l.drop("sample", l.Inputs.Samples, "no value of the covariate "+c.Name, lacking)
	}
	return kept
}

// adjust regresses covariates out of a cohort, which it changes.
func (l *Loader) adjust(ctx context.Context, cohort *expr.Cohort, covariates []expr.Column) (*expr.Cohort, error) {
	names := make([]string, len(covariates))
	for i, c := range covariates {
		if names[i] = c.Name; len(c.Groups().Names) > 2 {
			if c.IsQuantity() {
				names[i] += " (as a number)"
			} else {
				names[i] += words.Sprintf(" (%d groups)", len(c.Groups().Names))
			}
		}
	}
	design, samples := expr.NewDesign(covariates), len(cohort.Genes.Samples)
	if samples-len(design) < 3 {
		return nil, fmt.Errorf("--covariates: %s would spend %d degrees of freedom of the %s that have them, which leaves nothing to correlate: name fewer columns",
			words.List(names, 9), len(design), words.Count(samples, "sample"))
	}
	l.journal().record.add(Record{Covariates: words.List(names, 9)})
	l.notef("Regressed out %s, at a cost of %s of freedom.", words.List(names, 9), words.Count(len(design), "degree"))
	var kept []int
	var err error
	if cohort.MiRNAs != nil {
		if cohort.MiRNAs, _, err = l.residuals(ctx, cohort.MiRNAs, "miRNA", design); err != nil {
			return nil, err
		}
	}
	if cohort.Genes, kept, err = l.residuals(ctx, cohort.Genes, "gene", design); err != nil {
		return nil, err
	}
	cohort.Classes, cohort.Covariates = stats.Pick(cohort.Classes, kept), covariates
	return cohort, nil
}

// residuals returns the adjusted rows that still vary, and their positions.
func (l *Loader) residuals(ctx context.Context, m *expr.Matrix, noun string, design expr.Design) (*expr.Matrix, []int, error) {
	adjusted, err := m.Adjust(ctx, design)
	if err != nil {
		return nil, nil, err
	}
	var explained []string
	kept := slices.DeleteFunc(stats.Indices(len(m.Genes)), func(i int) bool {
		constant := !l.Inputs.KeepConstant && stats.Constant(adjusted.Values.Row(i))
		if constant {
			explained = append(explained, m.Genes[i])
		}
		return constant
	})
	if len(kept) == 0 {
		return nil, nil, fmt.Errorf("--covariates explain every %s wholly: name fewer columns", noun)
	}
	if explained != nil {
		l.drop(noun, "--covariates", "constant once the covariates are taken out", explained)
		adjusted = adjusted.PickGenes(kept)
	}
	return adjusted, kept, nil
}
