package jitgemm

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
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
	return p.runStrided(count, [3]slice{sliceOf(a), sliceOf(b), sliceOf(c)}, [3]int{strideA, strideB, strideC})
}

func (p *plan) runStrided(count int, slices [3]slice, strides [3]int) error {
	if p.schedule == nil {
		return errNoPlan
	}
	if count < 0 {
		return fmt.Errorf("jitgemm: count is %d, but must not be negative", count)
	}
	var all [3]series
	for i, o := range [...]*operand{&p.a, &p.b, &p.c} {
		if err := all[i].measure(i, o, slices[i], count, strides[i]); err != nil {
			return err
		}
	}
	a, b, c := &all[0], &all[1], &all[2]
	if c.bytes == 0 {
		return nil
	}
	if c.Repeats(count, c.step) {
		return fmt.Errorf("jitgemm: strideC is %d, but must keep the %d matrices in c from sharing elements, as %d would",
			strides[2], count, p.c.elements)
	}
	for i := range all[:2] {
		if all[i].meets(c, count) {
			return fmt.Errorf("jitgemm: c shares elements with %c, but must not overlap it", "ab"[i])
		}
	}
	if p.swapped {
		a, b = b, a
	}
	batch := engine.Batch{A: a.data, B: b.data, C: c.data}
	batch.Loops[0] = engine.Loop{Count: count, A: a.step, B: b.step, C: c.step}
	return p.batches.Run(p.schedule, p.threads, &batch, &p.args)
}

// series is one operand of a strided batch.
type series struct {
	extent.Extent // of each matrix
	data          unsafe.Pointer
	step, bytes   int // from one matrix to the next, and over them all
}

// measure fills in s for count matrices in the slice of A, B or C: 0, 1 or 2.
func (s *series) measure(which int, o *operand, in slice, count, stride int) error {
	if stride < 0 {
		return fmt.Errorf("jitgemm: stride%c is %d, but must not be negative", "ABC"[which], stride)
	}
	if count == 0 || o.elements == 0 {
		return nil
	}
	if count == 1 {
		stride = 0 // it is never used, so it must not overflow
	}
	high, last := bits.Mul(uint(count-1), uint(stride))
	if high != 0 || last > uint(math.MaxInt-o.elements) {
		return fmt.Errorf("jitgemm: count is %d with stride%c %d, which overflows: the length of %c must fit in an int",
			count, "ABC"[which], stride, "abc"[which])
	}
	need, size := int(last)+o.elements, o.bytes/o.elements
	if in.len < need {
		return fmt.Errorf("jitgemm: len(%c) is %d, but must be at least %d for %d matrices with stride%c %d",
			"abc"[which], in.len, need, count, "ABC"[which], stride)
	}
	*s = series{Extent: o.Extent, data: in.data, step: stride * size, bytes: need * size}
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

// RunBatch computes the product of as[i] and bs[i] into cs[i] for every i, each
// with the bits that Run gives. The lists must have one length.
//
// It checks each item as Run does, before it writes any. It does not check one
// item against another: the caller must see that no C shares an element with
// another item's matrices.
func (p *MulPlan[A, B, C]) RunBatch(as [][]A, bs [][]B, cs [][]C) error {
	return p.runBatch(listOf(as), listOf(bs), listOf(cs))
}

func (p *plan) runBatch(as, bs, cs []engine.Slice) error {
	if len(as) != len(cs) || len(bs) != len(cs) {
		return fmt.Errorf("jitgemm: len(as), len(bs) and len(cs) are %d, %d and %d, but must be equal", len(as), len(bs), len(cs))
	}
	if err := p.checkItems(as, bs, cs); err != nil || len(cs) == 0 {
		return err
	}
	if p.swapped {
		as, bs = bs, as
	}
	batch := engine.Batch{A: unsafe.Pointer(&as[0]), B: unsafe.Pointer(&bs[0]), C: unsafe.Pointer(&cs[0]), Listed: true}
	batch.Loops[0].Count = len(cs)
	return p.batches.Run(p.schedule, p.threads, &batch, &p.args)
}

// RunReduce computes C = alpha·Σ op(as[i])·op(bs[i]) + beta·C. The lists must have
// one length; if that is 0, C = beta·C. C must share no element with any A or B.
// A BF16 or F16 C is rounded once, at the end.
//
// A plan's first reduce may generate code.
func (p *MulPlan[A, B, C]) RunReduce(as [][]A, bs [][]B, c []C) error {
	return p.runReduce(listOf(as), listOf(bs), sliceOf(c))
}

func (p *plan) runReduce(as, bs []engine.Slice, c slice) error {
	if len(as) != len(bs) {
		return fmt.Errorf("jitgemm: len(as) and len(bs) are %d and %d, but must be equal", len(as), len(bs))
	}
	if c.len < p.c.elements {
		return fmt.Errorf("jitgemm: len(c) is %d, but must be at least %d", c.len, p.c.elements)
	}
	if err := p.checkItems(as, bs, []engine.Slice{{Data: c.data, Len: c.len}}); err != nil {
		return err
	}
	if p.swapped {
		as, bs = bs, as
	}
	return p.batches.Reduce(p.schedule, p.threads, as, bs, c.data, &p.args)
}

// checkItems checks each product of a list. The last C serves for any that follow it.
func (p *plan) checkItems(as, bs, cs []engine.Slice) error {
	if p.schedule == nil {
		return errNoPlan
	}
	item := func(s *engine.Slice) slice { return slice{s.Data, s.Len} }
	for i := range as {
		a, b, c := item(&as[i]), item(&bs[i]), item(&cs[min(i, len(cs)-1)])
		if p.fits(a, b, c) {
			continue
		}
		if err := p.check(a, b, c); err != nil {
			return fmt.Errorf("%w (in item %d)", err, i)
		}
	}
	return nil
}

func listOf[T Element](list [][]T) []engine.Slice {
	return unsafe.Slice((*engine.Slice)(unsafe.Pointer(unsafe.SliceData(list))), len(list))
}
