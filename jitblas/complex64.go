package jitblas

import "gonum.org/v1/gonum/blas"

// Cgemm is Gemm for gonum.
func (impl Implementation) Cgemm(tA, tB blas.Transpose, m, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if fewGemm(m, n, k) && alpha != 0 || k == 0 || refused(Gemm(rowMajor, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Cgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Csymm is Symm for gonum.
func (impl Implementation) Csymm(s blas.Side, ul blas.Uplo, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if fewSymm(s, m, n) || refused(Symm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Csymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Chemm is Hemm for gonum.
func (impl Implementation) Chemm(s blas.Side, ul blas.Uplo, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if fewSymm(s, m, n) || refused(Hemm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Chemm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Csyrk is Syrk for gonum.
func (impl Implementation) Csyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex64, a []complex64, lda int, beta complex64, c []complex64, ldc int) {
	if fewSyrk(t, n, k, 1, true) || refused(Syrk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) {
		impl.Implementation.Csyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Cherk is Herk for gonum.
func (impl Implementation) Cherk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []complex64, lda int, beta float32, c []complex64, ldc int) {
	if fewSyrk(t, n, k, 1, true) || refused(Herk(rowMajor, ul, t, n, k, float64(alpha), a, lda, float64(beta), c, ldc)) {
		impl.Implementation.Cherk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Csyr2k is Syr2k for gonum.
func (impl Implementation) Csyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if fewSyrk(t, n, k, 2, true) || refused(Syr2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Csyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Cher2k is Her2k for gonum.
func (impl Implementation) Cher2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta float32, c []complex64, ldc int) {
	if fewSyrk(t, n, k, 2, true) || refused(Her2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, float64(beta), c, ldc)) {
		impl.Implementation.Cher2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ctrmm is Trmm for gonum.
func (impl Implementation) Ctrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int) {
	if fewTrmm(s, m, n) || refused(Trmm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Ctrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Ctrsm is Trsm for gonum.
func (impl Implementation) Ctrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int) {
	if fewTrmm(s, m, n) && (d == blas.Unit || invertible[float32](sizeOn(s, m, n), a, lda)) || refused(Trsm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Ctrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Cgemv is Gemv for gonum.
func (impl Implementation) Cgemv(tA blas.Transpose, m, n int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if fewComplexGemv(m, n, incX, incY) || portable() || refused(Gemv(rowMajor, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Cgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Chemv is Hemv for gonum.
func (impl Implementation) Chemv(ul blas.Uplo, n int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if n < fewComplexSymv || refused(Hemv(rowMajor, ul, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Chemv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Cgeru is Ger for gonum.
func (impl Implementation) Cgeru(m, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	if fewComplexGer(m, n) || portable() || refused(Ger(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Cgeru(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Cgerc is Gerc for gonum.
func (impl Implementation) Cgerc(m, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	if fewComplexGer(m, n) || portable() || refused(Gerc(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Cgerc(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Ctrmv is Trmm on one column.
func (impl Implementation) Ctrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex64, lda int, x []complex64, incX int) {
	if fewTrmv(n, incX) || portable() || incX < 0 || refused(Trmm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Ctrmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ctrsv is Trsm on one column.
func (impl Implementation) Ctrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex64, lda int, x []complex64, incX int) {
	if n < fewTrsv || incX < 0 || refused(Trsm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Ctrsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Cher2 is Her2k on one column.
func (impl Implementation) Cher2(ul blas.Uplo, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	if n < fewComplexSyr2 || min(incX, incY) < 0 || refused(Her2k(rowMajor, ul, blas.NoTrans, n, 1, alpha, x, incX, y, incY, 1, a, lda)) {
		impl.Implementation.Cher2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Caxpy computes y += alpha·x.
func (impl Implementation) Caxpy(n int, alpha complex64, x []complex64, incX int, y []complex64, incY int) {
	if n >= fewAxpyBytes/8 && incX == 1 && incY == 1 {
		done := axpy(n, alpha, x, y)
		n, x, y = n-done, x[done:], y[done:]
	}
	impl.Implementation.Caxpy(n, alpha, x, incX, y, incY)
}

// Cscal computes x = alpha·x.
func (impl Implementation) Cscal(n int, alpha complex64, x []complex64, incX int) {
	if n >= fewAxpyBytes/8 && incX == 1 {
		done := scal(n, alpha, x)
		n, x = n-done, x[done:]
	}
	impl.Implementation.Cscal(n, alpha, x, incX)
}

// Cdotu returns xᵀ·y.
func (impl Implementation) Cdotu(n int, x []complex64, incX int, y []complex64, incY int) complex64 {
	if n < fewDotBytes/8 || incX != 1 || incY != 1 {
		return impl.Implementation.Cdotu(n, x, incX, y, incY)
	}
	sum, done := dot(false, n, x, y)
	return sum + impl.Implementation.Cdotu(n-done, x[done:], 1, y[done:], 1)
}

// Cdotc returns xᴴ·y.
func (impl Implementation) Cdotc(n int, x []complex64, incX int, y []complex64, incY int) complex64 {
	if n < fewDotBytes/8 || incX != 1 || incY != 1 {
		return impl.Implementation.Cdotc(n, x, incX, y, incY)
	}
	sum, done := dot(true, n, x, y)
	return sum + impl.Implementation.Cdotc(n-done, x[done:], 1, y[done:], 1)
}
