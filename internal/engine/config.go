package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"github.com/jitgemm/jitgemm/cache"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Config holds the process-wide settings. The root package documents them.
type Config struct {
	MaxLevel   kernel.Level
	Threads    int
	CacheBytes int64
	Logger     *slog.Logger
	PerfMap    bool

	ProfileLabels bool
}

const defaultCacheBytes = 32 << 20

// state is a Config in force, and what follows from it. It never changes.
type state struct {
	Config
	err       error // from the environment
	calls     *cache.Cache[Signature, Ready]
	schedules *cache.Cache[Request, Schedule]
	kernels   *cache.Cache[kernel.Spec, Kernel]
	dry       dryRun
}

var (
	current     atomic.Pointer[state]
	configuring sync.Mutex
)

func currentState() *state {
	if s := current.Load(); s != nil {
		return s
	}
	return firstState()
}

func firstState() *state {
	configuring.Lock()
	defer configuring.Unlock()
	if current.Load() == nil {
		install(fromEnvironment(os.Getenv))
	}
	return current.Load()
}

// install puts c in force. The three caches share the bound equally.
func install(c Config, err error) {
	s, share := &state{Config: c, err: err}, c.CacheBytes/3
	if old := current.Load(); old != nil {
		s.calls, s.schedules, s.kernels = old.calls, old.schedules, old.kernels
		if c.ProfileLabels != old.ProfileLabels { // they are part of a schedule
			s.calls.Resize(0)
			s.schedules.Resize(0)
		}
		s.calls.Resize(share)
		s.schedules.Resize(share)
		s.kernels.Resize(share)
	} else {
		s.calls = cache.New[Signature, Ready](share)
		s.schedules = cache.New[Request, Schedule](share)
		s.kernels = cache.New[kernel.Spec, Kernel](share)
	}
	execmem.PreferAnonymous(c.PerfMap)
	current.Store(s)
}

// CurrentConfig returns the settings in force, and any fault in the environment.
func CurrentConfig() (Config, error) {
	s := currentState()
	return s.Config, s.err
}

// Configure replaces the settings.
func Configure(c Config) error {
	if c.CacheBytes < 0 {
		return fmt.Errorf("jitgemm: CacheBytes is %d, but must not be negative", c.CacheBytes)
	}
	if err := errors.Join(checkLevel(c.MaxLevel), checkThreads(c.Threads)); err != nil {
		return err
	}
	configuring.Lock()
	install(c, nil)
	configuring.Unlock()
	if machines[c.MaxLevel].Load() != nil { // so a new logger has missed the choice
		logLevel(c.Logger, c.MaxLevel)
	}
	return nil
}
