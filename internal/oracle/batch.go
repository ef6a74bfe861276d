package oracle

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/jitgemm/jitgemm"
)

// batcher is what a trial can do for a batch, since it knows the element types.
type batcher interface {
	checkBatch(items []Trial, strides [3]int, p Placement, options []jitgemm.Option) error
	reducer(count int, options []jitgemm.Option) (Plan, error)
}

// Batch is products that differ only in their values, and lie at fixed strides.
type Batch struct {
	items   []Trial
	strides [3]int
}

// NewBatch builds count products, at least one. The strides are those of A, B
// and C, and must be 0 or keep the items from overlapping.
func NewBatch(types Types, c Case, count int, strides [3]int) Batch {
	b := Batch{strides: strides}
	for range count {
		b.items = append(b.items, types.New(c))
		c.Seed += 2 // its lowest bit chooses the subnormal operand, which the items must agree on
	}
	return b
}

func (b Batch) String() string {
	return fmt.Sprintf("%d of %v, strides %v", len(b.items), b.items[0], b.strides)
}

// Check judges Plan.Run on each item. Then it has RunStrided and RunBatch
// multiply them all, which must give the same bits and write nothing else.
func (b Batch) Check(p Placement, options ...jitgemm.Option) error {
	return b.items[0].(batcher).checkBatch(b.items, b.strides, p, options)
}

func (t *trial[A, B, C]) checkBatch(trials []Trial, strides [3]int, p Placement, options []jitgemm.Option) error {
	plan, err := t.plan(t.Shape, options)
	if err != nil {
		return err
	}
	count := len(trials)
	a, b, c := newSeries(t.a, count, strides[0]), newSeries(t.b, count, strides[1]), newSeries(t.c, count, strides[2])
	want := make([][]byte, count)
	for i := range trials {
		item := trials[i].(*trial[A, B, C])
		item.a, item.b, item.c = a.put(i, item.a), b.put(i, item.b), c.put(i, item.c)
		if err := item.Check(func() error { return plan.Run(item.a.data, item.b.data, item.c.data) }); err != nil {
			return fmt.Errorf("item %d, alone, by %v: %w", i, plan, err)
		}
		want[i] = item.Bits()
	}
	a.move(p)
	b.move(p)
	c.move(p)

	check := func(name string, multiply func() error) error {
		c.restore()
		err := catchFault(multiply)
		for i := 0; i < count && err == nil; i++ {
			if c.take(i); !bytes.Equal(trials[i].Bits(), want[i]) {
				err = cmp.Or(trials[i].(*trial[A, B, C]).judge(), fmt.Errorf("item %d has other bits than Run gives", i))
			}
		}
		if err = cmp.Or(err, a.unchanged(), b.unchanged(), c.unchanged()); err != nil {
			return fmt.Errorf("%s by %v: %w", name, plan, err)
		}
		return nil
	}
	order := t.shuffled(count)
	return cmp.Or(
		check("RunStrided", func() error {
			return plan.RunStrided(count, a.data, strides[0], b.data, strides[1], c.data, strides[2])
		}),
		check("RunBatch", func() error { return plan.RunBatch(a.list(order), b.list(order), c.list(order)) }),
	)
}

// shuffled returns an order for a list, so that it is not also a strided batch.
func (t *trial[A, B, C]) shuffled(count int) []int {
	return rand.New(rand.NewPCG(t.Seed, 0)).Perm(count)
}

// series is one operand of a batch: a single line that holds the items' matrices.
type series[T jitgemm.Element] struct {
	*matrix[T]
	items []*matrix[T]
	step  int
}

func newSeries[T jitgemm.Element](first *matrix[T], count, stride int) *series[T] {
	if len(first.data) == 0 {
		stride = 0
	}
	whole := newMatrix(first.name, first.format, 1, (count-1)*stride+len(first.data), 0, false)
	return &series[T]{matrix: whole, step: stride}
}

// put copies in item i, and returns the matrix that it has: the first item's, if they share it.
func (s *series[T]) put(i int, m *matrix[T]) *matrix[T] {
	if i > 0 && s.step == 0 {
		m = s.items[0]
	}
	s.items = append(s.items, m)
	for line := range m.lines {
		at := Margin + line*m.stride
		copy(s.image[i*s.step+at:], m.image[at:][:m.length])
	}
	return m
}

// take moves the elements of item i to its own matrix, and restores them here.
func (s *series[T]) take(i int) {
	m := s.items[i]
	for line := range m.lines {
		at := s.start + i*s.step + line*m.stride
		copy(m.data[line*m.stride:], s.memory[at:][:m.length])
		copy(s.memory[at:], s.before[at:][:m.length])
	}
}

func (s *series[T]) list(order []int) (list [][]T) {
	for _, i := range order {
		list = append(list, slices.Clip(s.data[i*s.step:][:len(s.items[i].data)]))
	}
	return list
}

// Reducer makes a plan whose Run is RunReduce. It cuts the trial's K into count
// equal parts, so the sum of their products is the trial's own product.
func Reducer(t Trial, count int, options ...jitgemm.Option) (Plan, error) {
	return t.(batcher).reducer(count, options)
}

func (t *trial[A, B, C]) reducer(count int, options []jitgemm.Option) (Plan, error) {
	part := t.Shape
	part.LDA, part.LDB, part.K = t.a.stride, t.b.stride, t.K/max(count, 1)
	if count == 0 { // any K will do for an empty list
		part.LDA, part.LDB, part.K = 0, 0, 3
	}
	plan, err := t.plan(part, options)
	if err != nil {
		return Plan{}, err
	}
	order, as, bs := t.shuffled(count), make([][]A, count), make([][]B, count)
	return Plan{plan, func() error {
		for i, n := range order {
			as[i], bs[i] = t.a.from(0, n*part.K), t.b.from(n*part.K, 0)
		}
		return plan.RunReduce(as, bs, t.c.data)
	}}, nil
}

// from returns the data from element (i, j) on, if the matrix has any.
func (m *matrix[T]) from(i, j int) []T { return m.data[min(m.index(i, j), len(m.data)):] }
