package fuzz

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/ref"
)

func planOn(t *testing.T, shape jitgemm.Shape, options ...jitgemm.Option) *jitgemm.Plan[float32] {
	t.Helper()
	plan, err := jitgemm.NewPlan[float32](shape, 1, 0, options...)
	must(t, err)
	return plan
}

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

// windows returns count slices of s, a stride apart.
func windows[T jitgemm.Element](s []T, count, stride int) (list [][]T) {
	for i := range count {
		list = append(list, s[i*stride:])
	}
	return list
}

func TestBadBatchesWriteNothing(t *testing.T) {
	plan, empty := planOn(t, jitgemm.Shape{M: 2, N: 2, K: 2}), new(jitgemm.Plan[float32])
	a, b, c := ones(12), ones(12), ones(12)
	as, bs, cs := windows(a, 3, 4), windows(b, 3, 4), windows(c, 3, 4)
	const huge = math.MaxInt/2 + 1
	type epilogue = jitgemm.Epilogue[float32]
	fused := func(e epilogue) error {
		return jitgemm.MulStrided(jitgemm.Shape{M: 2, N: 2, K: 2}, 2, a, 4, b, 4, c, 4, &e)
	}
	for _, test := range []struct {
		err  error
		want string
	}{
		{plan.RunStrided(-1, a, 4, b, 4, c, 4), "count is -1"},
		{plan.RunStrided(3, a, -4, b, 4, c, 4), "strideA is -4"},
		{plan.RunStrided(1, a, 4, b, -1, c, 4), "strideB is -1"},
		{plan.RunStrided(3, a, 4, b, 4, c, 0), "strideC is 0"},
		{plan.RunStrided(3, a, 4, b, 4, c, 3), "strideC is 3"},
		{plan.RunStrided(3, a[:11], 4, b, 4, c, 4), "len(a) is 11, but must be at least 12"},
		{plan.RunStrided(3, a, 4, b[:3], 0, c, 4), "len(b) is 3, but must be at least 4"},
		{plan.RunStrided(3, a, 4, b, 4, c, 5), "len(c) is 12, but must be at least 14"},
		{plan.RunStrided(5, a, huge, b, 0, c, 4), "overflows"}, // and wraps to 0
		{plan.RunStrided(2, a, 0, b, 0, c, math.MaxInt), "overflows"},
		{plan.RunStrided(math.MaxInt, a, 0, b, 0, c, 0), "strideC is 0"},
		{plan.RunStrided(2, a, 4, c[4:], 4, c, 4), "c shares elements with b"}, // of another item
		{plan.RunBatch(as, bs[:2], cs), "3, 2 and 3"},
		{plan.RunBatch(as, bs, [][]float32{c, c[4:], c[9:]}), "len(c) is 3, but must be at least 4 (in item 2)"},
		{plan.RunBatch([][]float32{a, c[7:], a}, bs, cs), "c shares elements with a, but must not overlap it (in item 1)"},
		{plan.RunReduce(as[:1], bs, c), "1 and 3"},
		{plan.RunReduce(nil, nil, c[:3]), "len(c) is 3"},
		{plan.RunReduce(as, [][]float32{b, b, nil}, c), "len(b) is 0, but must be at least 4 (in item 2)"},
		{plan.RunReduce(as, [][]float32{b, b, c[3:]}, c), "c shares elements with b"},
		{jitgemm.MulStrided(jitgemm.Shape{M: 2, N: 2, K: 2}, 4, a, 4, b, 0, c, 4, nil), "len(a) is 12"},
		{jitgemm.MulStrided(jitgemm.Shape{}, 0, a, 0, []float64{}, 0, c, 0, nil), "cannot multiply"},
		{fused(epilogue{Bias: a[:3]}), "len(Bias) is 3"},
		{fused(epilogue{Bias: c[7:9]}), "Bias shares elements with c"}, // the second item's
		{fused(epilogue{Add: a[:7]}), "len(Add) is 7, but must be at least 8"},
		{fused(epilogue{Multiply: c[4:]}), "Multiply shares elements with c"},
		{empty.RunStrided(0, a, 4, b, 4, c, 4), "the plan is empty"},
		{empty.RunBatch(nil, nil, nil), "the plan is empty"},
		{empty.RunReduce(nil, nil, c), "the plan is empty"},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error with %q", test.err, test.want)
		}
	}
	must(t, plan.RunStrided(0, nil, 4, nil, 4, nil, 0))
	must(t, plan.RunBatch(nil, nil, nil))
	must(t, planOn(t, jitgemm.Shape{N: 2, K: 2}).RunStrided(math.MaxInt, nil, huge, nil, huge, nil, huge))
	if !slices.Equal(c, ones(12)) {
		t.Errorf("c became %v", c)
	}
	must(t, plan.RunStrided(1, a, math.MaxInt, b, math.MaxInt, c, math.MaxInt))
}

// FuzzStridedOverlap puts all of a batch in one slice. The call must fail just
// when a C shares an element with another matrix, and otherwise be right.
func FuzzStridedOverlap(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		size, ld := func() int { return 1 + random.IntN(3) }, func() int { return 3 + random.IntN(25) }
		s := jitgemm.Shape{M: size(), N: size(), K: size(), LDA: ld(), LDB: ld(), LDC: ld(), Order: jitgemm.Order(seed % 2)}
		plan, arena := planOn(t, s), make([]float32, 250)
		for i := range arena {
			arena[i] = float32(random.IntN(9))
		}
		for range 200 {
			count := 1 + random.IntN(4)
			var start, stride [3]int
			writes, uses, clash := make([]bool, len(arena)), make([]int, len(arena)), false
			for x, m := range storageOf(s) {
				start[x], stride[x] = random.IntN(60), random.IntN(40)
				for n := range count * m.lines * m.length {
					at := start[x] + n%count*stride[x] + n/count%m.lines*m.stride + n/count/m.lines
					writes[at], uses[at] = x == 2, uses[at]+1
					clash = clash || writes[at] && uses[at] > 1
				}
			}
			got, want := slices.Clone(arena), slices.Clone(arena)
			for i := 0; i < count && !clash; i++ {
				item := func(x int) []float32 { return want[start[x]+i*stride[x]:] }
				ref.Gemm(oracle.RefShape(s), float32(1), item(0), item(1), 0, item(2))
			}
			err := plan.RunStrided(count, got[start[0]:], stride[0], got[start[1]:], stride[1], got[start[2]:], stride[2])
			if (err != nil) != clash || !slices.Equal(got, want) {
				t.Fatalf("%d of %+v from %v with strides %v: overlap %t, but error %v, and right result %t",
					count, s, start, stride, clash, err, slices.Equal(got, want))
			}
		}
	})
}

func TestHugeBatchStrides(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("the address space is too small")
	}
	const stride, count = 1<<29 + 1, 3 // the last item is past 4 GiB
	c := guard.Sparse[float32](t, (count-1)*stride+12)
	a, b := c[4:], c[8:]
	for i := range count {
		copy(a[i*stride:], []float32{float32(i), 0, 0, 1})
		copy(b[i*stride:], []float32{1, 2, 3, 4})
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		last := c[len(c)-12:][:4]
		clear(last)
		must(t, planOn(t, jitgemm.Shape{M: 2, N: 2, K: 2}, jitgemm.MaxLevel(level)).RunStrided(count, a, stride, b, stride, c, stride))
		if want := []float32{2, 4, 3, 4}; !slices.Equal(last, want) {
			t.Errorf("the last item is %v, want %v", last, want)
		}
	})
}

func TestWarmBatchesDoNotAllocate(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, size := range []struct{ n, count int }{{4, 200}, {34, 2}, {16, 1000}} {
			n, count := size.n, size.count
			if testing.Short() && count > 200 {
				continue
			}
			shape := jitgemm.Shape{M: n, N: n, K: n}
			a, b, c := ones(n*n), ones(n*n), ones(n*n*count)
			as, bs, cs := windows(a, count, 0), windows(b, count, 0), windows(c, count, n*n)
			h := make([]jitgemm.BF16, 2*n*n)
			hs := windows(h, count, 0)
			for _, route := range routes(level, 0, 3) {
				options := route.options()
				plan := planOn(t, shape, options...)
				half, err := jitgemm.NewMulPlan[jitgemm.BF16, jitgemm.BF16, jitgemm.BF16](shape, options...)
				must(t, err)
				for name, call := range map[string]func() error{
					"RunStrided":        func() error { return plan.RunStrided(count, a, 0, b, 0, c, n*n) },
					"MulStrided":        func() error { return jitgemm.MulStrided(shape, count, a, 0, b, 0, c, n*n, nil, options...) },
					"RunBatch":          func() error { return plan.RunBatch(as, bs, cs) },
					"RunReduce":         func() error { return plan.RunReduce(as, bs, c) },
					"RunReduce of BF16": func() error { return half.RunReduce(hs, hs, h[n*n:]) },
				} {
					if got := allocations(t, call); got > 0 {
						t.Errorf("%s of %d × %d³ on %v allocates %d times", name, count, n, route, got)
					}
				}
			}
		}
	})
}

// The first batches of a plan make its schedules.
func TestFirstBatchesMayRace(t *testing.T) {
	const count = 5
	plan, a := planOn(t, jitgemm.Shape{M: 3, N: 3, K: 3}), ones(9)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			items, sum, list := make([]float32, 9*count), make([]float32, 9), windows(a, count, 0)
			if err := plan.RunStrided(count, a, 0, a, 0, items, 9); err != nil || slices.Min(items) != 3 || slices.Max(items) != 3 {
				t.Errorf("RunStrided gave %v, %v", items, err)
			}
			if err := plan.RunReduce(list, list, sum); err != nil || slices.Min(sum) != 3*count || slices.Max(sum) != 3*count {
				t.Errorf("RunReduce gave %v, %v", sum, err)
			}
		})
	}
	group.Wait()
}
