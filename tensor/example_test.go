package tensor_test

import (
	"fmt"
	"log"

	"github.com/jitgemm/jitgemm/tensor"
)

func ExampleMatMul() {
	a := tensor.New([]float32{1, 2, 3, 4, 5, 6, 7, 8}, 2, 2, 2) // two matrices
	x := tensor.New([]float32{10, 1}, 2)                        // one vector for both
	y := make([]float32, 4)
	if err := tensor.MatMul(a, x, tensor.New(y, 2, 2)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y)
	// Output: [12 34 56 78]
}

// Two pixels of three channels go from NHWC floats to bytes in blocks of four channels.
func ExampleReorderScaled() {
	const n, c, h, w = 1, 3, 1, 2
	nhwc := tensor.New([]float32{0, 0.5, 1, -1, 0.25, 2}, n, h, w, c).Permute(0, 3, 1, 2)

	nChw4c := tensor.Layout{Shape: []int{n, c, h, w}, Blocks: []tensor.Block{{Axis: 1, Size: 4}}}
	size, err := nChw4c.Len()
	if err != nil {
		log.Fatal(err)
	}
	pixels := make([]uint8, size)
	if err := tensor.ReorderScaled(tensor.FromLayout(pixels, nChw4c), nhwc, 255); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", pixels)
	// Output: [0 128 255 0 0 64 255 0]
}
