package ref_test

import (
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/ref"
)

func TestLayoutSplitsIndicesIntoDigits(t *testing.T) {
	// In 4i16o4i, i = 27 has the digits 1, 2 and 3, and o = 21 has 1 and 5.
	l := ref.Layout{Offset: 7, Strides: []int{512, 256}, BlockAxes: []int{1, 0, 1}, BlockSizes: []int{4, 16, 4}}
	if got, want := l.At([]int{21, 27}), 7+512+256+2*64+5*4+3; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestMatMulBroadcasts(t *testing.T) {
	for _, test := range []struct {
		a, b, shape []int
		starts      [][3]int
	}{
		{[]int{3}, []int{3}, nil, [][3]int{{0, 0, 0}}},
		{[]int{3}, []int{2, 3, 5}, []int{2, 5}, [][3]int{{0, 0, 0}, {0, 15, 5}}},
		{[]int{2, 4, 3}, []int{3}, []int{2, 4}, [][3]int{{0, 0, 0}, {12, 0, 4}}},
		{[]int{2, 1, 4, 3}, []int{2, 3, 5}, []int{2, 2, 4, 5}, [][3]int{{0, 0, 0}, {0, 15, 20}, {12, 0, 40}, {12, 15, 60}}},
	} {
		var starts [][3]int
		shape := ref.MatMul(test.a, test.b, func(_ ref.Shape, a, b, c int) { starts = append(starts, [...]int{a, b, c}) })
		if !slices.Equal(shape, test.shape) || !slices.Equal(starts, test.starts) {
			t.Errorf("%v by %v has the shape %v and products at %v", test.a, test.b, shape, starts)
		}
	}
}
