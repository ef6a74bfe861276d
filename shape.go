package jitgemm

import "fmt"

// Shape describes C[M×N] = op(A)[M×K] · op(B)[K×N]. Zero values mean row-major,
// not transposed and dense.
//
// A matrix is stored as lines: rows in RowMajor order, columns in ColMajor. Its
// stride LD is the number of elements from the start of a line to the start of
// the next. Its slice may end at the last element of its last line.
type Shape struct {
	M, N, K        int
	TransA, TransB Transpose
	LDA, LDB, LDC  int
	Order          Order
}

// Transpose says how a stored matrix X becomes the operand op(X).
type Transpose int

// The ways to use a matrix.
const (
	NoTrans   Transpose = iota // op(X) = X
	Trans                      // op(X) = Xᵀ
	ConjTrans                  // op(X) = Xᴴ, which for real elements is Xᵀ
)

// String returns the constant's name.
func (t Transpose) String() string {
	if t < NoTrans || t > ConjTrans {
		return fmt.Sprintf("Transpose(%d)", int(t))
	}
	return [...]string{"NoTrans", "Trans", "ConjTrans"}[t]
}

// Order says how all three matrices are stored.
type Order int

// The storage orders.
const (
	RowMajor Order = iota // element (i, j) is at i·LD + j
	ColMajor              // element (i, j) is at j·LD + i
)

// String returns the constant's name.
func (o Order) String() string {
	if o != RowMajor && o != ColMajor {
		return fmt.Sprintf("Order(%d)", int(o))
	}
	return [...]string{"RowMajor", "ColMajor"}[o]
}
