package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A dataset has a row of pixels from 0 to 1 for each label.
type dataset struct {
	images []float32
	labels []byte
}

// load reads the part of the data set whose files start with the given name.
func load(dir, part string) (dataset, error) {
	images, err := readIDX(filepath.Join(dir, part+"-images-idx3-ubyte.gz"), 3)
	if err != nil {
		return dataset{}, err
	}
	labels, err := readIDX(filepath.Join(dir, part+"-labels-idx1-ubyte.gz"), 1)
	if err != nil {
		return dataset{}, err
	}
	if len(labels) < stepImages || len(images) != len(labels)*pixels || slices.Max(labels) >= classes {
		return dataset{}, fmt.Errorf("the %s files in %s have %d labels and %d pixels, but need at least %d labels, each below %d and with %d pixels",
			part, dir, len(labels), len(images), stepImages, classes, pixels)
	}
	data := dataset{make([]float32, len(images)), labels}
	for i, p := range images {
		data.images[i] = float32(p) / 255
	}
	return data, nil
}

// readIDX returns the elements of a gzipped IDX file of bytes.
func readIDX(path string, dimensions byte) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w (install Debian's dataset-fashion-mnist, or name its folder with -data)", err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	var content []byte
	if err == nil {
		content, err = io.ReadAll(unzipped)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	const unsignedBytes = 8
	header := 4 * (1 + int(dimensions)) // the type, then each size
	if len(content) < header || !bytes.HasPrefix(content, []byte{0, 0, unsignedBytes, dimensions}) {
		return nil, fmt.Errorf("%s is not an IDX file of bytes in %d dimensions", path, dimensions)
	}
	return content[header:], nil
}
