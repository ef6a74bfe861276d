package oracle

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
)

type singles = trial[float32, float32, float32]

// naive multiplies without jitgemm, so that only the oracle is on trial.
func naive(t *singles) error {
	ref.Gemm(RefShape(t.Shape), f32.encode(t.Alpha), t.a.data, t.b.data, f32.encode(t.Beta), t.c.data)
	return nil
}

func padded(data Data) *singles {
	shape := jitgemm.Shape{M: 9, N: 7, K: 20, TransB: jitgemm.Trans, LDA: 21, LDB: 23, LDC: 8}
	return newTrial("f32", Case{Shape: shape, Alpha: 0.5, Beta: -2, Data: data}, &f32, &f32, &f32, single)
}

func TestRightAnswersPass(t *testing.T) {
	for data := range Data(NumData) {
		trial := padded(data)
		if err := trial.Check(func() error { return naive(trial) }); err != nil {
			t.Errorf("%v: %v", trial, err)
		}
	}
}

func TestFaultsAreFound(t *testing.T) {
	replace := func(with func(float64) float64) func(*singles) {
		return func(t *singles) {
			for i := range t.M {
				for j := range t.N {
					t.c.data[t.c.index(i, j)] = float32(with(real(t.result(i, j))))
				}
			}
		}
	}
	for name, row := range map[string]struct {
		data  Data
		spoil func(*singles)
		want  string
	}{
		"last bit":       {Exact, func(t *singles) { t.c.data[9] = math.Nextafter32(t.c.data[9], 1e9) }, "C(1, 1)"},
		"small error":    {Random, func(t *singles) { t.c.data[70] += 1e-5 }, "C(8, 6)"},
		"stray NaN":      {Random, func(t *singles) { t.c.data[0] = nan32 }, "C(0, 0)"},
		"flushed":        {Subnormal, replace(func(float64) float64 { return 0 }), "are wrong"},
		"lost infinity":  {Special, replace(func(x float64) float64 { return min(x, 1e30) }), "want +Inf"},
		"padding":        {Exact, func(t *singles) { t.c.data[7] += t.a.data[0] }, "C[7]"},
		"before C":       {Exact, func(t *singles) { t.c.memory[Margin-1] = 0 }, "C[-1]"},
		"after C":        {Exact, func(t *singles) { t.c.memory[Margin+71] = 0 }, "C[71]"},
		"A is written":   {Exact, func(t *singles) { t.a.data[3] = 99 }, "A[3]"},
		"B is written":   {Exact, func(t *singles) { t.b.data[4] = 99 }, "B[4]"},
		"nothing stored": {Exact, func(t *singles) { t.c.restore() }, "are wrong"},
	} {
		trial := padded(row.data)
		err := trial.Check(func() error {
			defer row.spoil(trial)
			return naive(trial)
		})
		if err == nil || !strings.Contains(err.Error(), row.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, row.want)
		}
	}
}

func TestBitsTellZerosButNotNaNsApart(t *testing.T) {
	trial := padded(Exact)
	bitsWith := func(bits uint32) []byte {
		trial.c.data[0] = math.Float32frombits(bits)
		return trial.Bits()
	}
	if bytes.Equal(bitsWith(0), bitsWith(1<<31)) {
		t.Error("+0 and −0 have the same bits")
	}
	if !bytes.Equal(bitsWith(0x7FC0_0000), bitsWith(0xFFC0_0001)) {
		t.Error("two NaNs have different bits")
	}
}

func TestSampleKeepsTheEdges(t *testing.T) {
	trial := singles{Case: Case{Shape: jitgemm.Shape{M: 5000, N: 3000, K: 4000}}}
	rows, cols := trial.sample()
	if terms := len(rows) * len(cols) * trial.K; terms > maxTerms || terms < maxTerms/2 {
		t.Errorf("the sample has %d terms, want nearly %d", terms, maxTerms)
	}
	if rows[0] != 0 || rows[1] != 4999 || cols[0] != 0 || cols[1] != 2999 {
		t.Errorf("the sample starts with rows %v and columns %v, want the edges", rows[:2], cols[:2])
	}
}

func TestActivations(t *testing.T) {
	for _, c := range []struct {
		f       jitgemm.Activation
		x, want float64
	}{
		{jitgemm.GELU, 1, 0.841344746068543},
		{jitgemm.GELU, math.Inf(-1), 0},
		{jitgemm.SiLU, -2, -0.238405844044235},
		{jitgemm.SiLU, math.Inf(-1), 0},
		{jitgemm.Sigmoid, math.Log(3), 0.75},
	} {
		if got, _ := Activate(c.f, c.x); !(math.Abs(got-c.want) < 1e-14) {
			t.Errorf("%v(%v) is %v, want %v", c.f, c.x, got, c.want)
		}
	}
}
