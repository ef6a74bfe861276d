package peer

/*
#include "loops.h"

static int call_int(void *f) { return ((int (*)(void))f)(); }
*/
import "C"

import (
	"errors"
	"os"
	"time"
	"unsafe"
)

// Type is an element type, by oneDNN's number for it.
type Type int

// The element types.
const (
	F16 Type = iota + 1
	BF16
	F32
	S32
	S8
	U8
)

// Layer is a dense, row-major product with constant weights.
type Layer struct {
	M, N, K int
	A, B, C Type
	Weights unsafe.Pointer
	Bias    unsafe.Pointer // float32, or nil; it brings a ReLU with it
}

// Inference is oneDNN on one thread, for layers.
type Inference struct {
	Version string
	ISA     int // oneDNN's code for the most that it may use
	so      *object
}

// LoadInference opens oneDNN, which must not have run yet in this process.
// maxISA is a value of ONEDNN_MAX_CPU_ISA, or "" for no cap.
func LoadInference(prefix, maxISA string) (*Inference, error) {
	if maxISA == "" {
		maxISA = "DEFAULT"
	}
	if err := os.Setenv("ONEDNN_MAX_CPU_ISA", maxISA); err != nil {
		return nil, err
	}
	lib, err := Load("oneDNN", prefix, 1)
	if err != nil {
		return nil, err
	}
	so := open(prefix, dnnlFile)
	isa := so.symbol("dnnl_get_effective_cpu_isa")
	if so.err != nil {
		return nil, so.err
	}
	return &Inference{Version: lib.Version, ISA: int(C.call_int(isa)), so: so}, nil
}

// Matmul is a layer whose weights oneDNN has packed.
type Matmul struct {
	Implementation string // oneDNN's name for it
	native         *C.matmul
}

// Prepare makes the primitive for a layer, and packs its weights.
func (lib *Inference) Prepare(l Layer) (*Matmul, error) {
	name := new(*C.char)
	native := C.dnnl_layer(lib.so.handle, C.layer{
		m: C.int(l.M), n: C.int(l.N), k: C.int(l.K), a: C.int(l.A), b: C.int(l.B), c: C.int(l.C),
		weights: l.Weights, bias: l.Bias,
	}, name)
	if native == nil {
		return nil, errors.New("oneDNN has no matmul for these types")
	}
	return &Matmul{C.GoString(*name), native}, nil
}

// Loop returns a loop that multiplies a by the weights into c.
func (m *Matmul) Loop(a, c unsafe.Pointer) Loop {
	return func(reps int) time.Duration {
		start := time.Now()
		C.dnnl_layer_loop(m.native, a, c, C.long(reps))
		return time.Since(start)
	}
}

// Free releases the weights.
func (m *Matmul) Free() { C.dnnl_layer_free(m.native) }
