package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Symm computes C = alpha·A·B + beta·C if side is Left, or C = alpha·B·A + beta·C
// if it is Right. B and C are m×n. A is symmetric, and uplo says which of its
// triangles is stored.
func Symm[T jitgemm.Scalar](order jitgemm.Order, side blas.Side, uplo blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	return symm(false, order, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Hemm is Symm for a Hermitian A. The imaginary parts of its diagonal are taken as 0.
func Hemm[T jitgemm.Scalar](order jitgemm.Order, side blas.Side, uplo blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	return symm(true, order, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

func symm[T jitgemm.Scalar](hermitian bool, order jitgemm.Order, side blas.Side, uplo blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	var r call
	var opA, opB, opC operand
	r.begin(kernel.TypeOf[T](), order)
	size, shape := r.side(side, m, n), r.triangle(uplo)|r.symmetry(hermitian)
	r.size('m', m)
	r.size('n', n)
	r.matrix(&opA, 'a', blas.NoTrans, size, size, sliceOf(a), lda)
	r.matrix(&opB, 'b', blas.NoTrans, m, n, sliceOf(b), ldb)
	r.matrix(&opC, 'c', blas.NoTrans, m, n, sliceOf(c), ldc)
	switch s := (square{opA.View, shape}); {
	case !r.ready(&opC, &opA, &opB):
	case alpha == 0:
		r.Scale(m, n, wide(beta), opC.View)
	case side == blas.Left:
		r.symm(m, n, wide(alpha), s, opB.View, wide(beta), opC.View)
	default:
		r.symm(n, m, wide(alpha), s.transposed(), opB.T(), wide(beta), opC.T())
	}
	return r.Err
}

// symm computes C = alpha·A·B + beta·C. It writes out blocks of A in full, and
// multiplies by those, so that B is packed no more often than in one product.
func (c *call) symm(m, n int, alpha complex128, a square, b engine.View, beta complex128, out engine.View) {
	if n == 1 {
		c.symv(m, alpha, a, asVector(b), beta, asVector(out))
		return
	}
	height, depth := min(m, expandedRows), min(m, expandedDepth)
	rows, cols := height, depth
	if out.Layout == kernel.ByColumn { // the engine will want the transpose
		rows, cols = cols, rows
	}
	space := engine.Borrow(c.typ, rows, cols)
	defer space.Release()
	block := space.View
	block.Layout = out.Layout

	for i := 0; i < m; i += height {
		for k, scale := 0, beta; k < m; k, scale = k+depth, 1 {
			rows, cols := min(height, m-i), min(depth, m-k)
			c.expand(block, a, i, k, rows, cols)
			c.Gemm(rows, n, cols, alpha, block, b.From(k, 0), scale, out.From(i, 0))
		}
	}
}

// expand writes to dst the rows×cols block of a symmetric matrix from element
// (i, j). The block holds all of the diagonal that is in its columns, or none.
func (c *call) expand(dst engine.View, a square, i, j, rows, cols int) {
	split := func(top int) {
		c.expand(dst, a, i, j, top, cols)
		c.expand(dst.From(top, 0), a, i+top, j, rows-top, cols)
	}
	switch {
	case i+rows <= j || j+cols <= i:
		src := a.From(i, j)
		if a.Has(kernel.Lower) != (i > j) {
			src = a.From(j, i).T().ConjIf(a.Has(kernel.Hermitian))
		}
		if c.Copy(rows, cols, dst, src); src.Conj {
			conjugate(rows, cols, dst)
		}
	case i < j:
		split(j - i)
	case rows > cols:
		split(cols)
	case rows <= mirroredSize:
		mirror(rows, dst, a.from(i))
	default:
		half := halve(rows)
		c.expand(dst, a, i, j, rows, half)
		c.expand(dst.From(0, half), a, i, j+half, rows, cols-half)
	}
}
