// Package table reads tables as people save them. Cells may be separated by tabs,
// commas, semicolons or spaces, and quoted; numbers may have decimal commas; and
// titles, comments and empty rows may surround the header. All that is told from
// the first rows. The rest is then read in blocks, on every thread.
package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"
)

const (
	blockSize   = 512 << 10
	longestRow  = 16 << 20 // bytes; 60,000 genes side by side take a tenth of that
	longestHead = 64 << 20 // bytes that are searched for the header
)

// The errors for a file with no table in it.
var (
	ErrEmpty   = errors.New("it is empty: check that it was saved or downloaded whole")
	ErrNotText = errors.New("it is not text in UTF-8, or in UTF-16 with a byte-order mark: save it as a tab-separated or CSV table")
)

// Reader reads one table, once.
type Reader struct {
	Header []string
	Above  []Row // titles and comments above the header
	First  Row   // the header as it was written
	Sample []Row // the first rows below it
	// ShortRows lets rows end before the header does.
	ShortRows bool
	// NumbersFrom, if not 0, promises that this column and all later ones are
	// wanted only through [Row.Numbers], which is then several times as fast.
	NumbersFrom int

	separator  separator
	mark       decimalMark
	in         io.Reader
	text       string // read, and not yet handed out
	ended      bool   // whether in has no more
	start      int    // of the header in the first text
	line       int    // number of the line at start
	lastLine   []byte // that was handed out and is not empty
	headerLine int    // the last line that is not data
}

// NewReader reads the start of a table from text whose lines end in LF (see [Text]).
func NewReader(text io.Reader) (*Reader, error) {
	start, err := io.ReadAll(io.LimitReader(text, blockSize)) // a small file takes no whole block
	if err != nil {
		return nil, err
	}
	r := &Reader{in: text, text: string(start), ended: len(start) < blockSize}
	for !r.ended && len(r.text) < longestHead && !hasRows(r.text, 8) {
		if err := r.fill(new([]byte)); err != nil {
			return nil, err
		}
	}
	head := r.text
	if strings.IndexByte(head, 0) >= 0 {
		return nil, ErrNotText
	}
	number := 0
	for line := range strings.Lines(head) {
		if number++; len(line) >= longestRow {
			return nil, errLongRow(number)
		}
	}
	if !r.ended {
		head = head[:strings.LastIndexByte(head, '\n')+1]
	}
	if !r.sniff(head) {
		return nil, ErrEmpty
	}
	return r, nil
}

// hasRows reports whether text has so many whole lines that are not comments.
func hasRows(text string, rows int) bool {
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") && !strings.ContainsAny(line[:1], "#!\n") {
			if rows--; rows == 0 {
				return true
			}
		}
	}
	return false
}

func errLongRow(line int) error {
	return fmt.Errorf("the row at line %d is longer than the limit of %d MB: check that this is a table", line, longestRow>>20)
}

// fill moves the text that is left to a buffer, which it enlarges if need be, and reads more after it.
func (r *Reader) fill(into *[]byte) error {
	if size := max(blockSize, 2*len(r.text)); len(*into) < size {
		*into = make([]byte, size)
	}
	buffer := *into
	n := copy(buffer, r.text)
	for n < len(buffer) && !r.ended {
		more, err := r.in.Read(buffer[n:])
		if n, r.ended = n+more, errors.Is(err, io.EOF); err != nil && !r.ended {
			return err
		}
	}
	r.text = unsafe.String(&buffer[0], n)
	return nil
}

// Start returns the first lines of the text, before any row is read.
func (r *Reader) Start() string { return r.text }

// End returns the last line that is not empty, once every row has been read.
func (r *Reader) End() string { return string(r.lastLine) }

// Whole returns all of the text, for a file that turns out not to be a table.
func (r *Reader) Whole() io.Reader {
	if r.ended {
		return strings.NewReader(r.text)
	}
	return io.MultiReader(strings.NewReader(r.text), r.in)
}

// NoHeader makes the first row an ordinary one, and leaves the columns unnamed.
func (r *Reader) NoHeader() {
	r.Header = make([]string, max(r.First.Len(), len(r.Header)))
	r.Sample = slices.Insert(r.Sample, 0, r.First)
	r.headerLine = r.First.Line - 1
}

// HeaderAt makes one of the first rows the header, and those before it titles.
func (r *Reader) HeaderAt(sample int) {
	r.Above, r.First = append(append(r.Above, r.First), r.Sample[:sample]...), r.Sample[sample]
	r.SkipThrough(r.First.Line)
	r.Header = columnNames(r.First, r.Sample)
}

// SkipThrough leaves out the rows up to and including a line.
func (r *Reader) SkipThrough(line int) {
	r.Sample, r.headerLine = slices.DeleteFunc(r.Sample, func(row Row) bool { return row.Line <= line }), line
}
