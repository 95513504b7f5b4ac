package load

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/words"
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

// These layouts are not told by their headings.
var (
	htseqLayout = matrixLayout{name: "HTSeq's counts"}
	gctLayout   = matrixLayout{name: "a GCT matrix"}
)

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
	c.matrixLayout, c.ids, c.declared = gctLayout, 0, sizes[0]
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

// lastText returns the last column that is read as text.
func (c *matrixColumns) lastText() int {
	if c.genes == nil {
		return c.ids
	}
	return max(slices.Max(c.genes.ids), c.genes.symbol, c.genes.biotype)
}

func (l matrixLayout) oneSample() bool { return l.single != "" || l == htseqLayout }
