package peer

// #include "loops.h"
import "C"

import "unsafe"

// Batch is Count products whose matrices follow one another with no gap.
type Batch struct {
	Product
	Count  int
	Reduce bool // they are summed into one C
}

// Batched returns a loop over the library's way to do a batch, or nil if it has none.
func (l *Library) Batched(o Operands, b Batch) Loop {
	var k kernel
	if l.batch != nil {
		l.call(func() { k = l.batch(b) })
	}
	if k == nil {
		return nil
	}
	return l.timed(func(reps C.long) { k(o, reps) })
}

// dnnlBatch is the matmul primitive, with the batch as a third dimension.
func dnnlBatch(so *object) func(Batch) kernel {
	return func(b Batch) kernel {
		if b.Wide || b.Reduce {
			return nil
		}
		matmul := C.dnnl_matmul(so.handle, new(b.native()), C.long(b.Count))
		if matmul == nil {
			return nil
		}
		return func(o Operands, reps C.long) { C.dnnl_matmul_loop(matmul, o.A, o.B, o.C, reps) }
	}
}

// xsmmBatch is a C loop over the product's kernel, or the batch-reduce kernel that takes lists of addresses.
func xsmmBatch(so *object, sdispatch, ddispatch unsafe.Pointer) func(Batch) kernel {
	sreduce, dreduce := so.symbol("libxsmm_smmdispatch_reducebatch_addr"), so.symbol("libxsmm_dmmdispatch_reducebatch_addr")
	return func(b Batch) kernel {
		if b.TransB || !b.small() {
			return nil
		}
		dispatch, p := b.byType(sdispatch, ddispatch), new(b.native())
		if b.Reduce {
			dispatch = b.byType(sreduce, dreduce)
		}
		switch code := C.xsmm_kernel(dispatch, p); {
		case code == nil:
			return nil
		case b.Reduce:
			return func(o Operands, reps C.long) { C.xsmm_reduce_loop(code, p, C.long(b.Count), o.A, o.B, o.C, reps) }
		default:
			return func(o Operands, reps C.long) { C.xsmm_batch_loop(code, p, C.long(b.Count), o.A, o.B, o.C, reps) }
		}
	}
}
