package jitblas

import (
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// square is a square matrix of which one triangle is stored.
type square struct {
	engine.View
	kernel.Triangle
}

func (s square) transposed() square {
	s.View, s.Triangle = s.T(), s.Transposed()
	return s
}

// from returns the square that is left without the first i rows and columns.
func (s square) from(i int) square { return square{s.From(i, i), s.Triangle} }

// part is n rows or columns from the first.
type part struct {
	first, n int
}

// halves cuts a square of size n in two, and returns the rows and the columns of
// the stored block that lies off the diagonal.
func (s square) halves(n int) (rows, cols part) {
	half := halve(n)
	if s.Has(kernel.Lower) {
		return part{half, n - half}, part{0, half}
	}
	return part{0, half}, part{half, n - half}
}

// halve returns about half of n, in whole vectors.
func halve(n int) int { return (n/2 + splitUnit - 1) / splitUnit * splitUnit }
