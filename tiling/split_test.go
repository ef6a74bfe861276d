package tiling

import (
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// finish returns when cores of the given speeds would finish, each taking the
// next task when it is free. A task's length is its area.
func finish(s kernel.Split, m, n, segments int, speeds []float64) float64 {
	free := make([]float64, len(speeds))
	for range segments {
		for i := 0; i < m; i += s.Rows {
			for j := 0; j < n; j += s.Cols {
				core := slices.Index(free, slices.Min(free))
				free[core] += float64(min(s.Rows, m-i)) * float64(min(s.Cols, n-j)) / speeds[core]
			}
		}
	}
	return slices.Max(free)
}

func TestSplit(t *testing.T) {
	// How much longer than the ideal it may take: at worst on equal cores, and on
	// average where every other core runs at half speed. One task each takes 1.5
	// on those, as can any split whose last task falls to a slow core.
	const onEqual, onUnequal, mostThreads = 1.1, 1.15, 64
	b := &kernel.Blocking{Rows: 6, Cols: 16, Kernel: kernel.Spec{Width: 32, Arithmetic: kernel.Arithmetic{Acc: kernel.F32}}}
	for _, c := range []struct {
		m, n, segments int
		large          bool // it has work enough for 64 threads
	}{
		{4000, 4000, 1, true}, {2000, 7001, 1, true}, {1_000_003, 3, 1, true}, {1, 100_003, 1, true}, {64, 50_000, 1, true},
		{1, 1, 1, false}, {1, 1, 64, false}, {32, 32, 7, false}, {7, 17, 1, false}, {257, 255, 1, false},
	} {
		var worstEqual, meanUnequal float64
		for threads := 1; threads <= mostThreads; threads++ {
			s := Split(b, c.m, c.n, c.segments, threads)
			if (s.Down-1)*s.Rows >= c.m || s.Down*s.Rows < c.m || (s.Across-1)*s.Cols >= c.n || s.Across*s.Cols < c.n {
				t.Fatalf("%+v on %d threads: %+v does not cover C exactly", c, threads, s)
			}
			if s.Down > 1 && s.Rows%b.Rows != 0 || s.Across > 1 && s.Cols%b.Cols != 0 {
				t.Fatalf("%+v on %d threads: %+v cuts a tile", c, threads, s)
			}
			speeds, total := slices.Repeat([]float64{1}, threads), float64(threads)
			work := float64(c.m) * float64(c.n) * float64(c.segments)
			worstEqual = max(worstEqual, finish(s, c.m, c.n, c.segments, speeds)*total/work)
			for i := 1; i < threads; i += 2 {
				speeds[i], total = 0.5, total-0.5
			}
			meanUnequal += finish(s, c.m, c.n, c.segments, speeds) * total / work / mostThreads
		}
		if !c.large {
			continue
		}
		t.Logf("%d×%d: at worst %.2f of the ideal on equal cores, and %.2f on average on unequal ones", c.m, c.n, worstEqual, meanUnequal)
		if worstEqual > onEqual || meanUnequal > onUnequal {
			t.Errorf("%d×%d is badly balanced", c.m, c.n)
		}
	}
}
