package engine

import (
	"fmt"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Option changes one call or plan. The zero Option changes nothing.
type Option struct {
	kind    optionKind
	n       int
	machine *kernel.Machine
}

type optionKind uint8

const (
	threadsOption optionKind = iota + 1
	levelOption
	reproducibleOption
	machineOption
	sharedOption
)

// Threads limits the threads; 0 follows GOMAXPROCS.
func Threads(n int) Option { return Option{kind: threadsOption, n: n} }

// MaxLevel limits the ISA level.
func MaxLevel(l kernel.Level) Option { return Option{kind: levelOption, n: int(l)} }

// Reproducible asks for the order of summation that every level shares.
func Reproducible() Option { return Option{kind: reproducibleOption} }

// OnMachine is for tests: it replaces the host's description by m, whose level
// the host must be able to run.
func OnMachine(m *kernel.Machine) Option { return Option{kind: machineOption, machine: m} }

// SharedTier is for tests and benchmarks: it keeps to the kernels that a shape
// gets when it is first seen.
func SharedTier() Option { return Option{kind: sharedOption} }

// Request is a problem and the machine to run it on: the key of a schedule.
type Request struct {
	kernel.Problem
	Machine *kernel.Machine
	shared  bool
}

// Apply gives r the process-wide settings and then the options, and returns the
// limit on threads. The type parameter admits the root package's Option.
func Apply[O ~struct {
	kind    optionKind
	n       int
	machine *kernel.Machine
}](r *Request, options []O) (threads int, err error) {
	s := currentState()
	level, threads, err := s.MaxLevel, s.Threads, s.err
	for i := 0; i < len(options) && err == nil; i++ {
		switch o := Option(options[i]); o.kind {
		case threadsOption:
			threads, err = o.n, checkThreads(o.n)
		case levelOption:
			level, err = kernel.Level(o.n), checkLevel(kernel.Level(o.n))
		case reproducibleOption:
			r.Reproducible = true
		case machineOption:
			r.Machine = o.machine
		case sharedOption:
			r.shared = true
		}
	}
	if err == nil && r.Machine == nil {
		r.Machine = machineUpTo(level)
	}
	return threads, err
}

func checkThreads(n int) error {
	if n < 0 {
		return fmt.Errorf("jitgemm: Threads is %d, but must be positive, or 0 to follow GOMAXPROCS", n)
	}
	return nil
}

func checkLevel(l kernel.Level) error {
	if l >= kernel.NumLevels {
		return fmt.Errorf("jitgemm: MaxLevel is %v, but must be one of %s", l, kernel.LevelNames())
	}
	return nil
}
