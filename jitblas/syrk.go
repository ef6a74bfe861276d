package jitblas

import (
	"math/cmplx"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Syrk computes C = alpha·op(A)·op(A)ᵀ + beta·C in the triangle uplo of the n×n
// matrix C, where op(A) is n×k. For complex elements, t must not be ConjTrans.
func Syrk[T jitgemm.Scalar](order jitgemm.Order, uplo blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, beta T, c []T, ldc int) error {
	u := rankUpdate{n: n, k: k, alpha: wide(alpha), beta: wide(beta)}
	return u.run(kernel.TypeOf[T](), order, uplo, t, sliceOf(a), lda, sliceOf(a), lda, sliceOf(c), ldc)
}

// Herk computes C = alpha·op(A)·op(A)ᴴ + beta·C in the triangle uplo of the n×n
// matrix C, where op(A) is n×k. For complex elements, t must not be Trans.
//
// The imaginary parts of C's diagonal are taken as 0, and are set to 0 unless
// beta is 1 and there is nothing to add.
func Herk[T jitgemm.Scalar](order jitgemm.Order, uplo blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []T, lda int, beta float64, c []T, ldc int) error {
	u := rankUpdate{hermitian: true, n: n, k: k, alpha: wide(alpha), beta: wide(beta)}
	return u.run(kernel.TypeOf[T](), order, uplo, t, sliceOf(a), lda, sliceOf(a), lda, sliceOf(c), ldc)
}

// Syr2k is Syrk for C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C.
func Syr2k[T jitgemm.Scalar](order jitgemm.Order, uplo blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	u := rankUpdate{twice: true, n: n, k: k, alpha: wide(alpha), beta: wide(beta)}
	return u.run(kernel.TypeOf[T](), order, uplo, t, sliceOf(a), lda, sliceOf(b), ldb, sliceOf(c), ldc)
}

// Her2k is Herk for C = alpha·op(A)·op(B)ᴴ + conj(alpha)·op(B)·op(A)ᴴ + beta·C.
func Her2k[T jitgemm.Scalar](order jitgemm.Order, uplo blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta float64, c []T, ldc int) error {
	u := rankUpdate{hermitian: true, twice: true, n: n, k: k, alpha: wide(alpha), beta: wide(beta)}
	return u.run(kernel.TypeOf[T](), order, uplo, t, sliceOf(a), lda, sliceOf(b), ldb, sliceOf(c), ldc)
}

// rankUpdate is one of the four routines above. Unless twice, B is A.
type rankUpdate struct {
	hermitian, twice bool
	n, k             int
	alpha, beta      complex128
}

func (u *rankUpdate) run(typ kernel.Type, order jitgemm.Order, uplo blas.Uplo, t blas.Transpose, a slice, lda int, b slice, ldb int, c slice, ldc int) error {
	var r call
	var opA, opB, opC operand
	r.begin(typ, order)
	shape := r.triangle(uplo) | r.symmetry(u.hermitian)
	r.transpose("t", t)
	switch {
	case shape.Has(kernel.Hermitian) && t == blas.Trans:
		r.refuse("t is Trans, but must be NoTrans or ConjTrans for a Hermitian matrix")
	case typ.IsComplex() && !u.hermitian && t == blas.ConjTrans:
		r.refuse("t is ConjTrans, but must be NoTrans or Trans for a complex symmetric matrix")
	}
	r.size('n', u.n)
	r.size('k', u.k)
	r.matrix(&opA, 'a', t, u.n, u.k, a, lda)
	r.matrix(&opB, 'b', t, u.n, u.k, b, ldb)
	r.matrix(&opC, 'c', blas.NoTrans, u.n, u.n, c, ldc)
	if r.ready(&opC, &opA, &opB) {
		u.compute(&r, opA.View, opB.View, square{opC.View, shape})
	}
	return r.Err
}

func (u *rankUpdate) compute(r *call, a, b engine.View, c square) {
	hermitian, nothing := c.Has(kernel.Hermitian), u.alpha == 0 || u.k == 0
	if nothing && u.beta == 1 {
		return
	}
	if hermitian {
		makeDiagonalReal(u.n, c.View) // lest a NaN there reach the real parts
		defer makeDiagonalReal(u.n, c.View)
	}
	right := b.T().ConjIf(hermitian)
	switch {
	case nothing:
		r.scaleTriangle(u.n, u.beta, c)
	case u.n <= foldedSize || u.twice && u.n <= min(u.k, foldedTwiceSize):
		u.fold(r, a, right, c)
	default:
		r.update(u.n, u.k, u.alpha, a, right, u.beta, c)
		if alpha := u.alpha; u.twice {
			if hermitian {
				alpha = cmplx.Conj(alpha)
			}
			r.update(u.n, u.k, alpha, b, a.T().ConjIf(hermitian), 1, c)
		}
	}
}

// fold computes all of alpha·A·B in workspace, and takes what it needs from that.
// The second product of a rank-2k update is the mirror image of the first.
func (u *rankUpdate) fold(r *call, a, b engine.View, c square) {
	if c.Layout == kernel.ByColumn {
		a, b, c = b.T(), a.T(), c.transposed()
	}
	product := engine.Borrow(r.typ, u.n, u.n)
	r.Gemm(u.n, u.n, u.k, u.alpha, a, b, 0, product.View)
	fold(u.n, product.View, u.twice, u.beta, c)
	product.Release()
}

// update computes one triangle of C = alpha·A·B + beta·C.
func (c *call) update(n, k int, alpha complex128, a, b engine.View, beta complex128, out square) {
	if n <= updatedSize {
		c.Update(out.Triangle, n, k, alpha, a, b, beta, out.View)
		return
	}
	rows, cols := out.halves(n)
	c.Gemm(rows.n, cols.n, k, alpha, a.From(rows.first, 0), b.From(0, cols.first), beta, out.From(rows.first, cols.first))
	for _, p := range [...]part{rows, cols} {
		c.update(p.n, k, alpha, a.From(p.first, 0), b.From(0, p.first), beta, out.from(p.first))
	}
}

func (c *call) scaleTriangle(n int, beta complex128, out square) {
	if out.Layout == kernel.ByColumn {
		out = out.transposed()
	}
	for i := range n {
		if out.Has(kernel.Lower) {
			c.Scale(1, i+1, beta, out.From(i, 0))
		} else {
			c.Scale(1, n-i, beta, out.From(i, i))
		}
	}
}
