package conformance

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

func TestF16TiesRoundToEven(t *testing.T) {
	ties := [...]float64{1 + 0x1p-11, 1 + 0x3p-11, -1 - 0x1p-11, 2049, 2051, 0x1p-25, 0x3p-25, 0x5p-25}
	conform(t, func(m *machine) {
		if !testlevel.RoundsF16Ties(m.t) {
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
