package conformance

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

func TestF16TiesRoundToEven(t *testing.T) {
	ties := [...]float64{1 + 0x1p-11, 1 + 0x3p-11, -1 - 0x1p-11, 2049, 2051, 0x1p-25, 0x3p-25, 0x5p-25}
	conform(t, func(m *machine) {
		if runtime.GOARCH == "amd64" && !processorRoundsToEven(m.t) {
			m.t.Skip("this processor's VCVTPS2PH rounds ties away from zero, as in Bochs 2.7")
		}
		for n := 1; n <= m.width/4; n++ {
			x, v := m.each(kernel.F32, func(i int) float64 { return ties[(i+n)%len(ties)] }), m.vec()
			want := m.blank()
			copy(want.bytes, m.convert(x, kernel.F16, n).bytes[:2*n])
			m.set(v, x)
			m.Store(v, kernel.F32, m.result("ties stored as F16", want), kernel.F16, n)
			m.refill(v, x)
		}
	})
}

// processorRoundsToEven runs fixed bytes, so that no emitter can cause the skip.
func processorRoundsToEven(t *testing.T) bool {
	t.Helper()
	f, err := execmem.Install([]byte{
		0xc5, 0xfa, 0x10, 0x07, // VMOVSS (DI), X0
		0xc4, 0xe3, 0x79, 0x1d, 0x06, 0x00, // VCVTPS2PH $0, X0, (SI)
		0xc3, // RET
	})
	if err != nil {
		t.Fatal(err)
	}
	const one = 0x3c00
	tie, halves := float32(1+0x1p-11), [4]uint16{}
	execmem.Call(f.Entry, unsafe.Pointer(&tie), unsafe.Pointer(&halves), nil, nil)
	runtime.KeepAlive(f)
	return halves[0] == one
}
