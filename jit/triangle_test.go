//go:build !jitgemm_nojit

package jit_test

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/jit"
	"github.com/jitgemm/jitgemm/tiling"
)

// Emulators run only a sample of these kernels, so see on any host that the
// largest of every kind fits in each level's registers.
func TestTrianglesFitTheRegisters(t *testing.T) {
	generate := func(spec kernel.Spec, rows, cols kernel.Run) {
		spec.Alpha, spec.Tiles[0] = kernel.Other, kernel.Strip{Cols: cols, Rows: [2]kernel.Run{rows}}
		if _, err := jit.Generate(spec, false); err != nil {
			t.Errorf("%s: %v", spec.String(), err)
		}
	}
	dynamic := func(n int) kernel.Run { return kernel.Run{Count: kernel.Dynamic, Size: int16(n)} }

	for _, level := range []kernel.Level{kernel.AVX2, kernel.AVX512, kernel.NEON} {
		machine := &kernel.Machine{Target: isa.Describe(level), Caches: isa.Host().Caches}
		fit := func(job kernel.Job, a, b kernel.Matrix) (blocking kernel.Blocking) {
			tiling.Routine(job, &kernel.Problem{M: 40, N: 40, K: 10, A: a, B: b, C: a.Type}, machine, &blocking)
			return blocking
		}
		for _, typ := range []kernel.Type{kernel.F32, kernel.F64, kernel.C64, kernel.C128} {
			for _, layout := range []kernel.Layout{kernel.ByRow, kernel.ByColumn} {
				a := kernel.Matrix{Type: typ, Layout: layout, Conj: typ.IsComplex()}
				triangular, update := fit(kernel.TriangularJob, a, a), fit(kernel.UpdateJob, a, kernel.Matrix{Type: typ})
				for _, traits := range []kernel.Triangle{0, kernel.Unit, kernel.Solve, kernel.Solve | kernel.Unit} {
					triangular.Kernel.Triangle = kernel.Upper | traits
					generate(triangular.Kernel, dynamic(triangular.Rows), dynamic(triangular.Cols))
					generate(triangular.Kernel, dynamic(triangular.Rows), dynamic(triangular.Cols-1))
				}
				update.Kernel.Beta = kernel.Other
				generate(update.Kernel, dynamic(update.Rows), dynamic(update.Cols))
			}

			symmetric := fit(kernel.SymmetricJob, kernel.Matrix{Type: typ}, kernel.Matrix{Type: typ, Layout: kernel.ByColumn})
			symmetric.Kernel.Triangle, symmetric.Kernel.Beta = kernel.Lower|kernel.Symmetric, kernel.Other
			if typ.IsComplex() {
				symmetric.Kernel.Triangle |= kernel.Hermitian
			}
			generate(symmetric.Kernel, kernel.Run{Count: 1, Size: 1}, kernel.Run{Count: 1, Size: int16(symmetric.Cols)})
		}
	}
}
