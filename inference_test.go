package jitgemm_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// refusal checks that a call fails with a message, and leaves c alone.
func refusal[C float32 | int32 | int8 | uint8](t *testing.T, want string, c []C, call func() error) {
	t.Helper()
	for i := range c {
		c[i] = 7
	}
	if err := call(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
	if slices.ContainsFunc(c, func(x C) bool { return x != 7 }) {
		t.Errorf("%q, but C became %v", want, c)
	}
}

var layerShape = jitgemm.Shape{M: 2, N: 3, K: 4}

// refusedEpilogue tries an epilogue on each call that takes one.
func refusedEpilogue[A float32 | uint8, C float32 | int32 | int8 | uint8](t *testing.T, want string, c []C, e jitgemm.Epilogue[C]) {
	t.Helper()
	a, b := make([]A, 8), make([]int8, 12)
	refusal(t, want, c, func() error { return jitgemm.MulFused(layerShape, a, b, c, &e) })
	refusal(t, want, c, func() error {
		plan, err := jitgemm.NewFusedPlan[A, int8](layerShape, &e)
		if err != nil {
			return err
		}
		return plan.Run(a, b, c, &e)
	})
	weights, err := jitgemm.PackWeights[A](layerShape, b)
	if err != nil {
		t.Fatal(err)
	}
	refusal(t, want, c, func() error { return jitgemm.MulPacked(layerShape, a, weights, c, &e) })
}

func TestBadEpiloguesAreRefused(t *testing.T) {
	memory, two, nan := make([]float32, 12), make([]float32, 2), float32(math.NaN())
	c := memory[:6]
	for want, e := range map[string]jitgemm.Epilogue[float32]{
		"len(Bias) is 2, but must be 1 or N, which is 3": {Bias: two},
		"len(ScaleB) is 0": {ScaleB: []float32{}},
		"len(RowBias) is 3, but must be 1 or M, which is 2": {RowBias: make([]float32, 3)},
		"len(ZeroA) is 3":                            {ZeroA: make([]int32, 3)},
		"len(Add) is 2, but must be at least 6":      {Add: two},
		"Multiply shares elements with c":            {Multiply: memory[5:]},
		"ScaleA shares elements with c":              {ScaleA: memory[:2]},
		"Activation is 7":                            {Activation: 7},
		"Activation is -1":                           {Activation: -1},
		"Min is 1 and Max is 0":                      {Activation: jitgemm.Clamp, Min: 1},
		"Max is NaN":                                 {Activation: jitgemm.Clamp, Max: nan},
		"Activation must be Clamp, but it is ReLU":   {Activation: jitgemm.ReLU, Max: 6},
		"C must be int8 or uint8, but it is float32": {ScaleC: 1},
	} {
		refusedEpilogue[uint8](t, want, c, e)
	}
	refusedEpilogue[uint8](t, "len(c) is 5", c[:5], jitgemm.Epilogue[float32]{Bias: memory[5:8]}) // where c should have gone on
	refusedEpilogue[float32](t, "zero points need both to be int8 or uint8", c, jitgemm.Epilogue[float32]{ZeroB: []int32{1}})

	sums, bytes := make([]int32, 6), make([]uint8, 6)
	refusedEpilogue[uint8](t, "Bias works in float32", sums, jitgemm.Epilogue[int32]{Bias: two[:1]})
	refusedEpilogue[uint8](t, "Activation works in float32", sums, jitgemm.Epilogue[int32]{Activation: jitgemm.ReLU})
	refusedEpilogue[float32](t, "cannot multiply float32 × int8 → int32", sums, jitgemm.Epilogue[int32]{})
	for want, e := range map[string]jitgemm.Epilogue[uint8]{
		"ScaleC is 0":                            {},
		"ScaleC is NaN":                          {ScaleC: nan},
		"ScaleC is +Inf":                         {ScaleC: float32(math.Inf(1))},
		"ZeroC is -1, but must be from 0 to 255": {ScaleC: 1, ZeroC: -1},
		"Add is set, but must be nil":            {ScaleC: 1, Add: bytes},
	} {
		refusedEpilogue[uint8](t, want, bytes, e)
	}
}

func TestBadInferenceCallsAreRefused(t *testing.T) {
	type floats = jitgemm.Epilogue[float32]
	a, b, c, q := make([]float32, 8), make([]float32, 12), make([]float32, 6), make([]int8, 12)
	one, wide := []float32{1}, make([]float64, 12)
	weights, err := jitgemm.QuantizeWeights[float32](layerShape, b)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := jitgemm.NewFusedPlan[float32, float32](layerShape, &floats{Bias: b[:3], Activation: jitgemm.GELU})
	if err != nil {
		t.Fatal(err)
	}
	packed := func(s jitgemm.Shape) func() error {
		return func() error { return jitgemm.MulPacked(s, a, weights, c, nil) }
	}
	made := func(_ *jitgemm.Weights[float32], err error) func() error { return func() error { return err } }
	for want, call := range map[string]func() error{
		"float64 × float64 → float64 with an epilogue": func() error { return jitgemm.MulFused(layerShape, wide, wide, wide, nil) },
		"int8|uint8 × int8|uint8 → int32;":             func() error { return jitgemm.Mul(layerShape, q, q, c) },
		"has {}, but must have {Bias, GELU}":           func() error { return plan.Run(a, b, c, nil) },
		"has {a single Bias, GELU}":                    func() error { return plan.Run(a, b, c, &floats{Bias: one, Activation: jitgemm.GELU}) },
		"the plan is empty":                            func() error { return new(jitgemm.FusedPlan[float32, float32, float32]).Run(a, b, c, nil) },

		"the weights are empty":    func() error { return jitgemm.MulPacked(layerShape, a, nil, c, nil) },
		"must come from Pack":      func() error { return jitgemm.MulPacked(layerShape, a, new(jitgemm.Weights[float32]), c, nil) },
		"weights bring their own":  func() error { return jitgemm.MulPacked(layerShape, a, weights, c, &floats{ScaleB: one}) },
		"c shares elements with a": func() error { return jitgemm.MulPacked(jitgemm.Shape{M: 1}, c, weights, c[3:], nil) },
		"M is -1":                  packed(jitgemm.Shape{M: -1}),
		"N is 4, but must be 0 or": packed(jitgemm.Shape{M: 1, N: 4}),
		"K is 3, but must be 0 or": packed(jitgemm.Shape{M: 1, K: 3}),
		"TransA is Trans":          packed(jitgemm.Shape{M: 1, TransA: jitgemm.Trans}),
		"Order is ColMajor":        packed(jitgemm.Shape{M: 1, Order: jitgemm.ColMajor}),
		"LDC is 2":                 packed(jitgemm.Shape{M: 2, LDC: 2}),
		"len(a) is 8":              packed(jitgemm.Shape{M: 3}),
		"A is":                     packed(jitgemm.Shape{M: math.MaxInt}),

		"cannot multiply float32 × float64": made(jitgemm.PackWeights[float32](layerShape, wide)),
		"len(b) is 11":                      made(jitgemm.PackWeights[float32](layerShape, b[:11])),
		"K is -4":                           made(jitgemm.QuantizeWeights[float32](jitgemm.Shape{N: 1, K: -4}, b)),
		"TransB is 9":                       made(jitgemm.PackWeights[float32](jitgemm.Shape{TransB: 9}, b)),
		"Threads is -1":                     made(jitgemm.PackWeights[float32](layerShape, b, jitgemm.Threads(-1))),
		"len(scales) is 0":                  made(jitgemm.PackQuantized[float32](layerShape, q, nil, nil)),
		"len(zeros) is 2":                   made(jitgemm.PackQuantized[float32](layerShape, q, one, []int32{0, 0})),
		"zeros are not all 0":               made(jitgemm.PackQuantized[float32](layerShape, q, one, []int32{1})),
		"column 1 of the weights":           made(jitgemm.QuantizeWeights[float32](jitgemm.Shape{N: 2, K: 1}, []float32{1, float32(math.Inf(-1))})),

		"rows is -1":                    func() error { return jitgemm.Quantize(-1, 2, b, q, c, nil) },
		"x is 2×":                       func() error { return jitgemm.Quantize(2, math.MaxInt, b, q, c[:2], nil) },
		"len(x) is 8":                   func() error { return jitgemm.Quantize(6, 2, a, q, c, nil) },
		"len(q) is 11":                  func() error { return jitgemm.Quantize(6, 2, b, q[1:], c, nil) },
		"must be 1 or rows":             func() error { return jitgemm.Quantize(2, 6, b, q, c, nil) },
		"only for int8 may it be nil":   func() error { return jitgemm.Quantize(6, 2, b, make([]uint8, 12), c, nil) },
		"scales shares elements with x": func() error { return jitgemm.Quantize(1, 6, c, q, c[5:], nil) },
		"len(dst) is 6":                 func() error { return jitgemm.Convert(c, make([]jitgemm.F16, 7)) },
		"dst shares elements with src":  func() error { return jitgemm.Convert(c[1:], c[:2]) },
	} {
		refusal(t, want, c, call)
	}
}

func TestEmptyWeightsTakeNoMemory(t *testing.T) {
	for _, s := range []jitgemm.Shape{{N: math.MaxInt}, {K: math.MaxInt}, {}} {
		weights, err := jitgemm.QuantizeWeights[uint8](s, nil)
		if err != nil {
			t.Fatal(err)
		}
		if k, n := weights.Dims(); k != s.K || n != s.N {
			t.Errorf("%+v gave %v", s, weights)
		}
		if err := jitgemm.MulPacked[uint8, float32](jitgemm.Shape{}, nil, weights, nil, nil); err != nil {
			t.Error(err)
		}
	}
}

// The oracle multiplies each of its combinations, so the query must have just those.
func TestCombinationsAreThoseThatAreTested(t *testing.T) {
	all, err := jitgemm.Combinations(jitgemm.MaxLevel(jitgemm.Portable))
	if err != nil {
		t.Fatal(err)
	}
	var plain, fused int
	for i, c := range all {
		if c.Level != jitgemm.Portable || slices.Index(all, c) != i {
			t.Errorf("%+v is repeated, or on the wrong level", c)
		}
		if c.Mul {
			plain++
		}
		if c.Fused {
			fused++
		}
	}
	if plain != len(oracle.All) || fused != len(oracle.AllFused()) {
		t.Errorf("%d are for Mul and %d for MulFused, want %d and %d", plain, fused, len(oracle.All), len(oracle.AllFused()))
	}
}

func TestHalvesPrintAsNumbers(t *testing.T) {
	const x float32 = -1.625
	for _, format := range []string{"%v", "%+8.2f", "%-9g|", "%e", "%E", "%F", "%G", "%x", "%X", "%b", "%08.3v"} {
		if got, want := fmt.Sprintf(format+format, jitgemm.ToBF16(x), jitgemm.ToF16(x)), fmt.Sprintf(format+format, x, x); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
	if got, want := fmt.Sprintf("%#v %#v", jitgemm.ToBF16(1), jitgemm.F16(1)), "jitgemm.BF16(0x3f80) jitgemm.F16(0x0001)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
