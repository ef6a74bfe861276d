package arm64

import "github.com/jitgemm/jitgemm/internal/kernel"

func (e *emitter) Constant(v kernel.Vec, low, high uint64) {
	e.checkVectors(v)
	if w, ok := moveImmediate(low); ok && low == high {
		e.word(w | word(v))
		return
	}
	e.loadConstant(v, [2]uint64{low, high})
}

// moveImmediate returns a MOVI or MVNI that fills a vector with x, if it finds one.
func moveImmediate(x uint64) (w word, ok bool) {
	if mask, ok := byteMask(x); ok {
		return moviMask.withByte(mask, 0), true
	}
	if b := uint8(x); x == uint64(b)*0x0101010101010101 {
		return movi8.withByte(b, 0), true
	}
	lane := uint32(x)
	if lane != uint32(x>>32) {
		return 0, false
	}
	for up := range 4 {
		b, others := uint8(lane>>(8*up)), ^(uint32(0xff) << (8 * up))
		switch lane & others {
		case 0:
			return movi32.withByte(b, up), true
		case others:
			return mvni32.withByte(^b, up), true
		}
	}
	return 0, false
}

// byteMask returns a bit for each byte of x, if each is all zeros or all ones.
func byteMask(x uint64) (mask uint8, ok bool) {
	for i := range 8 {
		switch uint8(x >> (8 * i)) {
		case 0:
		case 0xff:
			mask |= 1 << i
		default:
			return 0, false
		}
	}
	return mask, true
}
