// Package isa describes the instruction set levels that kernels are generated
// for, and finds out which of them the host can run.
package isa

import "github.com/jitgemm/jitgemm/internal/kernel"

// Describe returns the registers and instructions of a level, on any host.
// It panics if there is no such level.
func Describe(level kernel.Level) kernel.Target {
	var t kernel.Target
	switch level {
	case kernel.Portable:
		t.Integer = widened(kernel.I32, 1, false)
	case kernel.AVX2:
		t = kernel.Target{VectorBytes: 32, Vectors: 16, Registers: 14, FromMemory: true, Indexed: true}
		// VPMADDWD, then VPADDD. VPMADDUBSW would take bytes, but it saturates.
		t.Integer = widened(kernel.I16, 2, true)
	case kernel.AVX512:
		t = Describe(kernel.AVX2)
		t.VectorBytes, t.Vectors = 64, 32
		t.SplatFromMemory, t.Masks = true, true
	case kernel.AVX512VNNI:
		t = Describe(kernel.AVX512)
		// VPDPBUSD takes one unsigned factor and one signed.
		t.Integer = [2]kernel.Arithmetic{byteDot(kernel.U8, kernel.I8), byteDot(kernel.I8, kernel.U8)}
	case kernel.NEON:
		t = kernel.Target{VectorBytes: 16, Vectors: 32, Registers: 22, ByLane: true}
		t.Integer = widened(kernel.I16, 1, false) // SMLAL
	case kernel.NEONDot:
		t = Describe(kernel.NEON)
		// SDOT and UDOT take two factors of the same signedness.
		t.Integer = [2]kernel.Arithmetic{byteDot(kernel.I8, kernel.I8), byteDot(kernel.U8, kernel.U8)}
	default:
		panic("isa: unknown " + level.String())
	}
	t.Level = level
	return t
}

// widened is the arithmetic of a level that converts bytes of either sign to lane.
func widened(lane kernel.Type, group uint8, scratch bool) [2]kernel.Arithmetic {
	r := kernel.Arithmetic{A: lane, B: lane, Acc: kernel.I32, Group: group, Scratch: scratch}
	return [2]kernel.Arithmetic{r, r}
}

// byteDot is an instruction that sums four products of bytes into each lane.
func byteDot(a, b kernel.Type) kernel.Arithmetic {
	return kernel.Arithmetic{A: a, B: b, Acc: kernel.I32, Group: 4}
}
