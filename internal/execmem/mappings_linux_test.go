//go:build (amd64 || arm64) && !jitgemm_nojit

package execmem

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/jitgemm/jitgemm/internal/testchild"
)

// mappings counts this process's mappings of code files by their permissions.
// It fails the test if any mapping at all is both writable and executable.
func mappings(t *testing.T) map[string]int {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for line := range strings.Lines(string(maps)) {
		permissions := strings.Fields(line)[1]
		if strings.Contains(permissions, "wx") {
			t.Errorf("writable and executable: %s", line)
		}
		if strings.Contains(line, "memfd:jitgemm") {
			counts[permissions]++
		}
	}
	return counts
}

func descriptors(t *testing.T) int {
	t.Helper()
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Fatal(err)
	}
	return len(open)
}

func TestChunksAreReleased(t *testing.T) {
	const chunks, perChunk = 20, 8
	before := descriptors(t)
	var funcs []*Func
	for i := range chunks*perChunk + 1 {
		funcs = append(funcs, install(t, storeConstant(i, chunkBytes/perChunk)))
	}
	if m := mappings(t); m["r-xs"] < chunks || m["rw-s"] > 1 || descriptors(t) != before {
		t.Errorf("mappings %v, and %d descriptors after %d", m, descriptors(t), before)
	}
	kept := funcs[50]
	// Cleanups run in the background. Only the kept and the current chunk may stay.
	for tries := 0; mappings(t)["r-xs"] > 2; tries++ {
		if tries == 1000 {
			t.Fatalf("unreachable chunks are still mapped: %v", mappings(t))
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	expectConstant(t, kept, 50)
}

func TestDeadChunksAreReleasedThoughTheHeapIsIdle(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	code := storeConstant(1, chunkBytes)
	for range fewChunks + 1 {
		install(t, code)
	}
	for tries := 0; mappings(t)["r-xs"] > fewChunks/2; tries++ {
		if tries == 1000 {
			t.Fatalf("unreachable chunks are still mapped: %v", mappings(t))
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// withoutDescriptors runs f in a process that can open nothing.
func withoutDescriptors(t *testing.T, f func()) {
	t.Helper()
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	set := func(n uint64) {
		if err := unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: n, Max: limit.Max}); err != nil {
			t.Fatal(err)
		}
	}
	descriptors(t) // the runtime opens its poller on the first use of a file
	set(0)
	defer set(limit.Cur)
	f()
}

// fillChunks installs and runs a few chunks of code.
func fillChunks(t *testing.T) []*Func {
	t.Helper()
	var funcs []*Func
	for i := range 40 {
		funcs = append(funcs, install(t, storeConstant(i, 200*i)))
	}
	for i, f := range funcs {
		expectConstant(t, f, i)
	}
	return funcs
}

func TestUnderMDWE(t *testing.T) {
	if testchild.In(t) {
		testchild.DenyWriteExecute(t)
		fillChunks(t)
	}
}

func TestWithoutDescriptors(t *testing.T) {
	if !testchild.In(t) {
		return
	}
	var funcs []*Func
	withoutDescriptors(t, func() { funcs = fillChunks(t) })
	if m := mappings(t); len(m) != 0 {
		t.Errorf("the chunks are not paged: %v", m)
	}
	runtime.KeepAlive(funcs)
}

func TestRefusalIsExplainedAndPasses(t *testing.T) {
	if !testchild.In(t) {
		return
	}
	testchild.DenyWriteExecute(t)
	withoutDescriptors(t, func() {
		if err := Available(); !errors.Is(err, unix.EMFILE) || !errors.Is(err, unix.EACCES) {
			t.Errorf("got %v, want both causes", err)
		}
	})
	fillChunks(t)
}
