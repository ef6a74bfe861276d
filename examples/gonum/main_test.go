package main

import (
	"strings"
	"testing"
)

func TestBothRunsRecoverTheCoefficients(t *testing.T) {
	var out strings.Builder
	if err := compare(&out, 300, 70); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(out.String(), "[1.00 2.00 3.00]"); got != 2 {
		t.Errorf("%d fits found the coefficients, want 2:\n%s", got, &out)
	}
}
