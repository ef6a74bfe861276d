package main

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

func TestParseShapes(t *testing.T) {
	got, err := parseShapes("# comment\n s:NT:1x2x3, D:tn:4X5×6 # another\n")
	want := []shape{{transB: true, m: 1, n: 2, k: 3}, {wide: true, transA: true, m: 4, n: 5, k: 6}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for text, cause := range map[string]string{
		"":                              "no shapes",
		"8x8x8":                         "type:transposes",
		"s:NN:0x1x1":                    "from 1",
		"s:NN:1x1x99999999999999999999": "from 1",
		"s:NN:100000x100000x1":          "at most",
	} {
		if _, err := parseShapes(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", text, err, cause)
		}
	}
	for _, list := range []string{"small", "skinny", "search", "large", "threads"} {
		if _, err := loadShapes(list); err != nil {
			t.Errorf("%s: %v", list, err)
		}
	}
}

func TestColdShapesDiffer(t *testing.T) {
	seen := map[shape]bool{}
	for _, s := range coldShapes() {
		seen[s] = true
	}
	if len(seen) != coldCount {
		t.Errorf("%d different shapes, want %d", len(seen), coldCount)
	}
}

func TestCheckSeesEveryElement(t *testing.T) {
	for name, apply := range variants {
		s := shape{m: 3, n: 4, k: 5}
		apply(&s)
		m := newMatrices[float32]([]shape{s})
		if got := uintptr(unsafe.Pointer(&m.b[0])) % cacheLine; got != uintptr(4*s.offset) {
			t.Errorf("%s: B starts %d bytes into a cache line", name, got)
		}
		c, err := m.plan(s, 1)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := admit(c, m, s); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if m.verify(s, func() error { return nil }) == nil {
			t.Errorf("%s: doing nothing passed", name)
		}
		_, _, l := s.layouts()
		for i := range s.m * s.n {
			spoil := func() error {
				_, err := c.run(1)
				m.c[i/s.n*l.stride+i%s.n] += 1.0 / 64
				return err
			}
			if m.verify(s, spoil) == nil {
				t.Errorf("%s: a wrong element %d passed", name, i)
			}
		}
	}
}

func TestRatioIsAgainstTheBestPeerRoundByRound(t *testing.T) {
	r := newResult("shape", []string{ourName, "slow", "fast"}, []speeds{{10, 20, 60}, {1, 1, 100}, {5, 40, 30}})
	want := map[string]float64{ourName: 20, "slow": 1, "fast": 30}
	if r.ratio != 2 || r.rival != "fast" || !maps.Equal(r.figures, want) {
		t.Errorf("got %+v, want a ratio of 2 against fast, and %v", r, want)
	}
}

func TestRaceCountsRepetitions(t *testing.T) {
	costing := func(each time.Duration) entrant {
		run := func(reps int) (time.Duration, error) { return time.Duration(reps) * each, nil }
		return entrant{contestant{flops: 1000, run: run}, each}
	}
	got, err := race{rounds: 2}.run(costing(10), costing(10*time.Millisecond))
	if want := []speeds{{100, 100}, {1e-4, 1e-4}}; err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestPeersAreRight(t *testing.T) {
	shapes, err := parseShapes("s:NN:5x7x9 s:NT:5x7x9 s:TN:5x7x9 s:TT:5x7x9 d:NN:5x7x9 d:NT:5x7x9 d:TN:5x7x9 d:TT:5x7x9")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range peer.Names {
		t.Run(name, func(t *testing.T) {
			lib, err := peer.Load(name, os.Getenv("JITGEMM_PEERS"), 1)
			if err != nil {
				t.Skip(err)
			}
			f := &field{threads: 1, peers: []*peer.Library{lib}}
			entries := 0
			for _, s := range shapes {
				o := newOperands(s)
				for _, contestants := range []lineup{(*field).prepared, (*field).oneCall} {
					all, err := contestants(f, o, s)
					if err != nil {
						t.Fatal(err)
					}
					for _, c := range all[1:] {
						entries++
						if _, err := admit(c, o, s); err != nil {
							t.Error(err)
						}
					}
				}
			}
			if entries == 0 {
				t.Error("it took no shape")
			}
		})
	}
}
