package arm64

import "github.com/jitgemm/jitgemm/internal/kernel"

// word is an instruction that golang-asm lacks. The constants have every
// operand zero, and are named after the Arm manual's mnemonics.
type word uint32

// Vector arithmetic. Each works on whole vectors of 32-bit lanes, unless its
// lanes have no size or its comment gives another.
const (
	fadd word = 0x4e20d400
	fsub word = 0x4ea0d400
	fmul word = 0x6e20dc00
	fdiv word = 0x6e20fc00
	fmin word = 0x4ea0f400
	fmax word = 0x4e20f400
	fmla word = 0x4e20cc00
	add  word = 0x4ea08400
	sub  word = 0x6ea08400
	mul  word = 0x4ea09c00
	and  word = 0x4e201c00
	bic  word = 0x4e601c00
	orr  word = 0x4ea01c00
	eor  word = 0x6e201c00
	uzp1 word = 0x4e801800
	uzp2 word = 0x4e805800

	smlal word = 0x0e608000 // from the low four halfwords
	sdot  word = 0x4e809400 // from bytes
	udot  word = 0x6e809400 // from bytes

	fmlaByLane  word = 0x4f801000
	smlalByLane word = 0x0f402000
	sdotByLane  word = 0x4f80e000
	udotByLane  word = 0x6f80e000

	// doubleLanes turns a floating-point operation or an unzip to 64-bit lanes.
	doubleLanes word = 1 << 22

	shl    word = 0x4f205400
	ushr   word = 0x6f200400
	sshr   word = 0x4f200400
	scvtf  word = 0x4e21d800
	fcvtns word = 0x4e21a800
	rev64  word = 0x4ea00800
	ext8   word = 0x6e004000 // the high half of one vector, then the low half of another
)

// Conversions between the low half of a vector and a whole one, named after the
// bits in the narrower lane.
const (
	sxtl8   word = 0x0f08a400
	uxtl8   word = 0x2f08a400
	sxtl16  word = 0x0f10a400
	uxtl16  word = 0x2f10a400
	fcvtl16 word = 0x0e217800
	xtn8    word = 0x0e212800
	xtn16   word = 0x0e612800
	fcvtn16 word = 0x0e216800
)

// Constants.
const (
	movi8      word = 0x4f00e400
	movi32     word = 0x4f000400
	mvni32     word = 0x6f000400
	moviMask   word = 0x6f00e400 // each bit of the immediate fills a byte
	ldrLiteral word = 0x9c000000

	movn word = 0x92800000
	movz word = 0xd2800000
	movk word = 0xf2800000
)

// Memory. The vector stores become loads with the direction bit.
const (
	stur  word = 0x3c000000
	stp   word = 0xad000000
	st1   word = 0x0d000000 // one lane
	ld1r  word = 0x4d40c000
	prfum word = 0xf8800000 // for reading, into L1
)

// direction is the bit that tells a load from a store.
type direction word

const (
	store direction = 0
	load  direction = 1 << 22
)

// logSize is the base 2 logarithm of a number of bytes.
type logSize uint8

const (
	logWord   logSize = 3 // a general register
	logVector logSize = 4
)

// of2 gives w a destination and a source.
func (w word) of2(d, n kernel.Vec) word { return w | word(n)<<5 | word(d) }

// of3 gives w a destination and two sources.
func (w word) of3(d, n, m kernel.Vec) word { return w.of2(d, n) | word(m)<<16 }

// withLane selects the group of the second source that starts at a byte offset.
// The offset's bits lie in H, L and M, and M is also that register's top bit.
func (w word) withLane(offset int) word {
	o := word(offset)
	return w | o>>3&1<<11 | o>>2&1<<21 | o>>1&1<<20
}

// withShift sets the immediate of a shift: its count to the left, or 32 less
// its count to the right.
func (w word) withShift(n int) word { return w | word(n)<<16 }

// withByte sets the immediate of a MOVI or MVNI, moved up by some whole bytes.
func (w word) withByte(b uint8, up int) word {
	return w | word(b>>5)<<16 | word(up)<<13 | word(b&31)<<5
}

// withHalf makes a MOVZ, MOVN or MOVK put h in the i'th 16 bits of d.
func (w word) withHalf(d gpr, h uint16, i int) word {
	return w | word(i)<<21 | word(h)<<5 | word(d)
}

func isScaled(offset int64, size logSize) bool {
	return offset >= 0 && offset&(1<<size-1) == 0 && offset>>size < 1<<12
}

// fitsSingle reports whether one load or store of a size can take the offset.
func fitsSingle(offset int64, size logSize) bool {
	return isScaled(offset, size) || -256 <= offset && offset < 256
}

// at gives the unscaled form w an address that fitsSingle, and changes to the
// scaled form where that serves.
func (w word) at(base gpr, offset int64, size logSize) word {
	w |= word(base) << 5
	if isScaled(offset, size) {
		return w | 1<<24 | word(offset>>size)<<10
	}
	return w | word(offset&0x1ff)<<12
}

// single is an LDR or STR of the low bytes of v. A load zeroes the others.
func single(dir direction, v kernel.Vec, size logSize, base gpr, offset int64) word {
	return (stur | word(dir) | word(size&3)<<30 | word(size>>2)<<23 | word(v)).at(base, offset, size)
}

func fitsPair(offset int64) bool {
	return offset%vectorBytes == 0 && -64*vectorBytes <= offset && offset < 64*vectorBytes
}

// pair is an LDP or STP of two whole vectors, at an offset that fitsPair.
func pair(dir direction, low, high kernel.Vec, base gpr, offset int64) word {
	return stp | word(dir) | word(offset/vectorBytes&0x7f)<<15 | word(high)<<10 | word(base)<<5 | word(low)
}

// oneLane is an LD1 or ST1 of the 1, 2 or 4 bytes that start at a byte offset in v.
func oneLane(dir direction, v kernel.Vec, size logSize, offset int, base gpr) word {
	o := word(offset)
	return st1 | word(dir) | o>>3<<30 | word(size)<<14 | o&7<<10 | word(base)<<5 | word(v)
}

// replicate is an LD1R.
func replicate(v kernel.Vec, size logSize, base gpr) word {
	return ld1r | word(size)<<10 | word(base)<<5 | word(v)
}
