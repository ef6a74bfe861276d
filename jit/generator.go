//go:build !jitgemm_nojit

package jit

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// generator emits one kernel.
type generator struct {
	kernel.Emitter
	spec   kernel.Spec
	target kernel.Target

	lane  kernel.Type // of a sum; a complex sum takes two lanes
	lanes int         // in a vector
	parts int         // lanes in one element of C

	a, b, c matrix
	free    registers
	notes   bool
	err     error
}

// registers is a set of general and vector registers, one bit for each.
type registers struct {
	general, vector uint64
}

func newGenerator(e kernel.Emitter, target kernel.Target, spec kernel.Spec, notes bool) *generator {
	acc := spec.Arithmetic.Acc
	g := &generator{
		Emitter: e, spec: spec, target: target, notes: notes,
		lane:  acc.Real(),
		lanes: int(spec.Width) / acc.Real().Size(),
		parts: acc.Parts(),
		free:  registers{general: 1<<target.Registers - 1, vector: 1<<target.Vectors - 1},
	}
	operand := func(m kernel.Matrix, base kernel.Reg, ld int32, arg uintptr) matrix {
		return matrix{Matrix: m, base: kernel.Mem{Base: base}, ld: bakedOr(ld, arg), panel: int(spec.Panel)}
	}
	g.a = operand(spec.A, kernel.RegA, spec.LDA, argLDA)
	g.b = operand(spec.B, kernel.RegB, spec.LDB, argLDB)
	g.c = operand(spec.C, kernel.RegC, spec.LDC, argLDC)

	g.free.general &^= 1<<kernel.RegStage - 1
	if spec.Staged {
		g.free.general &^= 1 << kernel.RegStage
	}
	return g
}

var (
	errRegisters = errors.New("the tile needs more registers than the level has")
	errStage     = errors.New("the strip of B does not fit on the stack")
	errAction    = errors.New("unknown step in the epilogue")
)

// fail remembers the first error. Generation carries on, and its result is dropped.
func (g *generator) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// restore frees the registers taken since g.free had the given value. A
// function scopes its registers with: defer g.restore(g.free).
func (g *generator) restore(free registers) { g.free = free }

func (g *generator) take(set *uint64, n int) uint8 {
	if *set == 0 {
		g.fail(errRegisters)
		return 0
	}
	*set &^= 1 << n
	return uint8(n)
}

func (g *generator) reg() kernel.Reg {
	return kernel.Reg(g.take(&g.free.general, bits.TrailingZeros64(g.free.general)))
}

// vec takes the lowest free vector: some by-lane multiplies reach only those.
func (g *generator) vec() kernel.Vec {
	return kernel.Vec(g.take(&g.free.vector, bits.TrailingZeros64(g.free.vector)))
}

// sumVec takes the highest free vector, leaving the low ones to the operands.
func (g *generator) sumVec() kernel.Vec {
	return kernel.Vec(g.take(&g.free.vector, bits.Len64(g.free.vector)-1))
}

func (g *generator) vecs(n int) []kernel.Vec {
	vs := make([]kernel.Vec, n)
	for i := range vs {
		vs[i] = g.vec()
	}
	return vs
}

func (g *generator) freeVecs() int { return bits.OnesCount64(g.free.vector) }

func (g *generator) release(v kernel.Vec) { g.free.vector |= 1 << v }

// note comments on the next instruction.
func (g *generator) note(format string, numbers ...int) {
	if !g.notes {
		return
	}
	args := make([]any, len(numbers))
	for i, n := range numbers {
		args[i] = n
	}
	g.Note(fmt.Sprintf(format, args...))
}

// fill sets every 32-bit lane of v to pattern, and returns v.
func (g *generator) fill(v kernel.Vec, pattern uint32) kernel.Vec {
	pair := uint64(pattern)<<32 | uint64(pattern)
	g.Constant(v, pair, pair)
	return v
}

// float sets every lane of v to x, and returns v.
func (g *generator) float(v kernel.Vec, x float32) kernel.Vec {
	return g.fill(v, math.Float32bits(x))
}

// signs sets v to the mask whose XOR negates the chosen parts of complex
// numbers, and returns v.
func (g *generator) signs(v kernel.Vec, re, im bool) kernel.Vec {
	var low, high uint64
	if re {
		low = 1 << 63
	}
	if im {
		high = 1 << 63
	}
	if g.lane == kernel.F32 {
		low = low>>32 | high
		high = low
	}
	g.Constant(v, low, high)
	return v
}

// fma adds x·y to acc in floating point.
func (g *generator) fma(acc, x, y kernel.Vec) {
	t := g.lane
	if t == kernel.I32 {
		t = kernel.F32 // integer sums have become floats by the time they are scaled
	}
	g.MulAdd(acc, x, t, kernel.Factor{Vec: y}, t, 0)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
