package engine

import (
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func TestVariables(t *testing.T) {
	defaults := Config{MaxLevel: highestLevel(), CacheBytes: 32 << 20}
	on, off, neither := []string{"1", " TRUE ", "On", "yes\n"}, []string{"0", "False", " OFF", "no"}, []string{"2", "y e s", "enabled"}
	for _, c := range []struct {
		name, valid    string
		set            func(*Config)
		same, off, bad []string // spellings of that setting, of the default, and of nothing
	}{
		{"JITGEMM_ISA", "portable, avx2", func(c *Config) { c.MaxLevel = kernel.AVX512VNNI },
			[]string{"avx512vnni", " AVX512VNNI\t", "Avx512Vnni"}, nil, []string{"avx", "avx 2", "3", "avx2,neon"}},
		{"JITGEMM_THREADS", "whole number", func(c *Config) { c.Threads = 12 },
			[]string{"12", " 12 ", "+12", "012"}, []string{"0"}, []string{"-1", "1.5", "two", "1 2", "99999999999999999999"}},
		{"JITGEMM_CACHE_BYTES", "KiB, MiB or GiB", func(c *Config) { c.CacheBytes = 1 << 30 },
			[]string{"1073741824", "1073741824B", "1048576kib", " 1024 MiB ", "1GIB"}, []string{"32MiB"},
			[]string{"-1", "1GB", "1M", "MiB", "1.5GiB", "1,024", "9999999999999GiB"}},
		{"JITGEMM_VERBOSE", "true, on", nil, on, off, neither},
		{"JITGEMM_PERFMAP", "true, on", func(c *Config) { c.PerfMap = true }, on, off, neither},
	} {
		read := func(value string) (Config, error) {
			return fromEnvironment(func(name string) string { return map[string]string{c.name: value}[name] })
		}
		for _, value := range c.same {
			got, err := read(value)
			want := defaults
			if c.set != nil {
				c.set(&want)
			} else {
				want.Logger = got.Logger
			}
			if got != want || got == defaults && c.set == nil || err != nil {
				t.Errorf("%s=%q gives %+v, %v", c.name, value, got, err)
			}
		}
		for _, value := range append(c.off, "", "  ") {
			if got, err := read(value); got != defaults || err != nil {
				t.Errorf("%s=%q gives %+v, %v, want the defaults", c.name, value, got, err)
			}
		}
		for _, value := range c.bad {
			got, err := read(value)
			if got != defaults || err == nil || !strings.Contains(err.Error(), c.name+` is "`+value) || !strings.Contains(err.Error(), c.valid) {
				t.Errorf("%s=%q gives %+v, %v, want the defaults and the valid values", c.name, value, got, err)
			}
		}
	}
}
