package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
)

func init() {
	kinds["evaluate"] = kind{
		title: "What the modules mean", guide: guideEvaluate, draw: drawEvaluate, method: methodEvaluate,
		classes: []column{{"samples.tsv", "subtype"}},
	}
}

func guideEvaluate(s *stage) (reading, control string) {
	reading = "Each module is held against what is known of the genes and the patients. Blue marks a module that passed; grey ones did not, and are shown only for comparison."
	if s.AsPublished {
		return reading, "There is none: p-values are not adjusted, and survival models are tested on the patients that they were fitted to, a test that random gene sets also pass."
	}
	return reading, "A patient's risk and subtype come from models that never saw that patient. Survival is tested by shuffling the patients, and accuracy stands beside that of random genes."
}

func methodEvaluate(s *stage) string {
	var sentences []string
	add := func(table, sentence string) {
		if s.Has(table) {
			sentences = appendNew(sentences, sentence)
		}
	}
	enrichment := "Modules were tested for enrichment among the measured genes by the hypergeometric test" +
		choose(s.AsPublished, ".", ", and also against genes of the same classes, where those were known.")
	add("disease.tsv", enrichment)
	add("functions.tsv", enrichment)
	add("survival.tsv", choose(s.AsPublished,
		"Patients were split at the median risk of a Cox model of each module's genes, and the groups compared by the log-rank test.",
		"Each module's association with survival was tested by the global test (Goeman et al. 2005) of its genes, as they are and decorrelated, with a permutation null; hazard ratios compare the patients above and below the median risk of cross-validated ridge Cox models."))
	add("specificity.tsv", "A module was called subtype-specific if its GSVA score (Hänzelmann et al. 2013) in one subtype differed from that in every other.")
	add("classification.tsv", "Subtypes were classified from each module's genes by one support vector machine per subtype, with {folds}-fold cross-validation.")
	if !s.AsPublished && len(sentences) > 0 {
		sentences = append(sentences, "P-values were adjusted over modules (Benjamini and Hochberg 1995), and called at {max-padj}.")
	}
	return strings.Join(sentences, " ")
}

// evaluation is the stage with a way to name its modules.
type evaluation struct {
	*stage
	collections []string // of modules
	several     bool
}

func (e evaluation) moduleName(r row) string {
	if e.several {
		return r.text("module") + " (" + r.text("collection") + ")"
	}
	return r.text("module")
}

// pColumn returns the column of the p-values that decide.
func (e evaluation) pColumn() string { return choose(e.AsPublished, "p", "p_adj") }

// plotRows returns a row for each of the best modules of each collection, in the order of the table.
func (e evaluation) plotRows(t table, draw func(row) figure.Row) (rows []figure.Row) {
	collections, members := t.groups("collection")
	slices.SortStableFunc(collections, func(a, b string) int { return slices.Index(e.collections, a) - slices.Index(e.collections, b) })
	for _, collection := range collections {
		for _, r := range members[collection].first(max(mostNames/len(collections), 3)).rows {
			drawn := draw(r)
			drawn.Name, drawn.Group = cmp.Or(drawn.Name, r.text("module")), choose(e.several, collection, "")
			rows = append(rows, drawn)
		}
	}
	return rows
}

func drawEvaluate(s *stage) {
	comparison := s.table("comparison.tsv")
	e := evaluation{s, comparison.texts("collection"), len(comparison.rows) > 1}
	if e.several {
		s.show("The collections of modules, compared", comparison, nil)
	}
	e.survival()
	e.specificity()
	e.classification()
	e.enrichment("Disease genes", "disease.tsv", textOf("module"))
	e.enrichment("Functions", "functions.tsv", func(r row) string { return r.text("module") + ": " + spaced(r.text("set")) })
	s.heading("Validated pairs")
	validated := s.top("validated.tsv", mostRows, nil)
	if s.show("Known sponge pairs within modules", validated, nil); validated.header != nil && validated.total == 0 {
		s.remarkf("No module holds both genes of a validated pair.")
	}
}

// mostCurves is how many modules get Kaplan-Meier curves.
const mostCurves = 4

func (e evaluation) survival() {
	e.heading("Survival")
	all := e.table("survival.tsv").falling("hr").rising("p").sorted(passedFirst("biomarker"))
	tested := all.filter(func(r row) bool { return r.number("hr") > 0 })
	forest := figure.Rows{
		X:       figure.Axis{Title: "Hazard ratio, high against low risk", Log: true, Rules: []figure.Rule{{At: 1}}},
		Columns: []string{"HR (95% CI)", label(e.pColumn())},
	}
	forest.Rows = e.plotRows(tested, func(r row) figure.Row {
		return figure.Row{
			Value: r.number("hr"), Low: r.number("hr_low"), High: r.number("hr_high"),
			Colour: verdictColour(r.flag("biomarker")), Notes: []string{hazardRatio(r), pValue(r.number(e.pColumn()))},
		}
	})
	forest.Keys = verdictKeys(forest.Rows, "Biomarker", "Not a biomarker")
	e.plot("hazard-ratios", forest, "Hazard ratios", "Patients whom a module puts at high risk, against those at low risk, with 95%% intervals. A biomarker is significant and has a ratio above %s.%s%s",
		e.setting("min-hr"), choose(e.AsPublished, "", " The p-value tests the module's genes, not the ratio. A ratio below 1 means that the model did not carry over to new patients, not that the module protects."),
		topOf(len(forest.Rows), len(tested.rows), "modules"))

	// Modules of the same genes, as hubs often are, would repeat a figure.
	tested.rows = slices.CompactFunc(tested.rows, func(a, b row) bool { return a.text("hr") == b.text("hr") })
	best := tested.filter(flagged("biomarker")).first(mostCurves)
	if len(best.rows) == 0 {
		best = tested.first(2)
	}
	names := each(best.rows, e.moduleName)
	curves := e.top("curves.tsv", 1<<20, func(r row) bool { return slices.Contains(names, e.moduleName(r)) })
	for i, r := range best.rows {
		e.plotCurves(r, curves.filter(func(c row) bool { return e.moduleName(c) == names[i] }))
	}
	e.show("Survival by module", all, flagged("biomarker"))
}

func hazardRatio(r row) string {
	return share(r.number("hr")) + " (" + share(r.number("hr_low")) + "–" + share(r.number("hr_high")) + ")"
}

func (e evaluation) plotCurves(module row, curves table) {
	name, p := e.moduleName(module), e.pColumn()
	plot := figure.KaplanMeier{
		Time:  "Time (" + cmp.Or(e.setting("time"), "follow-up") + ")",
		Notes: []string{name, "HR " + hazardRatio(module) + ", " + strings.ToLower(label(p)) + " = " + pValue(module.number(p)) + choose(module.flag("biomarker"), "", ", not a biomarker")},
	}
	plot.Time = strings.TrimSuffix(plot.Time, " (time)")
	for _, group := range []figure.Curve{{Name: "high", Colour: figure.Vermillion}, {Name: "low", Colour: figure.Blue}} {
		group.Steps = each(curves.where("group", group.Name).rows, func(r row) figure.Step {
			return figure.Step{Time: r.number("time"), Survival: r.number("survival"), AtRisk: r.number("at_risk"), Censored: r.number("censored") > 0}
		})
		group.Name = label(group.Name) + " risk"
		plot.Curves = append(plot.Curves, group)
	}
	e.plot("survival-"+name, plot, "Survival by "+name, "Kaplan-Meier curves of the patients above and below the module's median risk; ticks mark censoring.%s",
		choose(module.flag("biomarker"), "", " This module is not a biomarker: it is only among the best candidates."))
}

func (e evaluation) specificity() {
	e.heading("Subtype-specific modules")
	calls := e.top("specificity.tsv", 1<<20, func(r row) bool { return r.text("direction") != "" }).rising("p")
	specific := map[string]bool{}
	for _, r := range calls.filter(flagged("specific")).rows {
		specific[e.moduleName(r)] = true
	}
	scores := e.profiles("scores.tsv", 2, func(r row) string {
		return choose(len(specific) == 0 || specific[e.moduleName(r)], e.moduleName(r), "")
	})
	plot := e.classHeatmap(scores, e.classOf)
	e.plot("subtype-scores", plot, "Module scores by subtype", "GSVA scores of %s, standardised within each module.%s",
		choose(len(specific) > 0, "the modules that are up or down in one subtype", "modules, none of which is specific to a subtype"), topProfiles(plot, scores, "modules"))
	e.show("Each module's highest and lowest subtype", calls, flagged("specific"))
}

func (e evaluation) classification() {
	e.heading("Telling subtypes apart")
	all := e.table("classification.tsv").falling("accuracy")
	plot := figure.Rows{X: figure.Axis{Title: "Subset accuracy", Holds: zeroToOne}, Control: "Random genes"}
	plot.Rows = e.plotRows(all, func(r row) figure.Row {
		plot.X.Rules = limitAt(r.number("baseline_accuracy"), "commonest subtype")
		return figure.Row{Value: r.number("accuracy"), Control: r.number("random_accuracy"), Colour: verdictColour(r.flag("beats_baseline"))}
	})
	plot.Keys = verdictKeys(plot.Rows, "Beats the commonest", "Does not")
	e.plot("accuracy", plot, "Accuracy of each module",
		"The share of held-out samples whose subtype a module's genes get right. Almost any genes beat always naming the commonest subtype, so compare each module with its ring: as many random genes.%s",
		topOf(len(plot.Rows), len(all.rows), "modules"))
	e.show("Classification by module", all, flagged("beats_baseline"))
}

func (e evaluation) enrichment(heading, file string, name func(row) string) {
	e.heading(heading)
	height := func(r row) float64 {
		if matched := r.number("p_matched_adj"); matched > r.number("p_adj") && !e.AsPublished {
			return surprise(matched)
		}
		return surprise(r.number(e.pColumn()))
	}
	all := e.table(file).rising("p").sorted(func(r row) float64 { return -height(r) })
	plot := figure.Rows{
		X:       figure.Axis{Title: "−log10 " + strings.ToLower(label(e.pColumn())), Holds: fromZero, Rules: limitAt(surprise(e.limit("max-padj")), "limit")},
		Columns: []string{"Genes", "Expected"},
	}
	plot.Rows = e.plotRows(all, func(r row) figure.Row {
		return figure.Row{
			Name: name(r), Value: height(r), Size: r.number("overlap"), Colour: verdictColour(r.flag("enriched")),
			Notes: []string{number(r.number("overlap")), figure.Number(r.number("expected"), 2)},
		}
	})
	plot.Keys = verdictKeys(plot.Rows, "Enriched", "Not significant")
	e.plot(heading, plot, "Enrichment in "+strings.ToLower(heading), "The area of a dot shows how many genes are shared.%s%s",
		choose(e.AsPublished, "", " The p-value is the larger of two: against all genes, and against genes of the same classes."), topOf(len(plot.Rows), len(all.rows), "rows"))
	e.show(heading+" by module", all, flagged("enriched"))
}
