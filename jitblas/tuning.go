package jitblas

// The sizes at which the routines cut their work. They decide the order of
// summation, so they follow neither the caches nor the threads. "Measured" means
// on an AMD Zen 3.
const (
	// splitUnit is the float32s in the widest vector.
	splitUnit = 16

	// A symmetric matrix is written out in blocks this large (measured). The depth
	// divides the rows, so that no block's corner cuts the diagonal short.
	expandedRows, expandedDepth = 1024, 256
	// mirroredSize is the largest block that plain loops write out (measured).
	mirroredSize = 32

	// The largest rank-k and rank-2k updates that are one whole product (measured).
	foldedSize, foldedTwiceSize = 20, 64

	// The largest diagonal blocks that go to the engine whole. The first two are
	// measured; the last keeps one call of a kernel under 100 µs.
	triangularSize, updatedSize, symmetricSize = 128, 512, 4096

	// triangularVectorSize replaces triangularSize for one column, which fills one
	// lane of the triangular kernels but all of gemv's (measured).
	triangularVectorSize = 48

	// gatheredLength is the most elements of a strided vector that are made
	// contiguous at once: few enough to stay in L2.
	gatheredLength = 4096
)
