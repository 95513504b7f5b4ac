// Command octants generates the AVX-512 kernels that count the overlaps of sets of bits.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spicule-bio/spicule/internal/kernel/gen/isa"
)

var u = isa.AVX512F64

func main() {
	build.ConstraintExpr("!purego")
	octants()
	octantSquares()
	build.Generate()
}

// octants gives each lane a word.
func octants() {
	build.TEXT("octantsAVX512", build.NOSPLIT, "func(counts *[16]int32, x, y, z []uint64, words int)")
	build.Pragma("noescape")
	sums := make([]reg.VecVirtual, 8) // two counts in each 64 bits
	for i := range sums {
		sums[i] = u.Zero()
	}
	sets := []reg.Register{isa.Base("x"), isa.Base("y"), isa.Base("z")}
	stride, end := isa.Len("x"), isa.Word("words")
	build.LEAQ(operand.Mem{Base: sets[0], Index: end, Scale: 8}, end)
	isa.While("word", sets[0], end, func() {
		var halves [3][2]reg.VecVirtual
		for i, set := range sets {
			halves[i] = [2]reg.VecVirtual{u.Load(operand.Mem{Base: set}), u.Load(operand.Mem{Base: set, Index: stride, Scale: 4})}
			build.ADDQ(operand.U8(u.Bytes), set)
		}
		x, y := halves[0], halves[1]
		for k, z := range halves[2] {
			yz := [2]reg.VecVirtual{apply(build.VPANDQ, y[0], z), apply(build.VPANDQ, y[1], z)}
			count(sums[2*k], x, yz[0])
			count(sums[2*k+1], x, yz[1])
			count(sums[4+k], x, z)
			count(sums[6+k], y, z)
		}
	})
	sums = fold(sums, build.VPUNPCKLQDQ, build.VPUNPCKHQDQ)
	for len(sums) > 1 {
		sums = fold(sums, quarters(0x88), quarters(0xdd))
	}
	build.VMOVDQU64(sums[0], operand.Mem{Base: isa.Word("counts")})
	isa.End()
}

// octantSquares gives each lane an octant, so that no lanes need adding up.
func octantSquares() {
	build.TEXT("octantSquaresAVX512", build.NOSPLIT, "func(squares *[8]int64, x, y, z []uint64, words int, wanted uint8)")
	build.Pragma("noescape")
	sums := make([]reg.VecVirtual, 8)
	for i := range sums {
		sums[i] = u.Zero()
	}
	var upper [3]reg.OpmaskVirtual // the octants in the second set of each side
	for side, lanes := range []uint32{0xaa, 0xcc, 0xf0} {
		bits := build.GP32()
		build.MOVL(operand.U32(lanes), bits)
		upper[side] = build.K()
		build.KMOVW(bits, upper[side])
	}
	sets := []reg.Register{isa.Base("x"), isa.Base("y"), isa.Base("z")}
	room, thrice, end := isa.Len("x"), build.GP64(), isa.Word("words") // the room of a set is 2·len bytes
	build.LEAQ(operand.Mem{Base: room, Index: room, Scale: 2}, thrice)
	build.LEAQ(operand.Mem{Base: sets[0], Index: end, Scale: 8}, end)
	isa.While("word", sets[0], end, func() {
		var halves [3][2]reg.VecVirtual
		for side, set := range sets {
			halves[side] = [2]reg.VecVirtual{u.Broadcast(operand.Mem{Base: set}), u.Broadcast(operand.Mem{Base: set, Index: room, Scale: 2})}
			build.VBROADCASTSD(operand.Mem{Base: set, Index: room, Scale: 4}, upper[side], halves[side][0])
			build.VBROADCASTSD(operand.Mem{Base: set, Index: thrice, Scale: 2}, upper[side], halves[side][1])
			build.ADDQ(operand.U8(8), set)
		}
		for jk := range 4 {
			yz := apply(build.VPANDQ, halves[1][jk&1], halves[2][jk>>1])
			for i, x := range halves[0] {
				build.VPADDQ(apply(build.VPOPCNTQ, apply(build.VPANDQ, x, yz)), sums[2*jk+i], sums[2*jk+i])
			}
		}
	})
	total := u.Zero()
	for _, sum := range sums {
		build.VPADDQ(apply(build.VPMULUDQ, sum, sum), total, total)
	}
	build.VMOVDQU64(total, operand.Mem{Base: isa.Word("squares")})
	isa.End()
}

type instruction = func(...operand.Op)

func apply(op instruction, operands ...operand.Op) reg.VecVirtual {
	result := u.Vector()
	op(append(operands, result)...)
	return result
}

// count adds the overlaps of two halves with a set to the two fields of sum.
func count(sum reg.VecVirtual, halves [2]reg.VecVirtual, set reg.VecVirtual) {
	low, high := apply(build.VPANDQ, halves[0], set), apply(build.VPANDQ, halves[1], set)
	build.VPOPCNTQ(low, low)
	build.VPOPCNTQ(high, high)
	build.VPADDQ(low, sum, sum)
	build.VPADDQ(apply(build.VPSLLQ, operand.U8(32), high), sum, sum)
}

// fold halves the number of registers, by adding the even parts of each two to the odd ones.
func fold(sums []reg.VecVirtual, even, odd instruction) (folded []reg.VecVirtual) {
	for i := 0; i < len(sums); i += 2 {
		folded = append(folded, apply(build.VPADDQ, apply(even, sums[i+1], sums[i]), apply(odd, sums[i+1], sums[i])))
	}
	return folded
}

// quarters picks two 128-bit parts from each of two registers.
func quarters(which uint8) instruction {
	return func(operands ...operand.Op) {
		build.VSHUFI64X2(append([]operand.Op{operand.U8(which)}, operands...)...)
	}
}
