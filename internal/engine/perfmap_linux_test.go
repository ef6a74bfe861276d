package engine

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPerfMapMustBeAPlainFile(t *testing.T) {
	dir := t.TempDir()
	plain := filepath.Join(dir, "plain")
	for _, line := range []string{"a\n", "b\n"} {
		if err := appendToPerfMap(plain, line); err != nil {
			t.Fatal(err)
		}
	}
	for name, plant := range map[string]func(path string) error{
		"symbolic link": func(path string) error { return os.Symlink(plain, path) },
		"hard link":     func(path string) error { return os.Link(plain, path) },
		"pipe":          func(path string) error { return syscall.Mkfifo(path, 0o600) },
	} {
		path := filepath.Join(dir, name)
		if err := plant(path); err != nil {
			t.Fatal(err)
		}
		if appendToPerfMap(path, "c\n") == nil {
			t.Errorf("a %s was written to", name)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(plain); string(text) != "a\nb\n" {
		t.Errorf("the file holds %q, %v", text, err)
	}
}
