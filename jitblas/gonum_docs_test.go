package jitblas_test

import (
	"os"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/jitblas"
)

func TestDocsSayWhoseEachRoutineIs(t *testing.T) {
	page, err := os.ReadFile("../docs/gonum.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]string{}
	for _, row := range regexp.MustCompile(`(?m)^\| (jitgemm|gonum) \| [123] \|(.*)\|$`).FindAllStringSubmatch(string(page), -1) {
		for name := range strings.FieldsSeq(row[2]) {
			if listed[name] != "" {
				t.Errorf("%s is listed twice", name)
			}
			listed[name] = row[1]
		}
	}
	for method := range reflect.TypeFor[jitblas.Implementation]().Methods() {
		if want := author(method); listed[method.Name] != want {
			t.Errorf("docs/gonum.md lists %s under %q, but it is %s's", method.Name, listed[method.Name], want)
		}
		delete(listed, method.Name)
	}
	for name := range listed {
		t.Errorf("docs/gonum.md lists %s, which is not a method", name)
	}
}

// author goes by where a method's source is. That of an embedded one is a
// wrapper that the compiler writes.
func author(method reflect.Method) string {
	entry := method.Func.Pointer()
	if file, _ := runtime.FuncForPC(entry).FileLine(entry); path.Base(path.Dir(file)) == "jitblas" {
		return "jitgemm"
	}
	return "gonum"
}
