// Package arm64 emits AArch64 code for the levels neon and neondot. It builds
// on every host, so that a kernel can be listed anywhere.
package arm64

import (
	"fmt"
	"sync"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

const (
	vectorBytes = 16
	vectors     = 32
)

// gpr is the hardware's number for a general register.
type gpr uint8

// The emitter's own registers.
const (
	addressScratch gpr = 16 // an address that no instruction can encode
	valueScratch   gpr = 17 // an immediate that none can
)

// general maps a kernel.Reg to the hardware. It leaves out R18, which the
// platform owns, R27, which golang-asm may use, and R28 to R30, which the Go
// runtime reads in a signal handler.
var general = [...]gpr{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24}

type emitter struct {
	*program
	level kernel.Level

	inScratch    address // what addressScratch holds, if scratchKnown
	scratchKnown bool    // false at first, and after a label or a change to its registers
	unpaired     access  // the latest whole load or store
}

var programs = sync.Pool{New: func() any { return newProgram() }}

// New returns an emitter for one kernel. The level must be neon or neondot, and
// the width of a vector 16 bytes; otherwise Finish reports an error.
func New(level kernel.Level, width int) kernel.Emitter {
	e := &emitter{program: programs.Get().(*program), level: level}
	e.begin()
	if level != kernel.NEON && level != kernel.NEONDot {
		e.fail("level is %v: it must be %v or %v", level, kernel.NEON, kernel.NEONDot)
	}
	if width != vectorBytes {
		e.fail("vector width is %d bytes: it must be %d", width, vectorBytes)
	}
	return e
}

func (e *emitter) Finish() (kernel.Code, error) {
	code, err := e.assemble()
	programs.Put(e.program)
	e.program = nil
	if err != nil {
		return kernel.Code{}, fmt.Errorf("arm64: %w", err)
	}
	return code, nil
}

// source returns the hardware register for r.
func (e *emitter) source(r kernel.Reg) gpr {
	if int(r) >= len(general) {
		e.fail("general register is %d: it must be below %d", r, len(general))
		return 0
	}
	return general[r]
}

// destination is source for a register that is about to change.
func (e *emitter) destination(r kernel.Reg) gpr {
	g := e.source(r)
	if e.inScratch.uses(g) {
		e.scratchKnown = false
	}
	return g
}

func (e *emitter) checkVectors(vs ...kernel.Vec) {
	for _, v := range vs {
		if v >= vectors {
			e.fail("vector register is %d: it must be below %d", v, vectors)
		}
	}
}

// narrow returns v, which must fit in 32 bits.
func (e *emitter) narrow(what string, v int) int64 {
	if v != int(int32(v)) {
		e.fail("%s is %d: it must fit in 32 bits", what, v)
		return 0
	}
	return int64(v)
}
