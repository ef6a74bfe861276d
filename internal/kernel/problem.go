package kernel

// Problem is the signature of a product: C = alpha·A·B + beta·C, then the
// Epilogue. It has been checked, and C is ByRow.
type Problem struct {
	M, N, K       int
	LDA, LDB, LDC int // in bytes; per column for Panels

	A, B        Matrix
	C           Type
	Alpha, Beta Class
	// Reproducible asks for the one order of summation that every level shares.
	Reproducible bool
	Batch        Batch
	// Passing says that the problem may never come again, so a small one is best
	// served by quick decisions and the commonest kernels.
	Passing bool
	// Turned says that C is ByColumn after all. See Turn.
	Turned   bool
	Epilogue Epilogue
}

// Accumulator returns the type that the sums are kept in.
func (p *Problem) Accumulator() Type { return Accumulator(p.A.Type, p.B.Type) }

// Normalize rewrites a problem whose C has the given layout into the one form
// that the engine knows, and reports whether A and B changed places.
//
// A ByColumn C is the ByRow Cᵀ = Bᵀ·Aᵀ. A contiguous column becomes a row too,
// because vectors run along the rows of C.
func (p *Problem) Normalize(c Layout) (swapped bool) {
	rows, cols := p.M, p.N
	if swapped = c == ByColumn; swapped {
		rows, cols = cols, rows
	}
	if cols == 1 && rows > 1 && p.LDC == p.C.Size() {
		swapped, p.LDC = !swapped, rows*p.LDC
	}
	if swapped {
		p.swap()
	}

	// A contiguous vector has both layouts. Give it the one that kernels read best.
	if p.A.Layout == ByColumn && p.M == 1 && p.LDA == p.A.Type.Size() {
		p.A.Layout, p.LDA = ByRow, p.K*p.LDA
	}
	switch size := p.B.Type.Size(); {
	case p.B.Layout == ByColumn && p.K == 1 && p.LDB == size:
		p.B.Layout, p.LDB = ByRow, p.N*size
	case p.B.Layout == ByRow && p.N == 1 && p.K > 1 && p.LDB == size:
		p.B.Layout, p.LDB = ByColumn, p.K*size
	}
	return swapped
}

// Turn rewrites the problem as Cᵀ = Bᵀ·Aᵀ, and leaves C where it is. It undoes itself.
func (p *Problem) Turn() {
	p.swap()
	p.Turned = !p.Turned
}

func (p *Problem) swap() {
	p.M, p.N, p.LDA, p.LDB = p.N, p.M, p.LDB, p.LDA
	p.A, p.B = p.B.Transposed(), p.A.Transposed()
}

// Output returns how C lies in memory.
func (p *Problem) Output() Matrix {
	if p.Turned {
		return Matrix{Type: p.C, Layout: ByColumn}
	}
	return Matrix{Type: p.C}
}

// Strategy is a way to compute a product.
type Strategy uint8

// The strategies, in the order in which they are offered a problem.
const (
	Scale    Strategy = iota // nothing to multiply: C = beta·C
	Direct                   // one kernel, with the sizes and strides baked in
	DotTiles                 // the Dot form, for narrow outputs
	Streamed                 // the Outer form, on B as it lies
	Blocked                  // the Outer form, on packed panels of B

	NumStrategies = iota
)

func (s Strategy) String() string {
	return [NumStrategies]string{"scale", "direct", "dot", "streamed", "blocked"}[s]
}

// Blocking is all that the tiling model decides about a problem.
//
// A thread takes C in blocks of MB×NB, and K in steps of KC. Within those it
// holds NC columns of B in cache, and gives a kernel MC rows at a time.
type Blocking struct {
	// Kernel has the fields that all the product's kernels share. For Direct
	// it is complete.
	Kernel   Spec
	Strategy Strategy

	Rows, Cols         int // of a whole tile
	MB, NB, MC, NC, KC int
	PackA, PackB       bool
	// Repeat, if above 1, is how many steps within a chunk one call may take.
	Repeat int
	// FillB says that the first row of tiles packs B, as it multiplies by it.
	FillB  bool
	AheadB int // see Args

	// Chunk and Segment fix the order of summation. KC divides Chunk, which
	// divides Segment unless there is only one.
	Chunk, Segment int
	// Indirect says that chunks are joined in workspace, because C cannot hold their sums.
	Indirect bool
	// BakedUnroll, unless 0, says that kernels made for this very K and these
	// strides are worth having, and how far to unroll them.
	BakedUnroll uint8

	Cycles     float64 // an estimate, for one thread
	MaxThreads int     // the most that have enough to do
}

// Turns reports whether the blocking is that of the turned problem.
func (b *Blocking) Turns() bool { return b.Kernel.C.Layout == ByColumn }

// Split is the division of C among tasks: blocks of Rows×Cols, Down by Across of them.
type Split struct {
	Rows, Cols   int
	Down, Across int
}

// The sizes on which the tiling model and the engine's loops must agree.
const (
	// FewRows is the M beyond which a B that is packed for any M has one tile for
	// all: twice the tallest tile.
	FewRows = 24
	// VectorTurn is the bytes in which kernels take long vectors: as many whole
	// registers as a turn of a loop needs, on any level.
	VectorTurn = 256
	// VectorPiece is the most bytes of one that a call takes: about 30 µs from main memory.
	VectorPiece = 128 << 10
)
