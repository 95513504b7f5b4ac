package gfa

import (
	"errors"
	"slices"

	"github.com/spicule-bio/spicule/matrix"
)

// Variables are independent given X, and samples given W, so each side is drawn
// in blocks that have a thread and a random stream of their own.
const (
	variablesPerBlock = 384
	samplesPerBlock   = 48
)

// data is the matrix, laid out once for all chains. Products with it are most of a
// sweep's work, and are made in single precision: their rounding is far below the noise.
type data struct {
	y              matrix.Dense
	views          []view
	variableBlocks []variableBlock
	sampleBlocks   []sampleBlock
}

type span struct{ from, to int }

func (s span) size() int { return s.to - s.from }

// of returns a view of the span's columns.
func (s span) of(m matrix.Dense) matrix.Dense { return m.SliceCols(s.from, s.to) }

func (s span) cut(size int) (parts []span) {
	for from := s.from; from < s.to; from += size {
		parts = append(parts, span{from, min(from+size, s.to)})
	}
	return parts
}

type view struct {
	span
	squares float64 // of its data
}

type variableBlock struct {
	span
	view int
	yT   *matrix.Packed[float32] // samples by the block's variables
}

type sampleBlock struct {
	span
	y []*matrix.Packed[float32] // for each view, its variables by the block's samples
}

var errViews = errors.New("the views must be non-empty and cover the rows of the data")

func newData(y matrix.Dense, sizes []int) (*data, error) {
	d, end := &data{y: y}, 0
	for _, size := range sizes {
		d.views, end = append(d.views, view{span: span{end, end + size}}), end+size
	}
	if len(sizes) == 0 || slices.Min(sizes) < 1 || end != y.Rows {
		return nil, errViews
	}
	single := matrix.Convert[float32](y)
	for g, v := range d.views {
		for j := v.from; j < v.to; j++ {
			d.views[g].squares += matrix.Dot(y.Row(j), y.Row(j))
		}
		for _, s := range v.cut(variablesPerBlock) {
			d.variableBlocks = append(d.variableBlocks, variableBlock{s, g, matrix.PackT(single.SliceRows(s.from, s.to))})
		}
	}
	for _, s := range (span{0, y.Cols}).cut(samplesPerBlock) {
		block := sampleBlock{span: s}
		for _, v := range d.views {
			block.y = append(block.y, matrix.Pack(single.SliceRows(v.from, v.to).SliceCols(s.from, s.to)))
		}
		d.sampleBlocks = append(d.sampleBlocks, block)
	}
	return d, nil
}
