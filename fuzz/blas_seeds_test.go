package fuzz

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
)

// A blasRecipe is the input of FuzzBLAS. Every value of it is a valid call.
type blasRecipe struct {
	routine, elem                          uint8
	order, side, uplo, trans, transB, diag uint8
	m, n, k                                uint16
	alpha                                  uint8 // in exactScalars
	data                                   uint8
	style                                  uint32 // seeds all the rest
}

func fuzzBLASRecipes(f *testing.F, target func(*testing.T, blasRecipe)) {
	f.Helper()
	for _, r := range blasSeeds() {
		f.Add(r.routine, r.elem, r.order, r.side, r.uplo, r.trans, r.transB, r.diag, r.m, r.n, r.k, r.alpha, r.data, r.style)
	}
	f.Fuzz(func(t *testing.T, routine, elem, order, side, uplo, trans, transB, diag uint8, m, n, k uint16, alpha, data uint8, style uint32) {
		target(t, blasRecipe{routine, elem, order, side, uplo, trans, transB, diag, m, n, k, alpha, data, style})
	})
}

// exactScalars leave sums of small integers exact.
var exactScalars = [...]complex128{1, 0, -1, 2 + 1i, -0.5 - 0.25i, 1i, 1 - 1i}

// maxPadding is one more than a line's longest padding, and passes a whole vector of float32.
const maxPadding = 20

var increments = [...]int{1, -1, 2, -3, 1, 17}

// The limits on a BLAS recipe's size, which are past the lengths at which the routines cut their work.
const (
	maxBLASOrder = 5000
	maxBLASTerms = 1 << 23
)

func pick[T any](values []T, n uint8) T { return values[int(n)%len(values)] }

func (r blasRecipe) elementType() blasType { return pick(blasTypes, r.elem) }

func (r blasRecipe) trial() blasTrial {
	of := r.elementType()
	return of.newTrial(of, r.call(), blasData(r.data)%numBLASData, uint64(r.style))
}

func (r blasRecipe) call() blasCall {
	random := rand.New(rand.NewPCG(uint64(r.style), 1))
	transposes := []blas.Transpose{blas.NoTrans, blas.Trans, blas.ConjTrans}
	c := blasCall{
		routine: pick(blasRoutines, r.routine),
		order:   pick([]jitgemm.Order{jitgemm.RowMajor, jitgemm.ColMajor}, r.order),
		side:    pick([]blas.Side{blas.Left, blas.Right}, r.side),
		uplo:    pick([]blas.Uplo{blas.Lower, blas.Upper}, r.uplo),
		trans:   pick(transposes, r.trans), transB: pick(transposes, r.transB),
		diag: pick([]blas.Diag{blas.NonUnit, blas.Unit}, r.diag),
		m:    int(r.m) % maxBLASOrder, n: int(r.n) % maxBLASOrder, k: int(r.k) % maxBLASOrder,
		alpha: pick(exactScalars[:], r.alpha), beta: oneOf(random, 0, 1, oneOf(random, exactScalars[:]...)),
	}
	isComplex := r.elementType().complex
	if c.rankK() && c.trans != blas.NoTrans && isComplex {
		c.trans = blas.Trans
		if c.hermitian() {
			c.trans = blas.ConjTrans
		}
	}
	if !isComplex || c.routine == "Herk" {
		c.alpha = complex(ref.Convert[float64](c.alpha), 0)
	}
	if !isComplex || c.rankK() && c.hermitian() {
		c.beta = complex(ref.Convert[float64](c.beta), 0)
	}
	if c.rankOne() {
		c.beta = 1
	}
	for c.terms() > maxBLASTerms {
		c.m, c.n, c.k = c.m*3/4, c.n*3/4, c.k*3/4
	}
	dense := random.IntN(3) == 0 // the commonest call has paths of its own
	for i, f := range c.forms() {
		switch {
		case f.vector && dense:
			c.step[i] = 1
		case f.vector:
			c.step[i] = oneOf(random, increments[:]...)
		case dense:
			c.step[i] = max(c.lineLength(f), 1)
		default:
			c.step[i] = max(c.lineLength(f), 1) + random.IntN(maxPadding)
		}
	}
	return c
}

// terms is about how many multiplications the call takes.
func (c blasCall) terms() int64 {
	forms := c.forms()
	a, out := forms[0], forms[output]
	elements := func(f form) int64 { return int64(max(f.rows, 1) * max(f.cols, 1)) }
	switch {
	case a.vector || out.vector:
		return max(elements(a), elements(out))
	case c.routine == "Gemm" || c.rankK():
		return elements(out) * int64(max(c.k, 1))
	}
	return elements(out) * int64(a.rows)
}

// variants returns the recipes that differ from r in the flags that its routine takes.
func (r blasRecipe) variants() []blasRecipe {
	all := []blasRecipe{r}
	vary := func(values uint8, field func(*blasRecipe) *uint8, routines ...string) {
		if !slices.Contains(routines, r.call().routine) {
			return
		}
		for _, v := range all {
			for *field(&v) = 1; *field(&v) < values; *field(&v)++ {
				all = append(all, v)
			}
		}
	}
	vary(2, func(r *blasRecipe) *uint8 { return &r.order }, blasRoutines...)
	vary(2, func(r *blasRecipe) *uint8 { return &r.side }, "Symm", "Hemm", "Trmm", "Trsm")
	vary(2, func(r *blasRecipe) *uint8 { return &r.uplo }, "Symm", "Hemm", "Syrk", "Herk", "Syr2k", "Her2k", "Trmm", "Trsm", "Symv", "Hemv")
	vary(3, func(r *blasRecipe) *uint8 { return &r.trans }, "Gemm", "Syrk", "Herk", "Syr2k", "Her2k", "Trmm", "Trsm", "Gemv")
	vary(3, func(r *blasRecipe) *uint8 { return &r.transB }, "Gemm")
	vary(2, func(r *blasRecipe) *uint8 { return &r.diag }, "Trmm", "Trsm")
	return all
}

// everyVariant returns each routine in each type with each of its flags, and no sizes yet.
func everyVariant() (all []blasRecipe) {
	for routine := range uint8(len(blasRoutines)) {
		for elem := range uint8(len(blasTypes)) {
			all = append(all, blasRecipe{routine: routine, elem: elem}.variants()...)
		}
	}
	return all
}

// filled draws what is neither a flag nor a size.
func (r blasRecipe) filled(random *rand.Rand, m, n, k int) blasRecipe {
	r.m, r.n, r.k = uint16(m), uint16(n), uint16(k)
	r.alpha, r.data, r.style = oneOf(random, 0, uint8(random.Uint32())), uint8(random.Uint32()), random.Uint32()
	return r
}

func blasSeeds() (seeds []blasRecipe) {
	random := rand.New(rand.NewPCG(6, 6))
	between := func(low, high int) int { return low + random.IntN(high-low+1) }
	for _, r := range everyVariant() {
		sized := func(low, high int) blasRecipe {
			return r.filled(random, between(low, high), between(low, high), between(low, high))
		}
		if testing.Short() {
			if random.IntN(10) == 0 {
				seeds = append(seeds, sized(1, 21))
			}
			continue
		}
		seeds = append(seeds, sized(0, 4), sized(1, 12))
		for data := range uint8(numBLASData) {
			if s := sized(5, 45); blasData(data) != extremeData || s.call().routine == "Trsm" {
				s.data = data
				seeds = append(seeds, s)
			}
		}
		// One size crosses the blocks, or all are large enough for threads.
		sizes := [3]int{between(1, 20), between(1, 20), between(1, 20)}
		switch f, lot := r.call().forms(), random.IntN(20); {
		case f[0].vector || f[output].vector:
			sizes = [3]int{between(60, 300), between(60, 300)}
			if f[0].uplo == 0 && random.IntN(3) == 0 {
				sizes = oneOf(random, [3]int{between(4097, 4200), between(1, 9)}, [3]int{between(1, 9), between(4097, 4200)})
			}
		case lot == 0:
			sizes = [3]int{between(100, 150), between(100, 150), between(100, 150)}
		case f[0].uplo != 0 && !r.call().triangular() && lot >= 18:
			sizes[r.side] = between(1025, 1040)
		case lot == 1:
			sizes[random.IntN(3)] = between(513, 540)
		default:
			sizes[random.IntN(3)] = between(63, 270)
		}
		seeds = append(seeds, r.filled(random, sizes[0], sizes[1], sizes[2]))
	}
	return append(seeds, updateSeeds(random)...)
}

// updateSeeds returns rank updates that take two chunks of K, and ones that are
// worth two threads. The sizes that blasSeeds draws seldom do either.
func updateSeeds(random *rand.Rand) (seeds []blasRecipe) {
	for _, r := range everyVariant() {
		// One variant in so many gets these sizes, and an alpha that is not 0.
		add := func(share, m, n, k int) {
			if random.IntN(share) == 0 {
				s := r.filled(random, m, n, k)
				s.alpha, s.data = oneOf[uint8](random, 0, 3), uint8(oneOf(random, exactData, roundedData))
				seeds = append(seeds, s)
			}
		}
		size := r.elementType().size
		n, k := 23, 259 // too many rows for one whole product, and just past a chunk
		if size == 4 {
			k = 515
		}
		c := r.call()
		switch twice := c.rankK() && c.forms()[1].name != ""; {
		case testing.Short():
			if c.rankK() && !twice {
				add(32, 0, n, k)
			}
		case twice:
			add(8, 0, 67, k)
		case c.rankK():
			add(2, 0, n, k)
			add(12, 0, 125, k)
		case c.rankOne():
			add(2, 2500/size, 1031, 0)
		}
	}
	return seeds
}
