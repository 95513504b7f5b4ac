package matrix

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/kernel"
)

// integers returns a view of a larger matrix, with values whose products are exact.
func integers[T Float](rng *rand.Rand, rows, cols int) Of[T] {
	m := NewOf[T](rows+1, cols+3)
	for i := range m.Data {
		m.Data[i] = T(rng.IntN(9) - 4)
	}
	return m.SliceRows(1, rows+1).SliceCols(1, cols+1)
}

// addPlainly adds a·bᵀ to dst.
func addPlainly[T Float](dst, a, b Of[T]) Of[T] {
	for i := range a.Rows {
		for j := range b.Rows {
			for k := range a.Cols {
				dst.Row(i)[j] += a.At(i, k) * b.At(j, k)
			}
		}
	}
	return dst
}

func TestEveryKernelMatchesPlainLoop(t *testing.T) {
	t.Run("float32", testKernels[float32])
	t.Run("float64", testKernels[float64])
}

func testKernels[T Float](t *testing.T) {
	for name, gemm := range kernel.AllGemms[T]() {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 1))
			shapes := [][3]int{{0, 3, 2}, {3, 0, 2}, {3, 2, 0}, {1, 1, 1}, {8, 48, 384}, {9, 49, 385}, {17, 850, 777}}
			for range 40 {
				shapes = append(shapes, [3]int{1 + rng.IntN(30), 1 + rng.IntN(110), 1 + rng.IntN(20)})
			}
			packed := &Packed[T]{gemm: gemm}
			for _, shape := range shapes {
				a, b := integers[T](rng, shape[0], shape[2]), integers[T](rng, shape[1], shape[2])
				got := integers[T](rng, a.Rows, b.Rows)
				want := got
				want.Data = slices.Clone(got.Data)

				addPlainly(want, a, b)
				if packed.SetT(b).MulAdd(got, a); !slices.Equal(got.Data, want.Data) {
					t.Fatalf("MulAdd is wrong, or writes outside its view, at shape %v", shape)
				}
				b = integers[T](rng, b.Rows, b.Cols) // since packed still holds the last
				want = addPlainly(NewOf[T](a.Rows, b.Rows), a, b)
				if packed.Set(b.T()).Mul(got, a); !slices.Equal(got.Clone().Data, want.Data) {
					t.Fatalf("Mul is wrong at shape %v", shape)
				}
			}
		})
	}
}

func TestThreadedProductsMatchPlainLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	a, b := integers[float64](rng, 2*TileSize+5, 13), integers[float64](rng, TileSize+1, 13)
	cross, err := Cross(t.Context(), a, b)
	if err != nil || !slices.Equal(cross.Data, addPlainly(New(a.Rows, b.Rows), a, b).Data) {
		t.Errorf("Cross is wrong (error %v)", err)
	}
	gram, err := Gram(t.Context(), a)
	if err != nil || !slices.Equal(gram.Data, addPlainly(New(a.Rows, a.Rows), a, a).Data) {
		t.Errorf("Gram is wrong (error %v)", err)
	}
}

func BenchmarkMul(b *testing.B) {
	benchmarkMul[float32](b)
	benchmarkMul[float64](b)
}

func benchmarkMul[T Float](b *testing.B) {
	const n = 1536
	a, dst := integers[T](rand.New(rand.NewPCG(1, 3)), n, n), NewOf[T](n, n)
	for name, gemm := range kernel.AllGemms[T]() {
		b.Run(fmt.Sprintf("%T/%s", T(0), name), func(b *testing.B) {
			packed := &Packed[T]{gemm: gemm}
			for b.Loop() {
				packed.SetT(a).Mul(dst, a)
			}
			b.ReportMetric(2*n*n*n*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
