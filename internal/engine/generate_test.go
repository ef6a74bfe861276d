//go:build !jitgemm_nojit

package engine

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/jit"
)

// The model mirrors how the generator assigns registers, also on levels that the host lacks.
func TestKernelsGenerateForAnyCachesAndSize(t *testing.T) {
	seen := map[kernel.Spec]bool{}
	check := func(r Request) bool {
		_, specs := Explain(&r)
		for _, spec := range specs {
			if spec.Level == kernel.Portable || seen[spec] {
				continue
			}
			seen[spec] = true
			if _, err := jit.Generate(spec, false); err != nil {
				t.Errorf("%s needs %s: %v", r.describe(), spec.String(), err)
				return false
			}
		}
		return true
	}
	requests(2000, anySize)(check)
	requests(500, extremeSize)(check)
}
