package jitgemm

import (
	"fmt"
	"math"

	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// check returns what is wrong with the epilogue for an m×n product, short of where its slices lie.
func (f *fusion) check(t types, m, n int) error {
	for x := range numFields {
		if f.has(x) {
			if err := checkField(x, f.slices[x].len, t, m, n); err != nil {
				return err
			}
		}
	}
	switch {
	case f.activation < NoActivation || f.activation > Tanh:
		return fmt.Errorf("jitgemm: Activation is %d, but must be NoActivation, ReLU, Clamp, GELU, SiLU, Sigmoid or Tanh", int(f.activation))
	case f.activation != NoActivation && t.c == kernel.I32:
		return errNeedsFloat("Activation")
	case f.activation == Clamp && !(f.min <= f.max):
		return fmt.Errorf("jitgemm: Min is %v and Max is %v, but they must be numbers with Min ≤ Max", f.min, f.max)
	case f.activation != Clamp && (f.min != 0 || f.max != 0):
		return fmt.Errorf("jitgemm: Min or Max is set, so Activation must be Clamp, but it is %v", f.activation)
	}
	return f.checkRequantizing(t.c)
}

func checkField(x field, length int, t types, m, n int) error {
	name, axis := fields[x].name, fields[x].axis
	switch {
	case x <= zeroBField && !t.a.IsInteger():
		return fmt.Errorf("jitgemm: %s is set for %v × %v, but zero points need both to be int8 or uint8", name, t.a, t.b)
	case x > zeroBField && axis != kernel.PerElement && t.c == kernel.I32:
		return errNeedsFloat(name)
	case axis == kernel.PerElement && t.c.Size() == 1:
		return fmt.Errorf("jitgemm: %s is set, but must be nil when C is %v: it has no scale of its own", name, t.c)
	case axis == kernel.PerRow && length != 1 && length != m:
		return fmt.Errorf("jitgemm: len(%s) is %d, but must be 1 or M, which is %d", name, length, m)
	case axis == kernel.PerColumn && length != 1 && length != n:
		return fmt.Errorf("jitgemm: len(%s) is %d, but must be 1 or N, which is %d", name, length, n)
	}
	return nil
}

func errNeedsFloat(name string) error {
	return fmt.Errorf("jitgemm: %s works in float32, so C must be %v, but it is int32", name, narrowed)
}

func (f *fusion) checkRequantizing(c kernel.Type) error {
	if c.Size() > 1 {
		if f.scaleC != 0 || f.zeroC != 0 {
			return fmt.Errorf("jitgemm: ScaleC or ZeroC is set, so C must be int8 or uint8, but it is %v", c)
		}
		return nil
	}
	if !(f.scaleC > 0 && f.scaleC <= math.MaxFloat32) {
		return fmt.Errorf("jitgemm: ScaleC is %v, but must be positive and finite when C is %v", f.scaleC, c)
	}
	if low, high := rangeOf(c); f.zeroC < low || f.zeroC > high {
		return fmt.Errorf("jitgemm: ZeroC is %d, but must be from %d to %d when C is %v", f.zeroC, low, high, c)
	}
	return nil
}

// rangeOf returns the least and greatest values of an 8-bit type.
func rangeOf(t kernel.Type) (low, high int32) {
	if t == kernel.I8 {
		return math.MinInt8, math.MaxInt8
	}
	return 0, math.MaxUint8
}

// checkMemory returns what is wrong with the slices, given the matrices in c.
func (f *fusion) checkMemory(c *series) error {
	for x, s := range &f.slices {
		if s.data == nil {
			continue
		}
		name, bytes := fields[x].name, s.len*vectorElement
		if fields[x].axis != kernel.PerElement {
			if single(s, &operand{bytes: bytes, Extent: extent.Extent{Lines: 1, Width: bytes}}).meets(c) {
				return errShared(name, "c")
			}
			continue
		}
		if s.len < c.elements {
			return fmt.Errorf("%w, like that of c", errShort(name, s, c.elements))
		}
		matrices := *c
		if matrices.slice = s; s.data != c.data && matrices.meets(c) {
			return fmt.Errorf("jitgemm: %s shares elements with c, but must be c itself or not overlap it", name)
		}
	}
	return nil
}
