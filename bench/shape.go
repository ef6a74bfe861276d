package main

import (
	"embed"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

//go:embed shapes/*.txt
var lists embed.FS

const shapeSyntax = "type:transposes:MxNxK, such as s:NT:32x32x64 (s is float32, d is float64)"

// maxElements bounds each matrix, so that a slip of the finger doesn't exhaust memory.
const maxElements = 1 << 28

var shapePattern = regexp.MustCompile(`^([SD]):([NT])([NT]):(\d+)X(\d+)X(\d+)$`)

// shape is a row-major product with alpha = 1.
type shape struct {
	wide           bool // float64, not float32
	transA, transB bool
	m, n, k        int

	// The rest is for races without peers.
	stride int     // of every matrix; 0 is dense
	beta   float64 // 0 or 1
	offset int     // in elements, from a 64-byte boundary to each matrix
}

func (s shape) String() string {
	letter := func(set bool, no, yes string) string {
		if set {
			return yes
		}
		return no
	}
	return fmt.Sprintf("%s:%s%s:%dx%dx%d", letter(s.wide, "s", "d"),
		letter(s.transA, "N", "T"), letter(s.transB, "N", "T"), s.m, s.n, s.k)
}

func (s shape) flops() float64 { return 2 * float64(s.m) * float64(s.n) * float64(s.k) }

// square returns s with every size set to n.
func (s shape) square(n int) shape {
	s.m, s.n, s.k = n, n, n
	return s
}

// layout is a matrix as it lies in memory.
type layout struct{ rows, cols, stride int }

func (l layout) len() int { return l.rows * l.stride }

func (s shape) layouts() (a, b, c layout) {
	stored := func(rows, cols int, trans bool) layout {
		if trans {
			rows, cols = cols, rows
		}
		return layout{rows, cols, max(cols, s.stride)}
	}
	return stored(s.m, s.k, s.transA), stored(s.k, s.n, s.transB), stored(s.m, s.n, false)
}

func (s shape) forJitgemm() jitgemm.Shape {
	js := jitgemm.Shape{M: s.m, N: s.n, K: s.k, LDA: s.stride, LDB: s.stride, LDC: s.stride}
	if s.transA {
		js.TransA = jitgemm.Trans
	}
	if s.transB {
		js.TransB = jitgemm.Trans
	}
	return js
}

func (s shape) forPeer() peer.Product {
	a, b, c := s.layouts()
	return peer.Product{
		Wide: s.wide, TransA: s.transA, TransB: s.transB,
		M: s.m, N: s.n, K: s.k, LDA: a.stride, LDB: b.stride, LDC: c.stride,
	}
}

func loadShapes(list string) ([]shape, error) {
	text, err := lists.ReadFile("shapes/" + list + ".txt")
	if err != nil {
		return nil, err
	}
	return parseShapes(string(text))
}

// parseShapes reads shapes separated by spaces, commas or lines. # starts a comment.
func parseShapes(text string) ([]shape, error) {
	var shapes []shape
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		for _, word := range splitList(line) {
			s, err := parseShape(word)
			if err != nil {
				return nil, fmt.Errorf("shape %q: %w", word, err)
			}
			shapes = append(shapes, s)
		}
	}
	if len(shapes) == 0 {
		return nil, errors.New("no shapes: want " + shapeSyntax)
	}
	return shapes, nil
}

func parseShape(word string) (shape, error) {
	field := shapePattern.FindStringSubmatch(strings.ReplaceAll(strings.ToUpper(word), "×", "X"))
	if field == nil {
		return shape{}, errors.New("want " + shapeSyntax)
	}
	s := shape{wide: field[1] == "D", transA: field[2] == "T", transB: field[3] == "T"}
	for i, size := range []*int{&s.m, &s.n, &s.k} {
		n, err := strconv.Atoi(field[4+i])
		if err != nil || n < 1 || n > maxElements {
			return shape{}, fmt.Errorf("each size must be from 1 to %d", maxElements)
		}
		*size = n
	}
	if max(s.m*s.n, s.m*s.k, s.k*s.n) > maxElements {
		return shape{}, fmt.Errorf("a matrix may have at most %d elements", maxElements)
	}
	return s, nil
}
