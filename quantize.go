package jitgemm

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Quantize rounds the dense, row-major rows×cols matrix x to 8 bits. It fills in
// q, scales and zeros so that x[i,j] ≈ scales[i]·(q[i,j] − zeros[i]), which makes
// the vectors the ScaleA and ZeroA of an Epilogue. They both have one element
// for each row, or a single one for the whole matrix.
//
// The range of q covers that of x, and 0 is exact. For int8, zeros may be nil:
// q is then symmetric, from −127 to 127. A NaN or an infinity makes its scale
// NaN, and so shows in the product. No two of the slices may overlap.
func Quantize[Q int8 | uint8](rows, cols int, x []float32, q []Q, scales []float32, zeros []int32, options ...Option) error {
	return quantize(rows, cols, x, sliceOf(q), typeOf[Q](), scales, zeros, options)
}

func quantize(rows, cols int, x []float32, q slice, t kernel.Type, scales []float32, zeros []int32, options []Option) error {
	if err := checkQuantize(rows, cols, sliceOf(x), q, t, sliceOf(scales), sliceOf(zeros)); err != nil {
		return err
	}
	if len(scales) == 1 {
		rows, cols = 1, rows*cols
	}

	// With K = 0, a product is its epilogue alone.
	var f fusion
	f.step(kernel.Step{Action: kernel.Plus, Axis: kernel.PerElement, Type: kernel.F32},
		kernel.Operand{Data: sliceOf(x).data, Stride: cols * kernel.F32.Size()})
	f.step(kernel.Step{Action: kernel.Over, Axis: kernel.PerRow, Type: kernel.F32}, vectorOf(sliceOf(scales)))
	if zeros != nil {
		f.step(kernel.Step{Action: kernel.Plus, Axis: kernel.PerRow, Type: kernel.I32}, vectorOf(sliceOf(zeros)))
	}
	floats := kernel.Matrix{Type: kernel.F32}
	r := engine.Request{Problem: kernel.Problem{M: rows, N: cols, LDC: cols, A: floats, B: floats, C: t, Alpha: kernel.One, Epilogue: f.steps}}
	threads, err := engine.Apply(&r, options)
	if err != nil {
		return err
	}

	low, high := rangeOf(t)
	for i := range scales {
		below, above := reach(x[i*cols:][:cols])
		if zeros == nil {
			scales[i] = scaleFor(max(below, above), high)
			continue
		}
		scales[i], zeros[i] = scaleFor(below+above, high-low), low
		if steps := math.RoundToEven(below / float64(scales[i])); steps > 0 { // and not NaN
			zeros[i] += int32(steps)
		}
	}
	_, err = engine.Run(&r, threads, nil, nil, q.data, &kernel.Args{Operands: &f.operands})
	return err
}

func checkQuantize(rows, cols int, x, q slice, t kernel.Type, scales, zeros slice) error {
	if rows|cols < 0 {
		return fmt.Errorf("jitgemm: rows is %d and cols is %d, but neither may be negative", rows, cols)
	}
	_, n, ok := extent.Of(rows, cols, cols, kernel.F32.Size())
	switch {
	case !ok:
		return fmt.Errorf("jitgemm: x is %d×%d, which overflows: its size in bytes must fit in an int", rows, cols)
	case x.len < n:
		return errShort("x", x, n)
	case q.len < n:
		return errShort("q", q, n)
	case scales.len != 1 && scales.len != rows:
		return fmt.Errorf("jitgemm: len(scales) is %d, but must be 1 or rows, which is %d", scales.len, rows)
	case zeros.len != scales.len && (zeros.data != nil || t == kernel.U8):
		return fmt.Errorf("jitgemm: len(zeros) is %d, but must be len(scales), which is %d; only for int8 may it be nil", zeros.len, scales.len)
	}
	names := [...]string{"x", "q", "scales", "zeros"}
	data := [...]unsafe.Pointer{x.data, q.data, scales.data, zeros.data}
	bytes := [...]int{n * kernel.F32.Size(), n, scales.len * vectorElement, zeros.len * vectorElement}
	for i := range names {
		for j := range i {
			if bytes[i] > 0 && bytes[j] > 0 && !extent.Apart(data[i], bytes[i], data[j], bytes[j]) {
				return errShared(names[i], names[j])
			}
		}
	}
	return nil
}

// reach returns how far x goes below 0 and above it. If x holds a NaN, one of them is NaN.
//
// It compares bits, which is several times faster than min and max of floats:
// as unsigned numbers the greatest is the most negative, and as signed ones the most positive.
func reach(x []float32) (below, above float64) {
	const minusZero = 1 << 31
	lowest, highest := uint32(minusZero), int32(0)
	for ; len(x) >= 4; x = x[4:] {
		a, b, c, d := math.Float32bits(x[0]), math.Float32bits(x[1]), math.Float32bits(x[2]), math.Float32bits(x[3])
		lowest = max(lowest, max(max(a, b), max(c, d)))
		highest = max(highest, max(max(int32(a), int32(b)), max(int32(c), int32(d))))
	}
	for _, v := range x {
		lowest, highest = max(lowest, math.Float32bits(v)), max(highest, int32(math.Float32bits(v)))
	}
	return -float64(math.Float32frombits(lowest)), float64(math.Float32frombits(uint32(highest)))
}

// scaleFor returns the scale that cuts a span into so many steps. It is a
// normal number, so that dividing by it keeps its precision, or else NaN.
func scaleFor(span float64, steps int32) float32 {
	const leastNormal = 0x1p-126
	if math.IsInf(span, 0) {
		return float32(math.NaN())
	}
	return float32(max(span/float64(steps), leastNormal))
}

// QuantizeWeights rounds b to int8, symmetrically and with a scale for each
// column, and packs the result as PackQuantized does. Its elements must be finite.
func QuantizeWeights[A float32 | int8 | uint8](shape Shape, b []float32, options ...Option) (*Weights[A], error) {
	columns, err := denseColumns(&shape, b, options)
	if err != nil {
		return nil, err
	}
	n, k := shape.N, shape.K
	groups := n
	if k == 0 {
		groups = 1 // nothing then bounds N
	}
	q, scales := make([]int8, n*k), make([]float32, groups)
	if err := Quantize(n, k, columns, q, scales, nil, options...); err != nil {
		return nil, err
	}
	for j, scale := range scales {
		if math.IsNaN(float64(scale)) {
			return nil, fmt.Errorf("jitgemm: column %d of the weights has a NaN or an infinity, but must be finite", j)
		}
	}
	return PackQuantized[A](Shape{N: n, K: k, TransB: Trans}, q, scales, nil, options...)
}

// denseColumns returns the columns of op(B), one after another.
func denseColumns(shape *Shape, b []float32, options []Option) ([]float32, error) {
	from, src, err := measureWeights(shape, kernel.F32, sliceOf(b))
	if err != nil {
		return nil, err
	}
	to, stride := kernel.Matrix{Type: kernel.F32, Layout: kernel.ByColumn}, shape.K*kernel.F32.Size()
	if from == to && src.Stride == stride {
		return b, nil
	}
	settings, err := engine.Resolve(options)
	if err != nil {
		return nil, err
	}
	copier, err := engine.NewCopier(settings.Machine, to, from, shape.K, shape.N)
	if err != nil {
		return nil, err
	}
	columns := make([]float32, shape.N*shape.K)
	copier.Run(kernel.Operand{Data: sliceOf(columns).data, Stride: stride}, src)
	return columns, nil
}
