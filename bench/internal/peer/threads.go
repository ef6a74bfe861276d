package peer

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// configure sets the variables that the peers read when they start.
func configure(threads int) error {
	count, layer := strconv.Itoa(threads), "intel"
	if threads == 1 {
		layer = "sequential"
	}
	return errors.Join(
		// These would override OpenBLAS's own choice of kernels and blocks.
		os.Unsetenv("OPENBLAS_CORETYPE"),
		os.Unsetenv("OPENBLAS_L2_SIZE"),

		os.Setenv("OPENBLAS_NUM_THREADS", count),
		os.Setenv("BLIS_NUM_THREADS", count),
		os.Setenv("MKL_NUM_THREADS", count),
		os.Setenv("OMP_NUM_THREADS", count),
		os.Setenv("MKL_THREADING_LAYER", layer),

		// Idle workers spin for about 2 ms (2²² cycles), not up to 200: they stay
		// awake from call to call, and are soon out of the next contestant's way.
		os.Setenv("OPENBLAS_THREAD_TIMEOUT", "22"),
		os.Setenv("KMP_BLOCKTIME", "2"),
	)
}

// callerThread runs functions on one fixed thread. OpenMP starts a team for
// each thread that calls it, so a wandering goroutine would collect several.
var callerThread = sync.OnceValue(func() chan<- func() {
	work := make(chan func())
	go func() {
		runtime.LockOSThread()
		for f := range work {
			f()
		}
	}()
	return work
})

// call runs f, which enters the library.
func (l *Library) call(f func()) {
	if l.threads == 1 {
		f()
		return
	}
	done := make(chan struct{})
	callerThread() <- func() { f(); close(done) }
	<-done
}

// BusyThreads measures how many threads share a large product: the process's
// CPU time over the calling thread's. The rest of the process must be idle.
func (l *Library) BusyThreads() (busy float64, err error) {
	// Large enough for every peer to use threads, and to span many scheduler ticks.
	const n, reps = 768, 4
	matrix := func() unsafe.Pointer { return unsafe.Pointer(&make([]float32, n*n)[0]) }
	o := Operands{matrix(), matrix(), matrix()}
	p := Product{M: n, N: n, K: n, LDA: n, LDB: n, LDC: n}
	runtime.GC()
	clock := func(id int32) time.Duration {
		var t unix.Timespec
		err = errors.Join(err, unix.ClockGettime(id, &t))
		return time.Duration(t.Nano())
	}
	l.call(func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		all, own := clock(unix.CLOCK_PROCESS_CPUTIME_ID), clock(unix.CLOCK_THREAD_CPUTIME_ID)
		l.oneCall(nativeList(p), o, reps)
		busy = float64(clock(unix.CLOCK_PROCESS_CPUTIME_ID)-all) / float64(clock(unix.CLOCK_THREAD_CPUTIME_ID)-own)
	})
	return busy, err
}
