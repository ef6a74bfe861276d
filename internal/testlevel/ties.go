package testlevel

import (
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
)

// RoundsF16Ties reports whether the processor narrows a tie to the even F16, as
// all do but Bochs 2.7. It runs fixed bytes, so that no emitter can sway it.
func RoundsF16Ties(tb testing.TB) bool {
	tb.Helper()
	if !slices.Contains(isa.Host().Levels, kernel.AVX2) || execmem.Available() != nil {
		return true
	}
	f, err := execmem.Install([]byte{
		0xc5, 0xfa, 0x10, 0x07, // VMOVSS (DI), X0
		0xc4, 0xe3, 0x79, 0x1d, 0x06, 0x00, // VCVTPS2PH $0, X0, (SI)
		0xc3, // RET
	})
	if err != nil {
		tb.Fatal(err)
	}
	const one = 0x3c00
	tie, halves := float32(1+0x1p-11), [4]uint16{}
	execmem.Call(f.Entry, unsafe.Pointer(&tie), unsafe.Pointer(&halves), nil, nil)
	runtime.KeepAlive(f)
	return halves[0] == one
}
