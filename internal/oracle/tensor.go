package oracle

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
	"github.com/jitgemm/jitgemm/tensor"
)

// Reordering is a pair of types for tensor.Reorder.
type Reordering struct {
	RoundsToF16 bool
	// Check draws two views of a shape, reorders one to the other, and judges the outcome.
	Check func(s Scene, shape []int, scale float64, options ...jitgemm.Option) error
}

// Reorderings has one for each pair of types that tensor.Reorder takes.
func Reorderings() []Reordering {
	return slices.Concat(
		reorderingsOf(&f32), reorderingsOf(&f64), reorderingsOf(&f16), reorderingsOf(&bf16),
		reorderingsOf(&s32), reorderingsOf(&s8), reorderingsOf(&u8),
		[]Reordering{reordering(&c64, &c64), reordering(&c128, &c128)},
	)
}

func reorderingsOf[S jitgemm.Element](from *format[S]) []Reordering {
	return []Reordering{
		reordering(&f32, from), reordering(&f64, from), reordering(&f16, from), reordering(&bf16, from),
		reordering(&s32, from), reordering(&s8, from), reordering(&u8, from),
	}
}

func reordering[D, S jitgemm.Element](to *format[D], from *format[S]) Reordering {
	_, toF16 := any(to).(*format[jitgemm.F16])
	return Reordering{toF16 && any(from) != any(to), func(s Scene, shape []int, scale float64, options ...jitgemm.Option) error {
		if to.parts == 2 {
			scale = 1
		}
		src := hold(s, "src", from, s.newView(shape, false), func() S { return awkward(from, s.Random) })
		dst := hold(s, "dst", to, s.newView(shape, true), func() D { return to.poison })
		want := dst.dense()
		ref.ReorderScaled(want, src.dense(), scale)
		err := cmp.Or(
			src.checkOffsets(),
			catchFault(func() error { return tensor.ReorderScaled(dst.tensor(), src.tensor(), scale, options...) }),
			dst.judge(dst.elements, func(n int) D {
				if same, ok := any(src.data[src.elements[n]]).(D); ok && scale == 1 {
					return same // a plain copy keeps even the subnormals of BF16
				}
				return to.encode(want.Data[n])
			}),
			dst.judge(dst.padding, func(int) D { return 0 }),
			dst.unchanged(), src.unchanged(),
		)
		if err != nil {
			return fmt.Errorf("%T %v\ntimes %v to %T %v\n%w", src.data, src.view, scale, dst.data, dst.view, err)
		}
		return nil
	}}
}

// awkward draws an element that is hard to convert: any bits at all, or a value
// on or just beside a tie of some narrower type.
func awkward[T jitgemm.Element](f *format[T], random *rand.Rand) (v T) {
	if random.IntN(4) == 0 && f.parts == 1 {
		for i := range bytesOf(unsafe.Slice(&v, 1)) {
			bytesOf(unsafe.Slice(&v, 1))[i] = byte(random.Uint32())
		}
		return v
	}
	// An odd number of so many bits is a tie of a type that has one fewer.
	bits := [...]int{2, 8, 9, 12, 25}[random.IntN(5)]
	x := math.Ldexp(float64(random.IntN(1<<bits)|1), [...]int{-1, -1, -25, 5, 31 - bits}[random.IntN(5)])
	x += [...]float64{0, 1, -1, x * 0x1p-40, x * -0x1p-40}[random.IntN(5)]
	return f.encode(complex(x*float64(1-2*random.IntN(2)), 1))
}

// A Multiplication draws views of shapes a and b and one for their product,
// multiplies them, and judges the outcome.
type Multiplication func(s Scene, a, b []int, options ...jitgemm.Option) error

// Multiplications has tensor.MatMul for each kind of arithmetic, and MatMulFused for some.
func Multiplications() []Multiplication {
	return []Multiplication{
		multiplication(&f32, &f32, &f32, false), multiplication(&f64, &f64, &f64, false),
		multiplication(&c64, &c64, &c64, false), multiplication(&c128, &c128, &c128, false),
		multiplication(&u8, &s8, &s32, false), multiplication(&s8, &u8, &s32, false),
		multiplication(&bf16, &bf16, &bf16, false), multiplication(&f16, &f16, &f32, false),
		multiplication(&f32, &s8, &f32, false),
		multiplication(&f32, &f32, &f32, true), multiplication(&u8, &s8, &f32, true), multiplication(&f32, &f16, &bf16, true),
	}
}

func multiplication[A, B, C jitgemm.Element](fa *format[A], fb *format[B], fc *format[C], fused bool) Multiplication {
	return func(s Scene, shapeA, shapeB []int, options ...jitgemm.Option) error {
		shape, rows, cols := productShape(shapeA, shapeB)
		a, b := hold(s, "a", fa, s.newView(shapeA, false), exactly(s, fa)), hold(s, "b", fb, s.newView(shapeB, false), exactly(s, fb))
		c := hold(s, "c", fc, s.newView(shape, true), exactly(s, fc))

		var epilogue *jitgemm.Epilogue[C]
		var plain *ref.Epilogue[complex128]
		if fused {
			epilogue, plain = drawEpilogue(s, rows, cols, fa.integer, c)
		}
		want := c.dense()
		ref.MatMulFused(a.dense(), b.dense(), want, plain)

		err := cmp.Or(
			catchFault(func() error { return tensor.MatMulFused(a.tensor(), b.tensor(), c.tensor(), epilogue, options...) }),
			c.judge(c.elements, func(n int) C { return fc.encode(want.Data[n]) }),
			a.unchanged(), b.unchanged(), c.unchanged(),
		)
		if err != nil {
			return fmt.Errorf("%T %v\nby %T %v\nto %T %v\nfused %t: %w", a.data, a.view, b.data, b.view, c.data, c.view, fused, err)
		}
		return nil
	}
}

// productShape returns the shape that NumPy's matmul gives, and that of each of its matrices.
func productShape(a, b []int) (shape []int, rows, cols int) {
	batchA, batchB := a[:max(len(a)-2, 0)], b[:max(len(b)-2, 0)]
	shape = slices.Repeat([]int{1}, max(len(batchA), len(batchB)))
	for _, batch := range [][]int{batchA, batchB} {
		for i, size := range batch {
			if size != 1 {
				shape[len(shape)-len(batch)+i] = size
			}
		}
	}
	rows, cols = 1, 1
	if len(a) > 1 {
		rows = a[len(a)-2]
		shape = append(shape, rows)
	}
	if len(b) > 1 {
		cols = b[len(b)-1]
		shape = append(shape, cols)
	}
	return shape, rows, cols
}

// exactly draws elements whose products sum without rounding.
func exactly[T jitgemm.Element](s Scene, f *format[T]) func() T {
	from := source{traits: f.traits, data: Exact, scale: 1, random: rand.NewPCG(s.Random.Uint64(), 0)}
	return func() T { return f.encode(from.element()) }
}

// drawEpilogue returns one epilogue twice: for package tensor, and with dense matrices for ref.
func drawEpilogue[C jitgemm.Element](s Scene, rows, cols int, zeros bool, c held[C]) (*jitgemm.Epilogue[C], *ref.Epilogue[complex128]) {
	r := &ref.Epilogue[complex128]{
		ScaleA: drawVector[float32](s, rows), ScaleB: drawVector[float32](s, cols),
		RowBias: drawVector[float32](s, rows), Bias: drawVector[float32](s, cols),
		Activation: func(x float64) float64 { return max(x, 0) },
	}
	if zeros {
		r.ZeroA, r.ZeroB = drawVector[int32](s, rows), drawVector[int32](s, cols)
	}
	e := &jitgemm.Epilogue[C]{
		ZeroA: r.ZeroA, ZeroB: r.ZeroB, ScaleA: r.ScaleA, ScaleB: r.ScaleB, Bias: r.Bias, RowBias: r.RowBias,
		Activation: jitgemm.ReLU,
	}
	twin := func() ([]C, []complex128) {
		switch s.Random.IntN(4) {
		case 0:
			return c.data, c.dense().Data
		case 1:
			other := hold(s, "twin", c.format, c.view, exactly(s, c.format))
			return other.data, other.dense().Data
		}
		return nil, nil
	}
	e.Add, r.Add = twin()
	e.Multiply, r.Multiply = twin()
	return e, r
}

// drawVector returns no vector, a single element, or n of them.
func drawVector[T int32 | float32](s Scene, n int) (vector []T) {
	for range [...]int{0, 0, 1, n}[s.Random.IntN(4)] {
		vector = append(vector, T(s.Random.IntN(9)-3))
	}
	return vector
}
