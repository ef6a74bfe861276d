package ref

import "slices"

// View is a slice seen as a tensor. The fields after Data mean what they do in
// a tensor.Layout, so only Shape is needed.
type View[T Element] struct {
	Data    []T
	Shape   []int
	Offset  int
	Strides []int
	Padded  []int
	Blocks  []Block
}

// Block keeps Size consecutive indices of a dimension together in memory.
type Block struct {
	Axis, Size int
}

// Reorder copies src to dst, which has the same shape, and zeroes dst's padding.
// Elements that change their type do so by [Convert].
func Reorder[D, S Element](dst View[D], src View[S]) { ReorderScaled(dst, src, 1) }

// ReorderScaled is Reorder with each element first multiplied by scale, in float64.
func ReorderScaled[D, S Element](dst View[D], src View[S], scale float64) {
	for _, at := range dst.places(dst.padded()) {
		dst.Data[at] = 0
	}
	from := src.places(src.Shape)
	for n, at := range dst.places(dst.Shape) {
		if same, ok := any(src.Data[from[n]]).(D); ok && scale == 1 {
			dst.Data[at] = same // Convert would flush a subnormal BF16
		} else {
			z := widen(src.Data[from[n]])
			dst.Data[at] = narrow[D](complex(real(z)*scale, imag(z)*scale))
		}
	}
}

// MatMul computes c = a·b as NumPy's matmul does, by [Mul] for each matrix.
func MatMul[A, B, C Element](a View[A], b View[B], c View[C]) { MatMulFused(a, b, c, nil) }

// MatMulFused is MatMul by [MulFused]. The epilogue's vectors serve every matrix,
// and its Add and Multiply are slices in c's layout.
func MatMulFused[A, B, C Element](a View[A], b View[B], c View[C], epilogue *Epilogue[C]) {
	s := Shape{M: 1, N: 1, K: a.Shape[len(a.Shape)-1]}
	batch := c.Shape
	if len(b.Shape) > 1 {
		s.N, batch = batch[len(batch)-1], batch[:len(batch)-1]
	}
	if len(a.Shape) > 1 {
		s.M, batch = batch[len(batch)-1], batch[:len(batch)-1]
	}
	inA, inB, inC := a.places(a.Shape), b.places(b.Shape), c.places(c.Shape)
	for n := range count(batch) {
		x := inA[broadcast(n, batch, a.Shape)*s.M*s.K:][:s.M*s.K]
		y := inB[broadcast(n, batch, b.Shape)*s.K*s.N:][:s.K*s.N]
		z := inC[n*s.M*s.N:][:s.M*s.N]
		var e *Epilogue[C]
		if epilogue != nil {
			e = new(*epilogue)
			e.Add, e.Multiply = take(e.Add, z), take(e.Multiply, z)
		}
		product := make([]C, len(z))
		MulFused(s, take(a.Data, x), take(b.Data, y), product, e)
		for i, at := range z {
			c.Data[at] = product[i]
		}
	}
}

// broadcast returns which matrix of an operand of some shape goes into product n of a batch.
func broadcast(n int, batch, shape []int) int {
	matrix, weight := 0, 1
	for i := 1; i <= len(shape)-2; i++ {
		size, own := batch[len(batch)-i], shape[len(shape)-2-i]
		matrix += n % size % own * weight
		n, weight = n/size, weight*own
	}
	return matrix
}

// take returns the elements at some places, or nil if data is.
func take[T Element](data []T, places []int) []T {
	if data == nil {
		return nil
	}
	elements := make([]T, len(places))
	for i, at := range places {
		elements[i] = data[at]
	}
	return elements
}

// places returns where each position within a shape is, with the last dimension
// running fastest. An index has a digit for each of its blocks, and the digits of
// all the blocks index a dense array. What is left of it goes with its stride.
func (v *View[T]) places(shape []int) []int {
	places, strides := make([]int, count(shape)), v.strides()
	index := make([]int, len(shape))
	for n := range places {
		rest := n
		for axis, size := range slices.Backward(shape) {
			index[axis], rest = rest%size, rest/size
		}
		at, weight := v.Offset, 1
		for _, b := range slices.Backward(v.Blocks) {
			at += index[b.Axis] % b.Size * weight
			index[b.Axis] /= b.Size
			weight *= b.Size
		}
		for axis, i := range index {
			at += i * strides[axis]
		}
		places[n] = at
	}
	return places
}

// blockSizes returns how many indices of each dimension make a whole block.
func (v *View[T]) blockSizes() []int {
	sizes := slices.Repeat([]int{1}, len(v.Shape))
	for _, b := range v.Blocks {
		sizes[b.Axis] *= b.Size
	}
	return sizes
}

// padded returns Padded, or else the shape rounded up to whole blocks.
func (v *View[T]) padded() []int {
	if v.Padded != nil {
		return v.Padded
	}
	padded := v.blockSizes()
	for axis, block := range padded {
		padded[axis] = (v.Shape[axis] + block - 1) / block * block
	}
	return padded
}

// strides returns Strides, or else those of whole blocks in dense row-major order.
func (v *View[T]) strides() []int {
	if v.Strides != nil {
		return v.Strides
	}
	blocks, strides := v.blockSizes(), make([]int, len(v.Shape))
	stride := count(blocks)
	for axis, size := range slices.Backward(v.padded()) {
		strides[axis] = stride
		stride *= size / blocks[axis]
	}
	return strides
}

func count(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}
