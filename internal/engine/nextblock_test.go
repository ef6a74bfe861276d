package engine

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// A prefetch of the wrong place changes no result, so only this would notice one.
func TestRowsOfTilesShareTheNextBlock(t *testing.T) {
	const size, rows = 20, 6
	b := make([]float32, size*size)
	var s Schedule
	s.B.Type, s.LDB, s.KC, s.Rows, s.Kernel.Unroll = kernel.F32, 4*size, 8, rows, 2

	type share struct{ i, k, j int } // the tiles from row i prefetch from element (k, j)
	for _, test := range []struct {
		layout         kernel.Layout
		k, first, last int
		want           []share
	}{
		{kernel.ByRow, 0, 0, 8, []share{{6, 0, 13}, {12, 4, 13}}},
		{kernel.ByRow, 0, 8, 15, []share{{6, 8, 5}, {12, 12, 5}}},
		{kernel.ByRow, 8, 8, 15, []share{{6, 16, 5}}},
		{kernel.ByRow, 16, 8, 15, nil},
		{kernel.ByColumn, 8, 3, 6, []share{{0, 8, 11}, {6, 11, 11}, {12, 14, 11}}},
	} {
		s.B.Layout, s.FillB = test.layout, test.layout == kernel.ByRow
		p := pass{box: box{j: 5, n: 15, k: test.k, depth: min(s.KC, size-test.k)}, firstColumn: test.first, last: test.last}
		p.next = s.blockAfter(&p, &operands{b: unsafe.Pointer(&b[0])}, size)
		var got []share
		for i := 0; i < 5*rows; i += rows {
			args := kernel.Args{M: 2 * rows}
			if s.prefetchShare(&p, i, &args); args.Next.Stride == s.LDB && args.M == rows {
				at := int(uintptr(args.Next.Data)-uintptr(unsafe.Pointer(&b[0]))) / 4
				k, j := at/size, at%size
				if test.layout == kernel.ByColumn {
					k, j = j, k
				}
				got = append(got, share{i, k, j})
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got the shares %v", test, got)
		}
	}
}
