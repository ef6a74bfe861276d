package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// landmarks are row-major shapes that each lead to a different part of the
// engine. With the transposes given, they reach what the comments say.
var landmarks = []recipe{
	{m: 0, n: 5, k: 3},
	{m: 5, n: 0, k: 3},
	{m: 7, n: 19, k: 0}, // scale
	{m: 1, n: 1, k: 1},
	{m: 23, n: 23, k: 23},                 // direct
	{m: 5, n: 9, k: 250},                  // direct, with a loop over K
	{m: 1, n: 9, k: 131, flags: transB},   // dot
	{m: 150, n: 1, k: 99},                 // dot, on threads
	{m: 2, n: 1, k: 4133, flags: transB},  // dot, in chunks
	{m: 2, n: 211, k: 70},                 // streamed
	{m: 1, n: 35, k: 1031},                // streamed, in chunks
	{m: 1, n: 523, k: 43},                 // streamed, several steps in a call
	{m: 13, n: 210, k: 47, flags: transB}, // turned
	{m: 37, n: 83, k: 29},                 // blocked
	{m: 49, n: 17, k: 1027},               // blocked, in chunks
	{m: 1, n: 2, k: 8301, flags: transB},  // dot, with K split
	{m: 3, n: 5, k: 8197, flags: transA},  // K split
}

// widestEdge is the most columns that the edge seeds have: one more than four
// vectors of 16 lanes, which no tile exceeds.
const widestEdge = 65

// seeds returns, for each combination of types, the landmarks in every
// transpose, and small products with every length of edge. With -short, the
// first combination keeps each landmark and each edge of less than a vector, and
// the others share the landmarks and edges between them.
func seeds() []recipe {
	var all []recipe
	random := rand.New(rand.NewPCG(1, 1))
	upTo := func(n int) uint16 { return uint16(1 + random.IntN(n)) }
	for types := range uint8(len(oracle.All)) {
		add := func(r recipe) {
			r.types, r.style = types, uint32(len(all))
			all = append(all, r)
		}
		for i, r := range landmarks {
			if !testing.Short() {
				for r.flags = range uint8(transA | transB + 1) {
					add(r)
				}
			} else if types == 0 || (i+int(types))%2 == 0 {
				add(r)
			}
		}
		for n := range uint16(widestEdge) {
			if testing.Short() && int(n)%len(oracle.All) != int(types) && (types > 0 || n >= lanes) {
				continue
			}
			add(recipe{m: upTo(30), n: n + 1, k: upTo(20), flags: oneOf[uint8](random, 0, transA, transB, transA|transB)})
			add(recipe{m: upTo(3), n: upTo(3), k: 2*widestEdge + n, flags: transB}) // the edge of a dot product
		}
		add(recipe{m: 9, n: 21, k: 5, flags: noAlpha})
	}
	return all
}

// From the engine's order of summation: the longest chunks of K, and where K is split.
const (
	longestChunk    = 1024
	longestDotChunk = 4096
	splitDepth      = 8192
)

// lanes is the most elements of C in a vector, so there are that many widths of edge.
const lanes = 16

// features names the parts of the engine that a plan reaches.
func features(s jitgemm.Shape, c choice) []string {
	rows, cols := s.M, s.N
	if s.Order == jitgemm.ColMajor {
		rows, cols = cols, rows
	}
	dot, split := c.strategy == "dot", c.segments > 1
	reached := []string{c.strategy}
	for feature, ok := range map[string]bool{
		c.strategy + " in chunks":          !split && (s.K > longestDotChunk || !dot && s.K > longestChunk),
		c.strategy + " on threads":         !split && c.threads > 1,
		c.strategy + " with K split":       split && c.threads > 1,
		"K split":                          split && c.threads > 1,
		"K split in the outer form":        split && c.threads > 1 && !dot,
		"several blocks of rows":           c.strategy == "blocked" && c.blockRows < rows,
		"several blocks of columns":        c.strategy == "blocked" && c.blockCols < cols,
		"a block ahead":                    c.prefetch == "a block ahead",
		fmt.Sprint("edge of ", cols%lanes): !dot && c.strategy != "scale",
	} {
		if ok {
			reached = append(reached, feature)
		}
	}
	return reached
}

// If tuning moves a threshold, the seeds must follow it or test less than they seem to.
func TestSeedsReachEverything(t *testing.T) {
	// Each type must reach these. The rest take the same path for every type, or are closed to some.
	everyType := []string{"scale", "dot", "blocked", "blocked in chunks", "blocked on threads", "K split"}
	wanted := append([]string{
		"direct", "streamed", "dot in chunks", "streamed in chunks", "dot on threads", "streamed on threads",
		"dot with K split", "K split in the outer form", "several blocks of rows", "several blocks of columns", "a block ahead",
	}, everyType...)
	for width := range lanes {
		wanted = append(wanted, fmt.Sprint("edge of ", width))
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		reached := make(map[string]bool)
		for _, r := range seeds() {
			s := r.setup()
			trial := s.types.New(s.Case)
			for _, route := range s.routes(level) {
				if route.shared {
					continue
				}
				for _, feature := range features(s.Shape, choiceOf(t, route.prepare(t, trial))) {
					reached[feature], reached[s.types.Name+" "+feature] = true, true
				}
			}
		}
		for _, feature := range wanted {
			strategy, _, _ := strings.Cut(feature, " ")
			if strategyOn(level, strategy) != strategy || level == jitgemm.Portable && feature == "a block ahead" {
				continue
			}
			if !reached[feature] {
				t.Errorf("no seed reaches %q", feature)
			}
			for _, types := range oracle.All {
				needed := slices.Contains(everyType, feature) || types.Name == "f32" || types.Name == "f64"
				if needed && !testing.Short() && !reached[types.Name+" "+feature] {
					t.Errorf("no %s seed reaches %q", types.Name, feature)
				}
			}
		}
	})
}
