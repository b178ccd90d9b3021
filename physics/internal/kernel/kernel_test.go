package kernel

import (
	"math"
	"testing"
	"unsafe"
)

// Package physics compares the assembly with the Go on whole games.

func TestHeadingIsWithinRoundingOfTheTruth(t *testing.T) {
	for i := -3141; i <= 3141; i++ {
		angle := float32(i) / 1000
		sin, cos := math.Sincos(float64(angle))
		if got := Heading(angle); math.Hypot(float64(got.X)-cos, float64(got.Y)-sin) > 5e-7 {
			t.Fatalf("the heading of %g is %v", angle, got)
		}
	}
	if Heading(0) != (vec{X: 1}) {
		t.Errorf("the heading of 0 is %v", Heading(0))
	}
}

func TestRowsAreWholeQuads(t *testing.T) {
	for i, size := range []uintptr{
		unsafe.Sizeof(Body{}), unsafe.Sizeof(Motion{}), unsafe.Sizeof(Pose{}), unsafe.Sizeof(Shape{}),
		unsafe.Sizeof(Outline{}), unsafe.Sizeof(Contact{}), unsafe.Sizeof(Pin{}), unsafe.Sizeof(Axis{}),
	} {
		if size%16 != 0 {
			t.Errorf("row %d has %d bytes, so a scatter would reach into the next", i, size)
		}
	}
}
