package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"
)

// A job is a call of a routine on dense operands of order n.
type job struct {
	routine
	elem   string // s, d, c or z
	side   blas.Side
	uplo   blas.Uplo
	trans  blas.Transpose
	n, inc int
}

// label names the call, apart from its size.
func (j job) label() string {
	letters := map[rune]rune{'s': rune(j.side), 'u': rune(j.uplo), 't': rune(j.trans)}
	return strings.TrimSpace(j.method(j.elem) + " " + strings.Map(func(r rune) rune { return letters[r] }, j.flags))
}

func (j job) String() string { return fmt.Sprintf("%s, n = %d", j.label(), j.n) }

func (j job) flops() float64 {
	flops := 2 * j.share * math.Pow(float64(j.n), float64(j.level))
	if j.elem == "c" || j.elem == "z" {
		return 4 * flops
	}
	return flops
}

// A jobChoice holds the flags that select jobs.
type jobChoice struct {
	routines, types, sides, uplos, transposes []string
	sizes                                     []int
	inc                                       int
}

// declare declares the flags, with c's fields as the defaults where they are set.
func (c *jobChoice) declare(flags *flag.FlagSet, validRoutines []string) {
	c.types, c.sides, c.uplos, c.inc = []string{"s", "d", "c", "z"}, []string{"L"}, []string{"L"}, 1
	choicesVar(flags, &c.routines, "routines", "the routines", validRoutines)
	choicesVar(flags, &c.types, "types", "the element types", c.types)
	choicesVar(flags, &c.sides, "side", "left or right", []string{"L", "R"})
	choicesVar(flags, &c.uplos, "uplo", "the lower or upper triangle", []string{"L", "U"})
	choicesVar(flags, &c.transposes, "trans", "whether A is transposed", []string{"N", "T"})
	sizesVar(flags, &c.sizes)
}

// maxOrder keeps the operands within memory, and their sums exact in float32.
const maxOrder = 4096

// sizesVar declares the flag for the orders of the matrices, whose default is *sizes.
func sizesVar(flags *flag.FlagSet, sizes *[]int) {
	flags.Func("n", fmt.Sprintf("a `list` of sizes (default %v)", *sizes), func(text string) error {
		*sizes = nil
		for _, word := range splitList(text) {
			n, err := parseCount(word)
			if err != nil || n > maxOrder {
				return fmt.Errorf("%q is not a whole number from 1 to %d", word, maxOrder)
			}
			*sizes = append(*sizes, n)
		}
		if *sizes == nil {
			return errors.New("want at least one size")
		}
		return nil
	})
}

// jobs returns the chosen calls, with their sizes still to be set.
func (c *jobChoice) jobs() ([]job, error) {
	var jobs []job
	for _, r := range routines {
		for _, elem := range c.types {
			if slices.Contains(c.routines, r.name) && strings.Contains(r.types, elem) {
				jobs = append(jobs, c.variants(r, elem)...)
			}
		}
	}
	if jobs == nil {
		return nil, fmt.Errorf("none of the routines %v exists with the chosen flags for the types %v", c.routines, c.types)
	}
	return jobs, nil
}

// variants returns a job for each choice of the flags that r takes.
func (c *jobChoice) variants(r routine, elem string) (jobs []job) {
	chosen := func(flag string, values []string) []string {
		if strings.Contains(r.flags, flag) {
			return values
		}
		return []string{"-"}
	}
	for _, side := range chosen("s", c.sides) {
		for _, uplo := range chosen("u", c.uplos) {
			for _, trans := range chosen("t", c.transposes) {
				if trans == "T" && strings.HasPrefix(r.name, "her") {
					trans = "C"
				}
				jobs = append(jobs, job{r, elem, blas.Side(side[0]), blas.Uplo(uplo[0]), blas.Transpose(trans[0]), 0, c.inc})
			}
		}
	}
	return jobs
}
