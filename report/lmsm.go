package report

import (
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/words"
)

func init() {
	kinds["lmsm"] = kind{title: "Sponge modules", guide: guideLMSM, draw: drawLMSM, method: methodLMSM}
}

func guideLMSM(s *stage) (reading, control string) {
	reading = "In a sponge module, a group of lncRNAs and a group of mRNAs share miRNAs and are highly correlated (CC), and the shared miRNAs explain a good part of that correlation (SCC)."
	if s.AsPublished {
		return reading, "There is none: the paper's three limits alone decide, and large modules of pure noise can pass them."
	}
	return reading, "The miRNA samples are shuffled and the fit repeated. A small adjusted p says that the true miRNA levels explain more than shuffled ones do, and that SCC is well above its standard error."
}

func methodLMSM(s *stage) string {
	measure := map[string]string{"distance": "distance correlation", "rv": "RV coefficient"}[s.setting("measure")]
	text := "Following LMSM (Zhang et al. 2020), a module was called a miRNA sponge module if its lncRNAs and mRNAs shared at least three miRNAs (hypergeometric p < {max-sharing-p}), their " +
		choose(measure != "", measure, "sparse canonical correlation (Witten et al. 2009)") + " exceeded {min-cc}, and it fell by more than {min-scc} given the shared miRNAs" +
		choose(s.AsPublished, ".", ", with an adjusted p (Benjamini and Hochberg 1995) below {max-padj} both against its standard error and in a test that shuffles the miRNA samples.")
	if s.Has("candidates.gmt") {
		search := s.sibling(s)
		manifest := *s.Manifest
		manifest.Settings, _ = s.Settings["coexpress"].(map[string]any)
		search.Manifest = &manifest
		return search.fill(methodCoexpress(search)) + " " + text
	}
	return text
}

func drawLMSM(s *stage) {
	tests := s.table("lmsm.tsv").falling("scc").sorted(passedFirst("sponge"))
	plotCriteria(s, tests)
	plotSpread(s, len(tests.filter(flagged("sponge")).rows))
	minor := []string{"pcc", "p_sharing_random", "cc_mirna_lncrna", "cc_mirna_mrna", "penalty", "shuffles", "cor_lncrna_mrna", "cor_mirna_lncrna", "cor_mirna_mrna"}
	s.show("Tests of each module", tests.without(minor...).endingWith("missed"), flagged("sponge"))

	s.heading("Candidates for the bench")
	shortlist := s.table("shortlist.tsv")
	if len(shortlist.rows) > 0 {
		s.remarkf("The lncRNA, miRNA and mRNA triplets of most weight in each module. %s", choose(slices.ContainsFunc(shortlist.rows, flagged("sponge")),
			"The modules were tested; single triplets were not.", "None of these modules is significant."))
	}
	s.show("Shortlist", shortlist.without("lncrna_name", "mirna_name", "mrna_name"), flagged("sponge"))

	s.heading("How the candidate modules were found")
	drawModuleSearch(s)
	knowSponges(s, tests)
}

// wrongSigns reports whether a module's genes fail to move together and against its miRNAs.
func wrongSigns(test row) bool { return test.text("sponge_like") == "false" }

func plotCriteria(s *stage, tests table) {
	sponges := tests.filter(flagged("sponge"))
	series := func(rows table, colour figure.Colour, name string) figure.Series {
		series := points(rows, "cc", "scc", colour, name)
		series.Labels = rows.first(mostLabels).texts("module")
		return series
	}
	untested := len(tests.rows) - len(present(tests.numbers("scc")))
	s.plot("criteria", figure.XY{
		X: figure.Axis{Title: "Correlation of lncRNAs and mRNAs, CC", Rules: limitAt(s.limit("min-cc"), "limit")},
		Y: figure.Axis{Title: "Part due to miRNAs, SCC", Rules: limitAt(s.limit("min-scc"), "limit"), Holds: fromZero},
		Series: []figure.Series{
			series(tests.where("sponge", "false"), figure.Grey, "Not a sponge module"),
			series(sponges.filter(wrongSigns), figure.Orange, "Passes, without the signs of sponging"),
			series(sponges.filter(func(r row) bool { return !wrongSigns(r) }), figure.Blue, "Sponge module"),
		},
	}, "The modules against the limits", "A sponge module lies in the upper right, and also passes the %s.%s",
		choose(s.AsPublished, "test of shared miRNAs", "test of shared miRNAs and the tests of SCC"),
		choose(untested > 0, " Not shown: "+words.Count(untested, "module")+" with too few genes or shared miRNAs to test.", ""))
}

func plotSpread(s *stage, modules int) {
	spread := s.table("mirna_spread.tsv")
	if modules < 2 {
		return
	}
	s.plot("mirna-spread", figure.XY{
		X: figure.Axis{Title: "Sponge modules that share the miRNA", Whole: true}, Y: figure.Axis{Title: "miRNAs", Whole: true, Holds: fromZero},
		Series: []figure.Series{figure.Histogram(spread.numbers("modules"), 0.5, float64(modules)+0.5, modules)},
	}, "Spread of miRNAs over modules", "A miRNA that serves several modules may link them; one that serves nearly all says little about any.")
}

func knowSponges(s *stage, tests table) {
	miRNAs := map[string][]string{}
	for _, set := range s.geneSets("mirnas.gmt") {
		miRNAs[set.Name] = set.Genes
	}
	for _, set := range s.geneSets("lncrnas.gmt") {
		s.known.lncRNAs = append(s.known.lncRNAs, set.Genes...)
	}
	_, testOf := tests.groups("module")
	for _, module := range s.geneSets("modules.gmt") {
		module.Description = "A sponge module."
		for _, r := range testOf[module.Name].rows {
			module.Description = "A sponge module: CC " + number(r.number("cc")) + ", SCC " + number(r.number("scc")) + ", adjusted p " + pValue(r.number("p_adj")) + "." +
				choose(wrongSigns(r), " But its signs are not those of sponging.", "")
		}
		s.known.sets = append(s.known.sets, knownSet{Set: module, miRNAs: miRNAs[module.Name]})
	}
	for _, candidate := range s.geneSets("candidates.gmt") {
		if _, passed := miRNAs[candidate.Name]; !passed {
			s.known.sets = append(s.known.sets, knownSet{Set: geneset.Set{Name: candidate.Name, Description: "Not a sponge module.", Genes: candidate.Genes}})
		}
	}
	knowSpongePairs(s)
}

// knowSpongePairs adds the pairs that share a miRNA as a network.
func knowSpongePairs(s *stage) {
	type member struct{ module, gene string }
	var names intern.Table
	binders := map[member][]string{}
	s.scan("predicted_targets.tsv", func(r row) {
		if r.flag("known") {
			of := member{names.Copy(r.text("module")), names.Copy(r.text("gene"))}
			binders[of] = append(binders[of], names.Copy(r.text("mirna")))
		}
	})
	for _, miRNAs := range binders {
		slices.Sort(miRNAs)
	}
	pairs := newNetwork("pairs.tsv", "Correlation")
	_, ok := s.scan("pairs.tsv", func(r row) {
		if r.number("shared_mirnas") > 0 {
			pairs.add(r.text("lncrna"), r.text("mrna"), r.number("cor"), func() (float64, []string) {
				return math.NaN(), shared(binders[member{r.text("module"), r.text("lncrna")}], binders[member{r.text("module"), r.text("mrna")}])
			})
		}
	})
	if ok {
		s.know(pairs.finish())
	}
}

// shared returns the texts that two sorted lists both have.
func shared(a, b []string) (both []string) {
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			both, a, b = append(both, a[0]), a[1:], b[1:]
		}
	}
	return both
}
