package fuzz

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// mendedGonum is gonum without the faults of version 0.17.0 below. jitblas must
// not hand it such calls, however small they are.
//
//   - On amd64, Sger and Dger start a vector with a negative increment at the wrong address.
//   - A transposed Sgemv with beta = 0 clears all of the slice y, past the end of
//     the vector. So does Dgemv, except on amd64.
//   - A transposed Ssyrk or Dsyrk reads C though beta is 0.
type mendedGonum struct{ gonum.Implementation }

func (g mendedGonum) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	x, incX = forwards(x, m, incX)
	y, incY = forwards(y, n, incY)
	g.Implementation.Sger(m, n, alpha, x, incX, y, incY, a, lda)
}

func (g mendedGonum) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	x, incX = forwards(x, m, incX)
	y, incY = forwards(y, n, incY)
	g.Implementation.Dger(m, n, alpha, x, incX, y, incY, a, lda)
}

func (g mendedGonum) Sgemv(tA blas.Transpose, m, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	g.Implementation.Sgemv(tA, m, n, alpha, a, lda, x, incX, beta, vectorAlone(tA, y, n, incY), incY)
}

func (g mendedGonum) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	g.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, vectorAlone(tA, y, n, incY), incY)
}

func (g mendedGonum) Ssyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	if beta == 0 {
		g.Implementation.Ssyrk(ul, tA, n, k, 0, a, lda, 0, c, ldc)
	}
	g.Implementation.Ssyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
}

func (g mendedGonum) Dsyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if beta == 0 {
		g.Implementation.Dsyrk(ul, tA, n, k, 0, a, lda, 0, c, ldc)
	}
	g.Implementation.Dsyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
}

// vectorAlone cuts what follows the contiguous y of a transposed gemv.
func vectorAlone[T float32 | float64](tA blas.Transpose, y []T, n, inc int) []T {
	if tA == blas.NoTrans || inc != 1 || n < 1 {
		return y
	}
	return y[:min(n, len(y))]
}

// forwards returns the same vector of n elements with a positive increment, if it is a valid one.
func forwards[T float32 | float64](x []T, n, inc int) ([]T, int) {
	last := (1 - n) * inc
	if inc >= 0 || n < 1 || last >= len(x) {
		return x, inc
	}
	x = slices.Clone(x[:last+1])
	slices.Reverse(x)
	return x, -inc
}
