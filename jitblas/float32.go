package jitblas

import "gonum.org/v1/gonum/blas"

// Sgemm is Gemm for gonum.
func (impl Implementation) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if m*n*k < fewGemm || refused(Gemm(rowMajor, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssymm is Symm for gonum.
func (impl Implementation) Ssymm(s blas.Side, ul blas.Uplo, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if m*n*max(m, n) < fewSymm || refused(Symm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Ssymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssyrk is Syrk for gonum.
func (impl Implementation) Ssyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	if n*n*k < fewSyrk || refused(Syrk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) {
		impl.Implementation.Ssyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Ssyr2k is Syr2k for gonum.
func (impl Implementation) Ssyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if n*n*k < fewSyrk || refused(Syr2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Ssyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Strmm is Trmm for gonum.
func (impl Implementation) Strmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if m*n*max(m, n) < fewTrmm || refused(Trmm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Strmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Strsm is Trsm for gonum.
func (impl Implementation) Strsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if m*n*max(m, n) < fewTrmm || refused(Trsm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Strsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Sgemv is Gemv for gonum.
func (impl Implementation) Sgemv(tA blas.Transpose, m, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if m*n < fewGemv || refused(Gemv(rowMajor, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Sgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Ssymv is Symv for gonum.
func (impl Implementation) Ssymv(ul blas.Uplo, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if n*n < fewSymv || refused(Symv(rowMajor, ul, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Ssymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Sger is Ger for gonum.
func (impl Implementation) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	if m*n < fewGer || refused(Ger(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Sger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}
