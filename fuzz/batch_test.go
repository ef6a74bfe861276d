package fuzz

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// batchRecipe is a product, and how many of it there are.
type batchRecipe struct {
	recipe
	count uint16
}

// sharedB is a flag of a batch's recipe.
const sharedB = 1 << 7

func fuzzBatches(f *testing.F, landmarks []batchRecipe, target func(*testing.T, batchRecipe, setup, int)) {
	f.Helper()
	random := rand.New(rand.NewPCG(7, 7))
	upTo := func(n int) uint16 { return uint16(1 + random.IntN(n)) }
	for types := range uint8(len(oracle.All)) {
		for i, r := range landmarks {
			if !testing.Short() || (types == 0 || (i+int(types))%5 == 0) && r.terms() <= shortTerms {
				f.Add(types, r.m, r.n, r.k, r.flags, random.Uint32(), r.count)
			}
		}
		small := 24
		if testing.Short() {
			small = 1
		}
		for range small {
			f.Add(types, upTo(14), upTo(40), upTo(12), uint8(random.IntN(transA|transB+1)), random.Uint32(), upTo(9))
		}
	}
	f.Fuzz(func(t *testing.T, types uint8, m, n, k uint16, flags uint8, style uint32, count uint16) {
		r := batchRecipe{recipe{types, m, n, k, flags, style}, count}
		s := r.setup()
		// Each item costs something, however small it is.
		size := max(s.M*s.N*s.K, 16*(s.M*s.K+s.K*s.N+s.M*s.N), 256)
		target(t, r, s, min(int(count), max(4*maxTerms/size, 2)))
	})
}

// shortTerms is the most multiply-adds in a seed that an emulator has time for.
const shortTerms = 100_000

func (r batchRecipe) terms() int { return int(r.m) * int(r.n) * int(r.k) * int(r.count) }

// FuzzBatch checks RunStrided and RunBatch against Run and the reference, with
// items that lie apart, lie side by side within the same lines, or are shared.
func FuzzBatch(f *testing.F) {
	levels := testlevel.Levels(f)
	fuzzBatches(f, []batchRecipe{
		{recipe{m: 0, n: 5, k: 3}, 3},
		{recipe{m: 7, n: 5, k: 0}, 40},                            // scale, on threads
		{recipe{m: 3, n: 5, k: 2, flags: noAlpha}, 3},             // A and B not read
		{recipe{m: 9, n: 1, k: 4}, 5},                             // A and B change places
		{recipe{m: 4, n: 4, k: 4}, 150},                           // several calls, and threads
		{recipe{m: 9, n: 9, k: 9, flags: transB}, 17},             // each B transposed on the stack
		{recipe{m: 1, n: 9, k: 131, flags: transB}, 11},           // dot
		{recipe{m: 37, n: 45, k: 19}, 3},                          // threads share each product
		{recipe{m: 33, n: 70, k: 17, flags: sharedB | transB}, 2}, // B packed once, in parts
		{recipe{m: 35, n: 50, k: 530, flags: sharedB}, 3},         // B packed once, for several chunks
		{recipe{m: 1, n: 2, k: 8301, flags: sharedB | transB}, 4}, // K split
	}, func(t *testing.T, r batchRecipe, s setup, count int) {
		count = max(count, 1)
		strides := arrange(&s.Shape, count, rand.New(rand.NewPCG(uint64(r.style), 1)))
		if r.flags&sharedB != 0 {
			strides[1-s.Order] = 0 // whichever the engine takes for B
		}
		batch := oracle.NewBatch(s.types, s.Case, count, strides)
		for _, level := range levels {
			for i, route := range s.routes(level) {
				if testing.Short() && route.shared {
					continue
				}
				if err := batch.Check(against(t, guard.Side((i/2+int(r.style))%2)), route.options()...); err != nil {
					t.Fatalf("%v\non %v\n%v", batch, route, err)
				}
			}
		}
	})
}

// arrange chooses the strides of a batch, and widens the lines of any operand whose items interleave.
func arrange(s *jitgemm.Shape, count int, random *rand.Rand) (strides [3]int) {
	for i, ld := range []*int{&s.LDA, &s.LDB, &s.LDC} {
		m, gap := storageOf(*s)[i], oneOf(random, 0, 0, 1, 5)
		switch random.IntN(6) {
		case 0, 1:
			strides[i] = m.length + gap
			*ld = count * strides[i]
		case 2:
			if i < 2 {
				continue
			}
			fallthrough
		default:
			strides[i] = max(m.lines-1, 0)*m.stride + m.length + gap
		}
	}
	return strides
}

// FuzzReduce checks RunReduce against the reference, and that its bits do not
// depend on the threads, the caches or the alignment.
func FuzzReduce(f *testing.F) {
	levels := testlevel.Levels(f)
	fuzzBatches(f, []batchRecipe{
		{recipe{m: 0, n: 5, k: 3}, 3},
		{recipe{m: 5, n: 7, k: 3}, 0},
		{recipe{m: 5, n: 7, k: 0}, 3},
		{recipe{m: 3, n: 5, k: 2, flags: noAlpha}, 3},
		{recipe{m: 9, n: 1, k: 4}, 5},                   // A and B change places
		{recipe{m: 7, n: 19, k: 30}, 19},                // several groups
		{recipe{m: 2, n: 3, k: 131, flags: transB}, 23}, // dot, in several groups
		{recipe{m: 9, n: 9, k: 9, flags: transB}, 4},    // no kernel walks the lists
		{recipe{m: 37, n: 45, k: 19}, 3},
		{recipe{m: 5, n: 17, k: 1031}, 2},              // several chunks in each product
		{recipe{m: 387, n: 5, k: 3}, 3},                // blocks of a narrow C
		{recipe{m: 3, n: 771, k: 3, flags: transA}, 3}, // the same
		{recipe{m: 31, n: 33, k: 32}, 200},             // segments
		{recipe{m: 2, n: 3, k: 1}, 16_100},             // segments of tiny products
	}, func(t *testing.T, _ batchRecipe, s setup, count int) {
		before := storageOf(s.Shape)
		s.K *= count
		for i, ld := range []*int{&s.LDA, &s.LDB} {
			if *ld > 0 {
				*ld += storageOf(s.Shape)[i].length - before[i].length
			}
		}
		trial := s.types.New(s.Case)
		for _, level := range levels {
			w := witness{trial: trial}
			for i, route := range s.routes(level) {
				if testing.Short() && route.shared {
					continue
				}
				plan, err := oracle.Reducer(trial, count, route.options()...)
				must(t, err)
				side := guard.Side((i + i/2) % 2)
				trial.Move(against(t, side), against(t, side), against(t, side))
				w.check(t, route, plan, fmt.Sprintf("in %d parts, guarded at the %v", count, side))
			}
		}
	})
}

func TestReproducibleReduce(t *testing.T) {
	const count = 7
	for _, name := range []string{"f32", "f64"} {
		var first []byte
		for _, trans := range []jitgemm.Transpose{jitgemm.NoTrans, jitgemm.Trans} {
			shape := jitgemm.Shape{M: 5, N: 9, K: 11 * count, TransB: trans}
			trial := named(t, name).New(oracle.Case{Shape: shape, Alpha: 0.3, Beta: -1.7, Data: oracle.Random})
			for _, level := range testlevel.Levels(t) {
				plan, err := oracle.Reducer(trial, count, jitgemm.MaxLevel(level), jitgemm.Reproducible())
				must(t, err)
				must(t, trial.Check(plan.Run))
				if first == nil {
					first = trial.Bits()
				}
				if !bytes.Equal(trial.Bits(), first) {
					t.Errorf("%v has other bits on %v", trial, level)
				}
			}
		}
	}
}
