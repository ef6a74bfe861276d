package workers

import (
	"bytes"
	"context"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const processors = 4

func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(processors)
	m.Run()
}

type jobFunc func(task int)

func (f jobFunc) Do(task int) { f(task) }

// meeting returns a job of n tasks, none of which goes on until all have begun.
func meeting(n int, then func()) Job {
	var arrived sync.WaitGroup
	arrived.Add(n)
	return jobFunc(func(int) {
		arrived.Done()
		arrived.Wait()
		then()
	})
}

// eventually waits for what happens in the background.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for tries := 0; !done(); tries++ {
		if tries == 6000 {
			t.Fatal("gave up waiting until", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestEachTaskRunsOnce(t *testing.T) {
	var callers sync.WaitGroup
	for caller := range 3 {
		callers.Go(func() {
			for round := range 1000 {
				done := make([]int, 1+round%17) // not atomic, so that the race detector checks that Run waits
				team := Recruit(1 + (caller+round)%5)
				team.Run(jobFunc(func(task int) { runtime.Gosched(); done[task]++ }), len(done))
				team.Dismiss()
				for task, n := range done {
					if n != 1 {
						t.Errorf("task %d of %d ran %d times", task, len(done), n)
					}
				}
			}
		})
	}
	callers.Wait()
	if busy.Load() != 0 || started.Load() > 3*processors {
		t.Errorf("%d threads are busy, and %d workers exist", busy.Load(), started.Load())
	}
}

func TestTeamsShareTheProcessors(t *testing.T) {
	for _, want := range []int{3, 1, 1} {
		team := Recruit(3)
		defer team.Dismiss()
		if team.Size() != want {
			t.Errorf("got a team of %d, want %d", team.Size(), want)
		}
	}
}

func TestCallerNeedsNoWorker(t *testing.T) {
	held, release := make(chan struct{}), make(chan struct{})
	team := Recruit(processors)
	defer team.Dismiss()
	var holder sync.WaitGroup
	holder.Go(func() { team.Run(meeting(processors, func() { held <- struct{}{}; <-release }), processors) })
	for range processors {
		<-held
	}
	// More runs than there is room for invitations, each to workers that can't come.
	var done atomic.Int64
	for range 2 * maxWorkers {
		team.Run(jobFunc(func(int) { done.Add(1) }), processors)
	}
	close(release)
	holder.Wait()
	if want := int64(2 * maxWorkers * processors); done.Load() != want {
		t.Errorf("%d tasks ran, want %d", done.Load(), want)
	}
}

func TestIdleWorkersExitAndNewOnesKeepNoLabels(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for idleTime")
	}
	stacks := func() string {
		var text bytes.Buffer
		if err := pprof.Lookup("goroutine").WriteTo(&text, 1); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	eventually(t, "the workers exit", func() bool { return started.Load() == 0 && !strings.Contains(stacks(), "workers.worker") })

	team := Recruit(processors)
	defer team.Dismiss()
	labelled := pprof.WithLabels(context.Background(), pprof.Labels("tenant", "first"))
	pprof.Do(labelled, pprof.Labels(), func(context.Context) { team.Run(meeting(processors, func() {}), processors) })
	pprof.SetGoroutineLabels(context.Background())
	if text := stacks(); !strings.Contains(text, "workers.worker") || strings.Contains(text, "tenant") {
		t.Errorf("want workers without labels:\n%s", text)
	}
}
