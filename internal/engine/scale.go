package engine

import (
	"slices"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// scale sets C to beta·C, without reading C if beta is 0.
func (s *Schedule) scale(c unsafe.Pointer, beta *kernel.Scalar) {
	if s.Beta == kernel.One || s.N == 0 {
		return
	}
	for i := range s.M {
		row := unsafe.Add(c, i*s.LDC)
		switch {
		case s.Beta == kernel.Zero:
			clearBytes(unsafe.Slice((*byte)(row), s.N*s.C.Size()))
		case s.C == kernel.F32:
			scaleRow[float32](row, s.N, beta)
		case s.C == kernel.F64:
			scaleRow[float64](row, s.N, beta)
		case s.C == kernel.C64:
			scaleRow[complex64](row, s.N, beta)
		default:
			scaleRow[complex128](row, s.N, beta)
		}
	}
}

// clearBytes works in pieces, because the runtime cannot interrupt clear either.
// It can at the start of each clearPiece, which even a short row must pass.
func clearBytes(b []byte) {
	const piece = 256 << 10
	for part := range slices.Chunk(b, piece) {
		clearPiece(part)
	}
}

//go:noinline
func clearPiece(b []byte) { clear(b) }

func scaleRow[T kernel.Number](row unsafe.Pointer, n int, beta *kernel.Scalar) {
	x, factor := unsafe.Slice((*T)(row), n), kernel.Value[T](beta)
	for j := range x {
		x[j] *= factor
	}
}
