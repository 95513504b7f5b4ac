package study

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/diffexp"
	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/numeric/classifier"
)

func writeEvidence(job *Job, c *effects.Classification) {
	writeTrials(job, c)
	writeRankings(job, c.Rankings)
	calls := job.Table("calls.tsv", slices.Concat([]string{"sample", "set", "actual", "predicted"}, probabilityColumns(c.Model.Classes))...)
	writeCalls := func(t *effects.Trial, samples []string) {
		p := t.Probabilities()
		for j, call := range classifier.Calls(p) {
			calls.Row(samples[j], string(t.Set), t.Classes.Names[t.Classes.Of[j]], t.Classes.Names[call], p.Row(j))
		}
	}
	writeCalls(c.Find(effects.CrossValidation, effects.Modules), c.Scores.Samples)
	job.Matrix("scores.tsv", "module", c.Scores)
	writeCoverage(job, "coverage.tsv", c.Coverage)
	if c.TestScores != nil {
		writeCalls(c.Find(effects.Test, effects.Modules), c.TestScores.Samples)
		job.Matrix("test_scores.tsv", "module", c.TestScores)
		writeCoverage(job, "test_coverage.tsv", c.TestCoverage)
	}
}

func writeTrials(job *Job, c *effects.Classification) {
	metrics := job.Table("metrics.tsv", "features", "model", "set", "accuracy", "accuracy_low", "accuracy_high",
		"sensitivity", "specificity", "f1", "samples", "feature_count", "setting", "lead", "lead_se")
	classes := job.Table("classes.tsv", "features", "model", "set", "class", "samples", "sensitivity", "specificity", "precision", "f1")
	confusion := job.Table("confusion.tsv", "features", "model", "set", "actual", "predicted", "count")
	counts := job.Table("module_counts.tsv", "modules", "model", "set", "accuracy", "accuracy_low", "accuracy_high")
	for _, t := range c.Trials {
		features, model, set, samples := string(t.Features), t.Kind, string(t.Set), len(t.Classes.Of)
		low, high := t.Confusion.Interval(samples)
		accuracy := []float64{t.Confusion.Accuracy(), low, high}
		if (t.Features == effects.Modules || t.Features == effects.FirstModules) && t.Set != effects.Swapped {
			counts.Row(t.Count, model, set, accuracy)
		}
		if t.Features == effects.FirstModules {
			continue
		}
		lead, stdErr := math.NaN(), math.NaN()
		if modules := c.Rival(t); modules != t {
			lead, stdErr = modules.Lead(t)
		}
		mean := t.Confusion.MeanRates()
		metrics.Row(features, model, set, accuracy, mean.Sensitivity, mean.Specificity, mean.F1, samples, t.Count, t.Setting, lead, stdErr)
		for actual, class := range t.Classes.Names {
			r := t.Confusion.Rates(actual)
			classes.Row(features, model, set, class, len(t.Classes.Members(actual)), r.Sensitivity, r.Specificity, r.Precision, r.F1)
			for predicted, count := range t.Confusion[actual] {
				confusion.Row(features, model, set, class, t.Classes.Names[predicted], float64(count)/float64(t.Repeats()))
			}
		}
	}
}

// topModules is how many of their most important modules two models are compared on.
const topModules = 20

func writeRankings(job *Job, rankings []effects.Ranking) {
	importance := job.Table("importance.tsv", "module", "importance", "rank")
	for k, name := range rankings[0].Names {
		importance.Row(name, rankings[0].Importance[k], k+1)
	}
	if len(rankings) == 1 {
		return
	}
	all := job.Table("rankings.tsv", "features", "model", "cohort", "name", "importance", "rank")
	overlap := job.Table("overlap.tsv", "features", "model_a", "cohort_a", "model_b", "cohort_b", "top", "shared", "by_chance", "names")
	for i, a := range rankings {
		for k, name := range a.Names {
			all.Row(string(a.Features), a.Kind, string(a.Cohort), name, a.Importance[k], k+1)
		}
		for _, b := range rankings[i+1:] {
			if top, shared := min(topModules, len(a.Names)), a.Overlap(b, topModules); a.Features == b.Features {
				overlap.Row(string(a.Features), a.Kind, string(a.Cohort), b.Kind, string(b.Cohort), top, len(shared), a.ChanceOverlap(b, topModules), shared)
			}
		}
	}
}

var (
	modelWords    = map[classifier.Kind]string{classifier.Forest: "A random forest", classifier.SVM: "A linear SVM", classifier.Boost: "Boosting"}
	baselineWords = map[effects.Features]string{
		effects.Majority: "always naming the largest class", effects.RandomModules: "random modules",
		effects.CentralGenes: "the central genes alone", effects.MiRNAs: "miRNA levels",
	}
)

func stateClassification(job *Job, c *effects.Classification) {
	cv := c.Find(effects.CrossValidation, effects.Modules)
	lead, stdErr := cv.Lead(c.Find(effects.CrossValidation, effects.Majority))
	learnt, doubt := lead > 2*stdErr, ""
	if !learnt {
		doubt = ", which does not clearly beat guessing"
	}
	job.Findf("%s on %s tells %d classes apart with %s in cross-validation%s.", modelWords[cv.Kind], words.Count(cv.Count, "module"), len(c.Model.Classes), describeAccuracy(cv), doubt)
	stateBaselines(job, c, cv)
	if test := c.Find(effects.Test, effects.Modules); test != nil {
		job.Findf("On the %d samples of the test cohort it has %s; trained there and tested here, %.0f%%.",
			len(test.Classes.Of), describeAccuracy(test), 100*c.Find(effects.Swapped, effects.Modules).Confusion.Accuracy())
		stateBaselines(job, c, test)
	}
	if learnt {
		job.Findf("The model leans most on %s.", words.List(c.Rankings[0].Names[:min(3, cv.Count)], 3))
	} else {
		job.Warnf("The model does not clearly beat always naming the largest class: do not rely on its calls, or on its ranking of the modules.")
	}
	if c.StandIns > 0 {
		job.Notef("In %s no measured central gene gives the name, so the member that follows the module most closely stands in for it.", words.Count(c.StandIns, "module"))
	}
	if job.AsPublished {
		job.Warnf("As published, the cross-validated accuracy is that of the best setting on the same folds, so it is too high.")
	}
}

func describeAccuracy(t *effects.Trial) string {
	low, high := t.Confusion.Interval(len(t.Classes.Of))
	return words.Sprintf("%.0f%% accuracy (95%% interval %.0f to %.0f%%)", 100*t.Confusion.Accuracy(), 100*low, 100*high)
}

// stateBaselines counts a difference of two standard errors as clear.
func stateBaselines(job *Job, c *effects.Classification, modules *effects.Trial) {
	verdicts := map[string][]string{}
	for _, features := range []effects.Features{effects.Majority, effects.RandomModules, effects.CentralGenes, effects.MiRNAs} {
		baseline := c.Find(modules.Set, features)
		if baseline == nil {
			continue
		}
		verdict := "not clearly different from"
		if lead, stdErr := modules.Lead(baseline); lead > 2*stdErr {
			verdict = "better than"
		} else if lead < -2*stdErr {
			verdict = "worse than"
		}
		verdicts[verdict] = append(verdicts[verdict], words.Sprintf("%s (%.0f%%)", baselineWords[features], 100*baseline.Confusion.Accuracy()))
	}
	var clauses []string
	for _, verdict := range []string{"better than", "not clearly different from", "worse than"} {
		if list := verdicts[verdict]; list != nil {
			clauses = append(clauses, verdict+" "+words.List(list, 4))
		}
	}
	job.Findf("That is %s.", strings.Join(clauses, "; "))
}

func writeSubgroups(ctx context.Context, job *Job, train *effects.Labelled, c *effects.Classification) error {
	const topGenes = 200
	parts := job.Table("mixtures.tsv", "class", "part", "samples", "weight", "mean", "sd", "bic_gain", "subgroup", "reason")
	members := job.Table("subgroups.tsv", "sample", "class", "score", "part", "probability")
	genes := job.Table("subgroup_genes.tsv", "class", "gene", "mean_1", "mean_2", "log2_fold_change", "t")
	for k, s := range effects.Subgroups(c.Scores.Values, train.Classes) {
		class := train.Classes.Names[k]
		if s.Mixture == nil {
			parts.Row(class, nil, len(s.Samples), nil, nil, nil, nil, false, s.Doubt)
			for j, i := range s.Samples {
				members.Row(train.Genes.Samples[i], class, s.Scores[j], nil, nil)
			}
			continue
		}
		for n, part := range s.Mixture.Parts {
			parts.Row(class, n+1, len(s.Parts[n]), part.Weight, part.Mean, part.SD, s.Mixture.BICGain, s.Doubt == "", s.Doubt)
		}
		for j, i := range s.Samples {
			second := s.Mixture.Second(s.Scores[j])
			members.Row(train.Genes.Samples[i], class, s.Scores[j], 1+int(math.Round(second)), max(second, 1-second))
		}
		if s.Doubt != "" {
			continue
		}
		tested, err := diffexp.Test(ctx, train.Genes, s.Parts[1], s.Parts[0])
		if err != nil {
			return err
		}
		slices.SortStableFunc(tested, func(a, b diffexp.Gene) int { return cmp.Compare(math.Abs(b.T), math.Abs(a.T)) })
		var names []string
		for _, gene := range tested[:min(topGenes, len(tested))] {
			genes.Row(class, gene.Name, gene.MeanControl, gene.MeanCase, gene.Log2FoldChange, gene.T)
			names = append(names, gene.Name)
		}
		job.Findf("%s may hide a subgroup: %d of its %d samples stand apart, most in %s.", class, len(s.Parts[1]), len(s.Samples), words.List(names[:min(3, len(names))], 3))
	}
	return nil
}
