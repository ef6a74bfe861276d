package main

import "testing"

func TestViewsAgreeWithPlainLoops(t *testing.T) {
	for _, s := range [][4]int{{1, 1, 1, 1}, {2, 7, 3, 5}, {3, 40, 2, 16}} {
		if _, err := compare(s[0], s[1], s[2], s[3]); err != nil {
			t.Errorf("batch, tokens, heads and size %v: %v", s, err)
		}
	}
}
