// Package testlevel tells tests which ISA levels to run on.
package testlevel

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
)

const variable = "JITGEMM_TEST_LEVELS"

// Levels returns the levels that JITGEMM_TEST_LEVELS lists, or else all that
// this build can run on the host, in ascending order. The test fails if a listed
// level cannot run, so that an emulator never passes by testing a lower one.
func Levels(tb testing.TB) []kernel.Level {
	tb.Helper()
	runnable, reason := isa.Host().Levels, isa.Host().Reason
	if err := execmem.Available(); err != nil {
		runnable, reason = []kernel.Level{kernel.Portable}, err.Error()
	}
	levels, err := choose(os.Getenv(variable), runnable, reason)
	if err != nil {
		tb.Fatalf("%s: %v", variable, err)
	}
	return levels
}

func choose(list string, runnable []kernel.Level, reason string) ([]kernel.Level, error) {
	var levels []kernel.Level
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		level, err := kernel.ParseLevel(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(runnable, level) {
			return nil, fmt.Errorf("%v cannot run here, only %v: %s", level, runnable, reason)
		}
		levels = append(levels, level)
	}
	if levels == nil {
		return runnable, nil
	}
	slices.Sort(levels)
	return slices.Compact(levels), nil
}
