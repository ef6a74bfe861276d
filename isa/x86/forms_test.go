package x86_test

import (
	"cmp"
	"math"
	"slices"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func always(kernel.Level, operands) bool     { return true }
func vnni(l kernel.Level, _ operands) bool   { return l == kernel.AVX512VNNI }
func noVNNI(l kernel.Level, _ operands) bool { return l != kernel.AVX512VNNI }

func exactly(width int) scope {
	return func(_ kernel.Level, o operands) bool { return o.width == width }
}
func atLeast(width int) scope {
	return func(_ kernel.Level, o operands) bool { return o.width >= width }
}

func avx2(width int) scope {
	return func(l kernel.Level, o operands) bool { return l == kernel.AVX2 && o.width >= width }
}

func avx512(width int) scope {
	return func(l kernel.Level, o operands) bool { return l != kernel.AVX2 && o.width >= width }
}

func avx512At(width int) scope {
	return func(l kernel.Level, o operands) bool { return l != kernel.AVX2 && o.width == width }
}

// vex applies at one width, according to whether VEX can name the first n of a, b and c.
func vex(width int, can bool, n int) scope {
	return func(_ kernel.Level, o operands) bool {
		return o.width == width && can == (slices.Max([]kernel.Vec{o.a, o.b, o.c}[:n]) < 16)
	}
}

type operation = func(e kernel.Emitter, o operands)

func set(v int64) operation { return func(e kernel.Emitter, o operands) { e.Set(o.r, v) } }

func advance(disp int) operation {
	return func(e kernel.Emitter, o operands) { e.Address(o.r, kernel.Mem{Base: o.r, Disp: disp}) }
}

func addJump(v int, s kernel.Sign) operation {
	return func(e kernel.Emitter, o operands) {
		l := e.NewLabel()
		e.AddJump(o.r, v, s, l)
		e.Bind(l, false)
	}
}

var scalarForms = []form{
	{always, set(0), "xorl E, E"},
	{always, set(1), "movl $1, E"},
	{always, set(math.MaxUint32), "movl $4294967295, E"},
	{always, set(math.MinInt32), "movq $-2147483648, R"},
	{always, set(math.MinInt32 - 1), "movq pool, R"},
	{always, set(math.MaxUint32 + 1), "movq pool, R"},
	{always, advance(0), ""},
	{always, advance(-128), "addq $-128, R"},
	{always, advance(math.MaxInt32), "addq $2147483647, R"},
	{always, func(e kernel.Emitter, o operands) { e.Address(o.r, kernel.Mem{Base: o.s}) }, "movq S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Address(o.r, kernel.Mem{Base: o.r, Index: o.s, Scale: 1}) }, "addq S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Address(o.r, o.m.Add(3)) }, "leaq M3, R"},
	{always, func(e kernel.Emitter, o operands) { e.LoadWord(o.r, o.m) }, "movq M, R"},
	{always, func(e kernel.Emitter, o operands) { e.Multiply(o.r, o.s, o.r) }, "imulq S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Multiply(o.r, o.s, o.s) }, "movq S, R; imulq S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Scale(o.r, o.s, -128) }, "imulq $-128, S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Scale(o.r, o.s, 128) }, "imulq $128, S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Scale(o.r, o.s, math.MinInt32) }, "imulq $-2147483648, S, R"},
	{always, func(e kernel.Emitter, o operands) { e.Prefetch(o.m) }, "prefetcht0 M"},
	{always, addJump(128, kernel.Negative), "addq $128, R; jl 0"},
	{always, addJump(math.MinInt32, kernel.NotNegative), "addq $-2147483648, R; jge 0"},
	{always, func(e kernel.Emitter, o operands) {
		l := e.NewLabel()
		e.Bind(l, true)
		e.JumpLess(o.r, o.s, l)
	}, "cmpq S, R; jl -5"},
}

// whole, in place of a count, fills the vector.
const whole = 0

func (o operands) count(n int, lane kernel.Type) int { return cmp.Or(n, o.width/lane.Size()) }

func load(lane, mem kernel.Type, n int) operation {
	return func(e kernel.Emitter, o operands) { e.Load(o.a, lane, o.m, mem, o.count(n, lane)) }
}

func store(lane, mem kernel.Type, n int) operation {
	return func(e kernel.Emitter, o operands) { e.Store(o.a, lane, o.m, mem, o.count(n, lane)) }
}

const mask = "kmovq pool, %k1; "

var loadForms = []form{
	{always, load(kernel.F32, kernel.F32, whole), "vmovups M, Va"},
	{always, load(kernel.F32, kernel.F32, 1), "vmovss M, Xa"},
	{always, load(kernel.F64, kernel.F64, 1), "vmovsd M, Xa"},
	{always, load(kernel.U8, kernel.U8, 16), "vmovups M, Xa"},
	{atLeast(32), load(kernel.C128, kernel.C128, 2), "vmovups M, Ya"},
	{always, load(kernel.I16, kernel.I8, whole), "vpmovsxbw M, Va"},
	{always, load(kernel.I16, kernel.U8, whole), "vpmovzxbw M, Va"},
	{always, load(kernel.I32, kernel.I8, whole), "vpmovsxbd M, Va"},
	{always, load(kernel.I32, kernel.U8, whole), "vpmovzxbd M, Va"},
	{always, load(kernel.I32, kernel.I16, whole), "vpmovsxwd M, Va"},
	{always, load(kernel.I32, kernel.U16, whole), "vpmovzxwd M, Va"},
	{always, load(kernel.F32, kernel.F16, whole), "vcvtph2ps M, Va"},
	{always, load(kernel.F32, kernel.F16, 4), "vcvtph2ps M, Xa"},
	{always, load(kernel.F32, kernel.F16, 2), "vmovss M, Xa; vcvtph2ps Xa, Xa"},
	{always, load(kernel.I16, kernel.I8, 4), "vmovss M, Xa; vpmovsxbw Xa, Xa"},

	{avx2(16), load(kernel.U8, kernel.U8, 3), "vxorps Xa, Xa, Xa; vpinsrw $0, M, Xa, Xa; vpinsrb $2, M2, Xa, Xa"},
	{avx2(16), load(kernel.U8, kernel.U8, 15), "vmovsd M, Xa; vinsertps $32, M8, Xa, Xa; vpinsrw $6, M12, Xa, Xa; vpinsrb $14, M14, Xa, Xa"},
	{avx2(32), load(kernel.F32, kernel.F32, 7), "vmovups pool, Ya; vmaskmovps M, Ya, Ya"},
	{avx2(32), load(kernel.I32, kernel.U8, 5), "vmovss M, Xa; vpinsrb $4, M4, Xa, Xa; vpmovzxbd Xa, Ya"},

	{avx512(16), load(kernel.F32, kernel.F32, 3), mask + "vmovups M, Xa {%k1} {z}"},
	{avx512(32), load(kernel.F64, kernel.F64, 3), mask + "vmovups M, Ya {%k1} {z}"},
	{avx512(64), load(kernel.F32, kernel.F32, 9), mask + "vmovups M, Za {%k1} {z}"},
	{avx512(32), load(kernel.U8, kernel.U8, 17), mask + "vmovdqu8 M, Ya {%k1} {z}"},
	{avx512(64), load(kernel.U8, kernel.U8, 63), mask + "vmovdqu8 M, Za {%k1} {z}"},
	{avx512(32), load(kernel.I32, kernel.I16, 7), mask + "vmovdqu8 M, Xa {%k1} {z}; vpmovsxwd Xa, Ya"},
	{avx512(64), load(kernel.I32, kernel.I8, 15), mask + "vmovdqu8 M, Xa {%k1} {z}; vpmovsxbd Xa, Za"},
	{avx512(64), load(kernel.I32, kernel.U16, 14), mask + "vmovups M, Ya {%k1} {z}; vpmovzxwd Ya, Za"},
	{avx512(64), load(kernel.I16, kernel.U8, 28), mask + "vmovups M, Ya {%k1} {z}; vpmovzxbw Ya, Za"},
	{avx512(64), load(kernel.F32, kernel.F16, 10), mask + "vmovups M, Ya {%k1} {z}; vcvtph2ps Ya, Za"},
}

var storeForms = []form{
	{always, store(kernel.F32, kernel.F32, whole), "vmovups Va, M"},
	{always, store(kernel.F32, kernel.F32, 1), "vmovss Xa, M"},
	{always, store(kernel.C64, kernel.C64, 1), "vmovsd Xa, M"},
	{always, store(kernel.F32, kernel.F16, whole), "vcvtps2ph $0, Va, M"},
	{always, store(kernel.F32, kernel.F16, 2), "vcvtps2ph $0, Xa, Xa; vmovss Xa, M"},

	{avx2(16), store(kernel.U8, kernel.U8, 3), "vpextrw $0, Xa, M; vpextrb $2, Xa, M2"},
	{avx2(16), store(kernel.U8, kernel.U8, 15), "vmovsd Xa, M; vextractps $2, Xa, M8; vpextrw $6, Xa, M12; vpextrb $14, Xa, M14"},
	{avx2(32), store(kernel.F32, kernel.F32, 7), "vmovups Xa, M; vextractf128 $1, Ya, Xa; vmovsd Xa, M16; vextractps $2, Xa, M24"},
	{avx2(32), store(kernel.F32, kernel.F16, 6), "vcvtps2ph $0, Ya, Xa; vmovsd Xa, M; vextractps $2, Xa, M8"},
	{avx2(16), store(kernel.I32, kernel.U16, 4), "vpackusdw Xa, Xa, Xa; vmovsd Xa, M"},
	{avx2(16), store(kernel.I32, kernel.I8, 4), "vpackssdw Xa, Xa, Xa; vpacksswb Xa, Xa, Xa; vmovss Xa, M"},
	{avx2(32), store(kernel.I32, kernel.U16, 8), "vpackusdw Ya, Ya, Ya; vpermq $8, Ya, Ya; vmovups Xa, M"},
	{avx2(32), store(kernel.I32, kernel.U8, 8), "vpackssdw Ya, Ya, Ya; vpermq $8, Ya, Ya; vpackuswb Xa, Xa, Xa; vmovsd Xa, M"},
	{avx2(32), store(kernel.I16, kernel.I8, 16), "vpacksswb Ya, Ya, Ya; vpermq $8, Ya, Ya; vmovups Xa, M"},
	{avx2(32), store(kernel.I16, kernel.U8, 16), "vpackuswb Ya, Ya, Ya; vpermq $8, Ya, Ya; vmovups Xa, M"},

	{avx512(16), store(kernel.I16, kernel.U8, whole), "vpmovwb Va, M"},
	{avx512(16), store(kernel.I32, kernel.I8, whole), "vpmovdb Va, M"},
	{avx512(16), store(kernel.I32, kernel.U16, whole), "vpmovdw Va, M"},
	{avx512(16), store(kernel.F32, kernel.F32, 3), mask + "vmovups Xa, M {%k1}"},
	{avx512(32), store(kernel.F32, kernel.F32, 5), mask + "vmovups Ya, M {%k1}"},
	{avx512(64), store(kernel.F64, kernel.F64, 7), mask + "vmovups Za, M {%k1}"},
	{avx512(64), store(kernel.I16, kernel.I16, 31), mask + "vmovdqu8 Za, M {%k1}"},
	{avx512(16), store(kernel.I32, kernel.U8, 3), mask + "vpmovdb Xa, Xa; vmovdqu8 Xa, M {%k1}"},
	{avx512(32), store(kernel.I32, kernel.I16, 7), mask + "vpmovdw Ya, Xa; vmovdqu8 Xa, M {%k1}"},
	{avx512(64), store(kernel.I16, kernel.I8, 31), mask + "vpmovwb Za, Ya; vmovdqu8 Ya, M {%k1}"},
	{avx512(64), store(kernel.F32, kernel.F16, 15), mask + "vcvtps2ph $0, Za, Ya; vmovdqu8 Ya, M {%k1}"},
}

func broadcast(bytes int) operation {
	return func(e kernel.Emitter, o operands) { e.Broadcast(o.a, o.m, bytes) }
}

func constant(low, high uint64) operation {
	return func(e kernel.Emitter, o operands) { e.Constant(o.a, low, high) }
}

var broadcastForms = []form{
	{always, broadcast(4), "vbroadcastss M, Va"},
	{vex(16, true, 1), broadcast(8), "vmovddup M, Va"},
	{vex(16, false, 1), broadcast(8), "vpbroadcastq M, Va"},
	{atLeast(32), broadcast(8), "vbroadcastsd M, Va"},
	{exactly(16), broadcast(16), "vmovups M, Va"},
	{vex(32, true, 1), broadcast(16), "vbroadcastf128 M, Va"},
	{vex(32, false, 1), broadcast(16), "vbroadcastf32x4 M, Va"},
	{exactly(64), broadcast(16), "vbroadcastf32x4 M, Va"},
	{always, constant(0, 0), "vxorps Xa, Xa, Xa"},
	{always, constant(1<<32|1, 1<<32|1), "vbroadcastss pool, Va"},
	{atLeast(32), constant(1, 1), "vbroadcastsd pool, Va"},
	{exactly(64), constant(0, 1), "vbroadcastf32x4 pool, Va"},
}

func mulAdd(xt, yt kernel.Type, p kernel.Place) operation {
	return func(e kernel.Emitter, o operands) {
		e.MulAdd(o.a, o.b, xt, kernel.Factor{Place: p, Vec: o.c, Mem: o.m}, yt, o.c)
	}
}

func binary(op kernel.Op, t kernel.Type) operation {
	return func(e kernel.Emitter, o operands) { e.Binary(op, t, o.a, o.b, o.c) }
}

func unary(op kernel.UnaryOp, n int) operation {
	return func(e kernel.Emitter, o operands) { e.Unary(op, o.a, o.b, n) }
}

var arithmeticForms = []form{
	{always, mulAdd(kernel.F32, kernel.F32, kernel.InVector), "vfmadd231ps Vc, Vb, Va"},
	{always, mulAdd(kernel.F64, kernel.F64, kernel.InVector), "vfmadd231pd Vc, Vb, Va"},
	{always, mulAdd(kernel.F32, kernel.F32, kernel.InMemory), "vfmadd231ps M, Vb, Va"},
	{always, mulAdd(kernel.F64, kernel.F64, kernel.InMemory), "vfmadd231pd M, Vb, Va"},
	{avx512At(16), mulAdd(kernel.F32, kernel.F32, kernel.Splat), "vfmadd231ps M{1to4}, Vb, Va"},
	{avx512At(32), mulAdd(kernel.F32, kernel.F32, kernel.Splat), "vfmadd231ps M{1to8}, Vb, Va"},
	{avx512At(64), mulAdd(kernel.F32, kernel.F32, kernel.Splat), "vfmadd231ps M{1to16}, Vb, Va"},
	{avx512At(16), mulAdd(kernel.F64, kernel.F64, kernel.Splat), "vfmadd231pd M{1to2}, Vb, Va"},
	{avx512At(32), mulAdd(kernel.F64, kernel.F64, kernel.Splat), "vfmadd231pd M{1to4}, Vb, Va"},
	{avx512At(64), mulAdd(kernel.F64, kernel.F64, kernel.Splat), "vfmadd231pd M{1to8}, Vb, Va"},
	{noVNNI, mulAdd(kernel.I16, kernel.I16, kernel.InVector), "vpmaddwd Vc, Vb, Vc; vpaddd Vc, Va, Va"},
	{vnni, mulAdd(kernel.U8, kernel.I8, kernel.InVector), "vpdpbusd Vc, Vb, Va"},
	{vnni, mulAdd(kernel.I8, kernel.U8, kernel.InVector), "vpdpbusd Vb, Vc, Va"},

	{always, binary(kernel.Add, kernel.F32), "vaddps Vc, Vb, Va"},
	{always, binary(kernel.Add, kernel.F64), "vaddpd Vc, Vb, Va"},
	{always, binary(kernel.Add, kernel.I32), "vpaddd Vc, Vb, Va"},
	{always, binary(kernel.Sub, kernel.F32), "vsubps Vc, Vb, Va"},
	{always, binary(kernel.Sub, kernel.F64), "vsubpd Vc, Vb, Va"},
	{always, binary(kernel.Sub, kernel.I32), "vpsubd Vc, Vb, Va"},
	{always, binary(kernel.Mul, kernel.F32), "vmulps Vc, Vb, Va"},
	{always, binary(kernel.Mul, kernel.F64), "vmulpd Vc, Vb, Va"},
	{always, binary(kernel.Mul, kernel.I32), "vpmulld Vc, Vb, Va"},
	{always, binary(kernel.Div, kernel.F32), "vdivps Vc, Vb, Va"},
	{always, binary(kernel.Div, kernel.F64), "vdivpd Vc, Vb, Va"},
	{always, binary(kernel.Min, kernel.F32), "vminps Vb, Vc, Va"},
	{always, binary(kernel.Min, kernel.F64), "vminpd Vb, Vc, Va"},
	{always, binary(kernel.Max, kernel.F32), "vmaxps Vb, Vc, Va"},
	{always, binary(kernel.Max, kernel.F64), "vmaxpd Vb, Vc, Va"},
	{always, binary(kernel.And, kernel.I32), "vandps Vc, Vb, Va"},
	{always, binary(kernel.AndNot, kernel.F64), "vandnps Vb, Vc, Va"},
	{always, binary(kernel.Or, kernel.U8), "vorps Vc, Vb, Va"},
	{always, binary(kernel.Xor, kernel.F32), "vxorps Vc, Vb, Va"},

	{always, binary(kernel.UnzipEven, kernel.F32), "vshufps $136, Vc, Vb, Va"},
	{always, binary(kernel.UnzipOdd, kernel.I32), "vshufps $221, Vc, Vb, Va"},
	{always, binary(kernel.UnzipEven, kernel.F64), "vunpcklpd Vc, Vb, Va"},
	{always, binary(kernel.UnzipOdd, kernel.C64), "vunpckhpd Vc, Vb, Va"},
	{vex(32, true, 3), binary(kernel.UnzipEven, kernel.C128), "vperm2f128 $32, Vc, Vb, Va"},
	{vex(32, true, 3), binary(kernel.UnzipOdd, kernel.C128), "vperm2f128 $49, Vc, Vb, Va"},
	{vex(32, false, 3), binary(kernel.UnzipEven, kernel.C128), "vshuff64x2 $0, Vc, Vb, Va"},
	{vex(32, false, 3), binary(kernel.UnzipOdd, kernel.C128), "vshuff64x2 $3, Vc, Vb, Va"},
	{avx2(32), binary(kernel.JoinHalves, kernel.F32), "vblendps $240, Vc, Vb, Va"},
	{exactly(64), binary(kernel.UnzipEven, kernel.C128), "vshuff64x2 $136, Vc, Vb, Va"},
	{exactly(64), binary(kernel.UnzipOdd, kernel.C128), "vshuff64x2 $221, Vc, Vb, Va"},

	{always, unary(kernel.ShiftLeft, 31), "vpslld $31, Vb, Va"},
	{always, unary(kernel.ShiftRight, 1), "vpsrld $1, Vb, Va"},
	{always, unary(kernel.ShiftRightSigned, 16), "vpsrad $16, Vb, Va"},
	{always, unary(kernel.IntToFloat, 0), "vcvtdq2ps Vb, Va"},
	{always, unary(kernel.FloatToInt, 0), "vcvtps2dq Vb, Va"},
	{always, unary(kernel.SwapPairs, 4), "vshufps $177, Vb, Vb, Va"},
	{always, unary(kernel.SwapPairs, 8), "vshufps $78, Vb, Vb, Va"},
}
