package ref

// Gemv sets y = alpha·op(A)·x + beta·y, where A is M×N.
func Gemv[T Sum](p Args, alpha T, a, x []T, beta T, y []T) {
	rows, cols := p.M, p.N
	if p.Trans {
		rows, cols = cols, rows
	}
	if cols > 0 {
		update(rows, 1, cols, alpha, matrix(p, a, p.LDA).op(p.Trans, p.Conj), column(x, cols, p.IncX).at, beta, column(y, rows, p.IncY))
	}
}

// Symv sets y = alpha·A·x + beta·y, where A is N×N and symmetric. With Conj it
// is hemv: A is Hermitian, and the imaginary parts of its diagonal are ignored.
func Symv[T Sum](p Args, alpha T, a, x []T, beta T, y []T) {
	update(p.N, 1, p.N, alpha, matrix(p, a, p.LDA).symmetric(p), column(x, p.N, p.IncX).at, beta, column(y, p.N, p.IncY))
}

// Ger adds alpha·x·yᵀ to the M×N matrix A. With Conj it is gerc, and adds alpha·x·yᴴ.
func Ger[T Sum](p Args, alpha T, x, y, a []T) {
	update(p.M, p.N, 1, alpha, column(x, p.M, p.IncX).at, column(y, p.N, p.IncY).op(true, p.Conj), 1, matrix(p, a, p.LDA))
}
