//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C gen ./octants -pkg kernel -out ../octants_amd64.s -stubs ../octants_stubs_amd64.go

func init() {
	countsBits := hasAVX512 && cpu.X86.HasAVX512VPOPCNTDQ
	octantKernels.add("AVX-512", countsBits, octantsAVX512)
	squareKernels.add("AVX-512", countsBits, octantSquaresAVX512)
}
