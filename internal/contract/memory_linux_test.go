package contract

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/testchild"
)

var plans = flag.Int("plans", 1000, "how many the memory test makes, before it makes ten times as many")

func proc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("/proc/self/" + name)
	must(t, err)
	return string(text)
}

// status returns one of the process's sizes, in bytes.
func status(t *testing.T, field string) (bytes int64) {
	t.Helper()
	_, rest, _ := strings.Cut(proc(t, "status"), field+":")
	_, err := fmt.Sscan(rest, &bytes)
	must(t, err)
	return bytes << 10
}

// footprint is the most of each resource that was seen.
type footprint struct {
	residentMiB           int64
	mappings, descriptors int
}

func (f *footprint) look(t *testing.T) {
	t.Helper()
	f.residentMiB = max(f.residentMiB, status(t, "VmRSS")>>20)
	f.mappings = max(f.mappings, strings.Count(proc(t, "maps"), "\n"))
	open, err := os.ReadDir("/proc/self/fd") // last, since the first file opens the runtime's poller
	must(t, err)
	f.descriptors = max(f.descriptors, len(open))
}

// The cache has 32 MiB for 100,000 plans, and as much less as there are fewer.
// Nothing here asks for a collection.
func TestMemoryIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector and emulators take memory of their own")
	}
	if !testchild.In(t) {
		return
	}
	configure(t, func(c *jitgemm.Config) { c.CacheBytes = min(c.CacheBytes, c.CacheBytes*int64(*plans)/100_000) })
	const side, keptOfEach = 48, 20
	a, b, c := filled[float32](side*side*16, 2), filled[float32](side*side, 3), make([]float32, side*side)
	made := 0
	var kept []func() error
	grow := func(count int) (f footprint) {
		for i := range count {
			s := jitgemm.Shape{M: 1 + made%side, N: 1 + made/side%side, K: 1 + made/side/side%side}
			s.LDA = s.K + made/side/side/side
			plan, err := jitgemm.NewPlan[float32](s, 1, 0)
			must(t, err)
			run := func() error {
				clear(c)
				return expect(plan.String(), plan.Run(a, b, c), c[:s.M*s.N], float32(6*s.K))
			}
			must(t, run())
			if made++; i%(count/keptOfEach) == 0 {
				kept = append(kept, run)
			}
			if i%(count/200) == 0 {
				f.look(t)
			}
		}
		for _, run := range kept {
			must(t, run())
		}
		t.Logf("%d plans: at most %+v, %+v", count, f, jitgemm.CacheStats())
		return f
	}

	var start footprint
	start.look(t)
	first, second := grow(*plans), grow(10**plans)
	if second.residentMiB >= 128 || second.mappings > 2000 || second.descriptors > start.descriptors {
		t.Errorf("the process began with %+v, and reached %+v", start, second)
	}
	// The peaks vary with when the collector runs, and each kept plan pins a mapping.
	if second.residentMiB > first.residentMiB*5/4+4 || second.mappings > first.mappings*3/2+2*keptOfEach {
		t.Errorf("ten times as many plans took %+v, after %+v", second, first)
	}
}
