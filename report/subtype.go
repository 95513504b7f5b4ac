package report

import "github.com/spicule-bio/spicule/figure"

func init() {
	kinds["subtype"] = kind{
		title: "Subtypes by centroid", draw: drawSubtype, classes: []column{{"subtypes.tsv", "subtype"}},
		guide: func(*stage) (string, string) {
			return "Each sample gets the subtype whose centroid it resembles most.",
				"Every sample gets a call, however poor the match. Trust those with a high correlation and a clear margin over the next subtype."
		},
		method: func(*stage) string {
			return "Each sample was given the subtype of the centroid with which it had the highest Spearman correlation (gene scaling: {standardise})."
		},
	}
}

func drawSubtype(s *stage) {
	calls := s.table("subtypes.tsv")
	s.plotClassCounts(calls, "subtype", "Samples of each subtype")
	plot := figure.XY{X: figure.Axis{Title: "Correlation with the nearest centroid"}, Y: figure.Axis{Title: "Margin over the next", Holds: fromZero}}
	for _, class := range distinct(calls.texts("subtype")) {
		plot.Series = append(plot.Series, points(calls.where("subtype", class), "correlation", "margin", s.study.classColour(class), class))
	}
	s.plot("certainty", plot, "How clear the calls are", "Each point is a sample. Those near the bottom could as well belong to another subtype.")
	calls.byClass = pair{"cor_", "Correlation with "}
	s.show("Calls", calls, nil)
}

func (s *stage) plotClassCounts(calls table, column, title string) {
	plot := figure.Rows{X: figure.Axis{Title: "Samples", Whole: true}, Shape: figure.Bars, Columns: []string{"n"}}
	_, byClass := calls.groups(column)
	classes := distinct(calls.texts(column))
	for _, class := range classes[:min(len(classes), mostProfiles)] {
		n := float64(byClass[class].total)
		plot.Rows = append(plot.Rows, figure.Row{Name: class, Value: n, Colour: s.study.classColour(class), Notes: []string{number(n)}})
	}
	s.plot("classes", plot, title, "A class keeps its colour throughout this report.%s", topOf(len(plot.Rows), len(classes), "classes"))
}
