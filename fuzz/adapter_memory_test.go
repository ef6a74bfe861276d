package fuzz

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// guarded returns a slice of the given type and length, next to a guard page.
func guarded(t *testing.T, of reflect.Type, n int, side guard.Side) reflect.Value {
	memory := guard.Slice[byte](t, n*int(of.Elem().Size()), side)
	return reflect.SliceAt(of.Elem(), unsafe.Pointer(unsafe.SliceData(memory)), n)
}

// element draws a small integer, or one that division is exact by.
func (c *methodCall) element(random *rand.Rand) complex128 {
	if c.solves() {
		return exactDivisors[random.IntN(len(exactDivisors))]
	}
	return complex(float64(random.IntN(7)-3), float64(random.IntN(7)-3))
}

// placeApart gives each operand its own memory, with poison around and between its lines.
// One that is guarded at the start has a slice that goes on past its end.
func (c *methodCall) placeApart(t *testing.T, side guard.Side, random *rand.Rand) (regions []reflect.Value) {
	for _, i := range c.having(sliceRole) {
		n, start := c.args[i].Len(), against(t, side).Before
		region := guarded(t, c.args[i].Type(), n+oracle.Margin, side)
		line, step := n, n // as for a packed matrix
		if length, ok := c.line[i]; ok {
			line, step = length, max(int(c.args[i+1].Int()), -int(c.args[i+1].Int()), 1)
		}
		for at := range region.Len() {
			v := poison
			if k := at - start; k >= 0 && k < n && k%step < line {
				v = c.element(random)
			}
			setNumber(region.Index(at), v)
		}
		c.args[i].Set(region.Slice(start, region.Len()))
		regions = append(regions, region)
	}
	return regions
}

// placeTogether puts all operands in one array. With wide steps they often
// interleave without sharing an element.
func (c *methodCall) placeTogether(t *testing.T, aliased bool, random *rand.Rand) []reflect.Value {
	operands, longest := c.having(sliceRole), 0
	for _, i := range operands {
		longest = max(longest, c.args[i].Len())
	}
	region := guarded(t, c.args[operands[0]].Type(), 2*longest+1, guard.End)
	for _, v := range region.Seq2() {
		setNumber(v, c.element(random))
	}
	for _, i := range operands {
		start := 0
		if !aliased {
			start = random.IntN(1 + random.IntN(longest+1))
		}
		c.args[i].Set(region.Slice3(start, start+c.args[i].Len(), start+c.args[i].Len()))
	}
	return []reflect.Value{region}
}

func (c *methodCall) addPoison(random *rand.Rand) {
	scalars, operands := c.having(scalarRole), c.having(sliceRole)
	zero := func(i int) bool { return i < len(scalars) && c.args[scalars[i]].IsZero() }
	switch {
	case len(operands) == 0:
		return
	case zero(0) && !strings.HasSuffix(c.name, "gemm"): // gonum's gemm may read A and B though alpha is 0
	case zero(1):
		operands = operands[len(operands)-1:]
	default:
		// On real vectors alone, gonum skips no zero, and no grouping turns Inf into NaN.
		x := c.args[operands[0]]
		if isLevel1(c.roles) && x.Len() > 0 && x.Index(0).CanFloat() {
			step := int(c.args[operands[0]+1].Int())
			at := random.IntN(x.Len())
			x.Index(at - at%step).SetFloat([...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(3)])
		}
		return
	}
	for _, i := range operands {
		for _, v := range c.args[i].Seq2() {
			setNumber(v, poison)
		}
	}
}
