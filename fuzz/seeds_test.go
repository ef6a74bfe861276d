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
	{M: 0, N: 5, K: 3},
	{M: 5, N: 0, K: 3},
	{M: 7, N: 19, K: 0}, // scale
	{M: 1, N: 1, K: 1},
	{M: 23, N: 23, K: 23},            // direct
	{M: 5, N: 9, K: 250},             // direct, with a loop over K
	{M: 1, N: 9, K: 131, TransB: 1},  // dot
	{M: 150, N: 1, K: 99},            // dot, on threads
	{M: 2, N: 1, K: 4133, TransB: 1}, // dot, in chunks
	{M: 2, N: 211, K: 70},            // streamed
	{M: 1, N: 35, K: 1031},           // streamed, in chunks
	{M: 37, N: 83, K: 29},            // blocked
	{M: 33, N: 17, K: 1027},          // blocked, in chunks
	{M: 1, N: 2, K: 8301, TransB: 1}, // dot, with K split
	{M: 3, N: 5, K: 8197, TransA: 1}, // K split
}

// widestEdge is the most columns that the edge seeds have: one more than four
// vectors of 16 lanes, which no tile exceeds.
const widestEdge = 65

// seeds returns, for each combination of types, the landmarks in every
// transpose, and small products with every length of edge. With -short, each
// landmark comes once, and the combinations share the edges between them, except
// that the first keeps all those of less than a vector.
func seeds() []recipe {
	var all []recipe
	random := rand.New(rand.NewPCG(1, 1))
	for types := range uint8(len(oracle.All)) {
		add := func(r recipe) {
			r.Types = types
			all = append(all, vary(r, random))
		}
		for _, r := range landmarks {
			add(r)
			for flip := uint8(1); flip < 4 && !testing.Short(); flip++ {
				other := r
				other.TransA, other.TransB = r.TransA^flip&1, r.TransB^flip>>1
				add(other)
			}
		}
		draw := func(n int) uint16 { return uint16(1 + random.IntN(n)) }
		for n := range uint16(widestEdge) {
			if testing.Short() && int(n)%len(oracle.All) != int(types) && (types > 0 || n >= lanes) {
				continue
			}
			add(recipe{M: draw(30), N: n + 1, K: draw(20), TransA: uint8(draw(2) - 1), TransB: uint8(draw(2) - 1)})
			add(recipe{M: draw(3), N: draw(3), K: 2*widestEdge + n, TransB: 1}) // the edge of a dot product
		}
		add(recipe{M: 9, N: 21, K: 5, Alpha: 1}) // scalars[1] is 0
	}
	return all
}

// vary draws what a row-major recipe leaves open, without changing its strategy.
func vary(r recipe, random *rand.Rand) recipe {
	draw := func(n int) uint8 { return uint8(random.IntN(n)) }
	r.TransA, r.TransB = r.TransA<<draw(2), r.TransB<<draw(2) // Trans or ConjTrans
	if r.Order = draw(2); r.Order == 1 {
		r.M, r.N, r.TransA, r.TransB = r.N, r.M, r.TransB, r.TransA
	}
	for i := range r.Pad {
		r.Pad[i], r.Offset[i] = draw(2)*draw(maxPadding), draw(oracle.Margin)
	}
	if r.Alpha == 0 {
		r.Alpha = [...]uint8{0, 0, 2, 3, 4, 6}[draw(6)] // no real part is 0
	}
	r.Beta = [...]uint8{0, 0, 1, 1, 2, 3, 4, 5, 6}[draw(9)]
	// Only random data shows a change in the order of summation, so half is random.
	r.Data = [...]uint8{draw(oracle.NumData), uint8(oracle.Random), draw(oracle.NumData)}[draw(3)]
	r.Threads, r.Seed = draw(6), draw(256)
	if !testing.Short() {
		r.Caches = draw(4) / 3
	}
	return r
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
		"dot with K split", "K split in the outer form", "several blocks of rows", "several blocks of columns",
	}, everyType...)
	for width := range lanes {
		wanted = append(wanted, fmt.Sprint("edge of ", width))
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		reached := make(map[string]bool)
		for _, r := range seeds() {
			product := r.product()
			trial := r.types().New(product)
			for _, route := range r.routes(level) {
				if route.shared {
					continue
				}
				for _, feature := range features(product.Shape, choiceOf(t, route.prepare(t, trial))) {
					reached[feature], reached[r.types().Name+" "+feature] = true, true
				}
			}
		}
		for _, feature := range wanted {
			if strategy, _, _ := strings.Cut(feature, " "); strategyOn(level, strategy) != strategy {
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
