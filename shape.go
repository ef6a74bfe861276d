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

// check names the size or flag that is out of range, if one is.
func (s *Shape) check() error {
	for i, n := range [...]int{s.M, s.N, s.K} {
		if n < 0 {
			return fmt.Errorf("jitgemm: %c is %d, but must not be negative", "MNK"[i], n)
		}
	}
	for i, t := range [...]Transpose{s.TransA, s.TransB} {
		if t < NoTrans || t > ConjTrans {
			return fmt.Errorf("jitgemm: Trans%c is %d, but must be NoTrans, Trans or ConjTrans", "AB"[i], int(t))
		}
	}
	if s.Order != RowMajor && s.Order != ColMajor {
		return fmt.Errorf("jitgemm: Order is %d, but must be RowMajor or ColMajor", int(s.Order))
	}
	return nil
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
