package jitblas_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/jitblas"
)

func ExampleUse() {
	jitblas.Use() // once, early in main

	a := mat.NewDense(3, 3, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9})
	var square mat.Dense
	square.Mul(a, a)
	fmt.Println(mat.Formatted(&square))
	// Output:
	// ⎡ 30   36   42⎤
	// ⎢ 66   81   96⎥
	// ⎣102  126  150⎦
}

func ExampleImplementation() {
	blas64.Use(jitblas.Implementation{}) // float64 alone

	x := mat.NewVecDense(3, []float64{1, 2, 3})
	fmt.Println(mat.Dot(x, x))
	// Output: 14
}

func ExampleTrsm() {
	// Solve L·X = B. The upper triangle of L is never read.
	l := []float64{
		2, 99,
		1, 4,
	}
	b := []float64{
		2, 4, 6,
		17, 22, 27,
	}
	err := jitblas.Trsm(jitgemm.RowMajor, blas.Left, blas.Lower, blas.NoTrans, blas.NonUnit, 2, 3, 1, l, 2, b, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(b)
	// Output: [1 2 3 4 5 6]
}

func ExampleHerk() {
	// The upper triangle of A·Aᴴ, for a 2×1 A. The lower is left alone.
	a := []complex64{1 + 2i, 3 + 1i}
	c := make([]complex64, 2*2)
	if err := jitblas.Herk(jitgemm.RowMajor, blas.Upper, blas.NoTrans, 2, 1, 1, a, 1, 0, c, 2); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c)
	// Output: [(5+0i) (5+5i) (0+0i) (10+0i)]
}

func ExampleGemv() {
	// A is [1 2 3; 4 5 6], stored by columns. An increment of −1 reads x backwards.
	a := []float32{1, 4, 2, 5, 3, 6}
	x := []float32{1, 10, 100}
	y := make([]float32, 2)
	if err := jitblas.Gemv(jitgemm.ColMajor, blas.NoTrans, 2, 3, 1, a, 2, x, -1, 0, y, 1); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y)
	// Output: [123 456]
}
