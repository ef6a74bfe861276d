package kernel

// Job is a loop of the engine's for which the tiling model makes decisions.
type Job uint8

// The jobs. All but the first are the BLAS routines' own.
const (
	ProductJob    Job = iota + 1
	TriangularJob     // applies a triangular A to the M×N matrix B, in place
	UpdateJob         // computes one triangle of the N×N product of A and B
	SymmetricJob      // multiplies a vector by a symmetric B
	RankOneJob        // adds an outer product to the M×N matrix C
	AxpbyJob          // C = alpha·Carry + beta·C, on one row
	DotJob            // one inner product
)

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

// Declined has the reason of each strategy that was offered a problem, and did not take it.
type Declined [NumStrategies]string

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
	// Repeat, unless 0, says that C has one row of tiles, and that a step of K is
	// too short to be worth a loop or a call. One call may take so many steps.
	Repeat int
	// FillB says that the first row of tiles packs B, as it multiplies by it.
	FillB          bool
	AheadA, AheadB int // see Args
	// BatchCols is how many columns to pack at a time of a B that a whole batch
	// shares, or 0 if each product should see to B itself.
	BatchCols int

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

// BatchSplit is the division of a batch among threads and calls.
type BatchSplit struct {
	Threads int // the most that have enough to do
	// PerTask is the products in each task, or 0 if the threads would do better to
	// share each product in turn.
	PerTask int
	PerCall int // the most that one call into generated code may take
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
