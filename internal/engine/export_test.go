package engine

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// isolate gives a test the default settings, empty caches and no heat.
func isolate(t *testing.T) *state {
	t.Helper()
	old := currentState()
	t.Cleanup(func() { current.Store(old) })
	current.Store(nil)
	install(fromEnvironment(func(string) string { return "" }))
	heat = heatTable{}
	return currentState()
}

// DryRun makes m the host, of any level, until the test ends. Calls then use one
// thread, and tell watch of each kernel that they would run.
func DryRun(t *testing.T, m *kernel.Machine, watch dryRun) {
	t.Helper()
	s := isolate(t)
	s.MaxLevel, s.Threads, s.dry = m.Level, 1, watch
	old := machines[m.Level].Swap(m)
	t.Cleanup(func() { machines[m.Level].Store(old) })
}
