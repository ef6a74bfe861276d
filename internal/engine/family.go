package engine

import "github.com/jitgemm/jitgemm/internal/kernel"

// family is the schedules of one kind of product for every M. It holds all their kernels.
type family struct {
	c        kernel.Type
	epilogue kernel.Epilogue
	next     *family

	few     [kernel.FewRows + 1]*Schedule // by M
	kernels map[kernel.Spec]*Kernel
	err     error // why it is incomplete
}

// familyOf returns the family that r belongs to, which it makes if need be.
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
