package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/stats"
)

func init() {
	kinds["hubs"] = kind{
		title: "Hub modules", draw: drawHubs, method: methodHubs, classes: []column{{"mirna_levels.tsv", "class"}},
		guide: func(*stage) (string, string) {
			return "Each module is a central gene of the ceRNA network with its direct partners, and bears that gene's name.",
				"Nothing is tested here: the modules are as sound as the network's edges. A classifier shows whether they tell more than random modules do."
		},
	}
	kinds["cluster"] = kind{
		title: "Network clusters", draw: drawCluster, method: methodCluster,
		guide: func(*stage) (string, string) {
			return "A cluster is a group of genes with many edges among them and few to the rest of the network. Those large enough count as modules.",
				"Any network can be cut into clusters. A modularity near 0 means that they hold no more edges than chance would put in them."
		},
	}
}

func methodHubs(s *stage) string {
	return "As in spongEffects (Boniolo et al. 2023), up to {top} genes (biotype: {biotype}) with the highest " + strings.ToLower(label(s.setting("centrality"))) +
		" each formed a module with their neighbours, among edges with adjusted p < {max-padj} and mscor > {min-mscor} where the network gave those; modules of {min-size} to {max-size} genes were kept."
}

func drawHubs(s *stage) {
	genes := s.table("centrality.tsv")
	plotCentralities(s, genes)
	if len(s.study.stagesOf("network")) == 0 {
		s.plotDegrees(genes.numbers("degree"))
	}
	s.show("Genes by centrality", genes, nil)

	s.heading("The miRNAs behind the modules")
	modules, behind := s.geneSets("modules.gmt"), s.table("mirnas.tsv")
	miRNAs := plotMiRNAsByModule(s, geneset.Names(modules), behind)
	plotMiRNALevels(s, miRNAs)
	s.show("miRNAs by module", behind, nil)

	_, byModule := behind.groups("module")
	for _, module := range modules {
		module.Description = ""
		s.known.sets = append(s.known.sets, knownSet{Set: module, centre: module.Name, miRNAs: byModule[module.Name].texts("mirna")})
	}
	for _, r := range genes.rows {
		if annotation.ClassOf(r.text("biotype")) == expr.LncRNA {
			s.known.lncRNAs = append(s.known.lncRNAs, r.text("gene"))
		}
	}
}

func plotCentralities(s *stage, genes table) {
	measure := cmp.Or(s.setting("centrality"), "weighted_degree")
	central := genes.where("role", "module")
	shown, what := central, "central genes"
	if len(central.rows) == 0 {
		shown, what = genes, "genes, none of which made a module,"
	}
	ranked := figure.Rows{X: figure.Axis{Title: label(measure)}, Shape: figure.Bars, Columns: []string{"Partners"}}
	for _, r := range shown.first(mostNames).rows {
		ranked.Rows = append(ranked.Rows, figure.Row{Name: r.text("gene"), Value: r.number(measure), Colour: verdictColour(len(central.rows) > 0), Notes: []string{number(r.number("degree"))}})
	}
	s.plot("centrality", ranked, "The most central genes", "Ranked by %s.%s", strings.ToLower(label(measure)), topOf(len(ranked.Rows), len(shown.rows), what))

	if stats.Constant(genes.numbers("betweenness")) {
		return
	}
	hubs := points(central, "weighted_degree", "betweenness", figure.Blue, "Centre of a module")
	hubs.Labels = central.first(mostLabels / 2).texts("gene")
	others := points(genes.filter(func(r row) bool { return r.text("role") != "module" }), "weighted_degree", "betweenness", figure.Grey, "Other gene")
	if len(central.rows) == 0 {
		others.Name, others.Labels = "", genes.first(mostLabels/2).texts("gene")
	}
	s.plot("centralities", figure.XY{X: figure.Axis{Title: "Weighted degree", Holds: fromZero}, Y: figure.Axis{Title: "Betweenness"}, Series: []figure.Series{others, hubs}},
		"Two kinds of centrality", "Weighted degree adds up a gene's edges. Betweenness is high for a gene that bridges parts of the network.")
}

// plotMiRNAsByModule returns the miRNAs that it shows.
func plotMiRNAsByModule(s *stage, modules []string, behind table) []string {
	which := "most central"
	if classify := s.readerOf("modules.gmt", "classify"); classify != nil && classify.Has("importance.tsv") {
		modules, which = classify.top("importance.tsv", mostNames, nil).texts("module"), "most important"
	}
	modules = modules[:min(len(modules), mostNames)]
	_, byModule := behind.groups("module")
	var cells table
	for _, module := range modules {
		cells.rows = append(cells.rows, byModule[module].rows...)
	}
	miRNAs, _ := cells.rising("rank").groups("mirna") // each module's first, then each one's second
	total := len(miRNAs)
	miRNAs = miRNAs[:min(total, 30)]
	plot := crossTable(cells.filter(func(r row) bool { return slices.Contains(miRNAs, r.text("mirna")) }), textOf("mirna"), textOf("module"), numberOf("share"), 0)
	plot.Scale, plot.ColumnTitle = "Share of partners", "Module"
	s.plot("mirnas-by-module", plot, "miRNAs by module", "For the %s modules, the share of a central gene's partners with which it shares each miRNA.%s", which, topOf(len(miRNAs), total, "miRNAs"))
	return plot.Rows
}

func plotMiRNALevels(s *stage, miRNAs []string) {
	_, byMiRNA := s.table("mirna_levels.tsv").groups("mirna")
	var cells table
	for _, miRNA := range miRNAs {
		cells.rows = append(cells.rows, byMiRNA[miRNA].rows...)
	}
	plot := crossTable(cells, textOf("mirna"), textOf("class"), numberOf("z"), unknown)
	if len(plot.Columns) < 2 {
		return
	}
	plot.Scale, plot.Limit = "Mean z-score", max(reach(plot), 1)
	s.plot("mirna-levels", plot, "Levels of those miRNAs by class", "A module's score can rise because its miRNAs fall, or because its central gene rises and soaks them up.")
}

func methodCluster(s *stage) string {
	method := map[string]string{"mcl": "Markov clustering (Enright et al. 2002)", "louvain": "the Louvain method (Blondel et al. 2008)", "leiden": "the Leiden method (Traag et al. 2019)"}
	return "The network was divided into modules of at least {min-size} genes by " + cmp.Or(method[s.setting("method")], "{method}") + "."
}

func drawCluster(s *stage) {
	clusters := s.table("clusters.tsv")
	isModule := func(r row) bool { return r.text("module") != "" }
	plot := figure.Rows{X: figure.Axis{Title: "Genes", Whole: true}, Shape: figure.Bars, Columns: []string{"Hub", "Edges within", "Edges out"}}
	for _, r := range clusters.falling("genes").first(mostNames).rows {
		plot.Rows = append(plot.Rows, figure.Row{
			Name: cmp.Or(r.text("module"), "Cluster "+r.text("cluster")), Value: r.number("genes"), Colour: verdictColour(isModule(r)),
			Notes: []string{r.text("hub"), number(r.number("edges_within")), number(r.number("edges_out"))},
		})
	}
	plot.Keys = verdictKeys(plot.Rows, "Module", "Not a module")
	for i := range plot.Keys {
		plot.Keys[i].Shape = figure.Bars
	}
	s.plot("sizes", plot, "The largest clusters", "A cluster's hub is its best-connected gene.%s", topOf(len(plot.Rows), len(clusters.rows), "clusters"))
	s.show("Clusters", clusters, isModule)
	s.knowModules(s.geneSets("modules.gmt"))
}
