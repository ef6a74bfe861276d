package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/isa"
)

// product is a multiplication, and the way to have it computed.
type product struct {
	oracle.Case
	types                types
	fusion               *oracle.Fusion // nil for Gemm and Mul
	machine              *kernel.Machine
	threads              int // 0 follows GOMAXPROCS
	shared, reproducible bool
}

func (p *product) packed() bool { return p.fusion != nil && p.fusion.Packed }

// trial makes p's operands.
func (p *product) trial() oracle.Trial {
	if p.fusion != nil {
		return p.types.fused.New(p.Case, *p.fusion)
	}
	return p.types.New(p.Case)
}

// hostAt describes this machine as if it had the given level.
func hostAt(level kernel.Level) *kernel.Machine {
	return &kernel.Machine{Target: isa.Describe(level), Caches: isa.Host().Caches}
}

func (p *product) options() []jitgemm.Option {
	options := []jitgemm.Option{jitgemm.Option(engine.OnMachine(p.machine)), jitgemm.Threads(p.threads)}
	if p.shared {
		options = append(options, jitgemm.Option(engine.SharedTier()))
	}
	if p.reproducible {
		options = append(options, jitgemm.Reproducible())
	}
	return options
}

// explanation is what the engine decides about a product.
type explanation struct {
	*engine.Schedule
	specs   []kernel.Spec
	swapped bool    // it computes Cᵀ = Bᵀ·Aᵀ
	bytes   float64 // in the operands
}

// explain plans p as the library would, but for any level, and with no operands or code.
func (p *product) explain() (e explanation, err error) {
	operand := func(name string, t kernel.Type, trans jitgemm.Transpose, rows, cols, ld int) (kernel.Matrix, int) {
		m := kernel.Matrix{Type: t, Conj: trans == jitgemm.ConjTrans && t.IsComplex()}
		lines, length := rows, cols
		if (trans != jitgemm.NoTrans) != (p.Order == jitgemm.ColMajor) {
			m.Layout, lines, length = kernel.ByColumn, cols, rows
		}
		if ld = cmp.Or(ld, length); ld < length {
			err = usagef("-ld%s is %d, but %s is %d×%d, so it must be at least %d", strings.ToLower(name), ld, name, rows, cols, length)
			return m, 0
		}
		span, elements, ok := extent.Of(lines, length, ld, t.Size())
		if !ok {
			err = fmt.Errorf("%s, %d×%d with a stride of %d, is too large for any memory: its size in bytes overflows an int", name, rows, cols, ld)
		}
		e.bytes += float64(elements) * float64(t.Size())
		return m, span.Stride
	}

	var r engine.Request
	var c kernel.Matrix
	r.M, r.N, r.K, r.C = p.M, p.N, p.K, p.types.c
	r.Alpha, r.Beta = p.types.class(p.Alpha), p.types.class(p.Beta)
	r.A, r.LDA = operand("A", p.types.a, p.TransA, p.M, p.K, p.LDA)
	r.B, r.LDB = operand("B", p.types.b, p.TransB, p.K, p.N, p.LDB)
	c, r.LDC = operand("C", p.types.c, jitgemm.NoTrans, p.M, p.N, p.LDC)
	if err != nil {
		return e, err
	}
	ldc := r.LDC
	if !p.packed() {
		e.swapped = r.Normalize(c.Layout)
	}
	if p.fusion != nil {
		e.bytes += p.fusedBytes(ldc)
		if r.Epilogue, err = p.lowered(); err != nil {
			return e, err
		}
	}
	if _, err := engine.Apply(&r, p.options()); err != nil {
		return e, err
	}
	if p.packed() {
		e.Schedule, e.specs = engine.ExplainPacked(r)
	} else {
		e.Schedule, e.specs = engine.Explain(&r)
	}
	return e, nil
}

// fusedBytes bounds the memory of the epilogue's matrices, whose stride is ldc bytes, and of packed weights.
func (p *product) fusedBytes(ldc int) (bytes float64) {
	lines := p.M
	if p.Order == jitgemm.ColMajor {
		lines = p.N
	}
	for _, matrix := range []oracle.Presence{p.fusion.Add, p.fusion.Multiply} {
		if matrix == oracle.Full {
			bytes += float64(lines) * float64(ldc)
		}
	}
	if p.packed() {
		bytes += float64(p.K) * float64(p.N) * float64(kernel.F32.Size())
	}
	return bytes
}

// plan makes the library's plan for trial, which holds p's operands. It fails if
// the library fell back on another level, as it does when executable memory runs out.
func (p *product) plan(trial oracle.Trial) (oracle.Plan, error) {
	plan, err := trial.Plan(p.options()...)
	if err == nil && !strings.Contains(plan.String()+" ", fmt.Sprintf(": %v ", p.machine.Level)) {
		err = fmt.Errorf("asked for %v, but got %v; JITGEMM_VERBOSE=1 logs why", p.machine.Level, plan)
	}
	return plan, err
}
