package report

import "github.com/spicule-bio/spicule/figure"

func init() {
	kinds["cnc"] = kind{
		title: "Coding/non-coding network", draw: drawCNC,
		guide: func(*stage) (string, string) {
			return "An edge joins two genes that are strongly co-expressed, or whose proteins interact. Pathways are found by walking this network.",
				"A correlation must be significant, and among a gene's strongest. An edge's support is the number of data sets that show it."
		},
		method: func(s *stage) string {
			support := ""
			if chosen := s.table("support.tsv").filter(flagged("chosen")).rows; len(chosen) > 0 && chosen[0].number("support") > 1 {
				support = " that had one sign in at least " + chosen[0].text("support") + " data sets"
			}
			return "A coding/non-coding network (Han et al. 2017) of {edges} edges was built from the strongest correlations of each gene (a share of {top-partners} at either end, adjusted p < {max-padj})" + support +
				choose(s.setting("ppi") != "", " and from protein interactions.", ".")
		},
	}
}

func drawCNC(s *stage) {
	s.plotDegreeCounts(points(s.table("degrees.tsv"), "degree", "genes", figure.Blue, ""))
	if cutoffs := s.table("support.tsv"); len(cutoffs.rows) > 1 {
		plot := figure.XY{X: figure.Axis{Title: "Data sets that must agree", Whole: true}, Y: figure.Axis{Title: "Count", Log: true, Whole: true}}
		for i, column := range []string{"edges", "genes", "lncrnas"} {
			curve := points(cutoffs, "support", column, figure.ClassColour(i), label(column))
			curve.Shape = figure.LineAndPoints
			plot.Series = append(plot.Series, curve)
		}
		for _, support := range cutoffs.filter(flagged("chosen")).numbers("support") {
			plot.X.Rules = limitAt(support, "used")
		}
		s.plot("support", plot, "Size of the network by support", "Asking more data sets to agree leaves fewer and surer edges of co-expression. A curve ends where nothing is left.")
	}
	s.list("Data sets", "datasets.tsv")
	builder := newNetwork("network.tsv", "Data sets (0 for a protein interaction)")
	edges := s.top("network.tsv", mostRows, func(r row) bool {
		builder.add(r.text("geneA"), r.text("geneB"), r.number("support"), nil)
		return true
	})
	if s.show("Edges", edges, nil); edges.header != nil {
		s.know(builder.finish())
	}
}
