// Package matrix stores dense matrices by rows and multiplies them.
//
// Throughout Spicule a row is a gene and a column is a sample, so the product
// a·bᵀ of standardised rows is a matrix of correlations.
//
// All products run on one packed, blocked kernel. Functions that take a context
// use every thread; the others use one, and suit the body of a parallel loop.
// Each cell is summed in a fixed order, so threads never change a result.
// Operands whose shapes do not fit cause a panic.
package matrix

import (
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
)

// Float is an element type of a matrix.
type Float interface{ float32 | float64 }

// Of is a dense matrix, or a view of part of one. Copies share their data.
type Of[T Float] struct {
	Rows, Cols int
	Stride     int // distance between the starts of two rows
	Data       []T
}

// Dense is a matrix in double precision, which is what nearly all code uses.
type Dense = Of[float64]

// New returns a matrix of zeros.
func New(rows, cols int) Dense { return NewOf[float64](rows, cols) }

// NewOf returns a matrix of zeros in the given precision.
func NewOf[T Float](rows, cols int) Of[T] { return Wrap(rows, cols, make([]T, rows*cols)) }

// Wrap returns a matrix that is stored at the start of data.
func Wrap[T Float](rows, cols int, data []T) Of[T] {
	return Of[T]{rows, cols, cols, data[:rows*cols]}
}

// FromRows returns a matrix with a copy of the given rows, which are equally long.
func FromRows(rows [][]float64) Dense {
	if len(rows) == 0 {
		return Dense{}
	}
	return Wrap(len(rows), len(rows[0]), slices.Concat(rows...))
}

// Row returns a view of row i.
func (m Of[T]) Row(i int) []T { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// At returns a cell.
func (m Of[T]) At(i, j int) T { return m.Data[i*m.Stride+j] }

// Set changes a cell.
func (m Of[T]) Set(i, j int, v T) { m.Data[i*m.Stride+j] = v }

// Col returns a copy of column j.
func (m Of[T]) Col(j int) []T {
	col := make([]T, m.Rows)
	for i := range col {
		col[i] = m.At(i, j)
	}
	return col
}

// SliceRows returns a view of the rows in [from, to).
func (m Of[T]) SliceRows(from, to int) Of[T] {
	return Of[T]{to - from, m.Cols, m.Stride, m.Data[min(from*m.Stride, len(m.Data)):]}
}

// SliceCols returns a view of the columns in [from, to).
func (m Of[T]) SliceCols(from, to int) Of[T] {
	return Of[T]{m.Rows, to - from, m.Stride, m.Data[min(from, len(m.Data)):]}
}

// PickRows returns a copy of the given rows.
func (m Of[T]) PickRows(rows []int) Of[T] {
	out := NewOf[T](len(rows), m.Cols)
	for k, i := range rows {
		copy(out.Row(k), m.Row(i))
	}
	return out
}

// PickCols returns a copy of the given columns.
func (m Of[T]) PickCols(cols []int) Of[T] {
	out := NewOf[T](m.Rows, len(cols))
	for i := range m.Rows {
		src, dst := m.Row(i), out.Row(i)
		for k, j := range cols {
			dst[k] = src[j]
		}
	}
	return out
}

// Clone returns a copy.
func (m Of[T]) Clone() Of[T] { return Stack(m) }

// T returns a transposed copy.
func (m Of[T]) T() Of[T] {
	const band = 16 // rows read side by side, so that writes fill whole cache lines
	out := NewOf[T](m.Cols, m.Rows)
	for from := 0; from < m.Rows; from += band {
		for j := range m.Cols {
			dst := out.Row(j)[from:min(from+band, m.Rows)]
			for i := range dst {
				dst[i] = m.At(from+i, j)
			}
		}
	}
	return out
}

// Stack returns a copy of the matrices, one above the other.
func Stack[T Float](parts ...Of[T]) Of[T] {
	var rows, cols int
	for _, part := range parts {
		rows, cols = rows+part.Rows, part.Cols
	}
	data := make([]T, 0, rows*cols)
	for _, part := range parts {
		mustFit(part.Cols == cols)
		for i := range part.Rows {
			data = append(data, part.Row(i)...)
		}
	}
	return Wrap(rows, cols, data)
}

// Convert returns a copy of m in another precision.
func Convert[To, From Float](m Of[From]) Of[To] {
	out := NewOf[To](m.Rows, m.Cols)
	ConvertInto(out, m)
	return out
}

// ConvertInto sets dst to m, which may have another precision.
func ConvertInto[To, From Float](dst Of[To], m Of[From]) {
	mustFit(dst.Rows == m.Rows && dst.Cols == m.Cols)
	for i := range m.Rows {
		row := dst.Row(i)
		for j, v := range m.Row(i)[:len(row)] {
			row[j] = To(v)
		}
	}
}

// Dot returns the inner product of x and the start of y.
func Dot(x, y []float64) float64 { return kernel.Dot(x, y) }

// Axpy adds alpha·x to the start of y.
func Axpy(alpha float64, x, y []float64) { kernel.Axpy(alpha, x, y) }

func mustFit(fits bool) {
	if !fits {
		panic("matrix: shapes do not fit")
	}
}
