package tsv

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// Writer writes a table row by row. It keeps the first error, for Err.
type Writer struct {
	out     io.Writer
	columns int
	line    []byte
	err     error
}

// NewWriter writes the header of a table.
func NewWriter(out io.Writer, columns ...string) *Writer {
	w := &Writer{out: out, columns: len(columns)}
	header := make([]any, len(columns))
	for i, name := range columns {
		header[i] = name
	}
	w.Row(header...)
	return w
}

// Row writes one row. A value is a string, int, float64, bool or fmt.Stringer;
// a []string, which is one cell joined by commas; or a []float64, which is one
// cell for each number. Empty text, NaN and nil are written as missing.
func (w *Writer) Row(values ...any) {
	line, cells := w.line[:0], len(values)
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			line = append(line, Missing...)
		case string:
			line = appendText(line, v)
		case []string:
			line = appendText(line, strings.Join(v, ","))
		case int:
			line = strconv.AppendInt(line, int64(v), 10)
		case bool:
			line = strconv.AppendBool(line, v)
		case float64:
			line = appendNumber(line, v)
		case []float64:
			for _, x := range v {
				line = append(appendNumber(line, x), '\t')
			}
			cells += len(v) - 1
			continue
		case fmt.Stringer:
			line = appendText(line, v.String())
		default:
			panic(fmt.Sprintf("tsv: cannot write a %T", value))
		}
		line = append(line, '\t')
	}
	if cells != w.columns {
		panic(fmt.Sprintf("tsv: %d cells in a table of %d columns", cells, w.columns))
	}
	line[len(line)-1] = '\n'
	if w.line = line; w.err == nil {
		_, w.err = w.out.Write(line)
	}
}

// Rows writes what fill writes for each i in [0, n), in that order. It calls fill
// concurrently, with writers of its own, since spelling numbers is slow.
func (w *Writer) Rows(n int, fill func(part *Writer, i int)) {
	const cellsPerPart = 1 << 14
	size, parts := max(1, cellsPerPart/w.columns), 8*parallel.Workers()
	spelled, spelling := make([]bytes.Buffer, parts), make([]bytes.Buffer, parts)
	for first := 0; first < n+size*parts && w.err == nil; first += size * parts {
		// One thread writes the last round's parts, while the others begin on this round's.
		parallel.Briefly(1+parts, 1, func(k, _ int) {
			if k == 0 {
				w.writeAll(spelled)
				return
			}
			part := &Writer{out: &spelling[k-1], columns: w.columns}
			for i := first + (k-1)*size; i < min(first+k*size, n); i++ {
				fill(part, i)
			}
		})
		spelled, spelling = spelling, spelled
	}
}

func (w *Writer) writeAll(texts []bytes.Buffer) {
	for k := 0; k < len(texts) && w.err == nil; k++ {
		_, w.err = texts[k].WriteTo(w.out)
	}
}

// Err returns the first error in writing.
func (w *Writer) Err() error { return w.err }
