package jitgemm

import (
	"fmt"
	"math"
	"strings"

	"github.com/jitgemm/jitgemm/internal/extent"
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

// check returns what is wrong with the epilogue for an m×n product, short of where its slices lie.
func (f *fusion) check(t types, m, n int) error {
	for x := range numFields {
		if f.has(x) {
			if err := checkField(x, f.slices[x].len, t, m, n); err != nil {
				return err
			}
		}
	}
	switch {
	case f.activation < NoActivation || f.activation > Tanh:
		return fmt.Errorf("jitgemm: Activation is %d, but must be NoActivation, ReLU, Clamp, GELU, SiLU, Sigmoid or Tanh", int(f.activation))
	case f.activation != NoActivation && t.c == kernel.I32:
		return errNeedsFloat("Activation")
	case f.activation == Clamp && !(f.min <= f.max):
		return fmt.Errorf("jitgemm: Min is %v and Max is %v, but they must be numbers with Min ≤ Max", f.min, f.max)
	case f.activation != Clamp && (f.min != 0 || f.max != 0):
		return fmt.Errorf("jitgemm: Min or Max is set, so Activation must be Clamp, but it is %v", f.activation)
	}
	return f.checkRequantizing(t.c)
}

func checkField(x field, length int, t types, m, n int) error {
	name, axis := fields[x].name, fields[x].axis
	switch {
	case x <= zeroBField && !t.a.IsInteger():
		return fmt.Errorf("jitgemm: %s is set for %v × %v, but zero points need both to be int8 or uint8", name, t.a, t.b)
	case x > zeroBField && axis != kernel.PerElement && t.c == kernel.I32:
		return errNeedsFloat(name)
	case axis == kernel.PerElement && t.c.Size() == 1:
		return fmt.Errorf("jitgemm: %s is set, but must be nil when C is %v: it has no scale of its own", name, t.c)
	case axis == kernel.PerRow && length != 1 && length != m:
		return fmt.Errorf("jitgemm: len(%s) is %d, but must be 1 or M, which is %d", name, length, m)
	case axis == kernel.PerColumn && length != 1 && length != n:
		return fmt.Errorf("jitgemm: len(%s) is %d, but must be 1 or N, which is %d", name, length, n)
	}
	return nil
}

func errNeedsFloat(name string) error {
	return fmt.Errorf("jitgemm: %s works in float32, so C must be %v, but it is int32", name, narrowed)
}

func (f *fusion) checkRequantizing(c kernel.Type) error {
	if c.Size() > 1 {
		if f.scaleC != 0 || f.zeroC != 0 {
			return fmt.Errorf("jitgemm: ScaleC or ZeroC is set, so C must be int8 or uint8, but it is %v", c)
		}
		return nil
	}
	if !(f.scaleC > 0 && f.scaleC <= math.MaxFloat32) {
		return fmt.Errorf("jitgemm: ScaleC is %v, but must be positive and finite when C is %v", f.scaleC, c)
	}
	if low, high := rangeOf(c); f.zeroC < low || f.zeroC > high {
		return fmt.Errorf("jitgemm: ZeroC is %d, but must be from %d to %d when C is %v", f.zeroC, low, high, c)
	}
	return nil
}

// rangeOf returns the least and greatest values of an 8-bit type.
func rangeOf(t kernel.Type) (low, high int32) {
	if t == kernel.I8 {
		return math.MinInt8, math.MaxInt8
	}
	return 0, math.MaxUint8
}

// checkMemory returns what is wrong with the slices, given what the product needs of c.
func (f *fusion) checkMemory(c slice, need *operand) error {
	for x, s := range &f.slices {
		if s.data == nil {
			continue
		}
		span := extent.Extent{Lines: min(s.len, 1), Width: s.len * vectorElement, Stride: s.len * vectorElement}
		rule := "must not overlap it"
		if fields[x].axis == kernel.PerElement {
			if s.len < need.elements {
				return fmt.Errorf("jitgemm: len(%s) is %d, but must be at least %d, like that of c", fields[x].name, s.len, need.elements)
			}
			if s.data == c.data {
				continue
			}
			span, rule = need.Extent, "must be c itself or not overlap it"
		}
		if extent.Overlap(s.data, span, c.data, need.Extent) {
			return fmt.Errorf("jitgemm: %s shares elements with c, but %s", fields[x].name, rule)
		}
	}
	return nil
}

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

// epilogueKind is all that a plan fixes of an epilogue.
type epilogueKind struct {
	set, single [numFields]bool
	activation  Activation
}

func (f *fusion) kind() (k epilogueKind) {
	for x := range numFields {
		k.set[x], k.single[x] = f.has(x), f.slices[x].len == 1 && fields[x].axis != kernel.PerElement
	}
	k.activation = f.activation
	return k
}

func (k epilogueKind) String() string {
	var words []string
	for x, about := range fields {
		switch {
		case k.single[x]:
			words = append(words, "a single "+about.name)
		case k.set[x]:
			words = append(words, about.name)
		}
	}
	if k.activation != NoActivation {
		words = append(words, k.activation.String())
	}
	return "{" + strings.Join(words, ", ") + "}"
}
