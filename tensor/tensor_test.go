package tensor_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/tensor"
)

type (
	layout = tensor.Layout
	blocks = []tensor.Block
	ints   = []int
)

func counting(n int) []float32 {
	s := make([]float32, n)
	for i := range s {
		s[i] = float32(i)
	}
	return s
}

func second(_ int, err error) error { return err }

type refusal struct {
	err  error
	want string
}

func checkRefusals(t *testing.T, all []refusal) {
	t.Helper()
	for i, r := range all {
		if r.err == nil || !strings.Contains(r.err.Error(), r.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, r.err, r.want)
		}
	}
}

func TestBadViews(t *testing.T) {
	data := counting(24)
	v, zero := tensor.New(data, 2, 3, 4), tensor.View[float32]{}
	laid := func(l layout) error { return tensor.FromLayout(data, l).Err() }
	const huge = math.MaxInt/2 + 1
	checkRefusals(t, []refusal{
		{tensor.New(data, 5, 5).Err(), "len(data) is 24, but must be at least 25"},
		{tensor.New(data[:0]).Err(), "at least 1"},
		{tensor.New(data, 2, -1).Err(), "dimension 1 has size -1"},
		{tensor.New(data, 1, 1, 1, 1, 1, 1, 1).Err(), "at most 6"},
		{tensor.New(data, huge, 4).Err(), "overflows"},
		{laid(layout{Shape: ints{huge, 4}, Strides: ints{0, 0}}), "overflows"},
		{laid(layout{Shape: ints{5}, Strides: ints{huge}}), "overflows"},
		{laid(layout{Shape: ints{2, 2}, Strides: ints{huge, huge}}), "overflows"},
		{laid(layout{Shape: ints{2}, Strides: ints{math.MinInt}}), "overflows"},
		{laid(layout{Offset: math.MaxInt}), "overflows"},
		{laid(layout{Shape: ints{math.MaxInt}, Blocks: blocks{{0, 2}}}), "overflows"},
		{laid(layout{Shape: ints{1}, Blocks: blocks{{0, huge}, {0, 4}}}), "overflows"},
		{laid(layout{Shape: ints{1, 1}, Padded: ints{huge, 4}}), "overflows"},
		{laid(layout{Shape: ints{4}, Offset: 2, Strides: ints{-1}}), "before the start"},
		{laid(layout{Shape: ints{4}, Offset: -1}), "Offset is -1"},
		{laid(layout{Shape: ints{4}, Offset: 21}), "at least 25"},
		{laid(layout{Shape: ints{4}, Strides: ints{}}), "len(Strides) is 0"},
		{laid(layout{Shape: ints{4}, Padded: ints{4, 4}}), "len(Padded) is 2"},
		{laid(layout{Shape: ints{4}, Padded: ints{3}}), "Padded[0] is 3"},
		{laid(layout{Shape: ints{4}, Padded: ints{6}, Blocks: blocks{{0, 4}}}), "a multiple of 4"},
		{laid(layout{Shape: ints{17}, Blocks: blocks{{0, 16}}}), "at least 32"}, // the padding is outside
		{laid(layout{Shape: ints{4}, Blocks: blocks{{1, 2}}}), "Blocks[0].Axis is 1"},
		{laid(layout{Shape: ints{4}, Blocks: blocks{{0, 0}}}), "Blocks[0].Size is 0"},
		{laid(layout{Shape: ints{8}, Blocks: blocks{{0, 2}, {0, 2}, {0, 2}}}), "more than 2 blocks"},
		{v.Permute(0, 1).Err(), "axes [0 1]"},
		{v.Permute(0, 1, 1).Err(), "axes [0 1 1]"},
		{v.Permute(0, 1, 3).Err(), "axes [0 1 3]"},
		{v.Slice(-1, 0, 1).Err(), "axis -1"},
		{v.Slice(1, 2, 4).Err(), "[2:4]"},
		{v.Slice(1, 2, 1).Err(), "[2:1]"},
		{v.Slice(1, -1, 1).Err(), "[-1:1]"},
		{v.Broadcast(2, 6, 4).Err(), "[2 3 4] does not broadcast to [2 6 4]"},
		{v.Broadcast(2, 3).Err(), "does not broadcast"},
		{v.Broadcast(huge, 2, 3, 4).Err(), "overflows"},
		{v.Broadcast(1, 1, 1, 1, 2, 3, 4).Err(), "at most 6"},
		{v.Slice(3, 0, 1).Permute().Slice(0, 0, 0).Broadcast(-1).Err(), "axis 3"}, // the first error stays
		{second(v.Offset(1, 3, 0)), "position is [1 3 0]"},
		{second(v.Offset(1, 2)), "position is [1 2]"},
		{second(v.LinearOffset(24)), "linear index is 24"},
		{second(v.LinearOffset(-1)), "linear index is -1"},
		{second(zero.Offset()), "zero value"},
		{second(zero.LinearOffset(0)), "zero value"},
		{zero.Permute().Err(), "zero value"},
		{second(layout{Shape: ints{-2}}.Len()), "size -2"},
	})
}

func TestBadCallsWriteNothing(t *testing.T) {
	in, out := counting(24), counting(24)
	a, b, c := tensor.New(in, 2, 2, 3), tensor.New(in, 3, 2), tensor.New(out, 2, 2, 2)
	spaced := tensor.FromLayout(out, layout{Shape: ints{2, 2, 2}, Strides: ints{8, 4, 2}})
	knotted := tensor.FromLayout(out, layout{Shape: ints{2, 2, 2}, Strides: ints{3, 2, 1}})
	fused := func(c tensor.View[float32], e jitgemm.Epilogue[float32]) error {
		return tensor.MatMulFused(a, b, c, &e)
	}
	endless, complexes := tensor.New(in, 1).Broadcast(math.MaxInt/4), tensor.New(make([]complex64, 8), 2, 2, 2)
	checkRefusals(t, []refusal{
		{tensor.Reorder(c, a), "dst has the shape [2 2 2], but must have that of src, [2 2 3]"},
		{tensor.Reorder(c, c.Permute(2, 1, 0)), "dst shares elements with src"},
		{tensor.Reorder(knotted, tensor.New(in, 2, 2, 2)), "dst may overlap itself"},
		{tensor.Reorder(tensor.New(out, 2).Broadcast(3, 2), b), "dst may overlap itself"},
		{tensor.Reorder(c, complexes), "complex64 to float32"},
		{tensor.ReorderScaled(tensor.New(make([]complex64, 8), 2, 2, 2), complexes, 2), "scale of 2"},
		{tensor.Reorder(c, a.Slice(5, 0, 0)), "axis 5"},
		{tensor.Reorder(c, a.Slice(2, 0, 2), jitgemm.Threads(-1)), "Threads is -1"},
		{tensor.MatMul(a, b, tensor.View[float32]{}), "zero value"},
		{tensor.MatMul(a, tensor.New(in), c), "must have a dimension"},
		{tensor.MatMul(a, b.Permute(1, 0), c), "3 columns must match b's 2 rows"},
		{tensor.MatMul(a, b.Broadcast(3, 3, 2), c), "must be equal or 1"},
		{tensor.MatMul(a, b, tensor.New(out, 4, 2)), "must have [2 2 2]"},
		{tensor.MatMul(a, b, knotted), "c may overlap itself"},
		{tensor.MatMul(tensor.New(out[7:], 2, 2, 3), b, c), "c shares elements with a"},
		{tensor.MatMul(a, tensor.New(out[14:], 3, 2), spaced), "c shares elements with b"},
		{tensor.MatMul(a, tensor.New(make([]float64, 6), 3, 2), c), "cannot multiply"},
		{tensor.MatMul(a, tensor.New(make([]float64, 6), 3, 2), spaced), "cannot multiply"},
		{fused(c, jitgemm.Epilogue[float32]{Bias: in[:3]}), "len(Bias) is 3"},
		{fused(c, jitgemm.Epilogue[float32]{RowBias: in[:4]}), "len(RowBias) is 4"}, // although the batch could be 4 rows
		{fused(spaced, jitgemm.Epilogue[float32]{Bias: out[13:15]}), "c shares elements with Bias"},
		{fused(spaced, jitgemm.Epilogue[float32]{Add: in[:14]}), "len(Add) is 14, but must be at least 15"},
		{fused(spaced, jitgemm.Epilogue[float32]{Add: out[:14]}), "len(Add) is 14"},
		{fused(spaced, jitgemm.Epilogue[float32]{Multiply: out[2:]}), "c shares elements with Multiply"},
	})
	if math.MaxInt > math.MaxInt32 { // or else no size is past the limit
		checkRefusals(t, []refusal{{tensor.MatMul(endless, endless, tensor.New(out)), "only up to 2 GiB"}})
	}
	if !slices.Equal(out, counting(24)) {
		t.Errorf("the output became %v", out)
	}
}

func TestViewsOfOneSliceMayInterleave(t *testing.T) {
	data := counting(8)
	pairs := tensor.New(data, 2, 2, 2)
	even, odd := pairs.Slice(2, 0, 1), pairs.Slice(2, 1, 2)
	if err := tensor.Reorder(odd, even); err != nil || !slices.Equal(data, []float32{0, 0, 2, 2, 4, 4, 6, 6}) {
		t.Errorf("Reorder gave %v, %v", data, err)
	}
	if err := tensor.MatMul(even, tensor.New([]float32{10}, 1, 1), odd); err != nil || !slices.Equal(data, []float32{0, 0, 2, 20, 4, 40, 6, 60}) {
		t.Errorf("MatMul gave %v, %v", data, err)
	}
}

// A copy of an operand would be an allocation.
func TestViewsAreUsedWhereTheyLie(t *testing.T) {
	const batch, tokens, heads, size = 2, 5, 3, 4
	x, w, out := counting(batch*tokens*heads*size), counting(size*size), make([]float32, batch*heads*tokens*tokens)
	halves := make([]jitgemm.F16, len(x))
	split := func(data []float32) tensor.View[float32] {
		return tensor.New(data, batch, tokens, heads, size).Permute(0, 2, 1, 3)
	}
	scale := []float32{0.5}
	for name, call := range map[string]func() error{
		"heads": func() error {
			e := jitgemm.Epilogue[float32]{ScaleA: scale, Add: out}
			return tensor.MatMulFused(split(x), split(x).Permute(0, 1, 3, 2), tensor.New(out, batch, heads, tokens, tokens), &e)
		},
		"a shared weight": func() error {
			return tensor.MatMul(split(x).Slice(2, 1, 4), tensor.New(w, size, size), split(out).Slice(2, 0, 3), jitgemm.Threads(1))
		},
		"a spaced vector": func() error {
			column := tensor.FromLayout(w, layout{Shape: ints{size}, Strides: ints{size}})
			return tensor.MatMul(split(x), column, tensor.New(out, batch, heads, tokens))
		},
		"Reorder": func() error { return tensor.Reorder(tensor.New(halves, batch, heads, tokens, size), split(x)) },
		"ReorderScaled": func() error {
			return tensor.ReorderScaled(tensor.New(halves, batch, heads, tokens, size), split(x), 2)
		},
	} {
		var err error
		// The few allocations that make a shape's own kernels round down to none.
		if n := testing.AllocsPerRun(500, func() { err = call() }); n > 0 || err != nil {
			t.Errorf("%s: %v allocations, and the error %v", name, n, err)
		}
	}
}
