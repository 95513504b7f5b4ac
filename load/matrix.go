package load

import (
	"context"
	"errors"
	"slices"
	"strings"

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

// readSheet reads a table of numbers with named rows and columns. If the file's size is
// known, the rows go straight into one matrix. A file of one unnamed sample gets the given name.
func readSheet(ctx context.Context, r *table.Reader, sample string, size fileSize) (*sheet, error) {
	c, err := findMatrixColumns(r)
	if err != nil {
		return nil, err
	}
	s := &sheet{matrixLayout: c.matrixLayout, texts: c.texts, cols: []string{sample}}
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
	if err == nil {
		err = c.checkWhole(r, s)
	}
	if c.idPrefix != "" {
		s.mergeRepeats(func(sum, _ float64) float64 { return sum })
	}
	return s, err
}

// checkWhole fails for a file that shows itself to be cut short.
func (c *matrixColumns) checkWhole(r *table.Reader, s *sheet) error {
	const geoBegin, geoEnd = "!series_matrix_table_begin", "!series_matrix_table_end"
	switch {
	case len(s.rows) == 0:
		return errors.New("it has no row of a gene or mature miRNA: check the file")
	case s.rowsRead < c.declared:
		return errors.New(words.Sprintf("line 2 declares %d rows, but it ends after %d, as an interrupted download does: fetch it again, or correct that line if you cut it yourself", c.declared, s.rowsRead))
	case slices.ContainsFunc(r.Above, func(row table.Row) bool { return row.Text(0) == geoBegin }) && !strings.Contains(r.End(), geoEnd):
		return errors.New("it ends without the line " + geoEnd + ", as an interrupted download does: fetch it again, or add that line if you cut it yourself")
	}
	return nil
}

// checkSize fails for a matrix that is beyond the limits, or of which so many copies do not fit in memory.
func checkSize(rows, cols, copies int, job string) error {
	if rows*cols > mostValues || rows > mostRows {
		return errors.New("it is beyond the limits of a million rows and two billion values: filter its genes")
	}
	return memory.Check(8*copies*rows*cols, words.Sprintf(job, rows), "filter its genes or samples")
}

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
			if part.rowsRead++; !counts || isSummary(id) {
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
			s.rowsRead += part.rowsRead
			part = sheet{rows: part.rows[:0], values: part.values[:0], genes: part.genes[:0]}
			if len(s.rows) <= s.store.Rows {
				return nil
			}
			return checkSize(len(s.rows), width, 2, "reading only its first %d rows")
		},
	}
}
