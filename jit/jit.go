//go:build !jitgemm_nojit

package jit

import (
	"fmt"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/isa/arm64"
	"github.com/jitgemm/jitgemm/isa/x86"
)

var emitters = [kernel.NumLevels]func(kernel.Level, int) kernel.Emitter{
	kernel.AVX2:       x86.New,
	kernel.AVX512:     x86.New,
	kernel.AVX512VNNI: x86.New,
	kernel.NEON:       arm64.New,
	kernel.NEONDot:    arm64.New,
}

// Generate returns the code of the kernel that spec describes, for any level
// and on any host. With notes, the code carries comments for a listing.
func Generate(spec kernel.Spec, notes bool) (kernel.Code, error) {
	newEmitter := emitters[spec.Level]
	if newEmitter == nil {
		return kernel.Code{}, fmt.Errorf("level %v has no generated code", spec.Level)
	}
	g := newGenerator(newEmitter(spec.Level, int(spec.Width)), isa.Describe(spec.Level), spec, notes)
	g.kernel()
	code, err := g.Finish()
	if g.err != nil {
		return kernel.Code{}, g.err
	}
	return code, err
}
