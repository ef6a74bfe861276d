// Package portable holds the plain Go twins of the generated kernels.
//
// Go may fuse x*y + z, and does on some architectures. Every product here is
// converted explicitly, which forbids that, so the bits are the same on all,
// except in the activations that call package math.
package portable

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

const (
	// Rows is the height of the register tile, which is square. Go computes all
	// of a step's products before it adds any, so larger tiles spill on amd64:
	// on Zen 3, float32 ran at 5.2 GFLOP/s with 2×2, 3.9 with 2×4 and 3.7 with 3×3.
	Rows = 2
	// Panel is the width of a packed panel of B.
	Panel = kernel.PortablePanel

	// blockLanes is how many real numbers of a row are finished or converted at
	// once, which spreads the cost of deciding what to do with them.
	blockLanes = 32
)

// Run does what a kernel generated from spec would do, for an Outer, a Copy or
// a Triangle that is neither Staged nor a Batch. It ignores spec.Tiles and covers
// args.M × args.N elements. K and the strides come from args.
//
// In an Outer, A and B have the accumulator's type, and Group is 1.
func Run(spec *kernel.Spec, a, b, c unsafe.Pointer, args *kernel.Args) {
	switch {
	case spec.Form == kernel.Copy:
		copyMatrix(spec, a, c, args)
	case spec.Triangle != 0 && spec.A.Type.Real() == kernel.F32:
		triangle[float32](spec, a, b, c, args)
	case spec.Triangle != 0:
		triangle[float64](spec, a, b, c, args)
	case spec.A.Type.Real() == kernel.F32:
		outer[float32](spec, a, b, c, args)
	case spec.A.Type.Real() == kernel.F64:
		outer[float64](spec, a, b, c, args)
	default:
		outer[int32](spec, a, b, c, args)
	}
}

// lane is the set of types that sums are kept in. A complex sum takes two lanes.
type lane interface {
	float32 | float64 | int32
}

// isInteger reports whether T is int32. It compiles to a constant.
func isInteger[T lane]() bool { return T(1)/2 == 0 }

// at returns the T that lies offset bytes after p. Loops move offsets, never
// pointers: the collector must not see a pointer beyond its operand.
func at[T any](p unsafe.Pointer, offset int) *T { return (*T)(unsafe.Add(p, offset)) }

// steps returns the bytes from an element to the one below, and to the one on
// its right. In Panels, the second holds within a panel.
func steps(m kernel.Matrix, stride, panel int) (down, right int) {
	size := m.Type.Size()
	switch m.Layout {
	case kernel.ByColumn:
		return size, stride
	case kernel.Panels:
		return panel * size, size
	default:
		return stride, size
	}
}

// columnOffset returns the bytes from a matrix's first element to the top of column j.
func columnOffset(m kernel.Matrix, stride, panel, j int) int {
	_, right := steps(m, stride, panel)
	if m.Layout == kernel.Panels {
		return (j-j%panel)*stride + j%panel*right
	}
	return j * right
}
