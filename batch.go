package jitgemm

import (
	"fmt"

	"github.com/jitgemm/jitgemm/internal/engine"
)

// RunBatch computes the product of as[i] and bs[i] into cs[i] for every i, each
// with the bits that Run gives. The lists must have one length.
//
// It checks each item as Run does, before it writes any. It does not check one
// item against another: the caller must see that no C shares an element with
// another item's matrices.
func (p *MulPlan[A, B, C]) RunBatch(as [][]A, bs [][]B, cs [][]C) error {
	return p.runBatch(engine.List(as), engine.List(bs), engine.List(cs))
}

func (p *plan) runBatch(as, bs, cs []engine.Slice) error {
	if len(as) != len(cs) || len(bs) != len(cs) {
		return fmt.Errorf("jitgemm: len(as), len(bs) and len(cs) are %d, %d and %d, but must be equal", len(as), len(bs), len(cs))
	}
	if err := p.checkItems(as, bs, cs); err != nil || len(cs) == 0 || p.c.elements == 0 {
		return err
	}
	if p.swapped {
		as, bs = bs, as
	}
	batch := engine.ListedBatch(as, bs, cs)
	return p.batches.Run(p.schedule, p.threads, &batch, &p.args)
}

// RunReduce computes C = alpha·Σ op(as[i])·op(bs[i]) + beta·C. The lists must have
// one length; if that is 0, C = beta·C. C must share no element with any A or B.
// A BF16 or F16 C is rounded once, at the end.
//
// A plan's first reduce may generate code.
func (p *MulPlan[A, B, C]) RunReduce(as [][]A, bs [][]B, c []C) error {
	return p.runReduce(engine.List(as), engine.List(bs), sliceOf(c))
}

func (p *plan) runReduce(as, bs []engine.Slice, c slice) error {
	if len(as) != len(bs) {
		return fmt.Errorf("jitgemm: len(as) and len(bs) are %d and %d, but must be equal", len(as), len(bs))
	}
	if c.len < p.c.elements {
		return errShort("c", c, p.c.elements)
	}
	if err := p.checkItems(as, bs, []engine.Slice{{Data: c.data, Len: c.len}}); err != nil {
		return err
	}
	if p.swapped {
		as, bs = bs, as
	}
	return p.batches.Reduce(p.schedule, p.threads, as, bs, c.data, &p.args)
}

// checkItems checks each product of a list. The last C serves for any that follow it.
func (p *plan) checkItems(as, bs, cs []engine.Slice) error {
	if p.schedule == nil {
		return errNoPlan
	}
	item := func(s *engine.Slice) slice { return slice{s.Data, s.Len} }
	for i := range as {
		a, b, c := item(&as[i]), item(&bs[i]), item(&cs[min(i, len(cs)-1)])
		if p.ready.Long(a.len, b.len, c.len) && p.ready.Apart(a.data, b.data, c.data) {
			continue
		}
		if err := p.check(a, b, c); err != nil {
			return fmt.Errorf("%w (in item %d)", err, i)
		}
	}
	return nil
}
