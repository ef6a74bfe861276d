package tensor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Reorder copies src to dst, which has the same shape, and zeroes dst's padding.
// It runs on the calling goroutine.
//
// Any real type converts to any other with one rounding, to nearest even. An
// integer type saturates and takes NaN as 0; a floating-point type overflows to
// infinity. A complex type can only be copied to itself.
func Reorder[D, S jitgemm.Element](dst View[D], src View[S], options ...jitgemm.Option) error {
	return ReorderScaled(dst, src, 1, options...)
}

// ReorderScaled is Reorder with each element first multiplied by scale, in float64.
func ReorderScaled[D, S jitgemm.Element](dst View[D], src View[S], scale float64, options ...jitgemm.Option) error {
	settings, err := engine.Resolve(options)
	if err = cmp.Or(dst.fault(), src.fault(), err); err != nil {
		return err
	}
	to, from := typeOf[D](), typeOf[S]()
	switch {
	case (to.IsComplex() || from.IsComplex()) && (to != from || scale != 1):
		return fmt.Errorf("tensor: cannot reorder %v to %v with a scale of %v: complex elements must keep their type and scale", from, to, scale)
	case !slices.EqualFunc(dst.dims[:dst.rank], src.dims[:src.rank], func(d, s dim) bool { return d.size == s.size }):
		return fmt.Errorf("tensor: dst has the shape %v, but must have that of src, %v", dst.shape(), src.shape())
	case overlap(&dst, &src):
		return errors.New("tensor: dst shares elements with src, but must not overlap it")
	}
	if err := dst.checkOutput("dst"); err != nil {
		return err
	}
	if err := copyElements(&dst, &src, scale, settings.Machine); err != nil {
		return err
	}
	zeroPadding(&dst)
	return nil
}

// copyElements copies between checked views of one shape, and leaves the padding alone.
func copyElements[D, S jitgemm.Element](dst *View[D], src *View[S], scale float64, machine *kernel.Machine) (err error) {
	m := mover{dst: memory{dst.start(), typeOf[D]()}, src: memory{src.start(), typeOf[S]()}, scale: scale, machine: machine}
	eachBox(&dst.geometry, &src.geometry, func(b box) {
		if err == nil {
			err = m.move(&b)
		}
	})
	return err
}

// zeroPadding takes each dimension's padding in turn, across the padding of those before it.
func zeroPadding[T jitgemm.Element](v *View[T]) {
	whole := v.geometry
	for i := range whole.rank {
		d := &whole.dims[i]
		if d.padded == d.size {
			continue
		}
		padding := whole
		padding.dims[i].first, padding.dims[i].size, d.size = d.first+d.size, d.padded-d.size, d.padded
		eachBox(&padding, &padding, func(b box) {
			line := b.take(0)
			b.each(func(at offsets) {
				if line.strides[0] == 1 {
					clear(v.data[at[0]:][:line.count])
					return
				}
				for n := range line.count {
					v.data[at[0]+n*line.strides[0]] = 0
				}
			})
		})
	}
}

// eachBox cuts two geometries of one shape into boxes, within which both have plain strides.
func eachBox(dst, src *geometry, do func(box)) {
	if dst.count() > 0 {
		cut(dst, src, 0, box{origin: offsets{dst.offset, src.offset}}, do)
	}
}

// cut adds the dimensions from n on to b. A dimension falls into runs that
// cross no edge of a block, and the runs repeat once the two sides' blocks line up again.
func cut(dst, src *geometry, n int, b box, do func(box)) {
	if n == dst.rank {
		b.simplify()
		do(b)
		return
	}
	d, s := &dst.dims[n], &src.dims[n]
	period := commonPeriod(d, s)
	between := func(i, j int) offsets { return offsets{d.at(j) - d.at(i), s.at(j) - s.at(i)} }
	part := func(i, length, repeats int) {
		p := b
		p.origin = p.origin.plus(offsets{d.at(i), s.at(i)}, 1)
		p.add(loop{length, between(i, i+1)})
		p.add(loop{repeats, between(i, i+period)})
		cut(dst, src, n+1, p, do)
	}
	for i := 0; i < period; {
		length := min(period-i, d.run(i), s.run(i))
		repeats := (d.size-i-length)/period + 1
		part(i, length, repeats)
		if rest := d.size - i - repeats*period; rest > 0 {
			part(d.size-rest, rest, 1)
		}
		i += length
	}
}

// commonPeriod returns the least common multiple of two dimensions' blocks, or
// their size if that is less or neither has blocks.
func commonPeriod(d, s *dim) int {
	x, y := d.block(), s.block()
	for y != 0 {
		x, y = y, x%y
	}
	if period := times(d.block()/x, s.block()); period > 1 {
		return min(period, d.size)
	}
	return d.size
}

// run returns how many indices from i on are evenly spaced.
func (d *dim) run(i int) int {
	if inner := d.blocks[0].Count; inner > 1 {
		return inner - (d.first+i)%inner
	}
	return d.size
}
