package main

import (
	"flag"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// parsed returns the function that sets a flag's variable from its text.
func parsed[T any](v *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*v, err = parse(text)
		return err
	}
}

func parseMachine(text string) (*kernel.Machine, error) {
	level, err := kernel.ParseLevel(text)
	return hostAt(level), err
}

// declareProduct adds the flags that dump and bench share. It returns the
// function that combines them with the shapes on the command line.
func declareProduct(flags *flag.FlagSet) func(words []string) ([]product, error) {
	config, _ := jitgemm.CurrentConfig() // no command acts while there is an error
	p := product{Case: oracle.Case{Alpha: 1, Data: oracle.Random}, types: allTypes()[0], threads: config.Threads}

	flags.Func("type", "element `types` (default f32):\n"+typeNames(), parsed(&p.types, parseTypes))
	flags.Func("isa", "ISA `level` (default: the one that info shows):\n"+kernel.LevelNames(), parsed(&p.machine, parseMachine))
	flags.Func("trans", "`letters` for op(A) and op(B), each N, T or C (default NN)", func(text string) (err error) {
		p.TransA, p.TransB, err = parseTransposes(text)
		return err
	})
	flags.Func("order", "storage `order`: row or col (default row)", parsed(&p.Order, parseOrder))
	flags.Func("lda", "`stride` of A, in elements (default: dense)", parsed(&p.LDA, parseCount))
	flags.Func("ldb", "`stride` of B, in elements (default: dense)", parsed(&p.LDB, parseCount))
	flags.Func("ldc", "`stride` of C, in elements (default: dense)", parsed(&p.LDC, parseCount))
	flags.Func("alpha", "`number` that scales op(A)·op(B) (default 1)", parsed(&p.Alpha, parseScalar))
	flags.Func("beta", "`number` that scales C (default 0)", parsed(&p.Beta, parseScalar))
	flags.Func("threads", "use at most `n` threads; 0 follows GOMAXPROCS (default: JITGEMM_THREADS, or else GOMAXPROCS)", parsed(&p.threads, parseCount))
	flags.BoolVar(&p.shared, "shared", false, "use the shared kernels, which a shape gets when it is first seen")
	flags.BoolVar(&p.reproducible, "reproducible", false, "use the order of summation that gives the same bits on every level")
	var steps []step
	flags.Func("epilogue", "`steps` to fuse, such as bias,relu:\n"+names(epilogueSteps), parsed(&steps, parseSteps))
	packed := flags.Bool("packed", false, "pack B beforehand, as weights for MulPacked")

	return func(words []string) ([]product, error) {
		sizes, err := parseSizes(words)
		switch {
		case err != nil:
			return nil, err
		case !p.types.Scaled && (p.Alpha != 1 || p.Beta != 0):
			return nil, usagef("-type %s takes no -alpha or -beta: only f32, f64, c64 and c128 do", p.types.Name)
		case !p.types.c.IsComplex() && (imag(p.Alpha) != 0 || imag(p.Beta) != 0):
			return nil, usagef("-type %s is real, so -alpha and -beta must be too", p.types.Name)
		}
		if err := p.fuse(steps, *packed); err != nil {
			return nil, err
		}
		if p.machine == nil {
			level, _ := chosenLevel()
			p.machine = hostAt(level)
		}
		products := make([]product, len(sizes))
		for i, s := range sizes {
			p.M, p.N, p.K = s[0], s[1], s[2]
			products[i] = p
		}
		return products, nil
	}
}
