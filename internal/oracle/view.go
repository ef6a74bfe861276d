package oracle

import (
	"fmt"
	"iter"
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
	v.length = s.arrange(&l)
	v.layout = l

	padded := slices.Clone(shape)
	for i, axis := range v.axes {
		if output && v.end[axis] == l.Shape[axis] {
			padded[i] = l.Padded[axis] - v.start[axis]
		}
	}
	places, parent := placesOf(l, v.length), make([]int, rank)
	for index := range positions(padded) {
		list := &v.elements
		for i, axis := range v.axes {
			if parent[axis] = v.start[axis] + index[i]; index[i] >= shape[i] {
				list = &v.padding
			} else if v.end[axis] == v.start[axis]+1 {
				parent[axis] = v.start[axis]
			}
		}
		n := 0
		for axis, i := range parent {
			n = n*l.Padded[axis] + i
		}
		*list = append(*list, int(places[n]))
	}
	return v
}

// placesOf returns where ref puts each element of a layout and of its padding, in
// row-major order. It has ref make a dense copy of a slice that counts from 0.
func placesOf(l tensor.Layout, length int) []int32 {
	laid := ref.View[int32]{Data: make([]int32, length), Shape: l.Padded, Offset: l.Offset, Strides: l.Strides}
	for _, b := range l.Blocks {
		laid.Blocks = append(laid.Blocks, ref.Block(b))
	}
	for i := range laid.Data {
		laid.Data[i] = int32(i)
	}
	places := make([]int32, length)
	ref.Reorder(ref.View[int32]{Data: places, Shape: l.Padded}, laid)
	return places
}

// positions yields each index within a shape, in one slice, with the last dimension running fastest.
func positions(shape []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		index := make([]int, len(shape))
		for more := !slices.Contains(shape, 0); more && yield(index); {
			more = false
			for axis := len(shape) - 1; axis >= 0 && !more; axis-- {
				index[axis] = (index[axis] + 1) % shape[axis]
				more = index[axis] > 0
			}
		}
	}
}

// arrange draws the rest of a layout that has its shape, and returns the length of its slice.
func (s Scene) arrange(l *tensor.Layout) int {
	blocks, reach := slices.Repeat([]int{1}, len(l.Shape)), 1
	for _, axis := range s.Random.Perm(2 * len(l.Shape)) {
		if size := [...]int{2, 3, 4, 8, 16}[s.Random.IntN(5)]; s.chance(s.Wildness) && reach*size <= 64 {
			l.Blocks = append(l.Blocks, tensor.Block{Axis: axis / 2, Size: size})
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
	return reach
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

// dense returns a copy of the elements, for ref.
func (h held[T]) dense() ref.View[complex128] {
	values := make([]complex128, len(h.elements))
	for n, at := range h.elements {
		values[n] = h.decode(h.data[at])
	}
	return ref.View[complex128]{Data: values, Shape: h.shape}
}

// checkOffsets compares where the view says that each element is with where ref does.
func (h held[T]) checkOffsets() error {
	v := h.tensor()
	if !slices.Equal(v.Shape(), h.shape) {
		return fmt.Errorf("%s has the shape %v: %w", h.name, v.Shape(), v.Err())
	}
	n := 0
	for index := range positions(h.shape) {
		byIndex, _ := v.Offset(index...)
		if linear, err := v.LinearOffset(n); err != nil || linear != h.elements[n] || byIndex != linear {
			return fmt.Errorf("%s%v is at %d and at %d, want %d: %w", h.name, index, byIndex, linear, h.elements[n], err)
		}
		n++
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
