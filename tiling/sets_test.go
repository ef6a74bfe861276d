package tiling

import (
	"math"
	"testing"
)

func TestLinesInL1(t *testing.T) {
	for _, test := range []struct{ stride, lines, aligned int }{
		{64, math.MaxInt, math.MaxInt},
		{4 * 100, 512, 512},
		{4 * 64, 128, 128},
		{4 * 256, 32, 32},
		{4 * 768, 32, 32},
		{4 * 1024, 8, 8},
		{4 * 1023, 8, 512},
		{4 * 1025, 8, 512},
		{4 * 513, 16, 512},
		{4 * 341, 24, 512},
		{8 * 73, 56, 512},
		{4 * 1040, 512, 512},
		{math.MaxInt - 3, 8, 512},
	} {
		if lines, aligned := linesInL1(test.stride), alignedLinesInL1(test.stride); lines != test.lines || aligned != test.aligned {
			t.Errorf("a stride of %d bytes fits %d lines, or %d by its alignment alone; want %d and %d", test.stride, lines, aligned, test.lines, test.aligned)
		}
	}
}
