package report

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/stats"
)

func init() {
	kinds["pathways"] = kind{title: "Pathways", guide: guidePathways, draw: drawPathways, method: methodPathways, classes: []column{{"groups.tsv", "group"}}}
}

func guidePathways(s *stage) (reading, control string) {
	reading = "A random walk spreads from the query's lncRNAs through the network and ranks the coding genes. A pathway scores highly if its genes are near the top; those that carry the score are its core genes."
	if s.AsPublished {
		return reading, "Gene labels are shuffled, as published. That test also finds pathways for nearly any random set of lncRNAs."
	}
	return reading, "The query is compared with random sets of lncRNAs, so a pathway that any lncRNAs would reach does not count. For a query of several lncRNAs, a pathway must also beat random genes."
}

func methodPathways(s *stage) string {
	null := "random sets of lncRNAs" + choose(s.setting("match-degree") == "true", " matched on degree", "") +
		choose(s.setting("each") != "true", " and, for queries of several lncRNAs, also with permuted gene labels", "")
	return "Pathways influenced by lncRNAs were identified as in LncRNAs2Pathways (Han et al. 2017): a random walk with restart (probability {restart}) ranked the protein-coding genes of a coding/non-coding network, " +
		"and the enrichment score of each pathway of {min-size} to {max-size} genes was compared with that of up to {permutations} " + choose(s.AsPublished, "permutations of the gene labels", null) +
		", at a false discovery rate of {max_padj} (Benjamini and Hochberg 1995)."
}

// hit names a pathway of one query.
type hit struct{ query, pathway string }

func hitOf(r row) hit { return hit{r.text("query"), r.text("pathway")} }

// among returns the test of whether a row is of one of a table's pathways.
func among(pathways table) func(row) bool {
	wanted := map[hit]bool{}
	for _, r := range pathways.rows {
		wanted[hitOf(r)] = true
	}
	return func(r row) bool { return wanted[hitOf(r)] }
}

func pathwayName(r row) string { return spaced(r.text("pathway")) }

func drawPathways(s *stage) {
	best, queries := readPathways(s)
	plotPathways(s, best, queries)
	plotRecall(s)
	minor := []string{"z", "p_se", "draws", "p_gene_labels", "p_gene_labels_se", "neighbours", "p_neighbours", "p_neighbours_adj", "peak_rank", choose(queries > 1, "", "query")}
	s.show("Pathways", best.without(minor...), flagged("significant"))
	if queries > 1 {
		s.show("Queries", s.table("queries.tsv").rising("p_adj"), func(r row) bool { return r.number("significant") > 0 })
		s.show("Queries that share pathways", s.top("overlap.tsv", mostRows, func(r row) bool { return r.number("shared") > 0 }), nil)
	}

	s.heading("How the query reaches its pathways")
	explained := best.filter(flagged("significant")).first(4)
	if len(explained.rows) == 0 {
		explained = best.first(2)
	}
	steps := s.top("running.tsv", 1<<20, among(explained))
	for _, r := range explained.rows {
		plotRunningScore(s, r, steps.filter(func(step row) bool { return hitOf(step) == hitOf(r) }), queries > 1)
	}
	if len(explained.rows) > 0 {
		plotCoreExpression(s, explained.rows[0])
	}
	plotDiagrams(s)
	s.list("Core genes", "core_genes.tsv")
	s.list("Each lncRNA's share of a pathway's score", "contributions.tsv")
	knowPathways(s, best)
}

// readPathways returns the best pathways of all queries, best first, and the number of queries.
func readPathways(s *stage) (best table, queries int) {
	seen, total := map[string]int{}, 0
	best = s.top("pathways.tsv", 1<<20, func(r row) bool {
		total++
		seen[r.text("query")]++
		return r.flag("significant") || seen[r.text("query")] <= max(mostRows/len(seen), 5)
	})
	best.total = total
	return best.falling("z").rising("p").rising("p_adj"), len(seen)
}

func plotPathways(s *stage, best table, queries int) {
	const mostQueries = 8
	plot := figure.Rows{X: figure.Axis{Title: "−log10 adjusted p", Holds: fromZero}, Columns: []string{"NES", "Core genes"}}
	if limit := s.value("max_padj"); limit > 0 {
		plot.X.Rules = limitAt(surprise(limit), "FDR "+number(limit))
	}
	names, byQuery := best.groups("query")
	names = names[:min(len(names), mostQueries)]
	for _, query := range names {
		for _, r := range byQuery[query].first(max(mostNames/len(names), 3)).rows {
			plot.Rows = append(plot.Rows, figure.Row{
				Name: pathwayName(r), Group: choose(queries > 1, query, ""), Value: surprise(r.number("p_adj")), Size: r.number("core_size"),
				Colour: verdictColour(r.flag("significant")), Notes: []string{share(r.number("nes")), number(r.number("core_size"))},
			})
		}
	}
	plot.Keys = verdictKeys(plot.Rows, "Significant", "Not significant")
	s.plot("ranking", plot, choose(queries > 1, "The best pathways of each query", "The best pathways"),
		"The area of a dot shows the number of core genes; NES is the normalised enrichment score.%s", topOf(len(names), queries, "queries"))
}

func plotRunningScore(s *stage, pathway row, steps table, several bool) {
	verdict := "adjusted p = " + pValue(pathway.number("p_adj")) + choose(pathway.flag("significant"), "", ", not significant")
	s.plot("running-"+choose(several, pathway.text("query")+"-", "")+pathway.text("pathway"), figure.RunningScore{
		Ranking: "Coding genes, ranked by the walk", Genes: s.value("ranked_genes"),
		Notes: []string{pathwayName(pathway), choose(several, "Query "+pathway.text("query")+", ", "") + "ES = " + share(pathway.number("es")) + ", " + verdict},
		Hits: each(steps.rows, func(r row) figure.Hit {
			return figure.Hit{Gene: r.text("gene"), Rank: r.number("rank"), Before: r.number("before"), After: r.number("after"), Core: r.flag("core")}
		}),
	}, "Running score of "+pathwayName(pathway), "The curve climbs at each gene of the pathway and sinks at the others. The genes up to its peak are the core genes.%s",
		choose(pathway.flag("significant"), "", " This pathway is only among the best candidates."))
}

func plotCoreExpression(s *stage, pathway row) {
	core := pathway.list("core_genes")
	levels := s.profiles("core_expression.tsv", 1, func(r row) string { return choose(slices.Contains(core, firstCell(r)), firstCell(r), "") })
	plot := s.classHeatmap(levels, s.sampleClasses())
	plot.Notes = []string{"Core genes of " + pathwayName(pathway), choose(pathway.flag("significant"), "", "This pathway is not significant")}
	s.plot("core-expression", plot, "Core genes of "+pathwayName(pathway), "Expression, standardised across the samples.%s", topProfiles(plot, levels, "measured core genes"))
}

func plotDiagrams(s *stage) {
	const most = 8
	var files []string
	for _, output := range s.Outputs {
		if strings.HasPrefix(output.Name, "diagrams/") && strings.HasSuffix(output.Name, ".json") {
			files = append(files, output.Name)
		}
	}
	if len(files) > most {
		s.remarkf("Only the first %d of %d diagrams are here; all are in %sdiagrams/.", most, len(files), s.Folder)
	}
	for _, file := range files[:min(len(files), most)] {
		var drawing figure.Diagram
		if s.read(file, func(in io.Reader) error { return json.NewDecoder(in).Decode(&drawing) }) {
			s.plot("diagram-"+drawing.Title, drawing, "Diagram of "+cmp.Or(drawing.Title, "a pathway"), "The core genes are marked. Genes in white are not in the network, so the walk says nothing of them.")
		}
	}
}

func plotRecall(s *stage) {
	trials, recalls := s.table("robustness.tsv"), map[float64][]float64{}
	single := figure.Series{Name: "One trial", Colour: figure.Grey}
	for _, r := range trials.rows {
		if percent := 100 * r.number("deleted"); finite(percent) {
			recalls[percent] = append(recalls[percent], r.number("recall"))
			single.X, single.Y = append(single.X, percent), append(single.Y, r.number("recall"))
		}
	}
	mean := figure.Series{Name: "Mean", Shape: figure.LineAndPoints, X: slices.Sorted(maps.Keys(recalls))}
	mean.Y = each(mean.X, func(percent float64) float64 { return stats.Mean(recalls[percent]) })
	s.plot("recall", figure.XY{X: figure.Axis{Title: "Edges deleted (%)"}, Y: figure.Axis{Title: "Share of pathways found again", Holds: zeroToOne}, Series: []figure.Series{single, mean}},
		"Recall under edge deletion", "Edges are deleted at random and the analysis repeated. Pathways that keep coming back do not hang on a few edges.")
}

// knowPathways adds the significant pathways to the look-up, or else the best few.
func knowPathways(s *stage, best table) {
	known := best.filter(flagged("significant")).first(5 * mostRows)
	if len(known.rows) == 0 {
		known = best.first(3)
	}
	wanted, links, lncRNAs := among(known), map[hit][][2]string{}, map[hit][]string{}
	for _, r := range s.top("core_genes.tsv", 1<<20, wanted).rows {
		for path := r.list("path"); len(path) > 1; path = path[1:] {
			links[hitOf(r)] = appendNew(links[hitOf(r)], [2]string(path))
		}
	}
	for _, r := range s.top("contributions.tsv", 1<<20, wanted).rows {
		lncRNAs[hitOf(r)] = append(lncRNAs[hitOf(r)], r.text("lncrna"))
	}
	for _, r := range known.rows {
		h := hitOf(r)
		if s.setting("each") == "true" {
			lncRNAs[h] = []string{h.query}
		}
		note := choose(r.flag("significant"), "Significant", "Not significant") + " for the query “" + h.query + "”: adjusted p " + pValue(r.number("p_adj")) + "."
		set := geneset.Set{Name: h.pathway, Description: note, Genes: slices.Concat(lncRNAs[h], r.list("core_genes"))}
		s.known.sets = append(s.known.sets, knownSet{Set: set, query: cmp.Or(h.query, "query"), links: links[h]})
		s.known.lncRNAs = append(s.known.lncRNAs, lncRNAs[h]...)
	}
}
