package conformance

import (
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// product is the types of a MulAdd.
type product struct {
	x, y, acc kernel.Type
	group     int
	scratch   bool
}

func (m *machine) products() []product {
	products := []product{{kernel.F32, kernel.F32, kernel.F32, 1, false}, {kernel.F64, kernel.F64, kernel.F64, 1, false}}
	for _, r := range m.target.Integer {
		products = append(products, product{r.A, r.B, r.Acc, int(r.Group), r.Scratch}, product{r.B, r.A, r.Acc, int(r.Group), r.Scratch})
	}
	return products
}

// factors lists the places that the level takes for p's second factor.
func (m *machine) factors(p product) []kernel.Factor {
	factors := []kernel.Factor{{Place: kernel.InVector}}
	if m.target.ByLane {
		for lane := range m.width / (p.group * p.y.Size()) {
			factors = append(factors, kernel.Factor{Place: kernel.InLane, Lane: uint8(lane)})
		}
	}
	if m.target.FromMemory && !p.y.IsInteger() {
		factors = append(factors, kernel.Factor{Place: kernel.InMemory})
	}
	if m.target.SplatFromMemory && !p.y.IsInteger() {
		factors = append(factors, kernel.Factor{Place: kernel.Splat})
	}
	return factors
}

func TestMulAdd(t *testing.T) {
	conform(t, func(m *machine) {
		e := m.edge(guard.End)
		for _, p := range m.products() {
			for _, f := range m.factors(p) {
				for _, sharing := range slices.Repeat(sharings[:], rounds) {
					var acc, x kernel.Vec
					acc, x, f.Vec = share(sharing, m.vec)
					if f.Place == kernel.InLane && p.y == kernel.I16 {
						f.Vec %= 16
					}
					m.checkMulAdd(p, acc, x, f, e)
				}
			}
		}
	})
}

func (m *machine) checkMulAdd(p product, acc, x kernel.Vec, f kernel.Factor, e edge) {
	m.set(acc, m.random(p.acc))
	m.set(x, m.random(p.x))
	b := m.random(p.y)
	m.set(f.Vec, b)
	unit := p.group * p.y.Size()
	switch f.Place {
	case kernel.InVector:
	case kernel.InLane:
		b = m.repeat(b.bytes[int(f.Lane)*unit:][:unit], p.y)
	case kernel.InMemory, kernel.Splat:
		b, f.Mem = m.random(p.y), e.start
		v := m.vec(acc, x, f.Vec)
		m.set(v, b)
		m.storeWhole(v, e.start)
		if f.Place == kernel.Splat {
			f.Mem = e.start.Add(e.offset(unit))
			b = m.repeat(b.bytes[e.offset(unit):], p.y)
		}
	}
	sums, a := value{m.vectors[acc].bytes, p.acc}, value{m.vectors[x].bytes, p.x}
	want := m.each(p.acc, func(i int) float64 {
		sum := sums.at(i)
		for k := i * p.group; k < (i+1)*p.group; k++ {
			sum = math.FMA(a.at(k), b.at(k), sum) // exact, for integers
		}
		return sum
	})

	scratch := m.vec(acc, x, f.Vec)
	m.MulAdd(acc, x, p.x, f, p.y, scratch)
	m.expect(acc, want, "MulAdd %v, v%d from v%d and %+v", p, acc, x, f)
	if p.scratch {
		m.refill(scratch, m.random(kernel.U8))
	}
}
