package main

import (
	"errors"

	"github.com/jitgemm/jitgemm"
)

// A model scores n images, up to the batch that it was made for.
type model func(n int, images, scores []float32) error

func inFloat32(net *network, batch int) (model, error) {
	w1, err1 := jitgemm.PackWeights[float32](net.first.shape, net.first.weights)
	w2, err2 := jitgemm.PackWeights[float32](net.second.shape, net.second.weights)
	h := make([]float32, batch*hidden)
	return func(n int, images, scores []float32) error {
		rows := jitgemm.Shape{M: n}
		return errors.Join(
			jitgemm.MulPacked(rows, images, w1, h, &jitgemm.Epilogue[float32]{Bias: net.first.bias, Activation: jitgemm.ReLU}),
			jitgemm.MulPacked(rows, h, w2, scores, &jitgemm.Epilogue[float32]{Bias: net.second.bias}),
		)
	}, errors.Join(err1, err2)
}

// inBF16 keeps the weights and the activations in BF16. Sums are still float32.
func inBF16(net *network, batch int) (model, error) {
	w1, err1 := packBF16(&net.first)
	w2, err2 := packBF16(&net.second)
	x, h := make([]jitgemm.BF16, batch*pixels), make([]jitgemm.BF16, batch*hidden)
	return func(n int, images, scores []float32) error {
		rows := jitgemm.Shape{M: n}
		return errors.Join(
			jitgemm.Convert(x, images[:n*pixels]),
			jitgemm.MulPacked(rows, x, w1, h, &jitgemm.Epilogue[jitgemm.BF16]{Bias: net.first.bias, Activation: jitgemm.ReLU}),
			jitgemm.MulPacked(rows, h, w2, scores, &jitgemm.Epilogue[float32]{Bias: net.second.bias}),
		)
	}, errors.Join(err1, err2)
}

func packBF16(l *layer) (*jitgemm.Weights[jitgemm.BF16], error) {
	halves := make([]jitgemm.BF16, len(l.weights))
	if err := jitgemm.Convert(halves, l.weights); err != nil {
		return nil, err
	}
	return jitgemm.PackWeights[jitgemm.BF16](l.shape, halves)
}

// inInt8 quantises the weights once, by columns, and each layer's input as it
// comes, by rows. That needs no calibration.
func inInt8(net *network, batch int) (model, error) {
	w1, err1 := jitgemm.QuantizeWeights[uint8](net.first.shape, net.first.weights)
	w2, err2 := jitgemm.QuantizeWeights[uint8](net.second.shape, net.second.weights)
	q, h := make([]uint8, batch*pixels), make([]float32, batch*hidden)
	scales, zeros := make([]float32, batch), make([]int32, batch)
	return func(n int, images, scores []float32) error {
		rows, scales, zeros := jitgemm.Shape{M: n}, scales[:n], zeros[:n]
		return errors.Join(
			jitgemm.Quantize(n, pixels, images, q, scales, zeros),
			jitgemm.MulPacked(rows, q, w1, h, &jitgemm.Epilogue[float32]{
				ScaleA: scales, ZeroA: zeros, Bias: net.first.bias, Activation: jitgemm.ReLU,
			}),
			jitgemm.Quantize(n, hidden, h, q, scales, zeros),
			jitgemm.MulPacked(rows, q, w2, scores, &jitgemm.Epilogue[float32]{
				ScaleA: scales, ZeroA: zeros, Bias: net.second.bias,
			}),
		)
	}, errors.Join(err1, err2)
}
