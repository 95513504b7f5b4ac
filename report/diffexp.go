package report

import (
	"slices"

	"github.com/spicule-bio/spicule/figure"
)

func init() {
	kinds["diffexp"] = kind{
		title: "Differential genes", draw: drawDiffexp,
		guide: func(*stage) (string, string) {
			return "Genes to the right are higher in the case group, and those to the left lower. The higher a gene stands, the surer its change.",
				"P-values are adjusted over all genes. Without real changes their histogram is level."
		},
		method: func(s *stage) string {
			welch := "Welch's t-test" + choose(s.AsPublished, "", " (with at most the degrees of freedom of equal variances) and Student's, of which the larger p counted")
			return "Genes were compared between the groups of “{label}” by " + choose(s.value("pairs") > 0, "the paired t-test on {pairs} patients", welch) +
				", and called differential at an adjusted p below {max-padj} (Benjamini and Hochberg 1995) and an absolute log2 fold change above {min-lfc}."
		},
	}
}

func drawDiffexp(s *stage) {
	genes := s.table("diffexp.tsv")
	series := func(name string, colour figure.Colour, labels int, keep func(row) bool) figure.Series {
		t := genes.filter(keep)
		return figure.Series{Name: name, Colour: colour, X: t.numbers("log2_fold_change"), Y: each(t.numbers("p_adj"), surprise), Labels: t.first(labels).texts("gene")}
	}
	changed := func(sign float64) func(row) bool {
		return func(r row) bool { return r.flag("differential") && sign*r.number("log2_fold_change") > 0 }
	}
	s.plot("volcano", figure.XY{
		X: figure.Axis{Title: "log2 fold change", Rules: slices.Concat(limitAt(-s.limit("min-lfc"), ""), limitAt(s.limit("min-lfc"), ""))},
		Y: figure.Axis{Title: "−log10 adjusted p", Holds: fromZero, Rules: limitAt(surprise(s.limit("max-padj")), "limit")},
		Series: []figure.Series{
			series("Not differential", figure.Grey, 0, is("differential", "false")),
			series("Lower", figure.Blue, mostLabels/3, changed(-1)), series("Higher", figure.Vermillion, mostLabels/3, changed(1)),
		},
	}, "Change against significance", "Each point is a gene; the surest changes are named where there is room. Dashed lines are the limits. A positive fold change means higher in %s.", s.Phrases["contrast"])
	s.plot("p-values", figure.XY{
		X: figure.Axis{Title: "p-value", Holds: zeroToOne}, Y: figure.Axis{Title: "Genes", Whole: true, Holds: fromZero},
		Series: []figure.Series{figure.Histogram(genes.numbers("p"), 0, 1, 20)},
	}, "P-values of all genes", "A peak at the left stands for real changes.")
	s.show("Genes", genes, flagged("differential"))
}
