package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Gemv computes y = alpha·op(A)·x + beta·y, where A is m×n. If m or n is 0, it
// leaves y alone.
func Gemv[T jitgemm.Scalar](order jitgemm.Order, tA blas.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) error {
	var r call
	var opA, opX, opY operand
	r.begin(kernel.TypeOf[T](), order)
	r.transpose("tA", tA)
	r.size('m', m)
	r.size('n', n)
	if tA != blas.NoTrans {
		m, n = n, m
	}
	r.matrix(&opA, 'a', tA, m, n, sliceOf(a), lda)
	r.vector(&opX, 'x', n, sliceOf(x), incX)
	r.vector(&opY, 'y', m, sliceOf(y), incY)
	if n > 0 && r.ready(&opY, &opA, &opX) {
		r.gemv(m, n, wide(alpha), opA.View, opX.View, wide(beta), opY.View)
	}
	return r.Err
}

// gemv computes y = alpha·A·x + beta·y, for an m×n A.
func (c *call) gemv(m, n int, alpha complex128, a, x engine.View, beta complex128, y engine.View) {
	if alpha == 0 && beta == 1 {
		return
	}
	if size := c.typ.Size(); x.Stride == size && y.Stride == size {
		c.Gemm(m, 1, n, alpha, a, x, beta, y)
		return
	}
	var in, out buffer
	in.open(n, x)
	out.open(m, y)
	for i := 0; i < m; i += out.piece {
		rows := min(out.piece, m-i)
		sums := out.load(i, rows, beta != 0)
		for j, scale := 0, beta; j < n; j, scale = j+in.piece, 1 {
			cols := min(in.piece, n-j)
			c.Gemm(rows, 1, cols, alpha, a.From(i, j), in.load(j, cols, alpha != 0), scale, sums)
		}
		out.store(i, rows)
	}
	out.close()
	in.close()
}
