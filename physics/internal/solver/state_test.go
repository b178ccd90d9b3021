package solver

import (
	"encoding/binary"
	"testing"
	"unsafe"
)

// Package physics tests the solver through games.

func checkSize[T any](t *testing.T, want int) {
	var value T
	if packed, size := binary.Size(value), int(unsafe.Sizeof(value)); packed != size || want > 0 && size != want {
		t.Errorf("%T takes %d bytes, of which %d are fields; saves have %d", value, size, packed, want)
	}
}

func TestWhatIsHashedAsMemoryHasNoPaddingAndKeepsItsSize(t *testing.T) {
	checkSize[bodyRecord](t, 40)
	checkSize[contactRecord](t, 88)
	checkSize[jointRecord](t, 88)
	checkSize[JointDef](t, 0)
	checkSize[Part](t, 0)
}
