package engine

import (
	"math"
	"sync"

	"github.com/jitgemm/jitgemm/internal/workers"
)

// limit returns how many threads to ask for, given a call's limit and the most
// that have enough to do. Under a limit of 0, Recruit follows GOMAXPROCS.
func limit(threads, useful int) int {
	if threads == 0 {
		threads = math.MaxInt
	}
	return min(threads, useful)
}

// jobOf is a pointer to work that comes in tasks.
type jobOf[W any] interface {
	*W
	workers.Job
}

// share has a team do the tasks of some work. They see a copy from the pool,
// which serves W alone, so the caller's own can stay on its stack.
func share[W any, P jobOf[W]](team workers.Team, pool *sync.Pool, work *W, tasks int) {
	shared, ok := pool.Get().(*W)
	if !ok {
		shared = new(W)
	}
	*shared = *work
	team.Run(P(shared), tasks)
	*shared = *new(W)
	pool.Put(shared)
}

// divisible is a pointer to work that can be cut into any number of independent parts.
type divisible[W any] interface {
	*W
	do(part, parts int)
}

// division is divisible work with a task for each part.
type division[W any, P divisible[W]] struct {
	work  W
	parts int
}

// Do does one part.
func (d *division[W, P]) Do(part int) { P(&d.work).do(part, d.parts) }

// divide gives a part of some work to each of the threads that is free.
func divide[W any, P divisible[W]](threads int, pool *sync.Pool, work W) {
	team := workers.Recruit(threads)
	defer team.Dismiss()
	share(team, pool, &division[W, P]{work, team.Size()}, team.Size())
}
