package fuzz

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// reproducibleTypes are those that the option covers.
var reproducibleTypes = []string{"f32", "f64"}

// FuzzReproducible checks that the option gives the same bits on every level,
// and for every way to store the same matrices.
func FuzzReproducible(f *testing.F) {
	levels := testlevel.Levels(f)
	telling := slices.DeleteFunc(seeds(), func(r recipe) bool {
		s := r.setup()
		return !slices.Contains(reproducibleTypes, s.types.Name) || s.Data != oracle.Random
	})
	fuzzRecipes(f, telling, func(t *testing.T, r recipe) {
		s, types := r.setup(), named(t, reproducibleTypes[int(r.types)%len(reproducibleTypes)])
		var all []route
		for _, level := range levels {
			all = append(all, s.routes(level, jitgemm.Reproducible())...)
		}
		trial := types.New(s.Case)
		exercise(t, trial, all, s.offsets)

		w := witness{first: trial.String(), bits: trial.Bits()}
		planned := all[len(all)-2]
		for _, other := range []jitgemm.Shape{{}, {TransA: jitgemm.Trans, TransB: jitgemm.Trans}, {Order: jitgemm.ColMajor, TransA: jitgemm.Trans}} {
			other.M, other.N, other.K = s.M, s.N, s.K
			s.Shape = other
			w.trial = types.New(s.Case)
			w.check(t, planned, planned.prepare(t, w.trial), "stored another way")
		}
	})
}

// workloadHash was recorded on avx2, and every level of every platform must
// match it. A change to it breaks the promise that Reproducible makes.
const workloadHash = "2cfc32fc2eb75e789d7d92f404f2d1321ffb03450af2ab9e6348cc2d13148ab8"

func TestReproducibleHash(t *testing.T) {
	workload := []oracle.Case{
		{Shape: jitgemm.Shape{M: 23, N: 23, K: 23}, Alpha: 1},
		{Shape: jitgemm.Shape{M: 7, N: 33, K: 530, TransA: jitgemm.Trans}, Alpha: 0.3, Beta: -1.7},
		{Shape: jitgemm.Shape{M: 1, N: 9, K: 1100, TransB: jitgemm.Trans}, Alpha: 1, Beta: 1},
		{Shape: jitgemm.Shape{M: 37, N: 41, K: 29, Order: jitgemm.ColMajor}, Alpha: -1, Beta: 0.7},
		{Shape: jitgemm.Shape{M: 2, N: 3, K: 8200}, Alpha: 1.1},
		{Shape: jitgemm.Shape{M: 5, N: 17}, Alpha: 1, Beta: 0.7},
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		hash := sha256.New()
		for _, name := range reproducibleTypes {
			for _, c := range workload {
				for _, c.Data = range []oracle.Data{oracle.Random, oracle.Subnormal} {
					trial := named(t, name).New(c)
					r := route{level: level, threads: 2, extra: []jitgemm.Option{jitgemm.Reproducible()}}
					w := witness{trial: trial}
					w.check(t, r, r.prepare(t, trial), "on the heap")
					hash.Write(w.bits)
				}
			}
		}
		if got := hex.EncodeToString(hash.Sum(nil)); got != workloadHash {
			t.Errorf("the workload's hash is %s, want %s", got, workloadHash)
		}
	})
}

// A request must score the same alone as in a batch.
func TestReproducibleElementsStandAlone(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		// The second has too many elements for K to be split, unlike its parts.
		shapes := []jitgemm.Shape{{M: 9, N: 35, K: 600}, {M: 33, N: 32, K: splitDepth + 3}}
		if testing.Short() {
			shapes = shapes[:1]
		}
		for _, s := range shapes {
			checkParts[float32](t, level, s)
			checkParts[float64](t, level, s)
		}
	})
}

// checkParts compares blocks of a product, computed on their own, with the whole.
func checkParts[T float32 | float64](t *testing.T, level jitgemm.Level, s jitgemm.Shape) {
	t.Helper()
	random := rand.New(rand.NewPCG(2, 2))
	draw := func(n int) []T {
		values := make([]T, n)
		for i := range values {
			values[i] = T(random.Float64() - 0.5)
		}
		return values
	}
	a, b, c := draw(s.M*s.K), draw(s.N*s.K), draw(s.M*s.N)
	block := func(i, j, m, n int) []T {
		out := slices.Clone(c)
		part := jitgemm.Shape{M: m, N: n, K: s.K, TransB: jitgemm.Trans, LDC: s.N}
		must(t, jitgemm.Gemm(part, 0.3, a[i*s.K:], b[j*s.K:], 1.7, out[i*s.N+j:], jitgemm.MaxLevel(level), jitgemm.Reproducible()))
		return out
	}
	whole := block(0, 0, s.M, s.N)
	for _, p := range []struct{ i, j, m, n int }{{4, 7, 1, 1}, {8, 0, 1, s.N}, {0, 31, s.M, 1}, {2, 3, 5, 17}} {
		part := block(p.i, p.j, p.m, p.n)
		for n := range p.m * p.n {
			at := (p.i+n/p.n)*s.N + p.j + n%p.n
			if got, want := part[at], whole[at]; got != want {
				t.Fatalf("%T, K = %d: element %d is %v in the block %+v, and %v in the whole", got, s.K, at, got, p, want)
			}
		}
	}
}

// In x·y + c below, the exact sum is just under halfway between two float32s.
// Rounding to float64 first would land on the tie, which then goes up.
func TestReproducibleRoundsOnce(t *testing.T) {
	const c, x, y = 1 + 0x1p-23, 1 + 0x1p-23, 0x1p-24 - 0x1p-47
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		got := []float32{float32(math.NaN())}
		must(t, jitgemm.Gemm(dot(2), 1, []float32{c, x}, []float32{1, y}, 0, got, jitgemm.MaxLevel(level), jitgemm.Reproducible()))
		if got[0] != c {
			t.Errorf("got %x, want %x", got[0], c)
		}
	})
}
