package table

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spicule-bio/spicule/format/tsv"
)

// Row is one row of a table. Its texts share memory with up to a megabyte of the
// file, so clone those that are kept for long.
type Row struct {
	Line    int // from 1
	cells   []string
	numbers []float64 // of the columns after cells, if [Reader.NumbersFrom] let them be read at once
	table   *Reader
}

// Len returns the number of cells.
func (r Row) Len() int { return len(r.cells) }

// Text returns a cell without its quotes and the space around it. It is empty if the row has no such cell.
func (r Row) Text(j int) string {
	if uint(j) >= uint(len(r.cells)) {
		return ""
	}
	cell := r.cells[j]
	if cell != "" && cell[0]-'0' < 'z'-'/' && cell[len(cell)-1]-'0' < 'z'-'/' {
		return cell
	}
	return tsv.Unescape(strings.TrimSpace(cell))
}

// Texts returns every cell.
func (r Row) Texts() []string {
	texts := make([]string, len(r.cells))
	for j := range texts {
		texts[j] = r.Text(j)
	}
	return texts
}

// Number returns a cell as a number. It is NaN if it is missing, or the row has no such cell.
func (r Row) Number(j int) (float64, error) {
	if uint(j) >= uint(len(r.cells)) {
		return math.NaN(), nil
	}
	if v, ok := r.table.mark.parsePlain(r.cells[j]); ok {
		return v, nil
	}
	v, err := r.table.mark.parse(r.Text(j))
	if err != nil {
		return 0, r.Fault(j, err)
	}
	return v, nil
}

var errInfinite = errors.New("is infinite, as the log of 0 is: give the values before the log, or add 1 before taking it")

// Numbers fills values with the finite or missing numbers of some columns. If
// [Reader.NumbersFrom] is set, they must be that column and all later ones.
func (r Row) Numbers(values []float64, columns []int) (err error) {
	if len(r.numbers) > 0 {
		copy(values, r.numbers)
		return nil
	}
	for k, j := range columns {
		if values[k], err = r.Number(j); err != nil {
			return err
		}
		if math.IsInf(values[k], 0) {
			return r.Fault(j, errInfinite)
		}
	}
	return nil
}

// IsNumber reports whether a cell holds a number.
func (r Row) IsNumber(j int) bool {
	if uint(j) >= uint(len(r.cells)) {
		return false
	}
	if _, ok := r.table.mark.parsePlain(r.cells[j]); ok {
		return true
	}
	v, err := r.table.mark.parse(r.Text(j))
	return errors.Is(err, errAmbiguous) || err == nil && !math.IsNaN(v)
}

// Fault returns an error that names a cell and its place, followed by what is wrong with it.
func (r Row) Fault(j int, cause error) error {
	column := fmt.Sprint(j + 1)
	if j < len(r.table.Header) && r.table.Header[j] != "" {
		column += fmt.Sprintf(" (%.60s)", r.table.Header[j])
	}
	return fmt.Errorf("line %d, column %s: %.60q %w", r.Line, column, r.Text(j), cause)
}

// filled returns the number of cells that are not empty, and the number up to the last of those.
func (r Row) filled() (count, span int) {
	for j := range r.cells {
		if r.Text(j) != "" {
			count, span = count+1, j+1
		}
	}
	return count, span
}

// isRemark reports whether the row starts as comments, GEO's metadata and the fences
// around a table that was copied from Markdown do. Below the header, #12 is a name.
func (r Row) isRemark(belowHeader bool) bool {
	first := r.Text(0)
	if belowHeader && len(first) > 1 && first[1]-'0' < 10 {
		return false
	}
	return first != "" && (first[0] == '#' || first[0] == '!') && first != "#N/A" || strings.HasPrefix(first, "```")
}
