package tensor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jitgemm/jitgemm/internal/extent"
)

const (
	maxRank   = 6
	maxBlocks = 2 // in one dimension, as in OIhw4i16o4i
)

// axis is a count and a stride, in elements until it goes to package extent.
type axis = extent.Axis

// geometry is a checked Layout, in a form that holds no pointer.
type geometry struct {
	dims         [maxRank]dim
	rank, offset int
}

// dim is one dimension.
type dim struct {
	size, padded int
	stride       int             // from one whole block to the next
	blocks       [maxBlocks]axis // the innermost first; a Count of 1 for none
	first        int             // where index 0 is in its block, after slicing
}

// plain returns a dimension with neither padding nor blocks.
func plain(size, stride int) dim {
	return dim{size: size, padded: size, stride: stride, blocks: [...]axis{{Count: 1}, {Count: 1}}}
}

// block returns the indices in a whole block.
func (d *dim) block() int { return d.blocks[0].Count * d.blocks[1].Count }

// outer returns the whole blocks that the dimension and its padding touch.
func (d *dim) outer() int {
	if d.padded == 0 {
		return 0
	}
	return (d.first+d.padded-1)/d.block() + 1
}

// at returns what index i adds to an offset.
func (d *dim) at(i int) (offset int) {
	i += d.first
	for _, b := range d.blocks {
		if b.Count > 1 {
			offset, i = offset+i%b.Count*b.Stride, i/b.Count
		}
	}
	return offset + i*d.stride
}

func (g *geometry) shape() []int {
	shape := make([]int, g.rank)
	for i := range shape {
		shape[i] = g.dims[i].size
	}
	return shape
}

// count returns the number of elements.
func (g *geometry) count() int {
	n := 1
	for i := range g.rank {
		n *= g.dims[i].size
	}
	return n
}

// vacant reports whether there is neither element nor padding.
func (g *geometry) vacant() bool {
	return slices.ContainsFunc(g.dims[:g.rank], func(d dim) bool { return d.padded == 0 })
}

// insert adds a dimension of size 1 before dimension i.
func (g *geometry) insert(i int) {
	copy(g.dims[i+1:], g.dims[i:g.rank])
	g.dims[i] = plain(1, 0)
	g.rank++
}

// axes has room for the blocks and the outer stride of every dimension.
type axes [extent.MaxAxes]axis

// axes lists those with more than one place. They cover the padding, and the
// whole of any block that a slice cuts.
func (g *geometry) axes(buffer *axes) []axis {
	n := 0
	for i := range g.rank {
		d := &g.dims[i]
		for _, a := range [...]axis{d.blocks[0], d.blocks[1], {Count: d.outer(), Stride: d.stride}} {
			if a.Count > 1 {
				buffer[n] = a
				n++
			}
		}
	}
	return buffer[:n]
}

// checkOutput applies the sorted-stride test.
func (g *geometry) checkOutput(name string) error {
	if g.vacant() {
		return nil
	}
	var buffer axes
	all := g.axes(&buffer)
	slices.SortFunc(all, func(a, b axis) int { return cmp.Compare(abs(a.Stride), abs(b.Stride)) })
	reach := 0
	for _, a := range all {
		if abs(a.Stride) <= reach {
			return fmt.Errorf("tensor: %s may overlap itself: it has a stride of %d, which must exceed %d, the reach of its smaller strides",
				name, a.Stride, reach)
		}
		reach += (a.Count - 1) * abs(a.Stride)
	}
	return nil
}
