package jitgemm

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// product is a checked shape: what it needs of the caller's slices, and the
// request that the engine gets for it.
type product struct {
	a, b, c operand
	// swapped says that the engine computes Cᵀ = Bᵀ·Aᵀ.
	swapped bool
	threads int
	request engine.Request
}

// operand is what a shape needs of one slice.
type operand struct {
	elements, bytes int
	extent.Extent
}

// describe checks the types, a shape and the options, and fills in p.
func (p *product) describe(s *Shape, t types, u use, alpha, beta kernel.Class, options []Option) (err error) {
	if err := cmp.Or(t.check(u), s.check()); err != nil {
		return err
	}
	a, b := matrixOf(t.a, s.TransA, s.Order), matrixOf(t.b, s.TransB, s.Order)
	c := matrixOf(t.c, NoTrans, s.Order)
	if err := p.a.measure('A', a, s.M, s.K, s.LDA); err != nil {
		return err
	}
	if err := p.b.measure('B', b, s.K, s.N, s.LDB); err != nil {
		return err
	}
	if err := p.c.measure('C', c, s.M, s.N, s.LDC); err != nil {
		return err
	}
	if p.c.elements == 0 {
		p.a, p.b = operand{}, operand{} // nothing is computed, so nothing is needed
	}

	r := &p.request
	r.M, r.N, r.K = s.M, s.N, s.K
	r.A, r.B, r.C = a, b, t.c
	r.LDA, r.LDB, r.LDC = p.a.Stride, p.b.Stride, p.c.Stride
	r.Alpha, r.Beta = alpha, beta
	p.swapped = r.Normalize(c.Layout)
	p.threads, err = engine.Apply(r, options)
	return err
}

// matrixOf returns how op(X) lies in memory.
func matrixOf(t kernel.Type, trans Transpose, order Order) kernel.Matrix {
	m := kernel.Matrix{Type: t, Conj: trans == ConjTrans && t.IsComplex()}
	if (trans != NoTrans) != (order == ColMajor) {
		m.Layout = kernel.ByColumn
	}
	return m
}

// measure fills in o for a rows×cols operand with the stride ld.
func (o *operand) measure(name rune, m kernel.Matrix, rows, cols, ld int) error {
	lines, length := rows, cols
	if m.Layout == kernel.ByColumn {
		lines, length = cols, rows
	}
	if ld == 0 {
		ld = length
	}
	if ld < length {
		return fmt.Errorf("jitgemm: LD%c is %d, but must be at least %d, or 0 for a dense matrix", name, ld, length)
	}
	var ok bool
	if o.Extent, o.elements, ok = extent.Of(lines, length, ld, m.Type.Size()); !ok {
		return fmt.Errorf("jitgemm: %c is %d×%d with LD%[1]c %[4]d, which overflows: its size in bytes must fit in an int", name, rows, cols, ld)
	}
	o.bytes = o.elements * m.Type.Size()
	return nil
}

// slice is a caller's slice, of any element type.
type slice struct {
	data unsafe.Pointer
	len  int
}

func sliceOf[T Element](s []T) slice { return slice{unsafe.Pointer(unsafe.SliceData(s)), len(s)} }

// check returns what is wrong with a call's slices, if anything is.
func (p *product) check(a, b, c slice) error {
	switch {
	case a.len < p.a.elements:
		return errShort("a", a, p.a.elements)
	case b.len < p.b.elements:
		return errShort("b", b, p.b.elements)
	case c.len < p.c.elements:
		return errShort("c", c, p.c.elements)
	case extent.Overlap(a.data, p.a.Extent, c.data, p.c.Extent):
		return errShared("c", "a")
	case extent.Overlap(b.data, p.b.Extent, c.data, p.c.Extent):
		return errShared("c", "b")
	}
	return nil
}

func errShort(name string, s slice, need int) error {
	return fmt.Errorf("jitgemm: len(%s) is %d, but must be at least %d", name, s.len, need)
}

func errShared(name, other string) error {
	return fmt.Errorf("jitgemm: %s shares elements with %s, but must not overlap it", name, other)
}

// ready pairs the product's exact schedule with what it needs of the slices.
func (p *product) ready(s *engine.Schedule) engine.Ready {
	bounds := extent.NewBounds([...]int{p.a.elements, p.b.elements, p.c.elements}, [...]int{p.a.bytes, p.b.bytes, p.c.bytes})
	return engine.Ready{Entry: s.Entry, Bounds: bounds, Swapped: p.swapped, Schedule: s}
}

// run computes the product of checked slices, on whatever code it has so far.
// It returns the exact schedule, if it has one.
func (p *product) run(a, b, c slice, args *kernel.Args) (*engine.Schedule, error) {
	if p.swapped {
		a, b = b, a
	}
	return engine.Run(&p.request, p.threads, a.data, b.data, c.data, args)
}
