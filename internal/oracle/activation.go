package oracle

import (
	"fmt"
	"math"

	"github.com/jitgemm/jitgemm"
)

// The limits of Clamp in a trial.
const clampMin, clampMax = -0.75, 6

// Activate returns the true value of an activation, and the most that jitgemm
// promises to differ from it. Clamp has the limits that trials give it.
func Activate(a jitgemm.Activation, x float64) (y, bound float64) {
	const relative, underflow, gelu = 3e-7, 1e-36, 4e-7
	switch a {
	case jitgemm.NoActivation:
		return x, 0
	case jitgemm.ReLU:
		return max(x, 0), 0
	case jitgemm.Clamp:
		return min(max(x, clampMin), clampMax), 0
	case jitgemm.GELU:
		y = gated(x, math.Erfc(-x/math.Sqrt2)/2)
		bound = gelu * max(1, y)
	case jitgemm.SiLU:
		y, bound = gated(x, sigmoid(x)), underflow
	case jitgemm.Sigmoid:
		y, bound = sigmoid(x), underflow
	case jitgemm.Tanh:
		y = math.Tanh(x)
	default:
		panic(fmt.Sprint("oracle: unknown ", a))
	}
	if math.IsInf(x, 0) {
		return y, 0
	}
	return y, max(bound, relative*math.Abs(y))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// gated returns x·gate, and its limit at −Inf.
func gated(x, gate float64) float64 {
	if gate == 0 {
		return 0
	}
	return x * gate
}
