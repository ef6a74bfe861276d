package engine

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// A prefetch of the wrong place changes no result, so only this would notice one.
func TestRowsOfTilesShareTheNextBlock(t *testing.T) {
	const depth, cols, rows = 20, 30, 6
	b := make([]float32, depth*cols)
	var s Schedule
	s.B, s.LDB, s.KC, s.Rows, s.Kernel.Unroll = kernel.Matrix{Type: kernel.F32}, 4*cols, 8, rows, 2

	type element struct{ k, j int }
	for _, test := range []struct {
		k, depth, last int
		want           []element // where each row of tiles that has a share starts
	}{
		{0, 8, 16, []element{{0, 21}, {4, 21}}},
		{0, 8, 25, []element{{8, 5}, {12, 5}}},
		{8, 8, 25, []element{{16, 5}, {18, 5}}},
		{16, 4, 25, nil},
	} {
		p := pass{box: box{j: 5, n: 25, k: test.k, depth: test.depth}, last: test.last}
		p.next = s.blockAfter(&p, &operands{b: unsafe.Pointer(&b[0])}, depth)
		var got []element
		for i := 0; i < 5*rows; i += rows {
			args := kernel.Args{M: 2 * rows}
			if s.prefetchShare(&p, i, &args); args.Next.Stride == s.LDB && args.M == rows {
				at := int(uintptr(args.Next.Data)-uintptr(unsafe.Pointer(&b[0]))) / 4
				got = append(got, element{at / cols, at % cols})
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("after the block at k = %d that ends at column %d, the shares start at %v, want %v", test.k, test.last, got, test.want)
		}
	}
}
