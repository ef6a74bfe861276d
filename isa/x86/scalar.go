package x86

import (
	"math"

	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Any of these may change the flags: each jump sets its own.

func (e *emitter) Set(dst kernel.Reg, v int64) {
	d := e.reg(dst)
	switch {
	case v == 0:
		e.emit(asm.AXORL, d, d)
	case v > 0 && v <= math.MaxUint32:
		e.emit(asm.AMOVL, imm(int(int32(v))), d)
	case v < 0 && v >= math.MinInt32:
		e.emit(asm.AMOVQ, imm(int(v)), d)
	default:
		e.loadConstant(asm.AMOVQ, d, wordConstant(8, uint64(v)))
	}
}

func (e *emitter) Address(dst kernel.Reg, m kernel.Mem) {
	d := e.reg(dst)
	switch {
	case m.Scale == 0 && m.Disp == 0:
		e.move(dst, m.Base)
	case m.Scale == 0 && m.Base == dst:
		e.emit(asm.AADDQ, e.immediate(m.Disp), d)
	case m.Scale == 1 && m.Disp == 0 && m.Base == dst:
		e.emit(asm.AADDQ, e.reg(m.Index), d)
	default:
		e.emit(asm.ALEAQ, e.mem(m), d)
	}
}

func (e *emitter) move(dst, x kernel.Reg) {
	if dst != x {
		e.emit(asm.AMOVQ, e.reg(x), e.reg(dst))
	}
}

func (e *emitter) LoadWord(dst kernel.Reg, m kernel.Mem) {
	e.emit(asm.AMOVQ, e.mem(m), e.reg(dst))
}

func (e *emitter) Multiply(dst, x, y kernel.Reg) {
	if dst == y {
		x, y = y, x
	}
	e.move(dst, x)
	e.emit(asm.AIMULQ, e.reg(y), e.reg(dst))
}

func (e *emitter) Scale(dst, x kernel.Reg, v int) {
	e.emit(asm.AIMUL3Q, e.immediate(v), e.reg(x), e.reg(dst))
}

func (e *emitter) Prefetch(m kernel.Mem) { e.emit(asm.APREFETCHT0, e.mem(m)) }

func (e *emitter) NewLabel() kernel.Label {
	e.program.labels = append(e.program.labels, label{})
	return kernel.Label(len(e.program.labels) - 1)
}

func (e *emitter) known(l kernel.Label) bool {
	ok := l >= 0 && int(l) < len(e.program.labels)
	if !ok {
		e.failf("label %d did not come from NewLabel", l)
	}
	return ok
}

func (e *emitter) Bind(l kernel.Label, hot bool) {
	if !e.known(l) {
		return
	}
	if e.program.labels[l].bound {
		e.failf("label %d is bound twice", l)
	}
	e.program.bind(l, hot)
}

// AddJump tests the sign of the exact sum, which is r's unless it overflows.
// Intel's cores fuse JL and JGE with the addition, but not JS and JNS.
func (e *emitter) AddJump(r kernel.Reg, v int, s kernel.Sign, l kernel.Label) {
	e.emit(asm.AADDQ, e.immediate(v), e.reg(r))
	switch s {
	case kernel.Negative:
		e.jump(less, l)
	case kernel.NotNegative:
		e.jump(notLess, l)
	default:
		e.failf("unknown sign %d", s)
	}
}

func (e *emitter) JumpLess(x, y kernel.Reg, l kernel.Label) {
	e.emit(asm.ACMPQ, e.reg(x), e.reg(y))
	e.jump(less, l)
}

func (e *emitter) jump(c condition, l kernel.Label) {
	if e.known(l) {
		e.program.jump(c, l)
	}
}
