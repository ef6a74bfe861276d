package tensor

import (
	"cmp"
	"fmt"
	"math"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// multiplyCopies replaces each view that the kernels cannot use by a dense copy.
func multiplyCopies[A, B, C jitgemm.Element](a *View[A], b *View[B], c *View[C], e *jitgemm.Epilogue[C], options []jitgemm.Option) error {
	// A batch of none checks the types, the epilogue and the options before anything is allocated.
	shape := jitgemm.Shape{M: c.rows().size, N: c.cols().size, K: a.cols().size}
	if err := jitgemm.MulStrided[A, B](shape, 0, nil, 0, nil, 0, nil, 0, e, options...); err != nil || c.count() == 0 {
		return err
	}
	settings, err := engine.Resolve(options)
	if err != nil {
		return err
	}
	if err := cmp.Or(a.makeDirect("a", settings.Machine), b.makeDirect("b", settings.Machine)); err != nil {
		return err
	}
	if c.direct() {
		return multiply(a, b, c, e, options)
	}

	if e != nil {
		add, factor := c.over(e.Add), c.over(e.Multiply)
		if err := cmp.Or(add.makeDirect("Add", settings.Machine), factor.makeDirect("Multiply", settings.Machine)); err != nil {
			return err
		}
		e = new(*e)
		e.Add, e.Multiply = add.data, factor.data
	}
	dense := New(make([]C, c.count()), c.shape()...)
	if err := multiply(a, b, &dense, e, options); err != nil {
		return err
	}
	return copyElements(c, &dense, 1, settings.Machine)
}

// makeDirect replaces v by a dense copy, unless it is direct or has no slice.
// A batch that repeats one matrix is copied once.
func (v *View[T]) makeDirect(name string, machine *kernel.Machine) error {
	if v.direct() || v.data == nil && v.count() > 0 {
		return nil
	}
	for i := range v.rank - 2 {
		if d := &v.dims[i]; d.stride == 0 && d.block() == 1 {
			d.size = 1
		}
	}
	// Only a view that repeats its elements can have more of them than its slice.
	if v.count() > max(len(v.data), math.MaxInt32/sizeOf[T]()) {
		return fmt.Errorf("tensor: %s has the shape %v and must be copied, but a copy may exceed its slice only up to 2 GiB", name, v.shape())
	}
	dense := New(make([]T, v.count()), v.shape()...)
	err := copyElements(&dense, v, 1, machine)
	*v = dense
	return err
}
