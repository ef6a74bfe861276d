//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// stream reads several lines of an operand side by side, as they move along K.
type stream struct {
	pointers []kernel.Mem
	per      int // lines that each pointer reaches

	across, along       value      // bytes to the next line, and to the next step
	acrossReg, alongReg kernel.Reg // hold those that are dynamic
	ahead               int        // bytes stepped over, but not yet added to the pointers
}

// indexedLines is how many lines one pointer reaches with a free index
// register: itself, and the stride scaled by 1 and by 2.
const indexedLines = 3

// stream starts at element (i, j) of m. The pointers move only if the K loop loops.
func (g *generator) stream(m *matrix, i, j index, lines int, across, along value) *stream {
	s := &stream{per: lines, along: along}
	start := g.locate(m, i, j)
	if g.loops() || along.dynamic {
		start = g.own(start, m)
	}
	s.pointers = append(make([]kernel.Mem, 0, lines), start)
	if along.dynamic {
		s.alongReg = g.inRegister(along)
	}
	if lines == 1 {
		return s
	}

	s.across = across
	switch {
	case !g.target.Indexed:
		s.per = 1
	case across.dynamic:
		s.per = indexedLines
	}
	if across.dynamic {
		s.acrossReg = g.inRegister(across)
	}
	for line := s.per; line < lines; line += s.per {
		r, last := g.reg(), s.pointers[len(s.pointers)-1]
		next := last.Add(across.n)
		if across.dynamic {
			next = kernel.Mem{Base: last.Base, Index: s.acrossReg, Scale: 1, Disp: last.Disp}
		}
		g.Address(r, next)
		if s.per == indexedLines {
			g.Address(r, kernel.Mem{Base: r, Index: s.acrossReg, Scale: indexedLines - 1})
		}
		s.pointers = append(s.pointers, kernel.Mem{Base: r})
	}
	return s
}

// at returns the address of a line at the current step.
func (s *stream) at(line int) kernel.Mem {
	at, n := s.pointers[line/s.per].Add(s.ahead), line%s.per
	if !s.across.dynamic {
		return at.Add(n * s.across.n)
	}
	at.Index, at.Scale = s.acrossReg, uint8(n)
	return at
}

// step moves the streams on by one step of K.
func (g *generator) step(streams ...*stream) {
	for _, s := range streams {
		if s.along.dynamic {
			g.add(s.pointers[0].Base, s.alongReg)
		} else {
			s.ahead += s.along.n
		}
	}
}

// settle adds the steps taken to the pointers, as a loop must before it repeats.
func (g *generator) settle(streams []*stream) {
	for _, s := range streams {
		if s.ahead == 0 {
			continue
		}
		for _, p := range s.pointers {
			g.Address(p.Base, kernel.Mem{Base: p.Base, Disp: s.ahead})
		}
		s.ahead = 0
	}
}

// depth returns the elements of K that one step covers.
func (g *generator) depth() int {
	group := int(g.spec.Arithmetic.Group)
	if g.spec.Form == kernel.Dot {
		return group * g.lanes / g.parts
	}
	return group
}

// loops reports whether the K loop is a loop, and not straight code.
func (g *generator) loops() bool {
	return g.spec.K == kernel.Dynamic || int(g.spec.K)/g.depth() >= 2*int(g.spec.Unroll)
}

// loopK runs over the whole steps of K. The body emits n steps, and is given
// Unroll at a time while that many remain.
func (g *generator) loopK(body func(n int), streams ...*stream) {
	defer g.restore(g.free)
	depth, unroll := g.depth(), int(g.spec.Unroll)
	loop := func(left kernel.Reg, n int) {
		top := g.NewLabel()
		g.Bind(top, n == unroll)
		g.note("K loop, %d at a time", n*depth)
		body(n)
		g.settle(streams)
		g.AddJump(left, -n*depth, kernel.NotNegative, top)
	}

	// The counter holds what would be left after the turn that is about to run.
	if g.spec.K == kernel.Dynamic {
		left, singly, done := g.inRegister(wordAt(arg(argK))), g.NewLabel(), g.NewLabel()
		g.AddJump(left, -unroll*depth, kernel.Negative, singly)
		loop(left, unroll)
		g.Bind(singly, false)
		if unroll > 1 {
			g.AddJump(left, (unroll-1)*depth, kernel.Negative, done)
			loop(left, 1)
		}
		g.Bind(done, false)
		return
	}

	steps := int(g.spec.K) / depth
	switch {
	case g.loops():
		loop(g.inRegister(constant((steps-unroll)*depth)), unroll)
	case steps >= unroll:
		g.note("%d steps of K, unrolled", unroll)
		body(unroll)
	}
	if rest := steps % unroll; rest > 0 {
		g.note("the last %d steps of K", rest)
		body(rest)
	}
}
