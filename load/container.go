package load

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/format/compressed"
	"github.com/spicule-bio/spicule/format/rdata"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/format/workbook"
	"github.com/spicule-bio/spicule/internal/words"
)

// largestArchive is the limit on a workbook or zip file, which is held in memory.
const largestArchive = 1 << 30

// text returns the file's table as text, whatever holds it. So one reader serves them all.
func (f *file) text() (io.Reader, error) {
	switch start := f.start(8); {
	case rdata.Is([]byte(start)):
		return f.rText()
	case strings.HasPrefix(start, "PK\x03\x04"):
		return f.zipText()
	case f.parts != nil:
		return nil, fmt.Errorf("it has no parts, as R data files and workbooks have: leave out :%s", f.part())
	}
	return table.Text(f), nil
}

func (f *file) zipText() (io.Reader, error) {
	whole, err := io.ReadAll(io.LimitReader(f, largestArchive))
	if err != nil {
		return nil, err
	}
	if len(whole) == largestArchive {
		return nil, errors.New("it is a zip archive beyond the limit of 1 GB: unpack it, and name a file in it")
	}
	archive, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return nil, errors.New("the workbook or zip archive is damaged or cut short: fetch or save it again")
	}
	var size float64
	for _, member := range archive.File {
		size += float64(member.UncompressedSize64) // archive/zip reads no more than is declared
	}
	if compressed.IsBomb(int64(len(whole)), int64(min(size, 1<<62))) {
		return nil, compressed.ErrBomb
	}
	if !workbook.Is(archive) {
		return f.memberText(archive)
	}
	damage := make(chan error, 1)
	go func() { damage <- workbook.Check(archive) }()
	sheets, err := workbook.Read(bytes.NewReader(whole), f.part())
	if err = cmp.Or(<-damage, err); err != nil {
		return nil, err
	}
	return f.sheetText(sheets)
}

// sheetText returns the only sheet, or the only one that is more than notes. It never guesses among tables.
func (f *file) sheetText(sheets []workbook.Sheet) (io.Reader, error) {
	var names []string
	for _, sheet := range sheets {
		names = append(names, sheet.Name)
	}
	if len(sheets) > 1 {
		if sheets = slices.DeleteFunc(sheets, isNotes); len(sheets) != 1 {
			return nil, partsError{"a workbook", names}
		}
		f.loader.notef("%s: read the sheet %s, as the others hold only notes.", f.path, sheets[0].Name)
	}
	if len(sheets) == 0 {
		return nil, table.ErrEmpty
	}
	return bytes.NewReader(sheets[0].Text), nil
}

// isNotes reports whether a sheet has only one row, or one column of phrases, which IDs are not.
func isNotes(sheet workbook.Sheet) bool {
	phrases := 0
	for line := range bytes.Lines(sheet.Text) {
		if bytes.ContainsRune(line, '\t') {
			return sheet.Rows == 1
		}
		if bytes.ContainsRune(bytes.TrimSpace(line), ' ') {
			phrases++
		}
	}
	return sheet.Rows == 1 || 2*phrases > sheet.Rows
}

// memberText returns the named file of an archive, its only one, or the edges of a SPONGEdb download.
func (f *file) memberText(archive *zip.Reader) (io.Reader, error) {
	var names []string
	members := slices.DeleteFunc(archive.File, func(m *zip.File) bool {
		return m.FileInfo().IsDir() || strings.HasPrefix(path.Base(m.Name), ".")
	})
	for _, m := range members {
		wanted := m.Name == f.part() || path.Base(m.Name) == f.part()
		if wanted || f.parts == nil && (len(members) == 1 || strings.Contains(m.Name, "interactionNetwork")) {
			in, err := m.Open()
			return table.Text(in), err
		}
		names = append(names, path.Base(m.Name))
	}
	return nil, partsError{"a zip archive", names}
}

// partsError is the error for a file of several tables, of which none was chosen.
type partsError struct {
	what  string
	parts []string
}

func (e partsError) Error() string {
	if e.parts == nil {
		return "it is " + e.what + " with no table in it: save a matrix or data frame"
	}
	return fmt.Sprintf("it is %s that holds %s: name one, as in FILE:%s", e.what, words.List(e.parts, 20), e.parts[0])
}
