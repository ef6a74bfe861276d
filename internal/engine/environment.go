package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strconv"
	"strings"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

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
