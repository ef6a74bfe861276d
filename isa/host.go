package isa

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// CPU describes a processor.
type CPU struct {
	Name     string         // the model, or else the architecture
	Features []string       // those present, of the ones that some level needs
	Levels   []kernel.Level // those that it can run, ascending from portable
	Reason   string         // why it can run no higher level
	Caches   kernel.Caches  // with a default for each size that cannot be read
}

// The sizes assumed for caches that cannot be read. They are at the small end
// for 64-bit cores: blocks too small for a cache cost less than blocks too large.
const (
	defaultL1 = 32 << 10
	defaultL2 = 256 << 10
	defaultL3 = 4 << 20
)

var (
	hostOnce sync.Once
	host     CPU
)

// Host returns the processor that this program runs on, which it examines on
// the first call. The result is shared, and must not be changed.
func Host() *CPU {
	hostOnce.Do(func() {
		host = detect(runtime.GOARCH, hostFlags())
		host.Name = cmp.Or(modelName(), runtime.GOARCH)
		host.Caches = withDefaults(cacheSizes())
	})
	return &host
}

// hostFlags returns the features by name. A vector extension counts only if
// the operating system saves its registers, which x/sys/cpu checks.
func hostFlags() map[string]bool {
	return map[string]bool{
		"avx":        cpu.X86.HasAVX,
		"avx2":       cpu.X86.HasAVX2,
		"fma":        cpu.X86.HasFMA,
		"f16c":       cpu.X86.HasF16C,
		"avx512f":    cpu.X86.HasAVX512 && cpu.X86.HasAVX512F,
		"avx512bw":   cpu.X86.HasAVX512BW,
		"avx512dq":   cpu.X86.HasAVX512DQ,
		"avx512vl":   cpu.X86.HasAVX512VL,
		"avx512vnni": cpu.X86.HasAVX512VNNI,
		"fp":         cpu.ARM64.HasFP,
		"asimd":      cpu.ARM64.HasASIMD,
		"asimddp":    cpu.ARM64.HasASIMDDP,
	}
}

// A rung is a level and the features that it needs beyond those of the level below.
type rung struct {
	level kernel.Level
	needs []string
}

// ladder returns an architecture's levels in ascending order.
func ladder(arch string) []rung {
	switch arch {
	case "amd64":
		return []rung{
			{kernel.AVX2, []string{"avx", "avx2", "fma", "f16c"}},
			{kernel.AVX512, []string{"avx512f", "avx512bw", "avx512dq", "avx512vl"}},
			{kernel.AVX512VNNI, []string{"avx512vnni"}},
		}
	case "arm64":
		return []rung{
			{kernel.NEON, []string{"fp", "asimd"}},
			{kernel.NEONDot, []string{"asimddp"}},
		}
	}
	return nil
}

// detect finds the features and levels of a processor from its flags alone.
// Hypervisors and GODEBUG turn flags off one by one, so none implies another.
func detect(arch string, flags map[string]bool) CPU {
	c := CPU{Levels: []kernel.Level{kernel.Portable}}
	for _, r := range ladder(arch) {
		var missing []string
		for _, name := range r.needs {
			if flags[name] {
				c.Features = append(c.Features, name)
			} else {
				missing = append(missing, name)
			}
		}
		switch {
		case c.Reason != "":
		case missing != nil:
			c.Reason = fmt.Sprintf("level %v needs %s, which the CPU lacks or the system has turned off",
				r.level, strings.Join(missing, ", "))
		default:
			c.Levels = append(c.Levels, r.level)
		}
	}
	if c.Reason == "" {
		c.Reason = fmt.Sprintf("%v is the highest level for %s", c.Levels[len(c.Levels)-1], arch)
	}
	return c
}

// withDefaults fills in the sizes that are unknown, and keeps them in ascending order.
func withDefaults(c kernel.Caches) kernel.Caches {
	c.L1 = cmp.Or(c.L1, defaultL1)
	c.L2 = max(cmp.Or(c.L2, defaultL2), c.L1)
	c.L3 = max(cmp.Or(c.L3, defaultL3), c.L2)
	return c
}
