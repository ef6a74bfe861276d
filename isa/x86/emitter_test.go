package x86_test

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa/x86"
)

type refusal struct {
	level kernel.Level
	width int
	emit  operation
	want  string
}

func nothing(kernel.Emitter, operands) {}

var refusals = []refusal{
	{kernel.NEON, 16, nothing, "not an x86 level"},
	{kernel.Portable, 16, load(kernel.F32, kernel.F32, 1), "not an x86 level"},
	{kernel.AVX2, 64, nothing, "no vector of 64 bytes"},
	{kernel.AVX512, 128, load(kernel.U8, kernel.U8, 99), "no vector of 128 bytes"},
	{kernel.AVX512, 0, load(kernel.F32, kernel.F32, 1), "no vector of 0 bytes"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.Constant(16, 0, 0) }, "no vector register 16"},
	{kernel.AVX512, 64, func(e kernel.Emitter, _ operands) { e.Unary(kernel.IntToFloat, 32, 32, 0) }, "no vector register 32"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.Address(14, kernel.Mem{Base: 14}) }, "no general register 14"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.LoadWord(0, kernel.Mem{Index: 255, Scale: 1}) }, "no general register 255"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.LoadWord(0, kernel.Mem{Scale: 3}) }, "scale 3"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.JumpLess(0, 1, e.NewLabel()) }, "never bound"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.JumpLess(0, 1, 0) }, "label 0 did not come"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.Bind(-1, true) }, "label -1 did not come"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.Bind(e.NewLabel(), false); e.Bind(0, false) }, "bound twice"},
	{kernel.AVX2, 32, addJump(1, 2), "sign 2"},
	{kernel.AVX2, 32, func(e kernel.Emitter, _ operands) { e.Load(0, kernel.F32, kernel.Mem{}, kernel.F32, 0) }, "0 elements"},
	{kernel.AVX2, 32, load(kernel.F32, kernel.F32, 9), "9 elements"},
	{kernel.AVX512, 64, store(kernel.I32, kernel.I8, 17), "17 elements"},
	{kernel.AVX512, 64, store(kernel.F64, kernel.F64, math.MaxInt/4+1), "elements"},
	{kernel.AVX2, 32, load(kernel.U8, kernel.U8, 17), "multiple of 4"},
	{kernel.AVX2, 32, store(kernel.I16, kernel.I16, 9), "multiple of 4"},
	{kernel.AVX2, 32, load(kernel.F32, kernel.BF16, 1), "no conversion"},
	{kernel.AVX2, 32, store(kernel.I8, kernel.I32, 1), "no conversion"},
	{kernel.AVX2, 32, load(99, 99, 1), "element type 99"},
	{kernel.AVX2, 32, broadcast(2), "not 2"},
	{kernel.AVX2, 32, mulAdd(kernel.F32, kernel.F32, kernel.Splat), "place 3"},
	{kernel.AVX512, 64, mulAdd(kernel.F32, kernel.F32, kernel.InLane), "place 1"},
	{kernel.AVX512, 64, mulAdd(kernel.F32, kernel.F64, kernel.InVector), "float32 by float64"},
	{kernel.AVX512, 64, mulAdd(kernel.U8, kernel.I8, kernel.InVector), "uint8 by int8"},
	{kernel.AVX512VNNI, 64, mulAdd(kernel.I8, kernel.I8, kernel.InVector), "int8 by int8"},
	{kernel.AVX512VNNI, 64, mulAdd(kernel.U8, kernel.I8, kernel.InMemory), "must be in a vector"},
	{kernel.AVX2, 32, mulAdd(kernel.I16, kernel.I16, kernel.InVector), "both the sum and the scratch"},
	{kernel.AVX2, 32, binary(kernel.Div, kernel.I32), "does not take int32"},
	{kernel.AVX2, 32, binary(99, kernel.F32), "operation 99"},
	{kernel.AVX2, 16, binary(kernel.UnzipOdd, kernel.C128), "cannot unzip complex128"},
	{kernel.AVX2, 32, binary(kernel.UnzipEven, kernel.I16), "cannot unzip int16"},
	{kernel.AVX2, 32, unary(99, 0), "operation 99"},
	{kernel.AVX2, 32, unary(kernel.ShiftLeft, 32), "not 32"},
	{kernel.AVX2, 32, unary(kernel.ShiftRight, 0), "not 0"},
	{kernel.AVX2, 32, unary(kernel.SwapPairs, 16), "not 16"},
}

func (r refusal) check(t *testing.T) {
	t.Helper()
	e := x86.New(r.level, r.width)
	r.emit(e, operands{})
	if code, err := e.Finish(); err == nil || !strings.Contains(err.Error(), r.want) || code.Bytes != nil {
		t.Errorf("got %x and error %v, want no code and an error with %q", code.Bytes, err, r.want)
	}
}

func TestRefusals(t *testing.T) {
	for _, r := range refusals {
		r.check(t)
	}
}

func TestRefusalsPast32Bits(t *testing.T) {
	if strconv.IntSize == 32 {
		t.Skip("every int fits")
	}
	for _, v := range []int64{math.MaxInt32 + 1, math.MinInt32 - 1, 1 << 32} {
		for _, emit := range []operation{
			advance(int(v)),
			addJump(int(v), kernel.Negative),
			func(e kernel.Emitter, _ operands) { e.Scale(0, 1, int(v)) },
			func(e kernel.Emitter, _ operands) { e.Broadcast(0, kernel.Mem{Disp: int(v)}, 4) },
			// Only the last piece is out of reach.
			func(e kernel.Emitter, _ operands) {
				e.Store(0, kernel.F32, kernel.Mem{Disp: math.MaxInt32 - 7}, kernel.F32, 3)
			},
		} {
			refusal{kernel.AVX2, 32, emit, "does not fit in 32 bits"}.check(t)
		}
	}
}

// tile emits a 6×16 float32 product, unrolled over depth steps of 20 instructions.
func tile(level kernel.Level, depth int) (kernel.Code, error) {
	const rows, b, a = 6, 12, 14
	e := x86.New(level, 32)
	for v := range kernel.Vec(2 * rows) {
		e.Constant(v, 0, 0)
	}
	for k := range depth {
		e.Load(b, kernel.F32, kernel.Mem{Base: kernel.RegB, Disp: 64 * k}, kernel.F32, 8)
		e.Load(b+1, kernel.F32, kernel.Mem{Base: kernel.RegB, Disp: 64*k + 32}, kernel.F32, 8)
		for i := range kernel.Vec(rows) {
			e.Broadcast(a+i%2, kernel.Mem{Base: kernel.RegA, Disp: 4 * (int(i)*depth + k)}, 4)
			for j := range kernel.Vec(2) {
				e.MulAdd(2*i+j, b+j, kernel.F32, kernel.Factor{Vec: a + i%2}, kernel.F32, 0)
			}
		}
	}
	for v := range kernel.Vec(2 * rows) {
		e.Store(v, kernel.F32, kernel.Mem{Base: kernel.RegC, Disp: 32 * int(v)}, kernel.F32, 8-int(v%2))
	}
	return e.Finish()
}

// Emitters are pooled, so nothing may carry over from a kernel or a failure.
func TestReuse(t *testing.T) {
	want, err := tile(kernel.AVX512, 4)
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i, r := range refusals {
				r.check(t)
				if _, err := tile(kernel.AVX2, i); err != nil {
					t.Error(err)
				}
				if got, err := tile(kernel.AVX512, 4); err != nil || !bytes.Equal(got.Bytes, want.Bytes) {
					t.Errorf("got %x and error %v, want %x", got.Bytes, err, want.Bytes)
				}
			}
		})
	}
	wg.Wait()
}

func BenchmarkKernelOf450Instructions(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := tile(kernel.AVX2, 20); err != nil {
			b.Fatal(err)
		}
	}
}
