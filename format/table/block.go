package table

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// block is some consecutive rows.
type block struct {
	text string
	line int // of the first row
}

// next returns the next block, which lies in buffer. It is empty at the end of the table.
func (r *Reader) next(buffer *[]byte) (block, error) {
	r.text, r.start = r.text[r.start:], 0
	end := 0
	for end == 0 && !r.ended {
		if err := r.fill(buffer); err != nil {
			return block{}, err
		}
		if end = r.separator.wholeRows(r.text); end == 0 && len(r.text) >= longestRow {
			return block{}, errLongRow(r.line)
		}
	}
	if r.ended {
		end = len(r.text)
	}
	b := block{r.text[:end], r.line}
	r.text, r.line = r.text[end:], r.line+strings.Count(b.text, "\n")
	if text := strings.TrimRight(b.text, " \t,;\n"); text != "" {
		r.lastLine = append(r.lastLine[:0], text[strings.LastIndexByte(text, '\n')+1:]...)
	}
	return b, nil
}

// each calls visit on each row of a block that is not empty or a comment. It cuts them all into row.
func (r *Reader) each(b block, row *Row, visit func(Row) error) error {
	width := len(r.Header)
	row.Line, row.table = b.line, r
	for text, lines := b.text, 0; text != ""; row.Line += lines {
		rest, whole := row.cutNumbers(text)
		if lines = 1; !whole {
			row.cells, rest, lines = r.separator.cut(text, row.cells[:0])
			row.numbers, whole = row.numbers[:0], row.Len() == width
		}
		if text = rest; row.Line <= r.headerLine {
			continue
		}
		if !whole || !isOrdinary(row.cells[0]) {
			count, span := row.filled()
			if count == 0 || row.isRemark(true) {
				continue
			}
			if span > width || row.Len() < width && !r.ShortRows {
				return fmt.Errorf("line %d has %d cells where the table has %d columns: look there for a missing or stray separator, or a file cut short", row.Line, row.Len(), width)
			}
		}
		if err := visit(*row); err != nil {
			return err
		}
	}
	return nil
}

// isOrdinary reports whether a row that starts with this cell is plainly neither empty nor a comment.
func isOrdinary(first string) bool {
	return first != "" && first[0] > '#' && first[0] <= '~' && first[0] != '`'
}

// Each calls visit on each row in turn. The row is valid only during the call, but its texts stay so.
func (r *Reader) Each(visit func(Row) error) error {
	var row Row
	for {
		b, err := r.next(new([]byte))
		if err != nil || b.text == "" {
			return err
		}
		if err := r.each(b, &row, visit); err != nil {
			return err
		}
	}
}

// Parser is one thread's part in [Reader.Parse].
type Parser struct {
	// Row is called on each row of a block, while other parsers have other blocks.
	Row func(Row) error
	// Collect is called after a block, for one block at a time, in the order of the file.
	// Once it returns, the texts of those rows are overwritten: clone any that are kept.
	Collect func() error
}

// Parse reads the rows on every thread, each with a parser of its own. The error is that of the earliest block.
func (r *Reader) Parse(ctx context.Context, newParser func() Parser) error {
	var reading sync.Mutex
	latest := make(chan struct{}) // is closed once the latest block has been collected
	close(latest)
	group, ctx := errgroup.WithContext(ctx)
	for range parallel.Workers() {
		parser := newParser()
		group.Go(func() error {
			var buffer []byte
			var row Row
			for {
				reading.Lock()
				b, err := r.next(&buffer)
				earlier, own := latest, make(chan struct{})
				latest = own
				reading.Unlock()
				if err == nil && b.text == "" {
					return nil
				}
				err = cmp.Or(err, r.each(b, &row, parser.Row))
				select {
				case <-earlier:
				case <-ctx.Done():
				}
				if err := cmp.Or(ctx.Err(), err); err != nil {
					return err
				}
				if err := parser.Collect(); err != nil {
					return err
				}
				close(own)
			}
		})
	}
	return group.Wait()
}
