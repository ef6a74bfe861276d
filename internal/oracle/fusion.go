package oracle

import (
	"slices"

	"github.com/jitgemm/jitgemm"
)

// Fusion is the kind of an epilogue, and the call that applies it. A trial
// leaves out the steps that its types do not allow.
type Fusion struct {
	ZeroA, ZeroB, ScaleA, ScaleB, Bias, RowBias Presence
	Add, Multiply                               Presence
	Activation                                  jitgemm.Activation
	// Packed asks for MulPacked, so the case must be RowMajor with A not transposed.
	// Weights of 8 bits take ScaleB, if there is one, and ZeroB with it.
	Packed bool
}

// Presence says whether an epilogue has a vector or a matrix.
type Presence uint8

// The presences.
const (
	Absent Presence = iota
	Full
	// Shared is a vector of one element, or a matrix that is C itself.
	Shared
)

func (p Presence) String() string { return [...]string{"absent", "full", "shared"}[p] }

// FusedTypes is a combination of element types that takes an epilogue.
type FusedTypes struct {
	// Name gives the types of A and B as Types does, a hyphen, and the type of C.
	Name string
	// New builds a case on the heap. It ignores Alpha and Beta, and takes Exact
	// data for Random, so that only an activation leaves any doubt about a result.
	New func(Case, Fusion) Trial

	a, c traits
}

// Takes reports whether the types allow every step of f.
func (t FusedTypes) Takes(f Fusion) bool { return f.allowed(t.a, t.c) == f }

// AllFused lists every combination that MulFused and MulPacked take.
func AllFused() []FusedTypes {
	return slices.Concat(
		outputs("f32", f32, f32), outputs("f32bf16", f32, bf16Factor), outputs("f32f16", f32, f16), outputs("f32s8", f32, s8),
		outputs("s8s8", s8, s8), outputs("s8u8", s8, u8), outputs("u8s8", u8, s8), outputs("u8u8", u8, u8),
		outputs("bf16", bf16Factor, bf16Factor), outputs("f16", f16, f16),
	)
}

func outputs[A, B jitgemm.Element](name string, a format[A], b format[B]) []FusedTypes {
	all := []FusedTypes{
		fused(name+"-f32", a, b, f32), fused(name+"-bf16", a, b, bf16), fused(name+"-f16", a, b, f16),
		fused(name+"-s8", a, b, s8), fused(name+"-u8", a, b, u8),
	}
	if a.integer {
		all = append(all, fused(name+"-s32", a, b, s32))
	}
	return all
}

func fused[A, B, C jitgemm.Element](name string, a format[A], b format[B], c format[C]) FusedTypes {
	return FusedTypes{name, func(cs Case, f Fusion) Trial { return newFusedTrial(name, cs, f, &a, &b, &c) }, a.traits, c.traits}
}

// allowed returns f without the steps that an A and a C of these types do not take.
func (f Fusion) allowed(a, c traits) Fusion {
	if !a.integer {
		f.ZeroA, f.ZeroB = Absent, Absent
	}
	switch {
	case c == s32.traits:
		f = Fusion{ZeroA: f.ZeroA, ZeroB: f.ZeroB, Add: f.Add, Multiply: f.Multiply, Packed: f.Packed}
	case c.integer:
		f.Add, f.Multiply = Absent, Absent
	}
	return f
}
