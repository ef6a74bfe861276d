package engine

import "github.com/jitgemm/jitgemm/internal/kernel"

// Routine is one call of a BLAS routine, which may take many products and
// kernels. Its matrices have been checked, and all have one floating-point type.
// Its scalars are complex128, which holds those of every such type exactly.
type Routine struct {
	// Err is the first error. Once it is set, results mean nothing.
	Err error

	machine *kernel.Machine
	threads int
}

// Begin gives r the process-wide settings.
func (r *Routine) Begin() {
	s := currentState()
	r.machine, r.threads = machineUpTo(s.MaxLevel), s.Threads
	r.Fail(s.err)
}

// Fail sets Err, unless there has been an error already.
func (r *Routine) Fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// Gemm computes C = alpha·A·B + beta·C, for an m×k A and a k×n B.
func (r *Routine) Gemm(m, n, k int, alpha complex128, a, b View, beta complex128, c View) {
	var q Request
	q.M, q.N, q.K = m, n, k
	q.A, q.B, q.C = a.Matrix, b.Matrix, c.Type
	q.LDA, q.LDB, q.LDC = a.Stride, b.Stride, c.Stride
	q.Alpha, q.Beta, q.Machine = kernel.ClassOf(alpha), kernel.ClassOf(beta), r.machine
	if q.Normalize(c.Layout) {
		a, b = b, a
	}
	var args kernel.Args
	setScalar(&args.Alpha, c.Type, alpha)
	setScalar(&args.Beta, c.Type, beta)
	r.Fail(Run(&q, r.threads, a.Data, b.Data, c.Data, &args))
}

// Scale computes C = beta·C, without reading C if beta is 0.
func (r *Routine) Scale(m, n int, beta complex128, c View) {
	if beta != 1 {
		r.Gemm(m, n, 0, 0, c, c, beta, c)
	}
}

// Copy copies an m×n matrix as it is stored, without conjugating it.
func (r *Routine) Copy(m, n int, dst, src View) {
	c, err := NewCopier(r.machine, dst.Matrix, src.Matrix, m, n)
	if r.Fail(err); err == nil {
		c.Run(dst.Operand, src.Operand)
	}
}

func setScalar(s *kernel.Scalar, t kernel.Type, v complex128) {
	switch t {
	case kernel.F32:
		*s = kernel.ScalarOf(float32(real(v)))
	case kernel.F64:
		*s = kernel.ScalarOf(real(v))
	case kernel.C64:
		*s = kernel.ScalarOf(complex64(v))
	default:
		*s = kernel.ScalarOf(v)
	}
}
