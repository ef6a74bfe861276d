package engine

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// callsUntilHot adds equal losses for the hashes in turn, and returns how many
// it took for one to reach ten of them.
func callsUntilHot(table *heatTable, hashes ...uint64) int {
	const most = 1000
	for calls := range most {
		if table.add(hashes[calls%len(hashes)], 10, 100) {
			return calls + 1
		}
	}
	return most
}

func TestHeat(t *testing.T) {
	const shape, rival, neighbour = 1<<32 | 7, 2<<32 | 7, 1<<32 | 8
	var table heatTable
	for range 2 { // it starts again
		if got := callsUntilHot(&table, shape); got != 10 {
			t.Errorf("a shape alone was hot after %d calls, want 10", got)
		}
	}
	if got := callsUntilHot(&table, shape, neighbour); got != 19 {
		t.Errorf("one of two shapes was hot after %d calls, want 19", got)
	}
	if got := callsUntilHot(new(heatTable), shape, rival); got > 50 {
		t.Errorf("two shapes in one slot kept each other cold for %d calls", got)
	}
	for tag := range uint64(1000) {
		if table.add(tag<<32|9, 10, 100) {
			t.Fatal("a shape was hot at first sight")
		}
	}
}

func TestShapeClimbsToItsOwnKernel(t *testing.T) {
	const n = 13
	random := rand.New(rand.NewPCG(1, 1))
	a, b := make([]float32, n*n), make([]float32, n*n)
	for i := range a {
		a[i], b[i] = random.Float32(), random.Float32()
	}
	for _, level := range testlevel.Levels(t) {
		state := isolate(t)
		floats := kernel.Matrix{Type: kernel.F32}
		r := Request{Machine: machineUpTo(level)}
		r.Problem = kernel.Problem{M: n, N: n, K: n, LDA: 4 * n, LDB: 4 * n, LDC: 4 * n, A: floats, B: floats, C: kernel.F32, Alpha: kernel.One}
		c := make([]float32, n*n)
		run := func() {
			clear(c)
			if _, err := Run(&r, 1, unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), unsafe.Pointer(&c[0]), new(kernel.Args)); err != nil {
				t.Fatal(err)
			}
		}
		run()
		first, kept := slices.Clone(c), []int{state.schedules.Stats().Entries}
		if n := testing.AllocsPerRun(3, func() { heat = heatTable{}; run() }); n > 0 {
			t.Errorf("%v: a first sighting makes %v allocations", level, n)
		}
		for calls := 0; exact(&r) == nil; calls++ {
			if run(); !slices.Equal(c, first) || calls > 2*generateCost/loopCost {
				t.Fatalf("%v: call %d has other bits than the first, or is still cold", level, calls)
			}
			kept = append(kept, state.schedules.Stats().Entries)
		}
		if steps := slices.Compact(kept); !slices.Equal(steps, []int{0, 1, 2}) {
			t.Errorf("%v: the cache held %v schedules in turn, want none, the shared one, and both", level, steps)
		}
		if s := exact(&r); s.Machine.Level != level || level != kernel.Portable && s.Entry == 0 {
			t.Errorf("%v: a hot shape runs as %s", level, s.Describe(1))
		}
	}
}

func TestIdleWorkspaceIsCollected(t *testing.T) {
	const size = 64 << 20
	w, _ := borrow(size)
	w.release()
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc >= size {
		t.Errorf("the heap still holds %d bytes", memory.HeapAlloc)
	}
}
