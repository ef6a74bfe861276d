package jitblas

import (
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// asVector returns the first column of v as a vector: a ByRow matrix of one column.
func asVector(v engine.View) engine.View {
	if v.Layout == kernel.ByColumn {
		v.Layout, v.Stride = kernel.ByRow, v.Type.Size()
	}
	return v
}

// buffer makes pieces of a vector contiguous, as kernels need them.
type buffer struct {
	vector engine.View
	piece  int // the most elements in one
	space  engine.Scratch
}

// open prepares for a vector of n elements. Close must follow.
func (b *buffer) open(n int, vector engine.View) {
	b.vector, b.piece = vector, n
	if b.strided() {
		b.piece = min(n, gatheredLength)
		b.space = engine.Borrow(vector.Type, 1, b.piece)
		b.space.Stride, b.space.Conj = vector.Type.Size(), vector.Conj
	}
}

func (b *buffer) strided() bool { return b.vector.Stride != b.vector.Type.Size() }

// load returns n elements from the ith. Unless read, they may have any values.
func (b *buffer) load(i, n int, read bool) engine.View {
	if !b.strided() {
		return b.vector.From(i, 0)
	}
	if read {
		copyVector(n, b.space.View, b.vector.From(i, 0))
	}
	return b.space.View
}

// store puts back the piece that load returned.
func (b *buffer) store(i, n int) {
	if b.strided() {
		copyVector(n, b.vector.From(i, 0), b.space.View)
	}
}

func (b *buffer) close() {
	if b.strided() {
		b.space.Release()
	}
}
