package extent

import (
	"math/rand/v2"
	"testing"
	"unsafe"
)

// visit calls f with the offset of each byte of a lattice.
func visit(at, width int, axes []Axis, f func(int)) {
	if len(axes) == 0 {
		for i := range width {
			f(at + i)
		}
		return
	}
	for i := range axes[0].Count {
		visit(at+i*axes[0].Stride, width, axes[1:], f)
	}
}

// tally fails a test unless both answers were common.
type tally map[bool]int

func (c tally) check(t *testing.T) {
	t.Helper()
	if min(c[true], c[false])*10 < c[true]+c[false] {
		t.Errorf("the cases are one-sided: %v", c)
	}
}

func TestMeetsAgreesWithMarkingEveryByte(t *testing.T) {
	const middle = 8 << 10
	memory, random, answers := make([]byte, 2*middle), rand.New(rand.NewPCG(1, 2)), tally{}
	draw := func() (int, Lattice) {
		at := middle + random.IntN(200)
		l := Lattice{Start: unsafe.Pointer(&memory[at]), Width: 1 + random.IntN(4)}
		for range random.IntN(4) {
			l.Axes = append(l.Axes, Axis{Count: 1 + random.IntN(9), Stride: (random.IntN(60) - 15) * (1 + random.IntN(4))})
		}
		return at, l
	}
	for range 30_000 {
		p, x := draw()
		q, y := draw()
		clear(memory)
		want := false
		visit(p, x.Width, x.Axes, func(i int) { memory[i] = 1 })
		visit(q, y.Width, y.Axes, func(i int) { want = want || memory[i] == 1 })
		if answers[want]++; x.Meets(y) != want {
			t.Fatalf("%+v meets %+v: got %t", x, y, !want)
		}
	}
	answers.check(t)
}

func TestRepeatsAgreesWithMarkingEveryByte(t *testing.T) {
	random, answers := rand.New(rand.NewPCG(3, 4)), tally{}
	for range 30_000 {
		e := Extent{Lines: 1 + random.IntN(12), Width: 1 + random.IntN(4)}
		e.Stride = e.Width + random.IntN(150)
		count, stride := 1+random.IntN(12), random.IntN(150)
		seen, want := make([]bool, count*stride+e.Bytes()), false
		visit(0, e.Width, []Axis{{count, stride}, {e.Lines, e.Stride}}, func(i int) { want, seen[i] = want || seen[i], true })
		if answers[want]++; e.Repeats(count, stride) != want {
			t.Fatalf("%d of %+v, %d apart: got %t", count, e, stride, !want)
		}
	}
	answers.check(t)
}

// A search that tried the values one by one would not finish these.
func TestLongAxes(t *testing.T) {
	const a, b = 1_000_000_007, 998_244_353 // primes, so x·a = y·b first when x = b
	for last, want := range map[int64]bool{b - 2: false, b - 1: true} {
		// (x + 1)·a − y·b = 0, with y counted down from 2a.
		target := int64(2*a*b - a)
		if got := solvable([]term{{last, a}, {2 * a, b}}, target, target); got != want {
			t.Errorf("x up to %d: got %t", last+1, got)
		}
	}
}
