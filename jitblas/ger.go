package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Ger computes A = alpha·x·yᵀ + A, where A is m×n. For complex elements, that is geru.
func Ger[T jitgemm.Scalar](order jitgemm.Order, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error {
	return ger(false, order, m, n, alpha, x, incX, y, incY, a, lda)
}

// Gerc computes A = alpha·x·yᴴ + A, where A is m×n.
func Gerc[T jitgemm.Scalar](order jitgemm.Order, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error {
	return ger(true, order, m, n, alpha, x, incX, y, incY, a, lda)
}

func ger[T jitgemm.Scalar](conj bool, order jitgemm.Order, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) error {
	var r call
	var opA, opX, opY operand
	r.begin(kernel.TypeOf[T](), order)
	r.size('m', m)
	r.size('n', n)
	r.matrix(&opA, 'a', blas.NoTrans, m, n, sliceOf(a), lda)
	r.vector(&opX, 'x', m, sliceOf(x), incX)
	r.vector(&opY, 'y', n, sliceOf(y), incY)
	if r.ready(&opA, &opX, &opY) && alpha != 0 {
		r.ger(m, n, wide(alpha), opX.View, opY.ConjIf(conj), opA.View)
	}
	return r.Err
}

// ger computes A = alpha·x·yᵀ + A, for an m×n A.
func (c *call) ger(m, n int, alpha complex128, x, y, a engine.View) {
	if a.Layout == kernel.ByColumn {
		m, n, x, y, a = n, m, y, x, a.T()
	}
	var row buffer
	row.open(n, y)
	for j := 0; j < n; j += row.piece {
		cols := min(row.piece, n-j)
		c.RankOne(m, cols, alpha, x, row.load(j, cols, true), a.From(0, j))
	}
	row.close()
}
