package engine

import (
	"sync/atomic"
	"time"

	"github.com/jitgemm/jitgemm/cache"
)

var generated, generating atomic.Int64 // kernels, and nanoseconds

// Stats describes the caches. The root package documents it.
type Stats struct {
	Hits, Misses, Evictions uint64
	Bytes                   int64
	Kernels                 int64
	Generating              time.Duration
}

// ReadStats sums the figures of the caches.
func ReadStats() Stats {
	state := currentState()
	sum := Stats{Kernels: generated.Load(), Generating: time.Duration(generating.Load())}
	for _, s := range []cache.Stats{state.calls.Stats(), state.schedules.Stats(), state.kernels.Stats()} {
		sum.Hits, sum.Misses = sum.Hits+s.Hits, sum.Misses+s.Misses
		sum.Evictions, sum.Bytes = sum.Evictions+s.Evictions, sum.Bytes+s.Bytes
	}
	return sum
}
