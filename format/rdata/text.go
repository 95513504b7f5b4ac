package rdata

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// The text of a frame is bounded, since a factor with long levels could make it enormous.
const (
	longestMeanCell = 256
	longestPart     = 32 << 20
	cellsPerPart    = 1 << 14
)

var errLongCells = errors.New("its cells are too long for a table of genes or samples: save it without its long texts")

// Text returns the frame as tab-separated text.
func (f *Frame) Text() io.Reader {
	return &frameText{Frame: f, row: -1, parts: make([][]byte, 4*parallel.Workers())}
}

type frameText struct {
	*Frame
	row     int // next to write; -1 for the header
	written int
	parts   [][]byte
	pending bytes.Buffer
}

func (t *frameText) Read(p []byte) (int, error) {
	if t.pending.Len() == 0 && t.row < t.Rows {
		if err := t.spellMore(); err != nil {
			return 0, err
		}
	}
	return t.pending.Read(p)
}

// spellMore writes some rows on every thread, since spelling numbers is slow.
func (t *frameText) spellMore() error {
	size := max(1, cellsPerPart/len(t.columns))
	err := parallel.For(context.Background(), len(t.parts), func(k int) (err error) {
		t.parts[k], err = t.appendRows(t.parts[k][:0], t.row+k*size, min(t.row+(k+1)*size, t.Rows))
		return err
	})
	for _, part := range t.parts {
		t.pending.Write(part)
	}
	t.row, t.written = min(t.row+len(t.parts)*size, t.Rows), t.written+t.pending.Len()
	if t.written > 2*longestPart+longestMeanCell*t.row*len(t.columns) {
		return errLongCells
	}
	return err
}

func (f *Frame) appendRows(text []byte, from, to int) ([]byte, error) {
	for row := from; row < to; row++ {
		for j, cell := range f.columns {
			start := len(text)
			if row < 0 {
				text = append(text, f.header[j]...)
			} else {
				text = cell(text, row)
			}
			for k, c := range text[start:] {
				if c < ' ' {
					text[start+k] = ' '
				}
			}
			if text = append(text, '\t'); len(text) > longestPart {
				return nil, errLongCells
			}
		}
		text[len(text)-1] = '\n'
	}
	return text, nil
}
