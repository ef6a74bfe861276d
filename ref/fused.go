package ref

// Epilogue describes what MulFused does to each sum. A nil slice, a nil function or
// a ScaleC of 0 leaves its step out. A vector of one element serves every row or
// column. Add and Multiply lie as C does.
type Epilogue[C Element] struct {
	ZeroA, ZeroB   []int32
	ScaleA, ScaleB []float32
	Bias, RowBias  []float32
	Add, Multiply  []C
	Activation     func(float64) float64
	ScaleC         float32
	ZeroC          int32
}

// MulFused sets each element of C to the result of these steps:
//
//	x = Σ (op(A)[i,k] − ZeroA[i]) · (op(B)[k,j] − ZeroB[j])
//	x = x·ScaleA[i]·ScaleB[j] + Bias[j] + RowBias[i] + Add[i,j]
//	x = Activation(x)·Multiply[i,j] / ScaleC + ZeroC
//
// The elements are real, and the sum is that of [Mul]. Each later operation rounds
// to float32, unless C is int32: then only Add and Multiply apply, and they wrap.
// With a nil epilogue, it is Mul.
func MulFused[A, B, C Element](s Shape, a []A, b []B, c []C, epilogue *Epilogue[C]) {
	switch {
	case epilogue == nil:
		Mul(s, a, b, c)
	case isInteger[A]() && isInteger[B]():
		fused[int32](s, a, b, c, epilogue)
	default:
		fused[float64](s, a, b, c, epilogue)
	}
}

// fused keeps its sums in S.
func fused[S int32 | float64, A, B, C Element](s Shape, a []A, b []B, c []C, e *Epilogue[C]) {
	if s.M == 0 || s.N == 0 {
		return
	}
	x := gather[S](a, layout{s.M, s.K, s.LDA, s.TransA, s.ColMajor}, false)
	y := gather[S](b, layout{s.K, s.N, s.LDB, s.TransB, s.ColMajor}, false)
	out := layout{s.M, s.N, s.LDC, false, s.ColMajor}
	_, wraps := any(c).([]int32)
	for i := range s.M {
		for j := range s.N {
			var sum S
			for k := range s.K {
				sum += (x[i*s.K+k] - S(pick(e.ZeroA, i, 0))) * (y[k*s.N+j] - S(pick(e.ZeroB, j, 0)))
			}
			at := out.index(i, j)
			if wraps {
				c[at] = Convert[C]((int32(sum) + element[int32](e.Add, at, 0)) * element[int32](e.Multiply, at, 1))
			} else {
				c[at] = Convert[C](e.apply(float32(sum), i, j, at))
			}
		}
	}
}

// apply converts each product, which stops Go from fusing it with the next addition.
func (e *Epilogue[C]) apply(x float32, i, j, at int) float32 {
	x = float32(float32(x*pick(e.ScaleA, i, 1)) * pick(e.ScaleB, j, 1))
	x = x + pick(e.Bias, j, 0) + pick(e.RowBias, i, 0) + element[float32](e.Add, at, 0)
	if e.Activation != nil {
		x = float32(e.Activation(float64(x)))
	}
	x = float32(x * element[float32](e.Multiply, at, 1))
	if e.ScaleC != 0 {
		x = x/e.ScaleC + float32(e.ZeroC)
	}
	return x
}

func pick[T int32 | float32](vector []T, i int, absent T) T {
	if vector == nil {
		return absent
	}
	return vector[min(i, len(vector)-1)]
}

func element[T int32 | float32, C Element](matrix []C, at int, absent T) T {
	if matrix == nil {
		return absent
	}
	return Convert[T](matrix[at])
}
