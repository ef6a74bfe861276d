package ref

import "slices"

// Layout places the elements of a tensor. Each dimension's index is split into
// digits: one for each of its blocks, and the rest, which goes with its stride.
type Layout struct {
	Offset  int
	Strides []int
	// BlockAxes and BlockSizes list the blocks, the outermost first. Their
	// digits together index a dense array.
	BlockAxes, BlockSizes []int
}

// At returns the place of the element with an index in each dimension.
func (l Layout) At(index []int) int {
	rest, place, weight := slices.Clone(index), l.Offset, 1
	for i, axis := range slices.Backward(l.BlockAxes) {
		place += rest[axis] % l.BlockSizes[i] * weight
		rest[axis] /= l.BlockSizes[i]
		weight *= l.BlockSizes[i]
	}
	for axis, n := range rest {
		place += n * l.Strides[axis]
	}
	return place
}

// Indices lists every position in a shape, with the last dimension running fastest.
func Indices(shape []int) [][]int {
	all := [][]int{{}}
	for _, size := range shape {
		var longer [][]int
		for _, index := range all {
			for i := range size {
				longer = append(longer, append(slices.Clip(index), i))
			}
		}
		all = longer
	}
	return all
}

// MatMul follows NumPy's matmul for dense, row-major tensors of shapes a and b.
// It calls multiply for each product of matrices, with the place where each
// starts, and returns the shape of the result.
func MatMul(a, b []int, multiply func(s Shape, a, b, c int)) []int {
	s := Shape{M: 1, N: 1, K: a[len(a)-1]}
	var sides []int
	if a = a[:len(a)-1]; len(a) > 0 {
		s.M, a = a[len(a)-1], a[:len(a)-1]
		sides = append(sides, s.M)
	}
	if len(b) > 1 {
		s.N, b = b[len(b)-1], b[:len(b)-1]
		sides = append(sides, s.N)
	}
	b = b[:len(b)-1]

	rank := max(len(a), len(b))
	a, b = append(slices.Repeat([]int{1}, rank-len(a)), a...), append(slices.Repeat([]int{1}, rank-len(b)), b...)
	batch := slices.Clone(a)
	for i := range batch {
		if a[i] == 1 {
			batch[i] = b[i]
		}
	}
	for n, index := range Indices(batch) {
		var x, y int
		for i, at := range index {
			x, y = x*a[i]+at%a[i], y*b[i]+at%b[i]
		}
		multiply(s, x*s.M*s.K, y*s.K*s.N, n*s.M*s.N)
	}
	return append(batch, sides...)
}
