package matrix

import (
	"context"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// Triangle is a symmetric matrix that stores only its lower half, in bands of
// TileSize rows, so that each tile is a matrix that the kernel can write.
type Triangle[T Float] struct {
	rows   [][]T
	bands  []Of[T]
	packed Packed[T]
}

// NewTriangle returns a symmetric matrix of n x n zeros.
func NewTriangle[T Float](n int) *Triangle[T] {
	t := &Triangle[T]{rows: make([][]T, 0, n)}
	for from := 0; from < n; from += TileSize {
		to := min(from+TileSize, n)
		stride := roundUp(to, 32) + 16 // spreads a column over the cache's sets
		band := Of[T]{to - from, to, stride, aligned[T]((to - from) * stride)}
		t.bands = append(t.bands, band)
		for i := range band.Rows {
			t.rows = append(t.rows, band.Row(i)[:from+i+1])
		}
	}
	// A fresh page that is read before it is written must be replaced, which interrupts every thread.
	parallel.Briefly(len(t.bands), 1, func(b, _ int) {
		for i := range t.bands[b].Rows {
			clear(t.bands[b].Row(i))
		}
	})
	return t
}

// Size returns the number of rows.
func (t *Triangle[T]) Size() int { return len(t.rows) }

// Row returns a view of row i, up to the diagonal.
func (t *Triangle[T]) Row(i int) []T { return t.rows[i] }

// At returns a cell on either side of the diagonal.
func (t *Triangle[T]) At(i, j int) T { return t.rows[max(i, j)][min(i, j)] }

// Clone returns a copy.
func (t *Triangle[T]) Clone() *Triangle[T] {
	clone := NewTriangle[T](t.Size())
	for b, band := range t.bands {
		copy(clone.bands[b].Data, band.Data)
	}
	return clone
}

// TileAt returns a view of the tile that LowerTiles visits at that position.
// Its cells above the diagonal are scratch.
func (t *Triangle[T]) TileAt(row0, col0 int) Of[T] {
	band := t.bands[row0/TileSize]
	return band.SliceCols(col0, min(col0+TileSize, band.Cols))
}

// AddGram adds a·aᵀ.
func (t *Triangle[T]) AddGram(ctx context.Context, a Of[T]) error {
	mustFit(a.Rows == t.Size())
	if err := t.packed.setTInParallel(ctx, a); err != nil {
		return err
	}
	corners := lowerCorners(a.Rows)
	return parallel.For(ctx, len(corners), func(i int) error {
		left, right := operands(corners[i], a, &t.packed)
		right.MulAdd(t.TileAt(corners[i].row, corners[i].col), left)
		return nil
	})
}
