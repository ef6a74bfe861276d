package jitblas

import "gonum.org/v1/gonum/blas"

// Zgemm is Gemm for gonum.
func (impl Implementation) Zgemm(tA, tB blas.Transpose, m, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if fewGemm(m, n, k) && alpha != 0 || k == 0 || refused(Gemm(rowMajor, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Zgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zsymm is Symm for gonum.
func (impl Implementation) Zsymm(s blas.Side, ul blas.Uplo, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if fewSymm(s, m, n) || refused(Symm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Zsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zhemm is Hemm for gonum.
func (impl Implementation) Zhemm(s blas.Side, ul blas.Uplo, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if fewSymm(s, m, n) || refused(Hemm(rowMajor, s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Zhemm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zsyrk is Syrk for gonum.
func (impl Implementation) Zsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex128, a []complex128, lda int, beta complex128, c []complex128, ldc int) {
	if fewSyrk(t, n, k, 1, true) || refused(Syrk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) {
		impl.Implementation.Zsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Zherk is Herk for gonum.
func (impl Implementation) Zherk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []complex128, lda int, beta float64, c []complex128, ldc int) {
	if fewSyrk(t, n, k, 1, true) || refused(Herk(rowMajor, ul, t, n, k, alpha, a, lda, beta, c, ldc)) {
		impl.Implementation.Zherk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Zsyr2k is Syr2k for gonum.
func (impl Implementation) Zsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if fewSyrk(t, n, k, 2, true) || refused(Syr2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Zsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zher2k is Her2k for gonum.
func (impl Implementation) Zher2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta float64, c []complex128, ldc int) {
	if fewSyrk(t, n, k, 2, true) || refused(Her2k(rowMajor, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
		impl.Implementation.Zher2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ztrmm is Trmm for gonum.
func (impl Implementation) Ztrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int) {
	if fewTrmm(s, m, n) || refused(Trmm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Ztrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Ztrsm is Trsm for gonum.
func (impl Implementation) Ztrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int) {
	if fewTrmm(s, m, n) && (d == blas.Unit || invertible[float64](sizeOn(s, m, n), a, lda)) || refused(Trsm(rowMajor, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)) {
		impl.Implementation.Ztrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Zgemv is Gemv for gonum.
func (impl Implementation) Zgemv(tA blas.Transpose, m, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if fewComplexGemv(m, n, incX, incY) || portable() || refused(Gemv(rowMajor, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Zgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Zhemv is Hemv for gonum.
func (impl Implementation) Zhemv(ul blas.Uplo, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if n < fewComplexSymv || refused(Hemv(rowMajor, ul, n, alpha, a, lda, x, incX, beta, y, incY)) {
		impl.Implementation.Zhemv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Zgeru is Ger for gonum.
func (impl Implementation) Zgeru(m, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	if fewComplexGer(m, n) || portable() || refused(Ger(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Zgeru(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Zgerc is Gerc for gonum.
func (impl Implementation) Zgerc(m, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	if fewComplexGer(m, n) || portable() || refused(Gerc(rowMajor, m, n, alpha, x, incX, y, incY, a, lda)) {
		impl.Implementation.Zgerc(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Ztrmv is Trmm on one column.
func (impl Implementation) Ztrmv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex128, lda int, x []complex128, incX int) {
	if fewTrmv(n, incX) || portable() || incX < 0 || refused(Trmm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Ztrmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ztrsv is Trsm on one column.
func (impl Implementation) Ztrsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []complex128, lda int, x []complex128, incX int) {
	if n < fewTrsv || incX < 0 || refused(Trsm(rowMajor, blas.Left, ul, tA, d, n, 1, 1, a, lda, x, incX)) {
		impl.Implementation.Ztrsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Zher2 is Her2k on one column.
func (impl Implementation) Zher2(ul blas.Uplo, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	if n < fewComplexSyr2 || min(incX, incY) < 0 || refused(Her2k(rowMajor, ul, blas.NoTrans, n, 1, alpha, x, incX, y, incY, 1, a, lda)) {
		impl.Implementation.Zher2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Zaxpy computes y += alpha·x.
func (impl Implementation) Zaxpy(n int, alpha complex128, x []complex128, incX int, y []complex128, incY int) {
	if n >= fewAxpyBytes/16 && incX == 1 && incY == 1 {
		done := axpy(n, alpha, x, y)
		n, x, y = n-done, x[done:], y[done:]
	}
	impl.Implementation.Zaxpy(n, alpha, x, incX, y, incY)
}

// Zscal computes x = alpha·x.
func (impl Implementation) Zscal(n int, alpha complex128, x []complex128, incX int) {
	if n >= fewAxpyBytes/16 && incX == 1 {
		done := scal(n, alpha, x)
		n, x = n-done, x[done:]
	}
	impl.Implementation.Zscal(n, alpha, x, incX)
}

// Zdotu returns xᵀ·y.
func (impl Implementation) Zdotu(n int, x []complex128, incX int, y []complex128, incY int) complex128 {
	if n < fewDotBytes/16 || incX != 1 || incY != 1 {
		return impl.Implementation.Zdotu(n, x, incX, y, incY)
	}
	sum, done := dot(false, n, x, y)
	return sum + impl.Implementation.Zdotu(n-done, x[done:], 1, y[done:], 1)
}

// Zdotc returns xᴴ·y.
func (impl Implementation) Zdotc(n int, x []complex128, incX int, y []complex128, incY int) complex128 {
	if n < fewDotBytes/16 || incX != 1 || incY != 1 {
		return impl.Implementation.Zdotc(n, x, incX, y, incY)
	}
	sum, done := dot(true, n, x, y)
	return sum + impl.Implementation.Zdotc(n-done, x[done:], 1, y[done:], 1)
}
