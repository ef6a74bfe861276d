package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jitgemm/jitgemm"
)

// Stochastic gradient descent takes this many images a step, at a rate that falls evenly to 0.
const (
	stepImages = 64
	firstRate  = 0.25
)

// A layer turns K inputs into N outputs.
type layer struct {
	shape         jitgemm.Shape
	weights, bias []float32
}

type network struct {
	first, second layer
}

func newLayer(inputs, outputs int, random *rand.Rand) layer {
	l := layer{jitgemm.Shape{K: inputs, N: outputs}, make([]float32, inputs*outputs), make([]float32, outputs)}
	for i := range l.weights {
		l.weights[i] = float32(random.NormFloat64() / math.Sqrt(float64(inputs)))
	}
	return l
}

func (l *layer) forward(x, y []float32, activation jitgemm.Activation) error {
	shape := jitgemm.Shape{M: stepImages, N: l.shape.N, K: l.shape.K}
	return jitgemm.MulFused(shape, x, l.weights, y, &jitgemm.Epilogue[float32]{Bias: l.bias, Activation: activation})
}

// backward finds the gradient of the input x, which came from a ReLU, from that of the output.
func (l *layer) backward(x, dx, dy []float32) error {
	for i, v := range x {
		if dx[i] = 0; v > 0 {
			dx[i] = 1
		}
	}
	shape := jitgemm.Shape{M: stepImages, N: l.shape.K, K: l.shape.N, TransB: jitgemm.Trans}
	return jitgemm.MulFused(shape, dy, l.weights, dx, &jitgemm.Epilogue[float32]{Multiply: dx})
}

// descend moves the layer against its gradient.
func (l *layer) descend(x, dy []float32, rate float32) error {
	for row := range slices.Chunk(dy, l.shape.N) {
		for j, d := range row {
			l.bias[j] -= rate * d
		}
	}
	shape := jitgemm.Shape{M: l.shape.K, N: l.shape.N, K: stepImages, TransA: jitgemm.Trans}
	return jitgemm.Gemm(shape, -rate, x, dy, 1, l.weights)
}

// crossEntropy returns the loss of one image's scores, and replaces them by its gradient.
func crossEntropy(scores []float32, label byte) float64 {
	top, sum := slices.Max(scores), float32(0)
	for j, s := range scores {
		scores[j] = float32(math.Exp(float64(s - top)))
		sum += scores[j]
	}
	for j := range scores {
		scores[j] /= sum
	}
	loss := -math.Log(float64(scores[label]))
	scores[label]--
	return loss
}

func train(data dataset, epochs int, progress io.Writer) (*network, error) {
	random := rand.New(rand.NewPCG(1, 2))
	net := &network{newLayer(pixels, hidden, random), newLayer(hidden, classes, random)}
	x, y := make([]float32, stepImages*pixels), make([]float32, stepImages*classes)
	h, dh := make([]float32, stepImages*hidden), make([]float32, stepImages*hidden)
	steps := len(data.labels) / stepImages
	for epoch := range epochs {
		order, loss := random.Perm(len(data.labels)), 0.0
		for step := range steps {
			chosen := order[step*stepImages:][:stepImages]
			for i, image := range chosen {
				copy(x[i*pixels:], data.images[image*pixels:][:pixels])
			}
			if err := errors.Join(net.first.forward(x, h, jitgemm.ReLU), net.second.forward(h, y, jitgemm.NoActivation)); err != nil {
				return nil, err
			}
			for i, image := range chosen {
				loss += crossEntropy(y[i*classes:][:classes], data.labels[image])
			}
			rate := firstRate * (1 - float32(epoch*steps+step)/float32(epochs*steps)) / stepImages
			if err := errors.Join(net.second.backward(h, dh, y), net.second.descend(h, y, rate), net.first.descend(x, dh, rate)); err != nil {
				return nil, err
			}

			const width = 30
			if done := (step + 1) * width / steps; done > step*width/steps {
				fmt.Fprintf(progress, "\repoch %d/%d [%-*s] loss %.3f",
					epoch+1, epochs, width, strings.Repeat("=", done), loss/float64((step+1)*stepImages))
			}
		}
		fmt.Fprintln(progress)
	}
	return net, nil
}
