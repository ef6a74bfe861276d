package conformance

import (
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// transfer is the arguments of a Load or a Store.
type transfer struct {
	lane, mem kernel.Type
	n         int
}

// transfers yields all that the level allows.
func (m *machine) transfers() iter.Seq[transfer] {
	pairs := [][2]kernel.Type{
		{kernel.I16, kernel.I8}, {kernel.I16, kernel.U8},
		{kernel.I32, kernel.I8}, {kernel.I32, kernel.U8}, {kernel.I32, kernel.I16}, {kernel.I32, kernel.U16},
		{kernel.F32, kernel.F16},
	}
	for t := kernel.F32; t <= kernel.I32; t++ {
		pairs = append(pairs, [2]kernel.Type{t, t})
	}
	return func(yield func(transfer) bool) {
		for _, p := range pairs {
			for n := 1; n*p[0].Size() <= m.width; n++ {
				bytes := n * p[1].Size()
				if (m.target.Masks || bytes <= 16 || bytes%4 == 0) && !yield(transfer{p[0], p[1], n}) {
					return
				}
			}
		}
	}
}

// convert returns the first n elements of x as another type, then zeros.
func (m *machine) convert(x value, to kernel.Type, n int) value {
	if x.lane != to {
		return m.lanes(to, n, x.at)
	}
	y := value{make([]byte, m.width), kernel.U8}
	copy(y.bytes, x.bytes[:n*to.Size()])
	return y
}

// edge is one vector's worth of memory next to an inaccessible page.
type edge struct {
	side  guard.Side
	start kernel.Mem
	width int
}

func (m *machine) edge(side guard.Side) edge {
	r := m.reg()
	m.setWord(r, address(guard.Slice[byte](m.t, m.width, side)))
	return edge{side, kernel.Mem{Base: r}, m.width}
}

// offset is where that many bytes must start to touch the inaccessible page.
func (e edge) offset(bytes int) int {
	if e.side == guard.End {
		return e.width - bytes
	}
	return 0
}

// fill has the kernel write x over the edge.
func (m *machine) fill(e edge, x value) {
	v := m.vec()
	m.set(v, x)
	m.storeWhole(v, e.start)
}

var sides = [...]guard.Side{guard.End, guard.Start}

func TestLoad(t *testing.T) {
	conform(t, func(m *machine) {
		for _, side := range sides {
			e := m.edge(side)
			for tr := range m.transfers() {
				data := m.random(tr.mem.Real())
				m.fill(e, data)
				v, at := m.vec(), e.offset(tr.n*tr.mem.Size())
				m.Load(v, tr.lane, e.start.Add(at), tr.mem, tr.n)
				want := m.convert(value{data.bytes[at:], tr.mem}, tr.lane, tr.n)
				m.expect(v, want, "Load %v to v%d, at the %v of a page", tr, v, side)
			}
		}
	})
}

func TestStore(t *testing.T) {
	conform(t, func(m *machine) {
		for _, side := range sides {
			e := m.edge(side)
			for tr := range m.transfers() {
				m.checkStore(e, tr)
			}
		}
	})
}

func (m *machine) checkStore(e edge, tr transfer) {
	x := m.random(tr.lane.Real())
	if tr.mem.IsInteger() {
		x = m.each(tr.lane, m.random(tr.mem).at) // in mem's range
	}
	x.lane = tr.lane
	before := m.random(kernel.U8)
	m.fill(e, before)

	v, bytes := m.vec(), tr.n*tr.mem.Size()
	at := e.offset(bytes)
	m.set(v, value{x.bytes, kernel.U8})
	m.Store(v, tr.lane, e.start.Add(at), tr.mem, tr.n)
	if bytes == m.width {
		m.expectKept(v)
	}

	stored := m.convert(x, tr.mem, tr.n)
	want := value{slices.Clone(before.bytes), stored.lane}
	copy(want.bytes[at:], stored.bytes[:bytes])
	m.loadWhole(v, e.start)
	m.expect(v, want, "Store %v from v%d, at the %v of a page", tr, v, e.side)
}

var broadcastSizes = [...]int{4, 8, 16}

func TestBroadcast(t *testing.T) {
	conform(t, func(m *machine) {
		for _, side := range sides {
			e, data := m.edge(side), m.random(kernel.U8)
			m.fill(e, data)
			for _, bytes := range broadcastSizes {
				at := e.offset(bytes)
				for v := range kernel.Vec(m.target.Vectors) {
					m.set(v, m.random(kernel.U8))
					m.Broadcast(v, e.start.Add(at), bytes)
					m.expect(v, m.repeat(data.bytes[at:][:bytes], kernel.U8), "Broadcast of %d bytes to v%d", bytes, v)
				}
			}
		}
	})
}

func TestConstant(t *testing.T) {
	const ones = math.MaxUint64
	conform(t, func(m *machine) {
		for v := range kernel.Vec(m.target.Vectors) {
			r := m.rand.Uint64()
			for _, c := range [][2]uint64{
				{0, 0}, {ones, ones}, {0, ones}, {ones, 0}, {1 << 63, 1 << 63}, {0x80808080_80808080, 0x80808080_80808080},
				{r>>32<<32 | r>>32, r>>32<<32 | r>>32}, {r, r}, {r, ^r},
			} {
				m.Constant(v, c[0], c[1])
				want := order.AppendUint64(order.AppendUint64(nil, c[0]), c[1])
				m.expect(v, m.repeat(want, kernel.U8), "Constant %#x in v%d", c, v)
			}
		}
	})
}

// displacements straddle the limits of the short forms of address and of immediate.
var displacements = [...]int{
	0, 1, -1, 4, 16, 64, 127, 128, -128, -129, 255, 256, -256, -257, 508, 512, 2032, 2048,
	4095, 4096, -4096, 8128, 8192, -8192, -8256, 32760, 65520, 65536, 1<<24 + 1, math.MaxInt32, math.MinInt32,
}

// addresses yields ways to write an address, each with registers of its own.
func (m *machine) addresses() iter.Seq[kernel.Mem] {
	return func(yield func(kernel.Mem) bool) {
		for _, disp := range displacements {
			m.moveHome()
			for _, scale := range []uint8{0, 1, 2, 4, 8} {
				base := m.reg()
				if !yield(kernel.Mem{Base: base, Index: m.reg(base), Scale: scale, Disp: disp}) {
					return
				}
			}
		}
	}
}

// aim sets the registers of mem so that it is the same address as a place in the arena.
func (m *machine) aim(mem, place kernel.Mem) {
	index := m.rand.Int64N(1<<41) - 1<<40
	m.setWord(mem.Index, index)
	m.setWord(mem.Base, address(m.arena)+int64(place.Disp)-index*int64(mem.Scale)-int64(mem.Disp))
}

func TestAddressing(t *testing.T) {
	conform(t, func(m *machine) {
		transfers := slices.Collect(m.transfers())
		for mem := range m.addresses() {
			data, v := m.random(kernel.U8), m.vec()
			m.aim(mem, m.place(data.bytes))

			m.loadWhole(v, mem)
			m.expect(v, data, "whole Load from %+v", mem)

			bytes := broadcastSizes[m.rand.IntN(len(broadcastSizes))]
			m.Broadcast(v, mem, bytes)
			m.expect(v, m.repeat(data.bytes[:bytes], kernel.U8), "Broadcast of %d bytes from %+v", bytes, mem)

			r := m.reg(mem.Base, mem.Index)
			m.LoadWord(r, mem)
			m.expectWord(r, int64(order.Uint64(data.bytes)), "LoadWord from %+v", mem)

			m.aim(mem, m.result("whole Store to a computed address", m.vectors[v]))
			m.storeWhole(v, mem)

			if mem.Disp < math.MaxInt32-m.width { // the address of each piece must fit too
				m.checkRoundTrip(mem, transfers[m.rand.IntN(len(transfers))])
			}
		}
	})
}

func (m *machine) checkRoundTrip(mem kernel.Mem, tr transfer) {
	data, v := value{m.random(tr.mem.Real()).bytes, tr.mem}, m.vec()
	m.aim(mem, m.place(data.bytes))
	m.Load(v, tr.lane, mem, tr.mem, tr.n)
	loaded := m.convert(data, tr.lane, tr.n)
	m.expect(v, loaded, "Load %v from %+v", tr, mem)

	want := m.blank()
	if tr.lane != tr.mem {
		want.lane = tr.mem
	}
	copy(want.bytes, data.bytes[:tr.n*tr.mem.Size()])
	m.aim(mem, m.result("partial Store to a computed address", want))
	m.Store(v, tr.lane, mem, tr.mem, tr.n)
	m.refill(v, loaded)
}

// A prefetch has no result: it must not fault, nor change a register.
func TestPrefetch(t *testing.T) {
	conform(t, func(m *machine) {
		for mem := range m.addresses() {
			m.setWord(mem.Base, 0)
			m.Prefetch(mem)
		}
	})
}
