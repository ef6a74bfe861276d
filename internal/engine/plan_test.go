package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/tiling"
)

var (
	testCaches = []kernel.Caches{
		{L1: 32 << 10, L2: 512 << 10, L3: 32 << 20}, {L1: 48 << 10, L2: 2 << 20, L3: 300 << 20},
		{L1: 128 << 10, L2: 16 << 20, L3: 16 << 20}, {L1: 16 << 10, L2: 128 << 10, L3: 128 << 10}, {L1: 1 << 10, L2: 4 << 10, L3: 16 << 10},
	}
	testTypes = [][3]kernel.Type{
		{kernel.F32, kernel.F32, kernel.F32}, {kernel.F64, kernel.F64, kernel.F64},
		{kernel.C64, kernel.C64, kernel.C64}, {kernel.C128, kernel.C128, kernel.C128},
		{kernel.I8, kernel.I8, kernel.I32}, {kernel.I8, kernel.U8, kernel.I32}, {kernel.U8, kernel.I8, kernel.I32}, {kernel.U8, kernel.U8, kernel.I32},
		{kernel.BF16, kernel.BF16, kernel.BF16}, {kernel.F16, kernel.F16, kernel.F32},
		{kernel.F32, kernel.F16, kernel.F32}, {kernel.F32, kernel.I8, kernel.F32},
	}
)

// requests yields valid ones, of any level and type, with sizes from size.
func requests(n int, size func(*rand.Rand) int) func(yield func(Request) bool) {
	if testing.Short() {
		n /= 20
	}
	return func(yield func(Request) bool) {
		random := rand.New(rand.NewPCG(8, 8))
		for made := 0; made < n; {
			if r, ok := drawRequest(random, size); ok {
				if made++; !yield(r) {
					return
				}
			}
		}
	}
}

func drawRequest(random *rand.Rand, size func(*rand.Rand) int) (r Request, ok bool) {
	r.Machine = &kernel.Machine{Target: isa.Describe(kernel.Level(random.IntN(kernel.NumLevels))), Caches: testCaches[random.IntN(len(testCaches))]}
	types := testTypes[random.IntN(len(testTypes))]
	r.M, r.N, r.K, r.Alpha, r.C = size(random), size(random), size(random), kernel.One, types[2]
	r.Shared, r.Reproducible = random.IntN(3) == 0, random.IntN(8) == 0
	r.Passing = r.Shared && random.IntN(2) == 0
	if r.C <= kernel.C128 && types[1] == r.C {
		r.Alpha, r.Beta = kernel.One+kernel.Class(random.IntN(2)), kernel.Class(random.IntN(3))
	}
	ok = true
	matrix := func(t kernel.Type, rows, cols int) (kernel.Matrix, int) {
		m := kernel.Matrix{Type: t, Layout: kernel.Layout(random.IntN(2))}
		if m.Layout == kernel.ByColumn {
			rows, cols = cols, rows
		}
		e, _, fits := extent.Of(rows, cols, max(cols, [...]int{0, 0, 1024, cols + 3}[random.IntN(4)]), t.Size())
		ok = ok && fits
		return m, e.Stride
	}
	var c kernel.Matrix
	r.A, r.LDA = matrix(types[0], r.M, r.K)
	r.B, r.LDB = matrix(types[1], r.K, r.N)
	c, r.LDC = matrix(r.C, r.M, r.N)
	r.Normalize(c.Layout)
	return r, ok
}

func anySize(random *rand.Rand) int { return 1 + random.IntN(2<<random.IntN(18)) }

func extremeSize(random *rand.Rand) int {
	if random.IntN(2) == 0 {
		return 1 + random.IntN(1<<random.IntN(7))
	}
	return math.MaxInt>>random.IntN(1<<random.IntN(5)) - random.IntN(2)*random.IntN(70)
}

func (r *Request) describe() string {
	return fmt.Sprintf("%s, strides %d %d %d, on %v %+v", r.String(), r.LDA, r.LDB, r.LDC, r.Machine.Level, r.Machine.Caches)
}

// brokenRule returns what the block loops count on, and s does not give them.
func brokenRule(s Schedule) string {
	s.turn()
	whole := func(block, tile, all int) bool { return block > 0 && (block%tile == 0 || block >= all) }
	copyTile := func(c copier) bool { return c.rows == 0 || whole(s.KC, c.rows, s.K) }
	split := tiling.Split(&s.Blocking, s.M, s.N, s.segments(), 7)
	switch {
	case s.Strategy == kernel.Direct:
	case s.Chunk%s.KC != 0 || !whole(s.Segment, s.Chunk, s.K):
		return "KC must divide a chunk, and a chunk a segment"
	case !copyTile(s.packA) || !copyTile(s.packB):
		return "KC must be whole tiles of the copies"
	case !whole(s.MB, s.Rows, s.M) || !whole(s.MC, s.Rows, s.M) || !whole(s.NB, s.Cols, s.N) || !whole(s.NC, s.Cols, s.N):
		return "blocks must be whole tiles"
	case s.space.bytes < 0 || s.space.bytes > s.Machine.L2+8<<20 || s.segments() > 1 && s.segments()*s.segmentBytes() > 1<<20:
		return fmt.Sprintf("the workspace of %d bytes must be bounded", s.space.bytes)
	case s.MaxThreads < 1 || !(s.Cycles > 0):
		return "there must be work, and a thread to do it"
	case split.Rows < 1 || split.Cols < 1 || (s.M-1)/split.Rows+1 != split.Down || (s.N-1)/split.Cols+1 != split.Across:
		return fmt.Sprintf("the tasks %+v must cover C", split)
	}
	return ""
}

func TestSchedulesKeepTheRules(t *testing.T) {
	for name, size := range map[string]func(*rand.Rand) int{"any size": anySize, "near the limits of int": extremeSize} {
		t.Run(name, func(t *testing.T) {
			for r := range requests(20_000, size) {
				s, _ := Explain(&r)
				if rule := brokenRule(*s); rule != "" {
					t.Fatalf("%s: %s\n%s, in blocks of %d×%d", r.describe(), rule, s.Describe(1), s.MB, s.NB)
				}
			}
		})
	}
}

func TestOrderOfSummationIgnoresCachesAndTier(t *testing.T) {
	type order struct {
		form           kernel.Form
		chunk, segment int
		ways, width    uint8
	}
	orderOf := func(r Request) order {
		var s Schedule
		s.plan(&r)
		o := order{form: s.Kernel.Form, chunk: min(s.Chunk, s.K), segment: min(s.Segment, s.K)}
		if o.form == kernel.Dot {
			o.ways, o.width = s.Kernel.Ways, s.Kernel.Width
		}
		return o
	}
	for r := range requests(10_000, anySize) {
		want := orderOf(r)
		for _, caches := range testCaches {
			other := r
			other.Machine, other.Shared, other.Passing = &kernel.Machine{Target: r.Machine.Target, Caches: caches}, !r.Shared, false
			if got := orderOf(other); got != want {
				t.Fatalf("%s sums as %+v, but as %+v on the other tier with %+v", r.describe(), want, got, caches)
			}
		}
	}
}
