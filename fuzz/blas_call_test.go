package fuzz

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/ref"
)

var blasRoutines = []string{
	"Gemm", "Symm", "Hemm", "Syrk", "Herk", "Syr2k", "Her2k", "Trmm", "Trsm", "Gemv", "Symv", "Hemv", "Ger", "Gerc",
}

// A blasCall is a call of one of jitblas's generic functions, apart from its
// operands. Of those, the first two are read, and the last is the output.
type blasCall struct {
	routine       string
	order         jitgemm.Order
	side          blas.Side
	uplo          blas.Uplo
	trans, transB blas.Transpose
	diag          blas.Diag
	m, n, k       int
	step          [3]int // each operand's leading dimension or increment
	alpha, beta   complex128
}

const output = 2

func (c blasCall) String() string {
	return fmt.Sprintf("%s, order %v, side %c, uplo %c, trans %c%c, diag %c, m %d, n %d, k %d, steps %v, alpha %v, beta %v",
		c.routine, c.order, c.side, c.uplo, c.trans, c.transB, c.diag, c.m, c.n, c.k, c.step, c.alpha, c.beta)
}

func (c blasCall) hermitian() bool  { return strings.HasPrefix(c.routine, "He") }
func (c blasCall) triangular() bool { return strings.HasPrefix(c.routine, "Tr") }
func (c blasCall) rankK() bool      { return strings.HasSuffix(c.routine, "k") }
func (c blasCall) rankOne() bool    { return strings.HasPrefix(c.routine, "Ger") }

// A form says which elements of an operand exist.
type form struct {
	name       string // empty if the routine has no such operand
	rows, cols int
	vector     bool      // of rows elements
	uplo       blas.Uplo // 0 for a whole matrix
	unit       bool      // the diagonal doesn't exist
	hermitian  bool      // nor do its imaginary parts
}

func (f form) has(i, j int) bool {
	if f.uplo == 0 {
		return true
	}
	if i == j {
		return !f.unit
	}
	return (f.uplo == blas.Upper) == (i < j)
}

func (c blasCall) forms() [3]form {
	general := func(name string, rows, cols int, trans blas.Transpose) form {
		if trans != blas.NoTrans {
			rows, cols = cols, rows
		}
		return form{name: name, rows: rows, cols: cols}
	}
	whole := func(name string) form { return form{name: name, rows: c.m, cols: c.n} }
	vector := func(name string, n int) form { return form{name: name, rows: n, cols: 1, vector: true} }
	triangle := func(name string, n int) form {
		return form{name: name, rows: n, cols: n, uplo: c.uplo, unit: c.triangular() && c.diag == blas.Unit, hermitian: c.hermitian()}
	}
	beside := c.m
	if c.side == blas.Right {
		beside = c.n
	}
	switch c.routine {
	case "Gemm":
		return [3]form{general("A", c.m, c.k, c.trans), general("B", c.k, c.n, c.transB), whole("C")}
	case "Symm", "Hemm":
		return [3]form{triangle("A", beside), whole("B"), whole("C")}
	case "Syrk", "Herk":
		return [3]form{general("A", c.n, c.k, c.trans), {}, triangle("C", c.n)}
	case "Syr2k", "Her2k":
		return [3]form{general("A", c.n, c.k, c.trans), general("B", c.n, c.k, c.trans), triangle("C", c.n)}
	case "Trmm", "Trsm":
		return [3]form{triangle("A", beside), {}, whole("B")}
	case "Gemv":
		op := general("", c.m, c.n, c.trans)
		return [3]form{whole("A"), vector("x", op.cols), vector("y", op.rows)}
	case "Symv", "Hemv":
		return [3]form{triangle("A", c.n), vector("x", c.n), vector("y", c.n)}
	}
	return [3]form{vector("x", c.m), vector("y", c.n), whole("A")}
}

// callJitblas makes the call.
func callJitblas[T jitgemm.Scalar](c blasCall, x [3][]T) error {
	alpha, beta, s := ref.Convert[T](c.alpha), ref.Convert[T](c.beta), c.step
	switch c.routine {
	case "Gemm":
		return jitblas.Gemm(c.order, c.trans, c.transB, c.m, c.n, c.k, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Symm":
		return jitblas.Symm(c.order, c.side, c.uplo, c.m, c.n, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Hemm":
		return jitblas.Hemm(c.order, c.side, c.uplo, c.m, c.n, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Syrk":
		return jitblas.Syrk(c.order, c.uplo, c.trans, c.n, c.k, alpha, x[0], s[0], beta, x[2], s[2])
	case "Herk":
		return jitblas.Herk(c.order, c.uplo, c.trans, c.n, c.k, real(c.alpha), x[0], s[0], real(c.beta), x[2], s[2])
	case "Syr2k":
		return jitblas.Syr2k(c.order, c.uplo, c.trans, c.n, c.k, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Her2k":
		return jitblas.Her2k(c.order, c.uplo, c.trans, c.n, c.k, alpha, x[0], s[0], x[1], s[1], real(c.beta), x[2], s[2])
	case "Trmm":
		return jitblas.Trmm(c.order, c.side, c.uplo, c.trans, c.diag, c.m, c.n, alpha, x[0], s[0], x[2], s[2])
	case "Trsm":
		return jitblas.Trsm(c.order, c.side, c.uplo, c.trans, c.diag, c.m, c.n, alpha, x[0], s[0], x[2], s[2])
	case "Gemv":
		return jitblas.Gemv(c.order, c.trans, c.m, c.n, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Symv":
		return jitblas.Symv(c.order, c.uplo, c.n, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Hemv":
		return jitblas.Hemv(c.order, c.uplo, c.n, alpha, x[0], s[0], x[1], s[1], beta, x[2], s[2])
	case "Ger":
		return jitblas.Ger(c.order, c.m, c.n, alpha, x[0], s[0], x[1], s[1], x[2], s[2])
	}
	return jitblas.Gerc(c.order, c.m, c.n, alpha, x[0], s[0], x[1], s[1], x[2], s[2])
}

// callRef has package ref do what the call should.
func callRef[T jitgemm.Scalar](c blasCall, x [3][]T) {
	alpha, beta, s := ref.Convert[T](c.alpha), ref.Convert[T](c.beta), c.step
	p := ref.Args{
		ColMajor: c.order == jitgemm.ColMajor, Right: c.side == blas.Right, Upper: c.uplo == blas.Upper,
		Trans: c.trans != blas.NoTrans, Conj: c.hermitian() || c.routine == "Gerc", Unit: c.diag == blas.Unit,
		M: c.m, N: c.n, K: c.k, LDA: s[0], LDB: s[1], LDC: s[2], IncX: s[1], IncY: s[2],
	}
	switch c.routine {
	case "Gemm":
		ref.Gemm(ref.Shape{
			M: c.m, N: c.n, K: c.k, LDA: s[0], LDB: s[1], LDC: s[2], ColMajor: p.ColMajor,
			TransA: p.Trans, ConjA: c.trans == blas.ConjTrans, TransB: c.transB != blas.NoTrans, ConjB: c.transB == blas.ConjTrans,
		}, alpha, x[0], x[1], beta, x[2])
	case "Symm", "Hemm":
		ref.Symm(p, alpha, x[0], x[1], beta, x[2])
	case "Syrk", "Herk":
		ref.Syrk(p, alpha, x[0], beta, x[2])
	case "Syr2k", "Her2k":
		ref.Syr2k(p, alpha, x[0], x[1], beta, x[2])
	case "Trmm":
		p.Conj, p.LDB = c.trans == blas.ConjTrans, s[2]
		ref.Trmm(p, alpha, x[0], x[2])
	case "Trsm":
		p.Conj, p.LDB = c.trans == blas.ConjTrans, s[2]
		ref.Trsm(p, alpha, x[0], x[2])
	case "Gemv":
		p.Conj = c.trans == blas.ConjTrans
		ref.Gemv(p, alpha, x[0], x[1], beta, x[2])
	case "Symv", "Hemv":
		ref.Symv(p, alpha, x[0], x[1], beta, x[2])
	default:
		p.IncX, p.IncY, p.LDA = s[0], s[1], s[2]
		ref.Ger(p, alpha, x[0], x[1], x[2])
	}
}

// lineLength returns the least leading dimension that a matrix could have, were it not empty.
func (c blasCall) lineLength(f form) int {
	if c.order == jitgemm.ColMajor {
		return f.rows
	}
	return f.cols
}

// index returns the place of an operand's element (i, j).
func (c blasCall) index(operand int, f form, i, j int) int {
	step := c.step[operand]
	switch {
	case f.vector && step < 0:
		return (i + 1 - f.rows) * step
	case c.order == jitgemm.ColMajor && !f.vector:
		return i + j*step
	}
	return i*step + j
}

// span returns the length of the shortest slice that holds an operand.
func (c blasCall) span(operand int) int {
	f := c.forms()[operand]
	if f.rows == 0 || f.cols == 0 {
		return 0
	}
	return 1 + max(c.index(operand, f, 0, 0), c.index(operand, f, f.rows-1, f.cols-1))
}

// each visits the elements of an operand that exist.
func (c blasCall) each(operand int, visit func(i, j, at int)) {
	f := c.forms()[operand]
	for i := range f.rows {
		for j := range f.cols {
			if f.has(i, j) {
				visit(i, j, c.index(operand, f, i, j))
			}
		}
	}
}
