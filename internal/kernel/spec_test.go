package kernel

import (
	"encoding/binary"
	"testing"
	"unsafe"
)

// Padding would make every cache lookup hash and compare field by field.
func TestSpecHasNoPadding(t *testing.T) {
	if fields, whole := binary.Size(Spec{}), int(unsafe.Sizeof(Spec{})); fields != whole {
		t.Errorf("Spec has %d bytes of fields in %d bytes", fields, whole)
	}
}
