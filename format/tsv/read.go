package tsv

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
)

// Table is a whole table as text. Missing cells are empty.
type Table struct {
	Header []string
	Rows   [][]string
}

// Read reads a table that a Writer wrote. Users' own files go through package load instead.
func Read(in io.Reader) (*Table, error) {
	var rows [][]string
	err := Scan(in, func(row []string) error {
		rows = append(rows, slices.Clone(row))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Table{rows[0], rows[1:]}, nil
}

// Scan is Read for tables too large to hold. It calls visit with each row, the
// header first. The slice is reused, but its texts may be kept.
func Scan(in io.Reader, visit func(row []string) error) error {
	r := csv.NewReader(bufio.NewReaderSize(in, 64<<10))
	r.Comma, r.ReuseRecord = '\t', true
	for rows := 0; ; rows++ {
		row, err := r.Read()
		switch {
		case errors.Is(err, io.EOF) && rows == 0:
			return errors.New("the table has no header")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		for j, cell := range row {
			if row[j] = Unescape(cell); cell == Missing {
				row[j] = ""
			}
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// Texts returns a column, or nil if the table has none of that name.
func (t *Table) Texts(column string) []string {
	j := slices.Index(t.Header, column)
	if j < 0 {
		return nil
	}
	texts := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		texts[i] = row[j]
	}
	return texts
}

// Numbers returns a column of numbers, with NaN for any other cell.
func (t *Table) Numbers(column string) []float64 { return Numbers(t.Texts(column)) }

// Where returns the rows that have the given text in a column.
func (t *Table) Where(column, text string) *Table {
	kept := &Table{Header: t.Header}
	for i, cell := range t.Texts(column) {
		if cell == text {
			kept.Rows = append(kept.Rows, t.Rows[i])
		}
	}
	return kept
}

// Numbers returns cells as numbers, with NaN for any other cell.
func Numbers(cells []string) []float64 {
	numbers := make([]float64, len(cells))
	for i, cell := range cells {
		v, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			v = math.NaN()
		}
		numbers[i] = v
	}
	return numbers
}
