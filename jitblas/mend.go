package jitblas

import (
	"math"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
)

// Handing gonum a small call must not bring in a wrong answer that a large call
// would not give. These functions keep clear of the faults of gonum 0.17.0.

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

// spoiled reports whether the real syrk, which has just run, may have left a NaN
// that it made of C's old contents. In one case it multiplies them by a beta of 0.
func spoiled[T float](ul blas.Uplo, t blas.Transpose, n int, beta T, c []T, ldc int) bool {
	if ul != blas.Lower || t == blas.NoTrans || beta != 0 {
		return false
	}
	for i := range n {
		for _, x := range c[i*ldc : i*ldc+i+1] {
			if math.IsNaN(float64(x)) {
				return true
			}
		}
	}
	return false
}

// invertible reports whether trsm can multiply by the reciprocals of an n×n
// matrix's diagonal, and neither overflow nor lose digits. R is the type of an
// element's parts. The arguments have not been checked.
func invertible[R float, T jitgemm.Scalar](d blas.Diag, n int, a []T, lda int) bool {
	const least, most = 0x1p-200, 0x1p200 // for the square of an element
	if d != blas.NonUnit || lda < 1 {
		return true
	}
	for i := 0; n > 0 && uint(i) < uint(len(a)); i, n = i+lda+1, n-1 {
		re, im := float64(*(*R)(unsafe.Pointer(&a[i]))), 0.0
		if unsafe.Sizeof(a[i]) > unsafe.Sizeof(R(0)) {
			im = float64((*[2]R)(unsafe.Pointer(&a[i]))[1])
		}
		if square := re*re + im*im; square < least || square > most {
			return false
		}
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
