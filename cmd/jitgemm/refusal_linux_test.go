//go:build (amd64 || arm64) && !jitgemm_nojit

package main

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/testchild"
	"github.com/jitgemm/jitgemm/isa"
)

func TestInfoNamesARefusal(t *testing.T) {
	if len(isa.Host().Levels) == 1 {
		t.Skip("it needs a generated level")
	}
	for cause, refuse := range map[string]func(*testing.T){
		"mmap":         testchild.RefuseExecutable,
		"memfd_create": testchild.RefuseMemfd,
		"files":        testchild.ExhaustDescriptors,
	} {
		t.Run(cause, func(t *testing.T) {
			if testchild.In(t) {
				testchild.DenyWriteExecute(t)
				refuse(t)
				expect(t, succeed(t, "info"), "^Level +portable$", "^Why +no executable memory: .*"+cause)
			}
		})
	}
}
