//go:build !jitgemm_nojit

package engine

import (
	"math/rand/v2"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/jit"
)

// A batch's loop takes general registers on top of the tile's own, and the
// tallest tiles belong to levels that the host may lack.
func TestBatchKernelsFitTheRegisters(t *testing.T) {
	random, generated := rand.New(rand.NewPCG(1, 1)), 0
	pairs := [][2]kernel.Type{
		{kernel.F32, kernel.F32}, {kernel.F64, kernel.F64}, {kernel.C64, kernel.C64}, {kernel.C128, kernel.C128},
		{kernel.I8, kernel.I8}, {kernel.U8, kernel.I8}, {kernel.F32, kernel.F16}, {kernel.BF16, kernel.BF16},
	}
	cases := 3000
	if testing.Short() {
		cases = 100
	}
	for range cases {
		r := Request{Machine: &reduceMachines()[1+random.IntN(kernel.NumLevels-1)]}
		pair := pairs[random.IntN(len(pairs))]
		r.M, r.N, r.K = 1+random.IntN(50), 1+random.IntN(4<<random.IntN(6)), 1+random.IntN(8<<random.IntN(6))
		r.A = kernel.Matrix{Type: pair[0], Layout: kernel.Layout(random.IntN(2))}
		r.B = kernel.Matrix{Type: pair[1], Layout: kernel.Layout(random.IntN(2))}
		r.C, r.Alpha, r.Beta = r.Accumulator(), kernel.One, kernel.One
		r.LDA, r.LDB, r.LDC = 257*r.A.Type.Size(), 259*r.B.Type.Size(), 261*r.C.Size()
		r.Batch = kernel.Strided + kernel.Batch(random.IntN(2))
		if s, _ := Explain(&r); s.Strategy == kernel.Direct {
			generated++
			if _, err := jit.Generate(s.Kernel, false); err != nil {
				t.Errorf("%s: %v", s.Kernel.String(), err)
			}
		}
	}
	if generated < cases/5 {
		t.Errorf("only %d of %d cases had a batch loop", generated, cases)
	}
}
