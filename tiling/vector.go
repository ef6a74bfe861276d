package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// VectorBytes is the unit in which kernels take long vectors: as many whole
// registers as a turn of a loop needs, on any level. VectorPiece is the most
// that one call takes: about 30 µs from main memory.
const VectorBytes, VectorPiece = 256, 128 << 10

// dotWays covers the latency of a multiply, where the loads allow one in a cycle.
const dotWays = 4

// Axpby describes the kernel for C = alpha·Carry + beta·C, on one row.
func Axpby(machine *kernel.Machine, t kernel.Type, k *kernel.Spec) {
	vectorKernel(machine, t, VectorBytes/t.Size(), k)
	k.Carry = true
}

// Dot describes the kernel for one inner product.
func Dot(machine *kernel.Machine, t kernel.Type, k *kernel.Spec) {
	vectorKernel(machine, t, 1, k)
	k.Form, k.K, k.B.Layout, k.Tiles[0].Cols.Count = kernel.Dot, kernel.Dynamic, kernel.ByColumn, 1
	k.Unroll, k.Ways = dotWays, dotWays
}

func vectorKernel(machine *kernel.Machine, t kernel.Type, cols int, k *kernel.Spec) {
	k.Level, k.Width, k.Unroll = machine.Level, uint8(machine.VectorBytes), 1
	k.Arithmetic = kernel.Arithmetic{A: t, B: t, Acc: t, Group: 1}
	k.A.Type, k.B.Type, k.C.Type = t, t, t
	k.Tiles[0].Cols, k.Tiles[0].Rows[0] = kernel.Run{Count: kernel.Dynamic, Size: int16(cols)}, kernel.Run{Count: 1, Size: 1}
}
