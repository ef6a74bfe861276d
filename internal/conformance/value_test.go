package conformance

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// order is the byte order of every generated level.
var order = binary.LittleEndian

func (x value) len() int { return len(x.bytes) / x.lane.Size() }

// at returns element i. A float64 holds any element exactly.
func (x value) at(i int) float64 {
	b := x.bytes[i*x.lane.Size():]
	switch x.lane {
	case kernel.F64:
		return math.Float64frombits(order.Uint64(b))
	case kernel.F32:
		return float64(math.Float32frombits(order.Uint32(b)))
	case kernel.F16:
		return float64(float16.Frombits(order.Uint16(b)).Float32())
	case kernel.I32:
		return float64(int32(order.Uint32(b)))
	case kernel.I16:
		return float64(int16(order.Uint16(b)))
	case kernel.U16:
		return float64(order.Uint16(b))
	case kernel.I8:
		return float64(int8(b[0]))
	default:
		return float64(b[0])
	}
}

// put sets element i. Floats round to nearest even, and integers wrap.
func (x value) put(i int, f float64) {
	var bits uint64
	switch x.lane {
	case kernel.F64:
		bits = math.Float64bits(f)
	case kernel.F32:
		bits = uint64(math.Float32bits(float32(f)))
	case kernel.F16:
		bits = uint64(float16.Fromfloat32(float32(f)).Bits())
	default:
		bits = uint64(int64(f))
	}
	var b [8]byte
	order.PutUint64(b[:], bits)
	copy(x.bytes[i*x.lane.Size():], b[:x.lane.Size()])
}

// equals compares bits, except that one NaN is as good as another.
func (x value) equals(got []byte) bool {
	if bytes.Equal(x.bytes, got) {
		return true
	}
	y, size := value{got, x.lane}, x.lane.Size()
	for i := range x.len() {
		bothNaN := math.IsNaN(x.at(i)) && math.IsNaN(y.at(i))
		if !bothNaN && !bytes.Equal(x.bytes[i*size:][:size], got[i*size:][:size]) {
			return false
		}
	}
	return true
}

// lanes returns a vector whose first n elements are f(i), and the rest zero.
func (m *machine) lanes(t kernel.Type, n int, f func(i int) float64) value {
	x := value{make([]byte, m.width), t}
	for i := range n {
		x.put(i, f(i))
	}
	return x
}

func (m *machine) each(t kernel.Type, f func(i int) float64) value {
	return m.lanes(t, m.width/t.Size(), f)
}

// awkward holds the values at which arithmetic and conversions go wrong.
var awkward = [...]float64{
	0, math.Copysign(0, -1), 1, -1, math.NaN(), math.Inf(1), math.Inf(-1),
	math.MaxFloat32, 0x1p-140, 0x1p-1060, // subnormal as a float32 and as a float64
	65504, 65520, 0x1p-24, 0x1p-26, // the limits of F16; its ties have a test of their own
}

// random returns a vector of which about a quarter is awkward for its type.
func (m *machine) random(t kernel.Type) value {
	return m.each(t, func(int) float64 {
		r := m.rand.Uint64()
		switch ordinary := r>>62 != 0; {
		case t.IsInteger() && ordinary:
			return float64(uint32(r))
		case t.IsInteger():
			sign := uint64(1) << (8*t.Size() - 1)
			return float64([...]uint64{0, sign - 1, sign, 2*sign - 1}[r%4])
		case ordinary:
			return (m.rand.Float64() - 0.5) * 200
		}
		return awkward[r%uint64(len(awkward))]
	})
}

// repeat fills a vector with copies of unit.
func (m *machine) repeat(unit []byte, t kernel.Type) value {
	return value{bytes.Repeat(unit, m.width/len(unit)), t}
}
