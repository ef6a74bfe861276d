package extent

import "unsafe"

// Axis is Count places, Stride bytes apart. Count is positive.
type Axis struct {
	Count, Stride int
}

// MaxAxes is the most axes that a Lattice has.
const MaxAxes = 18

// Lattice is runs of Width bytes, one at Start plus each sum of a place on every
// axis. Strides may have any sign. All of it must lie in one allocation, which
// is what keeps the arithmetic here from overflowing.
type Lattice struct {
	Start unsafe.Pointer
	Width int
	Axes  []Axis
}

// Meets reports exactly whether two lattices have a byte in common.
//
// Axes with equal strides count as one, and the two longest cost only the steps
// of Euclid's algorithm. So for two batches the time does not grow with their length.
func (x Lattice) Meets(y Lattice) bool {
	distance := int64(uintptr(y.Start)) - int64(uintptr(x.Start))
	s := search{low: distance - int64(x.Width) + 1, high: distance + int64(y.Width) - 1}
	for _, a := range x.Axes {
		s.add(a.Count, a.Stride)
	}
	for _, a := range y.Axes {
		s.add(a.Count, -a.Stride)
	}
	return s.solvable()
}

// Repeats reports exactly whether any two of count copies of e, a stride apart,
// have a byte in common. The stride is not negative.
func (e Extent) Repeats(count, stride int) bool {
	if count < 2 || e.Lines == 0 || stride >= e.Bytes() {
		return false
	}
	// Any two are placed as the first and one of the others.
	s := search{low: -int64(stride + e.Width - 1), high: int64(e.Width - 1 - stride)}
	s.add(count-1, stride)
	s.add(e.Lines, e.Stride)
	s.add(e.Lines, -e.Stride)
	return s.solvable()
}

// search asks whether some sum of one value from each term is from low to high.
type search struct {
	low, high int64
	terms     [2 * MaxAxes]term
	n         int
}

// term takes the values 0, step, …, last·step. The step is positive.
type term struct {
	last, step int64
}

func (s *search) add(count, stride int) {
	t := term{last: int64(count - 1), step: int64(stride)}
	if t.last == 0 || t.step == 0 {
		return
	}
	if t.step < 0 { // count from the other end
		t.step = -t.step
		s.low, s.high = s.low+t.last*t.step, s.high+t.last*t.step
	}
	for i := range s.terms[:s.n] {
		if s.terms[i].step == t.step {
			s.terms[i].last += t.last
			return
		}
	}
	s.terms[s.n] = t
	s.n++
}

func (s *search) solvable() bool { return solvable(s.terms[:s.n], s.low, s.high) }

// solvable tries each value of the term that has the fewest worth trying. It
// reorders the terms.
func solvable(terms []term, low, high int64) bool {
	var reach, unit int64
	for _, t := range terms {
		reach, unit = reach+t.last*t.step, gcd(unit, t.step)
	}
	switch {
	case high < 0 || low > reach || unit > 0 && high%unit > high-low:
		return false
	case len(terms) < 2:
		return true
	}

	var first, last int64
	for i, t := range terms {
		rest := reach - t.last*t.step
		from, to := (max(low-rest, 0)+t.step-1)/t.step, min(high/t.step, t.last)
		if i == 0 || to-from < last-first {
			first, last = from, to
			terms[0], terms[i] = t, terms[0]
		}
	}
	step := terms[0].step
	if len(terms) == 2 {
		// The other term has the reach for each of these values, so it is enough
		// that a multiple of its step falls within what is left of the range.
		return dips(high-last*step, step, terms[1].step, last-first+1, high-low)
	}
	for x := first; x <= last; x++ {
		if solvable(terms[1:], low-x*step, high-x*step) {
			return true
		}
	}
	return false
}

// dips reports whether any of the first n values of start, start + step, … is
// at most limit, modulo m. The lowest are those just after a wrap, and read
// backwards they are a sequence of the same kind, modulo step.
func dips(start, step, m, n, limit int64) bool {
	for n > 0 {
		if start, step = start%m, step%m; start <= limit {
			return true
		}
		end := start + (n-1)*step
		start, step, m, n = end%m, m, step, end/m
	}
	return false
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
