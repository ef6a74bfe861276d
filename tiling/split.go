package tiling

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Split divides an m×n C into tasks of whole tiles, for threads that each take
// the next when they are free. Each segment of K makes a task of every block.
//
// Tasks share nothing, so each packs what it needs. Small ones repeat that
// work, and large ones leave threads idle at the end; Split weighs the two.
func Split(b *kernel.Blocking, m, n, segments, threads int) kernel.Split {
	const maxRounds = 8 // tasks for each thread
	tilesDown, tilesAcross := ceilDiv(m, b.Rows), ceilDiv(n, b.Cols)
	lanes := max(1, int(b.Kernel.Width)/b.Kernel.Arithmetic.Acc.Size())
	best, shortest := kernel.Split{Rows: m, Cols: n, Down: 1, Across: 1}, math.Inf(1)
	if threads == 1 {
		return best
	}
	for rounds := 1; rounds <= maxRounds; rounds *= 2 {
		blocks := ceilDiv(rounds*threads, segments)
		for down := 1; down <= min(blocks, tilesDown); down++ {
			s := kernel.Split{Rows: ceilDiv(tilesDown, down) * b.Rows, Cols: ceilDiv(tilesAcross, blocks/down) * b.Cols}
			s.Down, s.Across = ceilDiv(m, s.Rows), ceilDiv(n, s.Cols)
			task := float64(min(s.Rows, m)+packRows) * float64(min(s.Cols, n)+readCols*lanes)
			if time := task * (float64(ceilDiv(s.Down*s.Across*segments, threads)) + unevenness); time < shortest {
				best, shortest = s, time
			}
		}
	}
	return best
}
