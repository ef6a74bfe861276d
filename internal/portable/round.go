package portable

import (
	"math"
	"unsafe"
)

// fma returns x·y + z with one rounding, for a floating-point T.
func fma[T lane](x, y, z T) T {
	if unsafe.Sizeof(x) == 8 {
		return T(math.FMA(float64(x), float64(y), float64(z)))
	}
	return T(fma32(float32(x), float32(y), float32(z)))
}

// fma32 returns x·y + z with one rounding. The product is exact in float64, but
// the sum may round onto a point halfway between two float32s, and would then
// round again, perhaps the wrong way. Rounding it to odd prevents that.
func fma32(x, y, z float32) float32 {
	// A halfway point has 25 significant bits at most, and so none of these.
	const lowBits = 1<<(53-25) - 1

	product, addend := float64(float64(x)*float64(y)), float64(z)
	sum := product + addend
	bits := math.Float64bits(sum)
	if bits&lowBits == 0 {
		// Knuth's two-sum gives what the addition lost, or NaN if it is not finite.
		part := sum - product
		lost := (product - (sum - part)) + (addend - part)
		if math.Abs(lost) > 0 {
			sum = math.Float64frombits(toOdd(bits, (lost > 0) == (sum > 0)))
		}
	}
	return float32(sum)
}

// narrowToOdd returns a float32 that rounds to any shorter format as x does.
func narrowToOdd(x float64) float32 {
	y := float32(x)
	if lost := math.Abs(x) - math.Abs(float64(y)); math.Abs(lost) > 0 {
		return math.Float32frombits(toOdd(math.Float32bits(y), lost > 0))
	}
	return y
}

// toOdd takes the bits of an inexact float, and whether the exact value is
// further from zero. Of the two floats around that value, it returns the odd
// one, whose last bit tells a later rounding that this is no tie.
func toOdd[B uint32 | uint64](bits B, exactIsFurther bool) B {
	if !exactIsFurther {
		bits--
	}
	return bits | 1
}

// saturate rounds x to the nearest integer from low to high, and NaN to 0.
func saturate(x, low, high float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return math.RoundToEven(min(max(x, low), high))
}
