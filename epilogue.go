package jitgemm

import "fmt"

// Epilogue is what happens to each sum on its way to C, while it is still in a
// register. Each field that is set adds a step, in this order:
//
//	x = Σ (A[i,k] − ZeroA[i]) · (B[k,j] − ZeroB[j])
//	x = x · ScaleA[i] · ScaleB[j]
//	x = x + Bias[j] + RowBias[i] + Add[i,j]
//	x = Activation(x)
//	x = x · Multiply[i,j]
//	x = x / ScaleC + ZeroC
//
// The first line is exact for 8-bit operands. The others are in float32, with a
// rounding after each operation, and x is then rounded to C's type. An int32 C
// takes only the zero points, Add and Multiply, which all wrap.
//
// A slice is set unless it is nil. A vector has one element for each row i or
// column j of C, or a single one for all, and must not overlap C. The fields
// that are set, the vectors that are single and the Activation make up the
// epilogue's kind, for which code is generated. The rest is data.
type Epilogue[C Element] struct {
	// ZeroA and ZeroB are the zero points of a product of 8-bit integers.
	ZeroA, ZeroB []int32
	// ScaleA and ScaleB are the real values of one unit of A and of B.
	ScaleA, ScaleB []float32
	// Bias goes with the columns of C, and RowBias with its rows.
	Bias, RowBias []float32

	// Add and Multiply are matrices with the shape, order and stride of C. Each
	// may be C itself, and otherwise must not overlap it. An 8-bit C takes neither.
	Add, Multiply []C

	Activation Activation
	// Min and Max are the limits of Clamp. Either may be infinite.
	Min, Max float32

	// ScaleC and ZeroC requantise to an int8 or uint8 C, which needs a positive
	// ScaleC. The result rounds to nearest even and saturates, and NaN gives 0.
	ScaleC float32
	ZeroC  int32
}

// Activation is a function that an Epilogue applies to each element. A NaN
// stays one, and an infinity gives the function's limit.
type Activation int

// The activations. The bounds on their errors hold on every level, but within
// them the levels may differ.
const (
	NoActivation Activation = iota
	ReLU                    // max(x, 0)
	Clamp                   // min(max(x, Min), Max)
	GELU                    // x·Φ(x), the erf form; to a relative 4e-7, or within 4e-7
	SiLU                    // x/(1 + e⁻ˣ); to a relative 3e-7, or within 1e-36
	Sigmoid                 // 1/(1 + e⁻ˣ); to a relative 3e-7, or within 1e-36
	Tanh                    // to a relative 3e-7
)

// String returns the constant's name.
func (a Activation) String() string {
	if a < NoActivation || a > Tanh {
		return fmt.Sprintf("Activation(%d)", int(a))
	}
	return [...]string{"NoActivation", "ReLU", "Clamp", "GELU", "SiLU", "Sigmoid", "Tanh"}[a]
}
