package arm64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/arm64"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// loopAlign is one fetch of four instructions, and what Go's compiler aligns loops to.
const loopAlign = 16

func (g gpr) number() int16 { return asm.REG_R0 + int16(g) }

func (g gpr) operand() obj.Addr { return obj.Addr{Type: obj.TYPE_REG, Reg: g.number()} }

func (g gpr) shiftedLeft(n logSize) obj.Addr {
	return obj.Addr{Type: obj.TYPE_SHIFT, Offset: int64(g)<<16 | int64(n)<<10}
}

func immediate(v int64) obj.Addr {
	if v == 0 {
		// golang-asm would take a constant 0 for R0.
		return obj.Addr{Type: obj.TYPE_REG, Reg: asm.REGZERO}
	}
	return obj.Addr{Type: obj.TYPE_CONST, Offset: v}
}

// arithmetic sets dst to x op y.
func (e *emitter) arithmetic(op obj.As, dst, x gpr, y obj.Addr) {
	q := e.instruction(op)
	q.From, q.Reg, q.To = y, x.number(), dst.operand()
}

func (e *emitter) move(dst gpr, from obj.Addr) {
	q := e.instruction(asm.AMOVD)
	q.From, q.To = from, dst.operand()
}

// set builds v sixteen bits at a time. Left to golang-asm, a large value would
// put a literal pool among the instructions.
func (e *emitter) set(dst gpr, v int64) {
	op, fill := movz, uint16(0)
	if v < 0 {
		op, fill = movn, 0xffff
	}
	for i := range 4 {
		half := uint16(v >> (16 * i))
		switch {
		case half == fill:
		case op == movk:
			e.word(movk.withHalf(dst, half, i))
		default:
			e.word(op.withHalf(dst, half^fill, i))
			op = movk
		}
	}
	if op != movk { // 0 or −1
		e.word(op.withHalf(dst, 0, 0))
	}
}

// add sets dst to x + v, by plus or by minus. An immediate has 12 bits, moved
// up by 12 or not, so two reach 24.
func (e *emitter) add(plus, minus obj.As, dst, x gpr, v int64) {
	op := plus
	if v < 0 {
		op, v = minus, -v
	}
	switch low := v & 0xfff; {
	case v >= 1<<24:
		e.set(valueScratch, v)
		e.arithmetic(op, dst, x, valueScratch.operand())
	case low == 0 || low == v:
		e.arithmetic(op, dst, x, immediate(v))
	default:
		e.arithmetic(op, dst, x, immediate(v-low))
		e.arithmetic(op, dst, dst, immediate(low))
	}
}

func (e *emitter) Set(dst kernel.Reg, v int64) { e.set(e.destination(dst), v) }

func (e *emitter) Address(dst kernel.Reg, m kernel.Mem) {
	e.compute(e.destination(dst), e.address(m))
}

func (e *emitter) LoadWord(dst kernel.Reg, m kernel.Mem) {
	base, offset := e.reach(e.address(m), logWord)
	e.move(e.destination(dst), obj.Addr{Type: obj.TYPE_MEM, Reg: base.number(), Offset: offset})
}

func (e *emitter) Multiply(dst, x, y kernel.Reg) {
	e.arithmetic(asm.AMUL, e.destination(dst), e.source(x), e.source(y).operand())
}

func (e *emitter) Scale(dst, x kernel.Reg, v int) {
	e.set(valueScratch, e.narrow("factor", v))
	e.arithmetic(asm.AMUL, e.destination(dst), e.source(x), valueScratch.operand())
}

func (e *emitter) Bind(l kernel.Label, hot bool) {
	e.scratchKnown = false // a jump may arrive with anything there
	if hot {
		e.bind(l, loopAlign)
	} else {
		e.bind(l, wordBytes)
	}
}

func (e *emitter) AddJump(r kernel.Reg, v int, s kernel.Sign, l kernel.Label) {
	g := e.destination(r)
	e.add(asm.AADDS, asm.ASUBS, g, g, e.narrow("addend", v))
	switch s {
	case kernel.Negative:
		e.jump(asm.ABMI, l)
	case kernel.NotNegative:
		e.jump(asm.ABPL, l)
	default:
		e.fail("unknown sign %d", s)
	}
}

func (e *emitter) JumpLess(x, y kernel.Reg, l kernel.Label) {
	q := e.instruction(asm.ACMP)
	q.From, q.Reg = e.source(y).operand(), e.source(x).number()
	e.jump(asm.ABLT, l)
}
