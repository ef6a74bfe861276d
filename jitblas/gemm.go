package jitblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Gemm computes C = alpha·op(A)·op(B) + beta·C, where op(A) is m×k, op(B) is k×n
// and C is m×n.
func Gemm[T jitgemm.Scalar](order jitgemm.Order, tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	// jitgemm.Gemm refuses the same calls, apart from taking a stride of 0, and is
	// quick to know a good one again. The checks here only put a refusal in BLAS's terms.
	var err error
	if min(lda, ldb, ldc) > 0 {
		var s jitgemm.Shape
		s.M, s.N, s.K, s.LDA, s.LDB, s.LDC = m, n, k, lda, ldb, ldc
		s.TransA, s.TransB, s.Order = transposeOf(tA), transposeOf(tB), order
		if err = jitgemm.Gemm(s, alpha, a, b, beta, c); err == nil {
			return nil
		}
	}

	var r call
	var opA, opB, opC operand
	r.begin(kernel.TypeOf[T](), order)
	r.transpose("tA", tA)
	r.transpose("tB", tB)
	r.size('m', m)
	r.size('n', n)
	r.size('k', k)
	r.matrix(&opA, 'a', tA, m, k, sliceOf(a), lda)
	r.matrix(&opB, 'b', tB, k, n, sliceOf(b), ldb)
	r.matrix(&opC, 'c', blas.NoTrans, m, n, sliceOf(c), ldc)
	r.ready(&opC, &opA, &opB)
	r.Fail(err)
	return r.Err
}

// transposeOf translates a flag. A bad one stays bad.
func transposeOf(t blas.Transpose) jitgemm.Transpose {
	switch t {
	case blas.NoTrans:
		return jitgemm.NoTrans
	case blas.Trans:
		return jitgemm.Trans
	case blas.ConjTrans:
		return jitgemm.ConjTrans
	}
	return -1
}
