package ref

import "math"

// Epilogue describes what Fused does to each sum. A nil slice, a nil function or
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

// Fused sets each element of C to the result of these steps:
//
//	x = Σ (op(A)[i,k] − ZeroA[i]) · (op(B)[k,j] − ZeroB[j])
//	x = x·ScaleA[i]·ScaleB[j] + Bias[j] + RowBias[i] + Add[i,j]
//	x = Activation(x)·Multiply[i,j] / ScaleC + ZeroC
//
// The sum is kept in S. Each later operation rounds to float32, unless C is
// int32: then only Add and Multiply apply, and they wrap.
func Fused[S int32 | float64, A, B, C Element](s Shape, a []A, b []B, c []C, e Epilogue[C]) {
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

// Sigmoid returns 1/(1 + e⁻ˣ).
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// SiLU returns x·Sigmoid(x), and its limit at −Inf.
func SiLU(x float64) float64 { return gated(x, Sigmoid(x)) }

// GELU returns x·Φ(x), where Φ is the normal distribution function, and its limit at −Inf.
func GELU(x float64) float64 { return gated(x, math.Erfc(-x/math.Sqrt2)/2) }

func gated(x, gate float64) float64 {
	if gate == 0 {
		return 0
	}
	return x * gate
}
