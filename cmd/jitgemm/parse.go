package main

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jitgemm/jitgemm"
)

// size is M, N and K.
type size [3]int

func (s size) String() string { return fmt.Sprintf("%d×%d×%d", s[0], s[1], s[2]) }

var (
	separator     = regexp.MustCompile(`\s*([x×*,])\s*`)
	spacedSign    = regexp.MustCompile(`\s*([-+])\s*`)
	spacedUnit    = regexp.MustCompile(`\s*(\pL+)\s*`)
	negativeShape = regexp.MustCompile(`^-\d+([xX×*,]-?\d+){2}$`)
)

// parseSizes reads shapes such as 64x64x64. The shell may have cut one into
// several words, so only a space with no separator beside it ends a shape.
func parseSizes(words []string) ([]size, error) {
	var sizes []size
	for text := range strings.FieldsSeq(separator.ReplaceAllString(clean(strings.Join(words, " ")), "$1")) {
		numbers := separator.Split(text, -1)
		var s size
		if len(numbers) != len(s) {
			return nil, usagef("the shape %q must be three sizes, MxNxK, such as 64x64x64", text)
		}
		for i, number := range numbers {
			var err error
			if s[i], err = parseCount(number); err != nil {
				return nil, usagef("in the shape %q, %c is %q: %w", text, "MNK"[i], number, err)
			}
		}
		sizes = append(sizes, s)
	}
	if sizes == nil {
		return nil, usagef("no shape: give one as MxNxK, such as 64x64x64")
	}
	return sizes, nil
}

// parseCount reads a decimal number that is not negative.
func parseCount(text string) (int, error) {
	switch n, err := strconv.Atoi(strings.TrimSpace(text)); {
	case n < 0:
		return 0, errors.New("it must not be negative")
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("it is too large, and must be at most %d", math.MaxInt)
	case err != nil:
		return 0, errors.New("it must be a whole number")
	default:
		return n, nil
	}
}

// parseTransposes reads BLAS's letters for op(A) and op(B).
func parseTransposes(text string) (a, b jitgemm.Transpose, err error) {
	const letters = "ntc" // in the order of the constants
	text = strings.NewReplacer(" ", "", ",", "").Replace(clean(text))
	if len(text) != 2 || strings.Trim(text, letters) != "" {
		return 0, 0, errors.New("it must be a letter for A and one for B, each N, T or C, such as NT")
	}
	return jitgemm.Transpose(strings.IndexByte(letters, text[0])), jitgemm.Transpose(strings.IndexByte(letters, text[1])), nil
}

func parseOrder(text string) (jitgemm.Order, error) {
	switch strings.TrimRight(strings.TrimSuffix(clean(text), "major"), "-_ ") {
	case "row":
		return jitgemm.RowMajor, nil
	case "col", "column":
		return jitgemm.ColMajor, nil
	}
	return 0, errors.New("it must be row or col")
}

// maxScalar leaves float32 room for any sum times alpha. Past an overflow, the
// result would depend on the order of operations, and could not be checked.
const maxScalar = 1e20

func parseScalar(text string) (complex128, error) {
	z, err := strconv.ParseComplex(spacedSign.ReplaceAllString(clean(text), "$1"), 128)
	if err != nil || !(cmplx.Abs(z) <= maxScalar) {
		return 0, fmt.Errorf("it must be a number such as 0.5 or 1+2i, of a size up to %g", maxScalar)
	}
	return z, nil
}

func parseTime(text string) (time.Duration, error) {
	d, err := time.ParseDuration(spacedUnit.ReplaceAllString(clean(text), "$1"))
	if err != nil || d <= 0 {
		return 0, errors.New("it must be a positive time with a unit, such as 200ms or 2s")
	}
	return d, nil
}
