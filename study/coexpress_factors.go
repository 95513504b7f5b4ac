package study

import (
	"context"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// FactorSettings are the settings of Coexpress that only sgfa and nmf have.
// See coexpr.FactorOptions.
type FactorSettings struct {
	Factors, Chains, Sweeps int
	MinLoading              float64
}

func (s *Coexpress) factorOptions(seed uint64) coexpr.FactorOptions {
	return coexpr.FactorOptions{Factors: s.Factors, Chains: s.Chains, Sweeps: s.Sweeps, MinLoading: s.MinLoading, MinSize: s.MinSize, Seed: seed}
}

func (s *Coexpress) factorise(ctx context.Context, job *Job, cohort *expr.Cohort) ([]geneset.Set, error) {
	method := coexpr.SGFA
	if s.Method == "nmf" {
		method = coexpr.NMF
	}
	switch {
	case s.Method == "sgfa" && job.AsPublished:
		method = coexpr.PublishedSGFA
		job.Warnf("As published, the modules come from the last draw of one chain, so another --seed gives largely different ones.")
	case s.Chains == 1:
		job.Warnf("With one chain, nothing shows whether the modules recur: raise --chains.")
	}
	ctx, err := job.resumable(ctx)
	if err != nil {
		return nil, err
	}
	found, err := method(ctx, cohort, s.factorOptions(job.Seed))
	if err != nil {
		return nil, err
	}
	writeGeneModules(job, cohort.Genes, found.GeneModules)
	writeFactors(job, cohort, found)
	s.describeFactors(job, found)
	s.describeConvergence(job, found)
	return found.Modules, nil
}

func writeFactors(job *Job, cohort *expr.Cohort, found *coexpr.FactorResult) {
	job.Value("fitted_factors", float64(found.Fitted))
	job.Value("r_hat", found.RHat)
	factors := job.Table("factors.tsv", "factor", "genes", "lncrnas", "mrnas", "recurrence", "effective_samples", "module", "missed")
	loadings := job.Table("loadings.tsv", "factor", "gene", "class", "loading", "certainty")
	scores := job.Table("factor_scores.tsv", append([]string{"factor"}, cohort.Genes.Samples...)...)
	for _, f := range found.Factors {
		lncRNAs, mRNAs := cohort.ByClass(f.Members)
		factors.Row(f.Name, len(f.Members), len(lncRNAs), len(mRNAs), f.Recurrence, f.Samples(), f.Fault == "", string(f.Fault))
		scores.Row(f.Name, f.Scores)
		for _, j := range f.Members {
			loadings.Row(f.Name, cohort.Genes.Genes[j], cohort.Classes[j], f.Loadings[j], f.Certainty[j])
		}
	}
	convergence := job.Table("convergence.tsv", "chain", "sweep", "explained")
	for chain, trace := range found.Traces {
		for sweep, explained := range trace {
			convergence.Row(chain+1, sweep+1, explained)
		}
	}
}

func (s *Coexpress) describeFactors(job *Job, found *coexpr.FactorResult) {
	method, others := strings.ToUpper(s.Method), found.Factors[len(found.Modules):]
	switch {
	case found.Fitted == 0:
		job.Findf("No co-expression module was found: no pattern in the genes is stronger than in shuffled data, so NMF had nothing to fit.")
	case len(found.Factors) == 0:
		job.Findf("No co-expression module was found: no gene follows any of the %s that %s fitted closely enough.", words.Count(found.Fitted, "factor"), method)
	case len(found.Modules) == 0:
		job.Findf("No co-expression module was found: every candidate that %s found missed a limit.", method)
	default:
		memberships := make([]int, len(found.Labels))
		for _, f := range found.Factors[:len(found.Modules)] {
			for _, j := range f.Members {
				memberships[j]++
			}
		}
		inAtLeast := func(n int) int {
			return len(slices.DeleteFunc(slices.Clone(memberships), func(m int) bool { return m < n }))
		}
		job.Findf("%d of %d genes fall into %s (%s with %s), %d of them into more than one; the largest has %d genes.",
			inAtLeast(1), len(memberships), words.Count(len(found.Modules), "co-expression module"),
			method, words.Count(found.Fitted, "factor"), inAtLeast(2), len(found.Modules[0].Genes))
	}
	if len(others) == 0 {
		return
	}
	var reasons []string
	for _, fault := range []coexpr.Fault{coexpr.ByChance, coexpr.NotRecurrent, coexpr.Outliers, coexpr.OneSided, coexpr.TooSmall} {
		if n := len(slices.DeleteFunc(slices.Clone(others), func(f coexpr.Factor) bool { return f.Fault != fault })); n > 0 {
			reasons = append(reasons, words.Sprintf("%s (%d)", fault, n))
		}
	}
	job.Findf("factors.tsv also lists %s that did not count as modules: %s.", words.Count(len(others), "candidate"), strings.Join(reasons, "; "))
}

func (s *Coexpress) describeConvergence(job *Job, found *coexpr.FactorResult) {
	var explained []float64
	for _, trace := range found.Traces {
		explained = append(explained, trace[len(trace)-1])
	}
	job.Value("explained", stats.Mean(explained))
	switch {
	case s.Method == "nmf" && !found.Converged:
		job.Warnf("Some chains of NMF were still improving at their last sweep: raise --sweeps.")
	case s.Method == "nmf":
	case found.Converged:
		job.Findf("The sampler converged (R-hat %.2f, under the limit of %g), and the factors explain %.0f%% of the variance.",
			found.RHat, coexpr.MaxRHat, 100*stats.Mean(explained))
	default:
		job.Warnf("The sampler has not converged (R-hat %.2f, over the limit of %g), so modules may be missing or blurred: raise --sweeps, or --factors.",
			found.RHat, coexpr.MaxRHat)
	}
}
