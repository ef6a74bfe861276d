package fuzz

import (
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// A few vectors against a large, dense operand have tiles of their own, which the
// seeds' padded strides seldom reach.
func TestSearch(t *testing.T) {
	searches := []struct {
		m, n, k int
		tiles   string
	}{
		{1, 83, 70, "spread"}, {3, 77, 67, "spread"}, {79, 2, 75, "spread"},
		{5, 41, 130, "looking ahead"}, {230, 32, 40, "looking ahead"},
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		if level == jitgemm.Portable {
			t.Skip("it has no such tiles")
		}
		routes := routes(level, 0, 3)
		for i, s := range searches {
			c := oracle.Case{Shape: jitgemm.Shape{M: s.m, N: s.n, K: s.k, TransB: jitgemm.ConjTrans}, Alpha: -0.5, Beta: 1i - 1, Data: oracle.Random}
			trials := []oracle.Trial{named(t, "f32").New(c), fusedNamed(t, "u8s8-f32").New(c, everyStep), fusedNamed(t, "bf16-f32").New(c, everyStep)}
			if got := choiceOf(t, routes[2].prepare(t, trials[0])).prefetch; got != s.tiles {
				t.Errorf("%v has tiles that are %q, want %q", trials[0], got, s.tiles)
			}
			for j, types := range oracle.All[1:] {
				if !testing.Short() || j%len(searches) == i {
					trials = append(trials, types.New(c))
				}
			}
			for _, trial := range trials {
				exercise(t, trial, routes, [3]int{1, 2, 3})
			}
		}
	})
}
