// Package ref has naive counterparts, under the same names, of the calls in
// packages jitgemm, jitblas and tensor, so that those have something to be checked
// against. It shares no types, arithmetic, conversion or indexing with them, and
// does not check its arguments.
package ref

import "math/cmplx"

// Shape describes C[M×N] = op(A)[M×K] · op(B)[K×N].
type Shape struct {
	M, N, K        int
	TransA, TransB bool // op transposes
	ConjA, ConjB   bool // op conjugates
	LDA, LDB, LDC  int  // elements from one row (or column) to the next; 0 means dense
	ColMajor       bool
}

// Gemm sets C = alpha·op(A)·op(B) + beta·C. Each sum runs in order of k, in T.
//
// If beta is 0, C is not read. If alpha or K is 0, A and B are not read.
func Gemm[T Sum](s Shape, alpha T, a, b []T, beta T, c []T) { gemm(s, alpha, a, b, beta, c) }

// Mul sets C = op(A)·op(B), for any element types. The sums are in int32, and
// wrap, if A and B both hold integers, and are otherwise in double precision.
// Each goes to C's type once, by [Convert].
func Mul[A, B, C Element](s Shape, a []A, b []B, c []C) {
	switch {
	case isInteger[A]() && isInteger[B]():
		gemm[int32](s, 1, a, b, 0, c)
	case isComplex[A]() || isComplex[B]():
		gemm[complex128](s, 1, a, b, 0, c)
	default:
		gemm[float64](s, 1, a, b, 0, c)
	}
}

// gemm does its arithmetic in S.
func gemm[S Sum, A, B, C Element](s Shape, alpha S, a []A, b []B, beta S, c []C) {
	if s.M == 0 || s.N == 0 {
		return
	}
	multiply := alpha != 0 && s.K > 0
	var x, y []S
	if multiply {
		x = gather[S](a, layout{s.M, s.K, s.LDA, s.TransA, s.ColMajor}, s.ConjA)
		y = gather[S](b, layout{s.K, s.N, s.LDB, s.TransB, s.ColMajor}, s.ConjB)
	}
	out := layout{s.M, s.N, s.LDC, false, s.ColMajor}
	for i := range s.M {
		for j := range s.N {
			var sum S
			if multiply {
				for k := range s.K {
					sum += x[i*s.K+k] * y[k*s.N+j]
				}
				sum *= alpha
			}
			at := out.index(i, j)
			if beta != 0 {
				sum += beta * Convert[S](c[at])
			}
			c[at] = Convert[C](sum)
		}
	}
}

// layout says where the elements of op(X), a rows×cols matrix, are.
type layout struct {
	rows, cols, ld  int
	trans, colMajor bool
}

// index returns the place of element (i, j) of op(X).
func (l layout) index(i, j int) int {
	rows, cols := l.rows, l.cols
	if l.trans {
		i, j, rows, cols = j, i, cols, rows
	}
	if l.colMajor {
		return i + j*max(l.ld, rows)
	}
	return i*max(l.ld, cols) + j
}

// gather returns op(X) as a dense row-major matrix.
func gather[S Sum, T Element](x []T, l layout, conj bool) []S {
	dense := make([]S, 0, l.rows*l.cols)
	for i := range l.rows {
		for j := range l.cols {
			v := widen(x[l.index(i, j)])
			if conj {
				v = cmplx.Conj(v)
			}
			dense = append(dense, narrow[S](v))
		}
	}
	return dense
}
