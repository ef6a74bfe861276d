package main

import (
	"math"
	"slices"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/tensor"
)

// layer is multi-head self-attention, with a residual connection.
type layer struct {
	heads, headSize int
	in, inBias      []float32 // width × 3·width: the queries, keys and values of every head
	out, outBias    []float32 // width × width
}

func (l *layer) width() int { return l.heads * l.headSize }

// forward takes and returns batch × tokens × width. The heads are never copied
// apart or together: each is a view of the columns that it has in a projection.
func (l *layer) forward(x []float32, batch, tokens int) ([]float32, error) {
	width, heads := l.width(), l.heads
	qkv, scores := make([]float32, 3*len(x)), make([]float32, batch*heads*tokens*tokens)
	mixed, y := make([]float32, len(x)), make([]float32, len(x))
	rows := func(data []float32, n int) tensor.View[float32] { return tensor.New(data, batch, tokens, n) }
	byHead := func(data []float32, n int) tensor.View[float32] {
		return tensor.New(data, batch, tokens, n, l.headSize).Permute(0, 2, 1, 3)
	}

	project := jitgemm.Epilogue[float32]{Bias: l.inBias}
	if err := tensor.MatMulFused(rows(x, width), tensor.New(l.in, width, 3*width), rows(qkv, 3*width), &project); err != nil {
		return nil, err
	}
	all := byHead(qkv, 3*heads)
	q, k, v := all.Slice(1, 0, heads), all.Slice(1, heads, 2*heads), all.Slice(1, 2*heads, 3*heads)

	weights := tensor.New(scores, batch, heads, tokens, tokens)
	scale := jitgemm.Epilogue[float32]{ScaleA: []float32{float32(1 / math.Sqrt(float64(l.headSize)))}}
	if err := tensor.MatMulFused(q, k.Permute(0, 1, 3, 2), weights, &scale); err != nil {
		return nil, err
	}
	for row := range slices.Chunk(scores, tokens) {
		softmax(row)
	}
	if err := tensor.MatMul(weights, v, byHead(mixed, heads)); err != nil {
		return nil, err
	}

	finish := jitgemm.Epilogue[float32]{Bias: l.outBias, Add: x}
	return y, tensor.MatMulFused(rows(mixed, width), tensor.New(l.out, width, width), rows(y, width), &finish)
}

func softmax(row []float32) {
	top, sum := slices.Max(row), float32(0)
	for i, x := range row {
		row[i] = float32(math.Exp(float64(x - top)))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}
