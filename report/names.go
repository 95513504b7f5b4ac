package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/result"
)

// names gives, by ID, what the page calls a gene or miRNA. Tables and gene sets
// are renamed as they are read, so nothing that draws them knows of IDs.
type names map[string]string

// readNames gathers the names of all stages. IDs that share a name keep the ID beside it.
func (all *study) readNames() {
	found, bearers := names{}, map[string]int{}
	for _, s := range all.everyStage() {
		s.scan(result.NamesTable, func(r row) {
			if id, name := r.text("id"), strings.ReplaceAll(r.text("name"), ",", " "); name != "" && found[id] == "" {
				found[strings.Clone(id)] = strings.Clone(name)
				bearers[name]++
			}
		})
	}
	for id, name := range found {
		if bearers[name] > 1 {
			found[id] = name + " (" + id + ")"
		}
	}
	all.names = found
}

// geneColumns hold a gene or miRNA, or a module or query that may be named after one.
var geneColumns = []string{"gene", "geneA", "geneB", "lncrna", "mrna", "mirna", "hub", "module", "query", "query_a", "query_b", "name"}

// listsGenes reports whether a column holds lists of genes or miRNAs. In some tables one of the same name counts them.
func listsGenes(column string, header []string) bool {
	switch column {
	case "mirnas":
		return slices.Contains(header, "geneA")
	case "genes":
		return slices.Contains(header, "enriched")
	}
	return slices.Contains([]string{"core_genes", "path", "names", "missing"}, column)
}

// columnsIn returns the positions of the columns of a table that are to be renamed.
func (n names) columnsIn(table string, header []string) (columns []int) {
	for j, column := range header {
		numbered := table == "labels.tsv" && column == "module" // and must not pass for Entrez IDs
		if len(n) > 0 && !numbered && (slices.Contains(geneColumns, column) || listsGenes(column, header)) {
			columns = append(columns, j)
		}
	}
	return columns
}

// of returns the name of an ID, or the names of a list of them.
func (n names) of(cell string) string {
	if !strings.Contains(cell, ",") {
		return cmp.Or(n[cell], cell)
	}
	return strings.Join(each(strings.Split(cell, ","), n.of), ",")
}

// idsOf returns the ID of each of some names, or "" for one that is its own.
func (n names) idsOf(shown []string) []string {
	ids := make(map[string]string, len(n))
	for id, name := range n {
		ids[name] = id
	}
	return each(shown, func(name string) string { return ids[name] })
}
