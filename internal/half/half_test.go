package half

import (
	"math"
	"testing"
)

type format struct {
	name         string
	fractionBits int
	widen        func(uint16) float32
	narrow       func(float32) uint16
	flushes      bool // narrowing turns subnormals into zeros
}

var formats = []format{
	{"F16", 10, FromF16, ToF16, false},
	{"BF16", 7, FromBF16, ToBF16, true},
}

func (f format) infinity() uint16 { return 0x7fff &^ (1<<f.fractionBits - 1) }

// magnitude decodes the bits of a positive number. It reads infinity as the
// power of two after the largest number, as rounding does.
func (f format) magnitude(bits uint16) float64 {
	exponent, fraction := int(bits>>f.fractionBits), int(bits&(1<<f.fractionBits-1))
	if exponent > 0 {
		fraction += 1 << f.fractionBits
	}
	bias := 1<<(14-f.fractionBits) - 1
	return math.Ldexp(float64(fraction), max(exponent, 1)-bias-f.fractionBits)
}

func TestEveryValueWidens(t *testing.T) {
	for _, f := range formats {
		for i := range 1 << 16 {
			bits, size := uint16(i), uint16(i)&0x7fff
			got, want := float64(f.widen(bits)), f.magnitude(size)
			if size == f.infinity() {
				want = math.Inf(1)
			}
			if bits != size {
				want = -want
			}
			if size > f.infinity() {
				if !math.IsNaN(got) {
					t.Fatalf("%s %#04x widens to %g, want NaN", f.name, bits, got)
				}
			} else if math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s %#04x widens to %g, want %g", f.name, bits, got, want)
			}
		}
	}
}

// Every number, every tie, and the float32 on each side of every tie.
func TestNarrowingRoundsToNearestEven(t *testing.T) {
	for _, f := range formats {
		check := func(x float32, want uint16) {
			if f.flushes && x < 0x1p-126 {
				want = 0
			}
			if plus, minus := f.narrow(x), f.narrow(-x); plus != want || minus != want|0x8000 {
				t.Fatalf("%s: ±%x narrows to %#04x and %#04x, want ±%#04x", f.name, x, plus, minus, want)
			}
		}
		infinity := float32(math.Inf(1))
		for bits := range f.infinity() {
			tie := float32((f.magnitude(bits) + f.magnitude(bits+1)) / 2)
			check(float32(f.magnitude(bits)), bits)
			check(math.Nextafter32(tie, 0), bits)
			check(tie, bits+bits&1)
			check(math.Nextafter32(tie, infinity), bits+1)
		}
		check(math.MaxFloat32, f.infinity())
		check(infinity, f.infinity())
	}
	if got := ToBF16(math.Float32frombits(0x3e89ccd5)); got != 0x3e8a {
		t.Errorf("0x3e89ccd5 narrows to BF16 %#04x, want 0x3e8a", got)
	}
}

func TestNaNsNarrowToQuietNaNs(t *testing.T) {
	for _, f := range formats {
		quiet := f.infinity() | 1<<(f.fractionBits-1)
		for _, nan := range []uint32{0x7f800001, 0xff800001, 0x7f80ffff, 0x7fa00000, 0x7fc00000, 0x7fffffff, 0xffffffff} {
			if got := f.narrow(math.Float32frombits(nan)); got&quiet != quiet {
				t.Errorf("%#08x narrows to %s %#04x, which is no quiet NaN", nan, f.name, got)
			}
		}
	}
}
