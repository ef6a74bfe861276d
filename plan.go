package jitgemm

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// MulPlan is a product whose decisions are made and whose code is generated. It
// keeps that code whatever the cache evicts, and is safe for concurrent use.
type MulPlan[A, B, C Element] struct {
	plan
}

// Plan is a MulPlan whose three matrices have one type.
type Plan[T Element] = MulPlan[T, T, T]

// plan is the part of a MulPlan that does not depend on its types.
type plan struct {
	ready engine.Ready
	product
	schedule *engine.Schedule
	args     kernel.Args
	batches  engine.Batches
}

// NewPlan plans C = alpha·op(A)·op(B) + beta·C, and warms Gemm for the same
// shape and options.
func NewPlan[T Scalar](shape Shape, alpha, beta T, options ...Option) (*Plan[T], error) {
	p := new(Plan[T])
	p.args = kernel.Args{Alpha: kernel.ScalarOf(alpha), Beta: kernel.ScalarOf(beta)}
	if err := p.prepare(&shape, typesOf[T, T, T](), kernel.ClassOf(alpha), kernel.ClassOf(beta), options); err != nil {
		return nil, err
	}
	return p, nil
}

// NewMulPlan plans C = op(A)·op(B) for the types that Mul takes, and warms Mul
// for the same shape and options.
func NewMulPlan[A, B, C Element](shape Shape, options ...Option) (*MulPlan[A, B, C], error) {
	p := new(MulPlan[A, B, C])
	if err := p.prepare(&shape, typesOf[A, B, C](), kernel.One, kernel.Zero, options); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *plan) prepare(shape *Shape, t types, alpha, beta kernel.Class, options []Option) (err error) {
	if err := p.describe(shape, t, plain, alpha, beta, options); err != nil {
		return err
	}
	if p.schedule, err = engine.Prepare(&p.request); err != nil {
		return err
	}
	p.ready = p.product.ready(p.schedule)
	var signature engine.Signature
	kindOf(t, alpha, beta).sign(&signature, shape)
	engine.Keep(&signature, &p.request, p.ready)
	return nil
}

var errNoPlan = errors.New("jitgemm: the plan is empty, but must come from NewPlan or NewMulPlan")

// Run computes the planned product. C must share no element with A or B.
//
//go:noinline
func (p *MulPlan[A, B, C]) Run(a []A, b []B, c []C) error {
	// A 4×4×4 product takes as long as a call of a function, so this path makes none.
	r, x, y, z := &p.ready, unsafe.Pointer(unsafe.SliceData(a)), unsafe.Pointer(unsafe.SliceData(b)), unsafe.Pointer(unsafe.SliceData(c))
	if r.Long(len(a), len(b), len(c)) && r.Apart(x, y, z) && r.Entry != 0 {
		if r.Swapped {
			execmem.Jump(r.Entry, y, x, z, p.args.Scalars())
		} else {
			execmem.Jump(r.Entry, x, y, z, p.args.Scalars())
		}
		runtime.KeepAlive(p)
		return nil
	}
	return p.runChecked(a, b, c)
}

//go:noinline
func (p *MulPlan[A, B, C]) runChecked(a []A, b []B, c []C) error {
	return p.run(sliceOf(a), sliceOf(b), sliceOf(c))
}

func (p *plan) run(a, b, c slice) error {
	if p.schedule == nil {
		return errNoPlan
	}
	if err := p.check(a, b, c); err != nil {
		return err
	}
	if p.swapped {
		a, b = b, a
	}
	p.schedule.Run(p.threads, a.data, b.data, c.data, &p.args)
	return nil
}

// String gives the ISA level, strategy, tile, blocks and threads, for people to
// read. It shows the row-major product that is computed, which for a ColMajor
// shape or a single column is Cᵀ = op(B)ᵀ·op(A)ᵀ.
func (p *MulPlan[A, B, C]) String() string {
	if p.schedule == nil {
		return "empty plan"
	}
	return p.schedule.Describe(p.threads)
}
