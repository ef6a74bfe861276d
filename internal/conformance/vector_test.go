package conformance

import (
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// rounds is how often each case runs, with new registers and values.
const rounds = 4

var floats = []kernel.Type{kernel.F32, kernel.F64}

func (m *machine) randoms(t kernel.Type) func() value { return func() value { return m.random(t) } }

// checkBinary compares an operation with its model.
func (m *machine) checkBinary(op kernel.Op, t kernel.Type, xs, ys func() value, model func(a, b value) value) {
	for _, sharing := range slices.Repeat(sharings[:], rounds) {
		dst, x, y := share(sharing, m.vec)
		m.set(x, xs())
		m.set(y, ys())
		want := model(m.vectors[x], m.vectors[y])
		m.Binary(op, t, dst, x, y)
		m.expect(dst, want, "Binary %d on %v, v%d from v%d and v%d", op, t, dst, x, y)
	}
}

// A float64 has more than twice the digits of a float32, so rounding twice
// gives the same result as rounding once for each of these operations.
func TestFloatArithmetic(t *testing.T) {
	models := []func(a, b float64) float64{
		kernel.Add: func(a, b float64) float64 { return a + b },
		kernel.Sub: func(a, b float64) float64 { return a - b },
		kernel.Mul: func(a, b float64) float64 { return a * b },
		kernel.Div: func(a, b float64) float64 { return a / b },
		kernel.Min: func(a, b float64) float64 { return min(a, b) },
		kernel.Max: func(a, b float64) float64 { return max(a, b) },
	}
	conform(t, func(m *machine) {
		for _, t := range floats {
			for i, f := range models {
				op, ys := kernel.Op(i), m.randoms(t)
				if op == kernel.Min || op == kernel.Max {
					ys = func() value { return m.bounds(t) }
				}
				m.checkBinary(op, t, m.randoms(t), ys, func(a, b value) value {
					return m.each(t, func(i int) float64 { return f(a.at(i), b.at(i)) })
				})
			}
		}
	})
}

// bounds has no NaN, and no zero, since the order of −0 and +0 is left open.
func (m *machine) bounds(t kernel.Type) value {
	x := m.random(t)
	return m.each(t, func(i int) float64 {
		if f := x.at(i); f != 0 && !math.IsNaN(f) {
			return f
		}
		return 6
	})
}

func TestIntegerAndBitwise(t *testing.T) {
	models := []func(a, b int32) int32{
		kernel.Add:    func(a, b int32) int32 { return a + b },
		kernel.Sub:    func(a, b int32) int32 { return a - b },
		kernel.Mul:    func(a, b int32) int32 { return a * b },
		kernel.And:    func(a, b int32) int32 { return a & b },
		kernel.AndNot: func(a, b int32) int32 { return a &^ b },
		kernel.Or:     func(a, b int32) int32 { return a | b },
		kernel.Xor:    func(a, b int32) int32 { return a ^ b },
	}
	conform(t, func(m *machine) {
		integers := m.randoms(kernel.I32)
		for i, f := range models {
			if f == nil {
				continue
			}
			op, types := kernel.Op(i), []kernel.Type{kernel.I32}
			if op >= kernel.And {
				types = append(types, kernel.F64, kernel.U8)
			}
			for _, t := range types {
				m.checkBinary(op, t, integers, integers, func(a, b value) value {
					return m.each(kernel.I32, func(i int) float64 { return float64(f(int32(a.at(i)), int32(b.at(i)))) })
				})
			}
		}
	})
}

func TestUnzip(t *testing.T) {
	conform(t, func(m *machine) {
		for _, t := range []kernel.Type{kernel.F32, kernel.I32, kernel.F64, kernel.C64, kernel.C128} {
			block := 16
			if t == kernel.C128 {
				block = m.width
			}
			if block == t.Size() {
				continue
			}
			for parity, op := range []kernel.Op{kernel.UnzipEven, kernel.UnzipOdd} {
				m.checkBinary(op, t, m.randoms(kernel.U8), m.randoms(kernel.U8), func(a, b value) value {
					return unzip(a.bytes, b.bytes, block, t.Size(), parity)
				})
			}
		}
	})
}

func TestJoinHalves(t *testing.T) {
	conform(t, func(m *machine) {
		if m.width == 32 && !m.target.Masks {
			m.checkBinary(kernel.JoinHalves, kernel.F32, m.randoms(kernel.U8), m.randoms(kernel.U8), func(a, b value) value {
				return value{slices.Concat(a.bytes[:16], b.bytes[16:]), kernel.U8}
			})
		}
	})
}

func unzip(a, b []byte, block, unit, parity int) value {
	var kept []byte
	for start := 0; start < len(a); start += block {
		both := slices.Concat(a[start:][:block], b[start:][:block])
		for at := parity * unit; at < len(both); at += 2 * unit {
			kept = append(kept, both[at:][:unit]...)
		}
	}
	return value{kept, kernel.U8}
}

// checkUnary compares an operation on a with want, both in place and not.
func (m *machine) checkUnary(op kernel.UnaryOp, n int, a, want value) {
	x := m.vec()
	m.set(x, a)
	for _, dst := range []kernel.Vec{m.vec(x), x} {
		m.Unary(op, dst, x, n)
		m.expect(dst, want, "Unary %d with n = %d, v%d from v%d", op, n, dst, x)
	}
}

func TestShifts(t *testing.T) {
	conform(t, func(m *machine) {
		for n := 1; n < 32; n++ {
			a := m.random(kernel.I32)
			shifted := func(f func(x int32) int32) value {
				return m.each(kernel.I32, func(i int) float64 { return float64(f(int32(a.at(i)))) })
			}
			m.checkUnary(kernel.ShiftLeft, n, a, shifted(func(x int32) int32 { return x << n }))
			m.checkUnary(kernel.ShiftRight, n, a, shifted(func(x int32) int32 { return int32(uint32(x) >> n) }))
			m.checkUnary(kernel.ShiftRightSigned, n, a, shifted(func(x int32) int32 { return x >> n }))
		}
	})
}

func TestSwapPairs(t *testing.T) {
	conform(t, func(m *machine) {
		for range rounds {
			a := m.random(kernel.U8)
			for _, n := range []int{4, 8} {
				m.checkUnary(kernel.SwapPairs, n, a, m.each(kernel.U8, func(i int) float64 { return a.at(i ^ n) }))
			}
		}
	})
}

func TestConversions(t *testing.T) {
	conform(t, func(m *machine) {
		for shift := range 32 {
			a := m.random(kernel.I32)
			m.checkUnary(kernel.IntToFloat, 0, a, m.each(kernel.F32, a.at))

			// Quarters, so that there are ties, of every magnitude in range.
			b := m.each(kernel.F32, func(i int) float64 { return float64(int32(a.at(i))>>shift) / 4 })
			m.checkUnary(kernel.FloatToInt, 0, b, m.each(kernel.I32, func(i int) float64 { return math.RoundToEven(b.at(i)) }))
		}
	})
}
