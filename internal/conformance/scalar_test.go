package conformance

import (
	"bytes"
	"fmt"
	"math"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

var words = [...]int64{
	0, 1, -1, 127, 128, -129, 0xffff, 0x10000, -0x10001, math.MaxInt32, math.MaxInt32 + 1, math.MinInt32, math.MinInt32 - 1,
	math.MaxUint32, math.MaxUint32 + 1, 0x1234_0000_5678_0000, -0x1234_5678_9abc_def1, math.MaxInt64, math.MinInt64,
}

// sharings are the ways in which a destination and two sources can coincide.
var sharings = [...][3]int{{0, 1, 2}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1}, {0, 0, 0}}

// share picks a destination and two sources.
func share[R ~uint8](sharing [3]int, pick func(not ...R) R) (dst, x, y R) {
	var r [3]R
	for i := range r {
		r[i] = pick(r[:i:i]...)
	}
	return r[sharing[0]], r[sharing[1]], r[sharing[2]]
}

func (m *machine) scramble(regs ...kernel.Reg) {
	for _, r := range regs {
		m.setWord(r, int64(m.rand.Uint64()))
	}
}

func TestSet(t *testing.T) {
	conform(t, func(m *machine) {
		for _, w := range words {
			m.moveHome()
			r := m.reg()
			m.scramble(r)
			m.Set(r, w)
			m.expectWord(r, w, "Set")
		}
	})
}

func TestAddress(t *testing.T) {
	conform(t, func(m *machine) {
		for mem := range m.addresses() {
			for _, sharing := range sharings {
				var dst kernel.Reg
				dst, mem.Base, mem.Index = share(sharing, m.reg)
				m.scramble(mem.Base, mem.Index)
				want := m.words[mem.Base] + m.words[mem.Index]*int64(mem.Scale) + int64(mem.Disp)
				m.Address(dst, mem)
				m.expectWord(dst, want, "Address %+v", mem)
			}
		}
	})
}

func TestMultiplyAndScale(t *testing.T) {
	conform(t, func(m *machine) {
		for _, factor := range displacements {
			m.moveHome()
			for _, sharing := range sharings {
				dst, x, y := share(sharing, m.reg)
				m.scramble(x, y)
				want := m.words[x] * m.words[y]
				m.Multiply(dst, x, y)
				m.expectWord(dst, want, "Multiply r%d by r%d", x, y)

				want = m.words[x] * int64(factor)
				m.Scale(dst, x, factor)
				m.expectWord(dst, want, "Scale r%d by %d", x, factor)
			}
		}
	})
}

func TestJumpLess(t *testing.T) {
	conform(t, func(m *machine) {
		for _, a := range words {
			m.moveHome()
			_, x, y := share(sharings[0], m.reg)
			m.setWord(x, a)
			for _, b := range words {
				m.setWord(y, b)
				m.expectJump(fmt.Sprintf("JumpLess on %d and %d", a, b), a < b, func(l kernel.Label) { m.JumpLess(x, y, l) })
			}
		}
	})
}

func TestAddJump(t *testing.T) {
	conform(t, func(m *machine) {
		for _, v := range displacements {
			for _, sum := range []int64{-1 << 40, -1, 0, 1 << 31} {
				for _, sign := range []kernel.Sign{kernel.Negative, kernel.NotNegative} {
					r := m.reg()
					m.setWord(r, sum-int64(v))
					what := fmt.Sprintf("AddJump of %d to make %d, on sign %d", v, sum, sign)
					m.expectJump(what, (sum < 0) == (sign == kernel.Negative), func(l kernel.Label) { m.AddJump(r, v, sign, l) })
					m.expectWord(r, sum, "%s", what)
				}
			}
		}
	})
}

// The bodies grow past the reach of a short jump, and the loops start at many alignments.
func TestLoops(t *testing.T) {
	const outerTurns, innerTurns = 2, 3
	conform(t, func(m *machine) {
		for length := range 70 {
			count, i, j := share(sharings[0], m.reg)
			body := func() {
				for range length {
					m.Address(count, kernel.Mem{Base: count, Disp: 1})
				}
			}
			outer, inner, end := m.NewLabel(), m.NewLabel(), m.NewLabel()
			m.Set(count, 0)
			m.Set(i, -outerTurns)
			m.Bind(outer, length%2 == 0)
			m.Set(j, innerTurns-1)
			m.Bind(inner, true)
			body()
			m.AddJump(j, -1, kernel.NotNegative, inner)
			m.AddJump(i, 1, kernel.Negative, outer)
			m.JumpLess(j, i, end)
			body()
			m.Bind(end, length%3 == 0)
			m.words[i], m.words[j] = 0, -1
			m.expectWord(count, int64(outerTurns*innerTurns*length), "loops around %d instructions", length)
		}
	})
}

func TestArgumentRegisters(t *testing.T) {
	conform(t, func(m *machine) {
		a, b := m.random(kernel.U8).bytes, m.random(kernel.U8).bytes
		args := &kernel.Args{Alpha: kernel.Scalar{m.rand.Uint64(), m.rand.Uint64()}}
		want := bytes.Join([][]byte{a[:16], b[:16], order.AppendUint64(order.AppendUint64(nil, args.Alpha[0]), args.Alpha[1])}, nil)
		c := make([]byte, len(want))

		e := newEmitter(m.target.Level, m.width)
		stage := kernel.Mem{Base: kernel.RegStage, Disp: kernel.StageBytes - 16}
		copy16 := func(to, from kernel.Mem) {
			e.Load(0, kernel.U8, from, kernel.U8, 16)
			e.Store(0, kernel.U8, to, kernel.U8, 16)
		}
		for i, r := range []kernel.Reg{kernel.RegA, kernel.RegB, kernel.RegArgs} {
			copy16(stage, kernel.Mem{Base: r})
			copy16(kernel.Mem{Base: kernel.RegC, Disp: 16 * i}, stage)
		}
		execute(m.t, e, func(entry uintptr) {
			execmem.CallStaged(entry, unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), unsafe.Pointer(&c[0]), args)
		})
		if !bytes.Equal(c, want) {
			m.t.Errorf("A, B and Args copied to C:\n got %x\nwant %x", c, want)
		}
	})
}
