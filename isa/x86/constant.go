package x86

import (
	"encoding/binary"
	"slices"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// constant is an entry in the pool after the code. Its size is a power of two.
type constant struct {
	bytes [ymm]byte
	size  int
}

// wordConstant returns the first size bytes of words.
func wordConstant(size int, words ...uint64) constant {
	c := constant{size: size}
	for i, w := range words {
		binary.LittleEndian.PutUint64(c.bytes[8*i:], w)
	}
	return c
}

// loadConstant emits an instruction that reads c from the pool into dst.
func (e *emitter) loadConstant(as obj.As, dst operand, c constant) {
	e.emit(as, inPool, dst)
	e.program.refer(c.bytes[:c.size])
}

func (e *emitter) Constant(v kernel.Vec, low, high uint64) {
	period := 4
	switch {
	case low != high:
		period = 16
	case low == 0:
		e.zero(v)
		return
	case low>>32 != low&(1<<32-1):
		period = 8
	}
	e.loadConstant(e.broadcaster(v, period), e.vec(v), wordConstant(period, low, high))
}

func (e *emitter) zero(v kernel.Vec) {
	x := e.low(v, xmm)
	e.emit(asm.AVXORPS, x, x, x)
}

// hoistedMasks is how many opmasks are loaded once, into K1 and up. K0 cannot
// mask, and K7 is left for the others.
const hoistedMasks = 6

// mask returns an opmask that selects the first lanes, for the next instruction.
func (e *emitter) mask(lanes int) operand {
	if i := slices.Index(e.masks, lanes); i >= 0 {
		return opmask(i + 1)
	}
	if len(e.masks) < hoistedMasks {
		e.masks = append(e.masks, lanes)
		return opmask(len(e.masks))
	}
	k := opmask(hoistedMasks + 1)
	e.loadMask(k, lanes)
	return k
}

func (e *emitter) loadMask(k operand, lanes int) {
	e.loadConstant(asm.AKMOVQ, k, wordConstant(8, 1<<lanes-1))
}

// loadVectorMask sets all bits in the first bytes of a YMM register, and clears the rest.
func (e *emitter) loadVectorMask(y operand, bytes int) {
	c := constant{size: ymm}
	for i := range bytes {
		c.bytes[i] = 0xff
	}
	e.loadConstant(asm.AVMOVUPS, y, c)
}
