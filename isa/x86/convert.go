package x86

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// conversion is the way between a type in memory and a wider one in lanes.
type conversion struct {
	mem, lane kernel.Type
	widen     obj.As
	narrow    obj.As // for integers, only with AVX-512
	pack      obj.As // AVX2's last step in narrowing an integer
}

var conversions = [...]conversion{
	{kernel.I8, kernel.I16, asm.AVPMOVSXBW, asm.AVPMOVWB, asm.AVPACKSSWB},
	{kernel.U8, kernel.I16, asm.AVPMOVZXBW, asm.AVPMOVWB, asm.AVPACKUSWB},
	{kernel.I8, kernel.I32, asm.AVPMOVSXBD, asm.AVPMOVDB, asm.AVPACKSSWB},
	{kernel.U8, kernel.I32, asm.AVPMOVZXBD, asm.AVPMOVDB, asm.AVPACKUSWB},
	{kernel.I16, kernel.I32, asm.AVPMOVSXWD, asm.AVPMOVDW, asm.AVPACKSSDW},
	{kernel.U16, kernel.I32, asm.AVPMOVZXWD, asm.AVPMOVDW, asm.AVPACKUSDW},
	{kernel.F16, kernel.F32, asm.AVCVTPH2PS, asm.AVCVTPS2PH, obj.AXXX},
}

// transfer checks the arguments of a Load or Store, and returns its conversion,
// which is nil if the types are equal.
func (e *emitter) transfer(lane, mem kernel.Type, n int) (c *conversion, ok bool) {
	switch size := lane.Size(); {
	case size == 0 || lane > kernel.I32:
		e.failf("unknown element type %d", lane)
		return nil, false
	case n < 1 || n > e.width || n*size > e.width:
		e.failf("cannot move %d elements: a vector holds 1 to %d of %v", n, e.width/size, lane)
		return nil, false
	case e.err != nil: // perhaps the width, which the code below relies on
		return nil, false
	}
	if bytes := n * mem.Size(); bytes > xmm && bytes%4 != 0 && !e.hasAVX512() {
		e.failf("cannot move %d bytes: more than 16 must be a multiple of 4", bytes)
		return nil, false
	}
	if lane == mem {
		return nil, true
	}
	for i := range conversions {
		if c := &conversions[i]; c.mem == mem && c.lane == lane {
			return c, true
		}
	}
	e.failf("no conversion between %v in memory and %v in lanes", mem, lane)
	return nil, false
}

func (e *emitter) Load(v kernel.Vec, lane kernel.Type, m kernel.Mem, mem kernel.Type, n int) {
	c, ok := e.transfer(lane, mem, n)
	switch narrow, wide := n*mem.Size(), n*lane.Size(); {
	case !ok:
	case c == nil:
		e.loadBytes(v, m, narrow)
	case fillsRegister(wide):
		e.emit(c.widen, e.mem(m), e.low(v, wide))
	default:
		// A masked conversion could read memory itself, but Bochs, which tests
		// AVX-512, then faults on the lanes that are masked off.
		e.loadBytes(v, m, narrow)
		e.emit(c.widen, e.low(v, narrow), e.low(v, wide))
	}
}

func (e *emitter) Store(v kernel.Vec, lane kernel.Type, m kernel.Mem, mem kernel.Type, n int) {
	c, ok := e.transfer(lane, mem, n)
	if !ok {
		return
	}
	narrow, wide := n*mem.Size(), n*lane.Size()
	switch {
	case c == nil:
	case mem.IsInteger() && !e.hasAVX512():
		e.pack(c, v, wide)
	case fillsRegister(wide):
		e.narrow(c, e.low(v, wide), e.mem(m))
		return
	default:
		e.narrow(c, e.low(v, wide), e.low(v, narrow))
	}
	e.storeBytes(v, m, narrow)
}

func (e *emitter) narrow(c *conversion, src, dst operand) {
	const toNearestEven = 0
	if c.mem == kernel.F16 {
		e.emit(c.narrow, imm(toNearestEven), src, dst)
	} else {
		e.emit(c.narrow, src, dst)
	}
}

// pack narrows the integers in the first bytes of v, halving their size at each
// step. The instructions saturate, which leaves values in range as they are.
func (e *emitter) pack(c *conversion, v kernel.Vec, bytes int) {
	if c.lane.Size() == 4*c.mem.Size() {
		e.halve(asm.AVPACKSSDW, v, bytes)
		bytes /= 2
	}
	e.halve(c.pack, v, bytes)
}

func (e *emitter) halve(pack obj.As, v kernel.Vec, bytes int) {
	r := e.low(v, bytes)
	e.emit(pack, r, r, r)
	if bytes > xmm {
		// Each 16-byte block was packed on its own: join quadwords 0 and 2.
		e.emit(asm.AVPERMQ, imm(0b10_00), r, r)
	}
}
