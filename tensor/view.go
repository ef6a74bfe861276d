package tensor

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/extent"
)

// View is a slice seen as a tensor, or else the error that prevented that.
// Dimensions are counted from 0, the outermost of a dense view.
type View[T jitgemm.Element] struct {
	data []T
	geometry
	made bool // it is not the zero View
	err  error
}

// New views the start of data as a dense, row-major tensor. With no shape, it is a scalar.
func New[T jitgemm.Element](data []T, shape ...int) View[T] {
	return FromLayout(data, Layout{Shape: shape})
}

// FromLayout views data in a layout, all of which must lie within it.
func FromLayout[T jitgemm.Element](data []T, layout Layout) View[T] {
	v := View[T]{data: data, made: true}
	need, err := v.describe(&layout)
	if err == nil && len(data) < need {
		err = fmt.Errorf("tensor: len(data) is %d, but must be at least %d for a view of shape %v", len(data), need, v.shape())
	}
	if err != nil {
		return View[T]{err: err}
	}
	return v
}

var errZeroView = errors.New("tensor: the view is the zero value, but must come from New or FromLayout")

// Err returns the first error in the steps that made v.
func (v View[T]) Err() error { return v.fault() }

func (v *View[T]) fault() error {
	if v.err == nil && !v.made {
		return errZeroView
	}
	return v.err
}

// refuse returns a view that holds v's error, or if it has none, a new one.
func (v *View[T]) refuse(format string, args ...any) View[T] {
	if err := v.fault(); err != nil {
		return View[T]{err: err}
	}
	return View[T]{err: fmt.Errorf("tensor: "+format, args...)}
}

// Shape returns the size of each dimension, in a new slice.
func (v View[T]) Shape() []int { return v.shape() }

// Offset returns where in the slice the element is that has an index in each dimension.
func (v View[T]) Offset(index ...int) (int, error) {
	offset, ok := v.offset, v.made && len(index) == v.rank
	for i := 0; ok && i < v.rank; i++ {
		offset, ok = offset+v.dims[i].at(index[i]), 0 <= index[i] && index[i] < v.dims[i].size
	}
	if !ok {
		return 0, v.refuse("the position is %v, but must lie within the shape %v", slices.Clone(index), v.shape()).err
	}
	return offset, nil
}

// LinearOffset returns where in the slice the nth element is, counting from 0
// with the last dimension running fastest.
func (v View[T]) LinearOffset(n int) (int, error) {
	if !v.made || n < 0 || n >= v.count() {
		return 0, v.refuse("the linear index is %d, but must not be negative, and be less than %d", n, v.count()).err
	}
	offset := v.offset
	for i := v.rank - 1; i >= 0; i-- {
		d := &v.dims[i]
		offset, n = offset+d.at(n%d.size), n/d.size
	}
	return offset, nil
}

// Permute returns the view whose dimension i is dimension axes[i] of v.
func (v View[T]) Permute(axes ...int) View[T] {
	p, ok := v, v.made && len(axes) == v.rank
	for i := 0; ok && i < v.rank; i++ {
		if ok = 0 <= axes[i] && axes[i] < v.rank && !slices.Contains(axes[:i], axes[i]); ok {
			p.dims[i] = v.dims[axes[i]]
		}
	}
	if !ok {
		return v.refuse("Permute has the axes %v, but must name each of the %d dimensions once, counting from 0", slices.Clone(axes), v.rank)
	}
	return p
}

// Slice narrows a dimension to the indices from start up to, but not including,
// end. The dimension keeps its padding only if it keeps its end.
func (v View[T]) Slice(axis, start, end int) View[T] {
	if axis < 0 || axis >= v.rank {
		return v.refuse("Slice has the axis %d, but it must be one of the %d dimensions, counted from 0", axis, v.rank)
	}
	d := &v.dims[axis]
	if start < 0 || start > end || end > d.size {
		return v.refuse("Slice has the range [%d:%d], but it must lie within dimension %d, of size %d", start, end, axis, d.size)
	}
	if end < d.size {
		d.padded = end
	}
	d.size, d.padded, d.first = end-start, d.padded-start, d.first+start
	v.offset += d.first / d.block() * d.stride
	d.first %= d.block()
	return v
}

// Broadcast repeats v to fill a shape, by NumPy's rule: the last dimensions are
// matched, and each of v's must have the same size or a size of 1.
func (v View[T]) Broadcast(shape ...int) View[T] {
	if err := checkShape(shape); err != nil && v.made {
		return View[T]{err: err}
	}
	b := v
	if !v.made || !b.broadcast(shape) {
		return v.refuse("the shape %v does not broadcast to %v: counting from the last, each size must be equal or 1", v.shape(), slices.Clone(shape))
	}
	return b
}

func (g *geometry) broadcast(shape []int) bool {
	for g.rank < len(shape) {
		g.insert(0)
	}
	for i, size := range shape {
		switch d := &g.dims[i]; d.size {
		case size:
		case 1:
			g.offset, *d = g.offset+d.at(0), plain(size, 0)
		default:
			return false
		}
	}
	return g.rank == len(shape)
}

// overlap reports whether two views, with their padding, have a byte in common.
func overlap[T, U jitgemm.Element](v *View[T], w *View[U]) bool {
	if extent.Apart(v.start(), len(v.data)*sizeOf[T](), w.start(), len(w.data)*sizeOf[U]()) || v.vacant() || w.vacant() {
		return false
	}
	var x, y axes
	return v.lattice(&x).Meets(w.lattice(&y))
}

func (v *View[T]) start() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(v.data)) }

func (v *View[T]) lattice(buffer *axes) extent.Lattice {
	all := v.axes(buffer)
	for i := range all {
		all[i].Stride *= sizeOf[T]()
	}
	return extent.Lattice{Start: unsafe.Pointer(&v.data[v.offset]), Width: sizeOf[T](), Axes: all}
}

func sizeOf[T jitgemm.Element]() int {
	var element T
	return int(unsafe.Sizeof(element))
}
