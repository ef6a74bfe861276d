package jitgemm

import (
	"errors"
	"log/slog"
	"time"

	"github.com/jitgemm/jitgemm/internal/engine"
)

// Config holds the process-wide settings. Most start from an environment
// variable, in which letter case and surrounding spaces don't matter. While a
// variable can't be read, every call fails with an error that names it.
//
// It is for main packages: a library should pass options instead.
type Config struct {
	// MaxLevel is the highest ISA level to use: JITGEMM_ISA, or else the host's best.
	MaxLevel Level
	// Threads is the most threads for one call: JITGEMM_THREADS, or else 0,
	// which follows GOMAXPROCS.
	Threads int
	// CacheBytes bounds the cached code and plans: JITGEMM_CACHE_BYTES, or else 32 MiB.
	CacheBytes int64
	// Logger, unless nil, is told of each kernel generated and each choice made.
	// JITGEMM_VERBOSE=1 sets it to one that follows slog.Default.
	Logger *slog.Logger
	// PerfMap names new kernels for Linux perf, in /tmp/perf-PID.map: JITGEMM_PERFMAP=1.
	PerfMap bool
	// ProfileLabels gives the threads of each product the pprof label "jitgemm",
	// which names its plan. That replaces the calling goroutine's own labels, and
	// leaves it with none; pprof.SetGoroutineLabels puts them back. It has no variable.
	ProfileLabels bool

	complete bool // it came from CurrentConfig
}

// CurrentConfig returns the settings in force. If a variable can't be read, it
// returns the error too, and that setting's default.
func CurrentConfig() (Config, error) {
	c, err := engine.CurrentConfig()
	return Config{c.MaxLevel, c.Threads, c.CacheBytes, c.Logger, c.PerfMap, c.ProfileLabels, true}, err
}

// Configure replaces all the settings by those of c, which must have come from
// CurrentConfig: in a Config written from nothing, the fields left out would
// mean the portable level and no cache. Plans and weights that exist keep their
// level, threads and labels.
func Configure(c Config) error {
	if !c.complete {
		return errors.New("jitgemm: the Config is a new one, but must be what CurrentConfig returned, with your changes")
	}
	return engine.Configure(engine.Config{
		MaxLevel: c.MaxLevel, Threads: c.Threads, CacheBytes: c.CacheBytes,
		Logger: c.Logger, PerfMap: c.PerfMap, ProfileLabels: c.ProfileLabels,
	})
}

// Stats describes the cache of plans and kernels since the process began.
type Stats struct {
	Hits       uint64        // lookups that found a plan or a kernel
	Misses     uint64        // plans and kernels that had to be made for the cache
	Evictions  uint64        // those dropped to stay within Config.CacheBytes
	Bytes      int64         // held now
	Kernels    int64         // generated
	Generating time.Duration // spent on that
}

// CacheStats returns the cache's statistics.
func CacheStats() Stats { return Stats(engine.ReadStats()) }
