package fuzz

import (
	"math/rand/v2"
	"os"
	"testing"

	"golang.org/x/sys/unix"
	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
)

// Poison can't show a load whose value is masked off, nor a store of the value
// that was there. So this lays a triangle out with the diagonal at page
// boundaries, and makes the pages on the other side of it inaccessible.
func TestUnusedTriangleIsNeverTouched(t *testing.T) {
	share, most := 2, 40
	if testing.Short() {
		share, most = 60, 20
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		configure(t, level, 1)
		random := rand.New(rand.NewPCG(3, 3))
		for _, r := range everyVariant() {
			r = r.filled(random, 1+random.IntN(most), 1+random.IntN(most), 1+random.IntN(most))
			r.alpha = 0
			for operand, f := range r.call().forms() {
				if f.uplo != 0 && random.IntN(share) == 0 {
					t.Run("", func(t *testing.T) { checkFenced(t, r, operand) })
				}
			}
		}
	})
}

func checkFenced(t *testing.T, r blasRecipe, fenced int) {
	page, of, c := os.Getpagesize(), r.elementType(), r.call()
	f := c.forms()[fenced]
	c.step[fenced] = 2*page/of.size - 1
	// Every other page boundary then falls just before or just after a line's diagonal element.
	trailing := (f.uplo == blas.Upper) == (c.order == jitgemm.RowMajor)
	start := page
	if trailing == f.unit {
		start -= of.size
	}
	pages := guard.Slice[byte](t, 2*page*f.rows, guard.Start)
	trial := of.newTrial(of, c, exactData, 0)
	trial.place(func(operand, n int) []byte {
		if operand == fenced {
			return pages[start:]
		}
		return guard.Slice[byte](t, n, guard.End)
	}, 0, 0)

	for i := range 2 * f.rows {
		if trailing == (i%2 == 0) {
			must(t, unix.Mprotect(pages[i*page:][:page], unix.PROT_NONE))
		}
	}
	err := trial.run(c, [3]int{})
	must(t, unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE))
	if err == nil {
		_, err = trial.check()
	}
	if err != nil {
		t.Errorf("%v\n%v", trial, err)
	}
}
