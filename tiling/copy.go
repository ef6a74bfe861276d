package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// Copy fills in the loop order of a Copy kernel whose operands are described,
// and returns its whole tile. A tile takes whole cache lines from both sides.
func Copy(spec *kernel.Spec) (rows, cols int) {
	const straightRows = 4 // of a tile that is not transposed
	group := int(spec.Arithmetic.Group)
	line := kernel.CacheLine / spec.Arithmetic.Acc.Size()
	spec.Prefetch = kernel.NextA
	spec.RowsFirst = spec.A.Layout == kernel.ByRow

	rows, cols = line*group, line
	switch {
	case spec.A.Layout == kernel.ByColumn && spec.C.Layout == kernel.ByColumn:
		rows, cols = 2*rows, 1
	case spec.A.Layout == kernel.ByRow && spec.C.Layout == kernel.ByRow:
		rows, cols = 1, 2*cols
	case spec.A.Layout == kernel.ByRow && spec.C.Layout == kernel.Panels:
		rows = straightRows * group
	}
	if spec.C.Layout == kernel.Panels {
		cols = int(spec.Panel)
	}
	return rows, cols
}
