package load

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/words"
)

// headings are the names that a column may have, separated by spaces, best first.
// They are written as [plain] leaves them.
type headings string

// plain returns a heading in lower case, with only its letters and digits.
func plain(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// header is the plain headings of a table.
type header []string

func headerOf(r *table.Reader) header { return plainHeader(r.Header) }

func plainHeader(names []string) header {
	h := make(header, len(names))
	for j, heading := range names {
		h[j] = plain(heading)
	}
	return h
}

// all returns the columns that have any of the names, best first.
func (h header) all(names headings) (columns []int) {
	for name := range strings.FieldsSeq(string(names)) {
		if j := slices.Index(h, name); j >= 0 && !slices.Contains(columns, j) {
			columns = append(columns, j)
		}
	}
	return columns
}

// find returns the column that has the best of the names, or -1.
func (h header) find(names headings) int { return append(h.all(names), -1)[0] }

func (h header) hasAll(names headings) bool {
	return len(h.all(names)) == len(strings.Fields(string(names)))
}

func (names headings) has(heading string) bool {
	return slices.Contains(strings.Fields(string(names)), plain(heading))
}

// layout describes the tables of one provider.
type layout struct {
	name string
	// signs are headings that such a table has all of.
	signs headings
	// first and second hold the two things that a row joins; they default to the usual headings.
	first, second headings
	// species are columns that must all name the chosen species.
	species headings
	skips   []skip
	// families says that the first column names TargetScan's families of miRNAs.
	families bool
	// eitherWay says that a row may have its miRNA first or second, or have none.
	eitherWay bool
	// unweighted says that a score column is no weight, as its unit changes from row to row.
	unweighted bool
}

// skip leaves out the rows whose cell in a column starts with some text.
type skip struct {
	column         headings
	prefix, reason string
}

// layoutOf returns the first layout whose signs a table has. The last should have none.
func layoutOf(layouts []layout, h header) layout {
	usual := layouts[len(layouts)-1]
	i := slices.IndexFunc(layouts, func(l layout) bool { return h.hasAll(l.signs) })
	found := layouts[i]
	found.first, found.second = cmp.Or(found.first, usual.first), cmp.Or(found.second, usual.second)
	return found
}

// rowFilter applies a layout's choice of rows to a table.
type rowFilter struct {
	layout
	speciesColumns, skipColumns []int
	chosen                      species
}

func (l *Loader) rowFilter(lay layout, h header, fallback species) rowFilter {
	f := rowFilter{layout: lay, speciesColumns: h.all(lay.species), chosen: fallback}
	if l.Inputs.Species != "" {
		f.chosen = speciesNamed(l.Inputs.Species)
	}
	for _, s := range lay.skips {
		f.skipColumns = append(f.skipColumns, h.find(s.column))
	}
	return f
}

// reject returns why a row is left out, or "".
func (f *rowFilter) reject(row table.Row) string {
	for _, j := range f.speciesColumns {
		if !f.chosen.allows(row.Text(j)) {
			return otherSpecies
		}
	}
	for i, s := range f.skips {
		if cell := row.Text(f.skipColumns[i]); len(cell) >= len(s.prefix) && strings.EqualFold(cell[:len(s.prefix)], s.prefix) {
			return s.reason
		}
	}
	return ""
}

// Reasons for leaving out rows, which complete "left out 3 rows ...".
const (
	otherSpecies = "of other species (see --species)"
	withoutID    = "without an ID"
)

// tally counts rows by the reason that they were left out.
type tally map[string]int

// take moves the counts of another tally into this one.
func (t tally) take(other tally) {
	for reason, n := range other {
		t[reason] += n
	}
	clear(other)
}

// String returns a clause to append to a note, or "".
func (t tally) String() string {
	var parts []string
	for reason, n := range t {
		parts = append(parts, words.Count(n, "row")+" "+reason)
	}
	if parts == nil {
		return ""
	}
	slices.Sort(parts)
	return "; left out " + words.List(parts, len(parts))
}

// The usual headings of gene IDs.
const (
	ensemblHeadings headings = "ensembl ensemblid ensemblgeneid ensemblgene ensgene ensg genestableid geneid "
	symbolHeadings  headings = "symbol genesymbol hugosymbol hgncsymbol mgisymbol approvedsymbol genename externalgenename preferredname "
	entrezHeadings  headings = "entrez entrezid entrezgeneid entrezgene ncbigeneid "
	geneHeadings             = "gene genes " + ensemblHeadings + symbolHeadings + entrezHeadings + "lncrna lncrnas lncrnaid lncrnaname circrna mrna mrnas "
	miRNAHeadings   headings = "mirna mirnas mirnaname mirnaid maturemirna microrna mir mirbaseid mirbase "
	biotypeHeadings headings = "biotype genebiotype genetype locustype typeofgene class geneclass type "
)

// isID reports whether a cell can name a gene. Fruit flies have genes named na and nan.
func isID(cell string) bool {
	return cell != "" && cell != "NA" && cell != "-" && cell != "NULL" && cell != "#N/A"
}

// share returns the share of a table's first rows whose cell in column j passes a test.
func share(r *table.Reader, j int, test func(cell string) bool) float64 {
	passed := 0
	for _, row := range r.Sample {
		if test(row.Text(j)) {
			passed++
		}
	}
	return float64(passed) / float64(max(len(r.Sample), 1))
}

// numeric reports whether most of the known cells of column j, in a table's first rows, are numbers.
func numeric(r *table.Reader, j int) bool {
	numbers, others := 0, 0
	for _, row := range r.Sample[:min(len(r.Sample), 50)] {
		if row.IsNumber(j) {
			numbers++
		} else if !table.Missing(row.Text(j)) {
			others++
		}
	}
	return numbers > 0 && numbers >= others
}

// headed reports whether the first row names the columns, as opposed to being data.
func headed(r *table.Reader, known headings) bool {
	for j, heading := range r.Header {
		if heading == "" && j == 0 || known.has(heading) || numeric(r, j) && !r.First.IsNumber(j) && !table.Missing(heading) {
			return true
		}
	}
	return false
}

// skipToKnownHeader passes over titles that only their words give away: those above a list, or as wide as the table.
func skipToKnownHeader(r *table.Reader) {
	known := func(cells []string) bool {
		n := 0
		for _, cell := range distinct(cells[:min(len(cells), 20)]) {
			if ("gene genes genea geneb gene1 gene2 mirna targetgene mirtarbaseid " + ensemblHeadings + symbolHeadings).has(cell) {
				n++
			}
		}
		return n >= min(len(r.Header), 2)
	}
	if len(headerOf(r).all(listHeadings+" "+miRNAHeadings)) > 0 {
		return
	}
	for i, row := range r.Sample[:min(len(r.Sample), 4)] {
		if known(row.Texts()) {
			r.HeaderAt(i)
			return
		}
	}
}

// firstColumn returns 1 if a table starts with the row numbers that R and pandas write, and 0 otherwise.
func firstColumn(r *table.Reader) int {
	if len(r.Header) > 1 && r.Header[0] == "" && r.Header[1] != "" && numeric(r, 0) && !numeric(r, 1) {
		return 1
	}
	return 0
}
