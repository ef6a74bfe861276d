package oracle

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"

	"github.com/jitgemm/jitgemm"
)

type trial[A, B, C jitgemm.Element] struct {
	Case
	name string
	sums precision
	a    *matrix[A]
	b    *matrix[B]
	c    *matrix[C]
	call func([]jitgemm.Option) error
	plan func(jitgemm.Shape, []jitgemm.Option) (*jitgemm.MulPlan[A, B, C], error)

	expected []expectation // made by the first Check
}

func newTrial[A, B, C jitgemm.Element](
	name string, c Case, fa *format[A], fb *format[B], fc *format[C], sums precision,
) *trial[A, B, C] {
	colMajor := c.Order == jitgemm.ColMajor
	t := &trial[A, B, C]{
		Case: c, name: name, sums: sums,
		a: newMatrix("A", fa, c.M, c.K, c.LDA, colMajor != (c.TransA != jitgemm.NoTrans)),
		b: newMatrix("B", fb, c.K, c.N, c.LDB, colMajor != (c.TransB != jitgemm.NoTrans)),
		c: newMatrix("C", fc, c.M, c.N, c.LDC, colMajor),
	}
	t.fill()
	around := Placement{Before: Margin, After: Margin}
	t.Move(around, around, around)
	return t
}

// fill gives values to the operands that the product reads.
func (t *trial[A, B, C]) fill() {
	scaleA, scaleB := 1.0, 1.0
	switch {
	case t.Data != Subnormal:
	case t.Seed%2 == 0 || t.b.integer:
		scaleA = t.a.tiny
	default:
		scaleB = t.b.tiny
	}
	// About one sum in four meets a special value, which leaves the rest to
	// show that it goes no further.
	rarity := 8 * uint64(t.K+1)
	draw := func(stream uint64, of traits, scale float64) *source {
		return &source{of, t.Data, scale, rarity, rand.NewPCG(t.Seed, stream)}
	}
	if t.Alpha != 0 {
		t.a.fill(draw('A', t.a.traits, scaleA))
		t.b.fill(draw('B', t.b.traits, scaleB))
	}
	if t.Beta != 0 {
		t.c.fill(draw('C', t.c.traits, scaleA*scaleB))
	}
}

func (t *trial[A, B, C]) String() string { return t.name + " " + t.Case.String() }

func (t *trial[A, B, C]) Call(options ...jitgemm.Option) error { return t.call(options) }

func (t *trial[A, B, C]) Plan(options ...jitgemm.Option) (Plan, error) {
	plan, err := t.plan(t.Shape, options)
	if err != nil {
		return Plan{}, err
	}
	return Plan{plan, func() error { return plan.Run(t.a.data, t.b.data, t.c.data) }}, nil
}

func (t *trial[A, B, C]) Move(a, b, c Placement) {
	t.a.move(a)
	t.b.move(b)
	t.c.move(c)
}

func (t *trial[A, B, C]) Check(multiply func() error) error {
	t.a.restore()
	t.b.restore()
	t.c.restore()
	if err := catchFault(multiply); err != nil {
		return err
	}
	return cmp.Or(t.a.unchanged(), t.b.unchanged(), t.c.paddingUnchanged(), t.judge())
}

func (t *trial[A, B, C]) Bits() []byte {
	bits := make([]byte, 0, t.M*t.N*t.c.parts*8)
	for i := range t.M {
		for j := range t.N {
			z := t.result(i, j)
			for _, x := range []float64{real(z), imag(z)}[:t.c.parts] {
				if math.IsNaN(x) {
					x = nan64
				}
				bits = binary.LittleEndian.AppendUint64(bits, math.Float64bits(x))
			}
		}
	}
	return bits
}

func (t *trial[A, B, C]) result(i, j int) complex128 { return t.c.decode(t.c.data[t.c.index(i, j)]) }

// catchFault calls f, and returns a memory fault as an error.
func catchFault(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("memory fault at address %#x", cause.Addr())
		default:
			panic(cause)
		}
	}()
	return f()
}
