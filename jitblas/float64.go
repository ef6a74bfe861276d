package jitblas

import "gonum.org/v1/gonum/blas"

// Dgemm is Gemm for gonum.
func (impl Implementation) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m*n*k < fewGemm || refused(Gemm(rowMajor, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsymm is Symm for gonum.
func (impl Implementation) Dsymm(s blas.Side, ul blas.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m*n*max(m, n) < fewSymm || refused(Symm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Dsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsyrk is Syrk for gonum.
func (impl Implementation) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if n*n*k < fewSyrk || refused(Syrk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) {
		impl.Implementation.Dsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Dsyr2k is Syr2k for gonum.
func (impl Implementation) Dsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if n*n*k < fewSyrk || refused(Syr2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Dsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dtrmm is Trmm for gonum.
func (impl Implementation) Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if m*n*max(m, n) < fewTrmm || refused(Trmm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Dtrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dtrsm is Trsm for gonum.
func (impl Implementation) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if m*n*max(m, n) < fewTrmm || refused(Trsm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dgemv is Gemv for gonum.
func (impl Implementation) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if m*n < fewGemv || refused(Gemv(rowMajor, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dsymv is Symv for gonum.
func (impl Implementation) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if n*n < fewSymv || refused(Symv(rowMajor, ul, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dger is Ger for gonum.
func (impl Implementation) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if m*n < fewGer || refused(Ger(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Dger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}
