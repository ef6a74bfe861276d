package engine

import (
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
)

// machines holds the host as it is seen under each highest level.
var machines [kernel.NumLevels]atomic.Pointer[kernel.Machine]

func highestLevel() kernel.Level { return slices.Max(isa.Host().Levels) }

// machineUpTo returns the host, at the level that ChooseLevel gives.
func machineUpTo(limit kernel.Level) *kernel.Machine {
	if m := machines[limit].Load(); m != nil {
		return m
	}
	return detectMachine(limit)
}

func detectMachine(limit kernel.Level) *kernel.Machine {
	level, _ := ChooseLevel(limit)
	first := machines[level].CompareAndSwap(nil, &kernel.Machine{Target: isa.Describe(level), Caches: isa.Host().Caches})
	if level != limit { // one machine for each level, so that they share schedules
		first = machines[limit].CompareAndSwap(nil, machines[level].Load())
	}
	if first {
		logLevel(currentState().Logger, limit)
	}
	return machines[limit].Load()
}

func logLevel(log *slog.Logger, limit kernel.Level) {
	if log != nil {
		level, why := ChooseLevel(limit)
		log.Info("jitgemm: chose a level", "limit", limit, "isa", level, "why", why)
	}
}

// ChooseLevel returns the best level that the host can run within a limit, and
// why it is no higher. A level of another architecture limits nothing.
func ChooseLevel(limit kernel.Level) (level kernel.Level, why string) {
	host := isa.Host()
	level, why = highestLevel(), host.Reason
	if limit < level && slices.Contains(host.Levels, limit) {
		level, why = limit, fmt.Sprintf("the highest level allowed is %v", limit)
	}
	if level == kernel.Portable {
		return level, why // without touching executable memory
	}
	if err := execmem.Available(); err != nil {
		return kernel.Portable, err.Error()
	}
	return level, why
}
