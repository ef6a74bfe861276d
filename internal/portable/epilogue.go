package portable

import (
	"math"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

type operands = [kernel.MaxSteps]kernel.Operand

// finishIntegers applies an epilogue to integer sums and stores them. They stay
// exact up to the first step without an int32 operand, or a store to another
// type, and are float32 after.
func finishIntegers[T lane](out vector, sums []T, steps []kernel.Step, data *operands, i, j int) {
	exact := 0
	for exact < len(steps) && steps[exact].Action < kernel.ReLU && steps[exact].Type == kernel.I32 {
		exact++
	}
	apply(sums, steps[:exact], 0, data, i, j)
	if exact == len(steps) && out.typ == kernel.I32 {
		store(out, sums)
		return
	}
	var buffer [blockLanes]float32
	floats := buffer[:len(sums)]
	for x, s := range sums {
		floats[x] = float32(s)
	}
	apply(floats, steps, exact, data, i, j)
	store(out, floats)
}

// apply takes values, which belong in row i from column j on, through steps[first:].
func apply[T lane](values []T, steps []kernel.Step, first int, data *operands, i, j int) {
	var buffer, held [blockLanes]T
	operand := buffer[:len(values)]
	for n := first; n < len(steps); n++ {
		action := steps[n].Action
		if action >= kernel.ReLU {
			for x, v := range values {
				values[x] = T(activate(action, float64(v)))
			}
			continue
		}
		whole := uint32(data[n].Stride)
		load(operand, operandAt(steps[n], data[n], &whole, i, j))
		for x, y := range operand {
			switch action {
			case kernel.Plus:
				values[x] += y
			case kernel.Times:
				values[x] *= y
			case kernel.Over:
				values[x] /= y
			case kernel.AtLeast:
				values[x] = max(values[x], y)
			case kernel.AtMost:
				values[x] = min(values[x], y)
			case kernel.Hold:
				held[x] = y
			case kernel.LessProduct:
				values[x] -= T(held[x] * y)
			}
		}
	}
}

// operandAt returns the elements of a step's operand for row i, from column j on.
func operandAt(step kernel.Step, m kernel.Operand, whole *uint32, i, j int) vector {
	switch step.Axis {
	case kernel.Whole:
		return vector{data: unsafe.Pointer(whole), typ: step.Type}
	case kernel.PerRow:
		return vector{data: unsafe.Add(m.Data, i*m.Stride), typ: step.Type}
	case kernel.PerColumn:
		return dense(unsafe.Add(m.Data, j*step.Type.Size()), step.Type)
	default:
		return dense(unsafe.Add(m.Data, i*m.Stride+j*step.Type.Size()), step.Type)
	}
}

// activate evaluates an action that takes no operand.
func activate(action kernel.Action, x float64) float64 {
	// At −Inf, GELU and SiLU have the limit 0, but their formulas give NaN.
	finite := max(x, -math.MaxFloat64)
	switch action {
	case kernel.GELU:
		return finite / 2 * math.Erfc(-x/math.Sqrt2)
	case kernel.SiLU:
		return finite / (1 + math.Exp(-x))
	case kernel.Sigmoid:
		return 1 / (1 + math.Exp(-x))
	case kernel.Tanh:
		return math.Tanh(x)
	default:
		return max(x, 0)
	}
}
