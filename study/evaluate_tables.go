package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/evaluate"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/numeric/survival"
	"github.com/spicule-bio/spicule/stats"
)

// newModuleTable begins a table whose rows start with a module and its collection.
func newModuleTable(job *Job, name string, columns ...string) *tsv.Writer {
	return job.Table(name, append([]string{"module", "collection"}, columns...)...)
}

func writeEvaluation(job *Job, e evaluate.Evidence, collections []collection) {
	writeComparison(job, collections)
	if e.DiseaseGenes != nil {
		writeOverlaps(job, "disease.tsv", collections, func(c collection) []evaluate.Overlap { return c.Disease })
	}
	if e.GeneSets != nil {
		writeOverlaps(job, "functions.tsv", collections, func(c collection) []evaluate.Overlap { return c.Functions })
	}
	if e.FollowUp != nil {
		writeSurvival(job, followedSamples(e), collections)
	}
	if e.Labels != nil {
		writeSpecificity(job, collections)
		writeClassification(job, collections)
	}
	if e.FollowUp != nil || e.Labels != nil {
		writePatients(job, e)
	}
	if e.Validated != nil {
		table := newModuleTable(job, "validated.tsv", "geneA", "geneB")
		for _, c := range collections {
			for _, pair := range c.Validated {
				table.Row(pair.Module, c.name, pair.A, pair.B)
			}
		}
	}
}

// verdict is a call, which is missing if there was no test.
func verdict(t evaluate.Test, called bool) any {
	if !t.Tested() {
		return nil
	}
	return called
}

func writeComparison(job *Job, collections []collection) {
	coverage := newModuleTable(job, "coverage.tsv", "genes", "measured")
	comparison := job.Table("comparison.tsv", "collection", "modules", "mean_size", "percent_disease", "percent_biomarker", "percent_specific",
		"mean_accuracy", "mean_hamming_loss", "mean_random_accuracy", "baseline_accuracy", "baseline_hamming_loss", "p_accuracy", "p_hamming_loss", "validated")
	for _, c := range collections {
		genes, s := 0, c.Summary
		for k, module := range c.modules {
			coverage.Row(module.Name, c.name, len(module.Genes), c.Measured[k])
			genes += c.Measured[k]
		}
		comparison.Row(c.name, len(c.modules), float64(genes)/float64(len(c.modules)), s.Disease, s.Biomarker, s.Specific,
			s.Accuracy, s.HammingLoss, s.RandomAccuracy, s.Baseline.Accuracy, s.Baseline.HammingLoss, s.PAccuracy, s.PHammingLoss, s.Validated)
	}
}

func writeOverlaps(job *Job, name string, collections []collection, overlaps func(collection) []evaluate.Overlap) {
	table := newModuleTable(job, name, "set", "size", "set_size", "overlap", "expected", "p", "p_adj", "p_matched", "p_matched_adj", "enriched", "genes", "note")
	for _, c := range collections {
		for _, o := range overlaps(c) {
			counts := []float64{math.NaN(), math.NaN()}
			if o.Tested() {
				counts = []float64{float64(o.SetSize), float64(len(o.Shared))}
			}
			table.Row(o.Module, c.name, o.Set, o.ModuleSize, counts, o.Expected, o.P, o.PAdj, o.PMatched, o.PMatchedAdj, verdict(o.Test, o.Significant), o.Shared, o.Note)
		}
	}
}

func writeSurvival(job *Job, samples []string, collections []collection) {
	table := newModuleTable(job, "survival.tsv", "hr", "hr_low", "hr_high", "p", "p_adj", "biomarker", "chi_square", "p_logrank", "concordance", "note")
	risks := newModuleTable(job, "risk.tsv", "sample", "risk", "group")
	curves := newModuleTable(job, "curves.tsv", "group", "time", "at_risk", "events", "censored", "survival", "se")
	groups := map[bool]string{true: "high", false: "low"}
	for _, c := range collections {
		for _, p := range c.Survival {
			table.Row(p.Module, c.name, p.HR, p.HRLow, p.HRHigh, p.P, p.PAdj, verdict(p.Test, p.Biomarker), p.ChiSquare, p.PLogRank, p.Concordance, p.Note)
			for i, risk := range p.Risk {
				risks.Row(p.Module, c.name, samples[i], risk, groups[p.High[i]])
			}
			for k, curve := range [][]survival.Step{p.HighCurve, p.LowCurve} {
				if len(curve) > 0 {
					curve = slices.Concat([]survival.Step{{AtRisk: curve[0].AtRisk, Survival: 1}}, curve)
				}
				for _, s := range curve {
					curves.Row(p.Module, c.name, groups[k == 0], s.Time, s.AtRisk, s.Events, s.Censored, s.Survival, s.StdErr)
				}
			}
		}
	}
}

func writeSpecificity(job *Job, collections []collection) {
	markers := newModuleTable(job, "specificity.tsv", "subtype", "samples", "mean_score", "direction", "p", "p_adj", "specific", "note")
	contrasts := newModuleTable(job, "contrasts.tsv", "subtype_a", "subtype_b", "difference", "p")
	var scores *tsv.Writer
	for _, c := range collections {
		for _, m := range c.Specificity.Markers {
			var specific any
			if m.Tested() || m.Direction == "" && !math.IsNaN(m.Mean) {
				specific = m.Significant
			}
			markers.Row(m.Module, c.name, m.Subtype, m.Samples, m.Mean, string(m.Direction), m.P, m.PAdj, specific, m.Note)
		}
		for _, pair := range c.Specificity.Contrasts {
			contrasts.Row(pair.Module, c.name, pair.A, pair.B, pair.Difference, pair.P)
		}
		for row, module := range c.Specificity.Scores.Genes {
			if scores == nil {
				scores = newModuleTable(job, "scores.tsv", c.Specificity.Scores.Samples...)
			}
			scores.Row(module, c.name, c.Specificity.Scores.Values.Row(row))
		}
	}
}

func writeClassification(job *Job, collections []collection) {
	table := newModuleTable(job, "classification.tsv", "accuracy", "hamming_loss", "random_accuracy", "baseline_accuracy", "baseline_hamming_loss", "p", "p_adj", "beats_baseline", "note")
	for _, c := range collections {
		base := c.Classification.Baseline
		for _, m := range c.Classification.Modules {
			table.Row(m.Module, c.name, m.Accuracy, m.HammingLoss, m.Random.Accuracy, base.Accuracy, base.HammingLoss, m.P, m.PAdj, verdict(m.Test, m.Significant), m.Note)
		}
	}
}

func writePatients(job *Job, e evaluate.Evidence) {
	table, followed := job.Table("samples.tsv", "sample", "subtype", "time", "event"), expr.NewIndex(followedSamples(e))
	for i, sample := range e.Cohort.Genes.Samples {
		var subtype, time, event any
		if e.Labels != nil && e.Labels.Of[i] >= 0 {
			subtype = e.Labels.Names[e.Labels.Of[i]]
		}
		if k, ok := followed[sample]; ok {
			if time, event = e.FollowUp.Time[k], 0; e.FollowUp.Event[k] {
				event = 1
			}
		}
		table.Row(sample, subtype, time, event)
	}
}

// followedSamples names the samples that have follow-up.
func followedSamples(e evaluate.Evidence) []string {
	if e.FollowUp == nil {
		return nil
	}
	return stats.Pick(cmp.Or(e.Adjusted, e.Cohort.Genes).Samples, e.FollowUp.Samples)
}
