package peer

/*
#include "loops.h"

static const char *call_string(void *f) { return ((const char *(*)(void))f)(); }
static const int *call_ints(void *f) { return ((const int *(*)(void))f)(); }
static void call_fill(void *f, char *text, int size) { ((void (*)(char *, int))f)(text, size); }
*/
import "C"

import (
	"fmt"
	"strings"
	"unsafe"
)

// maxKernelVolume is the largest M·N·K given to a generator of unblocked
// kernels. It is far past the 64³ that they are meant for, so they lose no chance.
const maxKernelVolume = 256 * 256 * 256

func (p Product) small() bool { return p.M*p.N*p.K <= maxKernelVolume }

// byType picks the float32 or the float64 entry.
func (p Product) byType(s, d unsafe.Pointer) unsafe.Pointer {
	if p.Wide {
		return d
	}
	return s
}

var binders = map[string]func(lib *Library, prefix string) error{
	"OpenBLAS": func(lib *Library, prefix string) error {
		return bindCBLAS(lib, open(prefix, "libopenblas.so"), "openblas_get_config")
	},
	"BLIS": func(lib *Library, prefix string) error {
		return bindCBLAS(lib, open(prefix, "libblis.so"), "bli_info_get_version_str")
	},
	"MKL":     bindMKL,
	"oneDNN":  bindDNNL,
	"LIBXSMM": bindXSMM,
}

func cblas(so *object) func([]C.product, Operands, C.long) {
	sgemm, dgemm := so.symbol("cblas_sgemm"), so.symbol("cblas_dgemm")
	return func(list []C.product, o Operands, reps C.long) {
		C.cblas_loop(sgemm, dgemm, &list[0], C.long(len(list)), o.A, o.B, o.C, reps)
	}
}

func bindCBLAS(lib *Library, so *object, versionSymbol string) error {
	lib.oneCall, lib.cblas = cblas(so), so
	version := so.symbol(versionSymbol)
	if so.err != nil {
		return so.err
	}
	lib.Version = strings.TrimPrefix(C.GoString(C.call_string(version)), lib.Name+" ")
	return nil
}

func bindMKL(lib *Library, prefix string) error {
	so := open(prefix, "libmkl_rt.so")
	lib.oneCall = cblas(so)
	screate, dcreate := so.symbol("mkl_cblas_jit_create_sgemm"), so.symbol("mkl_cblas_jit_create_dgemm")
	sget, dget := so.symbol("mkl_jit_get_sgemm_ptr"), so.symbol("mkl_jit_get_dgemm_ptr")
	destroy, version := so.symbol("mkl_jit_destroy"), so.symbol("MKL_Get_Version_String")
	if so.err != nil {
		return so.err
	}
	var text [256]C.char
	C.call_fill(version, &text[0], C.int(len(text)-1))
	_, number, _ := strings.Cut(C.GoString(&text[0]), "Version ")
	lib.Version, _, _ = strings.Cut(number, "-")

	lib.preparedName = "MKL JIT"
	lib.prepare = func(p Product) kernel {
		if !p.small() {
			return nil
		}
		jitter := C.mkl_jitter(p.byType(screate, dcreate), destroy, new(p.native()))
		if jitter == nil {
			return nil
		}
		return func(o Operands, reps C.long) { C.mkl_jitter_loop(p.byType(sget, dget), jitter, o.A, o.B, o.C, reps) }
	}
	return nil
}

const dnnlFile = "libdnnl.so.3"

func bindDNNL(lib *Library, prefix string) error {
	so := open(prefix, dnnlFile)
	sgemm, version := so.symbol("dnnl_sgemm"), so.symbol("dnnl_version")
	if so.err != nil {
		return so.err
	}
	v := unsafe.Slice(C.call_ints(version), 3)
	lib.Version = fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2])

	lib.takes = func(p Product) bool { return !p.Wide }
	lib.oneCall = func(list []C.product, o Operands, reps C.long) {
		C.dnnl_loop(sgemm, &list[0], C.long(len(list)), o.A, o.B, o.C, reps)
	}
	lib.preparedName, lib.batch = "oneDNN matmul", dnnlBatch(so)
	lib.prepare = func(p Product) kernel {
		if p.Wide {
			return nil
		}
		matmul := C.dnnl_matmul(so.handle, new(p.native()), 1)
		if matmul == nil {
			return nil
		}
		return func(o Operands, reps C.long) { C.dnnl_matmul_loop(matmul, o.A, o.B, o.C, reps) }
	}
	return nil
}

// bindXSMM takes the system's LIBXSMM 1.x, which Debian ships as archives only.
func bindXSMM(lib *Library, _ string) error {
	so := link("-Wl,-u,libxsmm_smmdispatch", "-lxsmm", "-lxsmmnoblas", "-lm", "-lpthread", "-ldl")
	sdispatch, ddispatch := so.symbol("libxsmm_smmdispatch"), so.symbol("libxsmm_dmmdispatch")
	target := so.symbol("libxsmm_get_target_arch")
	lib.batch = xsmmBatch(so, sdispatch, ddispatch)
	if so.err != nil {
		return so.err
	}
	lib.Version = "1.x for " + C.GoString(C.call_string(target))
	lib.Serial = true

	lib.prepare = func(p Product) kernel {
		if p.TransB || !p.small() {
			return nil
		}
		code := C.xsmm_kernel(p.byType(sdispatch, ddispatch), new(p.native()))
		if code == nil {
			return nil
		}
		return func(o Operands, reps C.long) { C.xsmm_kernel_loop(code, o.A, o.B, o.C, reps) }
	}
	lib.takes = func(p Product) bool { return !p.TransB && p.small() }
	lib.oneCall = func(list []C.product, o Operands, reps C.long) {
		C.xsmm_loop(sdispatch, ddispatch, &list[0], C.long(len(list)), o.A, o.B, o.C, reps)
	}
	return nil
}
