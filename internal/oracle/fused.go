package oracle

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
)

// fusedTrial is a trial with an epilogue, whose operands are placed and watched like A.
type fusedTrial[A, B, C jitgemm.Element] struct {
	*trial[A, B, C]
	fusion                        Fusion
	zeroA, zeroB                  *matrix[int32]
	scaleA, scaleB, bias, rowBias *matrix[float32]
	add, multiply                 *matrix[C]
	scaleC                        float32
	zeroC                         int32
	extras                        []extra // those of the matrices above that are there, and are not C
}

type extra interface {
	move(Placement)
	unchanged() error
}

func newFusedTrial[A, B, C jitgemm.Element](name string, c Case, f Fusion, fa *format[A], fb *format[B], fc *format[C]) Trial {
	f = f.allowed(fa.traits, fc.traits)
	if c.Alpha, c.Beta = 1, 0; f.Add == Shared || f.Multiply == Shared {
		c.Beta = 1 // so that C gets values
	}
	if c.Data == Random {
		c.Data = Exact
	}
	t := &fusedTrial[A, B, C]{trial: newTrial(name, c, fa, fb, fc, single), fusion: f}
	random := rand.New(rand.NewPCG(c.Seed, 'E'))
	between := func(low, high float64) func() float64 {
		return func() float64 { return low + float64((high-low)*random.Float64()) }
	}
	// The scales bring a typical sum to where the activations bend.
	t.zeroA = vector(t, "ZeroA", &s32, f.ZeroA, c.M, between(fa.lowest, fa.highest))
	t.zeroB = vector(t, "ZeroB", &s32, f.ZeroB, c.N, between(fb.lowest, fb.highest))
	t.scaleA = vector(t, "ScaleA", &f32, f.ScaleA, c.M, between(1/fa.highest, 4/fa.highest))
	unit := 1 / fb.highest / math.Sqrt(float64(c.K+1))
	t.scaleB = vector(t, "ScaleB", &f32, f.ScaleB, c.N, between(-4*unit, 4*unit))
	t.bias = vector(t, "Bias", &f32, f.Bias, c.N, between(-3, 3))
	t.rowBias = vector(t, "RowBias", &f32, f.RowBias, c.M, between(-3, 3))
	t.add, t.multiply = t.likeC("Add", f.Add), t.likeC("Multiply", f.Multiply)
	if fc.integer && fc.traits != s32.traits {
		// The first makes ties of whole sums.
		t.scaleC = [...]float32{2, 0.03, 0.4, 300}[random.IntN(4)]
		t.zeroC = int32(between(fc.lowest, fc.highest)())
	}
	around := Placement{Before: Margin, After: Margin}
	t.Move(around, around, around)
	return t
}

func vector[T, A, B, C jitgemm.Element](t *fusedTrial[A, B, C], name string, f *format[T], p Presence, n int, draw func() float64) *matrix[T] {
	if p == Absent {
		return nil
	}
	if p == Shared || n == 0 {
		n = 1
	}
	m := newMatrix(name, f, 1, n, 0, false)
	for j := range n {
		m.image[Margin+j] = f.encode(complex(draw(), 0))
	}
	t.extras = append(t.extras, m)
	return m
}

func (t *fusedTrial[A, B, C]) likeC(name string, p Presence) *matrix[C] {
	switch p {
	case Absent:
		return nil
	case Shared:
		return t.c
	default:
		m := newMatrix(name, t.c.format, t.M, t.N, t.LDC, t.c.byColumn)
		m.fill(&source{m.traits, t.Data, 1, 64, rand.NewPCG(t.Seed, uint64(len(name)))})
		t.extras = append(t.extras, m)
		return m
	}
}

// slice returns what jitgemm is given of a matrix that may be absent.
func (m *matrix[T]) slice() []T {
	if m == nil {
		return nil
	}
	return m.data
}

func (t *fusedTrial[A, B, C]) epilogue() jitgemm.Epilogue[C] {
	e := jitgemm.Epilogue[C]{
		ZeroA: t.zeroA.slice(), ZeroB: t.zeroB.slice(), ScaleA: t.scaleA.slice(), ScaleB: t.scaleB.slice(),
		Bias: t.bias.slice(), RowBias: t.rowBias.slice(), Add: t.add.slice(), Multiply: t.multiply.slice(),
		Activation: t.fusion.Activation, ScaleC: t.scaleC, ZeroC: t.zeroC,
	}
	if e.Activation == jitgemm.Clamp {
		e.Min, e.Max = clampMin, clampMax
	}
	return e
}

func (t *fusedTrial[A, B, C]) String() string { return fmt.Sprintf("%v, %+v", t.trial, t.fusion) }

// Call packs the weights anew, if the trial has them.
func (t *fusedTrial[A, B, C]) Call(options ...jitgemm.Option) error {
	if !t.fusion.Packed {
		e := t.epilogue()
		return jitgemm.MulFused(t.Shape, t.a.data, t.b.data, t.c.data, &e, options...)
	}
	plan, err := t.Plan(options...)
	if err != nil {
		return err
	}
	return plan.Run()
}

// Plan makes a FusedPlan, or packs the weights.
func (t *fusedTrial[A, B, C]) Plan(options ...jitgemm.Option) (Plan, error) {
	if t.fusion.Packed {
		return t.pack(options)
	}
	kind := t.epilogue()
	plan, err := jitgemm.NewFusedPlan[A, B](t.Shape, &kind, options...)
	return Plan{plan, func() error {
		e := t.epilogue()
		return plan.Run(t.a.data, t.b.data, t.c.data, &e)
	}}, err
}

func (t *fusedTrial[A, B, C]) pack(options []jitgemm.Option) (Plan, error) {
	var weights *jitgemm.Weights[A]
	quantized := t.b.integer && t.scaleB != nil
	err := catchFault(func() (err error) {
		switch b := any(t.b.data).(type) {
		case []int8:
			weights, err = packBytes[A](t.Shape, b, t.scaleB.slice(), t.zeroB.slice(), options)
		case []uint8:
			weights, err = packBytes[A](t.Shape, b, t.scaleB.slice(), t.zeroB.slice(), options)
		default:
			weights, err = jitgemm.PackWeights[A](t.Shape, t.b.data, options...)
		}
		return err
	})
	return Plan{weights, func() error {
		e := t.epilogue()
		if quantized {
			e.ScaleB, e.ZeroB = nil, nil
		}
		return jitgemm.MulPacked(t.Shape, t.a.data, weights, t.c.data, &e)
	}}, err
}

func packBytes[A jitgemm.Element, B int8 | uint8](
	s jitgemm.Shape, b []B, scales []float32, zeros []int32, options []jitgemm.Option,
) (*jitgemm.Weights[A], error) {
	if scales == nil {
		return jitgemm.PackWeights[A](s, b, options...)
	}
	return jitgemm.PackQuantized[A](s, b, scales, zeros, options...)
}

func (t *fusedTrial[A, B, C]) Move(a, b, c Placement) {
	t.trial.Move(a, b, c)
	for _, m := range t.extras {
		m.move(a)
	}
}

func (t *fusedTrial[A, B, C]) Check(multiply func() error) error {
	if t.expected == nil {
		t.expected = t.expectFused()
	}
	err := t.trial.Check(multiply)
	for _, m := range t.extras {
		err = cmp.Or(err, m.unchanged())
	}
	return err
}

// expectFused asks ref for the results with the activation at either end of its
// bound. The steps after it are monotonic, so a right result lies between them.
func (t *fusedTrial[A, B, C]) expectFused() []expectation {
	rows, cols := t.sample()
	expected := make([]expectation, 0, len(rows)*len(cols))
	if cap(expected) == 0 {
		return expected
	}
	results := func(side float64) []complex128 {
		if t.c.traits == s32.traits {
			return reference[int32](t, rows, cols, side)
		}
		return reference[float32](t, rows, cols, side)
	}
	low := results(-1)
	high := low
	if t.fusion.Activation > jitgemm.Clamp {
		high = results(+1)
	}
	lines, places := orient(t.c.byColumn, rows, cols)
	for _, line := range lines {
		for _, place := range places {
			x, y := real(t.c.round(low[len(expected)])), real(t.c.round(high[len(expected)]))
			e := expectation{want: complex(x, 0), low: complex(min(x, y), 0), high: complex(max(x, y), 0)}
			e.i, e.j = orient(t.c.byColumn, line, place)
			if x != y && math.IsInf(x, 0) && math.IsInf(y, 0) {
				continue // an infinity times an activation that is 0 within its bound
			}
			expected = append(expected, e)
		}
	}
	return expected
}

// reference returns some rows and columns of C, before they are rounded from R to its type.
func reference[R int32 | float32, A, B, C jitgemm.Element](t *fusedTrial[A, B, C], rows, cols []int, side float64) []complex128 {
	like := func(m *matrix[C]) []R {
		if m == nil {
			return nil
		}
		return convert[R](m.initial(rows, cols))
	}
	e := ref.Epilogue[R]{
		ZeroA: some(t.zeroA, rows), ZeroB: some(t.zeroB, cols), ScaleA: some(t.scaleA, rows), ScaleB: some(t.scaleB, cols),
		Bias: some(t.bias, cols), RowBias: some(t.rowBias, rows), Add: like(t.add), Multiply: like(t.multiply),
		ScaleC: t.scaleC, ZeroC: t.zeroC,
		Activation: func(x float64) float64 {
			y, bound := Activate(t.fusion.Activation, x)
			return y + side*bound
		},
	}
	shape := RefShape(t.Shape)
	shape.M, shape.N, shape.LDA, shape.LDB, shape.LDC = len(rows), len(cols), 0, 0, 0
	a, b, c := t.a.initial(rows, indices(t.K)), t.b.initial(indices(t.K), cols), make([]R, len(rows)*len(cols))
	if t.a.integer {
		ref.MulFused(shape, convert[int32](a), convert[int32](b), c, &e)
	} else {
		ref.MulFused(shape, a, b, c, &e)
	}
	return convert[complex128](c)
}

// some returns the elements of a vector for the given rows or columns.
func some[T jitgemm.Element](m *matrix[T], at []int) []T {
	if m == nil {
		return nil
	}
	values := make([]T, 0, len(at))
	for _, i := range at {
		values = append(values, m.image[Margin+min(i, m.length-1)])
	}
	return values
}
