package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// View is a matrix in memory, without its size. It is ByRow or ByColumn.
type View struct {
	kernel.Operand
	kernel.Matrix
}

// From returns the part of v from element (i, j) on, which must exist.
func (v View) From(i, j int) View {
	if v.Layout == kernel.ByColumn {
		i, j = j, i
	}
	v.Data = unsafe.Add(v.Data, i*v.Stride+j*v.Type.Size())
	return v
}

// T returns the transpose of v.
func (v View) T() View {
	v.Matrix = v.Transposed()
	return v
}

// ConjIf returns v, or its complex conjugate.
func (v View) ConjIf(conj bool) View {
	v.Conj = v.Conj != (conj && v.Type.IsComplex())
	return v
}

// Scratch is a ByRow matrix in workspace, with any contents.
type Scratch struct {
	View
	space *workspace
}

// Borrow returns a rows×cols matrix. Release must follow.
func Borrow(t kernel.Type, rows, cols int) Scratch {
	s := Scratch{View: View{Matrix: kernel.Matrix{Type: t}}}
	s.Stride = stagger(cols * t.Size())
	s.space, s.Data = borrow(rows * s.Stride)
	return s
}

// Release gives the workspace back.
func (s Scratch) Release() { s.space.release() }
