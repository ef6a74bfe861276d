package jitblas

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
)

// These functions keep the small calls that gonum is handed clear of the faults
// of its version 0.17.0. docs/gonum.md lists the differences that remain.

// forwards reports whether the real ger can take these increments. On amd64 it
// starts a vector with a negative one at the wrong address.
func forwards(incX, incY int) bool { return min(incX, incY) > 0 }

// clipped cuts y to its length for the real gemv, which with a transpose and
// beta = 0 clears the whole slice.
func clipped[T float](tA blas.Transpose, n int, y []T, incY int) []T {
	if tA != blas.NoTrans && incY == 1 && uint(n) < uint(len(y)) {
		return y[:n]
	}
	return y
}

// readsC reports whether the real syrk multiplies C by a beta of 0.
func readsC[T float](ul blas.Uplo, t blas.Transpose, beta T) bool {
	return ul == blas.Lower && t != blas.NoTrans && beta == 0
}

// hasNaN looks in the lower triangle of an n×n matrix.
func hasNaN[T float](n int, c []T, ldc int) bool {
	for i := range n {
		for _, x := range c[i*ldc:][:i+1] {
			if x != x { //nolint:gocritic // math.IsNaN would convert a float32, at several times the cost
				return true
			}
		}
	}
	return false
}

// invertible reports whether trsm can surely multiply by the reciprocals of an
// n×n matrix's diagonal without overflow. It goes by the real parts, of type R,
// and is short enough to be inlined. The arguments have not been checked.
func invertible[R float, T jitgemm.Scalar](n int, a []T, lda int) bool {
	for i := uint(0); n > 0 && i < uint(len(a)); i += uint(lda) + 1 {
		if x := *(*R)(unsafe.Pointer(&a[i])); x*x < 0x1p-120 || x*x > 0x1p120 || lda < 0 {
			return false
		}
		n--
	}
	return true
}

// sizeOn returns the size of the square matrix on one side of an m×n one.
func sizeOn(s blas.Side, m, n int) int {
	if s == blas.Left {
		return m
	}
	return n
}
