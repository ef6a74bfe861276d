package portable

import (
	"math"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func TestCopyLayouts(t *testing.T) {
	testLayouts(t, kernel.U8, kernel.U8, func(v uint8) (uint8, uint8) { return v, v })
	testLayouts(t, kernel.F16, kernel.F16, func(v uint8) (uint16, uint16) { return 0x7c00 + uint16(v), 0x7c00 + uint16(v) })
	testLayouts(t, kernel.F32, kernel.F32, func(v uint8) (float32, float32) { return float32(v), float32(v) })
	testLayouts(t, kernel.F64, kernel.F64, func(v uint8) (float64, float64) { return float64(v), float64(v) })
	testLayouts(t, kernel.C128, kernel.C128, func(v uint8) (complex128, complex128) {
		return complex(1, float64(v)), complex(1, float64(v))
	})
	testLayouts(t, kernel.I8, kernel.I32, func(v uint8) (int8, int32) { return int8(v), int32(int8(v)) })
	testLayouts(t, kernel.F32, kernel.U8, func(v uint8) (float32, uint8) { return float32(v), v })
}

// testLayouts takes a function that makes an element of A and the element of C that it becomes.
func testLayouts[A, C any](t *testing.T, typeA, typeC kernel.Type, pair func(uint8) (A, C)) {
	const m, n = 3, blockLanes + Panel + 3
	for from := range kernel.Panels {
		for to := range kernel.Panels + 1 {
			spec := kernel.Spec{
				Form: kernel.Copy, Panel: Panel,
				A: kernel.Matrix{Type: typeA, Layout: from, Conj: true}, C: kernel.Matrix{Type: typeC, Layout: to},
			}
			a := newMatrix(t, spec.A, m, n, 1, func(i, j int) A { x, _ := pair(uint8(1 + i*n + j)); return x })
			want := newMatrix(t, spec.C, m, n, 2, func(i, j int) C { _, y := pair(uint8(1 + i*n + j)); return y })
			c := newMatrix(t, spec.C, m, n, 2, func(int, int) (zero C) { return zero })
			Run(&spec, pointer(a.data), nil, pointer(c.data), &kernel.Args{M: m, N: n, LDA: a.stride(), LDC: c.stride()})
			if bytesOf(c.data) != bytesOf(want.data) {
				t.Errorf("%+v to %+v:\n got %v\nwant %v", spec.A, spec.C, c.data, want.data)
			}
		}
	}
}

func TestCopyConverts(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	floats := []float32{0.5, 1.5, 2.5, -2.5, 127.5, -129, 0x1p31, inf, -inf, nan}
	converts(t, kernel.F32, floats, kernel.I8, []int8{0, 2, 2, -2, 127, -128, 127, 127, -128, 0})
	converts(t, kernel.F32, floats, kernel.U8, []uint8{0, 2, 2, 0, 128, 0, 255, 255, 0, 0})
	converts(t, kernel.F32, floats, kernel.I32, []int32{0, 2, 2, -2, 128, -129, math.MaxInt32, math.MaxInt32, math.MinInt32, 0})
	converts(t, kernel.I32, []int32{-70000, 5, 70000}, kernel.I16, []int16{-32768, 5, 32767})
	converts(t, kernel.I16, []int16{-1, 32767}, kernel.U16, []uint16{0, 32767})
	converts(t, kernel.U16, []uint16{65535}, kernel.F64, []float64{65535})
	converts(t, kernel.U8, []uint8{255, 3}, kernel.I8, []int8{127, 3})
	converts(t, kernel.I32, []int32{1<<24 + 1, 1<<24 + 3}, kernel.F32, []float32{1 << 24, 1<<24 + 4})
	converts(t, kernel.F16, []uint16{0x3c00, 0x0001, 0xfc00}, kernel.F32, []float32{1, 0x1p-24, -inf})
	converts(t, kernel.BF16, []uint16{0xc000, 0x0001}, kernel.F32, []float32{-2, 0x1p-133})
	converts(t, kernel.F32, []float32{0x1p-127, 1 + 0x1p-8, inf}, kernel.BF16, []uint16{0, 0x3f80, 0x7f80})
	// Rounded to float32 first, these would land on ties.
	converts(t, kernel.F64, []float64{1 + 0x1p-11 + 0x1p-40, -1 - 0x3p-11 + 0x1p-40}, kernel.F16, []uint16{0x3c01, 0xbc01})
	converts(t, kernel.F64, []float64{1e300, -1e-300}, kernel.BF16, []uint16{0x7f80, 0x8000})
}

func converts[A, C any](t *testing.T, typeA kernel.Type, a []A, typeC kernel.Type, want []C) {
	t.Helper()
	spec := kernel.Spec{Form: kernel.Copy, A: kernel.Matrix{Type: typeA}, C: kernel.Matrix{Type: typeC}}
	got := make([]C, len(a))
	Run(&spec, pointer(a), nil, pointer(got), &kernel.Args{M: 1, N: len(a)})
	if bytesOf(got) != bytesOf(want) {
		t.Errorf("%v %v to %v: got %v, want %v", typeA, a, typeC, got, want)
	}
}
