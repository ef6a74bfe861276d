package engine

import (
	"context"
	"runtime/pprof"
	"sync"
)

// labels is what a goroutine wears in profiles while it runs a schedule. It is
// made beforehand, so that putting it on allocates nothing. The zero value is none.
type labels struct {
	set context.Context
}

func newLabels(plan string) labels {
	return labels{pprof.WithLabels(context.Background(), pprof.Labels("jitgemm", plan))}
}

// passingLabels serves all the shapes that have no schedule in the cache.
var passingLabels = sync.OnceValue(func() labels { return newLabels("a new shape") })

// wear reports whether there were labels to put on.
func (l labels) wear() bool {
	if l.set == nil {
		return false
	}
	pprof.SetGoroutineLabels(l.set)
	return true
}

// shedLabels leaves the goroutine with none: there is no way to read those that it had.
func shedLabels() { pprof.SetGoroutineLabels(context.Background()) }

// label names s in profiles. Its calls must then go through Run.
func (s *Schedule) label() {
	if s.Entry = 0; s.Passing {
		s.labels = passingLabels()
	} else {
		s.labels = newLabels(s.name())
	}
}
