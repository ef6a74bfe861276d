package engine

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Describe says in one line how the schedule runs under a limit on threads.
func (s *Schedule) Describe(threads int) string {
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	text := s.name()
	if s.Strategy != kernel.Scale {
		m, n, turned := s.M, s.N, ""
		if s.Turns() {
			m, n, turned = n, m, " of Cᵀ"
		}
		text += fmt.Sprintf(", tile %d×%d, blocks %d×%d×%d%s", s.Rows, s.Cols, min(s.MC, m), min(s.NC, n), min(s.KC, s.K), turned)
	}
	switch {
	case s.Kernel.Spreads():
		text += ", spread"
	case s.Kernel.Prefetch&(kernel.LinesOfA|kernel.LinesOfB) != 0:
		text += ", looking ahead"
	case s.Kernel.Prefetch&kernel.NextBlock != 0:
		text += ", a block ahead"
	}
	if n := s.segments(); n > 1 {
		text += fmt.Sprintf(", K in %d segments", n)
	}
	return text + fmt.Sprintf(", threads %d", min(threads, s.MaxThreads))
}

func (s *Schedule) name() string {
	return fmt.Sprintf("%s: %v %v", s.String(), s.Machine.Level, s.Strategy)
}

// Explain plans r for any machine without generating code, and returns the
// specs of the kernels that it would need. The schedule cannot be run.
func Explain(r *Request) (s *Schedule, specs []kernel.Spec) {
	s = new(Schedule)
	s.plan(r)
	s.eachKernel(func(spec kernel.Spec) *Kernel {
		if !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
		return nil
	})
	return s, specs
}

// ExplainPacked is Explain for a product whose B, as r describes it, goes through Pack.
func ExplainPacked(r Request) (*Schedule, []kernel.Spec) {
	r = r.inPanels()
	if r.M <= kernel.FewRows {
		r.makeDense() // as its family does
	}
	return Explain(&r)
}

// InterceptError holds the request that Intercept stopped.
type InterceptError struct{ Request Request }

func (*InterceptError) Error() string { return "jitgemm: the request was intercepted" }
