package kernel

// Triangle is the set of traits of a square matrix of which one triangle is stored.
//
// A kernel with such traits takes a few rows of that matrix. Its K loop covers
// their rectangular part, and it finds the rest at Args.Operands[DiagonalTile].
//
// In the Outer form A is triangular, and C is those rows of a matrix X whose
// other rows are B. With the sums s and the diagonal tile D, the kernel stores
// alpha·(s + D·C), or with Solve, D⁻¹·(alpha·C − s).
//
// In the Dot form B is Symmetric, A is part of a vector x, and C part of a vector
// y. The sums include the diagonal tile, and are finished as usual. The K loop
// also adds the mirror image's share, times alpha, to MirroredY.
type Triangle uint16

// The traits. A triangle is Lower or Upper, and includes the diagonal.
const (
	Lower Triangle = 1 << iota
	Upper
	// Unit says that the diagonal is all ones, and is not read.
	Unit
	// Solve applies the inverse of the matrix.
	Solve
	// Symmetric says that the other triangle mirrors this one, and is not zero.
	Symmetric
	// Hermitian adds that the mirror image is conjugated, and the diagonal real.
	Hermitian
)

// Has reports whether t has the trait.
func (t Triangle) Has(trait Triangle) bool { return t&trait != 0 }

// Transposed returns the traits of the transposed matrix.
func (t Triangle) Transposed() Triangle { return t ^ (Lower | Upper) }

// The operands of a kernel with a Triangle.
const (
	// DiagonalTile has the layout of the matrix that it is part of.
	DiagonalTile = iota
	// Divisors serves a complex Solve. For each element d of the diagonal, it has
	// a row of two complex numbers u and v, where 1/d = u/v and v is real.
	Divisors
	// TileOfX is the elements of x that go with the diagonal tile.
	TileOfX
	// MirroredY is the K elements of y that go with the rectangular part.
	MirroredY
)
