package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/isa"
)

const verifyHelp = `Verify checks the kernels against the reference: on every level up to the one
that info shows, for every combination of types, on shapes that reach every
strategy, and with epilogues and packed weights. Each product runs on its own
kernels and on the shared ones, with this machine's caches and with tiny ones,
and must give the same bits each time.

  jitgemm verify
  jitgemm verify -isa avx2 -type bf16
`

// verifySizes each lead to another part of the engine, with some of the transposes.
var verifySizes = []size{
	{7, 19, 0},                           // scale
	{1, 1, 1}, {23, 23, 23}, {5, 9, 250}, // direct
	{1, 9, 131}, {150, 1, 99}, {2, 1, 4133}, // dot
	{2, 211, 70}, {1, 35, 1031}, // streamed
	{37, 83, 29}, {49, 17, 1027}, // blocked
	{3, 5, 8197}, // K in segments
}

// longestPadded bounds the strides with padding, which serve for any line of their shape.
const longestPadded = 256

// tinyCaches let small matrices reach the block loops and the workers.
var tinyCaches = kernel.Caches{L1: 1 << 10, L2: 4 << 10, L3: 16 << 10}

func declareVerify(flags *flag.FlagSet) action {
	var levels []kernel.Level
	combinations := allTypes()
	flags.Func("isa", "check this `level` alone: "+kernel.LevelNames(), parsed(&levels, alone(kernel.ParseLevel)))
	flags.Func("type", "check these element `types` alone:\n"+typeNames(), parsed(&combinations, alone(parseTypes)))
	return func(words []string, stdout io.Writer) error {
		if err := noArguments(words); err != nil {
			return err
		}
		if levels == nil {
			best, why := chosenLevel()
			fmt.Fprintf(stdout, "Checking the levels up to %v: %s.\n", best, why)
			levels = isa.Host().Levels[:slices.Index(isa.Host().Levels, best)+1]
		} else if err := checkRunnable(levels[0]); err != nil {
			return err
		}
		return verify(stdout, levels, combinations)
	}
}

// alone makes a parser of one value return it as a list.
func alone[T any](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) ([]T, error) {
		v, err := parse(text)
		return []T{v}, err
	}
}

// verify prints a line for each level and combination of types, as it checks them.
func verify(w io.Writer, levels []kernel.Level, combinations []types) error {
	steps, step, runs := len(levels)*len(combinations), 0, 0
	var failures []error
	for _, level := range levels {
		v := verifier{host: hostAt(level), tiny: &kernel.Machine{Target: isa.Describe(level), Caches: tinyCaches}}
		for _, t := range combinations {
			step++
			fmt.Fprintf(w, "[%3d/%d] %-10v %-12s ", step, steps, level, t.Name)
			if strategies, err := v.checkTypes(t); err != nil {
				fmt.Fprintln(w, "FAILED")
				failures = append(failures, err)
			} else if t.fusable() {
				fmt.Fprintln(w, "ok ", names(strategies)+"; fused, packed")
			} else {
				fmt.Fprintln(w, "ok ", names(strategies))
			}
		}
		runs += v.runs
	}
	if failures != nil {
		return fmt.Errorf("%d of %d checks failed:\n%w", len(failures), steps, errors.Join(failures...))
	}
	_, err := fmt.Fprintf(w, "All %d products agree with the reference.\n", runs)
	return err
}

// verifier checks one level.
type verifier struct {
	host, tiny *kernel.Machine
	runs       int
}

// checkTypes returns the strategies that ran, or the first fault.
func (v *verifier) checkTypes(t types) (strategies []kernel.Strategy, err error) {
	for _, base := range products(t) {
		trial := base.trial()
		var first []byte
		for _, p := range []product{
			{machine: v.host, threads: 1},
			{machine: v.host, threads: 1, shared: true},
			{machine: v.tiny},
			{machine: v.tiny, shared: true},
		} {
			p.Case, p.types, p.fusion = base.Case, t, base.fusion
			e, err := p.explain()
			if err != nil {
				return nil, err
			}
			if first, err = check(&p, trial, first); err != nil {
				return nil, fmt.Errorf("%v\n  on %s, shared tier %t, caches %+v\n  %w", trial, e.Describe(p.threads), p.shared, p.machine.Caches, err)
			}
			strategies = append(strategies, e.Strategy)
			v.runs++
		}
	}
	slices.Sort(strategies)
	return slices.Compact(strategies), nil
}

// check computes p, and returns the bits of C. They must be right, and equal any that are given.
func check(p *product, trial oracle.Trial, want []byte) ([]byte, error) {
	plan, err := p.plan(trial)
	if err != nil {
		return nil, err
	}
	if err := trial.Check(plan.Run); err != nil {
		return nil, err
	}
	bits := trial.Bits()
	if want != nil && !bytes.Equal(bits, want) {
		return nil, errors.New("the bits differ from those of the shape's own kernels on one thread")
	}
	return bits, nil
}

// verifyFusions has every step and activation. A trial drops those that its types don't take.
var verifyFusions = []oracle.Fusion{
	{Bias: oracle.Full, Activation: jitgemm.ReLU},
	{ZeroA: oracle.Full, ZeroB: oracle.Full, ScaleA: oracle.Full, ScaleB: oracle.Full, Activation: jitgemm.GELU},
	{ZeroA: oracle.Shared, ScaleB: oracle.Full, Add: oracle.Shared, Activation: jitgemm.Clamp},
	{ScaleA: oracle.Shared, Multiply: oracle.Full, Activation: jitgemm.SiLU},
	{ZeroB: oracle.Shared, ScaleB: oracle.Shared, RowBias: oracle.Full, Activation: jitgemm.Sigmoid},
	{ScaleA: oracle.Full, Add: oracle.Full, Multiply: oracle.Shared, Activation: jitgemm.Tanh},
	{},
}

// products returns what to check for t. So many combinations take an epilogue that
// each gets a sample of the cases, which starts at a place of its own.
func products(t types) (all []product) {
	const spacing, packedOneIn = 9, 3 // leave five or six cases, one or two of them packed
	start := int(t.a) + 2*int(t.b) + 5*int(t.c)
	for i, c := range cases(t) {
		if t.plain() {
			all = append(all, product{Case: c, types: t})
		}
		if n := start + i; t.fusable() && n%spacing == 0 {
			fusion := verifyFusions[(start+n/spacing)%len(verifyFusions)]
			if fusion.Packed = n/spacing%packedOneIn == 0; fusion.Packed {
				c.Order, c.TransA = jitgemm.RowMajor, jitgemm.NoTrans
			}
			c.Alpha, c.Beta = 1, 0
			all = append(all, product{Case: c, types: t, fusion: &fusion})
		}
	}
	return all
}

// cases returns each size with each pair of transposes. The order, strides,
// scalars and data go round in cycles of unrelated lengths.
func cases(t types) []oracle.Case {
	var all []oracle.Case
	for _, s := range verifySizes {
		for pair := range 4 {
			n := len(all)
			c := oracle.Case{Shape: jitgemm.Shape{M: s[0], N: s[1], K: s[2]}, Alpha: 1, Seed: uint64(n)}
			transposed := [...]jitgemm.Transpose{jitgemm.Trans, jitgemm.ConjTrans, jitgemm.Trans}[n%3]
			c.TransA, c.TransB = transposed*jitgemm.Transpose(pair/2), transposed*jitgemm.Transpose(pair%2)
			c.Data = [...]oracle.Data{oracle.Random, oracle.Exact, oracle.Special, oracle.Random, oracle.Subnormal}[n%5]
			if n%7 >= 5 {
				c.Order, c.M, c.N, c.TransA, c.TransB = jitgemm.ColMajor, c.N, c.M, c.TransB, c.TransA
			}
			if longest := slices.Max(s[:]); n%11 >= 8 && longest <= longestPadded {
				c.LDA, c.LDB, c.LDC = longest+1, longest+2, longest+3
			}
			if t.Scaled {
				scalars := [...][2]complex128{{1, 0}, {1, 1}, {-1.5 + 0.5i, 0.25 - 1i}}[(n+n/3)%3]
				c.Alpha, c.Beta = scalars[0], scalars[1]
			}
			all = append(all, c)
		}
	}
	return all
}
