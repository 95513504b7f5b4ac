package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestOctantsMatchBitByBitCount(t *testing.T) {
	eachVariant(t, octantKernels, func(t *testing.T, octants func(counts *[16]int32, x, y, z []uint64, words int)) {
		rng := rand.New(rand.NewPCG(1, 6))
		for words := 1; words < 3*OctantBlock; words++ {
			room := (words + OctantBlock - 1) / OctantBlock * OctantBlock
			x, y, z := make([]uint64, 2*room), make([]uint64, 2*room), make([]uint64, 2*room)
			var got, want [16]int32
			for bit := range 64 * words {
				put := func(sets []uint64) (half int, inside bool) {
					if half = rng.IntN(3); half < 2 {
						sets[half*room+bit/64] |= 1 << (bit % 64)
					}
					return half, half < 2
				}
				i, inX := put(x)
				j, inY := put(y)
				k, inZ := put(z)
				if inX && inY && inZ {
					want[i+2*j+4*k]++
				}
				if inX && inZ {
					want[8+i+2*k]++
				}
				if inY && inZ {
					want[12+j+2*k]++
				}
			}
			if octants(&got, x, y, z, words); got != want {
				t.Fatalf("%d words: got %v, want %v", words, got, want)
			}
		}
	})
}

func TestOctantSquaresMatchBitByBitCount(t *testing.T) {
	eachVariant(t, squareKernels, func(t *testing.T, octantSquares func(*[8]int64, []uint64, []uint64, []uint64, int, uint8)) {
		rng := rand.New(rand.NewPCG(1, 7))
		for words := 1; words < 3*OctantBlock; words++ {
			room := (words + OctantBlock - 1) / OctantBlock * OctantBlock
			x, y, z := make([]uint64, 4*room), make([]uint64, 4*room), make([]uint64, 4*room)
			var counts [5][5][5]int64 // 4 stands for no set
			for bit := range 64 * words {
				put := func(sets []uint64) (quarter int) {
					if quarter = rng.IntN(5); quarter < 4 {
						sets[quarter*room+bit/64] |= 1 << (bit % 64)
					}
					return quarter
				}
				counts[put(x)][put(y)][put(z)]++
			}
			var got, want [8]int64
			for cell := range 64 {
				i, j, k := cell&3, cell>>2&3, cell>>4
				want[i/2+2*(j/2)+4*(k/2)] += counts[i][j][k] * counts[i][j][k]
			}
			some := uint8(rng.Uint32())
			octantSquares(&got, x, y, z, words, some)
			if octantSquares(&got, x, y, z, words, ^some); got != want {
				t.Fatalf("%d words: got %v, want %v", words, got, want)
			}
		}
	})
}
