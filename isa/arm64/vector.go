package arm64

import "github.com/jitgemm/jitgemm/internal/kernel"

// multiplier is the multiply-add for factors of one type.
type multiplier struct {
	byVector, byLane word
	groupBytes       int // of the factor that a lane number selects
	level            kernel.Level
}

var multipliers = [...]multiplier{
	kernel.F32: {fmla, fmlaByLane, 4, kernel.NEON},
	kernel.F64: {fmla | doubleLanes, fmlaByLane | doubleLanes, 8, kernel.NEON},
	kernel.I16: {smlal, smlalByLane, 2, kernel.NEON},
	kernel.I8:  {sdot, sdotByLane, 4, kernel.NEONDot},
	kernel.U8:  {udot, udotByLane, 4, kernel.NEONDot},
}

// halfwordVectors is how many registers can supply a 16-bit lane: the third bit
// of its number takes the place of the register's fifth.
const halfwordVectors = 16

// lookup returns table[i], or zero past the end.
func lookup[T any, I ~uint8](table []T, i I) (entry T) {
	if int(i) < len(table) {
		return table[i]
	}
	return entry
}

func (e *emitter) MulAdd(acc, x kernel.Vec, xt kernel.Type, y kernel.Factor, yt kernel.Type, _ kernel.Vec) {
	e.checkVectors(acc, x, y.Vec)
	m := lookup(multipliers[:], xt)
	if xt != yt || m.byVector == 0 || m.level > e.level {
		e.fail("%v cannot multiply %v by %v", e.level, xt, yt)
		return
	}
	switch offset := int(y.Lane) * m.groupBytes; {
	case y.Place == kernel.InVector:
		e.word(m.byVector.of3(acc, x, y.Vec))
	case y.Place != kernel.InLane:
		e.fail("a factor must be in a vector or in a lane")
	case offset >= vectorBytes:
		e.fail("lane is %d: it must be below %d for %v", y.Lane, vectorBytes/m.groupBytes, yt)
	case yt == kernel.I16 && y.Vec >= halfwordVectors:
		e.fail("vector register is %d: it must be below %d for a lane of %v", y.Vec, halfwordVectors, yt)
	default:
		e.word(m.byLane.of3(acc, x, y.Vec).withLane(offset))
	}
}

// binaryForms holds the instructions for one operation. Zero marks one that it lacks.
type binaryForms struct{ float, integer, bitwise, shuffle word }

var binaries = [...]binaryForms{
	kernel.Add:       {float: fadd, integer: add},
	kernel.Sub:       {float: fsub, integer: sub},
	kernel.Mul:       {float: fmul, integer: mul},
	kernel.Div:       {float: fdiv},
	kernel.Min:       {float: fmin},
	kernel.Max:       {float: fmax},
	kernel.And:       {bitwise: and},
	kernel.AndNot:    {bitwise: bic},
	kernel.Or:        {bitwise: orr},
	kernel.Xor:       {bitwise: eor},
	kernel.UnzipEven: {shuffle: uzp1},
	kernel.UnzipOdd:  {shuffle: uzp2},
}

// forType returns the instruction for lanes of type t, or zero.
func (f binaryForms) forType(t kernel.Type) word {
	switch {
	case f.shuffle != 0 && t.Size() == 4:
		return f.shuffle
	case f.shuffle != 0 && t.Size() == 8:
		return f.shuffle | doubleLanes
	case f.float != 0 && t == kernel.F32:
		return f.float
	case f.float != 0 && t == kernel.F64:
		return f.float | doubleLanes
	case f.integer != 0 && t == kernel.I32:
		return f.integer
	}
	return f.bitwise
}

func (e *emitter) Binary(op kernel.Op, t kernel.Type, dst, x, y kernel.Vec) {
	e.checkVectors(dst, x, y)
	w := lookup(binaries[:], op).forType(t)
	if w == 0 {
		e.fail("no binary operation %d on %v", op, t)
		return
	}
	e.word(w.of3(dst, x, y))
}

func (e *emitter) Unary(op kernel.UnaryOp, dst, x kernel.Vec, n int) {
	e.checkVectors(dst, x)
	switch op {
	case kernel.ShiftLeft:
		e.word(shl.of2(dst, x).withShift(e.shiftCount(n)))
	case kernel.ShiftRight:
		e.word(ushr.of2(dst, x).withShift(32 - e.shiftCount(n)))
	case kernel.ShiftRightSigned:
		e.word(sshr.of2(dst, x).withShift(32 - e.shiftCount(n)))
	case kernel.IntToFloat:
		e.word(scvtf.of2(dst, x))
	case kernel.FloatToInt:
		e.word(fcvtns.of2(dst, x))
	case kernel.SwapPairs:
		e.swapPairs(dst, x, n)
	default:
		e.fail("unknown unary operation %d", op)
	}
}

func (e *emitter) shiftCount(n int) int {
	if n < 1 || n > 31 {
		e.fail("shift count is %d: it must be 1 to 31", n)
	}
	return n
}

func (e *emitter) swapPairs(dst, x kernel.Vec, bytes int) {
	switch bytes {
	case 4:
		e.word(rev64.of2(dst, x))
	case 8:
		e.word(ext8.of3(dst, x, x))
	default:
		e.fail("swap of %d-byte lanes: they must be of 4 or 8", bytes)
	}
}
