package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
)

// Gemm computes C = alpha·op(A)·op(B) + beta·C, where op(A) is m×k, op(B) is k×n
// and C is m×n.
func Gemm[T jitgemm.Scalar](order jitgemm.Order, tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	var r call
	var opA, opB, opC operand
	r.begin(typeOf[T](), order)
	r.transpose("tA", tA)
	r.transpose("tB", tB)
	r.size('m', m)
	r.size('n', n)
	r.size('k', k)
	r.matrix(&opA, 'a', tA, m, k, sliceOf(a), lda)
	r.matrix(&opB, 'b', tB, k, n, sliceOf(b), ldb)
	r.matrix(&opC, 'c', blas.NoTrans, m, n, sliceOf(c), ldc)
	if r.ready(&opC, &opA, &opB) {
		r.Gemm(m, n, k, wide(alpha), opA.View, opB.View, wide(beta), opC.View)
	}
	return r.Err
}
