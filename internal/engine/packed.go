package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// Packed is a K×N matrix B in Panels, for one machine and one type of A.
type Packed struct {
	Matrix kernel.Matrix
	kernel.Operand
	Panel, Group int
}

// Pack copies B, for products with an A of type a. B keeps a narrow type
// wherever the kernels can widen it as they load.
func Pack(m *kernel.Machine, a kernel.Type, b kernel.Matrix, data kernel.Operand, k, n int) (Packed, error) {
	arith := m.Arithmetic(a, b.Type)
	p := Packed{Matrix: kernel.Matrix{Type: b.Type, Layout: kernel.Panels}, Panel: tiling.Panel(&m.Target), Group: int(arith.Group)}
	if m.Level == kernel.Portable {
		p.Matrix.Type = arith.B
	}
	spec := kernel.Spec{Level: m.Level, Width: uint8(m.VectorBytes), Arithmetic: arith, A: b, C: p.Matrix, Panel: int16(p.Panel)}
	c, err := compileCopier(spec, k, n)
	if err != nil {
		return Packed{}, err
	}
	p.Stride = roundUp(k, p.Group) * p.Matrix.Type.Size()
	p.Data = aligned(make([]byte, roundUp(n, p.Panel)*p.Stride+kernel.CacheLine))
	c.Run(p.Operand, data)
	return p, nil
}

// Family is the schedules of one problem for every M. It holds all their kernels.
type Family struct {
	few     [tiling.FewRows + 1]*Schedule // by M
	kernels map[kernel.Spec]*Kernel
}

// NewFamily generates the kernels of r, whose B is Packed, for every M.
func NewFamily(r Request) (*Family, error) {
	f := &Family{kernels: make(map[kernel.Spec]*Kernel)}
	state := currentState()
	r.shared = true
	// Past FewRows the tile is fixed, so only the rows left over make a difference.
	for r.M = 0; r.M <= 2*tiling.FewRows; r.M++ {
		var err error
		s := new(Schedule)
		s.plan(&r)
		s.eachKernel(func(spec kernel.Spec) *Kernel {
			if f.kernels[spec] == nil && err == nil {
				f.kernels[spec], err = state.sharedKernel(&spec)
			}
			return f.kernels[spec]
		})
		if err != nil {
			return nil, err
		}
		if r.M <= tiling.FewRows {
			f.few[r.M] = s
		}
	}
	return f, nil
}

// Run computes r, which differs from the family's request only in M, LDA and LDC.
func (f *Family) Run(r *Request, threads int, a, b, c unsafe.Pointer, args *kernel.Args) {
	var s Schedule
	if r.M <= tiling.FewRows {
		s = *f.few[r.M]
		s.LDA, s.LDC = r.LDA, r.LDC
	} else {
		s.plan(r)
		s.shared = true
		s.eachKernel(func(spec kernel.Spec) *Kernel { return f.kernels[spec] })
	}
	s.Run(threads, a, b, c, args)
}
