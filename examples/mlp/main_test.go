package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeIDX leaves the sizes in the header 0, since only its length matters.
func writeIDX(t *testing.T, path string, dimensions byte, elements []byte) {
	t.Helper()
	var file bytes.Buffer
	zipper := gzip.NewWriter(&file)
	header := append([]byte{0, 0, 8, dimensions}, make([]byte, 4*dimensions)...)
	_, err := zipper.Write(append(header, elements...))
	if err := errors.Join(err, zipper.Close(), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// stripes makes a data set in which each class is a bright band in noise.
func stripes(t *testing.T) string {
	t.Helper()
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	for part, count := range map[string]int{"train": 20 * stepImages, "t10k": 70} {
		images, labels := make([]byte, count*pixels), make([]byte, count)
		for i := range images {
			labels[i/pixels], images[i] = byte(i/pixels%classes), byte(random.IntN(30))
			if i%pixels*classes/pixels == int(labels[i/pixels]) {
				images[i] += 200
			}
		}
		writeIDX(t, filepath.Join(dir, part+"-images-idx3-ubyte.gz"), 3, images)
		writeIDX(t, filepath.Join(dir, part+"-labels-idx1-ubyte.gz"), 1, labels)
	}
	return dir
}

func TestEveryPrecisionLearnsStripes(t *testing.T) {
	var out strings.Builder
	if err := run(stripes(t), 1, 32, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "100.00%") != 3 {
		t.Errorf("want three perfect scores, got\n%s", out.String())
	}
}

func TestBadDataIsNamed(t *testing.T) {
	short, wrong := stripes(t), t.TempDir()
	writeIDX(t, filepath.Join(short, "t10k-labels-idx1-ubyte.gz"), 1, make([]byte, 69))
	writeIDX(t, filepath.Join(wrong, "train-images-idx3-ubyte.gz"), 1, nil)
	for dir, want := range map[string]string{t.TempDir(): "-data", short: "69 labels", wrong: "not an IDX file"} {
		if err := run(dir, 1, 1, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
