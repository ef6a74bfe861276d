//go:build !jitgemm_nojit

package jit

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Bit patterns of float32.
const (
	magnitudeBits = 0x7fffffff
	infinityBits  = 0x7f800000
	smallestBits  = 0x00800000 // the smallest normal number
	quietBit      = 0x00400000
)

// load reads n elements of type stored into v, as type lane. It needs no other register.
func (g *generator) load(v kernel.Vec, lane kernel.Type, at kernel.Mem, stored kernel.Type, n int) {
	switch {
	case stored == kernel.BF16:
		g.Load(v, kernel.I32, at, kernel.U16, n)
		g.Unary(kernel.ShiftLeft, v, v, 16)
	case stored.IsInteger() && !lane.IsInteger():
		g.Load(v, kernel.I32, at, stored, n)
		g.Unary(kernel.IntToFloat, v, v, 0)
	default:
		g.Load(v, lane, at, stored, n)
	}
}

// operand is load for a factor that is used once: it stays in memory if the
// multiply can read it there.
func (g *generator) operand(v kernel.Vec, lane kernel.Type, at kernel.Mem, stored kernel.Type, n int) kernel.Factor {
	if g.target.FromMemory && stored == lane && !lane.IsInteger() && n == g.lanes {
		return kernel.Factor{Place: kernel.InMemory, Mem: at}
	}
	g.load(v, lane, at, stored, n)
	return kernel.Factor{Vec: v}
}

// store writes n lanes of v as type stored, rounding to nearest even and
// saturating. It may destroy v. Integer lanes must already be in range.
func (g *generator) store(v kernel.Vec, lane kernel.Type, at kernel.Mem, stored kernel.Type, n int) {
	switch {
	case stored == kernel.BF16:
		g.roundToBF16(v)
		lane, stored = kernel.I32, kernel.U16
	case stored.Size() == 1 && !lane.IsInteger():
		g.roundToByte(v, stored)
		lane = kernel.I32
	}
	g.Store(v, lane, at, stored, n)
}

// maskAbove sets the lanes of mask to all ones where the magnitude of x has a
// bit pattern above limit, and to zero elsewhere.
func (g *generator) maskAbove(mask, x kernel.Vec, limit uint32) {
	defer g.restore(g.free)
	k := g.vec()
	g.Binary(kernel.And, kernel.I32, mask, x, g.fill(k, magnitudeBits))
	g.Binary(kernel.Sub, kernel.I32, mask, g.fill(k, limit), mask)
	g.Unary(kernel.ShiftRightSigned, mask, mask, 31)
}

// roundToBF16 leaves the BF16 of each lane in its low half.
func (g *generator) roundToBF16(v kernel.Vec) {
	defer g.restore(g.free)
	mask, bias := g.vec(), g.vec()

	// A subnormal keeps only its sign.
	g.maskAbove(mask, v, smallestBits-1)
	g.Binary(kernel.Or, kernel.I32, mask, mask, g.fill(bias, 1<<31))
	g.Binary(kernel.And, kernel.I32, v, v, mask)

	// Adding just under a half, and the lowest bit kept, rounds to even. A NaN
	// is made quiet instead, lest it carry or be cut to an infinity.
	g.maskAbove(mask, v, infinityBits)
	k := g.vec()
	g.Unary(kernel.ShiftLeft, bias, v, 15)
	g.Unary(kernel.ShiftRight, bias, bias, 31)
	g.Binary(kernel.Add, kernel.I32, bias, bias, g.fill(k, 0x7fff))
	g.Binary(kernel.AndNot, kernel.I32, bias, bias, mask)
	g.Binary(kernel.Add, kernel.I32, v, v, bias)
	g.Binary(kernel.And, kernel.I32, mask, mask, g.fill(k, quietBit))
	g.Binary(kernel.Or, kernel.I32, v, v, mask)
	g.Unary(kernel.ShiftRight, v, v, 16)
}

// roundToByte leaves an integer within the range of t, I8 or U8, in each lane. NaN gives 0.
func (g *generator) roundToByte(v kernel.Vec, t kernel.Type) {
	defer g.restore(g.free)
	low, high := float32(0), float32(math.MaxUint8)
	if t == kernel.I8 {
		low, high = math.MinInt8, math.MaxInt8
	}
	k := g.vec()
	g.maskAbove(k, v, infinityBits)
	g.Binary(kernel.AndNot, kernel.I32, v, v, k)
	g.clamp(v, low, high)
	g.Unary(kernel.FloatToInt, v, v, 0)
}
