package render

import (
	"math"
	"testing"
)

func TestHeadingIsAsGoodAsSinglePrecision(t *testing.T) {
	var worst float64
	for i := -40000; i <= 40000; i++ {
		angle := float32(i) / 1000
		sin, cos := math.Sincos(float64(angle))
		var out [1]axes
		axesFromAngles(out[:], []float32{angle})
		got := out[0].x
		worst = max(worst, math.Abs(float64(got.X)-cos), math.Abs(float64(got.Y)-sin))
	}
	if worst > 3e-7 {
		t.Errorf("it is off by up to %g", worst)
	}
}
