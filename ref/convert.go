package ref

import "math"

// Sum is the set of types that arithmetic is done in.
type Sum interface {
	float32 | float64 | complex64 | complex128 | int32
}

// Element is the set of types that a matrix can hold.
type Element interface {
	Sum | int8 | uint8 | BF16 | F16
}

// BF16 holds the bits of a bfloat16 number.
type BF16 uint16

// F16 holds the bits of an IEEE 754 binary16 number.
type F16 uint16

// Convert returns the To that is nearest to v, with ties going to even.
// A real type drops the imaginary part. An integer type saturates, and turns
// NaN into 0. BF16 turns whatever is below its least normal number into a zero.
func Convert[To, From Element](v From) To { return narrow[To](widen(v)) }

// A type is known by what it loses: an integer a fraction, and a real number i.
func isInteger[T Element]() bool { return widen(narrow[T](0.5)) == 0 }
func isComplex[T Element]() bool { return widen(narrow[T](1i)) != 0 }

// widen returns v as a complex128, which holds every element exactly.
func widen[T Element](v T) (z complex128) {
	switch v := any(v).(type) {
	case float32:
		z = complex(float64(v), 0)
	case float64:
		z = complex(v, 0)
	case complex64:
		z = complex128(v)
	case complex128:
		z = v
	case int32:
		z = complex(float64(v), 0)
	case int8:
		z = complex(float64(v), 0)
	case uint8:
		z = complex(float64(v), 0)
	case BF16:
		z = complex(bfloat16.value(uint16(v)), 0)
	case F16:
		z = complex(binary16.value(uint16(v)), 0)
	}
	return z
}

func narrow[T Element](z complex128) (v T) {
	x := real(z)
	switch p := any(&v).(type) {
	case *float32:
		*p = float32(x)
	case *float64:
		*p = x
	case *complex64:
		*p = complex64(z)
	case *complex128:
		*p = z
	case *int32:
		*p = int32(saturate(x, math.MinInt32, math.MaxInt32))
	case *int8:
		*p = int8(saturate(x, math.MinInt8, math.MaxInt8))
	case *uint8:
		*p = uint8(saturate(x, 0, math.MaxUint8))
	case *BF16:
		if math.Abs(x) < 0x1p-126 {
			x = math.Copysign(0, x)
		}
		*p = BF16(bfloat16.nearest(x))
	case *F16:
		*p = F16(binary16.nearest(x))
	}
	return v
}

func saturate(x, lowest, highest float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return min(max(math.RoundToEven(x), lowest), highest)
}

// half is a 16-bit floating-point format: a sign, an exponent and a fraction.
type half struct {
	fractionBits, bias int
}

var (
	bfloat16 = half{fractionBits: 7, bias: 127}
	binary16 = half{fractionBits: 10, bias: 15}
)

const signBit = 1 << 15

func (h half) value(bits uint16) float64 {
	one := 1 << h.fractionBits
	exponent, fraction := int(bits&^signBit)/one, int(bits)%one
	var x float64
	switch {
	case exponent == 0:
		x = math.Ldexp(float64(fraction), 1-h.bias-h.fractionBits)
	case exponent <= 2*h.bias:
		x = math.Ldexp(float64(one+fraction), exponent-h.bias-h.fractionBits)
	case fraction == 0:
		x = math.Inf(1)
	default:
		return math.NaN()
	}
	if bits&signBit != 0 {
		return -x
	}
	return x
}

func (h half) nearest(x float64) uint16 {
	one := 1 << h.fractionBits
	infinity := (2*h.bias + 1) * one
	var bits int
	switch exponent := max(math.Ilogb(x), 1-h.bias); {
	case math.IsNaN(x):
		bits = infinity + one/2
	case exponent > h.bias:
		bits = infinity
	default:
		// The significand's leading one, and any carry out of it, add to the exponent.
		significand := math.RoundToEven(math.Ldexp(math.Abs(x), h.fractionBits-exponent))
		bits = (exponent+h.bias-1)*one + int(significand)
	}
	if math.Signbit(x) {
		bits |= signBit
	}
	return uint16(bits)
}
