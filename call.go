package jitgemm

import (
	"runtime"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// kind holds a call's element types and the classes of its scalars, four bits each.
type kind uint64

func kindOf(t types, alpha, beta kernel.Class) kind {
	return kind(t.a) | kind(t.b)<<4 | kind(t.c)<<8 | kind(alpha)<<12 | kind(beta)<<16
}

func (k kind) split() (t types, alpha, beta kernel.Class) {
	return types{kernel.Type(k & 15), kernel.Type(k >> 4 & 15), kernel.Type(k >> 8 & 15)}, kernel.Class(k >> 12 & 15), kernel.Class(k >> 16)
}

// sign starts a call's signature. Flags out of range make one that no good call has.
func (k kind) sign(sig *engine.Signature, s *Shape) {
	sig.M, sig.N, sig.K, sig.LDA, sig.LDB, sig.LDC = s.M, s.N, s.K, s.LDA, s.LDB, s.LDC
	if uint(s.TransA|s.TransB)|uint(s.Order) <= 3 {
		sig.Flags = uint64(k) | uint64(s.TransA|s.TransB<<2|Transpose(s.Order)<<4)<<20
	}
}

// call is Gemm or Mul without type parameters. It takes the short way if the
// same call has had an exact schedule before.
//
//go:noinline
func call(shape *Shape, k kind, a, b, c slice, scalars *kernel.Scalars, options []Option) error {
	var signature engine.Signature
	k.sign(&signature, shape)
	r, threads := engine.Find(&signature, options)
	if r == nil {
		return callChecked(shape, k, a, b, c, scalars, options, &signature)
	}
	if !r.Long(a.len, b.len, c.len) || !r.Apart(a.data, b.data, c.data) {
		return callChecked(shape, k, a, b, c, scalars, options, nil)
	}
	if r.Swapped {
		a, b = b, a
	}
	if r.Entry != 0 {
		execmem.Jump(r.Entry, a.data, b.data, c.data, scalars)
		runtime.KeepAlive(r)
		return nil
	}
	r.Schedule.Run(threads, a.data, b.data, c.data, &kernel.Args{Alpha: scalars.Alpha, Beta: scalars.Beta})
	return nil
}

// callChecked checks everything. If the shape has an exact schedule, it keeps
// that under the signature, unless nil.
func callChecked(shape *Shape, k kind, a, b, c slice, scalars *kernel.Scalars, options []Option, signature *engine.Signature) error {
	var p product
	t, alpha, beta := k.split()
	if err := p.describe(shape, t, plain, alpha, beta, options); err != nil {
		return err
	}
	if err := p.check(a, b, c); err != nil {
		return err
	}
	s, err := p.run(a, b, c, &kernel.Args{Alpha: scalars.Alpha, Beta: scalars.Beta})
	if s != nil && signature != nil {
		engine.Keep(signature, &p.request, p.ready(s))
	}
	return err
}
