package jitgemm

import "github.com/jitgemm/jitgemm/internal/kernel"

// MulFused computes op(A)·op(B) and takes it through an epilogue, which may be
// nil, into C:
//
//	A              B                           C
//	float32        float32, BF16, F16 or int8  float32, BF16, F16, int8 or uint8
//	BF16           BF16                        the same five
//	F16            F16                         the same five
//	int8 or uint8  int8 or uint8               the same five, or int32
//
// The Epilogue itself does not escape to the heap, but its slices do.
func MulFused[A, B, C Element](shape Shape, a []A, b []B, c []C, epilogue *Epilogue[C], options ...Option) error {
	var f fusion
	epilogue.fill(&f)
	return f.mul(&shape, typesOf[A, B, C](), sliceOf(a), sliceOf(b), sliceOf(c), options)
}

func (f *fusion) mul(shape *Shape, t types, a, b, c slice, options []Option) error {
	var p product
	if err := f.describe(&p, shape, t, options); err != nil {
		return err
	}
	if err := p.checkFused(a, b, c, f); err != nil {
		return err
	}
	_, err := p.run(a, b, c, &kernel.Args{Operands: &f.operands})
	return err
}

// describe checks a product that ends in this epilogue, and fills in p and the operands.
func (f *fusion) describe(p *product, shape *Shape, t types, options []Option) error {
	if err := p.describe(shape, t, fused, kernel.One, kernel.Zero, options); err != nil {
		return err
	}
	if err := f.check(t, shape.M, shape.N); err != nil {
		return err
	}
	f.lower(p)
	p.request.Epilogue = f.steps
	return nil
}

// checkFused returns what is wrong with a call's slices, the epilogue's included.
func (p *product) checkFused(a, b, c slice, f *fusion) error {
	if err := p.check(a, b, c); err != nil {
		return err
	}
	return f.checkMemory(single(c, &p.c))
}
