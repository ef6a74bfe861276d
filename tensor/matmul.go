package tensor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jitgemm/jitgemm"
)

// MatMul computes c = a·b as NumPy's matmul does, for the types that
// [jitgemm.Mul] takes. The last two dimensions of a and b are matrices, and
// those before them are batches, which broadcast. An a of one dimension is a
// row, and a b of one is a column; c lacks that dimension. The padding of c is
// not written.
//
// A view is used where it lies if it has no blocks, and its matrices have rows
// or columns that are contiguous, apart and in ascending order. For any other,
// the call allocates a copy.
func MatMul[A, B, C jitgemm.Element](a View[A], b View[B], c View[C], options ...jitgemm.Option) error {
	return MatMulFused(a, b, c, nil, options...)
}

// MatMulFused is MatMul with an epilogue, for the types that [jitgemm.MulFused]
// takes. The epilogue's vectors go with the rows and columns of every matrix of
// the batch. Its Add and Multiply are slices in c's layout: each element is at
// the offset that it has in c's slice. With a nil epilogue, it is MatMul.
func MatMulFused[A, B, C jitgemm.Element](a View[A], b View[B], c View[C], epilogue *jitgemm.Epilogue[C], options ...jitgemm.Option) error {
	if err := cmp.Or(a.fault(), b.fault(), c.fault()); err != nil {
		return err
	}
	if err := align(&a.geometry, &b.geometry, &c.geometry); err != nil {
		return err
	}
	if err := cmp.Or(c.checkOutput("c"), checkApart("a", &a, &c), checkApart("b", &b, &c)); err != nil {
		return err
	}
	if epilogue != nil {
		if err := checkEpilogue(epilogue, &c); err != nil {
			return err
		}
	}
	if a.direct() && b.direct() && c.direct() {
		return multiply(&a, &b, &c, epilogue, options)
	}
	return multiplyCopies(&a, &b, &c, epilogue, options)
}

// align checks the shapes. It makes vectors into matrices, and gives a, b and c one rank.
func align(a, b, c *geometry) error {
	if a.rank == 0 || b.rank == 0 {
		return fmt.Errorf("tensor: a has the shape %v and b has %v, but each must have a dimension", a.shape(), b.shape())
	}
	x, y := *a, *b
	row, column := a.rank == 1, b.rank == 1
	if column {
		y.insert(1)
	}
	rank := max(x.rank, y.rank)
	for _, g := range [...]*geometry{&x, &y} {
		for g.rank < rank {
			g.insert(0)
		}
	}

	var buffer [maxRank]int
	shape := buffer[:0]
	for i := range rank - 2 {
		size, other := x.dims[i].size, y.dims[i].size
		if size == 1 {
			size = other
		} else if other != size && other != 1 {
			return fmt.Errorf("tensor: a has the shape %v and b has %v, but the sizes of their batches must be equal or 1", a.shape(), b.shape())
		}
		shape = append(shape, size)
	}
	if x.cols().size != y.rows().size {
		return fmt.Errorf("tensor: a has the shape %v and b has %v, but a's %d columns must match b's %d rows",
			a.shape(), b.shape(), x.cols().size, y.rows().size)
	}
	if !row {
		shape = append(shape, x.rows().size)
	}
	if !column {
		shape = append(shape, y.cols().size)
	}
	if !slices.EqualFunc(c.dims[:c.rank], shape, func(d dim, size int) bool { return d.size == size }) {
		return fmt.Errorf("tensor: c has the shape %v, but must have %v for the product of %v and %v",
			c.shape(), slices.Clone(shape), a.shape(), b.shape())
	}

	if *a, *b = x, y; row {
		c.insert(rank - 2)
	}
	if column {
		c.insert(rank - 1)
	}
	return nil
}

func (g *geometry) rows() *dim { return &g.dims[g.rank-2] }
func (g *geometry) cols() *dim { return &g.dims[g.rank-1] }

func checkApart[T, C jitgemm.Element](name string, v *View[T], c *View[C]) error {
	if overlap(v, c) {
		return fmt.Errorf("tensor: c shares elements with %s, but must not overlap it", name)
	}
	return nil
}

// checkEpilogue checks where its slices lie, for the whole of c. Package jitgemm checks the rest.
func checkEpilogue[C jitgemm.Element](e *jitgemm.Epilogue[C], c *View[C]) error {
	return cmp.Or(
		checkVector("ZeroA", e.ZeroA, c), checkVector("ZeroB", e.ZeroB, c),
		checkVector("ScaleA", e.ScaleA, c), checkVector("ScaleB", e.ScaleB, c),
		checkVector("Bias", e.Bias, c), checkVector("RowBias", e.RowBias, c),
		checkTwin("Add", e.Add, c), checkTwin("Multiply", e.Multiply, c),
	)
}

func checkVector[T, C jitgemm.Element](name string, vector []T, c *View[C]) error {
	if vector == nil {
		return nil
	}
	return checkApart(name, new(New(vector, len(vector))), c)
}

// checkTwin checks a slice that has c's layout.
func checkTwin[C jitgemm.Element](name string, data []C, c *View[C]) error {
	twin := c.over(data)
	if data == nil || twin.start() == c.start() && len(data) >= len(c.data) {
		return nil
	}
	if need, _ := twin.measure(); len(data) < need { // c has passed, so there is no error
		return fmt.Errorf("tensor: len(%s) is %d, but must be at least %d, to have the layout of c", name, len(data), need)
	}
	if twin.start() == c.start() {
		return nil
	}
	return checkApart(name, &twin, c)
}

// over returns v's layout over another slice.
func (v View[T]) over(data []T) View[T] {
	v.data = data
	return v
}
