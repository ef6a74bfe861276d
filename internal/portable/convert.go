package portable

import (
	"math"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/half"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// A vector is a line of real elements in memory.
type vector struct {
	data unsafe.Pointer
	step int // in bytes
	typ  kernel.Type
}

func dense(data unsafe.Pointer, t kernel.Type) vector { return vector{data, t.Size(), t} }

type integer interface {
	int8 | uint8 | int16 | uint16 | int32
}

// load fills dst from src. An integer T takes integers only.
func load[T lane](dst []T, src vector) {
	switch src.typ {
	case kernel.F32:
		loadNative[float32](dst, src)
	case kernel.F64:
		loadNative[float64](dst, src)
	case kernel.F16:
		loadHalf(dst, src, half.FromF16)
	case kernel.BF16:
		loadHalf(dst, src, half.FromBF16)
	case kernel.I8:
		loadNative[int8](dst, src)
	case kernel.U8:
		loadNative[uint8](dst, src)
	case kernel.I16:
		loadNative[int16](dst, src)
	case kernel.U16:
		loadNative[uint16](dst, src)
	case kernel.I32:
		loadNative[int32](dst, src)
	default:
		panic("portable: cannot convert from " + src.typ.String())
	}
}

func loadNative[E integer | lane, T lane](dst []T, src vector) {
	for i := range dst {
		dst[i] = T(*at[E](src.data, i*src.step))
	}
}

func loadHalf[T lane](dst []T, src vector, widen func(uint16) float32) {
	for i := range dst {
		dst[i] = T(widen(*at[uint16](src.data, i*src.step)))
	}
}

// store writes src to dst, rounding once, to nearest even. Integers saturate.
func store[T lane](dst vector, src []T) {
	switch dst.typ {
	case kernel.F32:
		storeNative[float32](dst, src)
	case kernel.F64:
		storeNative[float64](dst, src)
	case kernel.F16:
		storeHalf(dst, src, half.ToF16)
	case kernel.BF16:
		storeHalf(dst, src, half.ToBF16)
	case kernel.I8:
		storeSaturated[int8](dst, src, math.MinInt8, math.MaxInt8)
	case kernel.U8:
		storeSaturated[uint8](dst, src, 0, math.MaxUint8)
	case kernel.I16:
		storeSaturated[int16](dst, src, math.MinInt16, math.MaxInt16)
	case kernel.U16:
		storeSaturated[uint16](dst, src, 0, math.MaxUint16)
	case kernel.I32:
		storeSaturated[int32](dst, src, math.MinInt32, math.MaxInt32)
	default:
		panic("portable: cannot convert to " + dst.typ.String())
	}
}

func storeNative[E, T lane](dst vector, src []T) {
	for i, x := range src {
		*at[E](dst.data, i*dst.step) = E(x)
	}
}

func storeHalf[T lane](dst vector, src []T, narrow func(float32) uint16) {
	for i, x := range src {
		*at[uint16](dst.data, i*dst.step) = narrow(narrowToOdd(float64(x)))
	}
}

func storeSaturated[E integer, T lane](dst vector, src []T, low, high int32) {
	for i, x := range src {
		if isInteger[T]() {
			*at[E](dst.data, i*dst.step) = E(min(max(int32(x), low), high))
		} else {
			*at[E](dst.data, i*dst.step) = E(saturate(float64(x), float64(low), float64(high)))
		}
	}
}
