package fuzz

import (
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// halfStep is the most that quantising moves a value, in steps: a half, and
// three float32 roundings of a number up to 256.
const halfStep = 0.5 + 3*256*0x1p-24

// FuzzQuantize checks that every value comes back to within half a step, and
// that no step is wider than the range needs.
func FuzzQuantize(f *testing.F) {
	levels := testlevel.Levels(f)
	spreads := []float32{1, 0, 1e-3, 1e37, 1e-42, float32(math.Inf(1)), float32(math.NaN())}
	for i := range uint8(len(spreads) * 5) {
		if !testing.Short() || i%2 == 0 {
			f.Add(i*5%23, i*7%67, spreads[int(i)%len(spreads)], float32(i%5)*4-8, i%4 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, rows, cols uint8, spread, offset float32, whole bool) {
		side := guard.Side(cols % 2)
		x := guard.Slice[float32](t, int(rows)*int(cols), side)
		for i, v := range normals(len(x), uint64(cols)) {
			if x[i] = v; i/int(cols)%3 != 1 { // some rows stay ordinary
				x[i] = (v + offset) * spread
			}
		}
		for _, level := range levels {
			q := quantizing{x, int(rows), int(cols), int(rows), side, level}
			if whole {
				q.groups = 1
			}
			checkQuantize[uint8](t, q, 255)
			checkQuantize[int8](t, q, 255)
			checkQuantize[int8](t, q, 127)
		}
	})
}

type quantizing struct {
	x                  []float32
	rows, cols, groups int
	side               guard.Side
	level              jitgemm.Level
}

// checkQuantize asks for zero points if the range has 255 steps, and for symmetry if 127.
func checkQuantize[Q int8 | uint8](t *testing.T, p quantizing, steps float64) {
	t.Helper()
	q, scales := guard.Slice[Q](t, len(p.x), p.side), guard.Slice[float32](t, p.groups, p.side)
	var zeros []int32
	if steps == 255 {
		zeros = guard.Slice[int32](t, p.groups, p.side)
	}
	must(t, jitgemm.Quantize(p.rows, p.cols, p.x, q, scales, zeros, jitgemm.MaxLevel(p.level)))

	for g := range p.groups {
		n := len(p.x) / p.groups
		x, scale := p.x[g*n:][:n], float64(scales[g])
		low, high := float64(slices.Min(append([]float32{0}, x...))), float64(slices.Max(append([]float32{0}, x...)))
		span, zero := max(-low, high), 0.0
		if zeros != nil {
			span, zero = high-low, float64(zeros[g])
		}
		if !(high-low < math.Inf(1)) {
			if !math.IsNaN(scale) {
				t.Fatalf("%v: group %d is not finite, but its scale is %v", p.level, g, scale)
			}
			continue
		}
		if !(scale > 0 && scale <= max(span/steps*(1+0x1p-23), 0x1p-126)) || float64(Q(int32(zero))) != zero {
			t.Fatalf("%v: %v to %v has scale %v and zero point %v as %T", p.level, low, high, scale, zero, q)
		}
		for i, v := range x {
			got := float64(q[g*n+i]) - zero
			if !(math.Abs(got-float64(v)/scale) <= halfStep) || v == 0 && got != 0 {
				t.Fatalf("%v: %v became %v steps of %v in %T", p.level, v, got, scale, q)
			}
		}
	}
}
