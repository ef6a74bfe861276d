package ref

import (
	"math"
	"slices"
	"testing"
)

func expect[T Sum](t *testing.T, s Shape, alpha T, a, b []T, beta T, c, want []T) {
	t.Helper()
	Gemm(s, alpha, a, b, beta, c)
	if !slices.Equal(c, want) {
		t.Errorf("%+v, alpha %v, beta %v: got %v, want %v", s, alpha, beta, c, want)
	}
}

// Each row stores one product in another way:
//
//	1 2 3     7  8      58  64
//	4 5 6  ·  9 10  =  139 154
//	         11 12
func TestLayouts(t *testing.T) {
	const x = -1 // padding
	var (
		aRows, aCols = []float64{1, 2, 3, 4, 5, 6}, []float64{1, 4, 2, 5, 3, 6}
		bRows, bCols = []float64{7, 8, 9, 10, 11, 12}, []float64{7, 9, 11, 8, 10, 12}
		cRows, cCols = []float64{58, 64, 139, 154}, []float64{58, 139, 64, 154}
		aPadded      = []float64{1, 2, 3, x, 4, 5, 6}
		bPadded      = []float64{7, 8, x, 9, 10, x, 11, 12}
	)
	for _, row := range []struct {
		shape      Shape
		a, b, want []float64
	}{
		{Shape{}, aRows, bRows, cRows},
		{Shape{TransA: true}, aCols, bRows, cRows},
		{Shape{TransB: true}, aRows, bCols, cRows},
		{Shape{TransA: true, TransB: true}, aCols, bCols, cRows},
		{Shape{ColMajor: true}, aCols, bCols, cCols},
		{Shape{ColMajor: true, TransA: true}, aRows, bCols, cCols},
		{Shape{ColMajor: true, TransB: true}, aCols, bRows, cCols},
		{Shape{LDA: 4, LDB: 3, LDC: 5}, aPadded, bPadded, []float64{58, 64, x, x, x, 139, 154}},
		{
			Shape{LDA: 4, LDB: 3, LDC: 5, ColMajor: true, TransA: true, TransB: true},
			aPadded, bPadded, []float64{58, 139, x, x, x, 64, 154},
		},
	} {
		row.shape.M, row.shape.N, row.shape.K = 2, 2, 3
		expect(t, row.shape, 1.0, row.a, row.b, 0, slices.Repeat([]float64{x}, len(row.want)), row.want)
	}
}

func TestScalars(t *testing.T) {
	s, nan := Shape{M: 1, N: 2, K: 1}, math.NaN()
	a, b := []float64{3}, []float64{4, 5}
	expect(t, s, 2.0, a, b, -3, []float64{1, 10}, []float64{21, 0})
	expect(t, s, 2.0, a, b, 0, []float64{nan, nan}, []float64{24, 30})
	expect(t, s, 0.0, []float64{nan}, b, 2, []float64{1, 10}, []float64{2, 20})
	expect(t, Shape{M: 1, N: 1}, nan, a[:0], b[:0], 0, []float64{7}, []float64{0})

	c := []float64{0, 0}
	Gemm(s, 1.0, []float64{0}, []float64{math.Inf(1), nan}, 0, c)
	if !math.IsNaN(c[0]) || !math.IsNaN(c[1]) {
		t.Errorf("0·[Inf NaN] = %v, want NaNs", c)
	}
}

func TestComplex(t *testing.T) {
	a, b := []complex64{1 + 2i}, []complex64{3 + 4i}
	expect(t, Shape{M: 1, N: 1, K: 1}, complex64(1), a, b, 0, []complex64{9}, []complex64{-5 + 10i})
	expect(t, Shape{M: 1, N: 1, K: 1, ConjA: true}, complex64(1), a, b, 0, []complex64{9}, []complex64{11 - 2i})
	expect(t, Shape{M: 1, N: 1, K: 1, ConjB: true}, complex64(1i), a, b, 2i, []complex64{1 + 1i}, []complex64{-4 + 13i})
}

func expectDot[A, B, C Element](t *testing.T, a []A, b []B, want C) {
	t.Helper()
	c := []C{9}
	if Mul(Shape{M: 1, N: 1, K: len(a)}, a, b, c); c[0] != want {
		t.Errorf("%T by %T: got %v, want %v", a, b, c[0], want)
	}
}

func TestMixedTypes(t *testing.T) {
	expectDot(t, []uint8{255, 255}, []int8{127, -128}, int32(-255))
	expectDot(t, []float32{0.5, 2}, []int8{-3, 4}, float32(6.5))
	expectDot(t, []complex64{1 + 2i}, []complex64{3 + 4i}, complex64(-5+10i))

	bytes := slices.Repeat([]uint8{255}, 40000)
	expectDot(t, bytes, bytes, int32(255*255*40000-1<<32))

	// 256 + 1 + 1 is 258 only if the sum is rounded to BF16 once.
	const one, two56, two58 = 0x3F80, 0x4380, 0x4381
	expectDot(t, []BF16{two56, one, one}, []BF16{one, one, one}, BF16(two58))
}
