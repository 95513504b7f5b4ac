package kernel

import "math/bits"

// OctantBlock divides the room, in words, of each set that Octants takes.
const OctantBlock = 8

var (
	octantKernels = portable(octantsPortable)
	squareKernels = portable(octantSquaresPortable)
)

// Octants counts common bits. Each of x, y and z holds two sets, one in each half,
// of which only the first words are not 0. counts[i+2j+4k] becomes the overlap of
// the sets x[i], y[j] and z[k]; counts[8+i+2k] that of x[i] and z[k]; and
// counts[12+j+2k] that of y[j] and z[k].
func Octants(counts *[16]int32, x, y, z []uint64, words int) {
	octantKernels.best()(counts, x, y[:len(x)], z[:len(x)], words)
}

func octantsPortable(counts *[16]int32, x, y, z []uint64, words int) {
	half := len(x) / 2
	x0, x1, y0, y1 := x[:words], x[half:][:words], y[:words], y[half:][:words]
	for k := range 2 {
		var c00, c10, c01, c11, xz0, xz1, yz0, yz1 int
		for w, set := range z[k*half:][:words] {
			a0, a1, b0, b1 := x0[w]&set, x1[w]&set, y0[w]&set, y1[w]&set
			c00, c10 = c00+bits.OnesCount64(a0&b0), c10+bits.OnesCount64(a1&b0)
			c01, c11 = c01+bits.OnesCount64(a0&b1), c11+bits.OnesCount64(a1&b1)
			xz0, xz1 = xz0+bits.OnesCount64(a0), xz1+bits.OnesCount64(a1)
			yz0, yz1 = yz0+bits.OnesCount64(b0), yz1+bits.OnesCount64(b1)
		}
		*(*[4]int32)(counts[4*k:]) = [4]int32{int32(c00), int32(c10), int32(c01), int32(c11)}
		counts[8+2*k], counts[9+2*k], counts[12+2*k], counts[13+2*k] = int32(xz0), int32(xz1), int32(yz0), int32(yz1)
	}
}

// OctantSquares looks one level deeper than [Octants]. Each of x, y and z holds four sets: the
// halves of its first set, and then those of its second. For each bit o of wanted, squares[o]
// becomes the sum of the squares of the eight overlaps within octant o. It may set the others too.
func OctantSquares(squares *[8]int64, x, y, z []uint64, words int, wanted uint8) {
	squareKernels.best()(squares, x, y[:len(x)], z[:len(x)], words, wanted)
}

func octantSquaresPortable(squares *[8]int64, x, y, z []uint64, words int, wanted uint8) {
	room := len(x) / 4
	for ; wanted != 0; wanted &= wanted - 1 {
		o := bits.TrailingZeros8(wanted)
		i, j, k := 2*(o&1), o&2, 2*(o>>2)
		x0, x1, y0, y1 := x[i*room:][:words], x[(i+1)*room:][:words], y[j*room:][:words], y[(j+1)*room:][:words]
		var sum int64
		for half := k; half < k+2; half++ {
			var c00, c10, c01, c11 int64
			for w, set := range z[half*room:][:words] {
				a0, a1 := x0[w]&set, x1[w]&set
				c00, c10 = c00+int64(bits.OnesCount64(a0&y0[w])), c10+int64(bits.OnesCount64(a1&y0[w]))
				c01, c11 = c01+int64(bits.OnesCount64(a0&y1[w])), c11+int64(bits.OnesCount64(a1&y1[w]))
			}
			sum += c00*c00 + c10*c10 + c01*c01 + c11*c11
		}
		squares[o] = sum
	}
}
