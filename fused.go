package jitgemm

import (
	"errors"
	"fmt"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// MulFused computes op(A)·op(B) and takes it through an epilogue, which may be
// nil, into C:
//
//	A              B                           C
//	float32        float32, BF16, F16 or int8  float32, BF16, F16, int8 or uint8
//	BF16           BF16                        the same five
//	F16            F16                         the same five
//	int8 or uint8  int8 or uint8               the same five, or int32
//
// The Epilogue itself does not escape to the heap, but its slices do.
func MulFused[A, B, C Element](shape Shape, a []A, b []B, c []C, epilogue *Epilogue[C], options ...Option) error {
	var f fusion
	epilogue.fill(&f)
	return f.mul(&shape, typesOf[A, B, C](), sliceOf(a), sliceOf(b), sliceOf(c), options)
}

func (f *fusion) mul(shape *Shape, t types, a, b, c slice, options []Option) error {
	var p product
	if err := f.describe(&p, shape, t, options); err != nil {
		return err
	}
	if err := f.checkMemory(c, &p.c); err != nil {
		return err
	}
	return p.run(a, b, c, &kernel.Args{Operands: &f.operands})
}

// describe checks a product that ends in this epilogue, and fills in p and the operands.
func (f *fusion) describe(p *product, shape *Shape, t types, options []Option) error {
	if err := t.checkFor(fused); err != nil {
		return err
	}
	if err := p.describe(shape, t, kernel.One, kernel.Zero, options); err != nil {
		return err
	}
	if err := f.check(t, shape.M, shape.N); err != nil {
		return err
	}
	f.lower(p)
	p.request.Epilogue = f.steps
	return nil
}

// FusedPlan is to MulFused what MulPlan is to Mul. It fixes the kind of the
// epilogue, and each Run brings the data. It is safe for concurrent use.
type FusedPlan[A, B, C Element] struct {
	plan fusedPlan
}

// fusedPlan is the part of a FusedPlan that does not depend on its types.
type fusedPlan struct {
	product
	schedule *engine.Schedule
	types    types
	m, n     int
	kind     epilogueKind
}

// NewFusedPlan plans MulFused for epilogues of the same kind as the one given,
// which it does not keep, and warms MulFused for the same arguments.
func NewFusedPlan[A, B, C Element](shape Shape, epilogue *Epilogue[C], options ...Option) (*FusedPlan[A, B, C], error) {
	var f fusion
	epilogue.fill(&f)
	p := fusedPlan{types: typesOf[A, B, C](), m: shape.M, n: shape.N, kind: f.kind()}
	err := f.describe(&p.product, &shape, p.types, options)
	if err != nil {
		return nil, err
	}
	if p.schedule, err = engine.Prepare(&p.request); err != nil {
		return nil, err
	}
	return &FusedPlan[A, B, C]{p}, nil
}

// Run computes the planned product, with an epilogue of the planned kind.
func (p *FusedPlan[A, B, C]) Run(a []A, b []B, c []C, epilogue *Epilogue[C]) error {
	var f fusion
	epilogue.fill(&f)
	return p.plan.run(sliceOf(a), sliceOf(b), sliceOf(c), &f)
}

var errNoFusedPlan = errors.New("jitgemm: the plan is empty, but must come from NewFusedPlan")

func (p *fusedPlan) run(a, b, c slice, f *fusion) error {
	if p.schedule == nil {
		return errNoFusedPlan
	}
	if kind := f.kind(); kind != p.kind {
		return fmt.Errorf("jitgemm: the epilogue has %v, but must have %v, as the plan's did", kind, p.kind)
	}
	if err := f.check(p.types, p.m, p.n); err != nil {
		return err
	}
	if err := p.checkFused(a, b, c, f); err != nil {
		return err
	}
	f.lower(&p.product)
	if p.swapped {
		a, b = b, a
	}
	p.schedule.Run(p.threads, a.data, b.data, c.data, &kernel.Args{Operands: &f.operands})
	return nil
}

// checkFused returns what is wrong with a call's slices, the epilogue's included.
func (p *product) checkFused(a, b, c slice, f *fusion) error {
	if err := p.check(a, b, c); err != nil {
		return err
	}
	return f.checkMemory(c, &p.c)
}

// String describes the plan as [MulPlan.String] does, and then the kind of its epilogue.
func (p *FusedPlan[A, B, C]) String() string {
	if p.plan.schedule == nil {
		return "empty plan"
	}
	return fmt.Sprintf("%s, epilogue %v", p.plan.schedule.Describe(p.plan.threads), p.plan.kind)
}
