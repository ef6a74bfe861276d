package jitgemm

import (
	"cmp"
	"fmt"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// RunStrided computes count products, each with the bits that Run gives. Product
// i takes a[i·strideA:] and b[i·strideB:], and writes c[i·strideC:].
//
// No stride may be negative, and one of 0 shares A or B among the products. The
// matrices may interleave in any way, but a C must share no element with another
// C, or with any A or B. The time to check that does not grow with count.
//
// A plan's first batch may generate code.
func (p *MulPlan[A, B, C]) RunStrided(count int, a []A, strideA int, b []B, strideB int, c []C, strideC int) error {
	return p.runStrided(&strided{count: count, a: seriesOf(a, strideA), b: seriesOf(b, strideB), c: seriesOf(c, strideC)})
}

func (p *plan) runStrided(s *strided) error {
	if p.schedule == nil {
		return errNoPlan
	}
	if err := s.check(&p.product); err != nil || s.c.bytes == 0 {
		return err
	}
	return p.batches.Run(p.schedule, p.threads, new(s.batch(p.swapped)), &p.args)
}

// MulStrided is RunStrided without a plan. Each product is Mul if the epilogue
// is nil, and otherwise MulFused. The epilogue's vectors serve every product,
// and its Add and Multiply hold a matrix for each, strideC apart.
func MulStrided[A, B, C Element](
	shape Shape, count int, a []A, strideA int, b []B, strideB int, c []C, strideC int, epilogue *Epilogue[C], options ...Option,
) (err error) {
	var p product
	var f fusion
	epilogue.fill(&f)
	if t := typesOf[A, B, C](); epilogue != nil {
		err = f.describe(&p, &shape, t, options)
	} else {
		err = p.describe(&shape, t, plain, kernel.One, kernel.Zero, options)
	}
	if err != nil {
		return err
	}
	s := strided{count: count, a: seriesOf(a, strideA), b: seriesOf(b, strideB), c: seriesOf(c, strideC)}
	if err := s.check(&p); err != nil || s.c.bytes == 0 {
		return err
	}
	if err := f.checkMemory(&s.c); err != nil {
		return err
	}
	return engine.RunBatch(p.request, p.threads, new(s.batch(p.swapped)), &kernel.Args{Operands: &f.operands})
}

// strided is the arguments of a strided batch.
type strided struct {
	count   int
	a, b, c series
}

// check measures each series, and returns what is wrong with them, if anything is.
func (s *strided) check(p *product) error {
	if s.count < 0 {
		return fmt.Errorf("jitgemm: count is %d, but must not be negative", s.count)
	}
	err := cmp.Or(s.a.measure('a', &p.a, s.count), s.b.measure('b', &p.b, s.count), s.c.measure('c', &p.c, s.count))
	if err != nil {
		return err
	}
	if s.c.Repeats(s.count, s.c.step) {
		return fmt.Errorf("jitgemm: strideC is %d, but must keep the %d matrices in c from sharing elements, as %d would",
			s.c.stride, s.count, p.c.elements)
	}
	switch {
	case s.a.meets(&s.c):
		return errShared("c", "a")
	case s.b.meets(&s.c):
		return errShared("c", "b")
	}
	return nil
}

func (s *strided) batch(swapped bool) engine.Batch {
	b := engine.Batch{Count: s.count, A: s.a.data, B: s.b.data, C: s.c.data, StepA: s.a.step, StepB: s.b.step, StepC: s.c.step}
	if swapped {
		b.Swap()
	}
	return b
}
