package jitgemm

import (
	"fmt"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/half"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// BF16 holds the bits of a bfloat16: the range of a float32, with 8 significant
// bits. BF16(1) is a bit pattern, and Go's operators work on the bits too. The
// number one is ToBF16(1).
type BF16 uint16

// F16 holds the bits of an IEEE 754 half-precision number: 11 significant bits,
// up to 65504. F16(1) is a bit pattern, and Go's operators work on the bits too.
// The number one is ToF16(1).
type F16 uint16

// ToBF16 rounds x to nearest even. A subnormal becomes a zero of the same sign,
// and a NaN stays one, and is quiet.
func ToBF16(x float32) BF16 { return BF16(half.ToBF16(x)) }

// ToF16 rounds x to nearest even, keeping subnormals. A NaN stays one, and is quiet.
func ToF16(x float32) F16 { return F16(half.ToF16(x)) }

// Float32 returns the value of x, exactly.
func (x BF16) Float32() float32 { return half.FromBF16(uint16(x)) }

// Float32 returns the value of x, exactly.
func (x F16) Float32() float32 { return half.FromF16(uint16(x)) }

// Format prints x as its float32 value prints, but for %#v, which gives the bits in Go syntax.
func (x BF16) Format(f fmt.State, verb rune) {
	formatHalf(f, verb, kernel.BF16, uint16(x), x.Float32())
}

// Format prints x as its float32 value prints, but for %#v, which gives the bits in Go syntax.
func (x F16) Format(f fmt.State, verb rune) { formatHalf(f, verb, kernel.F16, uint16(x), x.Float32()) }

func formatHalf(f fmt.State, verb rune, t kernel.Type, bits uint16, value float32) {
	if verb == 'v' && f.Flag('#') {
		fmt.Fprintf(f, "jitgemm.%v(%#04x)", t, bits)
		return
	}
	fmt.Fprintf(f, fmt.FormatString(f, verb), value)
}

// Convert sets the first len(src) elements of dst to those of src, with vector
// instructions. It rounds as ToBF16 and ToF16 do. The slices must not overlap.
func Convert[To, From float32 | BF16 | F16](dst []To, src []From, options ...Option) error {
	return convert(sliceOf(dst), sliceOf(src), typeOf[To](), typeOf[From](), options)
}

func convert(dst, src slice, to, from kernel.Type, options []Option) error {
	settings, err := engine.Resolve(options)
	if err != nil {
		return err
	}
	switch n := src.len; {
	case dst.len < n:
		return fmt.Errorf("jitgemm: len(dst) is %d, but must be at least len(src), which is %d", dst.len, n)
	case n > 0 && !extent.Apart(dst.data, n*to.Size(), src.data, n*from.Size()):
		return errShared("dst", "src")
	}
	copier, err := engine.NewCopier(settings.Machine, kernel.Matrix{Type: to}, kernel.Matrix{Type: from}, 1, src.len)
	if err == nil {
		copier.Run(kernel.Operand{Data: dst.data}, kernel.Operand{Data: src.data})
	}
	return err
}
