package evaluate

import (
	"cmp"
	"context"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
)

// Evidence is what modules are held against. All but Cohort may be nil.
type Evidence struct {
	Cohort   *expr.Cohort
	FollowUp *FollowUp
	// Adjusted takes the place of the cohort's expression in the analysis of survival, and FollowUp names its columns.
	Adjusted     *expr.Matrix
	Labels       *expr.Groups
	Patients     []string // of each sample, for Classify
	DiseaseGenes []string
	GeneSets     []geneset.Set
	Validated    [][2]string
}

// Result holds the analyses of some modules. Those that the evidence does not allow are nil.
type Result struct {
	Measured           []int // genes of each module
	Disease, Functions []Overlap
	Survival           []Prognosis
	Specificity        *Specificity
	Classification     *Classification
	Validated          []Pair
	Summary            Summary
}

// Summary is a row of the paper's Table 4. Numbers that are not known are NaN.
type Summary struct {
	// The percentages of all modules that are enriched in disease genes, biomarkers, and specific to a subtype.
	Disease, Biomarker, Specific float64
	Mean
	Baseline  Performance
	Validated float64 // distinct pairs
}

// All runs every analysis that the evidence allows.
func All(ctx context.Context, e Evidence, modules []geneset.Set, o Options) (*Result, error) {
	r, genes := &Result{}, e.Cohort.Genes
	index := expr.NewIndex(genes.Genes)
	for _, module := range modules {
		rows, _ := index.Find(module.Genes)
		r.Measured = append(r.Measured, len(rows))
	}
	err := o.Check()
	if err == nil && e.DiseaseGenes != nil {
		r.Disease, err = Disease(ctx, e.Cohort, modules, e.DiseaseGenes, o)
	}
	if err == nil && e.GeneSets != nil {
		r.Functions, err = Functions(ctx, e.Cohort, modules, e.GeneSets, o)
	}
	if err == nil && e.FollowUp != nil {
		r.Survival, err = Survival(ctx, cmp.Or(e.Adjusted, genes), modules, *e.FollowUp, o)
	}
	if err == nil && e.Labels != nil {
		r.Specificity, err = Specific(ctx, genes, modules, *e.Labels, o)
	}
	if err == nil && e.Labels != nil {
		r.Classification, err = Classify(ctx, genes, modules, *e.Labels, e.Patients, o)
	}
	if err != nil {
		return nil, err
	}
	if e.Validated != nil {
		r.Validated = Validated(modules, e.Validated)
	}
	r.summarise(len(modules), o)
	return r, nil
}

func (r *Result) summarise(modules int, o Options) {
	s := Summary{Specific: nan, Mean: Mean{unmeasured, nan, nan, nan}, Baseline: unmeasured, Validated: nan}
	s.Disease = percentCalled(r.Disease, modules, func(o Overlap) bool { return o.Significant })
	s.Biomarker = percentCalled(r.Survival, modules, func(p Prognosis) bool { return p.Biomarker })
	if r.Specificity != nil {
		s.Specific = percentCalled(r.Specificity.Markers, modules, func(m Marker) bool { return m.Significant })
		s.Mean, s.Baseline = r.Classification.Mean(o), r.Classification.Baseline
	}
	if r.Validated != nil {
		distinct := map[[2]string]bool{}
		for _, pair := range r.Validated {
			distinct[[2]string{pair.A, pair.B}] = true
		}
		s.Validated = float64(len(distinct))
	}
	r.Summary = s
}

// percentCalled returns the percentage of the modules that some row calls, or NaN if no row was tested.
func percentCalled[R any, P Row[R]](rows []R, modules int, called func(R) bool) float64 {
	if !slices.ContainsFunc(rows, func(row R) bool { return P(&row).Outcome().Tested() }) {
		return nan
	}
	distinct := map[string]bool{}
	for _, row := range rows {
		if called(row) {
			distinct[P(&row).Outcome().Module] = true
		}
	}
	return 100 * float64(len(distinct)) / float64(modules)
}
