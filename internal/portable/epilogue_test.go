package portable

import (
	"math"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// runEpilogue finishes sums, an m×n matrix, into c. Each step comes with its operand.
func runEpilogue[T, C any](sums matrix[T], c matrix[C], m, n int, steps []kernel.Step, data operands) {
	spec := kernel.Spec{A: sums.Matrix, B: sums.Matrix, C: c.Matrix, Carry: true, Alpha: kernel.One}
	copy(spec.Epilogue[:], steps)
	Run(&spec, nil, nil, pointer(c.data), &kernel.Args{M: m, N: n, LDC: c.stride(), Carry: sums.operand(), Operands: &data})
}

func TestEpilogueAxes(t *testing.T) {
	const m, n = 3, blockLanes + 3
	f32 := kernel.Matrix{Type: kernel.F32}
	value := func(i, j int) float32 { return float32(i*7 - j) }
	sums, c := newMatrix(t, f32, m, n, 1, value), newMatrix(t, f32, m, n, 2, value)
	perRow, perColumn := newMatrix(t, f32, m, 1, 3, value), newMatrix(t, f32, 1, n, 0, value)
	want := newMatrix(t, f32, m, n, 2, func(i, j int) float32 {
		return min(max(value(i, j)*value(i, 0)+value(0, j)+value(i, j), -50), 100)
	})
	runEpilogue(sums, c, m, n, []kernel.Step{
		{Action: kernel.Times, Axis: kernel.PerRow, Type: kernel.F32},
		{Action: kernel.Plus, Axis: kernel.PerColumn, Type: kernel.F32},
		{Action: kernel.Plus, Axis: kernel.PerElement, Type: kernel.F32},
		{Action: kernel.AtLeast, Type: kernel.F32},
		{Action: kernel.AtMost, Type: kernel.I8},
	}, operands{
		perRow.operand(), perColumn.operand(), c.operand(),
		{Data: pointer([]float32{-50})}, {Data: pointer([]int8{100})},
	})
	if bytesOf(c.data) != bytesOf(want.data) {
		t.Errorf("\n got %v\nwant %v", c.data, want.data)
	}
}

func TestIntegerSumsStayExactUntilAFloatStep(t *testing.T) {
	const big = 1<<30 + 1 // not a float32
	sums := matrix[int32]{Matrix: kernel.Matrix{Type: kernel.I32}, data: []int32{big + 5, big + 9, big + 999}}
	steps := []kernel.Step{
		{Action: kernel.Hold, Axis: kernel.PerColumn, Type: kernel.I32},
		{Action: kernel.LessProduct, Type: kernel.I32},
		{Action: kernel.Plus, Type: kernel.I32},
		{Action: kernel.Times, Type: kernel.F32},
	}
	data := operands{
		{Data: pointer([]int32{0, 1, 2})}, {Data: pointer([]int32{2})},
		{Data: pointer([]int32{-big})}, {Data: pointer([]float32{0.5})},
	}
	for length, want := range map[int][3]int8{3: {5, 7, 127}, 4: {2, 4, 127}} {
		var got [3]int8
		runEpilogue(sums, matrix[int8]{Matrix: kernel.Matrix{Type: kernel.I8}, data: got[:]}, 1, 3, steps[:length], data)
		if got != want {
			t.Errorf("after %d steps: got %v, want %v", length, got, want)
		}
	}
}

func TestActivations(t *testing.T) {
	inf, f64 := math.Inf(1), kernel.Matrix{Type: kernel.F64}
	sums := matrix[float64]{Matrix: f64, data: []float64{-inf, -1, 0, 2, inf, math.NaN()}}
	for action, want := range map[kernel.Action][]float64{
		kernel.ReLU:    {0, 0, 0, 2, inf},
		kernel.GELU:    {0, -0.158655253931457, 0, 1.954499736103642, inf},
		kernel.SiLU:    {0, -0.268941421369995, 0, 1.761594155955765, inf},
		kernel.Sigmoid: {0, 0.268941421369995, 0.5, 0.880797077977882, 1},
		kernel.Tanh:    {-1, -0.761594155955765, 0, 0.964027580075817, 1},
	} {
		got := make([]float64, len(sums.data))
		runEpilogue(sums, matrix[float64]{Matrix: f64, data: got}, 1, len(got), []kernel.Step{{Action: action}}, operands{})
		for i, w := range want {
			if ok := got[i] == w || math.Abs(got[i]-w) < 1e-14; !ok {
				t.Errorf("action %d of %v = %v, want %v", action, sums.data[i], got[i], w)
			}
		}
		if last := got[len(want)]; !math.IsNaN(last) {
			t.Errorf("action %d of NaN = %v", action, last)
		}
	}
}
