package fuzz

import (
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// checkSum checks that the dot product of a and b is want. It tries it as each
// element of products of several shapes, so that every strategy computes it.
func checkSum[A, B, C jitgemm.Element](t *testing.T, a []A, b []B, want C, same func(got, want C) bool) {
	t.Helper()
	k := len(a)
	shapes := []jitgemm.Shape{{M: 1, N: 1}, {M: 2, N: 3, TransB: jitgemm.Trans}, {M: 2, N: 67}, {M: 19, N: 35}}
	for _, s := range shapes {
		if s.K = k; s.M*s.N*s.K > maxTerms/8 {
			continue
		}
		as, bs := slices.Repeat(a, s.M), slices.Repeat(b, s.N)
		if s.TransB == jitgemm.NoTrans {
			for i := range bs {
				bs[i] = b[i/s.N]
			}
		}
		for _, level := range testlevel.Levels(t) {
			for _, r := range routes(level, 0, 2) {
				if !r.shared {
					_, err := jitgemm.NewMulPlan[A, B, C](s, r.options()...) // warms Mul
					must(t, err)
				}
				c := slices.Repeat([]C{1}, s.M*s.N)
				must(t, jitgemm.Mul(s, as, bs, c, r.options()...))
				if i := slices.IndexFunc(c, func(got C) bool { return !same(got, want) }); i >= 0 {
					t.Fatalf("%T × %T, %+v on %v: element %d is %#v, want %#v", a, b, s, r, i, c[i], want)
				}
			}
		}
	}
}

func equal[T jitgemm.Element](got, want T) bool { return got == want }

func bothNaN[T float32 | float64](got, want T) bool {
	return math.IsNaN(float64(got)) && math.IsNaN(float64(want))
}

func TestIntegersAreExact(t *testing.T) {
	t.Run("no 16-bit saturation", func(t *testing.T) {
		checkSum(t, []uint8{255, 255}, []int8{127, 127}, int32(64770), equal)
		checkSum(t, []int8{-128, -128}, []uint8{255, 255}, int32(-65280), equal)
		checkSum(t, []int8{-128, -128}, []int8{-128, -128}, int32(32768), equal)
	})
	t.Run("no sign trick", func(t *testing.T) {
		checkSum(t, []int8{-128}, []int8{-1}, int32(128), equal)
		checkSum(t, []int8{-1}, []int8{-128}, int32(128), equal)
	})
	t.Run("wrapping", func(t *testing.T) {
		const k = 33026 // the least at which a sum can pass 2³¹
		bytes := slices.Repeat([]uint8{255}, k)
		checkSum(t, bytes, bytes, int32(255*255*k-1<<32), equal)
	})
}

func TestHalvesAreSummedInFloat32(t *testing.T) {
	const f16One, f16Max, f16Inf, negative = 0x3C00, 0x7BFF, 0x7C00, 0x8000
	ones := []jitgemm.F16{f16One, f16One, f16One}
	checkSum(t, []jitgemm.F16{f16Max, f16Max, f16Max}, ones, float32(3*65504), equal)
	checkSum(t, []jitgemm.F16{f16Max, f16Max, f16Max}, ones, jitgemm.F16(f16Inf), equal)
	checkSum(t, []jitgemm.F16{f16Max, f16Max, f16Max | negative}, ones, jitgemm.F16(f16Max), equal)

	// 1024 + 3 + 3 is nearest to 1032, but would stay 1024 if chunks of K were rounded.
	const bf16One, three, k = 0x3F80, 0x4040, 2*longestChunk + 1
	terms := make([]jitgemm.BF16, k)
	terms[0], terms[longestChunk], terms[k-1] = 0x4480, three, three
	checkSum(t, terms, slices.Repeat([]jitgemm.BF16{bf16One}, k), jitgemm.BF16(0x4481), equal)
}

func TestNarrowingToBF16(t *testing.T) {
	type terms = []jitgemm.BF16
	ones := terms{0x3F80, 0x3F80, 0x3F80}
	// These three add up to the float32 0x3E89CCD5, which truncation makes 0x3E89.
	pieces := terms{0x3E89, 0x3ACC, 0x36D5}
	checkSum(t, pieces, ones, math.Float32frombits(0x3E89CCD5), equal)
	checkSum(t, pieces, ones, jitgemm.BF16(0x3E8A), equal)
	// 257 and 259 are ties.
	checkSum(t, terms{0x4380, 0x3F80, 0}, ones, jitgemm.BF16(0x4380), equal)
	checkSum(t, terms{0x4381, 0x3F80, 0}, ones, jitgemm.BF16(0x4382), equal)
	// A subnormal becomes a zero of its sign.
	checkSum(t, terms{0x807F, 0, 0}, ones, jitgemm.BF16(0x8000), equal)
	for _, nan := range (terms{0x7F81, 0x7FFF, 0xFFFF}) {
		checkSum(t, terms{nan, 0, 0}, ones, 0, func(got, _ jitgemm.BF16) bool { return got&0x7FFF > 0x7F80 })
	}
}

func TestZeroDoesNotHideNaNOrInf(t *testing.T) {
	t.Run("f32", checkSpecials[float32])
	t.Run("f64", checkSpecials[float64])
}

func checkSpecials[T float32 | float64](t *testing.T) {
	nan, inf := T(math.NaN()), T(math.Inf(1))
	for _, special := range []T{nan, inf} {
		checkSum(t, []T{1, 0, 1}, []T{1, special, 1}, nan, bothNaN)
		checkSum(t, []T{1, 1, special}, []T{0, 0, 0}, nan, bothNaN)
	}
	// A kernel that pads K with zeros, or overlaps its last vector, would make this NaN.
	ones := slices.Repeat([]T{1}, 67)
	for _, at := range []int{0, 62, 66} {
		terms := slices.Clone(ones)
		terms[at] = inf
		checkSum(t, terms, terms, inf, equal)
	}
}

func TestSubnormalsAreKept(t *testing.T) {
	const least32, least64 = math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64
	checkSum(t, []float32{least32, 0x1p-100}, []float32{1, 0x1p-48}, float32(3*least32), equal)
	checkSum(t, []float64{least64, 0x1p-1000}, []float64{1, 0x1p-73}, float64(3*least64), equal)
	checkSum(t, []float32{1}, []jitgemm.BF16{1}, float32(0x1p-133), equal)
	checkSum(t, []float32{1}, []jitgemm.F16{1}, float32(0x1p-24), equal)
	checkSum(t, []jitgemm.F16{0x4200}, []jitgemm.F16{1}, jitgemm.F16(3), equal)
}
