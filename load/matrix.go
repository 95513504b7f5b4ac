package load

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// The limits on a matrix. They admit 60,000 genes by 33,000 samples, and several times all human transcripts.
const (
	mostValues = 2_000_000_000
	mostRows   = 1_000_000
)

// matrixLayout describes the expression tables of one program.
type matrixLayout struct {
	name  string
	signs headings
	// single is the column to read, in a file that holds one sample.
	single headings
	// id is the column of IDs, if that is not the first. Only cells that start with
	// idPrefix count, and the rows of one ID are parts to be summed.
	id       headings
	idPrefix string
	miRNAs   bool
}

var matrixLayouts = []matrixLayout{
	{name: "GDC's STAR counts", signs: "geneid unstranded", single: "unstranded"},
	{name: "GDC's miRNA isoforms, summed to mature miRNAs", signs: "isoformcoords readcount mirnaregion", single: "readcount", id: "mirnaregion", idPrefix: "mature,", miRNAs: true},
	{name: "GDC's counts of miRNA precursors", signs: "mirnaid readcount", single: "readcount", miRNAs: true},
	{name: "salmon's counts", signs: "effectivelength numreads", single: "numreads"},
	{name: "featureCounts' table", signs: "geneid chr start end strand length"},
	{name: "cBioPortal's matrix", signs: "hugosymbol"},
	{name: "GEO's series matrix", signs: "idref"},
	{name: "a matrix"},
}

var htseqLayout = matrixLayout{name: "HTSeq's counts"}

// describing are the columns of a matrix that describe its rows, though some hold numbers.
const describing = geneHeadings + biotypeHeadings + miRNAHeadings +
	"id name description chr chromosome start end strand length genelength width transcriptids samples sample total"

// matrixColumns says where a table has the parts of a matrix.
type matrixColumns struct {
	matrixLayout
	ids      int
	values   []int
	texts    []string     // headings of unknown columns that hold no numbers
	genes    *geneColumns // nil if the table says no more of a gene than its ID
	declared int          // the number of rows, if the file states it
}

func findMatrixColumns(r *table.Reader) (*matrixColumns, error) {
	h := headerOf(r)
	c := &matrixColumns{ids: firstColumn(r)}
	c.matrixLayout = matrixLayouts[slices.IndexFunc(matrixLayouts, func(l matrixLayout) bool { return h.hasAll(l.signs) })]
	if named := h.find(geneHeadings + miRNAHeadings); named > c.ids && numeric(r, c.ids) && (!numeric(r, named) || named == 1 && r.Header[0] == "") && !describing.has(r.Header[c.ids]) {
		c.ids = named
	}
	fraction := func(cell string) bool {
		v, err := strconv.ParseFloat(cell, 64)
		return err == nil && v != math.Trunc(v)
	}
	headless := len(h) > 1 && r.First.IsNumber(1) && c.ids == 0 && (annotation.IsEnsembl(r.Header[0]) || annotation.IsMiRNA(r.Header[0]) || most(r.Header[1:], fraction))
	switch {
	case len(r.Sample) == 0 && c.signs == "idref":
		return nil, errors.New("this series matrix has no values, as GEO's RNA-seq series have none: they are in the supplementary files of the series")
	case len(r.Sample) == 0:
		return nil, errNoRows
	case headless && len(h) == 2:
		r.NoHeader()
		c.matrixLayout, c.values = htseqLayout, []int{1}
		return c, nil
	case headless:
		return nil, fmt.Errorf("line %d holds numbers where the sample names should be: add a header", r.First.Line)
	case c.single != "":
		c.ids, c.values = max(h.find(c.id), 0), h.all(c.single)
	case share(r, c.ids, fraction) > 0.5:
		return nil, errors.New("its first column holds numbers where the names of the genes or samples should be: add that column")
	default:
		c.findValues(r, c.readGCTSizes(r))
	}
	if len(c.values) == 0 {
		return nil, fmt.Errorf("it has no column of numbers (its header is %.200s): give a table with genes in rows and samples in columns", words.List(r.Header, 4))
	}
	if i := slices.IndexFunc(c.values, func(j int) bool { return r.Header[j] == "" }); i >= 0 {
		return nil, fmt.Errorf("line %d: column %d has no name: name every sample", r.First.Line, c.values[i]+1)
	}
	if genes := geneColumnsOf(r); c.id == "" && (genes.biotype >= 0 || slices.ContainsFunc(genes.ids, func(j int) bool { return j != c.ids })) {
		genes.ids, genes.aliases = distinct(append([]int{c.ids}, genes.ids...)), nil
		c.genes = &genes
	}
	return c, nil
}

// readGCTSizes returns the first column that may hold values. In a GCT file that follows from the second line.
func (c *matrixColumns) readGCTSizes(r *table.Reader) (from int) {
	if len(r.Above) != 2 || !strings.HasPrefix(r.Above[0].Text(0), "#1.") {
		return firstColumn(r)
	}
	sizes := []int{0, 0, 1, 0} // rows, samples, columns about rows, rows about columns
	for j := range sizes {
		if n, err := strconv.Atoi(r.Above[1].Text(j)); err == nil && n >= 0 && n < 1<<30 {
			sizes[j] = n
		}
	}
	c.name, c.ids, c.declared = "a GCT matrix", 0, sizes[0]
	r.SkipThrough(r.First.Line + sizes[3])
	return 1 + sizes[2]
}

// findValues finds the columns that hold samples: all but those with a known heading, or with text and no number.
func (c *matrixColumns) findValues(r *table.Reader, from int) {
	known := strings.Fields(string(describing))
	for j := from; j < len(r.Header); j++ {
		hasNumber := func(row table.Row) bool { return row.IsNumber(j) }
		switch {
		case j == c.ids || slices.Contains(known, plain(r.Header[j])):
		case r.Header[j] == "" && (j < c.ids || share(r, j, table.Missing) == 1):
		case slices.ContainsFunc(r.Sample, hasNumber) || share(r, j, table.Missing) == 1:
			c.values = append(c.values, j)
		default:
			c.texts = append(c.texts, r.Header[j])
		}
	}
}

// readSheet reads a table of numbers with named rows and columns. If the file's size is
// known, the rows go straight into one matrix. A file of one unnamed sample gets the given name.
func readSheet(ctx context.Context, r *table.Reader, sample string, size fileSize) (*sheet, error) {
	c, err := findMatrixColumns(r)
	if err != nil {
		return nil, err
	}
	s := &sheet{matrixLayout: c.matrixLayout, declared: c.declared, texts: c.texts, cols: []string{sample}}
	if !s.oneSample() {
		s.cols = stats.Pick(r.Header, c.values)
	}
	if first := c.values[0]; first+len(c.values) == len(r.Header) && first > c.lastText() {
		r.NumbersFrom = first
	}
	firstLine := r.Sample[0].Line
	rows := max(min(size.lines-firstLine+1, size.bytes/len(s.cols)), 0)
	if err := checkSize(rows, len(s.cols), 1, "reading its %d rows"); err != nil {
		return nil, err
	}
	s.store = matrix.New(rows, len(s.cols))
	err = r.Parse(ctx, func() table.Parser { return c.parser(s, firstLine) })
	if err == nil && len(s.rows) == 0 {
		err = errors.New("it has no row of a gene or mature miRNA: check the file")
	}
	if c.idPrefix != "" {
		s.mergeRepeats(func(sum, _ float64) float64 { return sum })
	}
	return s, err
}

// checkSize fails for a matrix that is beyond the limits, or of which so many copies do not fit in memory.
func checkSize(rows, cols, copies int, job string) error {
	if rows*cols > mostValues || rows > mostRows {
		return errors.New("it is beyond the limits of a million rows and two billion values: filter its genes")
	}
	return memory.Check(8*copies*rows*cols, words.Sprintf(job, rows), "filter its genes or samples")
}

// lastText returns the last column that is read as text.
func (c *matrixColumns) lastText() int {
	if c.genes == nil {
		return c.ids
	}
	return max(slices.Max(c.genes.ids), c.genes.symbol, c.genes.biotype)
}

func (l matrixLayout) oneSample() bool { return l.single != "" || l == htseqLayout }

// isSummary reports whether a row counts the reads that STAR or HTSeq gave to no gene.
func isSummary(id string) bool {
	return strings.HasPrefix(id, "__") || slices.Contains([]string{"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"}, id)
}

// parser adds rows to a sheet. Each line has its own row of the sheet's store, as far as that reaches.
func (c *matrixColumns) parser(s *sheet, firstLine int) table.Parser {
	var part sheet
	var spare []float64
	width := len(c.values)
	place := func(i int) (values []float64) {
		if i < s.store.Rows {
			return s.store.Row(i)
		}
		if len(spare) == 0 {
			spare = make([]float64, width*max(1, 1<<15/width))
		}
		values, spare = spare[:width:width], spare[width:]
		return values
	}
	return table.Parser{
		Row: func(row table.Row) error {
			id, counts := strings.CutPrefix(row.Text(c.ids), c.idPrefix)
			if !counts || isSummary(id) {
				return nil
			}
			values := place(row.Line - firstLine)
			part.rows, part.values = append(part.rows, strings.Clone(id)), append(part.values, values)
			if c.genes != nil {
				part.genes = append(part.genes, c.genes.gene(row))
			}
			return row.Numbers(values, c.values)
		},
		Collect: func() error {
			s.rows, s.values, s.genes = append(s.rows, part.rows...), append(s.values, part.values...), append(s.genes, part.genes...)
			part = sheet{rows: part.rows[:0], values: part.values[:0], genes: part.genes[:0]}
			if len(s.rows) <= s.store.Rows {
				return nil
			}
			return checkSize(len(s.rows), width, 2, "reading only its first %d rows")
		},
	}
}
