package oracle

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
	"github.com/jitgemm/jitgemm/tensor"
)

// A Scene draws the views of one test of package tensor.
type Scene struct {
	Random *rand.Rand
	// Wildness is the chance of each thing that a dense view lacks: another
	// order, a slice, a gap, a negative stride, padding, a block, a broadcast.
	Wildness  float64
	Placement Placement
}

func (s Scene) chance(factor float64) bool { return s.Random.Float64() < factor*s.Wildness }

// view is a way to make a tensor.View, and where ref puts its elements.
type view struct {
	layout            tensor.Layout
	start, end        []int // of the slice of each of the layout's dimensions
	axes, shape       []int // for Permute, and then for Broadcast
	length            int
	elements, padding []int // offsets
}

func (v *view) String() string {
	return fmt.Sprintf("%+v from %v to %v, permuted by %v, as %v", v.layout, v.start, v.end, v.axes, v.shape)
}

// newView draws a view of a shape. An output does not overlap itself.
func (s Scene) newView(shape []int, output bool) *view {
	rank := len(shape)
	v := &view{shape: shape, axes: indices(rank), start: make([]int, rank), end: make([]int, rank)}
	if s.chance(2) {
		v.axes = s.Random.Perm(rank)
	}
	l := tensor.Layout{Shape: make([]int, rank), Padded: make([]int, rank), Strides: make([]int, rank)}
	for i, axis := range v.axes {
		if s.chance(1) {
			v.start[axis] = s.Random.IntN(3)
		}
		if v.end[axis] = v.start[axis] + shape[i]; !output && s.chance(s.Wildness) {
			v.end[axis] = v.start[axis] + 1
		}
		if l.Shape[axis] = v.end[axis]; s.chance(1) {
			l.Shape[axis]++
		}
	}
	places := s.arrange(&l, &v.length)
	v.layout = l

	padded := slices.Clone(shape)
	for i, axis := range v.axes {
		if output && v.end[axis] == l.Shape[axis] {
			padded[i] = l.Padded[axis] - v.start[axis]
		}
	}
	parent := make([]int, rank)
	for _, index := range ref.Indices(padded) {
		list := &v.elements
		for i, axis := range v.axes {
			if parent[axis] = v.start[axis] + index[i]; index[i] >= shape[i] {
				list = &v.padding
			} else if v.end[axis] == v.start[axis]+1 {
				parent[axis] = v.start[axis]
			}
		}
		*list = append(*list, places.At(parent))
	}
	return v
}

// arrange draws the rest of a layout that has its shape, and sets the length of its slice.
func (s Scene) arrange(l *tensor.Layout, length *int) ref.Layout {
	var places ref.Layout
	blocks, reach := slices.Repeat([]int{1}, len(l.Shape)), 1
	for _, axis := range s.Random.Perm(2 * len(l.Shape)) {
		if size := [...]int{2, 3, 4, 8, 16}[s.Random.IntN(5)]; s.chance(s.Wildness) && reach*size <= 64 {
			l.Blocks = append(l.Blocks, tensor.Block{Axis: axis / 2, Size: size})
			places.BlockAxes, places.BlockSizes = append(places.BlockAxes, axis/2), append(places.BlockSizes, size)
			blocks[axis/2], reach = blocks[axis/2]*size, reach*size
		}
	}
	for axis, size := range slices.Backward(l.Shape) {
		count := (size + blocks[axis] - 1) / blocks[axis]
		if s.chance(1) {
			count++
		}
		l.Padded[axis], l.Strides[axis] = count*blocks[axis], reach
		if s.chance(1) {
			l.Strides[axis] += 1 + s.Random.IntN(2)
		}
		span := max(count-1, 0) * l.Strides[axis]
		if reach += span; s.chance(1) {
			l.Strides[axis], l.Offset = -l.Strides[axis], l.Offset+span
		}
	}
	places.Offset, places.Strides, *length = l.Offset, l.Strides, reach
	return places
}

// held is a view with a slice of its own, which is poison but for the elements.
type held[T jitgemm.Element] struct {
	*matrix[T]
	*view
}

func hold[T jitgemm.Element](s Scene, name string, f *format[T], v *view, draw func() T) held[T] {
	m := newMatrix(name, f, 1, v.length, 0, false)
	for _, at := range v.elements {
		m.image[Margin+at] = draw()
	}
	m.move(s.Placement)
	return held[T]{m, v}
}

func (h held[T]) tensor() tensor.View[T] {
	v := tensor.FromLayout(h.data, h.layout)
	for axis := range h.shape {
		v = v.Slice(axis, h.view.start[axis], h.end[axis])
	}
	return v.Permute(h.axes...).Broadcast(h.shape...)
}

// values returns the elements as a dense tensor.
func (h held[T]) values() []complex128 {
	values := make([]complex128, len(h.elements))
	for n, at := range h.elements {
		values[n] = h.decode(h.data[at])
	}
	return values
}

// checkOffsets compares where the view says that each element is with where ref does.
func (h held[T]) checkOffsets() error {
	v := h.tensor()
	if !slices.Equal(v.Shape(), h.shape) {
		return fmt.Errorf("%s has the shape %v: %w", h.name, v.Shape(), v.Err())
	}
	for n, index := range ref.Indices(h.shape) {
		byIndex, _ := v.Offset(index...)
		if linear, err := v.LinearOffset(n); err != nil || linear != h.elements[n] || byIndex != linear {
			return fmt.Errorf("%s%v is at %d and at %d, want %d: %w", h.name, index, byIndex, linear, h.elements[n], err)
		}
	}
	return nil
}

// judge compares the elements at some offsets with their values, and restores them.
func (h held[T]) judge(offsets []int, want func(n int) T) error {
	for n, at := range offsets {
		got, want := h.data[at], want(n)
		if x, y := h.decode(got), h.decode(want); x != y && (!cmplx.IsNaN(x) || !cmplx.IsNaN(y)) {
			return fmt.Errorf("%s[%d], number %d of %d, is %v, want %v", h.name, at, n, len(offsets), x, y)
		}
		h.data[at] = h.image[Margin+at]
	}
	return nil
}
