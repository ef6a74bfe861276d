package jitgemm

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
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
	} else if err = t.check(); err == nil {
		err = p.describe(&shape, t, kernel.One, kernel.Zero, options)
	}
	if err != nil {
		return err
	}
	s := strided{count: count, a: seriesOf(a, strideA), b: seriesOf(b, strideB), c: seriesOf(c, strideC)}
	if err := s.check(&p); err != nil || s.c.bytes == 0 {
		return err
	}
	if err := s.checkEpilogue(&f); err != nil {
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
	for i, in := range [...]*series{&s.a, &s.b} {
		if in.meets(&s.c, s.count) {
			return fmt.Errorf("jitgemm: c shares elements with %c, but must not overlap it", "ab"[i])
		}
	}
	return nil
}

// checkEpilogue is fusion.checkMemory for every C of a checked batch.
func (s *strided) checkEpilogue(f *fusion) error {
	for x, in := range &f.slices {
		if in.data == nil {
			continue
		}
		bytes, rule := in.len*vectorElement, "must not overlap it"
		other := series{Extent: extent.Extent{Lines: 1, Width: bytes}, bytes: bytes}
		if fields[x].axis == kernel.PerElement {
			if in.len < s.c.elements {
				return fmt.Errorf("jitgemm: len(%s) is %d, but must be at least %d, like that of c", fields[x].name, in.len, s.c.elements)
			}
			if in.data == s.c.data {
				continue
			}
			other, rule = s.c, "must be c itself or not overlap it"
		}
		if other.data = in.data; other.meets(&s.c, s.count) {
			return fmt.Errorf("jitgemm: %s shares elements with c, but %s", fields[x].name, rule)
		}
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

// series is one operand of a strided batch.
type series struct {
	slice
	stride int

	// The rest is measured, and stays zero if there is no element.
	extent.Extent       // of each matrix
	step            int // in bytes
	elements, bytes int // over all the matrices
}

func seriesOf[T Element](s []T, stride int) series { return series{slice: sliceOf(s), stride: stride} }

func (s *series) measure(name rune, o *operand, count int) error {
	capital := name - 'a' + 'A'
	if s.stride < 0 {
		return fmt.Errorf("jitgemm: stride%c is %d, but must not be negative", capital, s.stride)
	}
	if count == 0 || o.elements == 0 {
		return nil
	}
	high, last := bits.Mul(uint(count-1), uint(s.stride))
	if high != 0 || last > uint(math.MaxInt-o.elements) {
		return fmt.Errorf("jitgemm: count is %d with stride%c %d, which overflows: the length of %c must fit in an int",
			count, capital, s.stride, name)
	}
	if s.elements = int(last) + o.elements; s.len < s.elements {
		return fmt.Errorf("jitgemm: len(%c) is %d, but must be at least %d for %d matrices with stride%c %d",
			name, s.len, s.elements, count, capital, s.stride)
	}
	size := o.bytes / o.elements
	if s.Extent, s.bytes = o.Extent, s.elements*size; count > 1 { // an unused stride may overflow
		s.step = s.stride * size
	}
	return nil
}

func (s *series) meets(t *series, count int) bool {
	if s.bytes == 0 || extent.Apart(s.data, s.bytes, t.data, t.bytes) {
		return false
	}
	lattice := func(s *series, axes *[2]extent.Axis) extent.Lattice {
		*axes = [...]extent.Axis{{Count: count, Stride: s.step}, {Count: s.Lines, Stride: s.Stride}}
		return extent.Lattice{Start: s.data, Width: s.Width, Axes: axes[:]}
	}
	var x, y [2]extent.Axis
	return lattice(s, &x).Meets(lattice(t, &y))
}
