package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFisherSumsMatchAtanh(t *testing.T) {
	const limit = float32(0.999999)
	eachVariant(t, fishers, func(t *testing.T, sums func([]float32, float32) (float32, float32)) {
		for step := -1001; step <= 1001; step++ {
			r := make([]float32, 32)
			r[step&31] = float32(step) / 1000
			want := math.Atanh(float64(max(-limit, min(r[step&31], limit))))
			sum, squares := sums(r, limit)
			if !(math.Abs(float64(sum)-want) < 1e-6 && math.Abs(float64(squares)-want*want) < 1e-5) {
				t.Fatalf("r = %v: got %v and %v, want %v and its square", r[step&31], sum, squares, want)
			}
		}
	})
	z := math.Atanh(0.5)
	if sum, squares := FisherSums(slices.Repeat([]float32{0.5}, 37), limit); math.Abs(float64(sum)-37*z) > 1e-5 || math.Abs(float64(squares)-37*z*z) > 1e-5 {
		t.Errorf("ragged length: got %v and %v", sum, squares)
	}
}

func TestFirstOutsideMatchesPlainLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	for n := range 300 {
		x := smallIntegers[float32](rng, n)
		for range min(n, rng.IntN(3)) {
			x[rng.IntN(n)] = float32(18*rng.IntN(2) - 9)
		}
		want := slices.IndexFunc(append(slices.Clone(x), 9), func(v float32) bool { return v < -8 || v > 8 })
		if got := FirstOutside(x, -8, 8); got != want {
			t.Fatalf("length %d: got %d, want %d", n, got, want)
		}
	}
}
