package jitgemm

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// field is one of the slices in an Epilogue.
type field int

const (
	zeroAField field = iota
	zeroBField
	scaleAField
	scaleBField
	biasField
	rowBiasField
	addField
	multiplyField
	numFields
)

var fields = [numFields]struct {
	name string
	axis kernel.Axis // in the caller's C
}{
	{"ZeroA", kernel.PerRow}, {"ZeroB", kernel.PerColumn},
	{"ScaleA", kernel.PerRow}, {"ScaleB", kernel.PerColumn},
	{"Bias", kernel.PerColumn}, {"RowBias", kernel.PerRow},
	{"Add", kernel.PerElement}, {"Multiply", kernel.PerElement},
}

// vectorElement is the size of an element of any of an Epilogue's vectors.
const vectorElement = 4

// fusion is an Epilogue of any type, and the kernel's steps and operands that it comes to.
type fusion struct {
	slices           [numFields]slice
	activation       Activation
	min, max, scaleC float32
	zeroC            int32

	steps    kernel.Epilogue
	operands [kernel.MaxSteps]kernel.Operand
	count    int
}

// fill copies e, which may be nil, into an empty fusion.
func (e *Epilogue[C]) fill(f *fusion) {
	if e == nil {
		return
	}
	f.slices = [numFields]slice{
		sliceOf(e.ZeroA), sliceOf(e.ZeroB), sliceOf(e.ScaleA), sliceOf(e.ScaleB),
		sliceOf(e.Bias), sliceOf(e.RowBias), sliceOf(e.Add), sliceOf(e.Multiply),
	}
	f.activation, f.min, f.max, f.scaleC, f.zeroC = e.Activation, e.Min, e.Max, e.ScaleC, e.ZeroC
}

func (f *fusion) has(x field) bool { return f.slices[x].data != nil }

var activationActions = [...]kernel.Action{
	ReLU: kernel.ReLU, GELU: kernel.GELU, SiLU: kernel.SiLU, Sigmoid: kernel.Sigmoid, Tanh: kernel.Tanh,
}

// lower turns a checked epilogue into steps and operands for the product that
// the engine computes, which may be the transpose of the caller's.
func (f *fusion) lower(p *product) {
	c := p.request.C
	if f.has(zeroAField) || f.has(zeroBField) {
		f.count = copy(f.steps[:], kernel.ZeroPointSteps[:])
		rows, columns := zeroAField, zeroBField
		if p.swapped {
			rows, columns = columns, rows
		}
		f.operands[kernel.ZerosOfA], f.operands[kernel.ZerosOfB] = vectorOf(f.slices[rows]), vectorOf(f.slices[columns])
	}
	f.vectorStep(kernel.Times, scaleAField, p.swapped)
	f.vectorStep(kernel.Times, scaleBField, p.swapped)
	f.vectorStep(kernel.Plus, biasField, p.swapped)
	f.vectorStep(kernel.Plus, rowBiasField, p.swapped)
	f.matrixStep(kernel.Plus, addField, c, p.request.LDC)
	switch f.activation {
	case NoActivation:
	case Clamp:
		f.scalarStep(kernel.AtLeast, f.min)
		f.scalarStep(kernel.AtMost, f.max)
	default:
		f.step(kernel.Step{Action: activationActions[f.activation]}, kernel.Operand{})
	}
	f.matrixStep(kernel.Times, multiplyField, c, p.request.LDC)
	if c.Size() == 1 {
		f.scalarStep(kernel.Over, f.scaleC)
		f.scalarStep(kernel.Plus, float32(f.zeroC))
	}
}

func (f *fusion) step(s kernel.Step, o kernel.Operand) {
	f.steps[f.count], f.operands[f.count] = s, o
	f.count++
}

func (f *fusion) scalarStep(action kernel.Action, y float32) {
	f.step(kernel.Step{Action: action, Axis: kernel.Whole, Type: kernel.F32}, kernel.Operand{Stride: int(math.Float32bits(y))})
}

func (f *fusion) vectorStep(action kernel.Action, x field, swapped bool) {
	if !f.has(x) {
		return
	}
	axis := kernel.PerRow
	if f.slices[x].len != 1 && (fields[x].axis == kernel.PerColumn) != swapped {
		axis = kernel.PerColumn
	}
	f.step(kernel.Step{Action: action, Axis: axis, Type: kernel.F32}, vectorOf(f.slices[x]))
}

func (f *fusion) matrixStep(action kernel.Action, x field, t kernel.Type, stride int) {
	if f.has(x) {
		f.step(kernel.Step{Action: action, Axis: kernel.PerElement, Type: t}, kernel.Operand{Data: f.slices[x].data, Stride: stride})
	}
}

// vectorOf gives a single element a stride of 0, so that it serves every row.
func vectorOf(s slice) kernel.Operand {
	if s.len == 1 {
		return kernel.Operand{Data: s.data}
	}
	return kernel.Operand{Data: s.data, Stride: vectorElement}
}
