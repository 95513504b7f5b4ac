package report

import (
	"cmp"
	"math"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

func init() {
	kinds["classify"] = kind{
		title: "Subtype model", guide: guideClassify, draw: drawClassify, method: methodClassify,
		classes: []column{{"calls.tsv", "actual"}},
	}
}

// The words for what the tables of classify call things.
var (
	featureNames = map[string]string{"modules": "Modules", "majority": "Largest class", "random_modules": "Random modules", "central_genes": "Central genes", "mirnas": "miRNAs"}
	modelNames   = map[string]string{"forest": "random forest", "svm": "linear SVM", "boost": "boosted trees"}
	setNames     = map[string]string{"cv": "Cross-validation", "test": "Test cohort", "swapped": "Cohorts swapped"}
)

func translate(names map[string]string, name string) string { return cmp.Or(names[name], name) }

func guideClassify(s *stage) (reading, control string) {
	return "A model learns the classes from the samples' module scores. Accuracy is the share of held-out samples that it gets right.",
		"The modules matter only as far as they beat the grey baselines: always naming the largest class, random modules of the same sizes, and the central genes alone." +
			choose(s.AsPublished, " As published, the setting was chosen on the same folds, which flatters it.", "")
}

func methodClassify(s *stage) string {
	models := each(strings.Split(s.setting("model"), ", "), func(model string) string {
		return translate(modelNames, model) + choose(model == "forest", ", Breiman 2001", "")
	})
	return "Following spongEffects (Boniolo et al. 2023), the classes of “{label}” were predicted (" + strings.Join(models, "; ") + ") from module scores by " + scoreMethod(s) +
		". Accuracy was estimated by stratified {folds}-fold cross-validation" + choose(s.limit("repeats") > 1, " with {repeats} repeats", "") + choose(s.AsPublished, "", ", on folds that tuning did not see") +
		choose(s.Has("test_scores.tsv"), ", and on an independent cohort", "") + ", and compared with that of the majority class, random modules and the central genes."
}

func drawClassify(s *stage) {
	metrics := s.table("metrics.tsv")
	model, _, _ := strings.Cut(s.setting("model"), ", ")
	plotAccuracy(s, metrics)
	plotModuleCounts(s, s.table("module_counts.tsv").where("model", model))
	confusions := s.table("confusion.tsv").where("features", "modules").where("model", model)
	for _, set := range []string{"cv", "test"} {
		plotConfusion(s, confusions.where("set", set), set)
	}
	plotImportance(s)
	s.show("Accuracy of every model", metrics, is("features", "modules"))
	s.show("Each class by the modules", s.table("classes.tsv").where("features", "modules"), nil)
	s.list("Modules by importance", "importance.tsv")
	s.list("Overlap of the top modules between models", "overlap.tsv")
	s.list("Overlap with other rankings", "compared.tsv")

	s.heading("Scores by class")
	if len(s.study.stagesOf("score")) == 0 {
		s.plotScores(s.profiles("scores.tsv", 1, firstCell), s.classOf)
	}
	plotTestScores(s)
	plotMemberLevels(s)
	drawSubgroups(s)
}

func plotTestScores(s *stage) {
	classOf := map[string]string{} // not the stage's, since a training sample may have the same name
	for _, r := range s.table("calls.tsv").where("set", "test").rows {
		classOf[r.text("sample")] = r.text("actual")
	}
	scores := s.profiles("test_scores.tsv", 1, firstCell)
	plot := s.classHeatmap(scores, classOf)
	s.plot("test-scores", plot, "Module scores in the test cohort", "Each row is a module, standardised across the samples.%s", topProfiles(plot, scores, "modules"))
}

// plotMemberLevels shows, for the most important modules, the genes that differ most between the classes.
func plotMemberLevels(s *stage) {
	const mostModules = 3
	modules, levels := s.table("member_levels.tsv").groups("module")
	shown := map[string]bool{} // hub modules often have the same genes
	for _, module := range modules {
		between := map[string]float64{} // weighted, or a class of two samples would choose the genes
		for _, r := range levels[module].rows {
			between[r.text("gene")] += r.number("samples") * r.number("z") * r.number("z")
		}
		plot := crossTable(levels[module].sorted(func(r row) float64 { return -between[r.text("gene")] }), textOf("gene"), textOf("class"), numberOf("z"), unknown)
		n := min(len(plot.Rows), mostNames)
		plot.Rows, plot.Values = plot.Rows[:n], plot.Values[:n]
		plot.Notes, plot.Scale, plot.Limit = []string{"Module " + module}, "Mean z-score", max(reach(plot), 1)
		if genes := strings.Join(distinct(plot.Rows), ","); !shown[genes] {
			shown[genes] = true
			s.plot("members-"+module, plot, "The genes of "+module+" by class", "One of the modules that the model leans on most. The genes that differ most between the classes come first.%s",
				topOf(n, len(between), "genes"))
		}
		if len(shown) == mostModules {
			return
		}
	}
}

func plotAccuracy(s *stage, metrics table) {
	plot := figure.Rows{X: figure.Axis{Title: "Accuracy", Holds: zeroToOne}, Columns: []string{"Accuracy"}}
	several := strings.Contains(s.setting("model"), ",")
	for _, set := range []string{"cv", "test", "swapped"} {
		for _, r := range metrics.where("set", set).rows {
			name := translate(featureNames, r.text("features"))
			if several && r.text("features") != "majority" {
				name += ", " + translate(modelNames, r.text("model"))
			}
			plot.Rows = append(plot.Rows, figure.Row{
				Name: name, Group: setNames[set], Value: r.number("accuracy"), Low: r.number("accuracy_low"), High: r.number("accuracy_high"),
				Colour: verdictColour(r.text("features") == "modules"), Notes: []string{share(r.number("accuracy"))},
			})
		}
	}
	s.plot("accuracy", plot, "Accuracy against the baselines", "The modules' scores in blue and the baselines in grey, with 95%% intervals.")
}

func plotImportance(s *stage) {
	top := s.top("importance.tsv", mostNames, nil)
	if top.total < 2 {
		return
	}
	plot := figure.Rows{X: figure.Axis{Title: "Importance"}, Shape: figure.Bars}
	for _, r := range top.rows {
		plot.Rows = append(plot.Rows, figure.Row{Name: r.text("module"), Value: r.number("importance")})
	}
	s.plot("importance", plot, "The modules that the model leans on", "Modules that carry the same information share their importance.%s", topOf(len(top.rows), top.total, "modules"))
}

func plotConfusion(s *stage, counts table, set string) {
	plot := crossTable(counts, textOf("actual"), textOf("predicted"), numberOf("count"), 0)
	writeValues(&plot, func(count float64) string { return figure.Number(math.Round(count), 9) })
	for i, row := range plot.Values {
		total := stats.Mean(row) * float64(len(row))
		plot.Values[i] = each(row, func(count float64) float64 { return count / cmp.Or(total, 1) })
	}
	plot.RowTitle, plot.ColumnTitle, plot.Scale = "True class", "Predicted class", "Share of the true class"
	s.plot("confusion-"+set, plot, "Confusion matrix: "+strings.ToLower(setNames[set]), "Numbers of samples; those on the diagonal were called rightly.%s",
		choose(set == "cv" && s.limit("repeats") > 1, " They are averaged over the repeats, and rounded.", ""))
}

func plotModuleCounts(s *stage, counts table) {
	if len(distinct(counts.texts("modules"))) < 2 {
		return
	}
	plot := figure.XY{X: figure.Axis{Title: "Modules used", Whole: true, Holds: fromZero}, Y: figure.Axis{Title: "Accuracy", Holds: zeroToOne}}
	for _, set := range []figure.Series{{Name: "cv", Colour: figure.Blue}, {Name: "test", Colour: figure.Vermillion}} {
		curve := points(counts.where("set", set.Name).rising("modules"), "modules", "accuracy", set.Colour, setNames[set.Name])
		curve.Shape = figure.LineAndPoints
		plot.Series = append(plot.Series, curve)
	}
	s.plot("module-counts", plot, "Accuracy by the number of modules", "A flat curve means that the first few modules carry all that the model needs.")
}

func drawSubgroups(s *stage) {
	s.heading("Subgroups within a class")
	mixtures, members := s.table("mixtures.tsv"), s.table("subgroups.tsv")
	shown := mixtures.filter(flagged("subgroup"))
	if len(shown.rows) == 0 && len(mixtures.rows) > 0 {
		s.remarkf("No class clearly hides a subgroup.")
		shown = mixtures.filter(func(r row) bool { return finite(r.number("bic_gain")) }).falling("bic_gain").first(2) // the parts of the closest
	}
	classes, parts := shown.groups("class")
	for _, class := range classes {
		whole := figure.Density(members.where("class", class).numbers("score"))
		whole.Name, whole.Colour = class, s.study.classColour(class)
		plot := figure.XY{X: figure.Axis{Title: "Module scores, first principal component"}, Y: figure.Axis{Title: "Density", Holds: fromZero}, Series: []figure.Series{whole}}
		for i, part := range parts[class].rows {
			plot.Series = append(plot.Series, mixturePart(part, whole.X, choose(i == 0, choose(part.flag("subgroup"), "Subgroups", "Fitted parts, not subgroups"), "")))
		}
		verdict := "The samples fall into two groups, of " + words.List(parts[class].texts("samples"), 2) + "."
		if first := parts[class].rows[0]; !first.flag("subgroup") {
			verdict = "This class comes closest, but does not count: " + first.text("reason") + "."
		}
		s.plot("mixture-"+class, plot, "Scores within "+class, "Their density, and two normal curves fitted to it. %s", verdict)
	}
	s.show("Mixtures", mixtures, flagged("subgroup"))
	s.list("Genes that tell the parts apart", "subgroup_genes.tsv")
}

func mixturePart(part row, x []float64, name string) figure.Series {
	weight, mean, sd := part.number("weight"), part.number("mean"), part.number("sd")
	return figure.Series{Name: name, Shape: figure.DashedLine, Colour: figure.Ink, X: x, Y: each(x, func(v float64) float64 {
		z := (v - mean) / sd
		return weight * math.Exp(-z*z/2) / (sd * math.Sqrt(2*math.Pi))
	})}
}
