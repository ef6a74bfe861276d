package jitgemm

import (
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Option changes one call or plan, and wins over the process-wide Config. Of
// two that set the same thing, the later wins. Options do not allocate.
type Option engine.Option

// Threads sets the most threads that a call uses, its own included. Zero follows
// GOMAXPROCS. A call takes fewer if it is small, or if other calls have the processors.
func Threads(n int) Option { return Option(engine.Threads(n)) }

// MaxLevel sets the highest ISA level to use.
func MaxLevel(level Level) Option { return Option(engine.MaxLevel(level)) }

// Reproducible makes float32 and float64 products give the same bits on every
// level. Each element of C then depends only on its own row of op(A) and column
// of op(B): not on M, N, the layout, batching or packing. It slows products
// with a narrow C, and the portable level.
func Reproducible() Option { return Option(engine.Reproducible()) }

// Level is an instruction set that code is generated for. Its String method
// gives the name that JITGEMM_ISA takes. As a limit, a level of another
// architecture than the host's limits nothing.
type Level = kernel.Level

// The levels.
const (
	Portable   Level = kernel.Portable   // plain Go; maps no executable memory
	AVX2       Level = kernel.AVX2       // with FMA and F16C
	AVX512     Level = kernel.AVX512     // F, BW, DQ and VL
	AVX512VNNI Level = kernel.AVX512VNNI // with 8-bit dot products
	NEON       Level = kernel.NEON       // any arm64
	NEONDot    Level = kernel.NEONDot    // with 8-bit dot products
)
