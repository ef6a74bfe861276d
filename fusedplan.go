package jitgemm

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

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

// String describes the plan as [MulPlan.String] does, and then the kind of its epilogue.
func (p *FusedPlan[A, B, C]) String() string {
	if p.plan.schedule == nil {
		return "empty plan"
	}
	return fmt.Sprintf("%s, epilogue %v", p.plan.schedule.Describe(p.plan.threads), p.plan.kind)
}

// epilogueKind is all that a plan fixes of an epilogue.
type epilogueKind struct {
	set, single [numFields]bool
	activation  Activation
}

func (f *fusion) kind() (k epilogueKind) {
	for x := range numFields {
		k.set[x], k.single[x] = f.has(x), f.slices[x].len == 1 && fields[x].axis != kernel.PerElement
	}
	k.activation = f.activation
	return k
}

func (k epilogueKind) String() string {
	var words []string
	for x, about := range fields {
		switch {
		case k.single[x]:
			words = append(words, "a single "+about.name)
		case k.set[x]:
			words = append(words, about.name)
		}
	}
	if k.activation != NoActivation {
		words = append(words, k.activation.String())
	}
	return "{" + strings.Join(words, ", ") + "}"
}
