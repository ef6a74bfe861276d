package engine

import (
	"cmp"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// Schedule is every decision about a problem, and the kernels that carry them
// out. It never changes once built, and it keeps its kernels' code mapped.
type Schedule struct {
	// Entry is the address of the code, if one execmem.Call does everything.
	Entry  uintptr
	direct *Kernel
	labels labels

	Request
	kernel.Blocking
	Declined kernel.Declined

	products     [numPhases]grid
	fillers      [numPhases][2]*Kernel // for the first row of tiles, if FillB
	packA, packB copier
	space        layout
	codeBytes    int
}

// grid holds the kernels that cover a block: for whole tiles and for those at
// the bottom edge, by whole tiles and those at the right edge.
type grid [2][2]*Kernel

// plan makes every decision about r.
func (s *Schedule) plan(r *Request) {
	s.Request = *r
	tiling.Product(&s.Problem, s.Machine, &s.Blocking, &s.Declined)
	if s.Strategy > kernel.Direct {
		s.turn()
		s.space = s.newLayout()
		s.turn()
	}
}

// turn changes between the problem as it was asked, which a schedule has outside
// its own loops, and the one that its blocking describes.
func (s *Schedule) turn() {
	if s.Turns() {
		s.Turn()
	}
}

// compile finds or generates the kernels.
func (s *Schedule) compile(state *state) (err error) {
	s.eachKernel(func(spec kernel.Spec) (k *Kernel) {
		switch {
		case err != nil:
			return nil
		case s.Strategy == kernel.Direct:
			k, err = state.newKernel(&spec) // nothing else could share it
		default:
			k, err = state.sharedKernel(&spec)
		}
		if err == nil {
			s.codeBytes += k.bytes()
		}
		return k
	})
	if s.direct != nil && s.direct.code != nil && !s.direct.spec.Staged {
		s.Entry = s.direct.code.Entry
	}
	return err
}

// bytes counts shared kernels too: the schedule keeps them alive after their eviction.
func (s *Schedule) bytes() int { return int(unsafe.Sizeof(*s)) + s.codeBytes }

// eachKernel describes each kernel that the schedule needs to get, and keeps the result.
func (s *Schedule) eachKernel(get func(kernel.Spec) *Kernel) {
	switch s.Strategy {
	case kernel.Scale:
		return
	case kernel.Direct:
		s.direct = get(s.Kernel)
		return
	}
	s.turn()
	defer s.turn()
	if s.PackA && s.K > 0 {
		s.packA = s.copierOfA(get)
	}
	if s.PackB && s.K > 0 {
		s.packB = s.copierOfB(get)
	}
	for p, used := range s.phases() {
		if used {
			s.products[p] = newGrid(s.productSpec(phase(p)), sizes(s.M, s.Rows), sizes(s.N, s.Cols), get)
		}
		if used && s.FillB {
			s.fillers[p] = newGrid(s.fillerSpec(phase(p)), [2]int{s.Rows}, sizes(s.N, s.Cols), get)[0]
		}
	}
}

// sizes returns the lengths of the whole tiles and of the last tile that cover
// n. Either is 0 if there is no such tile.
func sizes(n, tile int) [2]int {
	if n < tile {
		return [2]int{0, n}
	}
	return [2]int{tile, n % tile}
}

// newGrid repeats the tiles down as many rows as a call has, unless spec says that there is one row of them.
func newGrid(spec kernel.Spec, rows, cols [2]int, get func(kernel.Spec) *Kernel) (g grid) {
	down := cmp.Or(spec.Tiles[0].Rows[0].Count, kernel.Dynamic)
	for i, height := range rows {
		for j, width := range cols {
			if height > 0 && width > 0 {
				spec.Tiles[0] = kernel.Strip{
					Cols: kernel.Run{Count: kernel.Dynamic, Size: int16(width)},
					Rows: [2]kernel.Run{{Count: down, Size: int16(height)}},
				}
				g[i][j] = get(spec)
			}
		}
	}
	return g
}

// productSpec describes a phase's kernels, but for their tiles.
func (s *Schedule) productSpec(p phase) kernel.Spec {
	spec := s.Kernel
	if spec.Form == kernel.Outer {
		spec.Carry = p&partial != 0
	} else if p&partial == 0 {
		spec.Tail = 0
	}
	switch p &^ partial {
	case addToC:
		spec.Beta = kernel.One
	case toCarry, toSums, addToSums:
		spec.C, spec.Epilogue = kernel.Matrix{Type: spec.Arithmetic.Acc}, kernel.Epilogue{}
		spec.Prefetch &^= kernel.TileOfC
		spec.Alpha, spec.Beta = kernel.One, kernel.Zero
		if p&^partial == addToSums {
			spec.Beta = kernel.One
		}
	case sumsToC:
		spec.Sums = true
	}
	if s.Repeat > 0 && p&^partial == toCarry { // such a step is never the last, so it is whole
		spec.K, spec.Tiles[0].Rows[0].Count = int32(s.KC), 1
	}
	if s.Repeat > 1 && p == toCarry|partial {
		spec.Batch = kernel.Strided
	}
	if s.BakedUnroll > 0 && !s.Shared {
		lda, ldb := s.strides()
		spec.K, spec.Unroll = int32(s.padded(s.K)), s.BakedUnroll
		spec.LDA, spec.LDB, spec.LDC = int32(lda), int32(ldb), int32(s.LDC)
	}
	return spec
}

// fillerSpec describes the kernels that pack B during a phase.
func (s *Schedule) fillerSpec(p phase) kernel.Spec {
	spec := s.productSpec(p)
	spec.B, spec.LDB, spec.Tiles[0].Rows[0].Count = s.B, kernel.Dynamic, 1
	spec.Prefetch = spec.Prefetch&^(kernel.LinesOfA|kernel.NextBlock) | kernel.NextB
	return spec
}

// strides returns those of A and B as the product's kernels read them.
func (s *Schedule) strides() (lda, ldb int) {
	lda, ldb = s.LDA, s.LDB
	if s.PackA {
		lda = s.space.a.stride
	}
	if s.PackB {
		ldb = s.space.b.stride
	}
	return lda, ldb
}

// padded returns the depth that a kernel sees: the Outer form takes whole groups.
func (s *Schedule) padded(depth int) int {
	if s.Kernel.Form == kernel.Dot {
		return depth
	}
	return roundUp(depth, int(s.Kernel.Arithmetic.Group))
}

// roundUp rounds n up to a multiple of unit, a power of two.
func roundUp(n, unit int) int { return (n + unit - 1) &^ (unit - 1) }

func ceilDiv(a, b int) int { return int((uint(a) + uint(b) - 1) / uint(b)) }
