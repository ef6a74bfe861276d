//go:build jitgemm_nojit

package main

import (
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// peakLoop fails: this build has no emitters.
func peakLoop(kernel.Level, types) (*workload, error) { return nil, execmem.Available() }
