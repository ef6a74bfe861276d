package x86

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// plainMove returns the instruction that loads or stores exactly that many
// bytes, if there is one. The float moves serve integers too: a trip to memory
// has no domain, and they have both VEX and EVEX forms.
func plainMove(bytes int) (as obj.As, ok bool) {
	switch bytes {
	case 4:
		return asm.AVMOVSS, true
	case 8:
		return asm.AVMOVSD, true
	}
	return asm.AVMOVUPS, fillsRegister(bytes)
}

// maskedMove returns an AVX-512 move of that many bytes, and its mask.
func (e *emitter) maskedMove(bytes int) (obj.As, operand) {
	if bytes%4 == 0 {
		return asm.AVMOVUPS, e.mask(bytes / 4)
	}
	return asm.AVMOVDQU8, e.mask(bytes)
}

// pieces are the moves between memory and a lane of an XMM register, largest
// first. Up to 15 bytes take each at most once, after a plain move of 8 or 4.
var pieces = [...]struct {
	size            int
	insert, extract obj.As
	laneShift       int // where the immediate of insert has the lane
}{
	{4, asm.AVINSERTPS, asm.AVEXTRACTPS, 4},
	{2, asm.AVPINSRW, asm.AVPEXTRW, 0},
	{1, asm.AVPINSRB, asm.AVPEXTRB, 0},
}

// loadBytes reads exactly that many bytes into v, and zeroes the rest.
func (e *emitter) loadBytes(v kernel.Vec, m kernel.Mem, bytes int) {
	r := e.low(v, bytes)
	switch as, ok := plainMove(bytes); {
	case ok:
		e.emit(as, e.mem(m), r)
	case e.hasAVX512():
		as, k := e.maskedMove(bytes)
		e.emitWith(as, zeroing, e.mem(m), k, r)
	case bytes > xmm:
		e.loadVectorMask(r, bytes)
		e.emit(asm.AVMASKMOVPS, e.mem(m), r, r)
	default:
		done := firstPiece(bytes)
		if done == 0 {
			e.zero(v)
		} else {
			e.loadBytes(v, m, done)
		}
		for _, p := range pieces {
			if done+p.size <= bytes {
				e.emit(p.insert, imm(done/p.size<<p.laneShift), e.mem(m.Add(done)), r, r)
				done += p.size
			}
		}
	}
}

// storeBytes writes exactly the first bytes of v. It may destroy v. AVX2 goes
// piece by piece, because a VMASKMOVPS store is microcoded on AMD's cores.
func (e *emitter) storeBytes(v kernel.Vec, m kernel.Mem, bytes int) {
	r := e.low(v, bytes)
	switch as, ok := plainMove(bytes); {
	case ok:
		e.emit(as, r, e.mem(m))
	case e.hasAVX512():
		as, k := e.maskedMove(bytes)
		e.emit(as, r, k, e.mem(m))
	case bytes > xmm:
		e.storeBytes(v, m, xmm)
		e.emit(asm.AVEXTRACTF128, imm(1), r, e.low(v, xmm))
		e.storeBytes(v, m.Add(xmm), bytes-xmm)
	default:
		done := firstPiece(bytes)
		if done > 0 {
			e.storeBytes(v, m, done)
		}
		for _, p := range pieces {
			if done+p.size <= bytes {
				e.emit(p.extract, imm(done/p.size), r, e.mem(m.Add(done)))
				done += p.size
			}
		}
	}
}

// firstPiece returns how many of fewer than 16 bytes a plain move can take.
func firstPiece(bytes int) int {
	if bytes >= 8 {
		return 8
	}
	return bytes & 4
}

func (e *emitter) Broadcast(v kernel.Vec, m kernel.Mem, bytes int) {
	e.emit(e.broadcaster(v, bytes), e.mem(m), e.vec(v))
}

// broadcaster returns the instruction that fills v with that many bytes of memory.
func (e *emitter) broadcaster(v kernel.Vec, bytes int) obj.As {
	switch {
	case bytes == 4:
		return asm.AVBROADCASTSS
	case bytes == 8 && e.width == xmm && v < vexVectors:
		return asm.AVMOVDDUP
	case bytes == 8 && e.width == xmm:
		return asm.AVPBROADCASTQ // as cheap, and in Bochs the EVEX VMOVDDUP reads too far
	case bytes == 8:
		return asm.AVBROADCASTSD
	case bytes != 16:
		e.failf("a broadcast takes 4, 8 or 16 bytes, not %d", bytes)
		return obj.AXXX
	case e.width == xmm:
		return asm.AVMOVUPS
	case e.width == ymm && v < vexVectors:
		return asm.AVBROADCASTF128
	}
	return asm.AVBROADCASTF32X4
}
