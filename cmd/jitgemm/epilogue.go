package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// A step is a word in the list that -epilogue takes.
type step struct {
	name  string
	set   func(*oracle.Fusion)
	needs string // of the types
}

const (
	needsBytes = "A and B of 8-bit integers, as in u8s8"
	needsFloat = "a C other than int32, as in u8s8-f32 or u8s8-u8"
	needsWide  = "a C of more than 8 bits"
)

// epilogueSteps is in the order that the library applies them.
var epilogueSteps = []step{
	{"zeros", func(f *oracle.Fusion) { f.ZeroA, f.ZeroB = oracle.Full, oracle.Full }, needsBytes},
	{"zeroa", func(f *oracle.Fusion) { f.ZeroA = oracle.Full }, needsBytes},
	{"zerob", func(f *oracle.Fusion) { f.ZeroB = oracle.Full }, needsBytes},
	{"scales", func(f *oracle.Fusion) { f.ScaleA, f.ScaleB = oracle.Full, oracle.Full }, needsFloat},
	{"scalea", func(f *oracle.Fusion) { f.ScaleA = oracle.Full }, needsFloat},
	{"scaleb", func(f *oracle.Fusion) { f.ScaleB = oracle.Full }, needsFloat},
	{"bias", func(f *oracle.Fusion) { f.Bias = oracle.Full }, needsFloat},
	{"rowbias", func(f *oracle.Fusion) { f.RowBias = oracle.Full }, needsFloat},
	{"add", func(f *oracle.Fusion) { f.Add = oracle.Full }, needsWide},
	activation(jitgemm.ReLU), activation(jitgemm.Clamp), activation(jitgemm.GELU),
	activation(jitgemm.SiLU), activation(jitgemm.Sigmoid), activation(jitgemm.Tanh),
	{"multiply", func(f *oracle.Fusion) { f.Multiply = oracle.Full }, needsWide},
}

func activation(a jitgemm.Activation) step {
	return step{clean(a.String()), func(f *oracle.Fusion) { f.Activation = a }, needsFloat}
}

func (s step) String() string { return s.name }

// parseSteps reads a list such as bias,relu.
func parseSteps(text string) (list []step, err error) {
	for name := range strings.FieldsFuncSeq(clean(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",+;", r) }) {
		i := slices.IndexFunc(epilogueSteps, func(s step) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown step %q: the steps are %s", name, names(epilogueSteps))
		}
		list = append(list, epilogueSteps[i])
	}
	if list == nil {
		return nil, errors.New("it must list some steps, such as bias,relu")
	}
	return list, nil
}

// fuse gives p an epilogue if the flags or its types call for one.
func (p *product) fuse(list []step, packed bool) error {
	switch {
	case list == nil && !packed && p.types.plain():
		return nil
	case !p.types.fusable():
		return usagef("-type %s takes no -epilogue or -packed: they need sums in float32 or int32", p.types.Name)
	case p.Alpha != 1 || p.Beta != 0:
		return usagef("-epilogue and -packed take no -alpha or -beta: use the steps scalea and add")
	case packed && (p.Order != jitgemm.RowMajor || p.TransA != jitgemm.NoTrans):
		return usagef("-packed needs -order row, and an A that is not transposed")
	}
	p.fusion = &oracle.Fusion{Packed: packed}
	for _, s := range list {
		before := p.fusion.Activation
		s.set(p.fusion)
		if !p.types.fused.Takes(*p.fusion) {
			return usagef("-type %s does not take the step %v, which needs %s", p.types.Name, s, s.needs)
		}
		if before != jitgemm.NoActivation && before != p.fusion.Activation {
			return usagef("-epilogue has both %v and %v, but takes one activation", activation(before), s)
		}
	}
	return nil
}

// lowered asks the library for the kernel's steps that p's epilogue comes to. They
// depend on a size or a stride only if it is 0 or 1, so a miniature stands in for p.
func (p *product) lowered() (kernel.Epilogue, error) {
	small := *p
	for _, n := range []*int{&small.M, &small.N, &small.K, &small.LDA, &small.LDB, &small.LDC} {
		*n = min(*n, 2)
	}
	plan, err := small.trial().Plan(jitgemm.Option(engine.OnMachine(hostAt(kernel.Portable))), jitgemm.Option(engine.Intercept()))
	if err == nil {
		err = plan.Run() // packed weights meet their epilogue only now
	}
	if stopped, ok := errors.AsType[*engine.InterceptError](err); ok {
		return stopped.Request.Epilogue, nil
	}
	return kernel.Epilogue{}, err
}
