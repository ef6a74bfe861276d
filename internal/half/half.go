// Package half converts between float32 and the bits of the two 16-bit formats.
// Narrowing rounds to nearest even. Infinities stay, and a NaN comes out quiet.
package half

import (
	"math"

	"github.com/x448/float16"
)

// The fields of a float32.
const (
	signBit  = 1 << 31
	exponent = 0xff << 23
	quietBit = 1 << 22
)

// FromF16 returns the value of an IEEE binary16.
func FromF16(bits uint16) float32 { return float16.Frombits(bits).Float32() }

// ToF16 rounds x to an IEEE binary16, keeping subnormals.
func ToF16(x float32) uint16 { return float16.Fromfloat32(x).Bits() }

// FromBF16 returns the value of a bfloat16, which is the top half of a float32.
// It keeps every bit, as the shift in a kernel does, even of a signalling NaN.
func FromBF16(bits uint16) float32 { return math.Float32frombits(uint32(bits) << 16) }

// ToBF16 rounds x to a bfloat16. A subnormal becomes a zero of the same sign,
// as it does in VCVTNEPS2BF16.
func ToBF16(x float32) uint16 {
	bits := math.Float32bits(x)
	switch {
	case bits&^signBit > exponent:
		// Without this, a NaN whose payload is all in the low half would be infinite.
		bits |= quietBit
	case bits&exponent == 0:
		bits &= signBit
	default:
		bits += 0x7fff + bits>>16&1
	}
	return uint16(bits >> 16)
}
