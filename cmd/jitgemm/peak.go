//go:build !jitgemm_nojit

package main

import (
	"runtime"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/isa/arm64"
	"github.com/jitgemm/jitgemm/isa/x86"
)

// peakTurns keeps a call, which can't be preempted, to tens of microseconds.
const peakTurns = 4096

// peakLoop generates a loop of the multiply-adds that a level uses for t, with
// no loads and as many independent sums as there are registers for. The host
// must be able to run the level.
func peakLoop(level kernel.Level, t types) (*workload, error) {
	target, newEmitter := isa.Describe(level), x86.New
	if runtime.GOARCH == "arm64" {
		newEmitter = arm64.New
	}
	e, arith := newEmitter(level, target.VectorBytes), target.Arithmetic(t.a, t.b)

	const x, y, scratch, firstSum = 0, 1, 2, 4
	factor := kernel.Factor{Place: kernel.InVector, Vec: y}
	if target.ByLane {
		factor.Place = kernel.InLane
	}
	for v := range kernel.Vec(target.Vectors) {
		e.Binary(kernel.Xor, kernel.I32, v, v, v) // a stray subnormal would slow some cores
	}
	const turn = kernel.RegA
	e.Set(turn, -peakTurns)
	loop := e.NewLabel()
	e.Bind(loop, true)
	for sum := kernel.Vec(firstSum); int(sum) < target.Vectors; sum++ {
		e.MulAdd(sum, x, arith.A.Real(), factor, arith.B.Real(), scratch)
	}
	e.AddJump(turn, 1, kernel.Negative, loop)
	code, err := e.Finish()
	if err != nil {
		return nil, err
	}
	f, err := execmem.Install(code.Bytes)
	if err != nil {
		return nil, err
	}

	multiplies := target.VectorBytes / arith.Acc.Real().Size() * int(arith.Group)
	return &workload{
		operations: float64(2 * multiplies * (target.Vectors - firstSum) * peakTurns),
		call: func() error {
			execmem.Call(f.Entry, nil, nil, nil, nil)
			runtime.KeepAlive(f)
			return nil
		},
	}, nil
}
