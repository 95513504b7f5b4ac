package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/internal/words"
)

func init() {
	kinds["network"] = kind{title: "ceRNA network", guide: guideNetwork, draw: drawNetwork, method: methodNetwork}
	kinds["consensus"] = kind{
		title: "Consensus network", draw: drawConsensus,
		guide: func(*stage) (string, string) {
			return "An edge is kept if enough of the networks have it. The plot shows which networks agree.",
				"Agreement is not a test: methods that use the same targets and samples can share their errors."
		},
		method: func(*stage) string {
			return "Edges found in at least {min-votes} of the networks formed the consensus network."
		},
	}
}

// networkMethod is what the page says of a way to infer a network.
type networkMethod struct{ name, measure, control string }

const (
	noMiRNALevels = "This method never looks at miRNA levels, so an edge does not show that the miRNAs cause anything."
	shuffledPairs = "Each pair is tested against its miRNAs explaining nothing, and must also stand out from shuffled samples."
	bothTests     = "The genes' correlation and their mscor are both tested, and the larger p-value counts."
	mscorTest     = "Each pair is tested against its miRNAs explaining nothing. Since those were chosen on the same data, p-values are adjusted over every pair that shares a predicted miRNA."
)

var networkMethods = map[string]networkMethod{
	"sponge":   {"SPONGE (List et al. 2019), which tests the multiple sensitivity correlation (mscor) of gene pairs given their shared miRNAs", "mscor", mscorTest},
	"sppc":     {"sensitivity partial Pearson correlation (Paci et al. 2014)", "mscor", bothTests},
	"pc":       {"positive correlation (Zhang et al. 2019)", "Correlation", noMiRNALevels},
	"hermes":   {"conditional mutual information, as in Hermes (Sumazin et al. 2011)", "Weight", shuffledPairs},
	"ppc":      {"partial Pearson correlation (Zhang et al. 2019)", "Weight", shuffledPairs},
	"homology": {"miRNA homology (Zhang et al. 2019)", "Weight", noMiRNALevels},
	"mutame":   {"MuTaME (Tay et al. 2011), as in miRspongeR (Zhang et al. 2019)", "Score", noMiRNALevels},
	"cernia":   {"CERNIA (Sardina et al. 2017), as in miRspongeR (Zhang et al. 2019)", "Score", noMiRNALevels},
}

// ownTests says how the default test of a method departs from the work that is cited for it.
var ownTests = map[string]string{
	"sppc": "a test of mscor as well as of the correlation", "pc": "a variance that allows for noisy samples",
	"hermes": oneStatistic, "ppc": oneStatistic, "homology": popularMiRNAs, "mutame": popularMiRNAs, "cernia": popularMiRNAs,
}

const (
	oneStatistic  = "a closed-form test that permutations of one statistic over all shared miRNAs had to confirm"
	popularMiRNAs = "a test of sharing that allows for miRNAs with many targets"
)

func guideNetwork(s *stage) (reading, control string) {
	method := networkMethods[s.setting("method")]
	reading = "An edge joins two genes that may compete for the same miRNAs."
	if method.measure == "mscor" {
		reading += " Its mscor is how far their correlation falls once those miRNAs are taken into account."
	}
	switch {
	case s.AsPublished && method.control == mscorTest:
		return reading, "Each pair is compared with simulated data in which its miRNAs explain nothing. As published, p-values are adjusted only among similar pairs that the filter left."
	case s.AsPublished && method.control == bothTests:
		return reading, "As published, the p-value is that of the genes' correlation. mscor must pass a limit, but is not itself tested."
	case s.AsPublished && method.control == shuffledPairs:
		return reading, "There is none: as published, the p-values of a pair's miRNAs are combined as if independent, which calls most pairs that share many."
	}
	return reading, method.control
}

func methodNetwork(s *stage) string {
	limits := []string{choose(s.AsPublished, "the authors' p < {max-padj}", "adjusted p < {max-padj} (Benjamini and Hochberg 1995)")}
	for _, limit := range []pair{{"min-cor", "correlation ≥ "}, {"min-mscor", "mscor > "}, {"min-score", "score > "}} {
		if s.limit(limit.Name) > -1 {
			limits = append(limits, limit.Text+s.setting(limit.Name))
		}
	}
	return choose(s.Has("candidates.tsv"), "Each gene's regulating miRNAs were selected from its predicted ones by cross-validated elastic-net regression"+
		choose(s.setting("filter") == "f-test", " and an F-test. ", ". "), "") +
		"A ceRNA network was inferred by " + cmp.Or(networkMethods[s.setting("method")].name, "{method}") +
		choose(s.setting("method") == "sponge" && !s.AsPublished, " (here by a closed-form test in place of the simulated null"+
			choose(s.Has("candidates.tsv"), ", allowing for the selection of those miRNAs)", ")"), "") +
		choose(ownTests[s.setting("method")] != "" && !s.AsPublished, ", here with "+ownTests[s.setting("method")], "") +
		choose(s.setting("min-shared") != "", ", among the pairs that share at least {min-shared} miRNAs (p < {max-sharing-p})", "") +
		choose(s.setting("all") == "true", ", and every tested pair was listed.", ", keeping edges with "+words.List(limits, 4)+".")
}

// edgeTable is what one pass over edges.tsv gathers.
type edgeTable struct {
	*network
	top    table
	effect figure.Series // mscor against correlation
}

// mostPoints is as many edges as a scatter plot counts.
const mostPoints = 2_000_000

func readEdges(s *stage, measure string) (t edgeTable) {
	builder := newNetwork("edges.tsv", measure)
	t.top = s.top("edges.tsv", mostRows, func(r row) bool {
		builder.add(r.text("geneA"), r.text("geneB"), r.number("weight"), func() (float64, []string) { return r.number("p.adj"), r.list("mirnas") })
		if mscor := r.number("mscor"); finite(mscor) && len(t.effect.X) < mostPoints {
			t.effect.X, t.effect.Y = append(t.effect.X, r.number("cor")), append(t.effect.Y, mscor)
		}
		return true
	})
	if t.top.header == nil {
		return edgeTable{network: &network{}}
	}
	t.network = builder.finish()
	s.know(t.network)
	return t
}

func drawNetwork(s *stage) {
	edges, everything := readEdges(s, cmp.Or(networkMethods[s.setting("method")].measure, "Weight")), s.setting("all") == "true"
	if everything {
		edges.effect = figure.Series{}
	}
	plotEffects(s, edges.effect)
	plotPValues(s)
	if !everything && s.setting("triplets") != "true" {
		s.plotDegrees(each(edges.degrees, func(degree int) float64 { return float64(degree) }))
	}
	s.show(choose(everything, "Tested pairs, significant or not", "Edges"), edges.top, nil)
	if edges.edges == 0 {
		s.show("The best candidates, none of them an edge", s.table("near_misses.tsv").without("df", "pcor", "p.val", "p_sharing", "classes"), nil)
	}
	s.show("Validated pairs", s.table("validated.tsv").sorted(passedFirst("edge")), flagged("edge"))
}

func plotEffects(s *stage, edges figure.Series) {
	const binWidth = 0.02 // of mscor_bins.tsv
	bins := s.table("mscor_bins.tsv")
	tested := points(bins, "cor", "mscor", figure.Grey, "Tested pairs")
	tested.Shape, tested.Width, tested.Counts = figure.Tiles, binWidth, bins.numbers("pairs")
	edges.Name = "Edges"
	s.plot("mscor", figure.XY{
		X: figure.Axis{Title: "Correlation of the two genes"}, Y: figure.Axis{Title: "Part due to miRNAs, mscor", Rules: limitAt(s.limit("min-mscor"), "limit")},
		Series: []figure.Series{tested, edges},
	}, "mscor against correlation", "Darker places hold more pairs. An edge lies above the limit, and also has a small p-value.%s",
		choose(len(edges.X) == mostPoints, words.Sprintf(" Only the top %d edges are shown.", mostPoints), ""))
}

func plotPValues(s *stage) {
	bins := s.table("p_bins.tsv")
	bars, total := figure.Series{Shape: figure.Bars, Y: bins.numbers("pairs")}, 0.0
	for _, r := range bins.rows {
		bars.X, bars.Width = append(bars.X, (r.number("from")+r.number("to"))/2), r.number("to")-r.number("from")
		total += r.number("pairs")
	}
	if !(total > 0) {
		return
	}
	y := figure.Axis{Title: "Tested pairs", Whole: true, Holds: fromZero}
	caption := "Pairs were chosen for testing by the same evidence, so the bars lean to the left even without real effects."
	if slices.Contains([]string{"sppc", "pc", "hermes", "ppc"}, s.setting("method")) {
		y.Rules, caption = limitAt(total*bars.Width, "chance"), "With a sound test and no real effects, the first bar would not rise far above the line."
	}
	s.plot("p-values", figure.XY{X: figure.Axis{Title: "p-value", Holds: zeroToOne}, Y: y, Series: []figure.Series{bars}}, "P-values of all tested pairs", "%s", caption)
}

// plotDegrees draws how many genes have each number of partners.
func (s *stage) plotDegrees(degrees []float64) {
	counts := map[float64]float64{}
	for _, degree := range present(degrees) {
		counts[degree]++
	}
	x := slices.Sorted(maps.Keys(counts))
	s.plotDegreeCounts(figure.Series{X: x, Y: each(x, func(degree float64) float64 { return counts[degree] })})
}

func (s *stage) plotDegreeCounts(counts figure.Series) {
	if len(counts.X) < 2 {
		return
	}
	fit := ""
	if finite(s.value("gamma")) {
		fit = " A power law fits with exponent " + number(s.value("gamma")) + " and R² = " + share(s.value("r2")) + "."
	}
	s.plot("degrees", figure.XY{
		X: figure.Axis{Title: "Partners of a gene (degree)", Log: true, Whole: true}, Y: figure.Axis{Title: "Genes", Log: true, Whole: true},
		Series: []figure.Series{counts},
	}, "Degree distribution", "How many genes have each number of partners. In a network with a few hubs, the points run down to the right along a line.%s", fit)
}

func drawConsensus(s *stage) {
	s.plotOverlap("overlap", s.table("overlap.tsv"), "networks", "edges", "Overlap between the networks")
	s.list("Agreement of each two networks", "agreement.tsv")
	s.show("Edges", readEdges(s, "Share of votes").top, nil)
}

// plotOverlap draws a table in which one column lists sets, and another counts what is in those alone.
func (s *stage) plotOverlap(name string, overlaps table, sets, count, title string) {
	plot := figure.UpSet{Title: label(count), Most: 16}
	for _, r := range overlaps.rows {
		plot.Intersections = append(plot.Intersections, figure.Intersection{Sets: r.list(sets), Count: r.number(count)})
	}
	s.plot(name, plot, title, "Each bar counts the %s that are in all the %s marked beneath it, and in no other.%s", count[strings.LastIndex(count, "_")+1:], sets, topOf(plot.Most, len(overlaps.rows), "combinations"))
}
