package ref

import "math/cmplx"

// Args holds the flags, sizes and strides of a BLAS routine, with the meanings
// that BLAS gives them. Each routine ignores those that it has no use for.
//
// As in [Gemm], the output is not read if beta is 0, nor are the inputs if alpha
// is. A routine with an empty matrix to write, or to multiply a vector by, does nothing.
type Args struct {
	ColMajor bool
	Right    bool // A multiplies from the right
	Upper    bool // the upper triangle is the one stored
	Trans    bool // op transposes
	Conj     bool // op conjugates; or the routine is the Hermitian one of its pair
	Unit     bool // the diagonal is all ones, and is not read

	M, N, K       int
	LDA, LDB, LDC int
	IncX, IncY    int // a vector with a negative increment is stored back to front
}

// A view returns the address of element (i, j) of a stored operand.
type view[T Sum] func(i, j int) *T

// An operand returns the value of element (i, j).
type operand[T Sum] func(i, j int) T

func matrix[T Sum](p Args, x []T, ld int) view[T] {
	if p.ColMajor {
		return func(i, j int) *T { return &x[i+j*ld] }
	}
	return func(i, j int) *T { return &x[i*ld+j] }
}

// column views a vector as an n×1 matrix.
func column[T Sum](x []T, n, inc int) view[T] {
	if inc < 0 {
		return func(i, _ int) *T { return &x[(n-1-i)*-inc] }
	}
	return func(i, _ int) *T { return &x[i*inc] }
}

func (v view[T]) at(i, j int) T { return *v(i, j) }

func (v view[T]) transposed() view[T] { return func(i, j int) *T { return v(j, i) } }

// op returns the matrix transposed if trans, and conjugated if conj.
func (v view[T]) op(trans, conj bool) operand[T] {
	if trans {
		v = v.transposed()
	}
	return func(i, j int) T { return conjIf(conj, *v(i, j)) }
}

// symmetric returns the whole of a symmetric or Hermitian matrix, from its stored triangle.
func (v view[T]) symmetric(p Args) operand[T] {
	return func(i, j int) T {
		switch {
		case i == j && p.Conj:
			return realPart(*v(i, i))
		case p.stored(i, j):
			return *v(i, j)
		}
		return conjIf(p.Conj, *v(j, i))
	}
}

func (p Args) stored(i, j int) bool { return i == j || p.Upper == (i < j) }

func conjIf[T Sum](conj bool, v T) T {
	if conj {
		return narrow[T](cmplx.Conj(widen(v)))
	}
	return v
}

func realPart[T Sum](v T) T { return narrow[T](complex(real(widen(v)), 0)) }

// term returns alpha times element (i, j) of x·y, where x has depth columns.
func term[T Sum](alpha T, x, y operand[T], i, j, depth int) (sum T) {
	if alpha == 0 {
		return 0
	}
	for k := range depth {
		sum += x(i, k) * y(k, j)
	}
	return alpha * sum
}

// scaled returns beta·v, which is 0 if beta is, whatever v holds.
func scaled[T Sum](beta, v T) T {
	if beta == 0 {
		return 0
	}
	return beta * v
}

// update sets the m×n matrix c to alpha·x·y + beta·c.
func update[T Sum](m, n, depth int, alpha T, x, y operand[T], beta T, c view[T]) {
	for i := range m {
		for j := range n {
			*c(i, j) = term(alpha, x, y, i, j, depth) + scaled(beta, *c(i, j))
		}
	}
}
