package tensor

import (
	"slices"

	"github.com/jitgemm/jitgemm"
)

// The places of the operands in offsets.
const (
	inC = iota
	inA
	inB
)

// product is a batch of matrix products, as loops over the offsets of c, a and b.
type product struct {
	m, n, k loop
	batch   box
}

// multiply computes the product of aligned views that are direct, or that are
// an a and a b with no element.
func multiply[A, B, C jitgemm.Element](a *View[A], b *View[B], c *View[C], e *jitgemm.Epilogue[C], options []jitgemm.Option) (err error) {
	p := newProduct(&a.geometry, &b.geometry, &c.geometry)
	var whole, moved jitgemm.Epilogue[C]
	if e != nil {
		whole, e = *e, &moved
	}
	// A vector that is not single ties each product's rows, or columns, to their numbers.
	if max(len(whole.ZeroA), len(whole.ScaleA), len(whole.RowBias)) <= 1 {
		p.fold(&p.m, inB)
	}
	if max(len(whole.ZeroB), len(whole.ScaleB), len(whole.Bias)) <= 1 {
		p.fold(&p.n, inA)
	}
	shape, _ := p.shape()
	inner := p.batch.take(p.longest())
	p.batch.each(func(at offsets) {
		if err == nil {
			moved = whole
			moved.Add, moved.Multiply = from(whole.Add, at[inC]), from(whole.Multiply, at[inC])
			err = jitgemm.MulStrided(shape, inner.count, a.data[at[inA]:], inner.strides[inA], b.data[at[inB]:], inner.strides[inB],
				c.data[at[inC]:], inner.strides[inC], e, options...)
		}
	})
	return err
}

func from[T jitgemm.Element](s []T, offset int) []T {
	if s == nil {
		return nil
	}
	return s[offset:]
}

func newProduct(a, b, c *geometry) product {
	p := product{
		m:     loop{c.rows().size, offsets{inC: c.rows().stride, inA: a.rows().stride}},
		n:     loop{c.cols().size, offsets{inC: c.cols().stride, inB: b.cols().stride}},
		k:     loop{a.cols().size, offsets{inA: a.cols().stride, inB: b.rows().stride}},
		batch: box{origin: offsets{inC: c.offset, inA: a.offset, inB: b.offset}},
	}
	for i := range c.rank - 2 {
		l := loop{count: c.dims[i].size}
		for x, g := range [...]*geometry{inC: c, inA: a, inB: b} {
			if g.dims[i].size > 1 { // or else it is broadcast
				l.strides[x] = g.dims[i].stride
			}
		}
		p.batch.add(l)
	}
	p.batch.simplify()
	return p
}

// fold lengthens a side of the matrices by each loop of the batch that shares
// an operand and lines up with that side. One large product reads or packs the
// shared operand once, and has fewer edges than many small ones.
func (p *product) fold(side *loop, shared int) {
	for i := 0; i < p.batch.depth; i++ {
		l, before := p.batch.loops[i], *side
		switch {
		case l.strides[shared] != 0:
			continue
		case side.count == 1 || side.continues(l):
			side.strides = l.strides
		case !l.continues(*side):
			continue
		}
		side.count *= l.count
		if _, ok := p.shape(); !ok {
			*side = before
			continue
		}
		p.batch.take(i)
		i = -1 // a loop that was passed over may line up now
	}
}

// longest returns the loop that leaves the fewest calls of MulStrided, or −1 if none suits it.
func (p *product) longest() int {
	best, count := -1, 0
	for i, l := range p.batch.loops[:p.batch.depth] {
		if l.count > count && slices.Min(l.strides[:]) >= 0 {
			best, count = i, l.count
		}
	}
	return best
}

// shape describes one product, and reports whether a Shape can.
func (p *product) shape() (jitgemm.Shape, bool) {
	of := func(operand int, rows, cols loop) (storage, bool) {
		return storageOf(axis{Count: rows.count, Stride: rows.strides[operand]}, axis{Count: cols.count, Stride: cols.strides[operand]})
	}
	a, okA := of(inA, p.m, p.k)
	b, okB := of(inB, p.k, p.n)
	c, okC := of(inC, p.m, p.n)
	s := jitgemm.Shape{M: p.m.count, N: p.n.count, K: p.k.count, LDA: a.ld, LDB: b.ld, LDC: c.ld}
	if c.byColumn {
		s.Order = jitgemm.ColMajor
	}
	if a.byColumn != c.byColumn {
		s.TransA = jitgemm.Trans
	}
	if b.byColumn != c.byColumn {
		s.TransB = jitgemm.Trans
	}
	return s, okA && okB && okC
}

// storage is how a matrix lies, in the terms of a Shape.
type storage struct {
	byColumn bool
	ld       int
}

func storageOf(rows, cols axis) (s storage, ok bool) {
	lies := func(lines, along axis) bool {
		return (along.Count == 1 || along.Stride == 1) && (lines.Count == 1 || lines.Stride >= along.Count)
	}
	if rows.Count == 0 || cols.Count == 0 {
		return s, true
	}
	if s.byColumn = !lies(rows, cols); s.byColumn {
		rows, cols = cols, rows
	}
	if rows.Count > 1 {
		s.ld = rows.Stride
	}
	return s, lies(rows, cols)
}

// direct reports whether g has matrices, and the kernels can use them where they lie.
func (g *geometry) direct() bool {
	_, ok := storageOf(axis{Count: g.rows().size, Stride: g.rows().stride}, axis{Count: g.cols().size, Stride: g.cols().stride})
	return ok && g.count() > 0 && !slices.ContainsFunc(g.dims[:g.rank], func(d dim) bool { return d.block() > 1 })
}
