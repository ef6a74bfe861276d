// Package peer loads native GEMM libraries at run time, and times them in C loops.
package peer

// #include "loops.h"
import "C"

import (
	"fmt"
	"time"
	"unsafe"
)

// Product is a row-major C = op(A)·op(B).
type Product struct {
	Wide           bool // float64, not float32
	TransA, TransB bool
	M, N, K        int
	LDA, LDB, LDC  int
}

func (p Product) native() C.product {
	return C.product{
		wide: C.bool(p.Wide), trans_a: C.bool(p.TransA), trans_b: C.bool(p.TransB),
		m: C.int(p.M), n: C.int(p.N), k: C.int(p.K),
		lda: C.int(p.LDA), ldb: C.int(p.LDB), ldc: C.int(p.LDC),
	}
}

func nativeList(products ...Product) []C.product {
	list := make([]C.product, len(products))
	for i, p := range products {
		list[i] = p.native()
	}
	return list
}

// Operands points at the first element of each matrix.
type Operands struct{ A, B, C unsafe.Pointer }

// Loop makes a call reps times, and returns how long that took.
type Loop func(reps int) time.Duration

// Entry is one way to call a library.
type Entry struct {
	Name string
	Loop Loop
}

// Library is a loaded peer. It stays loaded until the process ends.
type Library struct {
	Name, Version string
	Serial        bool // it never uses more than the calling thread

	threads int
	cblas   *object // where Routine finds its entries, or nil
	// takes reports whether oneCall can compute a product.
	takes   func(Product) bool
	oneCall func(list []C.product, o Operands, reps C.long)
	// prepare builds a kernel ahead of the calls, or gives nil.
	prepare func(Product) kernel
	// preparedName labels prepare's kernels where they race beside oneCall.
	// If it is empty they always win, and race in its place.
	preparedName string
	// batch, unless nil, is prepare for a batch.
	batch func(Batch) kernel
}

type kernel func(o Operands, reps C.long)

// Names lists the peers.
var Names = []string{"OpenBLAS", "BLIS", "MKL", "oneDNN", "LIBXSMM"}

// Load opens the named peer, from prefix/lib or, with no prefix, from the
// system's directories. All peers in a process must have the same thread count.
func Load(name, prefix string, threads int) (*Library, error) {
	bind, ok := binders[name]
	if !ok {
		return nil, fmt.Errorf("unknown peer %q", name)
	}
	if err := configure(threads); err != nil {
		return nil, err
	}
	lib := &Library{
		Name: name, threads: threads,
		takes:   func(Product) bool { return true },
		prepare: func(Product) kernel { return nil },
	}
	if err := bind(lib, prefix); err != nil {
		return nil, err
	}
	return lib, nil
}

// OneCall returns a loop over the entry that takes the shape with each call, or
// nil if the library can't compute all the products. It runs them in order.
func (l *Library) OneCall(o Operands, products ...Product) Loop {
	for _, p := range products {
		if !l.takes(p) {
			return nil
		}
	}
	list := nativeList(products...)
	return l.timed(func(reps C.long) { l.oneCall(list, o, reps) })
}

// Prepared returns a loop over a kernel built now, or nil if the library has none for p.
func (l *Library) Prepared(o Operands, p Product) Loop {
	var k kernel
	l.call(func() { k = l.prepare(p) })
	if k == nil {
		return nil
	}
	return l.timed(func(reps C.long) { k(o, reps) })
}

// Entries returns every call that may be the library's fastest for a known shape.
func (l *Library) Entries(o Operands, p Product) []Entry {
	var entries []Entry
	if loop := l.Prepared(o, p); loop != nil {
		if l.preparedName == "" {
			return []Entry{{l.Name, loop}}
		}
		entries = append(entries, Entry{l.preparedName, loop})
	}
	if loop := l.OneCall(o, p); loop != nil {
		entries = append(entries, Entry{l.Name, loop})
	}
	return entries
}

func (l *Library) timed(run func(reps C.long)) Loop {
	return func(reps int) (elapsed time.Duration) {
		l.call(func() {
			start := time.Now()
			run(C.long(reps))
			elapsed = time.Since(start)
		})
		return elapsed
	}
}
