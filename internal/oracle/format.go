package oracle

import (
	"math"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
)

// traits is what choosing and judging values needs to know of an element type.
type traits struct {
	parts   int // real numbers in an element
	integer bool
	// Exact data is drawn from the integers from lowest to highest.
	lowest, highest float64
	// tiny is a power of two whose product with Exact data is subnormal.
	tiny float64
}

// format adds the conversions to and from complex128, which holds any element.
type format[T jitgemm.Element] struct {
	traits
	encode func(complex128) T
	decode func(T) complex128
	// poison spoils any sum that it enters. In floating point it is a signalling
	// NaN, so that even adding zero to it changes its bits.
	poison T
}

func formatOf[T interface {
	jitgemm.Element
	ref.Element
}](t traits, poison T) format[T] {
	return format[T]{t, ref.Convert[T, complex128], ref.Convert[complex128, T], poison}
}

// halfFormat converts with ref's type R, not with the code under test.
func halfFormat[T jitgemm.BF16 | jitgemm.F16, R ref.BF16 | ref.F16](tiny float64, poison T) format[T] {
	return format[T]{
		traits: floating(1, tiny),
		encode: func(z complex128) T { return T(ref.Convert[R](z)) },
		decode: func(v T) complex128 { return ref.Convert[complex128](R(v)) },
		poison: poison,
	}
}

func floating(parts int, tiny float64) traits {
	return traits{parts: parts, lowest: -4, highest: 4, tiny: tiny}
}

func integral(lowest, highest float64) traits {
	return traits{parts: 1, integer: true, lowest: lowest, highest: highest, tiny: 1}
}

var (
	nan32 = math.Float32frombits(0x7FA5_A5A5)
	nan64 = math.Float64frombits(0x7FF5_A5A5_A5A5_A5A5)

	f32  = formatOf(floating(1, 0x1p-140), nan32)
	f64  = formatOf(floating(1, 0x1p-1065), nan64)
	c64  = formatOf(floating(2, f32.tiny), complex(nan32, nan32))
	c128 = formatOf(floating(2, f64.tiny), complex(nan64, nan64))
	s8   = formatOf(integral(math.MinInt8, math.MaxInt8), int8(0x5B))
	u8   = formatOf(integral(0, math.MaxUint8), uint8(0xA7))
	s32  = formatOf(integral(math.MinInt32, math.MaxInt32), int32(0x5B5B_5B5B))
	f16  = halfFormat[jitgemm.F16, ref.F16](0x1p-24, 0x7DA5)
	bf16 = halfFormat[jitgemm.BF16, ref.BF16](0x1p-130, 0x7FA5)

	// bf16Factor truncates, since rounding to BF16 never gives a subnormal.
	bf16Factor = format[jitgemm.BF16]{
		traits: bf16.traits,
		encode: func(z complex128) jitgemm.BF16 { return jitgemm.BF16(math.Float32bits(float32(real(z))) >> 16) },
		decode: bf16.decode,
		poison: bf16.poison,
	}
)

// round returns z as it would be after a store to T.
func (f *format[T]) round(z complex128) complex128 { return f.decode(f.encode(z)) }
