//go:build amd64 || arm64

package engine_test

import (
	"errors"
	"fmt"
	"testing"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/tensor"
)

// longestCall is in nanoseconds. The aim is 100 µs, and the estimate is for a
// slow core with nothing in cache.
const longestCall = 400_000

// stopwatch runs loads without their kernels, on operands that take no memory.
type stopwatch struct {
	*testing.T
	operands [3][]byte
	calls    int
	longest  call
	nanos    float64
}

func operand[T jitgemm.Element](w *stopwatch, i int) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(&w.operands[i][0])), len(w.operands[i])/int(unsafe.Sizeof(element)))
}

// onEachLevel has the largest caches that a level comes with, which allow the longest calls.
func onEachLevel(t *testing.T, loads func(*stopwatch)) {
	if testing.Short() {
		t.Skip("it has no goroutines to race, and no code to emulate")
	}
	for level := kernel.Portable + 1; level < kernel.NumLevels; level++ { // Go can interrupt its own code
		t.Run(level.String(), func(t *testing.T) {
			w := &stopwatch{T: t}
			for i := range w.operands {
				w.operands[i] = guard.Sparse[byte](t, 16<<30)
			}
			machine := &kernel.Machine{Target: isa.Describe(level), Caches: kernel.Caches{L1: 48 << 10, L2: 2 << 20, L3: 96 << 20}}
			engine.DryRun(t, machine, func(spec *kernel.Spec, m, n, k, count, lda, ldb, ldc int) {
				w.calls++
				if c := newCall(spec, m, n, k, count, lda, ldb, ldc); c.nanos() > w.nanos {
					w.longest, w.nanos = c, c.nanos()
				}
			})
			loads(w)
		})
	}
}

// judge takes the outcome of the load that has just run.
func (w *stopwatch) judge(load string, err error) {
	w.Helper()
	switch c := &w.longest; {
	case err != nil:
		w.Errorf("%s: %v", load, err)
	case w.calls == 0:
		w.Errorf("%s called no kernel", load)
	case w.nanos > longestCall:
		w.Errorf("%s takes %.0f µs in one call of %s: %d of %d×%d×%d", load, w.nanos/1000, c.spec.String(), c.count, c.m, c.n, c.k)
	}
	w.calls, w.nanos = 0, 0
}

func oddShapes() (all []jitgemm.Shape) {
	for _, s := range []jitgemm.Shape{
		{M: 701, N: 703, K: 1100}, {M: 1, N: 1, K: 30_000_000}, {M: 32, N: 32, K: 100_000}, {M: 3, N: 5, K: 1_000_003},
		{M: 10_000_000, N: 3, K: 3}, {M: 3, N: 1_000_003, K: 3}, {M: 1_000_003, N: 1, K: 1}, {M: 3001, N: 3001, K: 1},
		{M: 1, N: 5000, K: 5000}, {M: 5000, N: 1, K: 5000}, {M: 9, N: 4096, K: 4096}, {M: 20_000, N: 17, K: 65},
		{M: 120, N: 120, K: 120}, {M: 30_000, N: 2, K: 2},
		{M: 200_000, N: 3, K: 3, LDA: 1 << 18, LDB: 1 << 18, LDC: 1031},
	} {
		for _, s.TransA = range []jitgemm.Transpose{jitgemm.NoTrans, jitgemm.Trans} {
			for _, s.TransB = range []jitgemm.Transpose{jitgemm.NoTrans, jitgemm.Trans} {
				if s.LDA > 0 {
					s.LDA = [...]int{1031, 1 << 18}[s.TransA]
				}
				all = append(all, s)
			}
		}
	}
	return append(all, jitgemm.Shape{M: 30_000, N: 1, K: 1, LDA: 1031, LDC: 1031})
}

func products[A, B, C jitgemm.Element](w *stopwatch) {
	a, b, c := operand[A](w, 0), operand[B](w, 1), operand[C](w, 2)
	for _, s := range oddShapes() {
		load := fmt.Sprintf("%T×%T %+v", a, b, s)
		w.judge("a first "+load, jitgemm.Mul(s, a, b, c))
		plan, err := jitgemm.NewMulPlan[A, B, C](s)
		if err == nil {
			err = plan.Run(a, b, c)
		}
		w.judge(load, err)
	}
	for _, s := range []jitgemm.Shape{
		{M: 1, N: 1, K: 1}, {M: 4, N: 4, K: 4}, {M: 23, N: 23, K: 23}, {M: 1, N: 64, K: 200}, {M: 64, N: 1, K: 1, LDA: 1031, LDC: 1031},
	} {
		plan, err := jitgemm.NewMulPlan[A, B, C](s)
		if err != nil {
			w.Fatal(err)
		}
		const count, listed, stride = 10_000, 2000, 66_000
		w.judge(fmt.Sprint("a batch of ", plan), plan.RunStrided(count, a, stride, b, stride, c, stride))
		as, bs := make([][]A, listed), make([][]B, listed)
		for i := range as {
			as[i], bs[i] = a[i*stride:], b[i*stride:]
		}
		w.judge(fmt.Sprint("a reduce of ", plan), plan.RunReduce(as, bs, c))
	}
}

func TestNoProductHoldsALongCall(t *testing.T) {
	onEachLevel(t, func(w *stopwatch) {
		products[float32, float32, float32](w)
		products[float64, float64, float64](w)
		products[complex64, complex64, complex64](w)
		products[complex128, complex128, complex128](w)
		products[uint8, int8, int32](w)
		products[int8, uint8, int32](w)
		products[jitgemm.BF16, jitgemm.BF16, jitgemm.BF16](w)
		products[jitgemm.F16, jitgemm.F16, float32](w)
		products[float32, int8, float32](w)
	})
}

func layers[A, B, C jitgemm.Element](w *stopwatch, epilogue *jitgemm.Epilogue[C]) {
	a, b, c := operand[A](w, 0), operand[B](w, 1), operand[C](w, 2)
	for _, s := range []jitgemm.Shape{
		{M: 3001, N: 3001}, {M: 1, N: 100_000}, {M: 1_000_000, N: 1}, {M: 3001, N: 3001, K: 1}, {M: 300, N: 300, K: 1},
		{M: 701, N: 703, K: 1100}, {M: 32, N: 32, K: 10_000}, {M: 1, N: 1500, K: 1500}, {M: 300_000, N: 3, K: 3},
	} {
		load := fmt.Sprintf("%T×%T→%T %+v", a, b, c, s)
		w.judge("fused "+load, jitgemm.MulFused(s, a, b, c, epilogue))
		weights, err := jitgemm.PackWeights[A](s, b)
		if err == nil {
			err = jitgemm.MulPacked(s, a, weights, c, epilogue)
		}
		w.judge("packed "+load, err)
	}
}

func TestNoLayerHoldsALongCall(t *testing.T) {
	onEachLevel(t, func(w *stopwatch) {
		one := []float32{1}
		layers[float32, float32](w, &jitgemm.Epilogue[float32]{Bias: one, Add: operand[float32](w, 2)})
		layers[float32, jitgemm.BF16](w, &jitgemm.Epilogue[jitgemm.F16]{Activation: jitgemm.GELU})
		layers[uint8, int8](w, &jitgemm.Epilogue[int8]{ZeroA: []int32{3}, ScaleA: one, Activation: jitgemm.GELU, ScaleC: 1})
	})
}

func TestNoCopyHoldsALongCall(t *testing.T) {
	onEachLevel(t, func(w *stopwatch) {
		const n = 2_000_000
		x, y := operand[float32](w, 0), operand[float32](w, 1)
		w.judge("Convert", jitgemm.Convert(operand[jitgemm.F16](w, 1), x[:100*n]))
		for _, rows := range []int{1, 1000, n / 2} {
			load := fmt.Sprintf(" of %d rows", rows)
			w.judge("Quantize"+load, jitgemm.Quantize(rows, n/rows, x, operand[int8](w, 1), operand[float32](w, 2)[:rows], nil))
			src := tensor.New(x[:n], rows, n/rows)
			w.judge("Reorder"+load, tensor.Reorder(tensor.New(operand[jitgemm.BF16](w, 1)[:n], rows, n/rows), src))
			w.judge("a transposing Reorder"+load, errors.Join(
				tensor.Reorder(tensor.New(y[:n], n/rows, rows), src.Permute(1, 0)),
				tensor.ReorderScaled(tensor.New(operand[int8](w, 1)[:n], n/rows, rows), src.Permute(1, 0), 2)))
		}
		w.judge("MatMul", tensor.MatMul(tensor.New(x[:4*n], n, 2, 2), tensor.New(y[:4], 2, 2), tensor.New(operand[float32](w, 2)[:4*n], n, 2, 2)))
	})
}

func routines[T jitgemm.Scalar](w *stopwatch) {
	const order, n = jitgemm.RowMajor, 1500
	a, x, y := operand[T](w, 0), operand[T](w, 1), operand[T](w, 2)
	name := fmt.Sprintf(" of %T", a)
	for _, s := range [][2]int{{5000, 5000}, {1_000_000, 3}, {3, 1_000_000}} {
		name := fmt.Sprint(name, s)
		w.judge("Gemv"+name, jitblas.Gemv(order, blas.NoTrans, s[0], s[1], 2, a, s[1], x, 1, 0, y, 1))
		w.judge("transposed Gemv"+name, jitblas.Gemv(order, blas.Trans, s[0], s[1], 2, a, s[1], x, 1, 0, y, 1))
		w.judge("Ger"+name, jitblas.Ger(order, s[0], s[1], 2, x, 1, y, 1, a, s[1]))
	}
	w.judge("Symv"+name, jitblas.Symv(order, blas.Upper, 10_000, 2, a, 10_000, x, 1, 0, y, 1))
	w.judge("Syrk"+name, jitblas.Syrk(order, blas.Lower, blas.NoTrans, 500, n, 2, a, n, 0, y, 500))
	w.judge("Trsm"+name, jitblas.Trsm(order, blas.Left, blas.Lower, blas.NoTrans, blas.Unit, 300, 50_000, 2, a, 300, y, 50_000))
	w.judge("Trmm"+name, jitblas.Trmm(order, blas.Right, blas.Upper, blas.NoTrans, blas.Unit, n, n, 2, a, n, y, n))
}

func TestNoRoutineHoldsALongCall(t *testing.T) {
	onEachLevel(t, func(w *stopwatch) {
		routines[float32](w)
		routines[complex128](w)

		const n = 100_000_000
		var impl jitblas.Implementation
		x, y := operand[float64](w, 0), operand[float64](w, 1)
		impl.Daxpy(n, 2, x, 1, y, 1)
		w.judge("Daxpy", nil)
		impl.Dscal(n, 2, x, 1)
		w.judge("Dscal", nil)
		impl.Ddot(n, x, 1, y, 1)
		w.judge("Ddot", nil)
	})
}
