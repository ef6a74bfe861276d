package jitgemm_test

import (
	"fmt"
	"log"

	"github.com/jitgemm/jitgemm"
)

func ExampleGemm() {
	a := []float32{
		1, 2, 3,
		4, 5, 6,
	}
	b := []float32{
		7, 8,
		9, 10,
		11, 12,
	}
	c := make([]float32, 2*2)
	if err := jitgemm.Gemm(jitgemm.Shape{M: 2, N: 2, K: 3}, 1, a, b, 0, c); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c)
	// Output: [58 64 139 154]
}

// Blocks of one matrix are slices that share its stride. This is the update at
// the heart of an LU factorisation.
func ExampleGemm_blocks() {
	m := []float64{
		1, 2, 3,
		4, 9, 9,
		5, 9, 9,
	}
	shape := jitgemm.Shape{M: 2, N: 2, K: 1, LDA: 3, LDB: 3, LDC: 3}
	column, row, corner := m[3:], m[1:], m[4:]
	if err := jitgemm.Gemm(shape, -1, column, row, 1, corner); err != nil {
		log.Fatal(err)
	}
	fmt.Println(m)
	// Output: [1 2 3 4 1 -3 5 -1 -6]
}

func ExampleGemm_badInput() {
	a, b, c := make([]float64, 6), make([]float64, 5), make([]float64, 4)
	fmt.Println(jitgemm.Gemm(jitgemm.Shape{M: 2, N: 2, K: 3}, 1, a, b, 0, c))
	// Output: jitgemm: len(b) is 5, but must be at least 6
}

func ExampleWarmup() {
	// At start-up: generate the code that scoring a query against 3 documents needs.
	scoring := jitgemm.Shape{M: 1, N: 3, K: 2, TransB: jitgemm.Trans}
	if err := jitgemm.Warmup[float32](1, 0, scoring); err != nil {
		log.Fatal(err)
	}

	query, documents, scores := []float32{1, 2}, []float32{1, 0, 0, 1, 3, 4}, make([]float32, 3)
	if err := jitgemm.Gemm(scoring, 1, query, documents, 0, scores); err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores)
	// Output: [1 2 11]
}

func ExampleNewPlan() {
	plan, err := jitgemm.NewPlan[float64](jitgemm.Shape{M: 2, N: 1, K: 2}, 1, 0, jitgemm.Threads(1))
	if err != nil {
		log.Fatal(err)
	}
	fibonacci, x, next := []float64{0, 1, 1, 1}, []float64{0, 1}, make([]float64, 2)
	for range 10 {
		if err := plan.Run(fibonacci, x, next); err != nil {
			log.Fatal(err)
		}
		x, next = next, x
	}
	fmt.Println(x)
	// Output: [55 89]
}

func ExampleMul() {
	c := make([]int32, 1)
	if err := jitgemm.Mul(jitgemm.Shape{M: 1, N: 1, K: 2}, []uint8{255, 255}, []int8{127, 127}, c); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c)
	// Output: [64770]
}

func ExampleMulPlan_RunStrided() {
	plan, err := jitgemm.NewPlan[float32](jitgemm.Shape{M: 1, N: 2, K: 2}, 1, 0)
	if err != nil {
		log.Fatal(err)
	}
	points, quarterTurn, turned := []float32{1, 0, 0, 1, 2, 3}, []float32{0, 1, -1, 0}, make([]float32, 6)
	if err := plan.RunStrided(3, points, 2, quarterTurn, 0, turned, 2); err != nil {
		log.Fatal(err)
	}
	fmt.Println(turned)
	// Output: [0 1 -1 0 -3 2]
}

func ExampleConfigure() {
	config, err := jitgemm.CurrentConfig()
	if err != nil {
		log.Fatal(err)
	}
	config.CacheBytes = 64 << 20
	if err := jitgemm.Configure(config); err != nil {
		log.Fatal(err)
	}
}
