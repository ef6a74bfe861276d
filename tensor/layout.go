package tensor

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Layout says where a tensor's elements are in a slice. Only Shape is needed:
// the rest defaults to dense row-major order. All figures count elements.
//
// With a logical shape of N, C, H, W, the format nChw16c is
//
//	Layout{Shape: []int{n, c, h, w}, Blocks: []Block{{Axis: 1, Size: 16}}}
type Layout struct {
	// Shape has the size of each dimension, of which there are at most six.
	Shape []int
	// Offset is where the element is whose indices are all 0.
	Offset int
	// Strides has the distance along each dimension from one element to the
	// next, or if it has blocks, from one whole block to the next. A stride may
	// be 0 or negative.
	Strides []int
	// Padded has the size of each dimension with the padding at its end. It must
	// be a whole number of blocks, and by default is the least such number.
	Padded []int
	// Blocks lists the inner blocks, the outermost first. Together they make a
	// dense array, in which the last has a stride of 1. A dimension may have two.
	Blocks []Block
}

// Block keeps Size consecutive indices of a dimension together in memory.
type Block struct {
	Axis, Size int
}

// Len returns the length of the shortest slice that holds the layout, padding included.
func (l Layout) Len() (int, error) {
	var g geometry
	return g.describe(&l)
}

// describe checks l, fills in g, and returns the length of the shortest slice for it.
func (g *geometry) describe(l *Layout) (int, error) {
	if err := checkShape(l.Shape); err != nil {
		return 0, err
	}
	g.rank, g.offset = len(l.Shape), l.Offset
	switch {
	case l.Strides != nil && len(l.Strides) != g.rank:
		return 0, fmt.Errorf("tensor: len(Strides) is %d, but must be len(Shape), which is %d", len(l.Strides), g.rank)
	case l.Padded != nil && len(l.Padded) != g.rank:
		return 0, fmt.Errorf("tensor: len(Padded) is %d, but must be len(Shape), which is %d", len(l.Padded), g.rank)
	case l.Offset < 0:
		return 0, fmt.Errorf("tensor: Offset is %d, but must not be negative", l.Offset)
	}
	for i, size := range l.Shape {
		g.dims[i] = plain(size, 0)
	}
	stride, err := g.addBlocks(l.Blocks)
	if err != nil {
		return 0, err
	}

	for i := g.rank - 1; i >= 0; i-- {
		d := &g.dims[i]
		if d.padded += (d.block() - d.size%d.block()) % d.block(); d.padded < 0 {
			return 0, errOverflow
		}
		if l.Padded != nil {
			if d.padded = l.Padded[i]; d.padded < d.size || d.padded%d.block() != 0 {
				return 0, fmt.Errorf("tensor: Padded[%d] is %d, but must be at least %d and a multiple of %d", i, d.padded, d.size, d.block())
			}
		}
		if d.stride = stride; l.Strides != nil {
			d.stride = l.Strides[i]
		}
		if stride = times(stride, max(d.outer(), 1)); stride < 0 {
			return 0, errOverflow
		}
	}
	return g.measure()
}

var errOverflow = errors.New("tensor: the layout overflows: its number of elements, and each offset, must fit in an int")

// times returns x·y, or −1 if that overflows or either is negative.
func times(x, y int) int {
	if x|y < 0 || y > 0 && x > math.MaxInt/y {
		return -1
	}
	return x * y
}

func checkShape(shape []int) error {
	if len(shape) > maxRank {
		return fmt.Errorf("tensor: the shape has %d dimensions, but may have at most %d", len(shape), maxRank)
	}
	count := 1
	for i, size := range shape {
		if size < 0 {
			return fmt.Errorf("tensor: dimension %d has size %d, but must not be negative", i, size)
		}
		count = times(count, max(size, 1))
	}
	if count < 0 {
		return errOverflow
	}
	return nil
}

// addBlocks gives the dimensions their blocks, and returns the elements in them all.
func (g *geometry) addBlocks(blocks []Block) (stride int, err error) {
	var taken [maxRank]int
	stride = 1
	for i, b := range slices.Backward(blocks) {
		switch {
		case b.Axis < 0 || b.Axis >= g.rank:
			return 0, fmt.Errorf("tensor: Blocks[%d].Axis is %d, but must be one of the %d dimensions, counted from 0", i, b.Axis, g.rank)
		case b.Size < 1:
			return 0, fmt.Errorf("tensor: Blocks[%d].Size is %d, but must be positive", i, b.Size)
		case b.Size == 1:
			continue
		case taken[b.Axis] == maxBlocks:
			return 0, fmt.Errorf("tensor: dimension %d has more than %d blocks, which is the most that it may", b.Axis, maxBlocks)
		}
		g.dims[b.Axis].blocks[taken[b.Axis]] = axis{Count: b.Size, Stride: stride}
		taken[b.Axis]++
		if stride = times(stride, b.Size); stride < 0 {
			return 0, errOverflow
		}
	}
	return stride, nil
}

// measure returns one more than the highest offset, or 0 if there is no element.
// It zeroes the strides that are never used, so that none can overflow later.
func (g *geometry) measure() (int, error) {
	vacant := g.vacant()
	for i := range g.rank {
		if d := &g.dims[i]; vacant || d.outer() == 1 {
			d.stride = 0
		}
	}
	if vacant {
		g.offset = 0
		return 0, nil
	}
	low, end := g.offset, uint(g.offset)+1
	var buffer axes
	for _, a := range g.axes(&buffer) {
		reach := times(a.Count-1, abs(a.Stride))
		if a.Stride < 0 {
			low -= reach
		} else {
			end += uint(reach)
		}
		switch {
		case reach < 0 || end > math.MaxInt:
			return 0, errOverflow
		case low < 0:
			return 0, fmt.Errorf("tensor: Offset is %d, so the negative strides reach before the start of the slice", g.offset)
		}
	}
	if end > math.MaxInt {
		return 0, errOverflow
	}
	return int(end), nil
}

// abs leaves math.MinInt negative.
func abs(x int) int {
	if x < 0 {
		return -x
	}
	return x
}
