package fuzz

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/jitgemm/jitgemm/jitblas"
)

// allBLAS is everything that gonum asks of an implementation. Its methods are
// called by reflection, so that none can be left out.
type allBLAS interface {
	blas.Float32
	blas.Float64
	blas.Complex64
	blas.Complex128
}

var (
	ours   = reflect.ValueOf(allBLAS(jitblas.Implementation{}))
	theirs = reflect.ValueOf(allBLAS(gonum.Implementation{}))
	mended = reflect.ValueOf(allBLAS(mendedGonum{}))
)

var methods = slices.Collect(reflect.TypeFor[allBLAS]().Methods())

// A role is what a method's parameter is for, which follows from the types.
type role uint8

const (
	flagRole role = iota
	sizeRole
	scalarRole
	sliceRole
	stepRole     // the int after a slice: an increment or a leading dimension
	rotationRole // the parameters of rotm
)

func rolesOf(method reflect.Method) (roles []role) {
	for in := range method.Type.Ins() {
		r := scalarRole
		switch in.Kind() {
		case reflect.Uint8:
			r = flagRole
		case reflect.Slice:
			r = sliceRole
		case reflect.Struct:
			r = rotationRole
		case reflect.Int:
			r = sizeRole
			if len(roles) > 0 && roles[len(roles)-1] == sliceRole {
				r = stepRole
			}
		}
		roles = append(roles, r)
	}
	return roles
}

// isLevel1 reports whether a method has no matrix: all others take a flag or two sizes.
func isLevel1(roles []role) bool {
	return !slices.Contains(roles, flagRole) && roles[1] != sizeRole
}

var flagValues = map[reflect.Type][]byte{
	reflect.TypeFor[blas.Transpose](): {byte(blas.NoTrans), byte(blas.Trans), byte(blas.ConjTrans)},
	reflect.TypeFor[blas.Uplo]():      {byte(blas.Lower), byte(blas.Upper)},
	reflect.TypeFor[blas.Side]():      {byte(blas.Left), byte(blas.Right)},
	reflect.TypeFor[blas.Diag]():      {byte(blas.NonUnit), byte(blas.Unit)},
}

// A methodCall is a method with its arguments.
type methodCall struct {
	name  string
	roles []role
	args  []reflect.Value
	// line has, for each slice, how many elements exist at each step.
	line map[int]int
}

func (c *methodCall) String() string {
	words := make([]string, len(c.args))
	for i, arg := range c.args {
		switch c.roles[i] {
		case flagRole:
			words[i] = fmt.Sprintf("%q", byte(arg.Uint()))
		case sliceRole:
			words[i] = fmt.Sprintf("[%d]@%#x", arg.Len(), arg.Pointer())
		default:
			words[i] = fmt.Sprint(arg)
		}
	}
	return c.name + "(" + strings.Join(words, ", ") + ")"
}

// having returns the positions of the parameters with a role.
func (c *methodCall) having(r role) (positions []int) {
	for i := range c.roles {
		if c.roles[i] == r {
			positions = append(positions, i)
		}
	}
	return positions
}

func (c *methodCall) solves() bool {
	return strings.HasSuffix(c.name, "sv") || strings.HasSuffix(c.name, "sm")
}

// on calls a method of impl with c's arguments, and returns its results or what it panics with.
func (c *methodCall) on(impl reflect.Value, name string) (results []reflect.Value, cause any) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { cause = recover() }()
	return impl.MethodByName(name).Call(c.args), nil
}

// newMethodCall draws flags and scalars. It leaves the slices and their steps to fit.
func newMethodCall(method reflect.Method, sizes []int, random *rand.Rand) *methodCall {
	c := &methodCall{name: method.Name, roles: rolesOf(method), line: map[int]int{}}
	for i, r := range c.roles {
		arg := reflect.New(method.Type.In(i)).Elem()
		switch r {
		case flagRole:
			arg.SetUint(uint64(pick(flagValues[arg.Type()], uint8(random.Uint32()))))
		case sizeRole:
			arg.SetInt(int64(sizes[0]))
			sizes = sizes[1:]
		case scalarRole:
			setNumber(arg, exactScalars[random.IntN(len(exactScalars))])
		case rotationRole:
			arg.FieldByName("Flag").SetInt(int64(random.IntN(4) - 2))
			for _, h := range arg.FieldByName("H").Seq2() {
				h.SetFloat(float64(random.IntN(7) - 3))
			}
		}
		c.args = append(c.args, arg)
	}
	return c
}

// fit chooses the steps, and makes the slices as short as they can be. Rather
// than restate each method's rules, it searches for the least that gonum takes.
func (c *methodCall) fit(random *rand.Rand) {
	order := 1 // more than any size, or the width of any band
	for _, i := range c.having(sizeRole) {
		order += int(c.args[i].Int())
	}
	room := order * (order + maxPadding)
	if isLevel1(c.roles) {
		order, room = 1, order*slices.Max(increments[:])
	}
	for _, i := range c.having(sliceRole) {
		c.args[i].Set(reflect.MakeSlice(c.args[i].Type(), room, room))
	}
	for _, i := range c.having(stepRole) {
		c.args[i].SetInt(int64(order))
	}
	// Zero scalars let most methods return as soon as they have checked.
	probe := &methodCall{args: slices.Clone(c.args)}
	for _, i := range c.having(scalarRole) {
		probe.args[i] = reflect.Zero(c.args[i].Type())
	}
	takes := func() bool {
		_, cause := probe.on(theirs, c.name)
		return cause == nil
	}
	dense := random.IntN(2) == 0 // the commonest call has paths of its own
	for _, i := range c.having(stepRole) {
		try := func(step int) bool { c.args[i].SetInt(int64(step)); return takes() }
		c.line[i-1] = 1
		step := increments[random.IntN(len(increments))]
		if !try(-1) {
			c.line[i-1] = sort.Search(order, try)
			step = c.line[i-1] + random.IntN(2)*random.IntN(maxPadding)
		}
		if dense {
			step = c.line[i-1]
		}
		c.args[i].SetInt(int64(step))
	}
	for _, i := range c.having(sliceRole) {
		c.args[i].SetLen(sort.Search(room, func(n int) bool { c.args[i].SetLen(n); return takes() }))
	}
}

// spoil makes an argument one that gonum refuses, unless a size of 0 excuses it.
func (c *methodCall) spoil(i int, random *rand.Rand) {
	switch arg := c.args[i]; c.roles[i] {
	case flagRole:
		arg.SetUint(uint64(pick([]byte{0, byte(blas.All), 'n'}, uint8(random.Uint32()))))
	case sizeRole:
		arg.SetInt(-1)
	case sliceRole:
		arg.SetLen(max(arg.Len()-1, 0))
	case stepRole:
		arg.SetInt(int64(c.line[i-1] - 1))
	case rotationRole:
		arg.FieldByName("Flag").SetInt(2)
	}
}

func setNumber(v reflect.Value, z complex128) {
	if v.CanComplex() {
		v.SetComplex(z)
	} else {
		v.SetFloat(real(z))
	}
}

func number(v reflect.Value) complex128 {
	if v.CanComplex() {
		return v.Complex()
	}
	return complex(v.Float(), 0)
}
