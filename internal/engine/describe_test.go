//go:build !jitgemm_nojit

package engine

import (
	"math/rand/v2"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/jit"
)

// generateAll fails if the model asks for a kernel that has too few registers,
// or an offset that no instruction holds.
func generateAll(t *testing.T, p kernel.Problem) {
	t.Helper()
	for level := kernel.AVX2; level < kernel.NumLevels; level++ {
		machine := kernel.Machine{Target: isa.Describe(level), Caches: kernel.Caches{L1: 32 << 10, L2: 1 << 20, L3: 32 << 20}}
		s, specs := Explain(&Request{Problem: p, Machine: &machine})
		for _, spec := range specs {
			if _, err := jit.Generate(spec, false); err != nil {
				t.Errorf("%s, strides %d, %d and %d: %v: %v", s.Describe(1), p.LDA, p.LDB, p.LDC, &spec, err)
			}
		}
	}
}

// A turned tile has a line of C for each of its columns, and may have hundreds.
func TestWideTurnedTileOverHugeStride(t *testing.T) {
	generateAll(t, kernel.Problem{
		M: 274, N: 1, K: 23, LDA: 274 * 4, LDB: 64, LDC: 1<<25 - 16,
		A: kernel.Matrix{Type: kernel.F32, Layout: kernel.ByColumn}, B: kernel.Matrix{Type: kernel.F32}, C: kernel.F32,
		Alpha: kernel.One,
	})
}

// Planning touches no operand, so it reaches sizes and strides that no run could.
func TestEveryPlannedKernelGenerates(t *testing.T) {
	problems := 1000
	if testing.Short() {
		problems = 50
	}
	random := rand.New(rand.NewPCG(1, 1))
	size := func() int { return 1 + random.IntN(1<<random.IntN(15)) }
	operand := func(t kernel.Type, layout kernel.Layout, rows, cols int) (kernel.Matrix, int) {
		if layout == kernel.ByColumn {
			cols = rows
		}
		dense := cols * t.Size()
		strides := [...]int{dense, dense, roundUp(dense, 4096), dense + 1<<(18+random.IntN(13))}
		return kernel.Matrix{Type: t, Layout: layout}, strides[random.IntN(len(strides))]
	}
	for range problems {
		p := kernel.Problem{M: size(), N: size(), K: size(), Alpha: kernel.Other, Beta: kernel.Other}
		p.C = [...]kernel.Type{kernel.F32, kernel.F64, kernel.C64, kernel.C128}[random.IntN(4)]
		p.A, p.LDA = operand(p.C, kernel.Layout(random.IntN(2)), p.M, p.K)
		p.B, p.LDB = operand(p.C, kernel.Layout(random.IntN(2)), p.K, p.N)
		_, p.LDC = operand(p.C, kernel.ByRow, p.M, p.N)
		p.Normalize(kernel.ByRow)
		generateAll(t, p)
	}
}
