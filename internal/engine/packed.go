package engine

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// Packed is a K×N matrix B in Panels, for one machine and one type of A, and
// the code of every kind of product that it has been in.
type Packed struct {
	request Request // what all its products share
	data    unsafe.Pointer
	sums    []int32 // of its columns, for the zero points of an 8-bit A

	labels   labels
	families atomic.Pointer[family] // a list, to which only adding is locked
	adding   sync.Mutex
	// fallback is B in the portable level's layout, for when no more code can be generated.
	fallback func() (*Packed, error)
}

// Pack copies B, which r describes along with N, K, the type of A and the
// options. B keeps a narrow type wherever the kernels can widen it as they load.
func Pack(r Request, b kernel.Operand) (*Packed, error) {
	m, arith := r.Machine, r.Machine.Arithmetic(r.A.Type, r.B.Type)
	p := &Packed{request: r.inPanels()}
	panels, stride, panel := p.request.B, p.request.LDB, tiling.Panel(&m.Target)
	spec := kernel.Spec{Level: m.Level, Width: uint8(m.VectorBytes), Arithmetic: arith, A: r.B, C: panels, Panel: int16(panel)}
	copier, err := compileCopier(spec, r.K, r.N)
	if errors.Is(err, errNoMemory) {
		r.Machine = machineUpTo(kernel.Portable)
		return Pack(r, b)
	}
	if err != nil {
		return nil, err
	}

	p.data = aligned(make([]byte, roundUp(r.N, panel)*stride+kernel.CacheLine))
	copier.Run(kernel.Operand{Data: p.data, Stride: stride}, b)
	if arith.Acc == kernel.I32 && r.K > 0 {
		p.sums = make([]int32, r.N)
		sumColumns(p.sums, r.B, b, r.K)
	}
	if currentState().ProfileLabels {
		p.labels = newLabels(fmt.Sprintf("%v weights %d×%d: %v", r.B.Type, r.K, r.N, m.Level))
	}
	p.fallback = sync.OnceValues(p.repackForPortable)
	return p, nil
}

// inPanels returns r as it is once B has been packed.
func (r *Request) inPanels() Request {
	packed, arith := *r, r.Machine.Arithmetic(r.A.Type, r.B.Type)
	packed.B = kernel.Matrix{Type: r.B.Type, Layout: kernel.Panels}
	if r.Machine.Level == kernel.Portable {
		packed.B.Type = arith.B
	}
	packed.LDB, packed.Alpha, packed.shared = roundUp(r.K, int(arith.Group))*packed.B.Type.Size(), kernel.One, true
	return packed
}

// makeDense gives a ByRow A and C no padding.
func (r *Request) makeDense() { r.LDA, r.LDC = r.K*r.A.Type.Size(), r.N*r.C.Size() }

// Level returns the level that B was packed for.
func (p *Packed) Level() kernel.Level { return p.request.Machine.Level }

// repackForPortable reads the panels back, without generated code, and packs them anew.
func (p *Packed) repackForPortable() (*Packed, error) {
	r := p.request
	size, panel := r.B.Type.Size(), tiling.Panel(&r.Machine.Target)
	group := int(r.Machine.Arithmetic(r.A.Type, r.B.Type).Group)
	panels := unsafe.Slice((*byte)(p.data), roundUp(r.N, panel)*r.LDB)
	columns := make([]byte, 0, r.N*r.K*size)
	for j := range r.N {
		for k := range r.K {
			at := (j-j%panel)*r.LDB + ((k/group*panel+j%panel)*group+k%group)*size
			columns = append(columns, panels[at:at+size]...)
		}
	}
	r.B.Layout, r.Machine = kernel.ByColumn, machineUpTo(kernel.Portable)
	return Pack(r, kernel.Operand{Data: unsafe.Pointer(unsafe.SliceData(columns)), Stride: r.K * size})
}

// Run multiplies a ByRow A by B. Of the problem it reads M, LDA, LDC, C and the Epilogue.
func (p *Packed) Run(problem *kernel.Problem, threads int, a, c unsafe.Pointer, operands *[kernel.MaxSteps]kernel.Operand) error {
	r := p.request
	r.M, r.LDA, r.LDC, r.C, r.Epilogue = problem.M, problem.LDA, problem.LDC, problem.C, problem.Epilogue
	if r.intercept {
		return &InterceptError{r}
	}
	var s Schedule
	err := p.familyOf(&r).schedule(&s, &r)
	if errors.Is(err, errNoMemory) {
		if p, err = p.fallback(); err == nil {
			err = p.Run(problem, threads, a, c, operands)
		}
		return err
	}
	if err != nil {
		return err
	}
	if r.Epilogue.HasZeroPoints() {
		operands[kernel.SumsOfB] = kernel.Operand{Data: unsafe.Pointer(unsafe.SliceData(p.sums)), Stride: kernel.I32.Size()}
	}
	s.labels = p.labels
	s.Run(threads, a, p.data, c, &kernel.Args{Operands: operands})
	return nil
}

func (p *Packed) familyOf(r *Request) *family {
	if f := p.families.Load().find(r); f != nil {
		return f
	}
	p.adding.Lock()
	defer p.adding.Unlock()
	f := p.families.Load().find(r)
	if f == nil {
		f = newFamily(*r)
		f.next = p.families.Load()
		p.families.Store(f)
	}
	return f
}

// family is the schedules of one kind of product for every M. It holds all their kernels.
type family struct {
	c        kernel.Type
	epilogue kernel.Epilogue
	next     *family

	few     [kernel.FewRows + 1]*Schedule // by M
	kernels map[kernel.Spec]*Kernel
	err     error // why it is incomplete
}

// find searches the list that starts at f.
func (f *family) find(r *Request) *family {
	for f != nil && (f.c != r.C || f.epilogue != r.Epilogue) {
		f = f.next
	}
	return f
}

func newFamily(r Request) *family {
	f := &family{c: r.C, epilogue: r.Epilogue, kernels: make(map[kernel.Spec]*Kernel)}
	state := currentState()
	// The first caller's strides must not shape the code that the others get.
	r.makeDense()
	// Past FewRows the tile is fixed, so only the rows left over make a difference.
	for r.M = 0; r.M <= 2*kernel.FewRows && f.err == nil; r.M++ {
		s := new(Schedule)
		s.plan(&r)
		s.eachKernel(func(spec kernel.Spec) *Kernel {
			if f.kernels[spec] == nil && f.err == nil {
				f.kernels[spec], f.err = state.sharedKernel(&spec)
			}
			return f.kernels[spec]
		})
		if r.M <= kernel.FewRows {
			f.few[r.M] = s
		}
	}
	return f
}

// schedule fills in s for r, which is of the family's kind.
func (f *family) schedule(s *Schedule, r *Request) (err error) {
	switch {
	case f.err != nil:
		return f.err
	case r.M <= kernel.FewRows:
		*s = *f.few[r.M]
		s.LDA, s.LDC = r.LDA, r.LDC
		return nil
	}
	s.plan(r)
	s.eachKernel(func(spec kernel.Spec) *Kernel {
		k := f.kernels[spec]
		if k == nil && err == nil { // the tiling model has broken its word: be slow, but right
			k, err = currentState().sharedKernel(&spec)
		}
		return k
	})
	return err
}
