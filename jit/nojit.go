//go:build jitgemm_nojit

package jit

import (
	"errors"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Generate fails: this build has no generator.
func Generate(kernel.Spec, bool) (kernel.Code, error) {
	return kernel.Code{}, errors.New("built with the tag jitgemm_nojit")
}
