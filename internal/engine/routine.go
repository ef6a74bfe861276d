package engine

import (
	"errors"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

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
	r.machine, r.threads, r.Err = machineUpTo(s.MaxLevel), s.Threads, s.err
}

// Fail sets Err, unless there has been an error already.
func (r *Routine) Fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// Gemm computes C = alpha·A·B + beta·C, for an m×k A and a k×n B.
func (r *Routine) Gemm(m, n, k int, alpha complex128, a, b View, beta complex128, c View) {
	var args kernel.Args
	var signature Signature
	signature.M, signature.N, signature.K = m, n, k
	signature.LDA, signature.LDB, signature.LDC = a.Stride, b.Stride, c.Stride
	signature.Flags = jobFlags(kernel.ProductJob, 0, alpha, beta, a.Matrix, b.Matrix, c.Matrix)
	if ready := r.find(&signature); ready != nil {
		setScalar(&args.Alpha, c.Type, alpha)
		setScalar(&args.Beta, c.Type, beta)
		if ready.Swapped {
			a.Data, b.Data = b.Data, a.Data
		}
		ready.Schedule.Run(r.threads, a.Data, b.Data, c.Data, &args)
		return
	}

	var q Request
	swapped := r.describe(&q, &args, m, n, k, alpha, &a, &b, beta, &c)
	if swapped {
		a.Data, b.Data = b.Data, a.Data
	}
	s, err := Run(&q, r.threads, a.Data, b.Data, c.Data, &args)
	if r.Fail(err); s != nil {
		keep(&signature, Ready{Swapped: swapped, Schedule: s})
	}
}

// describe fills in q and args for Gemm, and reports whether A and B change places.
func (r *Routine) describe(q *Request, args *kernel.Args, m, n, k int, alpha complex128, a, b *View, beta complex128, c *View) bool {
	q.M, q.N, q.K = m, n, k
	q.A, q.B, q.C = a.Matrix, b.Matrix, c.Type
	q.LDA, q.LDB, q.LDC = a.Stride, b.Stride, c.Stride
	q.Alpha, q.Beta, q.Machine = classOf(alpha), classOf(beta), r.machine
	setScalar(&args.Alpha, c.Type, alpha)
	setScalar(&args.Beta, c.Type, beta)
	return q.Normalize(c.Layout)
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

// kernel finds or makes a kernel. Failing that, it returns the portable twin.
func (r *Routine) kernel(spec kernel.Spec) *Kernel {
	k, err := currentState().sharedKernel(&spec)
	if err == nil {
		return k
	}
	if !errors.Is(err, errNoMemory) {
		r.Fail(err)
	}
	spec.Level = kernel.Portable
	return &Kernel{spec: spec}
}

// copier is NewCopier for a routine's one type. The destination may be in Panels.
func (r *Routine) copier(dst, src kernel.Matrix, panel, rows, cols int) copier {
	return newCopier(kernel.Spec{
		Level: r.machine.Level, Width: uint8(r.machine.VectorBytes), A: src, C: dst, Panel: int16(panel),
		Arithmetic: r.machine.Arithmetic(src.Type, src.Type),
	}, rows, cols, r.kernel)
}

// classOf is kernel.ClassOf, without the cost of being generic.
func classOf(v complex128) kernel.Class {
	switch v {
	case 0:
		return kernel.Zero
	case 1:
		return kernel.One
	}
	return kernel.Other
}

func setScalar(s *kernel.Scalar, t kernel.Type, v complex128) {
	switch p := unsafe.Pointer(s); t {
	case kernel.F32, kernel.C64:
		*(*complex64)(p) = complex64(v)
	default:
		*(*complex128)(p) = v
	}
}
