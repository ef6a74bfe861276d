// Package workers is the process's one pool of goroutines that help callers.
//
// A caller works through its own tasks, and waits only for those that a worker
// has begun, so it makes progress however busy the pool is.
package workers

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"
)

// Job is work in numbered tasks that may run at the same time.
type Job interface {
	Do(task int)
}

const (
	// spinTime is how long a thread looks for more work before it sleeps. Waking
	// one takes about as long, and products often come back to back.
	spinTime = 100 * time.Microsecond
	// idleTime is how long a worker sleeps before it exits.
	idleTime = 2 * time.Second
	// maxWorkers bounds the pool, and the invitations waiting for it.
	maxWorkers = 1024
)

var (
	busy    atomic.Int32 // threads in teams, callers included
	started atomic.Int32 // workers
	spare   atomic.Int32 // workers without a run, less the invitations not yet taken

	invitations = sync.OnceValue(func() chan *run { return make(chan *run, maxWorkers) })
)

// Team is a caller and the workers that it may use.
type Team struct {
	size int
}

// Recruit returns a team of at most n threads, and of no more than there are
// processors that other teams have left free. Dismiss must follow.
func Recruit(n int) Team {
	if n > 1 {
		n = min(n, runtime.GOMAXPROCS(0)-int(busy.Load()))
	}
	n = min(max(n, 1), maxWorkers)
	busy.Add(int32(n))
	return Team{size: n}
}

// Size returns the number of threads, the caller included.
func (t Team) Size() int { return t.size }

// Dismiss frees the team's processors for others.
func (t Team) Dismiss() { busy.Add(-int32(t.size)) }

// Run does the tasks of a job, and returns when all are done.
func (t Team) Run(job Job, tasks int) {
	r := runs.Get().(*run)
	helpers := int32(min(t.size, tasks) - 1)
	r.job, r.tasks = job, int64(tasks)
	r.next.Store(0)
	r.members.Store(helpers + 1)
	r.seats.Store(helpers)
	for range helpers {
		invite(r)
	}
	r.work()
	if empty := r.seats.Swap(0); r.members.Add(-empty-1) > 0 {
		spinUntil(func() bool { return len(r.done) > 0 })
		<-r.done
	}
	r.job = nil
	runs.Put(r)
}

// run is one job under way. An invitation may be taken up late, when the run is
// over or serves another job, so only a seat lets a worker in.
type run struct {
	job     Job
	tasks   int64
	next    atomic.Int64
	seats   atomic.Int32  // not yet taken
	members atomic.Int32  // the caller and the seats, until each is done or given up
	done    chan struct{} // from the last member, if that is a worker
}

var runs = sync.Pool{New: func() any { return &run{done: make(chan struct{}, 1)} }}

func (r *run) work() {
	for task := r.next.Add(1) - 1; task < r.tasks; task = r.next.Add(1) - 1 {
		r.job.Do(int(task))
	}
}

// help works on r, if it has a seat left.
func (r *run) help() {
	for n := r.seats.Load(); n > 0; n = r.seats.Load() {
		if r.seats.CompareAndSwap(n, n-1) {
			r.work()
			if r.members.Add(-1) == 0 {
				r.done <- struct{}{}
			}
			return
		}
	}
}

// invite offers r to one worker, starting one if all are taken and the teams
// have room for more.
func invite(r *run) {
	select {
	case invitations() <- r:
	default:
		return
	}
	if spare.Add(-1) < 0 && started.Load() < min(busy.Load()-1, maxWorkers) {
		started.Add(1)
		spare.Add(1)
		go worker()
	}
}

func worker() {
	queue, idle := invitations(), time.NewTimer(idleTime)
	for {
		// Profile labels come from the goroutine that started this one, or from a job.
		pprof.SetGoroutineLabels(context.Background())
		spinUntil(func() bool { return len(queue) > 0 })
		idle.Reset(idleTime)
		select {
		case r := <-queue:
			r.help()
			spare.Add(1)
		case <-idle.C:
			if n := spare.Load(); n > 0 && spare.CompareAndSwap(n, n-1) {
				started.Add(-1)
				return
			}
		}
	}
}

// spinUntil waits for ready, but for no longer than spinTime. It lets other
// goroutines have the processor meanwhile.
func spinUntil(ready func() bool) {
	const looks = 1000 // between readings of the clock
	if ready() {
		return
	}
	for start := time.Now(); time.Since(start) < spinTime; runtime.Gosched() {
		for range looks {
			if ready() {
				return
			}
		}
	}
}
