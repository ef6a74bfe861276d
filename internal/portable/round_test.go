package portable

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// exactFMA32 returns x·y + z for finite arguments, rounded once from the exact value.
func exactFMA32(x, y, z float32) float32 {
	exact := func(v float32) *big.Float { return big.NewFloat(float64(v)).SetPrec(700) }
	s := exact(x)
	result, _ := s.Mul(s, exact(y)).Add(s, exact(z)).Float32()
	return result
}

func TestFMA32RoundsOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	sign := func() float64 { return float64(1 - 2*rng.IntN(2)) }
	finite := func() float32 { return float32(sign()) * math.Float32frombits(rng.Uint32N(0x7f800000)) }
	traps := 0
	check := func(x, y, z float32) {
		got, want := fma32(x, y, z), exactFMA32(x, y, z)
		if math.Float32bits(got) != math.Float32bits(want) {
			t.Fatalf("fma32(%x, %x, %x) = %x, want %x", x, y, z, got, want)
		}
		if float32(math.FMA(float64(x), float64(y), float64(z))) != want {
			traps++
		}
	}
	for i := range 5000 {
		x, y, z := finite(), finite(), finite()
		check(x, y, z)
		if p := x * y; !math.IsInf(float64(p), 0) {
			check(x, y, -p)
		}

		// A product a hair under half of z's last place, also where z is subnormal or the largest.
		z = [...]float32{z, math.Float32frombits(rng.Uint32N(1 << 23)), math.MaxFloat32}[i%3]
		_, exponent := math.Frexp(float64(z))
		half, hair := max(exponent-25, -150), float64(1+rng.IntN(100))*0x1p-23
		check(float32(sign()*math.Ldexp(1+hair, half/2)), float32(math.Ldexp(1-hair, half-half/2)), z)

		// A product that is a tie, and an addend too small for float64 to notice.
		check(1.5, math.Float32frombits(0x3f800001+2*rng.Uint32N(1<<20)), float32(sign()*0x1p-80))
	}
	if traps < 1000 {
		t.Errorf("only %d cases would round wrongly through float64", traps)
	}
}

func TestFMA32SpecialValues(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range values {
		for _, y := range values {
			for _, z := range values {
				got, want := float64(fma32(float32(x), float32(y), float32(z))), x*y+z
				if math.IsNaN(got) != math.IsNaN(want) || (!math.IsNaN(got) && math.Float64bits(got) != math.Float64bits(want)) {
					t.Errorf("fma32(%v, %v, %v) = %v, want %v", x, y, z, got, want)
				}
			}
		}
	}
}
