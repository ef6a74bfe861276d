package ref

import (
	"math"
	"testing"

	"github.com/x448/float16"
)

func expectRounding[T Element](t *testing.T, table map[float64]T) {
	t.Helper()
	for x, want := range table {
		if got := Convert[T](x); got != want {
			t.Errorf("Convert[%T](%g) = %#v, want %#v", want, x, got, want)
		}
	}
}

func TestRounding(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	expectRounding(t, map[float64]BF16{
		0: 0, 1: 0x3F80, -2: 0xC000, 257: 0x4380, 259: 0x4382, 257.001: 0x4381,
		0x1p-126: 0x0080, -0x1p-127: 0x8000, math.MaxFloat32: 0x7F80, -inf: 0xFF80, nan: 0x7FC0,
		float64(math.Float32frombits(0x3E89CCD5)): 0x3E8A,
	})
	expectRounding(t, map[float64]F16{
		0: 0, 1: 0x3C00, -2: 0xC000, 2049: 0x6800, 2051: 0x6802, 65519: 0x7BFF, 65520: 0x7C00,
		0x1p-24: 1, 0x1p-25: 0, 0x3p-25: 2, 0x7FFp-25: 0x0400, inf: 0x7C00, nan: 0x7E00,
	})
	expectRounding(t, map[float64]int8{2.5: 2, 3.5: 4, -200: -128, inf: 127, nan: 0})
	expectRounding(t, map[float64]uint8{-1: 0, 254.5: 254, 300: 255})
	expectRounding(t, map[float64]int32{-7: -7, 1e10: math.MaxInt32})
}

func TestEveryHalf(t *testing.T) {
	same := func(x, y float32) bool {
		return math.Float32bits(x) == math.Float32bits(y) || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	}
	for bits := range uint32(1 << 16) {
		if got, want := Convert[float32](BF16(bits)), math.Float32frombits(bits<<16); !same(got, want) {
			t.Fatalf("BF16(%#x) is %g, want %g", bits, got, want)
		}
		want := float16.Frombits(uint16(bits)).Float32()
		if got := Convert[float32](F16(bits)); !same(got, want) {
			t.Fatalf("F16(%#x) is %g, want %g", bits, got, want)
		}
		if got := Convert[F16](want); got != F16(bits) && !math.IsNaN(float64(want)) {
			t.Fatalf("%g narrows to %#x, want %#x", want, got, bits)
		}
	}
}
