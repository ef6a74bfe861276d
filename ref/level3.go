package ref

// Symm sets the M×N matrix C to alpha·A·B + beta·C, or with Right to
// alpha·B·A + beta·C, where A is symmetric. With Conj it is hemm: A is
// Hermitian, and the imaginary parts of its diagonal are ignored.
func Symm[T Sum](p Args, alpha T, a, b []T, beta T, c []T) {
	whole, other, out := matrix(p, a, p.LDA).symmetric(p), matrix(p, b, p.LDB).at, matrix(p, c, p.LDC)
	if p.Right {
		update(p.M, p.N, p.N, alpha, other, whole, beta, out)
	} else {
		update(p.M, p.N, p.M, alpha, whole, other, beta, out)
	}
}

// Syrk sets a triangle of the N×N matrix C to alpha·A·Aᵀ + beta·C, where A is
// N×K, or with Trans to alpha·Aᵀ·A + beta·C, where A is K×N. With Conj it is
// herk: each ᵀ is ᴴ, alpha and beta must be real, and the diagonal of C is taken
// to be real and is made so, unless the call adds nothing and beta is 1.
func Syrk[T Sum](p Args, alpha T, a []T, beta T, c []T) {
	x, xt := factors(p, a, p.LDA)
	updateTriangle(p, alpha, beta, c, func(i, j int) T { return term(alpha, x, xt, i, j, p.K) })
}

// Syr2k is [Syrk] for alpha·A·Bᵀ + alpha·B·Aᵀ + beta·C. With Conj it is her2k:
// alpha may be complex, and is conjugated in the second term.
func Syr2k[T Sum](p Args, alpha T, a, b []T, beta T, c []T) {
	x, xt := factors(p, a, p.LDA)
	y, yt := factors(p, b, p.LDB)
	updateTriangle(p, alpha, beta, c, func(i, j int) T {
		return term(alpha, x, yt, i, j, p.K) + term(conjIf(p.Conj, alpha), y, xt, i, j, p.K)
	})
}

// factors returns an operand of a rank-K update as N×K, and as K×N.
func factors[T Sum](p Args, x []T, ld int) (left, right operand[T]) {
	v := matrix(p, x, ld)
	return v.op(p.Trans, p.Conj && p.Trans), v.op(!p.Trans, p.Conj && !p.Trans)
}

// updateTriangle sets the stored triangle of C to addend + beta·C.
func updateTriangle[T Sum](p Args, alpha, beta T, c []T, addend operand[T]) {
	if (alpha == 0 || p.K == 0) && beta == 1 {
		return
	}
	out := matrix(p, c, p.LDC)
	for i := range p.N {
		for j := range p.N {
			switch {
			case i == j && p.Conj:
				*out(i, i) = realPart(addend(i, i) + scaled(beta, realPart(*out(i, i))))
			case p.stored(i, j):
				*out(i, j) = addend(i, j) + scaled(beta, *out(i, j))
			}
		}
	}
}

// Trmm sets the M×N matrix B to alpha·op(A)·B, or with Right to alpha·B·op(A),
// where A is triangular. The zeros outside the triangle take no part.
func Trmm[T Sum](p Args, alpha T, a, b []T) {
	s := newSystem(p, a, b)
	for j := range s.cols {
		// Going backwards, a row needs only rows that are still unchanged.
		for step := s.rows - 1; step >= 0; step-- {
			i := s.row(step)
			v := *s.b(i, j)
			if alpha != 0 {
				if !p.Unit {
					v *= s.a(i, i)
				}
				v += s.offDiagonal(step, j)
			}
			*s.b(i, j) = scaled(alpha, v)
		}
	}
}

// Trsm overwrites the M×N matrix B with the X for which op(A)·X = alpha·B, or
// with Right X·op(A) = alpha·B, where A is triangular. It substitutes, and
// divides by the diagonal. The zeros outside the triangle take no part.
func Trsm[T Sum](p Args, alpha T, a, b []T) {
	s := newSystem(p, a, b)
	for j := range s.cols {
		for step := range s.rows {
			i := s.row(step)
			v := scaled(alpha, *s.b(i, j))
			if alpha != 0 {
				v -= s.offDiagonal(step, j)
				if !p.Unit {
					v /= s.a(i, i)
				}
			}
			*s.b(i, j) = v
		}
	}
}

// A system is a triangle on the left of a rows×cols matrix.
type system[T Sum] struct {
	a          operand[T]
	b          view[T]
	rows, cols int
	upper      bool
}

// newSystem moves a triangle on the right to the left, by transposing both operands.
func newSystem[T Sum](p Args, a, b []T) system[T] {
	trans := p.Trans != p.Right
	s := system[T]{matrix(p, a, p.LDA).op(trans, p.Conj), matrix(p, b, p.LDB), p.M, p.N, p.Upper != trans}
	if p.Right {
		s.b, s.rows, s.cols = s.b.transposed(), p.N, p.M
	}
	return s
}

// row returns the row of the triangle that has step elements off the diagonal.
func (s system[T]) row(step int) int {
	if s.upper {
		return s.rows - 1 - step
	}
	return step
}

// offDiagonal multiplies those elements by column j of the matrix.
func (s system[T]) offDiagonal(step, j int) (sum T) {
	for earlier := range step {
		k := s.row(earlier)
		sum += s.a(s.row(step), k) * *s.b(k, j)
	}
	return sum
}
