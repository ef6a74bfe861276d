package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Symv computes y = alpha·A·x + beta·y. A is n×n and symmetric, and uplo says
// which of its triangles is stored.
func Symv[T jitgemm.Scalar](order jitgemm.Order, uplo blas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	return symv(false, order, uplo, n, alpha, a, lda, x, incX, beta, y, incY)
}

// Hemv is Symv for a Hermitian A. The imaginary parts of its diagonal are taken as 0.
func Hemv[T jitgemm.Scalar](order jitgemm.Order, uplo blas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	return symv(true, order, uplo, n, alpha, a, lda, x, incX, beta, y, incY)
}

func symv[T jitgemm.Scalar](hermitian bool, order jitgemm.Order, uplo blas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	var r call
	var opA, opX, opY operand
	r.begin(kernel.TypeOf[T](), order)
	shape := r.triangle(uplo) | r.symmetry(hermitian)
	r.size('n', n)
	r.matrix(&opA, 'a', blas.NoTrans, n, n, sliceOf(a), lda)
	r.vector(&opX, 'x', n, sliceOf(x), incX)
	r.vector(&opY, 'y', n, sliceOf(y), incY)
	switch {
	case !r.ready(&opY, &opA, &opX):
	case alpha == 0:
		r.gemv(n, n, 0, opA.View, opX.View, wide(beta), opY.View)
	default:
		r.symv(n, wide(alpha), square{opA.View, shape}, opX.View, wide(beta), opY.View)
	}
	return r.Err
}

func (c *call) symv(n int, alpha complex128, a square, x engine.View, beta complex128, y engine.View) {
	if n > symmetricSize {
		rows, cols := a.halves(n)
		for _, p := range [...]part{rows, cols} {
			c.symv(p.n, alpha, a.from(p.first), x.From(p.first, 0), beta, y.From(p.first, 0))
		}
		block := a.From(rows.first, cols.first)
		c.gemv(rows.n, cols.n, alpha, block, x.From(cols.first, 0), 1, y.From(rows.first, 0))
		c.gemv(cols.n, rows.n, alpha, block.T().ConjIf(a.Has(kernel.Hermitian)), x.From(rows.first, 0), 1, y.From(cols.first, 0))
		return
	}
	var in, out buffer
	in.open(n, x)
	out.open(n, y)
	c.Symmetric(a.Triangle, n, alpha, a.View, in.load(0, n, true), beta, out.load(0, n, beta != 0))
	out.store(0, n)
	out.close()
	in.close()
}
