package tensor

import (
	"testing"

	"github.com/jitgemm/jitgemm"
)

func TestBatchesFold(t *testing.T) {
	data := make([]float32, 1000)
	of := func(shape ...int) View[float32] { return New(data, shape...) }
	heads := func(size int) View[float32] { return of(2, 5, 3, size).Permute(0, 2, 1, 3) }
	columns := func(size int) View[float32] { return of(6, 5, size).Permute(0, 2, 1) }
	for name, test := range map[string]struct {
		a, b, c View[float32]
		want    jitgemm.Shape
		loops   int
	}{
		"dense":    {of(2, 3, 5, 4), of(4, 7), of(2, 3, 5, 7), jitgemm.Shape{M: 30, N: 7, K: 4, LDA: 4, LDB: 7, LDC: 7}, 0},
		"heads":    {heads(4), of(4, 7), heads(7), jitgemm.Shape{M: 30, N: 7, K: 4, LDA: 4, LDB: 7, LDC: 7}, 0},
		"one row":  {of(6, 1, 4), of(4, 7), of(6, 1, 7), jitgemm.Shape{M: 6, N: 7, K: 4, LDA: 4, LDB: 7, LDC: 7}, 0},
		"no share": {of(2, 3, 5, 4), of(2, 3, 4, 7), of(2, 3, 5, 7), jitgemm.Shape{M: 5, N: 7, K: 4, LDA: 4, LDB: 7, LDC: 7}, 1},
		"shared A": {
			of(7, 4), columns(4), columns(7),
			jitgemm.Shape{M: 7, N: 30, K: 4, LDA: 4, LDB: 4, LDC: 7, TransA: jitgemm.Trans, Order: jitgemm.ColMajor}, 0,
		},
	} {
		a, b, c := &test.a.geometry, &test.b.geometry, &test.c.geometry
		if err := align(a, b, c); err != nil {
			t.Fatal(err)
		}
		p := newProduct(a, b, c)
		p.fold(&p.m, inB)
		p.fold(&p.n, inA)
		if got, _ := p.shape(); got != test.want || p.batch.depth != test.loops {
			t.Errorf("%s: got %+v in %d loops, want %+v in %d", name, got, p.batch.depth, test.want, test.loops)
		}
	}
}
