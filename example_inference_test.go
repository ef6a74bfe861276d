package jitgemm_test

import (
	"fmt"
	"log"

	"github.com/jitgemm/jitgemm"
)

// A layer with a bias and a ReLU, in one pass over C.
func ExampleMulFused() {
	x := []float32{1, 2, 3, 4}
	w := []float32{1, -1, 1, -1}
	y := make([]float32, 4)
	err := jitgemm.MulFused(jitgemm.Shape{M: 2, N: 2, K: 2}, x, w, y,
		&jitgemm.Epilogue[float32]{Bias: []float32{0.5, 5}, Activation: jitgemm.ReLU})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(y)
	// Output: [3.5 2 7.5 0]
}

// Adding C to the product makes a residual connection.
func ExampleNewFusedPlan() {
	state := []float32{10, 20}
	residual := &jitgemm.Epilogue[float32]{Add: state}
	plan, err := jitgemm.NewFusedPlan[float32, jitgemm.BF16](jitgemm.Shape{M: 1, N: 2, K: 1}, residual)
	if err != nil {
		log.Fatal(err)
	}
	w := []jitgemm.BF16{jitgemm.ToBF16(1), jitgemm.ToBF16(0.5)}
	for _, x := range []float32{1, 2} {
		if err := plan.Run([]float32{x}, w, state, residual); err != nil {
			log.Fatal(err)
		}
		fmt.Println(state)
	}
	// Output:
	// [11 20.5]
	// [13 21.5]
}

// Weights are packed once, and then serve any number of rows.
func ExampleMulPacked() {
	weights, err := jitgemm.PackWeights[float32](jitgemm.Shape{K: 2, N: 3}, []float32{1, 2, 3, 4, 5, 6})
	if err != nil {
		log.Fatal(err)
	}
	x := []float32{1, 0, 1, 1}
	for m := 1; m <= 2; m++ {
		y := make([]float32, m*3)
		if err := jitgemm.MulPacked(jitgemm.Shape{M: m}, x, weights, y, nil); err != nil {
			log.Fatal(err)
		}
		fmt.Println(y)
	}
	// Output:
	// [1 2 3]
	// [1 2 3 5 7 9]
}

// The weights are quantised once, and the activations for each call.
func ExampleQuantize() {
	weights, err := jitgemm.QuantizeWeights[uint8](jitgemm.Shape{K: 3, N: 2}, []float32{1, 0.1, -2, 0.2, 3, 0.3})
	if err != nil {
		log.Fatal(err)
	}
	x := []float32{-1, 0.5, 2}
	q, scales, zeros := make([]uint8, 3), make([]float32, 1), make([]int32, 1)
	if err := jitgemm.Quantize(1, 3, x, q, scales, zeros); err != nil {
		log.Fatal(err)
	}
	y := make([]float32, 2)
	if err := jitgemm.MulPacked(jitgemm.Shape{M: 1}, q, weights, y, &jitgemm.Epilogue[float32]{ScaleA: scales, ZeroA: zeros}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", y)
	// Output: [4.0 0.6]
}

// A layer from a model that is already quantised goes from bytes to bytes.
func ExamplePackQuantized() {
	weights, err := jitgemm.PackQuantized[uint8](jitgemm.Shape{K: 2, N: 2}, []int8{10, -100, 20, -100}, []float32{0.5, 1}, nil)
	if err != nil {
		log.Fatal(err)
	}
	y := make([]uint8, 2)
	err = jitgemm.MulPacked(jitgemm.Shape{M: 1}, []uint8{130, 132}, weights, y, &jitgemm.Epilogue[uint8]{
		ZeroA: []int32{128}, ScaleA: []float32{0.25}, ScaleC: 0.5, ZeroC: 100,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", y)
	// Output: [125 0]
}

func ExampleConvert() {
	halves := make([]jitgemm.F16, 3)
	if err := jitgemm.Convert(halves, []float32{1, 0.1, 1e5}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.5g\n", halves)
	// Output: [1 0.099976 +Inf]
}

func ExampleCombinations() {
	all, err := jitgemm.Combinations()
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range all {
		if c.Mul && c.A == "BF16" {
			fmt.Println(c.A, "×", c.B, "→", c.C)
		}
	}
	// Output:
	// BF16 × BF16 → float32
	// BF16 × BF16 → BF16
}
