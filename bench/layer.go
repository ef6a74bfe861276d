package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

// A layer is a product of small whole numbers, which every type holds exactly
// and which cannot saturate oneDNN's 16-bit sums.
type layer struct {
	shape
	a, b, bias, want []float32
}

func newLayer(s shape, signed, biased bool) *layer {
	draw := func(n, lowest int) []float32 {
		values := aligned[float32](n)
		for i := range values {
			values[i] = float32(lowest + rand.IntN(15))
		}
		return values
	}
	lowest := 0
	if signed {
		lowest = -7
	}
	l := &layer{shape: s, a: draw(s.m*s.k, lowest), b: draw(s.k*s.n, -7), want: make([]float32, s.m*s.n)}
	gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, s.m, s.n, s.k, 1, l.a, s.k, l.b, s.n, 0, l.want, s.n)
	if biased {
		l.bias = draw(s.n, -7)
		for i := range l.want {
			l.want[i] = max(l.want[i]+l.bias[i%s.n], 0)
		}
	}
	return l
}

// An element is a type, as each library knows it.
type element[T jitgemm.Element] struct {
	peer peer.Type
	from func(float32) T
}

func cast[T float32 | int8 | uint8 | int32](x float32) T { return T(x) }

var (
	f32  = element[float32]{peer.F32, cast[float32]}
	bf16 = element[jitgemm.BF16]{peer.BF16, jitgemm.ToBF16}
	f16  = element[jitgemm.F16]{peer.F16, jitgemm.ToF16}
	s8   = element[int8]{peer.S8, cast[int8]}
	u8   = element[uint8]{peer.U8, cast[uint8]}
	s32  = element[int32]{peer.S32, cast[int32]}
)

func (e element[T]) convert(values []float32) []T {
	converted := aligned[T](len(values))
	for i, x := range values {
		converted[i] = e.from(x)
	}
	return converted
}

// admitLayer checks that a contestant leaves the layer's product in c.
func admitLayer[C float32 | int32](l *layer, who contestant, c []C) (entrant, error) {
	for i := range c {
		c[i] = math.MinInt32
	}
	once, err := who.run(1)
	for i := 0; err == nil && i < len(c); i++ {
		if float32(c[i]) != l.want[i] {
			err = fmt.Errorf("element %d is %v, not %v", i, c[i], l.want[i])
		}
	}
	if err != nil {
		return entrant{}, fmt.Errorf("%s on %s: %w", who.name, l.sizes(), err)
	}
	return entrant{who, once}, nil
}

func (s shape) sizes() string { return fmt.Sprintf("%dx%dx%d", s.m, s.n, s.k) }

// looped times a call that is too long for a closure's cost to show.
func looped(name string, s shape, call func() error) contestant {
	return contestant{name, s.flops(), func(reps int) (time.Duration, error) {
		start := time.Now()
		for range reps {
			if err := call(); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}}
}

// A layerRace races one combination of types on a shape. lib may be nil.
type layerRace func(r race, lib *peer.Inference, s shape) (result, error)

func packedRace[A, B jitgemm.Element, C float32 | int32](ea element[A], eb element[B], ec element[C], biased bool) layerRace {
	return func(r race, lib *peer.Inference, s shape) (result, error) {
		l := newLayer(s, ea.peer != peer.U8, biased)
		a, b, c := ea.convert(l.a), eb.convert(l.b), aligned[C](s.m*s.n)
		dims := jitgemm.Shape{M: s.m, N: s.n, K: s.k}
		weights, err := jitgemm.PackWeights[A](dims, b, jitgemm.Threads(1))
		if err != nil {
			return result{}, err
		}
		var epilogue *jitgemm.Epilogue[C]
		if biased {
			epilogue = &jitgemm.Epilogue[C]{Bias: l.bias, Activation: jitgemm.ReLU}
		}
		all := []contestant{looped(ourName, s, func() error { return jitgemm.MulPacked(dims, a, weights, c, epilogue) })}

		var implementation string
		if lib != nil {
			matmul, name, err := prepareLayer(lib, l, peer.Layer{A: ea.peer, B: eb.peer, C: ec.peer, Weights: unsafe.Pointer(&b[0])})
			if err != nil {
				return result{}, err
			}
			defer matmul.Free()
			implementation = name
			all = append(all, fromPeer("oneDNN", s.flops(), matmul.Loop(unsafe.Pointer(&a[0]), unsafe.Pointer(&c[0]))))
		}
		entrants := make([]entrant, len(all))
		for i, who := range all {
			if entrants[i], err = admitLayer(l, who, c); err != nil {
				return result{}, err
			}
		}
		line, err := raceLine(r, s, entrants...)
		line.rival = implementation
		return line, err
	}
}

// prepareLayer returns oneDNN's matmul for the types in p, and a name for it. Where
// oneDNN has only reference code for half weights, it gets them as float32.
func prepareLayer(lib *peer.Inference, l *layer, p peer.Layer) (*peer.Matmul, string, error) {
	p.M, p.N, p.K, p.Bias = l.m, l.n, l.k, unsafe.Pointer(unsafe.SliceData(l.bias))
	matmul, err := lib.Prepare(p)
	optimised := err == nil && !strings.HasPrefix(matmul.Implementation, "ref")
	if p.A == peer.F32 && p.B != peer.F32 && !optimised {
		if err == nil {
			matmul.Free()
		}
		p.B, p.Weights = peer.F32, unsafe.Pointer(&l.b[0])
		matmul, name, err := prepareLayer(lib, l, p)
		return matmul, name + " on float32 weights", err
	}
	if err != nil {
		return nil, "", err
	}
	return matmul, matmul.Implementation, nil
}

// unpackedEntrant is a plan for a layer whose weights lie as they are.
func unpackedEntrant[A, B jitgemm.Element, C float32 | int32](name string, l *layer, a []A, b []B, c []C) (entrant, error) {
	plan, err := jitgemm.NewMulPlan[A, B, C](l.forJitgemm(), jitgemm.Threads(1))
	if err != nil {
		return entrant{}, err
	}
	return admitLayer(l, looped(name, l.shape, func() error { return plan.Run(a, b, c) }), c)
}
