package x86

import (
	"math"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// general maps a kernel.Reg to its register. The first five are where the
// trampoline puts the arguments. SP and BP stay as they are, for tracebacks.
// R12 and R13 come last, because as a base they can cost another byte.
var general = [...]int{
	asm.REG_DI, asm.REG_SI, asm.REG_DX, asm.REG_CX, asm.REG_R8,
	asm.REG_AX, asm.REG_BX, asm.REG_R9, asm.REG_R10, asm.REG_R11,
	asm.REG_R14, asm.REG_R15, asm.REG_R13, asm.REG_R12,
}

// How many vector registers each encoding can name.
const (
	vexVectors  = 16
	evexVectors = 32
)

// operand is an obj.Addr packed in a word, so that it stays in a register. From
// the lowest byte up it has a kind, a register, an index and a scale, then a
// 32-bit value. Registers count from obj.RBaseAMD64.
type operand uint64

// The kinds of operand.
const (
	absent     operand = iota
	inRegister         // the register
	inMemory           // at register + index·scale + value
	inPool             // at a RIP-relative address, which link fills in
	immediate          // the value
)

func (o operand) kind() operand { return o & 0xff }
func (o operand) reg() int16    { return obj.RBaseAMD64 + int16(o>>8&0xff) }
func (o operand) index() int16  { return obj.RBaseAMD64 + int16(o>>16&0xff) }
func (o operand) scale() int16  { return int16(o >> 24 & 0xff) }
func (o operand) value() int32  { return int32(o >> 32) }

func (o operand) withKind(kind operand) operand { return o&^0xff | kind }
func (o operand) withValue(v int32) operand     { return o&(1<<32-1) | operand(v)<<32 }

func (o operand) withIndex(index operand, scale uint8) operand {
	return o | index&0xff00<<8 | operand(scale)<<24
}

func (o operand) addr() obj.Addr {
	switch o.kind() {
	case inRegister:
		return obj.Addr{Type: obj.TYPE_REG, Reg: o.reg()}
	case inMemory:
		a := obj.Addr{Type: obj.TYPE_MEM, Reg: o.reg(), Offset: int64(o.value())}
		if o.scale() != 0 {
			a.Index, a.Scale = o.index(), o.scale()
		}
		return a
	case inPool:
		return obj.Addr{Type: obj.TYPE_MEM, Name: obj.NAME_STATIC, Sym: &poolSymbol}
	case immediate:
		return obj.Addr{Type: obj.TYPE_CONST, Offset: int64(o.value())}
	default:
		return obj.Addr{}
	}
}

// poolSymbol is never resolved: naming it gets the RIP-relative encoding.
var poolSymbol obj.LSym

func named(reg int) operand { return inRegister | operand(reg-obj.RBaseAMD64)<<8 }

func opmask(k int) operand { return named(asm.REG_K0 + k) }

// imm is an immediate that is known to fit.
func imm(v int) operand { return immediate.withValue(int32(v)) }

// int32 narrows v. golang-asm would take 2³¹ for −2³¹ without complaint.
func (e *emitter) int32(what string, v int) int32 {
	if v < math.MinInt32 || v > math.MaxInt32 {
		e.failf("%s %d does not fit in 32 bits", what, v)
	}
	return int32(v)
}

func (e *emitter) immediate(v int) operand {
	return immediate.withValue(e.int32("immediate", v))
}

func (e *emitter) reg(r kernel.Reg) operand {
	if int(r) >= len(general) {
		e.failf("there is no general register %d: the last is %d", r, len(general)-1)
		return absent
	}
	return named(general[r])
}

func (e *emitter) mem(m kernel.Mem) operand {
	o := e.reg(m.Base).withKind(inMemory).withValue(e.int32("displacement", m.Disp))
	switch m.Scale {
	case 0:
	case 1, 2, 4, 8:
		o = o.withIndex(e.reg(m.Index), m.Scale)
	default:
		e.failf("scale %d must be 0, 1, 2, 4 or 8", m.Scale)
	}
	return o
}

// vec is the whole of v.
func (e *emitter) vec(v kernel.Vec) operand { return e.low(v, e.width) }

// low is the narrowest register that covers the first bytes of v. An
// instruction that writes to it zeroes the rest of v.
func (e *emitter) low(v kernel.Vec, bytes int) operand {
	if v >= vexVectors && (v >= evexVectors || !e.hasAVX512()) {
		e.failf("there is no vector register %d", v)
	}
	if bytes <= xmm {
		return named(asm.REG_X0 + int(v))
	}
	e.dirty = true
	if bytes <= ymm {
		return named(asm.REG_Y0 + int(v))
	}
	return named(asm.REG_Z0 + int(v))
}

// fillsRegister reports whether some vector register has exactly that size.
func fillsRegister(bytes int) bool { return bytes == xmm || bytes == ymm || bytes == zmm }
