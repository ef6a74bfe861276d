package kernel

// Reg is a general register, numbered from 0 to Target.Registers-1. An emitter
// maps the numbers to registers that the Go runtime leaves free.
type Reg uint8

// The registers that hold a kernel's arguments on entry.
const (
	RegA Reg = iota
	RegB
	RegC
	RegArgs  // an *Args
	RegStage // StageBytes of scratch, for a kernel whose spec is Staged
)

// Vec is a vector register, numbered from 0 to Target.Vectors-1. All the
// vectors in a kernel have the width that its emitter was made with.
type Vec uint8

// Label is a place in the code.
type Label int

// Mem is the address Base + Index·Scale + Disp. Scale is 1, 2, 4 or 8, or 0
// for no index. Disp must fit in 32 bits. No address need be aligned.
type Mem struct {
	Base, Index Reg
	Scale       uint8
	Disp        int
}

// Add returns the address n bytes further on.
func (m Mem) Add(n int) Mem {
	m.Disp += n
	return m
}

// Place says where the second factor of a MulAdd is.
type Place uint8

// The places of a factor. Target says which a level takes.
const (
	InVector Place = iota // Vec, lane for lane
	InLane                // group number Lane of Vec, for every lane
	InMemory              // a whole vector at Mem
	Splat                 // one element at Mem, for every lane
)

// Factor is the second factor of a MulAdd.
type Factor struct {
	Place Place
	Vec   Vec
	Lane  uint8
	Mem   Mem
}

// Op is a lane-wise operation on two vectors x and y.
type Op uint8

// The binary operations. The bitwise ones ignore the type.
const (
	Add    Op = iota // F32, F64, I32
	Sub              // x − y; F32, F64, I32
	Mul              // F32, F64, I32 (the low 32 bits)
	Div              // x / y; F32, F64
	Min              // F32, F64; a NaN in x gives NaN, y is never NaN, and −0 ties with +0
	Max              // as Min
	And              //
	AndNot           // x &^ y
	Or               //
	Xor              //

	// UnzipEven and UnzipOdd keep every other unit of x, then of y. A unit has
	// the size of the type. Units of 4 and 8 bytes move within each 16-byte
	// block; C128 moves whole blocks, and needs a vector of two or more.
	UnzipEven
	UnzipOdd

	// JoinHalves keeps the first block of x and the second of y. It is for
	// vectors of two blocks, on a level without Masks.
	JoinHalves
)

// UnaryOp is a lane-wise operation on one vector.
type UnaryOp uint8

// The unary operations. The shifts and conversions work on 32-bit lanes.
const (
	ShiftLeft        UnaryOp = iota // by n bits, 1 to 31
	ShiftRight                      // filling with zeros
	ShiftRightSigned                // filling with the sign
	IntToFloat                      // to nearest even
	FloatToInt                      // to nearest even; a lane out of range gives any value
	SwapPairs                       // exchanges neighbouring lanes of n bytes, 4 or 8
)

// Sign is a condition on the result of an addition.
type Sign uint8

// The conditions.
const (
	Negative Sign = iota
	NotNegative
)

// Emitter turns a few operations into one instruction set's code. It knows
// nothing of matrices. It changes no register but those that it is given, and
// general or mask registers of its own. A destination may also be a source.
//
// An operand that cannot be encoded is remembered, and reported by Finish.
type Emitter interface {
	// Set sets dst to v.
	Set(dst Reg, v int64)
	// Address sets dst to the address m, which also serves to move and to add.
	Address(dst Reg, m Mem)
	// LoadWord sets dst to the 64 bits at m.
	LoadWord(dst Reg, m Mem)
	// Multiply sets dst to x·y.
	Multiply(dst, x, y Reg)
	// Scale sets dst to x·v, where v fits in 32 bits.
	Scale(dst, x Reg, v int)

	// NewLabel returns a label for Bind and the jumps.
	NewLabel() Label
	// Bind puts l here. A hot label heads an inner loop, and is aligned if that pays.
	Bind(l Label, hot bool)
	// AddJump adds v, which fits in 32 bits, to r and jumps if r then has the sign.
	AddJump(r Reg, v int, s Sign, l Label)
	// JumpLess jumps if x < y, as signed numbers.
	JumpLess(x, y Reg, l Label)

	// Prefetch brings the line at m into L1. It need not be mapped.
	Prefetch(m Mem)

	// Load reads exactly n elements of type mem, widens them to type lane in
	// the first lanes of v, and zeroes the rest. The types are equal, or one of
	// I8 or U8 → I16; I8, U8, I16 or U16 → I32; F16 → F32. Without Masks, more
	// than 16 bytes of memory must be a multiple of 4.
	Load(v Vec, lane Type, m Mem, mem Type, n int)
	// Store is the inverse of Load, and writes exactly n elements. Integers are
	// already in mem's range; F16 rounds to nearest even. Unless it is a whole
	// vector with equal types, it may destroy v.
	Store(v Vec, lane Type, m Mem, mem Type, n int)
	// Broadcast fills v with copies of the 4, 8 or 16 bytes at m.
	Broadcast(v Vec, m Mem, bytes int)
	// Constant fills v with copies of 16 bytes, the low half first.
	Constant(v Vec, low, high uint64)

	// MulAdd adds x·y to acc, where x has type xt and y has type yt. Floats are
	// fused. Integers are the level's Arithmetic, in either order, and sum a
	// group into each 32-bit lane; scratch is destroyed if that says Scratch.
	// An InLane factor of type I16 must be in one of the first 16 vectors.
	MulAdd(acc, x Vec, xt Type, y Factor, yt Type, scratch Vec)
	// Binary sets dst to x op y.
	Binary(op Op, t Type, dst, x, y Vec)
	// Unary sets dst to op of x.
	Unary(op UnaryOp, dst, x Vec, n int)

	// Note attaches a comment to the next instruction, for listings.
	Note(text string)
	// Finish adds the return and assembles. The emitter must not be used again.
	Finish() (Code, error)
}

// Code is a position-independent kernel, to be placed on a cache line.
type Code struct {
	Bytes []byte // the instructions, then the constants that they read
	Text  int    // how many of the bytes are instructions
	Notes []Note // in order of offset
}

// Note is a comment on the instruction at an offset.
type Note struct {
	Offset int
	Text   string
}
