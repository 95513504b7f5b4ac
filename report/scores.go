package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

func init() {
	kinds["score"] = kind{
		title: "Module scores", draw: drawScore,
		method: func(s *stage) string { return "Each module was scored in each sample by " + scoreMethod(s) + "." },
		guide: func(*stage) (string, string) {
			return "A score says how active a module is in one sample: red where its genes are high together, blue where they are low.",
				"A score sets the module's genes against the other genes of the same sample. It is a description, not a test."
		},
	}
	kinds["predict"] = kind{
		title: "Predictions", draw: drawPredict, classes: []column{{"predictions.tsv", "predicted"}},
		guide: func(*stage) (string, string) {
			return "Each sample gets the class that the trained model finds likeliest. A probability near 1 is a clear call.",
				"The true classes are not known here, so accuracy is that of the model's own report. A sample that is too unlike the training data gets no call."
		},
		method: func(s *stage) string {
			against := choose(s.setting("reference") != "", "against a reference cohort from their own platform.", "against the training cohort.")
			return "New samples were scored and classified with the trained spongEffects model (Boniolo et al. 2023), after standardising them " +
				choose(s.setting("standardise") == "cohort", "within their own cohort.", against)
		},
	}
}

func scoreMethod(s *stage) string {
	return cmp.Or(map[string]string{
		"oe":     "overall expression (Jerby-Arnon et al. 2018)",
		"gsva":   "GSVA (Hänzelmann et al. 2013; {gsva-score} statistic)",
		"ssgsea": "single-sample gene set enrichment analysis (Barbie et al. 2009)",
	}[s.setting("method")], "{method}")
}

func drawScore(s *stage) {
	s.plotScores(s.profiles("scores.tsv", 1, firstCell), s.sampleClasses())
	s.show("How much of each module is measured", s.table("coverage.tsv"), flagged("scored"))
}

// plotScores draws a heat map of scores, and their densities by class.
func (s *stage) plotScores(scores profiles, classOf map[string]string) {
	if len(scores.samples) < 3 { // too few to standardise
		s.plotPlainScores(scores)
		return
	}
	plot := s.classHeatmap(scores, classOf)
	s.plot("scores", plot, "Module scores across samples", "Each row is a module, standardised across the samples.%s", topProfiles(plot, scores, "modules"))
	s.plotDensities(scores, classOf)
}

func (s *stage) plotPlainScores(scores profiles) {
	plot := figure.Heatmap{Columns: scores.samples, Scale: "Score"}
	extreme := func(r profile) float64 { return slices.Max(each(r.values, math.Abs)) }
	slices.SortStableFunc(scores.rows, func(a, b profile) int { return cmp.Compare(extreme(b), extreme(a)) })
	for _, r := range scores.rows[:min(len(scores.rows), mostProfiles)] {
		plot.Rows, plot.Values = append(plot.Rows, r.name), append(plot.Values, r.values)
	}
	plot.Limit = reach(plot)
	s.plot("scores", plot, "Module scores", "Each row is a module, with the scores furthest from 0 first.%s", topOf(len(plot.Rows), len(scores.rows), "modules"))
}

func (s *stage) plotDensities(scores profiles, classOf map[string]string) {
	const fewest = 5 // samples for a curve, since each of fewer makes a hump of its own
	classes := classify(scores.samples, classOf)
	if len(classes.names) == 0 {
		classes = classed{names: []string{""}, members: [][]int{classes.others}}
	}
	densities := figure.XY{X: figure.Axis{Title: "Module score"}, Y: figure.Axis{Title: "Density", Holds: fromZero}}
	var small []string
	for k, class := range classes.names {
		if len(classes.members[k]) < fewest {
			small = append(small, class)
			continue
		}
		curve := figure.Density(slices.Concat(each(scores.rows, func(r profile) []float64 { return stats.Pick(r.values, classes.members[k]) })...))
		if class != "" {
			curve.Name, curve.Colour, curve.Shape = class, s.study.classColour(class), figure.Line
		}
		densities.Series = append(densities.Series, curve)
	}
	s.plot("densities", densities, "Distribution of the scores", "The scores of all modules, pooled.%s",
		choose(small != nil, words.Sprintf(" Not shown, with fewer than %d samples: %s.", fewest, words.List(small, 5)), ""))
}

func drawPredict(s *stage) {
	calls := s.table("predictions.tsv")
	calls.byClass = pair{"p_", "Probability of "}
	if len(calls.rows) > mostNames {
		s.plotClassCounts(calls, "predicted", "Samples called as each class")
		chances := each(calls.rows, func(r row) float64 { return r.number("p_" + r.text("predicted")) })
		s.plot("certainty", figure.XY{
			X: figure.Axis{Title: "Probability of the class that was called", Holds: zeroToOne}, Y: figure.Axis{Title: "Samples", Whole: true, Holds: fromZero},
			Series: []figure.Series{figure.Histogram(chances, 0, 1, 10)},
		}, "How clear the calls are", "Samples towards the left could as well belong to another class.")
	} else {
		plotProbabilities(s, calls)
	}
	s.plotScores(s.profiles("scores.tsv", 1, firstCell), s.classOf)
	s.show("Calls", calls, nil)
	s.show("Samples without a call", s.top("checks.tsv", mostRows, func(r row) bool { return r.text("reason") != "" }), nil)
}

func plotProbabilities(s *stage, calls table) {
	plot := figure.Heatmap{Scale: "Probability", ColumnTitle: "Class"}
	for _, name := range calls.header {
		if class, ok := strings.CutPrefix(name, "p_"); ok {
			plot.Columns = append(plot.Columns, class)
		}
	}
	for _, r := range calls.rows {
		plot.Rows = append(plot.Rows, r.text("sample"))
		plot.Values = append(plot.Values, each(plot.Columns, func(class string) float64 { return r.number("p_" + class) }))
	}
	writeValues(&plot, share)
	s.plot("probabilities", plot, "Probability of each class", "The model's call is the darkest cell of a row.%s",
		choose(slices.Contains(calls.texts("predicted"), ""), " A grey row got no call.", ""))
}
