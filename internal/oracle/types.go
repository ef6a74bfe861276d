package oracle

import "github.com/jitgemm/jitgemm"

// Types is a combination of element types for A, B and C.
type Types struct {
	// Name gives the types of A and B, once if they are the same floating-point
	// type. That of C follows a hyphen if it is narrower than the sums.
	Name string
	// Scaled says that the product has an alpha and a beta.
	Scaled bool
	// New builds a case, which must be valid, on the heap.
	New func(Case) Trial
}

// All lists every combination that jitgemm multiplies.
var All = []Types{
	scaled("f32", f32, single),
	scaled("f64", f64, double),
	scaled("c64", c64, single),
	scaled("c128", c128, double),
	mixed("s8s8", s8, s8, s32, wrapping),
	mixed("s8u8", s8, u8, s32, wrapping),
	mixed("u8s8", u8, s8, s32, wrapping),
	mixed("u8u8", u8, u8, s32, wrapping),
	mixed("bf16", bf16Factor, bf16Factor, f32, single),
	mixed("f16", f16, f16, f32, single),
	mixed("bf16-bf16", bf16Factor, bf16Factor, bf16, single),
	mixed("f16-f16", f16, f16, f16, single),
	mixed("f32bf16", f32, bf16Factor, f32, single),
	mixed("f32f16", f32, f16, f32, single),
	mixed("f32s8", f32, s8, f32, single),
}

func scaled[T jitgemm.Scalar](name string, f format[T], sums precision) Types {
	return Types{name, true, func(c Case) Trial {
		alpha, beta := f.encode(c.Alpha), f.encode(c.Beta)
		c.Alpha, c.Beta = f.decode(alpha), f.decode(beta)
		t := newTrial(name, c, &f, &f, &f, sums)
		t.call = func(options []jitgemm.Option) error {
			return jitgemm.Gemm(c.Shape, alpha, t.a.data, t.b.data, beta, t.c.data, options...)
		}
		t.plan = func(shape jitgemm.Shape, options []jitgemm.Option) (*jitgemm.MulPlan[T, T, T], error) {
			return jitgemm.NewPlan(shape, alpha, beta, options...)
		}
		return t
	}}
}

func mixed[A, B, C jitgemm.Element](name string, fa format[A], fb format[B], fc format[C], sums precision) Types {
	return Types{name, false, func(c Case) Trial {
		c.Alpha, c.Beta = 1, 0
		t := newTrial(name, c, &fa, &fb, &fc, sums)
		t.call = func(options []jitgemm.Option) error {
			return jitgemm.Mul(c.Shape, t.a.data, t.b.data, t.c.data, options...)
		}
		t.plan = func(shape jitgemm.Shape, options []jitgemm.Option) (*jitgemm.MulPlan[A, B, C], error) {
			return jitgemm.NewMulPlan[A, B, C](shape, options...)
		}
		return t
	}}
}
