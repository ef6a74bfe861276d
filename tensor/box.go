package tensor

import (
	"cmp"
	"slices"
)

// offsets has a figure in elements for the output, and one for each input.
type offsets [3]int

func (o offsets) plus(strides offsets, n int) offsets {
	return offsets{o[0] + n*strides[0], o[1] + n*strides[1], o[2] + n*strides[2]}
}

// loop steps through an output and its inputs together.
type loop struct {
	count   int
	strides offsets
}

// continues reports whether l takes up where inner ends.
func (l loop) continues(inner loop) bool {
	return l.strides == offsets{}.plus(inner.strides, inner.count)
}

// box is a nest of loops, the innermost first, whose steps may come in any order.
type box struct {
	origin offsets
	loops  [2 * maxRank]loop
	depth  int
}

// add adds a loop of at least one step, turned so that the output moves forward.
func (b *box) add(l loop) {
	if l.count == 1 {
		return
	}
	if l.strides[0] < 0 {
		b.origin, l.strides = b.origin.plus(l.strides, l.count-1), offsets{}.plus(l.strides, -1)
	}
	b.loops[b.depth] = l
	b.depth++
}

// take removes loop i and returns it, or returns a single step if there is no such loop.
func (b *box) take(i int) loop {
	if i < 0 || i >= b.depth {
		return loop{count: 1}
	}
	l := b.loops[i]
	b.depth = len(slices.Delete(b.loops[:b.depth], i, i+1))
	return l
}

// simplify puts the loops in the order of the output's memory, and joins those that make one.
func (b *box) simplify() {
	slices.SortFunc(b.loops[:b.depth], func(x, y loop) int { return cmp.Compare(x.strides[0], y.strides[0]) })
	for i := b.depth - 1; i > 0; i-- {
		if b.loops[i].continues(b.loops[i-1]) {
			count := b.take(i).count
			b.loops[i-1].count *= count
		}
	}
}

// each calls do with the offsets of every step.
func (b *box) each(do func(offsets)) { b.walk(b.depth, b.origin, do) }

func (b *box) walk(depth int, at offsets, do func(offsets)) {
	if depth == 0 {
		do(at)
		return
	}
	l := &b.loops[depth-1]
	for n := range l.count {
		b.walk(depth-1, at.plus(l.strides, n), do)
	}
}
