package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/ref"
)

// configure sets the level and the threads until the test ends. jitblas takes no options.
func configure(t *testing.T, level jitgemm.Level, threads int) {
	t.Helper()
	old, err := jitgemm.CurrentConfig()
	must(t, err)
	t.Cleanup(func() { must(t, jitgemm.Configure(old)) })
	config := old
	config.MaxLevel, config.Threads = level, threads
	must(t, jitgemm.Configure(config))
}

// FuzzBLAS checks one of jitblas's generic functions against the reference on
// each level, and that its bits do not depend on the threads or the alignment.
func FuzzBLAS(f *testing.F) {
	levels := testlevel.Levels(f)
	fuzzBLASRecipes(f, func(t *testing.T, r blasRecipe) {
		trial := r.trial()
		for _, level := range levels {
			var first []byte
			for i, setting := range []struct {
				where   string
				threads int
				place   func()
			}{
				{"guarded at the end", 1, func() { placeAgainst(t, trial, guard.End) }},
				{"guarded at the start", 1, func() { placeAgainst(t, trial, guard.Start) }},
				{"shifted", 2 + int(r.style%6), func() { placeShifted(trial, int(r.style/6%oracle.Margin)) }},
			} {
				configure(t, level, setting.threads)
				setting.place()
				bits, err := runAndCheck(trial, r.call())
				if i == 0 {
					first = bits
				} else if err == nil && !bytes.Equal(bits, first) {
					err = errors.New("the bits differ from those of the first run, on one thread")
				}
				if err != nil {
					t.Fatalf("%v\non %v, at most %d threads, operands %s\n%v", trial, level, setting.threads, setting.where, err)
				}
			}
		}
	})
}

func runAndCheck(trial blasTrial, c blasCall) ([]byte, error) {
	if err := trial.run(c, [3]int{}); err != nil {
		return nil, err
	}
	return trial.check()
}

// A symmetric matrix this large is cut into blocks, and is past what a recipe allows.
func TestHugeSymv(t *testing.T) {
	if testing.Short() {
		t.Skip("the matrix takes 64 MiB")
	}
	c := blasCall{routine: "Symv", uplo: blas.Lower, n: 4111, step: [3]int{4112, 1, -2}, alpha: 2, beta: -1}
	trial := blasTypes[0].newTrial(blasTypes[0], c, exactData, 0)
	placeAgainst(t, trial, guard.End)
	if _, err := runAndCheck(trial, c); err != nil {
		t.Errorf("%v\n%v", trial, err)
	}
}

// gonum skips a term whose factor is 0, and docs/gonum.md says that jitblas doesn't.
func TestBLASZeroDoesNotHideNaN(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		configure(t, level, 1)
		for _, n := range []int{8, 20} {
			for _, zeroA := range []bool{false, true} {
				a, b, c := slices.Repeat([]float64{math.NaN()}, n*n), make([]float64, n*n), make([]float64, n*n)
				if zeroA {
					a, b = b, a
				}
				jitblas.Implementation{}.Dgemm(blas.NoTrans, blas.NoTrans, n, n, n, 1, a, n, b, n, 0, c, n)
				if at := slices.IndexFunc(c, func(v float64) bool { return !math.IsNaN(v) }); at >= 0 {
					t.Errorf("n = %d, zeros in A %t: c[%d] is %v, want NaN", n, zeroA, at, c[at])
				}
			}
		}
	})
}

// The reciprocals of these diagonals overflow, or lose bits by being subnormal.
func TestTrsmDividesByExtremes(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		configure(t, level, 1)
		checkExtremes[float32](t, math.SmallestNonzeroFloat32, math.MaxFloat32, 0x1p-23)
		checkExtremes[float64](t, math.SmallestNonzeroFloat64, math.MaxFloat64, 0x1p-52)
		checkExtremes[complex64](t, math.SmallestNonzeroFloat32, math.MaxFloat32, 0x1p-23)
		checkExtremes[complex128](t, math.SmallestNonzeroFloat64, math.MaxFloat64, 0x1p-52)
	})
}

// checkExtremes solves d·I·X = d for an X of all ones.
func checkExtremes[T jitgemm.Scalar](t *testing.T, least, most, epsilon float64) {
	t.Helper()
	for _, z := range []complex128{
		complex(least, 0), complex(3*least, -3*least), complex(least, 3*least),
		complex(most, 0), complex(most/4, most/4), complex(most/8, -most/2),
	} {
		for _, n := range []int{1, 3, 18} {
			for _, side := range []blas.Side{blas.Left, blas.Right} {
				d := ref.Convert[T](z)
				a, b := make([]T, n*n), slices.Repeat([]T{d}, n*n)
				for i := range n {
					a[i*n+i] = d
				}
				must(t, jitblas.Trsm(jitgemm.RowMajor, side, blas.Lower, blas.NoTrans, blas.NonUnit, n, n, 1, a, n, b, n))
				if at := slices.IndexFunc(b, func(v T) bool { return !(cmplx.Abs(ref.Convert[complex128](v-1)) <= 4*epsilon) }); at >= 0 {
					t.Errorf("%T, side %c, n = %d, diagonal %v: x[%d] is %v, want 1", d, side, n, d, at, b[at])
					return
				}
			}
		}
	}
}

// settledAllocations is allocations for a routine made of many products, which
// earn their own kernels one after another. It counts again while that may be
// why there are more than allowed.
func settledAllocations(t *testing.T, allowed uint64, f func() error) (got uint64) {
	t.Helper()
	const most, enough = 20, 4 // the runtime, too, allocates now and then
	for tries, settled := 0, 0; tries < most && settled < enough; tries++ {
		misses := jitgemm.CacheStats().Misses
		if got = allocations(t, f); got <= allowed {
			break
		}
		if jitgemm.CacheStats().Misses == misses {
			settled++
		}
	}
	return got
}

func TestWarmBLASCallsDoNotAllocate(t *testing.T) {
	sizes, share := []int{3, 30, 140}, 8
	if testing.Short() {
		sizes, share = []int{17}, 40
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		configure(t, level, 3)
		random := rand.New(rand.NewPCG(1, 1))
		for _, r := range everyVariant() {
			if random.IntN(share) > 0 {
				continue
			}
			n := sizes[random.IntN(len(sizes))]
			r = r.filled(random, n, n, n)
			r.data = uint8(roundedData)
			trial, c := r.trial(), r.call()
			placeShifted(trial, 0)
			if got := settledAllocations(t, 0, func() error { return trial.run(c, [3]int{}) }); got > 0 {
				t.Errorf("%v: %d allocations", trial, got)
			}
		}
	})
}

// A spoiler makes one argument of a call bad.
type spoiler struct {
	name  string // what the error must name, in any letter case
	spoil func(c *blasCall, shorten *[3]int)
}

// spoilers returns each way to make the valid call of r bad. None of its sizes may be 0.
func spoilers(r blasRecipe) []spoiler {
	c := r.call()
	forms := c.forms()
	all := []spoiler{
		{"order", func(c *blasCall, _ *[3]int) { c.order = 7 }},
		{"n", func(c *blasCall, _ *[3]int) { c.n = -1 }},
	}
	add := func(applies bool, name string, spoil func(c *blasCall)) {
		if applies {
			all = append(all, spoiler{name, func(c *blasCall, _ *[3]int) { spoil(c) }})
		}
	}
	hasTriangle := forms[0].uplo != 0 || c.rankK()
	add(!c.rankK() && c.routine != "Symv" && c.routine != "Hemv", "m", func(c *blasCall) { c.m = -1 })
	add(c.rankK() || c.routine == "Gemm", "k", func(c *blasCall) { c.k = math.MinInt })
	add(forms[0].uplo != 0 && !forms[output].vector, "side", func(c *blasCall) { c.side = 'l' })
	add(hasTriangle, "uplo", func(c *blasCall) { c.uplo = blas.All })
	add(c.triangular(), "diag", func(c *blasCall) { c.diag = 0 })
	add(c.triangular() || c.rankK() || strings.HasPrefix(c.routine, "Gem"), "trans", func(c *blasCall) { c.trans = 0 })
	add(c.routine == "Gemm", "trans", func(c *blasCall) { c.transB = 'X' })
	add(c.rankK() && r.elementType().complex, "trans", func(c *blasCall) {
		c.trans = map[bool]blas.Transpose{true: blas.Trans, false: blas.ConjTrans}[c.hermitian()]
	})
	for i, f := range forms {
		if f.name == "" {
			continue
		}
		all = append(all, spoiler{f.name, func(_ *blasCall, shorten *[3]int) { shorten[i] = 1 }})
		add(f.vector, "inc"+f.name, func(c *blasCall) { c.step[i] = 0 })
		add(!f.vector, "ld"+f.name, func(c *blasCall) { c.step[i] = c.lineLength(f) - 1 })
		add(!f.vector, "ld"+f.name, func(c *blasCall) { c.step[i] = -c.step[i] })
		// Twice these steps is nearly 0, so spans computed from them wrap.
		add(true, "", func(c *blasCall) { c.step[i] = math.MaxInt })
		add(f.vector, "", func(c *blasCall) { c.step[i] = math.MinInt })
	}
	return all
}

func TestBadBLASArgumentsAreErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, r := range everyVariant() {
		if testing.Short() && random.IntN(20) > 0 {
			continue
		}
		sizes := random.Perm(3)
		r = r.filled(random, 3+2*sizes[0], 3+2*sizes[1], 3+2*sizes[2])
		r.alpha = 0
		trial := r.trial()
		placeAgainst(t, trial, guard.End)
		for _, s := range spoilers(r) {
			c, shorten := r.call(), [3]int{}
			s.spoil(&c, &shorten)
			if err := errors.Join(refusal(trial.run(c, shorten), s.name), trial.untouched()); err != nil {
				t.Fatalf("%s %v, operands short by %v\n%v", r.elementType().name, c, shorten, err)
			}
		}
	}
}

// refusal says what is wrong with err as the answer to a bad argument.
func refusal(err error, argument string) error {
	if _, panicked := errors.AsType[*panicError](err); panicked {
		return err
	}
	if err == nil {
		return errors.New("got no error")
	}
	words := strings.FieldsFunc(strings.ToLower(err.Error()), func(r rune) bool { return r < 'a' || r > 'z' })
	if argument != "" && !slices.Contains(words, strings.ToLower(argument)) {
		return fmt.Errorf("the error does not name %s: %w", argument, err)
	}
	return nil
}
