package fuzz

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/ref"
)

// arguments is a call that may be invalid in any way. Its operands are slices
// of one arena, so they may also overlap.
type arguments struct {
	M, N, K, LDA, LDB, LDC int8 // see stretch
	TransA, TransB, Order  int8
	Start                  [3]uint8 // of each operand in the arena, in its own elements
	Short                  [3]uint8 // by how much its slice falls short of what the shape needs
	Entry                  uint8
}

// arenaElements is the length of the arena, in elements of C.
const arenaElements = 512

// stretch keeps small numbers, and turns the highest into ones that overflow
// when multiplied by each other or by the size of an element.
func stretch(n int8) int {
	huge := [...]int{
		math.MinInt, math.MaxInt, math.MaxInt - 1, math.MaxInt/2 + 1, math.MaxInt/3 + 1, math.MaxInt/4 + 1,
		math.MaxInt/8 + 1, math.MaxInt/4 + 2, math.MaxInt32, 1 << 16, math.MaxUint32&math.MaxInt - 1,
		(math.MaxUint32 + 1) & math.MaxInt,
	}
	if i := math.MaxInt8 - int(n); i < len(huge) {
		return huge[i]
	}
	return int(n)
}

func (x arguments) shape() jitgemm.Shape {
	return jitgemm.Shape{
		M: stretch(x.M), N: stretch(x.N), K: stretch(x.K),
		LDA: stretch(x.LDA), LDB: stretch(x.LDB), LDC: stretch(x.LDC),
		TransA: jitgemm.Transpose(x.TransA), TransB: jitgemm.Transpose(x.TransB), Order: jitgemm.Order(x.Order),
	}
}

// FuzzArguments checks that a bad call is refused with nothing written, that a
// good one gives the right answer, and that the verdict on overlap is exact.
func FuzzArguments(f *testing.F) {
	levels := testlevel.Levels(f)
	level := jitgemm.MaxLevel(levels[len(levels)-1])
	for _, seed := range argumentSeeds() {
		input, err := binary.Append(nil, binary.LittleEndian, seed)
		must(f, err)
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var x arguments
		_, err := binary.Decode(slices.Concat(input, make([]byte, binary.Size(x))), binary.LittleEndian, &x)
		must(t, err)
		switch x.Entry % 3 {
		case 0:
			checkCall(t, x, func(s ref.Shape, a, b, c []float32) { ref.Gemm(s, 2, a, b, 3, c) }, func(s jitgemm.Shape, a, b, c []float32) error {
				return jitgemm.Gemm(s, 2, a, b, 3, c, level)
			})
		case 1:
			checkCall(t, x, ref.Mul, func(s jitgemm.Shape, a, b, c []complex128) error {
				plan, err := jitgemm.NewPlan[complex128](s, 1, 0, level)
				if err != nil {
					return err
				}
				return plan.Run(a, b, c)
			})
		default:
			checkCall(t, x, ref.Mul, func(s jitgemm.Shape, a []uint8, b []int8, c []int32) error {
				return jitgemm.Mul(s, a, b, c, level)
			})
		}
	})
}

func checkCall[A, B ref.Element, C ref.Sum](
	t *testing.T, x arguments, naive func(ref.Shape, []A, []B, []C), call func(jitgemm.Shape, []A, []B, []C) error,
) {
	t.Helper()
	arena := guard.Slice[C](t, arenaElements, guard.End)
	for i := range arena {
		arena[i] = ref.Convert[C](int32(1 + i*i%7))
	}
	s, want := x.shape(), slices.Clone(arena)
	places := [3]place{locate[A](x, 0, arena), locate[B](x, 1, arena), locate[C](x, 2, arena)}
	fault, doubtful := verdict(s, places)

	err := call(s, cut[A](arena, places[0]), cut[B](arena, places[1]), cut[C](arena, places[2]))
	switch {
	case err == nil && fault != "":
		t.Fatalf("%+v with operands %+v was accepted, though %s", s, places, fault)
	case err != nil && fault == "" && !doubtful:
		t.Fatalf("%+v with operands %+v was refused: %v", s, places, err)
	case err == nil:
		naive(oracle.RefShape(s), cut[A](want, places[0]), cut[B](want, places[1]), cut[C](want, places[2]))
	}
	for i := range arena {
		if arena[i] != want[i] {
			t.Fatalf("%+v with operands %+v returned %v, and left %v at %d, want %v", s, places, err, arena[i], i, want[i])
		}
	}
}

// place is where an operand is in the arena, in its own elements.
type place struct {
	storage
	size, start, len int
}

func (p place) empty() bool { return p.lines <= 0 || p.length <= 0 }

// span returns the elements from the first to the last. A float64 cannot
// overflow, and is exact for anything that might fit in the arena.
func (p place) span() float64 {
	if p.empty() {
		return 0
	}
	return float64(p.lines-1)*float64(p.stride) + float64(p.length)
}

func locate[T, C ref.Element](x arguments, operand int, arena []C) place {
	all := view[T](arena)
	p := place{storage: storageOf(x.shape())[operand], size: int(unsafe.Sizeof(all[0])), start: int(x.Start[operand])}
	p.len = int(max(0, min(p.span()-float64(x.Short[operand]), float64(len(all)-p.start))))
	return p
}

// cut leaves capacity beyond the length, which a check must not count.
func cut[T, C ref.Element](arena []C, p place) []T { return view[T](arena)[p.start:][:p.len] }

func view[T, C ref.Element](arena []C) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(&arena[0])), len(arena)*int(unsafe.Sizeof(arena[0]))/int(unsafe.Sizeof(element)))
}

// verdict says why a call must be refused, if it must. It is doubtful, and may
// go either way, if all that is wrong with it concerns memory that is not used.
func verdict(s jitgemm.Shape, places [3]place) (fault string, doubtful bool) {
	transposes := []jitgemm.Transpose{jitgemm.NoTrans, jitgemm.Trans, jitgemm.ConjTrans}
	switch {
	case min(s.M, s.N, s.K, s.LDA, s.LDB, s.LDC) < 0:
		return "a size is negative", false
	case !slices.Contains(transposes, s.TransA) || !slices.Contains(transposes, s.TransB),
		s.Order != jitgemm.RowMajor && s.Order != jitgemm.ColMajor:
		return "a flag is unknown", false
	}
	doubtful = max(s.M, s.N, s.K, s.LDA, s.LDB, s.LDC) > math.MaxInt32/16
	for i, p := range places {
		if p.stride >= p.length && float64(p.len) >= p.span() {
			continue
		}
		if !p.empty() && !places[2].empty() {
			return fmt.Sprintf("the stride or slice of %c is too small", 'A'+i), false
		}
		doubtful = true
	}
	if !places[2].empty() && (overlap(places[0], places[2]) || overlap(places[1], places[2])) {
		return "C shares memory with A or B", false
	}
	return "", doubtful
}

// overlap compares every line of p with every line of q.
func overlap(p, q place) bool {
	if p.empty() {
		return false
	}
	for i := range p.lines {
		for j := range q.lines {
			x, y := (p.start+i*p.stride)*p.size, (q.start+j*q.stride)*q.size
			if x < y+q.length*q.size && y < x+p.length*p.size {
				return true
			}
		}
	}
	return false
}

func argumentSeeds() []arguments {
	good := arguments{M: 3, N: 4, K: 5, Start: [3]uint8{0, 60, 120}}
	all := []arguments{
		good,
		// The trailing update of an LU factorisation: three blocks of one 10×10 matrix.
		{M: 7, N: 7, K: 3, LDA: 10, LDB: 10, LDC: 10, Start: [3]uint8{30, 3, 33}},
		{M: 7, N: 7, K: 3, LDA: 10, LDB: 10, LDC: 10, Start: [3]uint8{31, 3, 33}},
		// Lines at unequal strides that pass each other, and that meet only in the last.
		{M: 4, N: 2, K: 2, LDA: 12, LDC: 8, Start: [3]uint8{0, 200, 2}},
		{M: 4, N: 1, K: 1, LDA: 7, LDC: 5, Start: [3]uint8{0, 200, 6}},
	}
	for entry := range uint8(3) {
		x := good
		x.Entry = entry
		for _, field := range []*int8{&x.M, &x.N, &x.K, &x.LDA, &x.LDB, &x.LDC, &x.TransA, &x.TransB, &x.Order} {
			was := *field
			for _, *field = range []int8{-1, 0, 2, 3, 116, 122, 124, 126, 127} {
				all = append(all, x)
			}
			*field = was
		}
		for operand := range x.Short {
			x.Short = [3]uint8{}
			x.Short[operand] = 1
			all = append(all, x)
		}
	}
	// Thin operands at wide strides interleave more often than they collide.
	random := rand.New(rand.NewPCG(3, 3))
	count := 1500
	if testing.Short() {
		count = 60
	}
	for range count {
		size, stride := func() int8 { return 1 + int8(random.IntN(4)) }, func() int8 { return 4 + int8(random.IntN(20)) }
		all = append(all, arguments{
			M: size(), N: size(), K: size(), LDA: stride(), LDB: stride(), LDC: stride(),
			TransA: int8(random.IntN(3)), TransB: int8(random.IntN(3)), Order: int8(random.IntN(2)),
			Start: [3]uint8{uint8(random.IntN(40)), uint8(random.IntN(40)), uint8(random.IntN(20))}, Entry: uint8(random.IntN(3)),
		})
	}
	return all
}
