package fuzz

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// A methodRecipe is the input of FuzzImplementation.
type methodRecipe struct {
	method uint8
	sizes  [4]uint16
	spoil  [2]uint8 // one more than the position of an argument to make bad, or 0
	memory uint8
	style  uint16 // for the flags, the scalars, the steps and the elements
}

// The values of a methodRecipe's memory.
const (
	guardedEnd = iota
	guardedStart
	poisoned    // as guardedEnd, with NaN in what a zero scalar leaves unread, or else here and there in vectors
	overlapping // all operands in one array, a little apart
	aliased     // all operands at one address
	numMemories
)

// The limits on the sizes of matrices. A vector alone has none.
const (
	maxMatrixSize = 300
	// maxSharedSize keeps gonum's gemm on one goroutine, without which overlapping operands would be a race.
	maxSharedSize = 64
)

// FuzzImplementation requires each method of jitblas.Implementation to do just
// what gonum's does: the same panic, or the same results and the same memory.
// The data make the sums exact, so their order doesn't matter.
func FuzzImplementation(f *testing.F) {
	levels := testlevel.Levels(f)
	for _, r := range methodSeeds() {
		f.Add(r.method, r.sizes[0], r.sizes[1], r.sizes[2], r.sizes[3], r.spoil[0], r.spoil[1], r.memory, r.style)
	}
	f.Fuzz(func(t *testing.T, method uint8, size0, size1, size2, size3 uint16, spoil0, spoil1, memory uint8, style uint16) {
		c, regions := methodRecipe{method, [4]uint16{size0, size1, size2, size3}, [2]uint8{spoil0, spoil1}, memory, style}.build(t)
		initial := snapshot(regions)
		model := mended
		if memory%numMemories >= overlapping {
			model = theirs // a mend may change the order of reads and writes
		}
		wantResults, wantCause := c.on(model, c.name)
		if _, refused := wantCause.(string); wantCause != nil && !refused {
			t.Skipf("%v: gonum itself fails: %v", c, wantCause)
		}
		want := snapshot(regions)
		for _, level := range levels {
			configure(t, level, 1)
			for i, region := range regions {
				reflect.Copy(region, initial[i])
			}
			results, cause := c.on(ours, c.name)
			if cause != wantCause {
				t.Fatalf("%v on %v\npanics with %#v, and gonum with %#v", c, level, cause, wantCause)
			}
			for i, got := range results {
				if !c.sameResult(got, wantResults[i]) {
					t.Fatalf("%v on %v\nreturns %v, and gonum %v", c, level, got, wantResults[i])
				}
			}
			for i, region := range regions {
				if at := firstUnequal(region, want[i]); at >= 0 {
					t.Fatalf("%v on %v\nelement %d of the memory at %#x went from %v to %v, want %v",
						c, level, at, region.Pointer(), initial[i].Index(at), region.Index(at), want[i].Index(at))
				}
			}
		}
	})
}

// Reflection allocates as often for one implementation as for the other.
func TestImplementationAllocatesNoMoreThanGonum(t *testing.T) {
	if testing.Short() {
		t.Skip("counting allocations stops the world, which is slow in an emulator")
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		configure(t, level, 1)
		for method := range uint8(len(methods)) {
			for _, n := range []uint16{2, 40, maxMatrixSize + 40} {
				c, _ := methodRecipe{method: method, sizes: [4]uint16{n, n, n, n}, style: n}.build(t)
				if _, cause := c.on(theirs, c.name); cause != nil {
					continue
				}
				by := func(impl reflect.Value) func() error {
					return func() error { c.on(impl, c.name); return nil }
				}
				want := allocations(t, by(theirs))
				if got := settledAllocations(t, want, by(ours)); got > want {
					t.Errorf("%v: %d allocations, and gonum %d", c, got, want)
				}
			}
		}
	})
}

// build returns the call, and the memory that holds its operands.
func (r methodRecipe) build(t *testing.T) (*methodCall, []reflect.Value) {
	random := rand.New(rand.NewPCG(uint64(r.style), uint64(r.method)))
	method, memory := pick(methods, r.method), r.memory%numMemories
	sizes := make([]int, len(r.sizes))
	for i, n := range r.sizes {
		switch sizes[i] = int(n); {
		case isLevel1(rolesOf(method)):
		case memory >= overlapping:
			sizes[i] %= maxSharedSize
		default:
			sizes[i] %= maxMatrixSize
		}
	}
	c := newMethodCall(method, sizes, random)
	c.fit(random)
	if memory >= overlapping && strings.HasSuffix(c.name, "ger") {
		for _, i := range c.having(stepRole) { // gonum, unmended, takes no negative increment
			c.args[i].SetInt(max(c.args[i].Int(), -c.args[i].Int()))
		}
	}
	var regions []reflect.Value
	switch {
	case len(c.having(sliceRole)) == 0:
	case memory >= overlapping:
		regions = c.placeTogether(t, memory == aliased, random)
	case memory == guardedStart:
		regions = c.placeApart(t, guard.Start, random)
	default:
		regions = c.placeApart(t, guard.End, random)
	}
	if c.solves() {
		// With A times small integers on the right, substitution is exact.
		c.on(theirs, c.name[:3]+"m"+c.name[4:])
	}
	if memory == poisoned {
		c.addPoison(random)
	}
	for _, position := range r.spoil {
		if i := int(position) - 1; i >= 0 && i < len(c.args) {
			c.spoil(i, random)
		}
	}
	return c, regions
}

func snapshot(regions []reflect.Value) (copies []reflect.Value) {
	for _, region := range regions {
		copies = append(copies, reflect.AppendSlice(reflect.Zero(region.Type()), region))
	}
	return copies
}

// firstUnequal returns where two slices first differ in value, or −1. All NaNs are equal.
func firstUnequal(x, y reflect.Value) int {
	raw := func(v reflect.Value) []byte {
		return unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
	}
	if bytes.Equal(raw(x), raw(y)) {
		return -1
	}
	for at := range x.Len() {
		if !sameNumber(number(x.Index(at)), number(y.Index(at))) {
			return at
		}
	}
	return -1
}

func sameNumber(x, y complex128) bool {
	same := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }
	return same(real(x), real(y)) && same(imag(x), imag(y))
}

// sameResult allows a norm, which is the one result that rounds, an error for each element.
func (c *methodCall) sameResult(got, want reflect.Value) bool {
	if !got.CanFloat() && !got.CanComplex() {
		return fmt.Sprint(got) == fmt.Sprint(want)
	}
	if sameNumber(number(got), number(want)) {
		return true
	}
	epsilon := map[reflect.Kind]float64{reflect.Float32: 0x1p-23, reflect.Float64: 0x1p-52}[got.Kind()]
	return strings.HasSuffix(c.name, "nrm2") && math.Abs(got.Float()/want.Float()-1) <= float64(c.args[0].Int()+2)*epsilon
}

func methodSeeds() (seeds []methodRecipe) {
	random := rand.New(rand.NewPCG(4, 4))
	for method := range uint8(len(methods)) {
		add := func(low, high int, memory uint8, spoil ...int) {
			r := methodRecipe{method: method, memory: memory, style: uint16(random.Uint32())}
			for i := range r.sizes {
				r.sizes[i] = uint16(low + random.IntN(high-low+1))
			}
			for i, position := range spoil {
				r.spoil[i] = uint8(position + 1)
			}
			seeds = append(seeds, r)
		}
		name, roles := methods[method].Name, rolesOf(methods[method])
		// From these sizes up, jitblas takes the call. Real ger and syr2, and trmv on a
		// contiguous vector, need more, and have their own tests in jitblas.
		large := 16
		switch {
		case isLevel1(roles):
			large = 1200
		case strings.HasSuffix(name, "v") || strings.HasSuffix(name, "2") || strings.Contains(name, "ger"):
			large = 100
		}
		if testing.Short() {
			if random.IntN(4) == 0 {
				add(large, large+8, method%2)
			}
			continue
		}
		for memory := range uint8(numMemories) {
			for range 3 {
				add(0, 3, memory)
				add(1, 9, memory)
				add(large, 2*large-1, memory)
			}
		}
		if strings.HasSuffix(name, "syrk") || strings.HasSuffix(name, "gemv") {
			for range 40 { // enough to meet the faults that mendedGonum lists
				add(1, 5, poisoned)
				add(1, 5, guardedStart)
			}
		}
		add(64, 160, guardedEnd)
		if isLevel1(roles) {
			add(5000, math.MaxUint16, guardedEnd)
		}
		// Two bad arguments show the order of the checks, and one with empty sizes whether it is checked at all.
		for i, first := range roles {
			if first == scalarRole {
				continue
			}
			add(1, 5, guardedEnd, i)
			add(0, 1, guardedEnd, i)
			add(large, large+8, guardedEnd, i)
			for j, second := range roles[:i] {
				if second != scalarRole {
					add(1, 4, guardedEnd, i, j)
				}
			}
		}
	}
	return seeds
}
