// Package execmem places generated code in executable memory, and calls it.
//
// No mapping is ever both writable and executable. Code is appended to chunks,
// and its place is never reused: a chunk is unmapped once the garbage collector
// finds that none of its functions is reachable.
package execmem

// Func is installed code. It stays mapped while the Func is reachable, so a
// caller must follow the last use of Entry with [runtime.KeepAlive].
type Func struct {
	Entry uintptr // the address of the first byte, on a cache line
	Size  int     // the bytes of executable memory that it takes, padding included

	chunk *chunk
}
