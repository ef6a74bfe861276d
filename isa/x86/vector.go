package x86

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func (e *emitter) MulAdd(acc, x kernel.Vec, xt kernel.Type, y kernel.Factor, yt kernel.Type, scratch kernel.Vec) {
	vnni := e.level == kernel.AVX512VNNI
	switch {
	case xt == kernel.F32 && yt == xt:
		e.fused(asm.AVFMADD231PS, acc, x, y)
	case xt == kernel.F64 && yt == xt:
		e.fused(asm.AVFMADD231PD, acc, x, y)
	case y.Place != kernel.InVector:
		e.failf("a factor of type %v must be in a vector", yt)
	case !vnni && xt == kernel.I16 && yt == xt:
		if scratch == acc {
			e.failf("vector %d is both the sum and the scratch", acc)
		}
		e.emit(asm.AVPMADDWD, e.vec(y.Vec), e.vec(x), e.vec(scratch))
		e.emit(asm.AVPADDD, e.vec(scratch), e.vec(acc), e.vec(acc))
	case vnni && xt == kernel.U8 && yt == kernel.I8:
		e.emit(asm.AVPDPBUSD, e.vec(y.Vec), e.vec(x), e.vec(acc))
	case vnni && xt == kernel.I8 && yt == kernel.U8:
		e.emit(asm.AVPDPBUSD, e.vec(x), e.vec(y.Vec), e.vec(acc))
	default:
		e.failf("cannot multiply %v by %v", xt, yt)
	}
}

func (e *emitter) fused(as obj.As, acc, x kernel.Vec, y kernel.Factor) {
	switch {
	case y.Place == kernel.InVector:
		e.emit(as, e.vec(y.Vec), e.vec(x), e.vec(acc))
	case y.Place == kernel.InMemory:
		e.emit(as, e.mem(y.Mem), e.vec(x), e.vec(acc))
	case y.Place == kernel.Splat && e.hasAVX512():
		e.emitWith(as, broadcast, e.mem(y.Mem), e.vec(x), e.vec(acc))
	default:
		e.failf("cannot take a factor from place %d", y.Place)
	}
}

// binaries holds the instructions for each operation, which are obj.AXXX where
// it does not take a type. The bitwise ones have one for all types.
var binaries = [...]struct {
	f32, f64, i32, bitwise obj.As
	// swapped makes x the second source: the one that VMIN and VMAX return
	// when either is NaN, and that VANDN does not invert.
	swapped bool
}{
	kernel.Add:    {f32: asm.AVADDPS, f64: asm.AVADDPD, i32: asm.AVPADDD},
	kernel.Sub:    {f32: asm.AVSUBPS, f64: asm.AVSUBPD, i32: asm.AVPSUBD},
	kernel.Mul:    {f32: asm.AVMULPS, f64: asm.AVMULPD, i32: asm.AVPMULLD},
	kernel.Div:    {f32: asm.AVDIVPS, f64: asm.AVDIVPD},
	kernel.Min:    {f32: asm.AVMINPS, f64: asm.AVMINPD, swapped: true},
	kernel.Max:    {f32: asm.AVMAXPS, f64: asm.AVMAXPD, swapped: true},
	kernel.And:    {bitwise: asm.AVANDPS},
	kernel.AndNot: {bitwise: asm.AVANDNPS, swapped: true},
	kernel.Or:     {bitwise: asm.AVORPS},
	kernel.Xor:    {bitwise: asm.AVXORPS},
}

func (e *emitter) Binary(op kernel.Op, t kernel.Type, dst, x, y kernel.Vec) {
	if op == kernel.UnzipEven || op == kernel.UnzipOdd {
		e.unzip(int(op-kernel.UnzipEven), t, dst, x, y)
		return
	}
	if op == kernel.JoinHalves && e.level == kernel.AVX2 && e.width == ymm {
		e.emit(asm.AVBLENDPS, imm(0xf0), e.vec(y), e.vec(x), e.vec(dst))
		return
	}
	if int(op) >= len(binaries) {
		e.failf("unknown binary operation %d", op)
		return
	}
	b := &binaries[op]
	as := b.bitwise
	switch {
	case as != obj.AXXX:
	case t == kernel.F32:
		as = b.f32
	case t == kernel.F64:
		as = b.f64
	case t == kernel.I32:
		as = b.i32
	}
	if as == obj.AXXX {
		e.failf("binary operation %d does not take %v", op, t)
	}
	if b.swapped {
		x, y = y, x
	}
	e.emit(as, e.vec(y), e.vec(x), e.vec(dst))
}

// unzip keeps the units whose index has the parity, 0 or 1.
func (e *emitter) unzip(parity int, t kernel.Type, dst, x, y kernel.Vec) {
	first, second, d := e.vec(x), e.vec(y), e.vec(dst)
	twoOfFour := imm([2]int{0b10_00_10_00, 0b11_01_11_01}[parity])
	switch size := t.Size(); {
	case size == 4:
		e.emit(asm.AVSHUFPS, twoOfFour, second, first, d)
	case size == 8:
		e.emit([2]obj.As{asm.AVUNPCKLPD, asm.AVUNPCKHPD}[parity], second, first, d)
	case size != 16 || e.width == xmm:
		e.failf("cannot unzip %v in a vector of %d bytes", t, e.width)
	case e.width == zmm:
		e.emit(asm.AVSHUFF64X2, twoOfFour, second, first, d)
	case max(dst, x, y) < vexVectors:
		e.emit(asm.AVPERM2F128, imm([2]int{0x20, 0x31}[parity]), second, first, d)
	default:
		e.emit(asm.AVSHUFF64X2, imm([2]int{0b00, 0b11}[parity]), second, first, d)
	}
}

func (e *emitter) Unary(op kernel.UnaryOp, dst, x kernel.Vec, n int) {
	src, d := e.vec(x), e.vec(dst)
	switch op {
	case kernel.ShiftLeft:
		e.shift(asm.AVPSLLD, n, src, d)
	case kernel.ShiftRight:
		e.shift(asm.AVPSRLD, n, src, d)
	case kernel.ShiftRightSigned:
		e.shift(asm.AVPSRAD, n, src, d)
	case kernel.IntToFloat:
		e.emit(asm.AVCVTDQ2PS, src, d)
	case kernel.FloatToInt:
		e.emit(asm.AVCVTPS2DQ, src, d) // Go leaves MXCSR rounding to nearest even
	case kernel.SwapPairs:
		e.swapPairs(n, src, d)
	default:
		e.failf("unknown unary operation %d", op)
	}
}

func (e *emitter) shift(as obj.As, bits int, src, dst operand) {
	if bits < 1 || bits > 31 {
		e.failf("a shift takes 1 to 31 bits, not %d", bits)
	}
	e.emit(as, imm(bits), src, dst)
}

func (e *emitter) swapPairs(bytes int, src, dst operand) {
	switch bytes {
	case 4:
		e.emit(asm.AVSHUFPS, imm(0b10_11_00_01), src, src, dst)
	case 8:
		e.emit(asm.AVSHUFPS, imm(0b01_00_11_10), src, src, dst)
	default:
		e.failf("lanes to swap have 4 or 8 bytes, not %d", bytes)
	}
}
