package x86

import (
	"math"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// register is golang-asm's number for a register, less obj.RBaseAMD64.
type register uint8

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

type operandKind uint8

const (
	absent     operandKind = iota
	inRegister             // reg
	inMemory               // at reg + index·scale + value
	inPool                 // at a RIP-relative address, which link fills in
	immediate              // value
)

// operand is an obj.Addr in eight bytes, cheap to copy, hash and compare.
type operand struct {
	kind       operandKind
	reg, index register
	scale      uint8
	value      int32
}

func (o operand) addr() obj.Addr {
	a := obj.Addr{Offset: int64(o.value)}
	switch o.kind {
	case absent:
	case inRegister:
		a.Type, a.Reg = obj.TYPE_REG, obj.RBaseAMD64+int16(o.reg)
	case inMemory:
		a.Type, a.Reg = obj.TYPE_MEM, obj.RBaseAMD64+int16(o.reg)
		if o.scale != 0 {
			a.Index, a.Scale = obj.RBaseAMD64+int16(o.index), int16(o.scale)
		}
	case inPool:
		a.Type, a.Name, a.Sym = obj.TYPE_MEM, obj.NAME_STATIC, &poolSymbol
	case immediate:
		a.Type = obj.TYPE_CONST
	}
	return a
}

// poolSymbol is never resolved: naming it gets the RIP-relative encoding.
var poolSymbol obj.LSym

func named(reg int) operand {
	return operand{kind: inRegister, reg: register(reg - obj.RBaseAMD64)}
}

func opmask(k int) operand { return named(asm.REG_K0 + k) }

// imm is an immediate that is known to fit.
func imm(v int) operand { return operand{kind: immediate, value: int32(v)} }

// int32 narrows v. golang-asm would take 2³¹ for −2³¹ without complaint.
func (e *emitter) int32(what string, v int) int32 {
	if v < math.MinInt32 || v > math.MaxInt32 {
		e.failf("%s %d does not fit in 32 bits", what, v)
	}
	return int32(v)
}

func (e *emitter) immediate(v int) operand {
	return operand{kind: immediate, value: e.int32("immediate", v)}
}

func (e *emitter) reg(r kernel.Reg) operand {
	if int(r) >= len(general) {
		e.failf("there is no general register %d: the last is %d", r, len(general)-1)
		return operand{}
	}
	return named(general[r])
}

func (e *emitter) mem(m kernel.Mem) operand {
	o := operand{kind: inMemory, reg: e.reg(m.Base).reg, value: e.int32("displacement", m.Disp)}
	switch m.Scale {
	case 0:
	case 1, 2, 4, 8:
		o.index, o.scale = e.reg(m.Index).reg, m.Scale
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
