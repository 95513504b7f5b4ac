package load

import (
	"context"
	"errors"
	"slices"

	"github.com/spicule-bio/spicule/format/gmt"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/words"
)

// GeneSets reads a GMT file, or a table with a row for each member of a set.
// An empty file, as a search that found no module writes, has no sets.
func (l *Loader) GeneSets(ctx context.Context, path string) ([]geneset.Set, error) {
	names, err := l.Names(ctx)
	if err != nil {
		return nil, err
	}
	sets, err := readTable(ctx, l, path, "gene sets", readSets)
	if err != nil && !errors.Is(err, table.ErrEmpty) {
		return nil, err
	}
	t := newTranslator(names)
	for i, set := range sets {
		for k, gene := range set.Genes {
			set.Genes[k] = t.one(gene)
		}
		if t.renamed > 0 { // two IDs may then name one gene
			sets[i].Genes = distinct(set.Genes)
		}
	}
	l.notef("%s: %s%s.", path, words.Count(len(sets), "gene set"), t.summary(" of "))
	l.warnOfDates(path, t.unmatched())
	return sets, nil
}

// The headings of a table with a row for each member of a set, which is also how a list from R arrives.
const (
	setHeadings    headings = "listname term gsname geneset set pathway module"
	memberHeadings          = "listmember " + geneHeadings
)

func isMemberTable(r *table.Reader) bool {
	h := headerOf(r)
	return len(h) <= 3 && h.find(setHeadings) >= 0 && h.find(memberHeadings) >= 0
}

func readSets(r *table.Reader) (sets []geneset.Set, err error) {
	if !isMemberTable(r) {
		return gmt.Read(r.Whole())
	}
	name, member, position := headerOf(r).find(setHeadings), headerOf(r).find(memberHeadings), map[string]int{}
	err = r.Each(func(row table.Row) error {
		if !isID(row.Text(name)) || !isID(row.Text(member)) || row.Text(name) == "0" { // 0 is no module in labels.tsv
			return nil
		}
		i, ok := position[row.Text(name)]
		if !ok {
			i, position[row.Text(name)], sets = len(sets), len(sets), append(sets, geneset.Set{Name: row.Text(name)})
		}
		sets[i].Genes = append(sets[i].Genes, row.Text(member))
		return nil
	})
	for i, set := range sets {
		sets[i].Genes = distinct(set.Genes)
	}
	return sets, err
}

// GeneList reads genes: one to a line, or a table's column of them. Where a row gives
// a gene several IDs, such as an Ensembl ID and a symbol, it yields those that are in
// the namespace (see [Loader.Into]), or else its first.
func (l *Loader) GeneList(ctx context.Context, path string) ([]string, error) {
	names, err := l.Names(ctx)
	if err != nil {
		return nil, err
	}
	t := newTranslator(names)
	genes, err := readTable(ctx, l, path, "gene list", func(r *table.Reader) (genes []string, err error) {
		if genes := oneLineList(r); genes != nil {
			for i, gene := range genes {
				genes[i] = t.one(gene)
			}
			return genes, nil
		}
		columns := listColumns(r)
		err = r.Each(func(row table.Row) error {
			genes = append(genes, t.all(idsIn(row, columns))...)
			return nil
		})
		return genes, err
	})
	if err != nil {
		return nil, err
	}
	if len(genes) == 0 {
		return nil, inFile(path, errNoGenes)
	}
	l.notef("%s: a list%s.", path, t.summary(" of "))
	l.warnOfDates(path, t.unmatched())
	return distinct(genes), nil
}

var errNoGenes = errors.New("it names no gene: write one ID on each line")

// listHeadings are the headings of a list's genes. R calls a vector x, and a column V1.
const listHeadings = geneHeadings + "id ids name names x v1 query genelist"

// oneLineList returns the genes of a list that is written on one line, or nil.
func oneLineList(r *table.Reader) []string {
	if len(r.Sample) > 0 || listHeadings.has(r.Header[0]) || len(r.Header) == 2 && r.First.IsNumber(1) && !r.First.IsNumber(0) {
		return nil
	}
	return slices.DeleteFunc(r.First.Texts(), func(id string) bool { return !isID(id) })
}

// listColumns returns the columns of a list that hold IDs, and settles whether it has a header.
func listColumns(r *table.Reader) []int {
	if !headed(r, listHeadings) {
		r.NoHeader()
		r.ShortRows = true
		return []int{0}
	}
	columns := headerOf(r).all(geneHeadings)
	if first := firstColumn(r); columns == nil || r.Header[first] == "" {
		columns = append([]int{first}, columns...)
	}
	return columns
}
