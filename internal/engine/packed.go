package engine

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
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
	panels, stride, panel := p.request.B, p.request.LDB, m.Panel()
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
	packed.LDB, packed.Alpha, packed.Shared = roundUp(r.K, int(arith.Group))*packed.B.Type.Size(), kernel.One, true
	return packed
}

// makeDense gives a ByRow A and C no padding.
func (r *Request) makeDense() { r.LDA, r.LDC = r.K*r.A.Type.Size(), r.N*r.C.Size() }

// Level returns the level that B was packed for.
func (p *Packed) Level() kernel.Level { return p.request.Machine.Level }

// repackForPortable reads the panels back, without generated code, and packs them anew.
func (p *Packed) repackForPortable() (*Packed, error) {
	r := p.request
	size, panel := r.B.Type.Size(), r.Machine.Panel()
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
