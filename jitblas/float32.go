//nolint:dupl // gonum asks for these methods for each type, and a generic helper would slow the smallest calls
package jitblas

import "gonum.org/v1/gonum/blas"

// Sgemm is Gemm for gonum.
func (impl Implementation) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if fewGemm(m, n, k) && alpha != 0 || k == 0 || refused(Gemm(rowMajor, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssymm is Symm for gonum.
func (impl Implementation) Ssymm(s blas.Side, ul blas.Uplo, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if fewSymm(s, m, n) || refused(Symm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Ssymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssyrk is Syrk for gonum.
func (impl Implementation) Ssyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	few := fewSyrk(t, n, k, 1, false)
	if few {
		impl.Implementation.Ssyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
		if !readsC(ul, t, beta) || !hasNaN(n, c, ldc) {
			return
		}
	}
	if refused(Syrk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) && !few {
		impl.Implementation.Ssyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Ssyr2k is Syr2k for gonum.
func (impl Implementation) Ssyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if fewSyrk(t, n, k, 2, false) || refused(Syr2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Ssyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Strmm is Trmm for gonum.
func (impl Implementation) Strmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if fewTrmm(s, m, n) || refused(Trmm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Strmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Strsm is Trsm for gonum.
func (impl Implementation) Strsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if fewTrmm(s, m, n) && (d == blas.Unit || invertible[float32](sizeOn(s, m, n), a, lda)) || refused(Trsm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Strsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Sgemv is Gemv for gonum.
func (impl Implementation) Sgemv(tA blas.Transpose, m, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if fewRealGemv(m, n, incX, incY) || portable() || refused(Gemv(rowMajor, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Sgemv(tA, m, n, alpha, a, lda, x, incX, beta, clipped(tA, n, y, incY), incY)
	}
}

// Ssymv is Symv for gonum.
func (impl Implementation) Ssymv(ul blas.Uplo, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if n < fewRealSymv || refused(Symv(rowMajor, ul, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Ssymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Sger is Ger for gonum.
func (impl Implementation) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	if (fewRealGer(m, n) || portable()) && forwards(incX, incY) || refused(Ger(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Sger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Strmv is Trmm on one column.
func (impl Implementation) Strmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float32, lda int, x []float32, incX int) {
	if fewTrmv(n, incX) || portable() || incX < 0 || refused(Trmm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Strmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Strsv is Trsm on one column.
func (impl Implementation) Strsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []float32, lda int, x []float32, incX int) {
	if n < fewTrsv || incX < 0 || refused(Trsm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Strsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ssyr2 is Syr2k on one column.
func (impl Implementation) Ssyr2(ul blas.Uplo, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	if n < fewRealSyr2 || min(incX, incY) < 0 || refused(Syr2k(rowMajor, ul, blas.NoTrans, n, 1, alpha, x, incX, y, incY, 1, a, lda)) {
		impl.Implementation.Ssyr2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Saxpy computes y += alpha·x.
func (impl Implementation) Saxpy(n int, alpha float32, x []float32, incX int, y []float32, incY int) {
	if n >= fewAxpyBytes/4 && incX == 1 && incY == 1 {
		done := axpy(n, alpha, x, y)
		n, x, y = n-done, x[done:], y[done:]
	}
	impl.Implementation.Saxpy(n, alpha, x, incX, y, incY)
}

// Sscal computes x = alpha·x.
func (impl Implementation) Sscal(n int, alpha float32, x []float32, incX int) {
	if n >= fewAxpyBytes/4 && incX == 1 {
		done := scal(n, alpha, x)
		n, x = n-done, x[done:]
	}
	impl.Implementation.Sscal(n, alpha, x, incX)
}

// Sdot returns xᵀ·y.
func (impl Implementation) Sdot(n int, x []float32, incX int, y []float32, incY int) float32 {
	if n < fewDotBytes/4 || incX != 1 || incY != 1 {
		return impl.Implementation.Sdot(n, x, incX, y, incY)
	}
	sum, done := dot(false, n, x, y)
	return sum + impl.Implementation.Sdot(n-done, x[done:], 1, y[done:], 1)
}
