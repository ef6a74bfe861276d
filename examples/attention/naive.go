package main

import (
	"math"
	"slices"
)

// naive is forward in plain loops and float64.
func (l *layer) naive(x []float32, tokens int) (y []float64) {
	width := l.width()
	for sequence := range slices.Chunk(x, tokens*width) {
		var qkv [][]float64
		for token := range slices.Chunk(sequence, width) {
			qkv = append(qkv, affine(token, l.in, l.inBias))
		}
		for i, own := range qkv {
			mixed := make([]float64, width)
			for first := 0; first < width; first += l.headSize {
				l.attend(mixed, own, qkv, first)
			}
			for j, sum := range affine(mixed, l.out, l.outBias) {
				y = append(y, sum+float64(sequence[i*width+j]))
			}
		}
	}
	return y
}

// attend fills in one token's columns of one head, which start at first.
func (l *layer) attend(mixed, own []float64, qkv [][]float64, first int) {
	width, last, total := l.width(), first+l.headSize, 0.0
	for _, other := range qkv {
		score := 0.0
		for d := first; d < last; d++ {
			score += own[d] * other[width+d]
		}
		weight := math.Exp(score / math.Sqrt(float64(l.headSize)))
		total += weight
		for d := first; d < last; d++ {
			mixed[d] += weight * other[2*width+d]
		}
	}
	for d := first; d < last; d++ {
		mixed[d] /= total
	}
}

// affine returns x·w + bias.
func affine[T float32 | float64](x []T, w, bias []float32) []float64 {
	y := make([]float64, len(bias))
	for j := range y {
		y[j] = float64(bias[j])
		for k := range x {
			y[j] += float64(x[k]) * float64(w[k*len(y)+j])
		}
	}
	return y
}
