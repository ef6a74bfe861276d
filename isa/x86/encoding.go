package x86

import (
	"encoding/binary"
	"math/bits"
	"slices"

	asm "github.com/twitchyliquid64/golang-asm/obj/x86"
)

// probe is the displacement that golang-asm is given in place of the real one.
// EVEX counts an 8-bit displacement in units that depend on the instruction.
// The probe is a multiple of them all, so its encoding reveals the unit.
const probe = zmm

// encoding is an instruction's bytes, ready to take any displacement.
type encoding struct {
	head, tail []byte // before and after the displacement
	inMemory   bool   // otherwise there is only a head
	optional   bool   // a displacement of zero can be left out
	modRM      uint8  // the index in head of the byte that gives its size
	unitShift  uint8  // an 8-bit displacement is shifted left by this
}

// newEncoding takes apart the bytes of in. With an operand in memory, they end
// in ModRM, perhaps SIB, the probe in 8 bits, and perhaps an 8-bit immediate.
func newEncoding(in *instruction, code []byte) encoding {
	i := slices.IndexFunc(in.operands[:], func(o operand) bool { return o.kind() == inMemory })
	if i < 0 {
		return encoding{head: code}
	}
	m, at := in.operands[i], len(code)-1
	if in.operands[0].kind() == immediate {
		at--
	}
	modRM := at - 1
	if hasSIB := m.scale() != 0 || m.reg() == asm.REG_R12; hasSIB {
		modRM--
	}
	return encoding{
		head: code[:at], tail: code[at+1:],
		inMemory:  true,
		optional:  m.reg() != asm.REG_R13,
		modRM:     uint8(modRM),
		unitShift: uint8(bits.TrailingZeros8(probe / code[at])),
	}
}

// displacementSize returns the fewest bytes that hold d: 0, 1 or 4.
func (c *encoding) displacementSize(d int32) int {
	switch {
	case !c.inMemory || d == 0 && c.optional:
		return 0
	case int32(int8(d>>c.unitShift))<<c.unitShift == d:
		return 1
	}
	return 4
}

func (c *encoding) size(displacement int32) int {
	return len(c.head) + c.displacementSize(displacement) + len(c.tail)
}

func (c *encoding) appendTo(out []byte, displacement int32) []byte {
	const mod8, mod32 = 0b01 << 6, 0b10 << 6 // in ModRM; the probe has mod8
	modRM := len(out) + int(c.modRM)
	out = append(out, c.head...)
	if !c.inMemory {
		return out
	}
	switch c.displacementSize(displacement) {
	case 0:
		out[modRM] ^= mod8
	case 1:
		out = append(out, byte(displacement>>c.unitShift))
	default:
		out[modRM] ^= mod8 | mod32
		out = binary.LittleEndian.AppendUint32(out, uint32(displacement))
	}
	return append(out, c.tail...)
}
