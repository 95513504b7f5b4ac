// Package kernel holds all of Spicule's assembly. Every kernel has a portable
// twin, and the fastest that the processor runs is chosen at start-up.
//
// The x86 code is written by the generators in gen; run go generate after
// changing one. The build tag purego leaves all assembly out, and
// GODEBUG=cpu.avx512f=off falls back to AVX2.
package kernel

// Float is an element type that the kernels handle.
type Float interface{ float32 | float64 }

// A variant is a kernel written for one instruction set.
type variant[K any] struct {
	name   string
	kernel K
}

// variants lists the versions of a kernel that this processor runs. The last is
// the fastest; the first is the portable twin, which tests compare with.
type variants[K any] []variant[K]

func portable[K any](kernel K) variants[K] { return variants[K]{{"portable", kernel}} }

// add appends a faster version if the processor supports it.
func (v *variants[K]) add(name string, supported bool, kernel K) {
	if supported {
		*v = append(*v, variant[K]{name, kernel})
	}
}

func (v variants[K]) best() K { return v[len(v)-1].kernel }

// forType returns whichever of a kernel's two precisions has the type K.
func forType[K, Single, Double any](single variants[Single], double variants[Double]) variants[K] {
	if v, ok := any(single).(variants[K]); ok {
		return v
	}
	return any(double).(variants[K])
}

// One turns a condition into a number, which the compiler does without a branch.
func One[N int | int32 | uint](condition bool) N {
	if condition {
		return 1
	}
	return 0
}
