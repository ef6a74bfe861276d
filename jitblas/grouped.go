package jitblas

import (
	"fmt"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Group is products that have all of Gemm's arguments in common, apart from the
// matrices: C[i] = Alpha·op(A[i])·op(B[i]) + Beta·C[i]. The lists have one length.
//
// The fields mean what [Gemm]'s arguments do. Unlike those of a [jitgemm.Shape],
// the flags and the leading dimensions have no default.
type Group[T jitgemm.Scalar] struct {
	TransA, TransB blas.Transpose
	M, N, K        int
	Alpha, Beta    T
	A, B, C        [][]T
	LDA, LDB, LDC  int
}

// GemmBatch computes every product of the groups, each with the bits that Gemm
// gives. It takes the groups in order, and shares each among the threads.
//
// It checks each product as Gemm does, before it writes any. It does not check
// one against another: the caller must see that no C shares an element with
// another product's matrices.
func GemmBatch[T jitgemm.Scalar](order jitgemm.Order, groups ...Group[T]) error {
	var r call
	if r.begin(kernel.TypeOf[T](), order); r.Err != nil {
		return r.Err
	}
	for i := range groups {
		if err := groups[i].check(&r); err != nil {
			return fmt.Errorf("%w (in group %d)", err, i)
		}
	}
	for i := range groups {
		g := &groups[i]
		if a, b, c := g.operands(&r); len(g.C) > 0 && c.needed > 0 {
			batch := engine.ListedBatch(engine.List(g.A), engine.List(g.B), engine.List(g.C))
			r.GemmBatch(g.M, g.N, g.K, wide(g.Alpha), a.View, b.View, wide(g.Beta), c.View, batch)
		}
	}
	return r.Err
}

func (g *Group[T]) check(r *call) error {
	r.transpose("TransA", g.TransA)
	r.transpose("TransB", g.TransB)
	r.size('M', g.M)
	r.size('N', g.N)
	r.size('K', g.K)
	if len(g.A) != len(g.C) || len(g.B) != len(g.C) {
		r.refuse("len(A), len(B) and len(C) are %d, %d and %d, but must be equal", len(g.A), len(g.B), len(g.C))
	}
	a, b, c := g.operands(r)
	if r.Err != nil {
		return r.Err
	}
	hold := func(o *operand, s slice) { o.start, o.len = s.data, s.len }
	for i := range g.C {
		hold(&a, sliceOf(g.A[i]))
		hold(&b, sliceOf(g.B[i]))
		hold(&c, sliceOf(g.C[i]))
		if r.ready(&c, &a, &b); r.Err != nil {
			return fmt.Errorf("%w (in item %d)", r.Err, i)
		}
	}
	return nil
}

// operands describes the matrices of any one product, without their data.
func (g *Group[T]) operands(r *call) (a, b, c operand) {
	r.matrix(&a, 'a', g.TransA, g.M, g.K, slice{}, g.LDA)
	r.matrix(&b, 'b', g.TransB, g.K, g.N, slice{}, g.LDB)
	r.matrix(&c, 'c', blas.NoTrans, g.M, g.N, slice{}, g.LDC)
	return a, b, c
}
