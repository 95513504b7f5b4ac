// Package workbook reads a sheet of an Excel workbook (.xlsx) as text.
package workbook

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/spicule-bio/spicule/internal/words"
)

// Limits on a workbook. Excel's largest sheets of real data have a tenth of this.
const (
	largestXML = 1 << 30
	mostCells  = 1 << 27
)

// Is reports whether a zip archive is a workbook.
func Is(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" })
}

// Sheet is one sheet of a workbook.
type Sheet struct {
	Name string
	Rows int // that are not empty
	// Text has a line for each row and tabs between the cells. Numbers have
	// their full precision, however the workbook shows them.
	Text []byte
}

// Read returns the sheet of that name, or without one all that are neither empty nor hidden.
func Read(in io.Reader, name string) (sheets []Sheet, err error) {
	defer func() {
		if recover() != nil { // excelize trusts the indices in a file
			err = errors.New("the workbook is damaged: save it again")
		}
	}()
	book, err := excelize.OpenReader(in, excelize.Options{UnzipSizeLimit: largestXML, UnzipXMLSizeLimit: largestXML})
	if err != nil {
		return nil, fmt.Errorf("the workbook cannot be read (%w): save the sheet as CSV", err)
	}
	defer book.Close()
	all := book.GetSheetList()
	if name != "" {
		i := slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(name, other) })
		if i < 0 {
			return nil, fmt.Errorf("it has no sheet %q: choose from %s", name, words.List(all, 20))
		}
		sheet, err := readSheet(book, all[i])
		return []Sheet{sheet}, err
	}
	for _, name := range all {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		sheet, err := readSheet(book, name)
		if err != nil {
			return nil, err
		}
		if sheet.Rows > 0 {
			sheets = append(sheets, sheet)
		}
	}
	return sheets, nil
}

var flatten = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")

// readSheet writes every row that is not empty with as many cells as the longest has.
func readSheet(book *excelize.File, name string) (Sheet, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return Sheet{}, err
	}
	defer rows.Close()
	var lines []string
	width, size := 0, 0
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return Sheet{}, err
		}
		for j, cell := range cells {
			cells[j], size = flatten.Replace(cell), size+len(cell)
		}
		if width = max(width, len(cells)); max(width, 1)*len(lines) > mostCells || size > 8*mostCells {
			return Sheet{}, errors.New(words.Sprintf("the sheet has more than the limit of %d cells: save it as CSV", mostCells))
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	sheet := Sheet{Name: name}
	for _, line := range lines {
		if line != "" {
			sheet.Rows++
			sheet.Text = append(append(sheet.Text, line...), strings.Repeat("\t", width-1-strings.Count(line, "\t"))...)
		}
		sheet.Text = append(sheet.Text, '\n')
	}
	return sheet, rows.Error()
}
