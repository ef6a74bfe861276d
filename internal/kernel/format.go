package kernel

import (
	"fmt"
	"strings"
)

// typeNames names a product's types: one name if they agree.
func typeNames(a, b, c Type) string {
	if a == b && b == c {
		return a.String()
	}
	return a.String() + "×" + b.String() + "→" + c.String()
}

// letter is BLAS's for how a matrix is transposed, or P for a packed one.
func (m Matrix) letter() string {
	switch {
	case m.Conj && m.Layout == ByColumn:
		return "C"
	case m.Conj:
		return "R"
	}
	return [...]string{ByRow: "N", ByColumn: "T", Panels: "P"}[m.Layout]
}

// String gives the types, M×N×K and the transposes.
func (p *Problem) String() string {
	return fmt.Sprintf("%s %d×%d×%d %s%s", typeNames(p.A.Type, p.B.Type, p.C), p.M, p.N, p.K, p.A.letter(), p.B.letter())
}

// String names a kernel, for logs, listings and profilers.
func (s *Spec) String() string {
	words := []string{s.Level.String(), s.Form.String()}
	if s.Form == Copy {
		words = append(words, s.A.Type.String()+"→"+s.C.Type.String(), s.A.letter()+"→"+s.C.letter())
	} else {
		words = append(words, typeNames(s.A.Type, s.B.Type, s.C.Type), s.A.letter()+s.B.letter())
	}

	if first := s.Tiles[0]; first.Cols.Count == Dynamic {
		words = append(words, fmt.Sprintf("tiles of %d×%d", first.Rows[0].Size, first.Cols.Size))
	} else {
		var rows, cols int
		for _, strip := range s.Tiles {
			rows = max(rows, strip.Rows[0].length()+strip.Rows[1].length())
			cols += strip.Cols.length()
		}
		words = append(words, fmt.Sprintf("%d×%d", rows, cols))
	}
	if s.Form == Copy {
		return strings.Join(words, " ")
	}

	add := func(wanted bool, word string) {
		if wanted {
			words = append(words, word)
		}
	}
	for i, trait := range [...]string{"lower", "upper", "unit", "solve", "symmetric", "hermitian"} {
		add(s.Triangle.Has(1<<i), trait)
	}
	add(s.K != Dynamic, fmt.Sprintf("K=%d", s.K))
	add(s.Tail > 0, fmt.Sprintf("tail=%d", s.Tail))
	add(s.Alpha != One, "alpha="+s.Alpha.String())
	add(s.Beta != Zero, "beta="+s.Beta.String())
	add(s.Fills(), "packing")
	add(s.Spreads(), "spread")
	add(s.Carry, "carried")
	add(s.Sums, "joined")
	add(s.Epilogue.Len() > 0, "epilogue")
	add(s.Batch == Strided, "strided")
	add(s.Batch == Reduce, "reduce")
	return strings.Join(words, " ")
}

func (r Run) length() int { return int(r.Count) * int(r.Size) }
