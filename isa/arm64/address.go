package arm64

import (
	"math/bits"

	asm "github.com/twitchyliquid64/golang-asm/obj/arm64"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// address is a kernel.Mem that has been checked.
type address struct {
	registers
	disp int64
}

// registers is the part of an address that is known only at run time.
type registers struct {
	base, index gpr
	scale       uint8 // 0 for no index
}

func (r registers) uses(g gpr) bool { return r.base == g || r.scale != 0 && r.index == g }

func (a address) plus(n int) address {
	a.disp += int64(n)
	return a
}

// floorLog returns the largest size within n bytes.
func floorLog(n int) logSize { return logSize(bits.Len(uint(n)) - 1) }

func (e *emitter) address(m kernel.Mem) address {
	a := address{registers{base: e.source(m.Base)}, e.narrow("displacement", m.Disp)}
	switch m.Scale {
	case 0:
	case 1, 2, 4, 8:
		a.index, a.scale = e.source(m.Index), m.Scale
	default:
		e.fail("scale is %d: it must be 0, 1, 2, 4 or 8", m.Scale)
	}
	return a
}

// compute sets dst to a.
func (e *emitter) compute(dst gpr, a address) {
	from := a.base
	if a.scale != 0 {
		e.arithmetic(asm.AADD, dst, from, a.index.shiftedLeft(floorLog(int(a.scale))))
		from = dst
	}
	if a.disp != 0 {
		e.add(asm.AADD, asm.ASUB, dst, from, a.disp)
	} else if from != dst {
		e.move(dst, from.operand())
	}
}

// reach returns a as a base and an offset that fitsSingle. Addresses near each
// other share one calculation.
func (e *emitter) reach(a address, size logSize) (base gpr, offset int64) {
	if a.scale == 0 && fitsSingle(a.disp, size) {
		return a.base, a.disp
	}
	offset = a.disp - e.inScratch.disp
	if e.scratchKnown && e.inScratch.registers == a.registers && fitsSingle(offset, size) {
		return addressScratch, offset
	}
	return e.pointer(a), 0
}

// pointer returns a register that holds a, for instructions that take no offset.
func (e *emitter) pointer(a address) gpr {
	if a.scale == 0 && a.disp == 0 {
		return a.base
	}
	if !e.scratchKnown || e.inScratch != a {
		e.compute(addressScratch, a)
		e.inScratch, e.scratchKnown = a, true
	}
	return addressScratch
}
