package fuzz

import (
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/ref"
)

type convertible interface {
	float32 | jitgemm.BF16 | jitgemm.F16
}

// valueOf widens with ref, and says whether a NaN is quiet.
func valueOf[T convertible](x T) (value float64, quiet bool) {
	switch x := any(x).(type) {
	case jitgemm.BF16:
		return ref.Convert[float64](ref.BF16(x)), x&0x40 != 0
	case jitgemm.F16:
		return ref.Convert[float64](ref.F16(x)), x&0x200 != 0
	}
	return float64(x), math.Float32bits(float32(x))&0x400000 != 0
}

func sameValue[T convertible](got, want T) bool {
	x, quiet := valueOf(got)
	y, wantQuiet := valueOf(want)
	return math.Float64bits(x) == math.Float64bits(y) || bothNaN(x, y) && (quiet || !wantQuiet)
}

// checkConvert compares Convert with a scalar function, against each guard page.
func checkConvert[To, From convertible](t *testing.T, level jitgemm.Level, values []From, scalar func(From) To) {
	t.Helper()
	for _, side := range []guard.Side{guard.End, guard.Start} {
		src, dst := guard.Slice[From](t, len(values), side), guard.Slice[To](t, len(values), side)
		copy(src, values)
		must(t, jitgemm.Convert(dst, src, jitgemm.MaxLevel(level)))
		for i, x := range values {
			if want := scalar(x); !sameValue(dst[i], want) {
				t.Fatalf("element %d of %d, %#v, became %#v, want %#v", i, len(values), x, dst[i], want)
			}
		}
	}
}

// everyHalf returns all 65,536 bit patterns, or with -short a spread of them.
func everyHalf[T jitgemm.BF16 | jitgemm.F16]() (all []T) {
	step := 1
	if testing.Short() {
		step = 61
	}
	for bits := 0; bits < 1<<16; bits += step {
		all = append(all, T(bits))
	}
	return all
}

// nearHalves returns each value, and the float32s on either side of the tie
// above it; with ties, that too.
func nearHalves[T jitgemm.BF16 | jitgemm.F16](ties bool) (near []float32) {
	for _, h := range everyHalf[T]() {
		x, _ := valueOf(h)
		next, _ := valueOf(h + 1)
		if before, _ := valueOf(h - 1); math.IsInf(next, 0) {
			next = 2*x - before
		}
		tie := math.Float32bits(float32((x + next) / 2))
		near = append(near, float32(x), math.Float32frombits(tie-1), math.Float32frombits(tie+1))
		if ties {
			near = append(near, math.Float32frombits(tie))
		}
	}
	const lowPayload = 0x7f800001
	return append(near, math.Float32frombits(lowPayload), math.MaxFloat32, -math.SmallestNonzeroFloat32)
}

func refBF16(x float32) jitgemm.BF16 { return jitgemm.BF16(ref.Convert[ref.BF16](x)) }
func refF16(x float32) jitgemm.F16   { return jitgemm.F16(ref.Convert[ref.F16](x)) }

func TestScalarHalves(t *testing.T) {
	checkScalars(t, jitgemm.ToBF16, refBF16, jitgemm.BF16.Float32)
	checkScalars(t, jitgemm.ToF16, refF16, jitgemm.F16.Float32)
}

func checkScalars[T jitgemm.BF16 | jitgemm.F16](t *testing.T, narrow, want func(float32) T, widen func(T) float32) {
	t.Helper()
	for _, h := range everyHalf[T]() {
		value, _ := valueOf(h)
		if got := float64(widen(h)); math.Float64bits(got) != math.Float64bits(value) && !bothNaN(got, value) {
			t.Fatalf("%#v is %v, want %v", h, got, value)
		}
	}
	for _, x := range nearHalves[T](true) {
		if got := narrow(x); !sameValue(got, want(x)) {
			t.Fatalf("%x became %#v, want %#v", x, got, want(x))
		}
	}
}

func TestConvertEveryHalf(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		checkConvert(t, level, everyHalf[jitgemm.BF16](), jitgemm.BF16.Float32)
		checkConvert(t, level, everyHalf[jitgemm.F16](), jitgemm.F16.Float32)
		checkConvert(t, level, nearHalves[jitgemm.BF16](true), refBF16)
		checkConvert(t, level, nearHalves[jitgemm.F16](testlevel.RoundsF16Ties(t)), refF16)
		checkConvert(t, level, everyHalf[jitgemm.F16](), func(h jitgemm.F16) jitgemm.BF16 { return refBF16(h.Float32()) })
		checkConvert(t, level, everyHalf[jitgemm.BF16](), func(h jitgemm.BF16) jitgemm.BF16 { return h })
	})
}

func TestConvertEveryLength(t *testing.T) {
	values := normals(70, 1)
	halves := make([]jitgemm.F16, len(values))
	for i, x := range values {
		halves[i] = refF16(x)
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for n := range values {
			if !testing.Short() || n%5 == 0 {
				checkConvert(t, level, values[:n], refBF16)
				checkConvert(t, level, halves[:n], jitgemm.F16.Float32)
			}
		}
		longer := slices.Repeat([]float32{7}, 5)
		must(t, jitgemm.Convert(longer, halves[:3], jitgemm.MaxLevel(level)))
		if longer[3] != 7 {
			t.Errorf("the element after the last became %v", longer[3])
		}
	})
}
