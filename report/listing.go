package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/internal/words"
)

// What the page holds of one table.
const (
	mostRows      = 1000
	mostCells     = 12000
	mostColumns   = 30
	longestCell   = 400 // bytes
	rowsAtAGlance = 10
)

// listing is a table as the page shows it.
type listing struct {
	Title, File string
	Columns     []heading
	Rows        []line
	Cut         string // says what is left out
	Open        bool   // whether it shows without a click
}

type heading struct {
	Label, Name string
	Numeric     bool
}

type line struct {
	Cells []string
	Faint bool // for what is not significant
}

// list adds the first rows of a table.
func (s *stage) list(title, name string) { s.show(title, s.top(name, mostRows, nil), nil) }

// show adds a table, unless it is empty, without the columns that it has nothing in.
// Rows that fail the test, if there is one, are shown faintly.
func (s *stage) show(title string, t table, significant func(row) bool) {
	if l := s.newListing(title, t, significant); l != nil {
		// A stage's first table is open, and so is the first under a heading that has no figure.
		p := s.part()
		l.Open = len(p.Listings) == 0 && (len(p.Plates) == 0 || !slices.ContainsFunc(s.Parts, func(p *part) bool { return p.Listings != nil }))
		p.Listings = append(p.Listings, l)
	}
}

func (s *stage) newListing(title string, t table, significant func(row) bool) *listing {
	t = t.first(mostRows)
	names := slices.DeleteFunc(slices.Clone(t.header), func(name string) bool {
		return slices.Contains(t.minor, name) || !slices.ContainsFunc(t.rows, func(r row) bool { return r.text(name) != "" })
	})
	if len(names) == 0 {
		return nil
	}
	l := &listing{Title: title, File: s.Folder + t.name}
	if len(names) > mostColumns {
		l.Cut = words.Sprintf("Only the first %d of %d columns are here. ", mostColumns, len(names))
		names = names[:mostColumns]
	} else if t.minor != nil {
		l.Cut = "The file has further columns. "
	}
	if t = t.first(mostCells / len(names)); len(t.rows) < t.total {
		l.Cut += words.Sprintf("Only the top %d of %d rows are here, to sort and search.", len(t.rows), t.total)
	}
	for _, name := range names {
		l.Columns = append(l.Columns, heading{t.label(name), name, numeric(t, name)})
	}
	for _, r := range t.rows {
		cells := each(l.Columns, func(h heading) string {
			if h.Name == "file" || h.Name == "dataset" {
				return s.study.Tidy(h.spell(r))
			}
			return h.spell(r)
		})
		l.Rows = append(l.Rows, line{cells, significant != nil && !significant(r)})
	}
	return l
}

// nameColumns hold one name each, which stays as it is even if it looks like a number, as Entrez IDs do.
var nameColumns = slices.Concat(geneColumns, []string{
	"symbol", "pathway", "best_pathway", "set", "collection", "sample", "class", "subtype", "predicted", "source", "network_a", "network_b",
})

func numeric(t table, column string) bool {
	isName := slices.Contains(nameColumns, column) || listsGenes(column, t.header)
	return !isName && !slices.ContainsFunc(t.rows, func(r row) bool { return r.text(column) != "" && math.IsNaN(r.number(column)) })
}

// spell returns a cell as a reader would have it.
func (h heading) spell(r row) string {
	cell := r.text(h.Name)
	switch _, err := strconv.Atoi(cell); {
	case cell == "" || slices.Contains(nameColumns, h.Name):
		return cell
	case h.Numeric && err == nil:
		return figure.Number(r.number(h.Name), 9)
	case h.Numeric:
		return padded(r.number(h.Name), h.digits())
	case cell == "true":
		return "yes"
	case cell == "false":
		return "no"
	}
	items := strings.Split(cell, ",")
	kept, length := 1, len(items[0])
	for ; kept < len(items) && length < longestCell; kept++ {
		length += len(items[kept])
	}
	cell = strings.Join(each(items[:kept], strings.TrimSpace), ", ")
	if kept < len(items) {
		cell += words.Sprintf(" and %d more", len(items)-kept)
	}
	return cell
}

// digits returns the significant digits of the column, of which p-values need fewer.
func (h heading) digits() int {
	if h.Name == "p" || strings.HasPrefix(h.Name, "p_") || strings.HasPrefix(h.Name, "p.") {
		return 2
	}
	return 3
}

// padded spells a number with its trailing zeros, so that a column lines up.
func padded(v float64, digits int) string {
	text := figure.Number(v, digits)
	missing := digits - len(strings.TrimLeft(strings.Replace(text, ".", "", 1), "−0"))
	if missing <= 0 || strings.ContainsAny(text, "e∞") || v == 0 {
		return text
	}
	return text + choose(strings.Contains(text, "."), "", ".") + strings.Repeat("0", missing)
}

// labels are the headings of those columns whose names are not plain words.
var labels = map[string]string{
	"id": "ID", "geneA": "Gene A", "geneB": "Gene B", "p": "p", "p.val": "p", "p_adj": "Adjusted p", "p.adj": "Adjusted p",
	"cor": "Correlation", "pcor": "Partial correlation", "mscor": "mscor", "df": "df", "p_sharing": "Sharing p",
	"p_gene_labels": "Gene-label p", "p_gene_labels_adj": "Gene-label adjusted p", "t": "t", "r2": "R²",
	"p_sharing_random": "Random-set p", "cc_mirna_lncrna": "CC miRNA–lncRNA", "cc_mirna_mrna": "CC miRNA–mRNA",
	"cor_lncrna_mrna": "r lncRNA–mRNA", "cor_mirna_lncrna": "r miRNA–lncRNA", "cor_mirna_mrna": "r miRNA–mRNA",
	"page_rank": "PageRank", "p_logrank": "Log-rank p", "p_se": "SE of p", "chi_square": "χ²", "log2_fold_change": "log2 fold change",
	"p_matched": "Matched p", "p_matched_adj": "Matched adjusted p", "bic_gain": "BIC gain", "z": "z",
	"sponge_like": "Signs of sponging",
}

var spellings = map[string]string{
	"a": "A", "b": "B", "lncrna": "lncRNA", "lncrnas": "lncRNAs", "mrna": "mRNA", "mrnas": "mRNAs", "mirna": "miRNA", "mirnas": "miRNAs",
	"cc": "CC", "pcc": "PCC", "hamming": "Hamming", "scc": "SCC", "es": "ES", "nes": "NES", "hr": "HR", "sd": "SD", "se": "SE", "f1": "F1",
	"p": "p", "adj": "adjusted",
}

// label returns the heading of one of the table's columns, in which the name of a class stays as it is.
func (t table) label(column string) string {
	if class, ok := strings.CutPrefix(column, t.byClass.Name); ok && t.byClass.Name != "" {
		return t.byClass.Text + class
	}
	return label(column)
}

// label returns a column's name in plain words.
func label(name string) string {
	if known, ok := labels[name]; ok {
		return known
	}
	parts := strings.Split(name, "_")
	if first := parts[0]; spellings[first] == "" && first != "" && first[0] >= 'a' && first[0] <= 'z' {
		parts[0] = strings.ToUpper(first[:1]) + first[1:]
	}
	return strings.Join(each(parts, func(part string) string { return cmp.Or(spellings[part], part) }), " ")
}
