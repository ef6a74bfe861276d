package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"strconv"
	"strings"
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

// fromEnvironment reads the variables. One that can't be read keeps its default.
func fromEnvironment(getenv func(string) string) (Config, error) {
	c := Config{MaxLevel: highestLevel(), CacheBytes: defaultCacheBytes}
	var errs []error
	read := func(name, valid string, parse func(text string) bool) {
		if text := strings.ToLower(strings.TrimSpace(getenv(name))); text != "" && !parse(text) {
			errs = append(errs, fmt.Errorf("jitgemm: %s is %q, but must be %s", name, getenv(name), valid))
		}
	}
	read("JITGEMM_ISA", "one of "+kernel.LevelNames(), func(text string) bool {
		level, err := kernel.ParseLevel(text)
		return assign(&c.MaxLevel, level, err == nil)
	})
	read("JITGEMM_THREADS", "a whole number, or 0 to follow GOMAXPROCS", func(text string) bool {
		n, err := strconv.Atoi(text)
		return assign(&c.Threads, n, err == nil && n >= 0)
	})
	read("JITGEMM_CACHE_BYTES", "a whole number of bytes, optionally followed by KiB, MiB or GiB", func(text string) bool {
		n, ok := parseBytes(text)
		return assign(&c.CacheBytes, n, ok)
	})
	const switches = "1, true, on, yes, 0, false, off or no"
	var verbose bool
	read("JITGEMM_VERBOSE", switches, parseSwitch(&verbose))
	read("JITGEMM_PERFMAP", switches, parseSwitch(&c.PerfMap))
	if verbose {
		c.Logger = slog.New(defaultHandler{})
	}
	return c, errors.Join(errs...)
}

func assign[T int | int64 | bool | kernel.Level](dst *T, v T, ok bool) bool {
	if ok {
		*dst = v
	}
	return ok
}

func parseSwitch(dst *bool) func(string) bool {
	return func(text string) bool {
		on := text == "1" || text == "true" || text == "on" || text == "yes"
		return assign(dst, on, on || text == "0" || text == "false" || text == "off" || text == "no")
	}
}

func parseBytes(text string) (int64, bool) {
	number := strings.TrimRight(text, " kmgib")
	shift, known := map[string]int{"": 0, "b": 0, "kib": 10, "mib": 20, "gib": 30}[strings.TrimSpace(text[len(number):])]
	n, err := strconv.ParseInt(number, 10, 64)
	return n << shift, known && err == nil && n >= 0 && n <= math.MaxInt64>>shift
}
