package contract

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/tensor"
)

// A path is one way into the library. It takes a product of the given sizes that
// way, and returns what was wrong with the outcome.
type path func(random *rand.Rand, m, n, k int) error

var paths = []struct {
	name string
	run  path
}{
	{"call", byCall}, {"plan", byPlan}, {"batch", byBatch}, {"reduce", byReduce}, {"fused", byEpilogue},
	{"tensor", byTensor}, {"convert", byConversion}, {"blas", byRoutines}, {"vectors", byVectors},
}

// everyPath takes each path once, with sizes up to a limit.
func everyPath(random *rand.Rand, limit int) (err error) {
	for _, p := range paths {
		m, n, k := 1+random.IntN(limit), 1+random.IntN(limit), 1+random.IntN(limit)
		if fault := p.run(random, m, n, k); fault != nil {
			err = errors.Join(err, fmt.Errorf("%s, %d×%d×%d: %w", p.name, m, n, k, fault))
		}
	}
	return err
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func drawCase(random *rand.Rand, m, n, k int) oracle.Case {
	s := jitgemm.Shape{M: m, N: n, K: k, TransA: jitgemm.Transpose(random.IntN(2)), TransB: jitgemm.Transpose(random.IntN(2))}
	return oracle.Case{Shape: s, Alpha: 1, Beta: complex(float64(random.IntN(3)), 0), Seed: random.Uint64()}
}

func byCall(random *rand.Rand, m, n, k int) error {
	trial := pick(random, oracle.All).New(drawCase(random, m, n, k))
	return trial.Check(func() error { return trial.Call() })
}

func byPlan(random *rand.Rand, m, n, k int) error {
	trial := pick(random, oracle.All).New(drawCase(random, m, n, k))
	plan, err := trial.Plan()
	if err != nil {
		return err
	}
	return errors.Join(trial.Check(plan.Run), trial.Check(func() error { return trial.Call() }))
}

func byBatch(random *rand.Rand, m, n, k int) error {
	batch := oracle.NewBatch(pick(random, oracle.All), drawCase(random, m, n, k), 3, [3]int{m * k, k * n * random.IntN(2), m * n})
	return batch.Check(oracle.Placement{})
}

func byReduce(random *rand.Rand, m, n, k int) error {
	trial := pick(random, oracle.All).New(drawCase(random, m, n, 3*k))
	plan, err := oracle.Reducer(trial, 3)
	if err != nil {
		return err
	}
	return trial.Check(plan.Run)
}

func byEpilogue(random *rand.Rand, m, n, k int) error {
	c := drawCase(random, m, n, k)
	c.TransA = jitgemm.NoTrans
	fusion := oracle.Fusion{ZeroA: oracle.Full, ScaleB: oracle.Full, Bias: oracle.Full, Activation: jitgemm.ReLU, Packed: random.IntN(2) == 0}
	trial := pick(random, oracle.AllFused()).New(c, fusion)
	return trial.Check(func() error { return trial.Call() })
}

// The remaining paths take constant operands, whose products are known.

func filled[T any](n int, v T) []T { return slices.Repeat([]T{v}, n) }

func expect[T comparable](name string, err error, got []T, want T) error {
	if i := slices.IndexFunc(got, func(x T) bool { return x != want }); i >= 0 && err == nil {
		return fmt.Errorf("%s: element %d is %v, want %v", name, i, got[i], want)
	}
	return err
}

func byTensor(random *rand.Rand, m, n, k int) error {
	v, c := float32(1+random.IntN(9)), make([]float32, 2*m*n)
	a := tensor.New(filled(2*m*k, v), m, k, 2).Permute(2, 0, 1) // which has to be copied
	return expect("MatMul", tensor.MatMul(a, tensor.New(filled(k*n, v), k, n), tensor.New(c, 2, m, n)), c, v*v*float32(k))
}

func byConversion(random *rand.Rand, m, n, _ int) error {
	v := float32(1 + random.IntN(9))
	x, halves, bytes := filled(m*n, v), make([]jitgemm.F16, m*n), make([]int8, m*n)
	return errors.Join(
		expect("Convert", jitgemm.Convert(halves, x), halves, jitgemm.ToF16(v)),
		expect("Quantize", jitgemm.Quantize(m, n, x, bytes, make([]float32, m), nil), bytes, 127))
}

func byRoutines(random *rand.Rand, m, n, k int) error {
	if random.IntN(2) == 0 {
		return routines(m, n, k, float64(1+random.IntN(9)))
	}
	return routines(m, n, k, complex(float32(1+random.IntN(9)), 1))
}

func routines[T jitgemm.Scalar](m, n, k int, v T) error {
	const order = jitgemm.RowMajor
	side := max(m, n, k)
	a, ones := filled(side*side, v), filled[T](side*side, 1)
	var sum T
	for range k {
		sum += v
	}
	c, y, z, outer, square, x := make([]T, m*n), make([]T, m), make([]T, k), make([]T, m*n), make([]T, n*n), filled[T](k*n, 1)
	return errors.Join(
		expect("Gemm", jitblas.Gemm(order, blas.Trans, blas.NoTrans, m, n, k, 1, a, m, ones, n, 0, c, n), c, sum),
		expect("Gemv", jitblas.Gemv(order, blas.NoTrans, m, k, 1, a, k, ones, 1, 0, y, 1), y, sum),
		expect("Symv", jitblas.Symv(order, blas.Lower, k, 1, a, k, ones, 1, 0, z, 1), z, sum),
		expect("Ger", jitblas.Ger(order, m, n, 1, a, 1, ones, 1, outer, n), outer, v),
		expect("Syrk", jitblas.Syrk(order, blas.Upper, blas.NoTrans, n, k, v, ones, k, 0, square, n), square[:n], sum),
		expect("Trmm", jitblas.Trmm(order, blas.Left, blas.Upper, blas.NoTrans, blas.NonUnit, k, n, v, ones, k, x, n), x[:n], sum),
		expect("Trsm", jitblas.Trsm(order, blas.Left, blas.Upper, blas.NoTrans, blas.NonUnit, k, n, 1, ones, k, x, n), x, v))
}

func byVectors(_ *rand.Rand, m, n, _ int) error {
	var impl jitblas.Implementation
	n = 2000 + m*n
	x, y := filled(n, 3.0), filled(n, 1.0)
	impl.Daxpy(n, 2, x, 1, y, 1)
	impl.Dscal(n, 2, y, 1)
	return errors.Join(expect("Daxpy and Dscal", nil, y, 14), expect("Ddot", nil, []float64{impl.Ddot(n, x, 1, y, 1)}, 42*float64(n)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// configure changes the settings until the test ends.
func configure(t *testing.T, change func(*jitgemm.Config)) {
	t.Helper()
	config, err := jitgemm.CurrentConfig()
	must(t, err)
	old := config
	t.Cleanup(func() { must(t, jitgemm.Configure(old)) })
	change(&config)
	must(t, jitgemm.Configure(config))
}
