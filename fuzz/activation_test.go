package fuzz

import (
	"math"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// activationInputs covers every exponent, the range where the functions bend
// more closely, and the places where the generated code changes course.
func activationInputs() []float32 {
	n := 1 << 19
	if testing.Short() {
		n = 1 << 10
	}
	const worstForGELU, worstForSiLU = 1.1491181, -16.651403 // from 1/16 to 128 in size
	inputs := []float32{float32(math.NaN()), worstForGELU, worstForSiLU}
	for _, x := range []float32{0, math.SmallestNonzeroFloat32, 6, 10, 87.3, 88, 88.4, 88.8, 89, 104, math.MaxFloat32, float32(math.Inf(1))} {
		inputs = append(inputs, x, -x, math.Nextafter32(x, 0), -math.Nextafter32(x, 0))
	}
	for i := range n {
		inputs = append(inputs, math.Float32frombits(uint32(i)*0x9e3779b1), 24*float32(i)/float32(n)-12, 200*float32(i)/float32(n)-100)
	}
	return inputs
}

func TestActivationsKeepTheirBounds(t *testing.T) {
	inputs := activationInputs()
	got := make([]float32, len(inputs))
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for a := jitgemm.ReLU; a <= jitgemm.Tanh; a++ {
			e := jitgemm.Epilogue[float32]{Add: inputs, Activation: a}
			if a == jitgemm.Clamp {
				low, _ := oracle.Activate(a, math.Inf(-1))
				high, _ := oracle.Activate(a, math.Inf(1))
				e.Min, e.Max = float32(low), float32(high)
			}
			must(t, jitgemm.MulFused[float32, float32](jitgemm.Shape{M: 1, N: len(inputs)}, nil, nil, got, &e, jitgemm.MaxLevel(level)))

			var worst float64
			for i, x := range inputs {
				want, bound := oracle.Activate(a, float64(x))
				y := float64(got[i])
				if y == want || bothNaN(y, want) {
					continue
				}
				if !(math.Abs(y-want) <= bound) {
					t.Fatalf("%v(%v) is %v, want %v ± %.2g", a, x, y, want, bound)
				}
				worst = max(worst, math.Abs(y-want)/bound)
			}
			t.Logf("%v uses %.2f of its bound", a, worst)
		}
	})
}

// With a short K the activation is most of the work, at about a nanosecond an element.
func TestActivationsDoNotMakeCallsLong(t *testing.T) {
	const mostElements = 150_000
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, n := range []int{450, 4000} {
			plan, err := jitgemm.NewFusedPlan[float32, float32](jitgemm.Shape{M: n, N: n, K: 1},
				&jitgemm.Epilogue[int8]{Activation: jitgemm.GELU, ScaleC: 1}, jitgemm.MaxLevel(level))
			must(t, err)
			if c := choiceOf(t, plan); c.blockRows*c.blockCols > mostElements {
				t.Errorf("%v gives a kernel more than %d elements", plan, mostElements)
			}
		}
	})
}
