package arm64

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// refusal is a bad operation, and words that its error must hold.
type refusal struct {
	cause string
	emit  func(kernel.Emitter)
}

func (r refusal) check(t *testing.T, level kernel.Level, width int) {
	t.Helper()
	e := New(level, width)
	r.emit(e)
	if code, err := e.Finish(); err == nil || !strings.Contains(err.Error(), r.cause) || code.Bytes != nil {
		t.Errorf("got %d bytes and error %v; want none, and %q", len(code.Bytes), err, r.cause)
	}
}

func TestBadOperandIsAnError(t *testing.T) {
	const f32 = kernel.F32
	mulAdd := func(xt kernel.Type, y kernel.Factor, yt kernel.Type) func(kernel.Emitter) {
		return func(e kernel.Emitter) { e.MulAdd(0, 1, xt, y, yt, 0) }
	}
	lane := func(v kernel.Vec, i uint8) kernel.Factor { return kernel.Factor{Place: kernel.InLane, Vec: v, Lane: i} }
	for _, r := range []refusal{
		{"general register is 22", func(e kernel.Emitter) { e.Set(22, 0) }},
		{"general register is 22", func(e kernel.Emitter) { e.Multiply(0, 0, 22) }},
		{"general register is 255", func(e kernel.Emitter) { e.LoadWord(0, kernel.Mem{Base: 255}) }},
		{"general register is 22", func(e kernel.Emitter) { e.Address(0, kernel.Mem{Index: 22, Scale: 1}) }},
		{"scale is 3", func(e kernel.Emitter) { e.Address(0, kernel.Mem{Scale: 3}) }},
		{"vector register is 32", func(e kernel.Emitter) { loadWhole(e, 32, at(0)) }},
		{"vector register is 32", func(e kernel.Emitter) { storeWhole(e, 32, at(0)) }},
		{"vector register is 32", func(e kernel.Emitter) { e.Broadcast(32, at(0), 4) }},
		{"vector register is 32", func(e kernel.Emitter) { e.Constant(32, 0, 0) }},
		{"vector register is 32", func(e kernel.Emitter) { e.Binary(kernel.Add, f32, 0, 0, 32) }},
		{"vector register is 32", func(e kernel.Emitter) { e.Unary(kernel.IntToFloat, 0, 32, 0) }},
		{"vector register is 32", mulAdd(f32, lane(32, 0), f32)},
		{"vector register is 16", mulAdd(kernel.I16, lane(16, 0), kernel.I16)},
		{"lane is 4", mulAdd(f32, lane(0, 4), f32)},
		{"lane is 2", mulAdd(kernel.F64, lane(0, 2), kernel.F64)},
		{"lane is 8", mulAdd(kernel.I16, lane(0, 8), kernel.I16)},
		{"lane is 4", mulAdd(kernel.U8, lane(0, 4), kernel.U8)},
		{"cannot multiply uint8 by int8", mulAdd(kernel.U8, kernel.Factor{}, kernel.I8)},
		{"cannot multiply F16 by F16", mulAdd(kernel.F16, kernel.Factor{}, kernel.F16)},
		{"cannot multiply int32 by int32", mulAdd(kernel.I32, kernel.Factor{}, kernel.I32)},
		{"in a vector or in a lane", mulAdd(f32, kernel.Factor{Place: kernel.InMemory}, f32)},
		{"element count is 0", func(e kernel.Emitter) { e.Load(0, f32, at(0), f32, 0) }},
		{"element count is 5", func(e kernel.Emitter) { e.Store(0, kernel.I32, at(0), kernel.I8, 5) }},
		{"no conversion", func(e kernel.Emitter) { e.Load(0, f32, at(0), kernel.BF16, 1) }},
		{"no conversion", func(e kernel.Emitter) { e.Load(0, 0, at(0), 0, 1) }},
		{"broadcast of 2 bytes", func(e kernel.Emitter) { e.Broadcast(0, at(0), 2) }},
		{"on int32", func(e kernel.Emitter) { e.Binary(kernel.Div, kernel.I32, 0, 0, 0) }},
		{"on complex128", func(e kernel.Emitter) { e.Binary(kernel.UnzipOdd, kernel.C128, 0, 0, 0) }},
		{"binary operation 99", func(e kernel.Emitter) { e.Binary(99, f32, 0, 0, 0) }},
		{"unary operation 99", func(e kernel.Emitter) { e.Unary(99, 0, 0, 0) }},
		{"shift count is 0", func(e kernel.Emitter) { e.Unary(kernel.ShiftRight, 0, 0, 0) }},
		{"shift count is 32", func(e kernel.Emitter) { e.Unary(kernel.ShiftLeft, 0, 0, 32) }},
		{"16-byte lanes", func(e kernel.Emitter) { e.Unary(kernel.SwapPairs, 0, 0, 16) }},
		{"sign 2", func(e kernel.Emitter) { e.AddJump(0, 1, 2, here(e)) }},
		{"never bound", func(e kernel.Emitter) { e.JumpLess(0, 1, e.NewLabel()) }},
		{"bound twice", func(e kernel.Emitter) { e.Bind(here(e), false) }},
		{"NewLabel", func(e kernel.Emitter) { e.Bind(0, false) }},
		{"NewLabel", func(e kernel.Emitter) { e.JumpLess(0, 1, -1) }},
		{"from its load", func(e kernel.Emitter) { e.Constant(0, 1, 2); outOfReach(e) }},
	} {
		r.check(t, kernel.NEONDot, vectorBytes)
	}
	refusal{"neon cannot multiply int8", mulAdd(kernel.I8, kernel.Factor{}, kernel.I8)}.check(t, kernel.NEON, vectorBytes)
	refusal{"level is avx2", func(kernel.Emitter) {}}.check(t, kernel.AVX2, vectorBytes)
	refusal{"width is 32", func(kernel.Emitter) {}}.check(t, kernel.NEON, 32)
}

func TestImmediatePast32BitsIsAnError(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("every int fits")
	}
	for _, wide := range []int64{math.MaxInt32 + 1, math.MinInt32 - 1} {
		v := int(wide)
		for _, r := range []refusal{
			{"displacement", func(e kernel.Emitter) { loadWhole(e, 0, at(v)) }},
			{"factor", func(e kernel.Emitter) { e.Scale(0, 0, v) }},
			{"addend", func(e kernel.Emitter) { e.AddJump(0, v, kernel.Negative, here(e)) }},
		} {
			r.check(t, kernel.NEON, vectorBytes)
		}
	}
}

func TestNotesSkipPadding(t *testing.T) {
	code := generate(t, func(e kernel.Emitter) {
		e.Note("start")
		e.Set(0, 0)
		e.Note("loop")
		e.Bind(e.NewLabel(), true)
		e.Note("step")
		e.Set(0, 0)
		e.Note("return")
	})
	want := []kernel.Note{{Offset: 0, Text: "start"}, {Offset: 16, Text: "loop"}, {Offset: 16, Text: "step"}, {Offset: 20, Text: "return"}}
	if !slices.Equal(code.Notes, want) {
		t.Errorf("got %v, want %v", code.Notes, want)
	}
}

// BenchmarkGenerate assembles a loop of about 400 instructions.
func BenchmarkGenerate(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		e := New(kernel.NEON, vectorBytes)
		loop := here(e)
		for step := range 15 {
			for v := range 5 {
				loadWhole(e, kernel.Vec(24+v), at(80*step+16*v))
			}
			for acc := range kernel.Vec(24) {
				y := kernel.Factor{Place: kernel.InLane, Vec: 27 + acc/12, Lane: uint8(acc / 3 % 4)}
				e.MulAdd(acc, 24+acc%3, kernel.F32, y, kernel.F32, 0)
			}
		}
		e.AddJump(5, -1, kernel.NotNegative, loop)
		if _, err := e.Finish(); err != nil {
			b.Fatal(err)
		}
	}
}
