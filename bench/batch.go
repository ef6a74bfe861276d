package main

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
	"github.com/jitgemm/jitgemm/ref"
)

// A batch is count dense products, one after another in memory.
type batch struct {
	shape
	count  int
	reduce bool // they are summed into one C
}

var (
	peerBatches = []batch{
		{shape: shape{wide: true, m: 9, n: 9, k: 9}, count: 10_000},
		{shape: shape{m: 4, n: 4, k: 4}, count: 10_000},
		{shape: shape{m: 32, n: 32, k: 32}, count: 64, reduce: true},
		{shape: shape{transB: true, m: 128, n: 128, k: 64}, count: 12},
		{shape: shape{m: 128, n: 64, k: 128}, count: 12},
	}
	threadBatches = []batch{
		{shape: shape{m: 32, n: 32, k: 32}, count: 1000},
		{shape: shape{wide: true, m: 9, n: 9, k: 9}, count: 4000},
		{shape: shape{m: 128, n: 64, k: 128}, count: 48},
		{shape: shape{m: 32, n: 32, k: 32}, count: 1024, reduce: true},
	}
)

func (b batch) String() string {
	if b.reduce {
		return fmt.Sprintf("sum of %d × %v", b.count, b.shape)
	}
	return fmt.Sprintf("%d × %v", b.count, b.shape)
}

func (b batch) flops() float64 { return float64(b.count) * b.shape.flops() }

// operands returns buffers for all the matrices: those of a product with count times the rows, and of one with the columns.
func (b batch) operands() operands {
	tall, wide := b.shape, b.shape
	tall.m, wide.n = b.m*b.count, b.n*b.count
	return newOperands(tall, wide)
}

// runBatch races batches against the peers on one thread, and then one thread against several.
func runBatch(flags *flag.FlagSet, args []string) error {
	names := []string{"oneDNN", "LIBXSMM"}
	f, each, threads := newField(flags, names, names...), batch{count: 1000}, runtime.GOMAXPROCS(0)
	r := race{}
	flags.DurationVar(&r.budget, "time", time.Second, "the time for the rounds of each batch")
	countVar(flags, &threads, "threads", "the `number` of threads to compare with one; 1 leaves that race out")
	countVar(flags, &each.count, "count", "the `number` of products in the batch of each shape given")
	flags.BoolVar(&each.reduce, "reduce", false, "sum the products of each shape given")
	shapes, err := parseShapeArgs(flags, args, "")
	if err != nil {
		return err
	}
	againstPeers, onThreads := peerBatches, threadBatches
	if len(shapes) > 0 {
		againstPeers = nil
		for _, each.shape = range shapes {
			if max(each.m*each.n, each.m*each.k, each.k*each.n) > maxElements/each.count {
				return fmt.Errorf("%v: an operand may have at most %d elements", each, maxElements)
			}
			againstPeers = append(againstPeers, each)
		}
		onThreads = againstPeers
	}
	if err := f.load(); err != nil {
		return err
	}

	err = r.batches(againstPeers, func(o operands, b batch) ([]contestant, error) {
		ours, err := o.batch(b, 1)
		all := []contestant{ours}
		for _, lib := range f.peers {
			if loop := lib.Batched(o.pointers(), peer.Batch{Product: b.forPeer(), Count: b.count, Reduce: b.reduce}); loop != nil {
				all = append(all, fromPeer(lib.Name, b.flops(), loop))
			}
		}
		return all, err
	})
	if err != nil || threads == 1 {
		return err
	}
	r.parallel = true
	return r.batches(onThreads, func(o operands, b batch) (all []contestant, err error) {
		for _, n := range []int{threads, 1} {
			c, err := o.batch(b, n)
			if err != nil {
				return nil, err
			}
			c.name = fmt.Sprint("threads: ", n)
			all = append(all, c)
		}
		return all, nil
	})
}

// batches checks and races the contestants for each batch, and prints the table.
func (r race) batches(list []batch, contestants func(operands, batch) ([]contestant, error)) error {
	results := make([]result, len(list))
	for i, b := range list {
		o := b.operands()
		all, err := contestants(o, b)
		if err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
		entrants, names := make([]entrant, len(all)), make([]string, len(all))
		for j, c := range all {
			entrants[j].contestant, names[j] = c, c.name
			if err := o.verifyBatch(b, func() (err error) {
				entrants[j].once, err = c.run(1)
				return err
			}); err != nil {
				return fmt.Errorf("%s on %v: %w", c.name, b, err)
			}
		}
		runtime.GC() // now, rather than in someone's turn
		measured, err := r.run(entrants...)
		if err != nil {
			return err
		}
		results[i] = newResult(b.String(), names, measured)
	}
	printResults("GFLOP/s", results)
	return nil
}

// items returns the matrices of each product of a batch.
func (m *matrices[T]) items(b batch) (as, bs, cs [][]T) {
	cut := func(data []T, n int) [][]T { return slices.Collect(slices.Chunk(data[:b.count*n], n)) }
	return cut(m.a, b.m*b.k), cut(m.b, b.k*b.n), cut(m.c, b.m*b.n)
}

// batch is RunStrided or RunReduce, on a plan made now.
func (m *matrices[T]) batch(b batch, threads int) (contestant, error) {
	plan, err := jitgemm.NewPlan[T](b.forJitgemm(), 1, 0, jitgemm.Threads(threads))
	call := func() error { return plan.RunStrided(b.count, m.a, b.m*b.k, m.b, b.k*b.n, m.c, b.m*b.n) }
	if b.reduce {
		as, bs, _ := m.items(b)
		call = func() error { return plan.RunReduce(as, bs, m.c) }
	}
	return contestant{ourName, b.flops(), func(reps int) (time.Duration, error) {
		start := time.Now()
		for range reps {
			if err := call(); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}}, err
}

// verifyBatch clears C, calls run, and compares each element with a plain sum, which is exact.
func (m *matrices[T]) verifyBatch(b batch, run func() error) error {
	clear(m.c)
	if err := run(); err != nil {
		return err
	}
	as, bs, _ := m.items(b)
	want, shape := make([]T, len(m.c)), ref.Shape{M: b.m, N: b.n, K: b.k, TransA: b.transA, TransB: b.transB}
	for i := range b.count {
		at := i * b.m * b.n
		if b.reduce {
			at = 0
		}
		ref.Gemm(shape, T(1), as[i], bs[i], 1, want[at:])
	}
	if !slices.Equal(m.c, want) {
		return errors.New("the result is wrong")
	}
	return nil
}
