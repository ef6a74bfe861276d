package kernel

// Form is the loop at the heart of a kernel.
type Form uint8

// The forms.
const (
	// Outer keeps a tile of C in vectors that run along N, and adds one outer
	// product for each step of K.
	Outer Form = iota
	// Dot keeps a vector for each element of the tile, running along K, and
	// sums its lanes at the end. A is ByRow and B is ByColumn.
	Dot
	// Copy converts, transposes or packs the matrix A into C. See Spec.Tiles.
	Copy
)

func (f Form) String() string { return [...]string{"outer", "dot", "copy"}[f] }

// Layout is how a matrix lies in memory. Strides are in bytes.
type Layout uint8

// The layouts.
const (
	// ByRow puts element (i, j) at i·LD + j·size.
	ByRow Layout = iota
	// ByColumn puts it at j·LD + i·size.
	ByColumn
	// Panels is a packed B, cut into panels of P = Spec.Panel columns, with the
	// rows interleaved in groups of G = Arithmetic.Group. It puts (k, j) at
	// (j − j%P)·LD + ((k/G·P + j%P)·G + k%G)·size, so LD is the bytes that a
	// column takes. Zeros fill the last group.
	Panels
)

// Matrix is what a kernel knows of an operand, apart from its stride.
type Matrix struct {
	Type   Type
	Layout Layout
	Conj   bool // multiply by the complex conjugate
}

// Transposed returns the same memory as the transposed matrix. It is not for Panels.
func (m Matrix) Transposed() Matrix {
	m.Layout ^= ByRow ^ ByColumn
	return m
}

// Offset returns where element (i, j) is. In Panels, it must be the first of a
// group and of a panel.
func (m Matrix) Offset(i, j, ld, panel int) int {
	switch m.Layout {
	case ByRow:
		return i*ld + j*m.Type.Size()
	case ByColumn:
		return j*ld + i*m.Type.Size()
	}
	return j*ld + i*panel*m.Type.Size()
}

// Dynamic stands for a count, a depth or a stride that comes from Args.
const Dynamic = -1

// Run is Count tiles in a line, each of Size rows or columns. Dynamic tiles
// reach as far as Args.M or Args.N, which is a positive multiple of Size.
type Run struct {
	Count, Size int16
}

// Strip is a run of columns, and how the rows under them are cut into tiles.
type Strip struct {
	Cols Run
	Rows [2]Run
}

// Prefetch is a set of operands that a kernel asks for ahead of their use.
type Prefetch uint8

// What can be prefetched.
const (
	NextA     Prefetch = 1 << iota // a ByColumn A at Args.AheadA, or the next lines of a Copy
	NextB                          // a ByRow B at Args.AheadB
	NextBlock                      // the tile's width of Args.Next, a line for each turn of the K loop
	LinesOfA                       // the rows of a dense ByRow A that the next tile will read
	LinesOfB                       // the columns of a dense ByColumn B, likewise
	TileOfC                        // before the K loop that leads to it
	NextItem                       // the operands of the next product in a batch
	// Spread leaves it to the hardware. A Dot tile takes rows of A (if RowsFirst) or
	// columns of B that are Args.Spread apart, and the next tile takes the line after
	// each. Short lines that lie end to end then make a few long streams. Ways must be 1.
	Spread
)

// Batch is a loop over several products inside one kernel.
type Batch uint8

// The batch loops. Each runs over Args.Count products.
const (
	Single Batch = iota
	// Strided moves A, B and C on by Args.StepA, StepB and StepC.
	Strided
	// Reduce sums the products into one C. A and B point to arrays of slices.
	Reduce
)

// StageBytes is the scratch that a Staged kernel finds on the stack.
const StageBytes = 16 << 10

// Spec describes one kernel completely, and is its key in the cache. It has no
// padding, so that it hashes and compares as plain bytes.
//
// For each tile, a product kernel
//
//  1. starts its sums s at +0, or at Args.Carry if Carry;
//  2. adds A·B over K, which may be 0;
//  3. adds Args.Sums if Sums;
//  4. multiplies by alpha, then adds beta·C with one rounding;
//  5. applies the Epilogue;
//  6. rounds to C's type, and stores.
type Spec struct {
	K             int32 // or Dynamic; a multiple of Arithmetic.Group in the Outer form
	LDA, LDB, LDC int32 // in bytes, or Dynamic

	// Tiles cuts C into register tiles, from left to right. Unused runs are zero.
	// A Copy has a single strip, and cuts the matrix as it is in both A and C,
	// whatever their layouts.
	Tiles [3]Strip
	Panel int16 // columns in a panel, where an operand is in Panels

	Triangle Triangle

	Level Level
	Form  Form
	Width uint8 // bytes in a vector

	// In the Outer form, A has the type that the Arithmetic multiplies, and B is
	// converted as it is loaded; it is in Panels if Group > 1, unless Staged.
	// The Dot form converts both. A Copy has no B; its C may have any layout.
	A, B, C    Matrix
	Arithmetic Arithmetic
	// Flipped says that A's top bits are inverted (see Arithmetic.Flips): by
	// this kernel in the Copy and Dot forms, and beforehand in the Outer form.
	Flipped bool

	Carry, Sums bool
	Alpha, Beta Class
	Epilogue    Epilogue

	RowsFirst bool  // make the loop over rows the outer one; for a single strip
	Staged    bool  // copy each strip of B into a panel on the stack before using it
	Unroll    uint8 // steps in one turn of the K loop
	Ways      uint8 // Dot: vectors that take turns to sum one element
	Tail      uint8 // Dot: K modulo the elements in one vector
	Prefetch  Prefetch
	Batch     Batch
	// Fused makes the portable level round as the generated ones do.
	Fused bool
}

// Fills reports whether the kernel packs B as it multiplies: it reads B ByRow,
// and stores each vector to the panels at Args.Panels, where Group must be 1.
func (s *Spec) Fills() bool { return s.Form == Outer && s.Panel > 0 && s.B.Layout == ByRow }

// Spreads reports whether the kernel's tiles are Spread.
func (s *Spec) Spreads() bool { return s.Prefetch&Spread != 0 }

// Pairs reports whether two rows of a tile share each vector of its last
// columns. That takes a Direct kernel of plain real numbers, vectors of two
// blocks, a last vector that is at most half full, and registers to spare.
func (s *Spec) Pairs(t *Target, rows, cols int) bool {
	acc := s.Arithmetic.Acc
	if s.Form != Outer || s.K == Dynamic || s.Tiles[0].Cols.Count == Dynamic || s.Triangle != 0 || s.Width != 32 || t.Masks ||
		acc != F32 && acc != F64 || s.B.Type != acc && !s.Staged {
		return false
	}
	half := 16 / acc.Size()
	whole, rest := cols/(2*half), cols%(2*half)
	return rows > 1 && rest > 0 && rest <= half && cols >= half && rows*whole+(rows+1)/2+whole+3 <= t.Vectors
}
