package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Trmm computes B = alpha·op(A)·B if side is Left, or B = alpha·B·op(A) if it is
// Right. B is m×n. A is triangular, and uplo says which of its triangles is stored.
func Trmm[T jitgemm.Scalar](order jitgemm.Order, side blas.Side, uplo blas.Uplo, tA blas.Transpose, diag blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) error {
	return triangular(0, order, side, uplo, tA, diag, m, n, alpha, a, lda, b, ldb)
}

// Trsm solves op(A)·X = alpha·B if side is Left, or X·op(A) = alpha·B if it is
// Right, and stores X in B. The arguments are those of Trmm. It divides by A's
// diagonal, and does not test whether A is singular.
func Trsm[T jitgemm.Scalar](order jitgemm.Order, side blas.Side, uplo blas.Uplo, tA blas.Transpose, diag blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) error {
	return triangular(kernel.Solve, order, side, uplo, tA, diag, m, n, alpha, a, lda, b, ldb)
}

func triangular[T jitgemm.Scalar](shape kernel.Triangle, order jitgemm.Order, side blas.Side, uplo blas.Uplo, tA blas.Transpose, diag blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) error {
	var r call
	var opA, opB operand
	r.begin(kernel.TypeOf[T](), order)
	size := r.side(side, m, n)
	shape |= r.operated(uplo, tA, diag)
	r.size('m', m)
	r.size('n', n)
	r.matrix(&opA, 'a', tA, size, size, sliceOf(a), lda)
	r.matrix(&opB, 'b', blas.NoTrans, m, n, sliceOf(b), ldb)
	switch s := (square{opA.View, shape}); {
	case !r.ready(&opB, &opA):
	case alpha == 0:
		r.Scale(m, n, 0, opB.View)
	case side == blas.Left:
		r.triangular(m, n, wide(alpha), s, opB.View)
	default:
		r.triangular(n, m, wide(alpha), s.transposed(), opB.T())
	}
	return r.Err
}

// operated returns the traits of op(A), for a triangular A.
func (c *call) operated(uplo blas.Uplo, tA blas.Transpose, diag blas.Diag) kernel.Triangle {
	shape := c.triangle(uplo)
	if c.transpose("tA", tA); tA != blas.NoTrans {
		shape = shape.Transposed()
	}
	return shape | c.diagonal(diag)
}

// triangular computes B = alpha·A·B, or B = alpha·A⁻¹·B, for an m×n B.
//
// Halving A leaves a block off the diagonal, which takes the source rows of B to
// the target rows. A solution needs the source done first; a product, last.
func (c *call) triangular(m, n int, alpha complex128, a square, b engine.View) {
	size := triangularSize
	if n == 1 {
		size, b = triangularVectorSize, asVector(b)
	}
	if m <= size {
		c.Triangular(a.Triangle, m, n, alpha, a.View, b)
		return
	}
	target, source := a.halves(m)
	block, to, from := a.From(target.first, source.first), b.From(target.first, 0), b.From(source.first, 0)
	if a.Has(kernel.Solve) {
		c.triangular(source.n, n, alpha, a.from(source.first), from)
		c.product(target.n, n, source.n, -1, block, from, alpha, to)
		c.triangular(target.n, n, 1, a.from(target.first), to)
		return
	}
	c.triangular(target.n, n, alpha, a.from(target.first), to)
	c.product(target.n, n, source.n, alpha, block, from, 1, to)
	c.triangular(source.n, n, alpha, a.from(source.first), from)
}

// product is Gemm, but takes a lone column as a vector.
func (c *call) product(m, n, k int, alpha complex128, a, b engine.View, beta complex128, out engine.View) {
	if n == 1 {
		c.gemv(m, k, alpha, a, b, beta, out)
	} else {
		c.Gemm(m, n, k, alpha, a, b, beta, out)
	}
}
