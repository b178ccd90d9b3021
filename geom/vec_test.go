package geom_test

import (
	"testing"

	"github.com/shoal/shoal/geom"
)

func TestDistances(t *testing.T) {
	flat, solid := geom.XY(1, 2).Dist(geom.Vec2{X: -2, Y: 6}), geom.Vec3{X: 1, Y: 1, Z: 1}.Dist(geom.Vec3{X: 3, Y: 4, Z: 7})
	if flat != 5 || solid != 7 {
		t.Errorf("got %v and %v, want 5 and 7", flat, solid)
	}
}

func TestRandomDirectionsAreUnitVectorsOnEverySide(t *testing.T) {
	r, quarters := geom.NewRand(1), map[[2]bool]int{}
	for range 4000 {
		d := r.Direction()
		if quarters[[2]bool{d.X > 0, d.Y > 0}]++; geom.Abs(d.Len()-1) > 1e-6 {
			t.Fatalf("%v has the length %v", d, d.Len())
		}
	}
	for quarter, n := range quarters {
		if n < 900 || n > 1100 {
			t.Errorf("%d of 4000 lie in the quarter %v", n, quarter)
		}
	}
}
