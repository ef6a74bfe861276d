//go:build (amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

package execmem

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Call runs the code at entry, with the other arguments in DI, SI, DX and CX on
// amd64, or R0 to R3 on arm64.
//
// The code must be a leaf that leaves the stack pointer alone, and also BP on
// amd64, or R18 and R28 to R30 on arm64. It may change any other register.
// It cannot be preempted, but the goroutine can be at the start of each Call.
//
//go:noescape
func Call(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args)

// Jump is a quicker Call, at which the goroutine cannot be preempted. Its caller
// must not be inlined, nor jump more than once, so that the caller's own stack
// check comes between any two kernels.
//
//go:noescape
func Jump(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Scalars)

// CallStaged is Call with a fifth argument, in R8 on amd64 or R4 on arm64:
// kernel.StageBytes of uninitialised stack, starting on a cache line.
//
//go:noescape
func CallStaged(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args)

// The assembly spells out CallStaged's frame size. This compiles only if it is right.
var _ [16448]byte = [kernel.StageBytes + kernel.CacheLine]byte{}
