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
	interceptOption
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

// Intercept is for the tool: Prepare and Packed.Run do nothing but return their
// request, in an *InterceptError.
func Intercept() Option { return Option{kind: interceptOption} }

// Request is a problem and the machine to run it on: the key of a schedule.
type Request struct {
	kernel.Problem
	Machine   *kernel.Machine
	intercept bool
}

// AnyOption admits the root package's Option.
type AnyOption interface {
	~struct {
		kind    optionKind
		n       int
		machine *kernel.Machine
	}
}

// Settings is the outcome of the process-wide settings and a call's options.
type Settings struct {
	Machine              *kernel.Machine
	Threads              int
	Reproducible, Shared bool
	intercept            bool
}

// Resolve applies the options to the process-wide settings.
func Resolve[O AnyOption](options []O) (s Settings, err error) {
	err = resolve(&s, currentState(), options)
	return s, err
}

func resolve[O AnyOption](s *Settings, state *state, options []O) error {
	level := state.MaxLevel
	s.Threads = state.Threads
	for i := range options {
		switch o := Option(options[i]); o.kind {
		case threadsOption:
			if s.Threads = o.n; o.n < 0 {
				return checkThreads(o.n)
			}
		case levelOption:
			if level = kernel.Level(o.n); level >= kernel.NumLevels {
				return checkLevel(level)
			}
		case reproducibleOption:
			s.Reproducible = true
		case machineOption:
			s.Machine = o.machine
		case sharedOption:
			s.Shared = true
		case interceptOption:
			s.intercept = true
		}
	}
	if s.Machine == nil && state.err == nil {
		if s.Machine = machines[level].Load(); s.Machine == nil { // machineUpTo, without the call
			s.Machine = detectMachine(level)
		}
	}
	return state.err
}

// Apply resolves the options into r, and returns the limit on threads.
func Apply[O AnyOption](r *Request, options []O) (threads int, err error) {
	s, err := Resolve(options)
	r.Machine, r.Reproducible, r.Shared, r.intercept = s.Machine, s.Reproducible, s.Shared, s.intercept
	return s.Threads, err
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
