package jitgemm

import (
	"runtime"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// call is a call of Gemm or Mul, without its type parameters.
type call struct {
	kind
	a, b, c slice
	args    kernel.Args
}

// kind is what a call's signature holds besides its shape and options.
type kind struct {
	types
	alpha, beta kernel.Class
}

// sign fills in the signature of a call. A shape with bad flags gets one that no good call has.
func (k kind) sign(sig *engine.Signature, s *Shape, settings engine.Settings) {
	flags := uint64(k.a) | uint64(k.b)<<4 | uint64(k.c)<<8 | uint64(k.alpha)<<12 | uint64(k.beta)<<14 |
		uint64(s.TransA)<<16 | uint64(s.TransB)<<18 | uint64(s.Order)<<20
	if settings.Reproducible {
		flags |= 1 << 22
	}
	if settings.Shared {
		flags |= 1 << 23
	}
	if uint(s.TransA)|uint(s.TransB)|uint(s.Order) > 3 {
		flags = 0
	}
	sig.M, sig.N, sig.K, sig.LDA, sig.LDB, sig.LDC = s.M, s.N, s.K, s.LDA, s.LDB, s.LDC
	sig.Flags, sig.Machine = flags, settings.Machine
}

// run takes the short way if the same call has had an exact schedule before.
//
//go:noinline
func (c *call) run(shape *Shape, options []Option) error {
	settings, err := engine.Resolve(options)
	if err != nil {
		return err
	}
	var signature engine.Signature
	c.sign(&signature, shape, settings)
	r, a, b := engine.Find(&signature), c.a.data, c.b.data
	if r == nil {
		return c.runChecked(shape, options, &signature)
	}
	if !r.Long(c.a.len, c.b.len, c.c.len) || !r.Apart(a, b, c.c.data) {
		return c.runChecked(shape, options, nil)
	}
	if r.Swapped {
		a, b = b, a
	}
	if r.Entry != 0 {
		execmem.Jump(r.Entry, a, b, c.c.data, &c.args)
		runtime.KeepAlive(r)
	} else {
		r.Schedule.Run(settings.Threads, a, b, c.c.data, &c.args)
	}
	return nil
}

// runChecked checks everything. If the shape has an exact schedule, it keeps
// that under the signature, unless nil.
func (c *call) runChecked(shape *Shape, options []Option, signature *engine.Signature) error {
	var p product
	if err := c.check(); err != nil {
		return err
	}
	if err := p.describe(shape, c.types, c.alpha, c.beta, options); err != nil {
		return err
	}
	if err := p.check(c.a, c.b, c.c); err != nil {
		return err
	}
	a, b := c.a.data, c.b.data
	if p.swapped {
		a, b = b, a
	}
	s := engine.Exact(&p.request)
	if s == nil {
		return engine.RunCold(&p.request, p.threads, a, b, c.c.data, &c.args)
	}
	if signature != nil {
		engine.Keep(signature, p.ready(s))
	}
	s.Run(p.threads, a, b, c.c.data, &c.args)
	return nil
}
