package engine

import (
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// layout places one thread's buffers in its workspace.
type layout struct {
	a, b, carry, sums, zeroPoints region
	bytes                         int
}

type region struct {
	offset, stride int
}

func (r region) in(workspace unsafe.Pointer) kernel.Operand {
	return kernel.Operand{Data: unsafe.Add(workspace, r.offset), Stride: r.stride}
}

func (s *Schedule) newLayout() (l layout) {
	place := func(lines, stride int) region {
		r := region{offset: l.bytes, stride: stride}
		l.bytes += roundUp(lines*stride, kernel.CacheLine)
		return r
	}
	depth := roundUp(min(s.KC, s.K), int(s.Kernel.Arithmetic.Group))
	rows, cols := min(s.MB, s.M), min(s.NB, s.N)
	if s.PackA {
		l.a = place(rows, stagger(depth*s.Kernel.A.Type.Size()))
	}
	if s.PackB && s.Kernel.B.Layout == kernel.Panels {
		l.b = place(s.NC, depth*s.Kernel.B.Type.Size())
	} else if s.PackB {
		l.b = place(min(s.NC, cols), stagger(depth*s.Kernel.B.Type.Size()))
	}
	if s.KC < min(s.Chunk, s.K) {
		l.carry = place(rows, stagger(cols*s.Kernel.Arithmetic.Acc.Size()))
	}
	if s.Indirect && s.Segment >= s.K {
		l.sums = place(rows, stagger(cols*s.Kernel.Arithmetic.Acc.Size()))
	}
	if s.Epilogue.HasZeroPoints() {
		l.zeroPoints = place(len(kernel.ZeroPointSteps), max(rows, cols)*kernel.I32.Size())
	}
	return l
}

// stagger returns a stride for lines of the given bytes: an odd number of cache
// lines, so that they fall into different sets of the cache.
func stagger(bytes int) int { return roundUp(bytes, kernel.CacheLine) | kernel.CacheLine }

// workspace is scratch memory. The pool gives idle ones back to the collector.
type workspace struct {
	bytes []byte
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// borrow returns a workspace, and the start of n bytes in it, on a cache line.
func borrow(n int) (*workspace, unsafe.Pointer) {
	w := workspaces.Get().(*workspace)
	if n += kernel.CacheLine; len(w.bytes) < n {
		w.bytes = make([]byte, max(n, min(2*len(w.bytes), 2*n)))
	}
	return w, aligned(w.bytes)
}

// aligned returns the first address in b that starts a cache line.
func aligned(b []byte) unsafe.Pointer {
	start := unsafe.Pointer(unsafe.SliceData(b))
	return unsafe.Add(start, -uintptr(start)%kernel.CacheLine)
}

func (w *workspace) release() { workspaces.Put(w) }
