package cache

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"weak"
)

// key has the 64 bytes of a typical signature. Its value is its first word.
type key [8]uint64

type testCache = Cache[key, uint64]

// hash is weak on purpose, so that keys collide, and it is 0 for the zero key.
func (k *key) hash() uint64 { return k[0] / 3 }

func get(c *testCache, n uint64) *uint64 {
	k := key{n}
	return c.Get(k.hash(), &k)
}

func loadWith(c *testCache, n uint64, build func() (*uint64, int, error)) (*uint64, error) {
	k := key{n}
	return c.Load(k.hash(), &k, build)
}

func load(t testing.TB, c *testCache, n uint64, bytes int) *uint64 {
	v, err := loadWith(c, n, func() (*uint64, int, error) { return new(n), bytes, nil })
	if err != nil || *v != n {
		t.Errorf("Load(%d) = %v, %v", n, v, err)
	}
	return v
}

func TestHitsAndMisses(t *testing.T) {
	const n = 1000
	c := New[key, uint64](1 << 20)
	for i := range uint64(n) {
		if get(c, i) != nil {
			t.Fatalf("found %d before it was loaded", i)
		}
		if v := load(t, c, i, 10); get(c, i) != v || load(t, c, i, 10) != v {
			t.Fatalf("%d was not kept", i)
		}
	}
	if s := c.Stats(); s != (Stats{Entries: n, Bytes: s.Bytes, Hits: 2 * n, Misses: n}) {
		t.Errorf("got %+v", s)
	}
}

// Hot keys are compared by their bits first, which must agree with ==.
func TestHotKeysCompareByValue(t *testing.T) {
	type wide struct {
		name  string
		words [9]uint64
	}
	c, k := New[wide, int](1<<20), wide{name: "name"}
	v, _ := c.Load(0, &k, func() (*int, int, error) { return new(1), 8, nil })
	if c.Get(0, &k) != v || c.Get(0, &wide{name: strings.Clone(k.name)}) != v {
		t.Error("an equal key missed")
	}
	for i := range k.words {
		other := k
		if other.words[i] = 1 << 63; c.Get(0, &other) != nil {
			t.Errorf("a key that differs in word %d hit", i)
		}
	}
}

func TestHitsDoNotAllocate(t *testing.T) {
	c := New[key, uint64](1 << 20)
	load(t, c, 1, 0)
	if n := testing.AllocsPerRun(100, func() { get(c, 1); get(c, 2); load(t, c, 1, 0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSecondChance(t *testing.T) {
	c := New[key, uint64](35_000)
	for i := range uint64(3) {
		load(t, c, i, 10_000)
	}
	for i := uint64(3); i < 100; i++ {
		if get(c, 0) == nil {
			t.Fatalf("the hot key was evicted before %d", i)
		}
		load(t, c, i, 10_000)
	}
	if s := c.Stats(); s.Entries != 3 || s.Evictions != 97 || get(c, 98) == nil || get(c, 99) == nil {
		t.Errorf("the newest keys were not kept: %+v", s)
	}
}

// A tombstone has a zero hash and key, and must not hide the entry that has them too.
func TestZeroKeyBehindTombstone(t *testing.T) {
	c := New[key, uint64](1 << 20)
	load(t, c, 1, 10_000)
	load(t, c, 0, 0)
	c.Resize(5000)
	if get(c, 1) != nil || get(c, 0) == nil {
		t.Errorf("want key 0 alone, got %+v", c.Stats())
	}
}

func TestOversizedValueIsNotKept(t *testing.T) {
	c := New[key, uint64](1000)
	load(t, c, 1, 1)
	load(t, c, 2, 1000)
	load(t, c, 3, math.MaxInt)
	if s := c.Stats(); s.Entries != 1 || get(c, 1) == nil {
		t.Errorf("want key 1 alone, got %+v", s)
	}
}

func TestResizeDropsReferences(t *testing.T) {
	type value [64]byte
	c := New[int, value](1 << 20)
	v, _ := c.Load(0, new(0), func() (*value, int, error) { return new(value), 64, nil })
	w := weak.Make(v)
	c.Resize(-1)
	runtime.GC()
	if s := c.Stats(); w.Value() != nil || s.Entries != 0 || s.Bytes != 0 {
		t.Errorf("the value is still held: %+v", s)
	}
}

func TestBoundCoversOverhead(t *testing.T) {
	const bound = 1 << 20
	live := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	c := New[key, uint64](8 * bound)
	before := live()
	for i := range uint64(30_000) {
		load(t, c, i, 8)
	}
	c.Resize(bound)
	if held, s := live()-before, c.Stats(); held > bound || s.Bytes > bound || s.Bytes < bound*9/10 {
		t.Errorf("%d bytes of heap under a bound of %d: %+v", held, bound, s)
	}
}

// Whichever way the first build ends, those waiting for it are released.
func TestConcurrentMissesShareOneBuild(t *testing.T) {
	errBuild := errors.New("build failed")
	for name, c := range map[string]struct {
		end     func() error
		builds  int
		wantErr error
	}{
		"value":  {func() error { return nil }, 1, nil},
		"error":  {func() error { return errBuild }, 1, errBuild},
		"panic":  {func() error { panic(errBuild) }, 2, nil},
		"goexit": {func() error { runtime.Goexit(); return nil }, 2, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			cache, release, builds := New[key, uint64](1<<20), make(chan struct{}), 0
			go func() {
				defer func() {
					if panicked := recover() != nil; panicked != (name == "panic") {
						t.Errorf("%s: panicked = %v", name, panicked)
					}
				}()
				_, _ = loadWith(cache, 1, func() (*uint64, int, error) {
					builds++
					<-release
					return new(uint64(1)), 8, c.end()
				})
			}()
			synctest.Wait()
			for range 10 {
				go func() {
					v, err := loadWith(cache, 1, func() (*uint64, int, error) { builds++; return new(uint64(1)), 8, nil })
					if !errors.Is(err, c.wantErr) || (err == nil && *v != 1) {
						t.Errorf("%s: a waiter got %v, %v", name, v, err)
					}
				}()
			}
			load(t, cache, 2, 8) // other keys do not wait
			synctest.Wait()
			close(release)
			synctest.Wait()
			if kept := get(cache, 1) != nil; builds != c.builds || kept != (c.wantErr == nil) {
				t.Errorf("%s: %d builds, want %d; kept = %v", name, builds, c.builds, kept)
			}
		})
	}
}

func TestBuildMayReuseTheKeyVariable(t *testing.T) {
	c, k := New[key, uint64](1<<20), key{1}
	_, _ = c.Load(k.hash(), &k, func() (*uint64, int, error) {
		k[0] = 2
		return new(uint64(1)), 8, nil
	})
	load(t, c, 2, 8)
	if get(c, 1) == nil || len(c.flights) != 0 {
		t.Errorf("the value was not kept under its key, or %d builds never ended", len(c.flights))
	}
}

func TestChurn(t *testing.T) {
	const workers, loads, bound = 8, 5000, 20_000
	c := New[key, uint64](bound)
	var group sync.WaitGroup
	for w := range uint64(workers) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(w, 0))
			for i := range loads {
				load(t, c, random.Uint64N(200), random.IntN(500))
				if i%500 == 0 {
					c.Resize(random.Int64N(bound))
				}
			}
		})
	}
	group.Wait()
	if s := c.Stats(); s.Hits+s.Misses != workers*loads || s.Bytes > bound || s.Evictions == 0 {
		t.Errorf("after %d loads: %+v", workers*loads, s)
	}
}

func BenchmarkGet(b *testing.B) {
	c := New[key, uint64](1 << 20)
	load(b, c, 1, 0)
	b.RunParallel(func(pb *testing.PB) {
		var k key
		for pb.Next() {
			k[0] = 1 // callers build their key just before they look it up
			c.Get(k.hash(), &k)
		}
	})
}
