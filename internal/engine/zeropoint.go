package engine

import (
	"encoding/binary"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// With zero points za for the rows of A and zb for the columns of B,
//
//	Σ (a − za)(b − zb) = Σ ab − za·Σ b − zb·(Σ a − K·za)
//
// so the kernels multiply the elements as they are, and the epilogue takes away
// two outer products. This file makes their four vectors, a block at a time.

// zeroPoints replaces a block's first four operands, which are as
// kernel.ZeroPointSteps describes, by vectors in the workspace.
func (s *Schedule) zeroPoints(steps *[kernel.MaxSteps]kernel.Operand, o *operands, block box, space kernel.Operand) {
	vector := func(step, n int) []int32 {
		return unsafe.Slice((*int32)(unsafe.Add(space.Data, step*space.Stride)), n)
	}
	sumsB, zerosA := vector(kernel.SumsOfB, block.n), vector(kernel.ZerosOfA, block.m)
	zerosB, sumsA := vector(kernel.ZerosOfB, block.n), vector(kernel.SumsOfA, block.m)
	gather(zerosA, o.steps[kernel.ZerosOfA], block.i)
	gather(zerosB, o.steps[kernel.ZerosOfB], block.j)
	gather(sumsB, o.steps[kernel.SumsOfB], block.j)
	clear(sumsA)
	if s.K > 0 && o.steps[kernel.ZerosOfA].Data != nil && o.steps[kernel.SumsOfB].Data == nil {
		sumColumns(sumsB, s.B, kernel.Operand{Data: o.b, Stride: s.LDB}.At(s.B, 0, block.j, 0), s.K)
	}
	if s.K > 0 && o.steps[kernel.ZerosOfB].Data != nil {
		sumColumns(sumsA, s.A.Transposed(), kernel.Operand{Data: o.a, Stride: s.LDA}.At(s.A, block.i, 0, 0), s.K)
		for i, zero := range zerosA {
			sumsA[i] -= int32(s.K) * zero
		}
	}
	for step := range kernel.ZeroPointSteps {
		steps[step] = kernel.Operand{Data: unsafe.Add(space.Data, step*space.Stride), Stride: kernel.I32.Size()}
	}
}

// gather fills dst from element first of a strided vector, or with zeros if there is none.
func gather(dst []int32, v kernel.Operand, first int) {
	if v.Data == nil {
		clear(dst)
		return
	}
	for i := range dst {
		dst[i] = *(*int32)(unsafe.Add(v.Data, (first+i)*v.Stride))
	}
}

// Eight bytes at a time are summed in the 16-bit fields of two words, which
// hold this many without overflow. Signed bytes are first made unsigned.
const (
	bytesInField = 256
	lowBytes     = 0x00ff00ff00ff00ff
	everyByte    = 0x0101010101010101
)

// sumColumns sets sums to those of the columns of an 8-bit matrix that is ByRow or ByColumn.
func sumColumns(sums []int32, m kernel.Matrix, data kernel.Operand, rows int) {
	var flip byte
	if m.Type == kernel.I8 {
		flip = 0x80
	}
	line := func(i, n int) []byte { return unsafe.Slice((*byte)(unsafe.Add(data.Data, i*data.Stride)), n) }
	for j := range sums {
		sums[j] = -int32(flip) * int32(rows)
		if m.Layout == kernel.ByColumn {
			sums[j] += sumBytes(line(j, rows), flip)
		}
	}
	if m.Layout == kernel.ByColumn {
		return
	}

	const rowsAtOnce = 32 // few enough to stay in L1 while the columns pass
	for first := 0; first < rows; first += rowsAtOnce {
		last, j := min(rows, first+rowsAtOnce), 0
		for ; j+8 <= len(sums); j += 8 {
			var even, odd uint64
			for i := first; i < last; i++ {
				w := binary.LittleEndian.Uint64(line(i, j+8)[j:]) ^ uint64(flip)*everyByte
				even, odd = even+w&lowBytes, odd+w>>8&lowBytes
			}
			for field := range 4 {
				sums[j+2*field] += int32(uint16(even >> (16 * field)))
				sums[j+2*field+1] += int32(uint16(odd >> (16 * field)))
			}
		}
		for i := first; i < last; i++ {
			for x, b := range line(i, len(sums))[j:] {
				sums[j+x] += int32(b ^ flip)
			}
		}
	}
}

func sumBytes(line []byte, flip byte) (sum int32) {
	for len(line) >= 8 {
		var fields uint64
		for range min(len(line)/8, bytesInField/2) {
			w := binary.LittleEndian.Uint64(line) ^ uint64(flip)*everyByte
			fields, line = fields+w&lowBytes+w>>8&lowBytes, line[8:]
		}
		for ; fields != 0; fields >>= 16 {
			sum += int32(uint16(fields))
		}
	}
	for _, b := range line {
		sum += int32(b ^ flip)
	}
	return sum
}
