package kernel

import "unsafe"

// MaxSteps is the length of the longest epilogue.
const MaxSteps = 14

// Epilogue is what happens to a finished sum x on its way to C: the steps up to
// the first whose Action is Done. Step i finds its operand y in Args.Operands[i].
//
// Integer sums stay exact through steps with I32 operands, and become float32
// before the first other step; later operands are converted to match. Floats
// stored to an integer C round to nearest even and saturate, and NaN gives 0.
type Epilogue [MaxSteps]Step

// Len returns the number of steps.
func (e *Epilogue) Len() int {
	for i, s := range e {
		if s.Action == Done {
			return i
		}
	}
	return len(e)
}

// Move sets dst to the operands of the part of C from element (i, j) on, given
// those of the whole.
func (e *Epilogue) Move(dst, whole *[MaxSteps]Operand, i, j int) {
	for n := 0; n < MaxSteps && e[n].Action != Done; n++ {
		o := whole[n]
		switch {
		case o.Data == nil:
		case e[n].Axis == PerElement:
			o = o.At(Matrix{Type: e[n].Type}, i, j, 0)
		case e[n].Axis == PerRow:
			o.Data = unsafe.Add(o.Data, i*o.Stride)
		default:
			// By its stride, so that a lone zero point yields no pointer outside itself.
			o.Data = unsafe.Add(o.Data, j*o.Stride)
		}
		dst[n] = o
	}
}

// ZeroPointSteps start the epilogue of a product with zero points. The caller's
// operands for them are strided int32 vectors, or nil; the engine does the rest.
var ZeroPointSteps = [...]Step{
	SumsOfB:  {Hold, PerColumn, I32},
	ZerosOfA: {LessProduct, PerRow, I32},
	ZerosOfB: {Hold, PerColumn, I32},
	SumsOfA:  {LessProduct, PerRow, I32},
}

// The operands of ZeroPointSteps.
const (
	SumsOfB  = iota // of its columns; the caller must give them if B is in Panels
	ZerosOfA        // one for each row
	ZerosOfB        // one for each column
	SumsOfA         // the caller gives none
)

// HasZeroPoints reports whether e starts with ZeroPointSteps.
func (e *Epilogue) HasZeroPoints() bool { return e[0].Action == Hold }

// Step is one stage of an epilogue.
type Step struct {
	Action Action
	Axis   Axis
	Type   Type // of the operand, if there is one
}

// Action is the arithmetic of a step.
type Action uint8

// The actions. Each rounds on its own, and all let NaN through.
const (
	Done    Action = iota
	Plus           // x + y
	Times          // x · y
	Over           // x / y
	AtLeast        // max(x, y)
	AtMost         // min(x, y)
	// Hold keeps a PerColumn I32 operand for the next step, a LessProduct.
	Hold
	LessProduct // x − held·y, for a PerRow I32 operand, wrapping

	// These take no operand.
	ReLU
	GELU // x·Φ(x), the exact form
	SiLU
	Sigmoid
	Tanh
)

// Axis says which element of a step's operand goes with element (i, j) of C.
type Axis uint8

// The axes.
const (
	PerRow     Axis = iota // at i·Stride, so a stride of 0 gives one value for all
	PerColumn              // at j·size, and Stride is the size
	PerElement             // at i·Stride + j·size
	Whole                  // a float32 whose bits are in Stride, so that it needs no memory
)
