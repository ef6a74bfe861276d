package ref

import (
	"math"
	"slices"
	"testing"
)

func TestMulFusedTakesTheStepsInOrder(t *testing.T) {
	s := Shape{M: 2, N: 2, K: 2}
	a, b := []uint8{3, 4, 5, 7}, []int8{1, -2, 3, 4}
	// Less the zero points they are [2 3; 3 5] and [0 -3; 2 3], whose product is [6 3; 10 6].
	zeroA, zeroB := []int32{1, 2}, []int32{1}

	floats := make([]float32, 4)
	MulFused(s, a, b, floats, &Epilogue[float32]{
		ZeroA: zeroA, ZeroB: zeroB, ScaleA: []float32{1, 0.5}, ScaleB: []float32{2, -1},
		Bias: []float32{1, 2}, RowBias: []float32{0, 10}, Add: []float32{1, -1, 3, 4},
		Activation: math.Abs, Multiply: []float32{1, -2, 3, 4},
	})
	if want := []float32{14, -4, 72, 52}; !slices.Equal(floats, want) {
		t.Errorf("float32: got %v, want %v", floats, want)
	}

	bytes := make([]int8, 4)
	MulFused(s, a, b, bytes, &Epilogue[int8]{ZeroA: zeroA, ZeroB: zeroB, ScaleC: 2, ZeroC: 123})
	if want := []int8{126, 124, 127, 126}; !slices.Equal(bytes, want) {
		t.Errorf("int8: got %v, want %v", bytes, want)
	}

	sums := []int32{math.MaxInt32, 0, 0, 1}
	MulFused(s, a, b, sums, &Epilogue[int32]{ZeroA: zeroA, ZeroB: zeroB, Add: sums})
	if want := []int32{math.MinInt32 + 5, 3, 10, 7}; !slices.Equal(sums, want) {
		t.Errorf("int32: got %v, want %v", sums, want)
	}
}
