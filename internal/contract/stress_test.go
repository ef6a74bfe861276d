package contract

import (
	"flag"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"testing"
	"time"

	"github.com/jitgemm/jitgemm"
)

var (
	rounds = flag.Int("rounds", 4, "how often each caller of the stress test takes every path")
	seed   = flag.Uint64("seed", 1, "of the stress test")
)

func TestStress(t *testing.T) {
	const callers = 8
	configure(t, func(c *jitgemm.Config) { c.CacheBytes = 48 << 10 })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	must(t, pprof.StartCPUProfile(io.Discard))
	defer pprof.StopCPUProfile()
	must(t, trace.Start(io.Discard))
	defer trace.Stop()

	var working, upsetting sync.WaitGroup
	done, before := make(chan struct{}), jitgemm.CacheStats()
	upsetting.Go(func() { upset(t, done) })
	for caller := range uint64(callers) {
		working.Go(func() {
			// Callers go in pairs through the same shapes, and so meet in the cache.
			random := rand.New(rand.NewPCG(*seed, caller/2))
			for round := 0; round < *rounds && !t.Failed(); round++ {
				if err := everyPath(random, pick(random, []int{6, 20, 40})); err != nil {
					t.Error(err)
				}
				if err := pick(random, paths).run(random, 130, 140, 150); err != nil { // enough for workers
					t.Error(err)
				}
			}
		})
	}
	working.Wait()
	close(done)
	upsetting.Wait()
	after := jitgemm.CacheStats()
	if t.Logf("%+v", after); after.Evictions == before.Evictions {
		t.Error("nothing was evicted")
	}
}

// upset collects, and changes the processors and the settings, until done.
func upset(t *testing.T, done <-chan struct{}) {
	random := rand.New(rand.NewPCG(*seed, 1000))
	for {
		runtime.GC()
		runtime.GOMAXPROCS(1 + random.IntN(16))
		config, _ := jitgemm.CurrentConfig() // Configure has cleared any error
		config.CacheBytes, config.Threads = pick(random, []int64{0, 16 << 10, 256 << 10}), random.IntN(5)
		config.ProfileLabels = random.IntN(2) == 0
		if err := jitgemm.Configure(config); err != nil {
			t.Error(err)
		}
		select {
		case <-done:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}
