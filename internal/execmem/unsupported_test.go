//go:build !((amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit)

package execmem

import "testing"

func TestUnsupported(t *testing.T) {
	if f, err := Install([]byte{0}); f != nil || err == nil || Available() == nil {
		t.Errorf("Install gave %v, %v; Available gave %v", f, err, Available())
	}
}
