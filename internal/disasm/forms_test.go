package disasm

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// An operation is one call to an emitter.
type operation func(kernel.Emitter)

// operations returns every operation, with every type, size and kind of
// operand. It is for the emitter to refuse those that its level lacks.
func operations(target kernel.Target, width int) (ops []operation) {
	add := func(op operation) { ops = append(ops, op) }
	r := kernel.Reg(target.Registers - 1)
	places := []kernel.Mem{
		{}, {Base: r, Disp: -1}, {Base: r, Disp: 64}, {Disp: -256}, {Disp: 4097},
		{Base: 1, Index: r, Scale: 1}, {Base: r, Index: 1, Scale: 8, Disp: math.MinInt32},
	}

	for _, v := range []int64{0, 1, -1, 4096, -70000, math.MaxInt32, math.MaxUint32, math.MinInt64, 0x123456789abcdef} {
		add(func(e kernel.Emitter) { e.Set(r, v) })
		add(func(e kernel.Emitter) { e.Scale(0, r, int(int32(v))) })
		add(func(e kernel.Emitter) { e.Address(r, kernel.Mem{Base: r, Disp: int(int32(v))}) })
		for _, sign := range []kernel.Sign{kernel.Negative, kernel.NotNegative} {
			add(func(e kernel.Emitter) {
				l := e.NewLabel()
				e.Bind(l, false)
				e.AddJump(r, int(int32(v)), sign, l)
			})
		}
	}
	add(func(e kernel.Emitter) { e.Multiply(0, 1, r) })
	for length := range 50 { // for every size of padding and of jump
		add(func(e kernel.Emitter) {
			l := e.NewLabel()
			e.JumpLess(0, r, l)
			for range length {
				e.Address(0, kernel.Mem{Base: r})
			}
			e.Bind(l, true)
		})
	}
	for _, m := range places {
		add(func(e kernel.Emitter) { e.Address(1, m) })
		add(func(e kernel.Emitter) { e.LoadWord(r, m) })
		add(func(e kernel.Emitter) { e.Prefetch(m) })
	}
	for _, v := range []kernel.Vec{3, kernel.Vec(target.Vectors - 1)} {
		ops = append(ops, memoryOperations(v, places, width)...)
		ops = append(ops, vectorOperations(v, places)...)
	}
	return ops
}

func memoryOperations(v kernel.Vec, places []kernel.Mem, width int) (ops []operation) {
	add := func(op operation) { ops = append(ops, op) }
	for _, move := range []func(kernel.Emitter, kernel.Vec, kernel.Type, kernel.Mem, kernel.Type, int){kernel.Emitter.Load, kernel.Emitter.Store} {
		for _, lane := range []kernel.Type{kernel.F32, kernel.U8, kernel.I16, kernel.I32} {
			for mem := kernel.F32; mem <= kernel.I32; mem++ {
				for n := 1; n*lane.Size() <= width; n++ {
					add(func(e kernel.Emitter) { move(e, v, lane, kernel.Mem{Disp: 64}, mem, n) })
				}
			}
		}
		for _, m := range places {
			for _, n := range []int{1, 2, 4, 8, width} {
				add(func(e kernel.Emitter) {
					move(e, v, kernel.U8, m, kernel.U8, n)
					move(e, 0, kernel.U8, m.Add(n), kernel.U8, n)
				})
			}
		}
	}
	for _, m := range places {
		for _, bytes := range []int{4, 8, 16} {
			add(func(e kernel.Emitter) { e.Broadcast(v, m, bytes) })
		}
	}
	for _, x := range []uint64{0, 1, 0xff00, 0x8181818181818181, 0x8000000080000000, 0x7fffffff7fffffff, 0x0000001200000012, 0x3f8000003f800000} {
		add(func(e kernel.Emitter) { e.Constant(v, x, x); e.Constant(0, x, 7) })
	}
	return ops
}

func vectorOperations(v kernel.Vec, places []kernel.Mem) (ops []operation) {
	add := func(op operation) { ops = append(ops, op) }
	factors := []kernel.Factor{{Vec: v}}
	for lane := range uint8(8) {
		factors = append(factors, kernel.Factor{Place: kernel.InLane, Vec: v, Lane: lane})
	}
	for _, m := range places {
		factors = append(factors, kernel.Factor{Place: kernel.InMemory, Mem: m}, kernel.Factor{Place: kernel.Splat, Mem: m})
	}
	for t := kernel.F32; t <= kernel.I32; t++ {
		for yt := kernel.F32; yt <= kernel.I32; yt++ {
			for _, y := range factors {
				add(func(e kernel.Emitter) { e.MulAdd(v-1, v-2, t, y, yt, 0) })
			}
		}
		for op := kernel.Add; op <= kernel.JoinHalves; op++ {
			add(func(e kernel.Emitter) { e.Binary(op, t, v, v-1, v-2) })
		}
	}
	for op := kernel.ShiftLeft; op <= kernel.SwapPairs; op++ {
		for _, n := range []int{4, 8, 31} {
			add(func(e kernel.Emitter) { e.Unary(op, v, v-1, n) })
		}
	}
	return ops
}
