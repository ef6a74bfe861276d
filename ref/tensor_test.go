package ref

import (
	"slices"
	"testing"
)

func TestBlocksSplitIndicesIntoDigits(t *testing.T) {
	// In 4i16o4i, i = 27 has the digits 1, 2 and 3, and o = 21 has 1 and 5.
	v := View[int8]{Shape: []int{22, 28}, Offset: 7, Blocks: []Block{{1, 4}, {0, 16}, {1, 4}}}
	if got, want := v.places(v.Shape)[21*28+27], 7+512+256+2*64+5*4+3; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestReorder(t *testing.T) {
	backwards := View[float32]{Data: []float32{1, 3, 200, -2, 5, 7}, Shape: []int{2, 3}, Offset: 2, Strides: []int{3, -1}}
	blocked := View[int8]{Data: slices.Repeat([]int8{9}, 9), Shape: []int{2, 3}, Blocks: []Block{{1, 2}}}
	ReorderScaled(blocked, backwards, 1.5)
	if want := []int8{127, 4, 2, 0, 10, 8, -3, 0, 9}; !slices.Equal(blocked.Data, want) {
		t.Errorf("got %v, want %v", blocked.Data, want)
	}

	subnormal, scalar := View[BF16]{Data: []BF16{1}}, View[BF16]{Data: []BF16{0}}
	if Reorder(scalar, subnormal); scalar.Data[0] != 1 {
		t.Errorf("a copy of the least BF16 is %#x", scalar.Data[0])
	}
}

func TestMatMulBroadcasts(t *testing.T) {
	x, y := []float64{1, 2, 3, 4}, []float64{1, 10, 100, 1000, 2, 20, 200, 2000}
	for _, test := range []struct {
		a, b, c []int
		want    []float64
	}{
		{[]int{3}, []int{3}, nil, []float64{321}},
		{[]int{2}, []int{2, 2, 2}, []int{2, 2}, []float64{201, 2010, 402, 4020}},
		{[]int{2, 1, 2}, []int{2}, []int{2, 1}, []float64{21, 43}},
		{[]int{2, 1, 1, 2}, []int{3, 2, 1}, []int{2, 3, 1, 1}, []float64{21, 2100, 42, 43, 4300, 86}},
	} {
		got := make([]float64, len(test.want))
		MatMul(View[float64]{Data: x, Shape: test.a}, View[float64]{Data: y, Shape: test.b}, View[float64]{Data: got, Shape: test.c})
		if !slices.Equal(got, test.want) {
			t.Errorf("%v by %v: got %v, want %v", test.a, test.b, got, test.want)
		}
	}
}

func TestMatMulFusedAddsInTheLayoutOfC(t *testing.T) {
	a, b := View[float32]{Data: []float32{1, 2}, Shape: []int{2, 1, 1}}, View[float32]{Data: []float32{10}, Shape: []int{1}}
	c := View[float32]{Data: []float32{1, 2, 3}, Shape: []int{2, 1}, Offset: 2, Strides: []int{-2, 1}}
	MatMulFused(a, b, c, &Epilogue[float32]{Bias: []float32{100}, Add: c.Data})
	if want := []float32{121, 2, 113}; !slices.Equal(c.Data, want) {
		t.Errorf("got %v, want %v", c.Data, want)
	}
}
