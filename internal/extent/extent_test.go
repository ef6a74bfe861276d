package extent

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"
)

func TestOverlapAgreesWithMarkingEveryByte(t *testing.T) {
	memory, random, answers := make([]byte, 1024), rand.New(rand.NewPCG(5, 6)), tally{}
	draw := func(stride int) (int, Extent) {
		return random.IntN(120), Extent{Lines: random.IntN(12), Width: 1 + random.IntN(min(stride, 9)), Stride: stride}
	}
	for i := range 60_000 {
		stride := 1 + random.IntN(40)
		p, x := draw(stride)
		if i%2 == 0 {
			stride = 1 + random.IntN(40)
		}
		q, y := draw(stride)
		clear(memory)
		want := false
		visit(p, x.Width, []Axis{{x.Lines, x.Stride}}, func(i int) { memory[i] = 1 })
		visit(q, y.Width, []Axis{{y.Lines, y.Stride}}, func(i int) { want = want || memory[i] == 1 })
		if answers[want]++; Overlap(unsafe.Pointer(&memory[p]), x, unsafe.Pointer(&memory[q]), y) != want {
			t.Fatalf("%+v at %d and %+v at %d: got %t", x, p, y, q, !want)
		}
	}
	answers.check(t)
}

func TestQuickTestsAreExactForRanges(t *testing.T) {
	var memory [16]byte
	random, answers := rand.New(rand.NewPCG(7, 8)), tally{}
	for range 10_000 {
		var at, n, have [3]int
		var p [3]unsafe.Pointer
		for i := range at {
			at[i], n[i], have[i] = random.IntN(12), 1+random.IntN(4), 1+random.IntN(5)
			p[i] = unsafe.Pointer(&memory[at[i]])
		}
		misses := func(i int) bool { return at[i]+n[i] <= at[2] || at[2]+n[2] <= at[i] }
		bounds, want := NewBounds(n, n), misses(0) && misses(1)
		if answers[want]++; Apart(p[0], n[0], p[2], n[2]) != misses(0) || bounds.Apart(p[0], p[1], p[2]) != want {
			t.Fatalf("%v bytes at %v are misjudged", n, at)
		}
		if want := have[0] >= n[0] && have[1] >= n[1] && have[2] >= n[2]; bounds.Long(have[0], have[1], have[2]) != want {
			t.Fatalf("lengths %v for %v: got %t", have, n, !want)
		}
	}
	answers.check(t)
}

func TestOfAgreesWithBigIntegers(t *testing.T) {
	const most = math.MaxInt
	edges := []int{1, 2, 3, 46341, 1 << 16, 1 << 30, most / 16, most/16 + 1, most / 3, most / 2, most/2 + 1, most - 1, most}
	exact := func(n int) *big.Int { return big.NewInt(int64(n)) }
	for _, lines := range edges {
		for _, length := range edges {
			for _, stride := range edges {
				for size := 1; size <= 16 && stride >= length; size *= 2 {
					span := new(big.Int).Mul(exact(lines-1), exact(stride))
					bytes := new(big.Int).Mul(span.Add(span, exact(length)), exact(size))
					e, elements, ok := Of(lines, length, stride, size)
					if ok != (bytes.Cmp(exact(most)) <= 0) || ok && (span.Cmp(exact(elements)) != 0 || bytes.Cmp(exact(e.Bytes())) != 0) {
						t.Fatalf("Of(%d, %d, %d, %d) = %+v, %d, %t, but it spans %v bytes", lines, length, stride, size, e, elements, ok, bytes)
					}
				}
			}
		}
	}
}
