package fuzz

import (
	"encoding/binary"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// A recipe is the input of a fuzz target. Every value of it is a valid product.
type recipe struct {
	M, N, K               uint16
	Types                 uint8
	TransA, TransB, Order uint8
	Pad                   [3]uint8 // of A, B and C: 0 for a stride of 0, or else one more than the padding
	Alpha, Beta           uint8    // in scalars
	Data                  uint8
	Offset                [3]uint8
	Caches, Threads       uint8
	Seed                  uint8
}

// scalars covers each class, and values that round.
var scalars = [...]complex128{1, 0, -1, 2 + 1i, -0.5 - 0.25i, 1i, 0.3 - 1.7i}

// The limits on a recipe's size, which keep the fuzzer at hundreds a second.
const (
	maxTerms    = 1 << 21
	maxElements = 1 << 16
)

// decode reads a fuzz input of any length as a T.
func decode[T recipe | arguments](t *testing.T, input []byte) (v T) {
	t.Helper()
	whole := make([]byte, binary.Size(v))
	copy(whole, input)
	if _, err := binary.Decode(whole, binary.LittleEndian, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// addSeeds is the inverse of decode.
func addSeeds[T recipe | arguments](f *testing.F, seeds []T) {
	f.Helper()
	for _, seed := range seeds {
		input, err := binary.Append(nil, binary.LittleEndian, seed)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(input)
	}
}

func (r recipe) types() oracle.Types { return oracle.All[int(r.Types)%len(oracle.All)] }

func (r recipe) product() oracle.Case {
	s := jitgemm.Shape{
		TransA: jitgemm.Transpose(r.TransA % 3), TransB: jitgemm.Transpose(r.TransB % 3),
		Order: jitgemm.Order(r.Order % 2),
	}
	s.M, s.N, s.K = r.sizes()
	for i, ld := range []*int{&s.LDA, &s.LDB, &s.LDC} {
		if pad := int(r.Pad[i]); pad > 0 {
			*ld = max(storageOf(s)[i].length, 1) + (pad-1)%maxPadding
		}
	}
	return oracle.Case{
		Shape: s, Alpha: scalars[int(r.Alpha)%len(scalars)], Beta: scalars[int(r.Beta)%len(scalars)],
		Data: oracle.Data(r.Data % oracle.NumData), Seed: uint64(r.Seed),
	}
}

// maxPadding is one more than a line's longest padding, and passes a whole vector of float32.
const maxPadding = 20

func (r recipe) sizes() (m, n, k int) {
	x, y, z := int64(r.M), int64(r.N), int64(r.K)
	for x*y*z > maxTerms || max(x*y, x*z, y*z) > maxElements {
		switch max(x, y, z) {
		case x:
			x /= 2
		case y:
			y /= 2
		default:
			z /= 2
		}
	}
	return int(x), int(y), int(z)
}

func (r recipe) routes(level jitgemm.Level, extra ...jitgemm.Option) []route {
	return routes(level, int(r.Caches)%len(tinyCaches), 2+int(r.Threads%6), extra...)
}

func (r recipe) offsets() (offsets [3]int) {
	for i, n := range r.Offset {
		offsets[i] = int(n) % oracle.Margin
	}
	return offsets
}

// storage is how an operand lies in memory.
type storage struct {
	lines, length, stride int
}

// storageOf returns the storage of A, B and C.
func storageOf(s jitgemm.Shape) [3]storage {
	of := func(rows, cols, ld int, trans jitgemm.Transpose) storage {
		if (trans != jitgemm.NoTrans) != (s.Order == jitgemm.ColMajor) {
			rows, cols = cols, rows
		}
		if ld == 0 {
			ld = cols
		}
		return storage{rows, cols, ld}
	}
	return [3]storage{of(s.M, s.K, s.LDA, s.TransA), of(s.K, s.N, s.LDB, s.TransB), of(s.M, s.N, s.LDC, jitgemm.NoTrans)}
}
