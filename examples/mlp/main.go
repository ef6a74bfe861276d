// Mlp trains a small network on Fashion-MNIST, and then classifies the test
// images in float32, in BF16 and in 8-bit integers.
//
//	sudo apt-get install dataset-fashion-mnist
//	go run ./examples/mlp
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"time"
)

// The network is pixels → hidden → classes, with a ReLU in the middle.
const (
	pixels  = 28 * 28
	hidden  = 256
	classes = 10
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("mlp: ")
	dir := flag.String("data", "/usr/share/datasets/fashion-mnist", "the `folder` with the data set's four .gz files")
	epochs := flag.Int("epochs", 5, "the `number` of passes over the training images")
	batch := flag.Int("batch", 256, "the `number` of images classified at once")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q: name the folder with -data", flag.Arg(0))
	}
	if err := run(*dir, *epochs, *batch, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
}

func run(dir string, epochs, batch int, out, progress io.Writer) error {
	if epochs < 1 || batch < 1 {
		return errors.New("-epochs and -batch must be at least 1")
	}
	training, err := load(dir, "train")
	if err != nil {
		return err
	}
	test, err := load(dir, "t10k")
	if err != nil {
		return err
	}
	net, err := train(training, epochs, progress)
	if err != nil {
		return err
	}

	batch = min(batch, len(test.labels))
	fmt.Fprintf(out, "%-8s %9s %10s\n", "", "accuracy", "images/s")
	for _, precision := range []struct {
		name    string
		prepare func(net *network, batch int) (model, error)
	}{{"float32", inFloat32}, {"bf16", inBF16}, {"int8", inInt8}} {
		m, err := precision.prepare(net, batch)
		if err != nil {
			return err
		}
		accuracy, rate, err := evaluate(m, test, batch)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%-8s %8.2f%% %10.0f\n", precision.name, 100*accuracy, rate)
	}
	return nil
}

// evaluate returns the share of the images that a model gets right, and how
// many it classifies in a second on its best pass. The first generates the code.
func evaluate(m model, data dataset, batch int) (accuracy, rate float64, err error) {
	const passes = 10
	count := len(data.labels)
	scores := make([]float32, count*classes)
	for range passes {
		start := time.Now()
		for first := 0; first < count; first += batch {
			if err := m(min(batch, count-first), data.images[first*pixels:], scores[first*classes:]); err != nil {
				return 0, 0, err
			}
		}
		rate = max(rate, float64(count)/time.Since(start).Seconds())
	}
	right := 0
	for i, label := range data.labels {
		if row := scores[i*classes:][:classes]; slices.Index(row, slices.Max(row)) == int(label) {
			right++
		}
	}
	return float64(right) / float64(count), rate, nil
}
