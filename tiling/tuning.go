package tiling

// The numbers that change speed and never a result. Those that fix the order of
// summation are in order.go. "Measured" means on an AMD Zen 3 with bench/.

// A core, as the model sees it. Zen, Skylake and Neoverse N1 all agree.
const (
	multipliesPerCycle = 2 // vector multiply-adds
	// A load costs 1/loadShare of a multiply, even when it is hidden behind them.
	// The blend that pairs two rows costs 1/pairShare.
	loadShare, pairShare = 16, 4
	// A vector from L2 counts as l2Loads more. A tile of the Dot form loads only whole
	// vectors, many of them from L2, and each counts as dotLoadEighths more.
	l2Loads, dotLoadEighths = 3, 5
	// In half cycles, a tile costs tileOverhead, and bubblePerSum for each sum beyond
	// those that fill the pipes, up to maxBubble. Measured: over 16 steps of K, 4×2
	// vectors run at the peak, and 6×2, 4×3 and 3×4 at four fifths of it.
	tileOverhead, bubblePerSum, maxBubble = 2, 12, 30
	// A line from L2 takes lineCost, or oneSetLineCost if all go to one set of L1.
	// Copying a vector to the stack takes stageCost (measured).
	lineCost, oneSetLineCost, stageCost = 7, 35, 3
	// Each sum that a tile lacks of half as many again as fill the pipes costs
	// 1/slackShare of a multiply: with no slack, it loses up to a tenth whenever
	// another thread shares the core (measured).
	slackShare = 10
	// overlapSteps is how many steps of a tile's chains run under the tile before.
	overlapSteps = 2
	// bytesPerCycle is what streams in from the last cache (measured).
	bytesPerCycle = 12
	// lonelyBytes stream in while one cache line comes that no prefetcher foresaw.
	lonelyBytes = 256
	// portableSlowdown is how much longer compiled Go takes for a multiply-add.
	portableSlowdown = 3
	// aliasBytes is the distance at which addresses compete for a set of L1,
	// and setWays how many such lines it can hold.
	aliasBytes, setWays = 4096, 8
	// Lines that come back to within slowDrift bytes of a set, after at most fewSets
	// of them, crowd it as if they met exactly (measured).
	slowDrift, fewSets = 16, 8

	minVectorBytes = 16
)

// Calls and threads.
const (
	// maxCallCycles keeps one call into generated code, which the Go runtime
	// cannot interrupt, near 100 µs at worst.
	maxCallCycles = 200_000
	// threadShare is the least work, as a share of the longest call, that repays
	// waking another thread (measured).
	threadShare = 0.5
	maxThreads  = 1024
	// unevenness is how much longer than its peers a task is expected to take
	// on a slow or busy core. More makes for smaller tasks.
	unevenness = 0.25
	// packRows is the cost of packing a block of B, in rows of C computed from
	// it, and readCols that of fetching a block of A, in vectors of C (measured).
	packRows, readCols = 8, 1
)

// Kernels.
const (
	outerUnroll, dotUnroll = 4, 2
	// A large tile hides its loop with less, which halves the time to generate it.
	largeTileUnroll = 2
	// straightMultiplies is the most multiplies in a tile whose K loop is
	// unrolled completely. Beyond it, generation time grows and speed does not.
	straightMultiplies = 160
	// maxRows is the tallest tile whose rows the general registers can address.
	maxRows = 12
	// maxPrefetchRows is the tallest that leaves registers for prefetching.
	maxPrefetchRows = 9
	// A C of up to oneTileRows can be one tile tall, and then reads each strip of B once.
	oneTileRows = 4
	// finishVectors is how many registers the finish of a tile needs.
	finishVectors = 4
	// A vector takes activationCycles in GELU, the slowest activation, and
	// requantizeCycles to be divided, rounded and stored as bytes (measured).
	activationCycles, requantizeCycles = 32, 7
	// itemPrefetchBytes is the product of a batch below which three prefetches
	// cost more than they save (measured).
	itemPrefetchBytes = 256
	// passingCycles is the product below which generating a better kernel for one
	// call could not repay itself.
	passingCycles = 100_000
	// maxBakedBytes keeps baked offsets well within a 32-bit displacement.
	maxBakedBytes = 1 << 30
	// bakedDepth is the K up to which loop overhead makes baking it worthwhile.
	bakedDepth = 32
)

// Blocks.
const (
	// What every tile of a pass reads may take this share of L1 (measured).
	l1Share = 0.75
	// Operands of up to this share of L2 run as if they fitted in it (measured).
	cachedShare = 1.25
	// Those of a Direct kernel, which has no blocks, may take this share of L2.
	directShare = 0.5
	// Beyond this share of L3, they are taken to come from main memory.
	memoryShare = 0.5
	// The packed block of B takes this share of L2, which leaves room for the
	// rows of A and C that pass through (measured).
	l2Share = 0.375
	// A block of A, and sums that wait for their last chunk, each take at most this
	// share of L3, and at most this many bytes: other cores have the rest (measured).
	l3Share, maxWorkspace = 0.125, 1536 << 10
	// Carried sums are visited all the time, so they take only this share of L2.
	carryShare = 0.25
	// A block of sums gives up rows, if need be, to be this many tiles wide.
	sumsTiles = 16
	// Packing B costs more than it saves for up to streamedRows of C, or shortRows if its rows
	// are short. If they crowd the sets of L1, that is fewRows, or farRows from main memory.
	// Past unalignedRows it pays even for a small B, to align it (measured).
	streamedRows, shortRows, fewRows, farRows, unalignedRows = 24, 48, 10, 16, 96
	// narrowVectors is the most vectors of C for which packing A costs more than it saves.
	// Beyond wideVectors it pays even for rows that merely share sets of L1 (measured).
	narrowVectors, wideVectors = 8, 96
	// A streamed B is read about shortDepth rows at a time by a few rows of C, and
	// vectorDepth by one or two, whose sums cost little to carry (measured).
	// Their tile is vectorUnits wide, so that all the rows advance together.
	shortDepth, vectorDepth, vectorUnits = 32, 8, 4
	// maxColumnsOfA is how deep a step may read a large transposed A (measured).
	maxColumnsOfA = 128
)

// Prefetching. All are measured.
const (
	// The hardware has no time to learn a line of up to shortRowBytes, and follows
	// one of over longLineBytes well.
	shortRowBytes, longLineBytes = 512, 2048
	// streamAhead is how many bytes along its lines a streamed operand is prefetched.
	streamAhead = 128
	// The next block of a B that would fill L2 distantL2s times is prefetched, at a
	// line for every nextBlockUnroll steps of K. Main memory can't keep up with more.
	distantL2s, nextBlockUnroll = 2, 8
	// For a transposed B, that pays up to nextColumnsRows of C, and beats turning above turnedRows.
	nextColumnsRows, turnedRows = 320, 64
	// Nothing helps the lines of a search once they are longer than searchLineBytes.
	searchLineBytes = 6 << 10
	// The Outer form looks ahead for a C of at most lookaheadVectors, once the
	// operands would fill L2 lookaheadL2s times.
	lookaheadVectors, lookaheadL2s = 16, 4
	// Main memory gives several streams 19 GB/s, and one that is prefetched 11. Spread
	// tiles take longer to finish, so they are for a C with a side of at most
	// spreadSide, and for operands that would fill spreadShare of L3.
	spreadSide, spreadShare = 4, 0.25
)
