//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

var binaryActions = [...]kernel.Op{
	kernel.Plus:    kernel.Add,
	kernel.Times:   kernel.Mul,
	kernel.Over:    kernel.Div,
	kernel.AtLeast: kernel.Max,
	kernel.AtMost:  kernel.Min,
}

// epilogue applies the spec's steps to the tile.
func (g *generator) epilogue(t *tile) {
	for i, step := range g.spec.Epilogue[:g.spec.Epilogue.Len()] {
		free := g.free
		if step.Type != kernel.I32 {
			g.toFloat(t)
		}
		g.note("epilogue step %d", i)
		switch step.Action {
		case kernel.Plus, kernel.Times, kernel.Over, kernel.AtLeast, kernel.AtMost:
			g.applyOperand(t, binaryActions[step.Action], step.Axis, g.operandOfStep(i))
		case kernel.Hold: // read by the next step
		case kernel.LessProduct:
			g.lessProduct(t, g.operandOfStep(i), g.operandOfStep(i-1))
		default:
			t.each(func(sum kernel.Vec) { g.activate(step.Action, sum) })
		}
		g.restore(free)
	}
}

func (g *generator) operandOfStep(i int) *matrix { return g.operandAt(i, g.spec.Epilogue[i].Type) }

func (g *generator) applyOperand(t *tile, op kernel.Op, axis kernel.Axis, y *matrix) {
	switch axis {
	case kernel.PerElement:
		g.combine(t, op, y)
	case kernel.Whole:
		value := g.vec()
		g.Broadcast(value, y.ld.at, y.Type.Size())
		t.each(func(sum kernel.Vec) { g.Binary(op, t.lane, sum, sum, value) })
	case kernel.PerRow:
		g.eachRowValue(t, y, func(row []kernel.Vec, value kernel.Vec) {
			for _, sum := range row {
				g.Binary(op, t.lane, sum, sum, value)
			}
		})
	case kernel.PerColumn:
		start, values := g.locate(y, index{}, t.j), g.vec()
		for v, s := range t.spans {
			g.load(values, t.lane, start.Add(s.first*y.Type.Size()), y.Type, s.n)
			for _, row := range t.sums {
				g.Binary(op, t.lane, row[v], row[v], values)
			}
		}
	}
}

// eachRowValue calls f for each row of the tile, with its element of a PerRow operand.
func (g *generator) eachRowValue(t *tile, y *matrix, f func(row []kernel.Vec, value kernel.Vec)) {
	w, value := g.walk(y, t.i, index{}, y.ld, t.rows), g.vec()
	for r, row := range t.sums {
		g.Broadcast(value, g.seek(&w, r), y.Type.Size())
		if y.Type != t.lane {
			g.Unary(kernel.IntToFloat, value, value, 0)
		}
		f(row, value)
	}
}

// lessProduct subtracts the outer product of two vectors of integers.
func (g *generator) lessProduct(t *tile, perRow, perColumn *matrix) {
	start, product := g.locate(perColumn, index{}, t.j), g.vec()
	g.eachRowValue(t, perRow, func(row []kernel.Vec, value kernel.Vec) {
		for v, s := range t.spans {
			g.Load(product, kernel.I32, start.Add(s.first*kernel.I32.Size()), kernel.I32, s.n)
			g.Binary(kernel.Mul, kernel.I32, product, product, value)
			g.Binary(kernel.Sub, kernel.I32, row[v], row[v], product)
		}
	})
}
