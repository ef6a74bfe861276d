//nolint:dupl // gonum asks for these methods for each type, and a generic helper would slow the smallest calls
package jitblas

import "gonum.org/v1/gonum/blas"

// Dgemm is Gemm for gonum.
func (impl Implementation) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if fewGemm(m, n, k) && alpha != 0 || k == 0 || refused(Gemm(rowMajor, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsymm is Symm for gonum.
func (impl Implementation) Dsymm(s blas.Side, ul blas.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if fewSymm(s, m, n) || refused(Symm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Dsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsyrk is Syrk for gonum.
func (impl Implementation) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	few := fewSyrk(t, n, k, 1, false)
	if few {
		impl.Implementation.Dsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
		if !readsC(ul, t, beta) || !hasNaN(n, c, ldc) {
			return
		}
	}
	if refused(Syrk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) && !few {
		impl.Implementation.Dsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Dsyr2k is Syr2k for gonum.
func (impl Implementation) Dsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if fewSyrk(t, n, k, 2, false) || refused(Syr2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Dsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dtrmm is Trmm for gonum.
func (impl Implementation) Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if fewTrmm(s, m, n) || refused(Trmm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Dtrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dtrsm is Trsm for gonum.
func (impl Implementation) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if fewTrmm(s, m, n) && (d == blas.Unit || invertible[float64](sizeOn(s, m, n), a, lda)) || refused(Trsm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dgemv is Gemv for gonum.
func (impl Implementation) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if fewRealGemv(m, n, incX, incY) || portable() || refused(Gemv(rowMajor, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, clipped(tA, n, y, incY), incY)
	}
}

// Dsymv is Symv for gonum.
func (impl Implementation) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if n < fewRealSymv || refused(Symv(rowMajor, ul, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dger is Ger for gonum.
func (impl Implementation) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if (fewRealGer(m, n) || portable()) && forwards(incX, incY) || refused(Ger(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Dger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Dtrmv is Trmm on one column.
func (impl Implementation) Dtrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float64, lda int, x []float64, incX int) {
	if fewTrmv(n, incX) || portable() || incX < 0 || refused(Trmm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Dtrmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Dtrsv is Trsm on one column.
func (impl Implementation) Dtrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float64, lda int, x []float64, incX int) {
	if n < fewTrsv || incX < 0 || refused(Trsm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Dtrsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Dsyr2 is Syr2k on one column.
func (impl Implementation) Dsyr2(ul blas.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if n < fewRealSyr2 || min(incX, incY) < 0 || refused(Syr2k(rowMajor, ul, blas.NoTrans, n, 1, alpha, x, incX, y, incY, 1, a, lda)) {
		impl.Implementation.Dsyr2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Daxpy computes y += alpha·x.
func (impl Implementation) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if n >= fewAxpyBytes/8 && incX == 1 && incY == 1 {
		done := axpy(n, alpha, x, y)
		n, x, y = n-done, x[done:], y[done:]
	}
	impl.Implementation.Daxpy(n, alpha, x, incX, y, incY)
}

// Dscal computes x = alpha·x.
func (impl Implementation) Dscal(n int, alpha float64, x []float64, incX int) {
	if n >= fewAxpyBytes/8 && incX == 1 {
		done := scal(n, alpha, x)
		n, x = n-done, x[done:]
	}
	impl.Implementation.Dscal(n, alpha, x, incX)
}

// Ddot returns xᵀ·y.
func (impl Implementation) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if n < fewDotBytes/8 || incX != 1 || incY != 1 {
		return impl.Implementation.Ddot(n, x, incX, y, incY)
	}
	sum, done := dot(false, n, x, y)
	return sum + impl.Implementation.Ddot(n-done, x[done:], 1, y[done:], 1)
}
