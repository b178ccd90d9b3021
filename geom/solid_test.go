package geom_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/geom"
)

func xyz(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func somewhere(r *geom.Rand, reach float32) geom.Vec3 {
	return xyz(r.Range(-reach, reach), r.Range(-reach, reach), r.Range(-reach, reach))
}

func someTriangle(r *geom.Rand) geom.Triangle {
	return geom.Triangle{A: somewhere(r, 4), B: somewhere(r, 4), C: somewhere(r, 4)}
}

func pointOf(t geom.Triangle, u, v float32) geom.Vec3 {
	return t.A.Add(t.B.Sub(t.A).Scale(u)).Add(t.C.Sub(t.A).Scale(v))
}

func TestRayHitsATriangleWhereItWasAimed(t *testing.T) {
	r := geom.NewRand(1)
	for range 20_000 {
		tri, u, v, from := someTriangle(&r), r.Range(-0.3, 1), r.Range(-0.3, 1), somewhere(&r, 9)
		ray := geom.Ray3{Origin: from, Dir: pointOf(tri, u, v).Sub(from).Scale(0.5)}
		depth := min(u, v, 1-u-v)
		if geom.Abs(depth) < 0.01 || geom.Abs(tri.Normal().Dot(ray.Dir)) < 0.05 {
			continue
		}
		if dist, ok := ray.HitTriangle(tri, 3); ok != (depth > 0) || ok && geom.Abs(dist-2) > 1e-3 {
			t.Fatalf("%v, aimed at (%v, %v) of %v, gives %v, %v", ray, u, v, tri, dist, ok)
		}
		_, short := ray.HitTriangle(tri, 1.9)
		if _, behind := (geom.Ray3{Origin: from, Dir: ray.Dir.Scale(-1)}).HitTriangle(tri, infinite); short || behind {
			t.Fatalf("%v hits %v beyond its limit, or behind it", ray, tri)
		}
	}
}

func TestNoRayLeavesAClosedMesh(t *testing.T) {
	r := geom.NewRand(1)
	for i := range 1000 {
		place := geom.Translation3(somewhere(&r, 100))
		if i%2 == 0 {
			place = geom.Rotation3(somewhere(&r, 1), r.Range(0, 7)).Then(place)
		}
		var faces []geom.Triangle
		for side := range 8 {
			sign := func(bit int) float32 { return float32(side>>bit&1*2 - 1) }
			faces = append(faces, geom.Triangle{A: place.Point(xyz(30*sign(0), 0, 0)), B: place.Point(xyz(0, 7*sign(1), 0)), C: place.Point(xyz(0, 0, sign(2)))})
		}
		from, face := place.Point(somewhere(&r, 0.3)), faces[i%8]
		for _, aim := range []geom.Vec3{face.A, face.B, face.C, pointOf(face, r.Float32(), 0), pointOf(face, 0, r.Float32())} {
			ray, hit := geom.Ray3{Origin: from, Dir: aim.Sub(from)}, false
			for _, f := range faces {
				_, ok := ray.HitTriangle(f, infinite)
				hit = hit || ok
			}
			if !hit {
				t.Fatalf("%v slips out of %v", ray, faces)
			}
		}
	}
}

func TestTriangleAgreesWithPointsAcrossIt(t *testing.T) {
	r, overlaps := geom.NewRand(1), 0
	for i := range 600 {
		tri, p := someTriangle(&r), somewhere(&r, 3)
		switch i % 10 {
		case 0:
			tri.C = tri.B
		case 1:
			tri.B, tri.C = tri.A, tri.A
		case 2:
			tri.B.Z, tri.C.Z = tri.A.Z, tri.A.Z
		}
		box := geom.BoxAround(p, xyz(r.Range(0, 5), r.Range(0, 5), r.Range(0, 5)))
		toPoint, toBox := infinite, infinite
		for u := range 65 {
			for v := range 65 - u {
				q := pointOf(tri, float32(u)/64, float32(v)/64)
				toPoint, toBox = min(toPoint, q.Sub(p).Len()), min(toBox, geom.Sqrt(box.DistSq(q)))
			}
		}
		if got := geom.Sqrt(tri.DistSq(p)); got > toPoint+1e-4 || got < toPoint-0.12 {
			t.Fatalf("%v is %v from %v, want about %v", tri, got, p, toPoint)
		}
		if got := tri.Overlaps(box); got && toBox > 0.12 || !got && toBox == 0 {
			t.Fatalf("%v overlaps %v: %v, but they are %v apart", tri, box, got, toBox)
		} else if got {
			overlaps++
		}
	}
	if overlaps < 100 || overlaps > 500 {
		t.Errorf("%d of 600 overlap", overlaps)
	}
}

func TestSolidEdgeCases(t *testing.T) {
	unit := geom.Box{Max: xyz(1, 1, 1)}
	all := geom.BoxAround(geom.Vec3{}, xyz(infinite, infinite, infinite))
	floor := geom.Triangle{A: xyz(-9, -9, 0), B: xyz(9, -9, 0), C: xyz(0, 9, 0)}
	hits := func(_ float32, ok bool) bool { return ok }
	for name, holds := range map[string]bool{
		"touching boxes do not overlap":   !unit.Overlaps(unit.Move(xyz(0, 0, 1))),
		"a touching triangle does not":    !floor.Overlaps(unit),
		"nor one through a corner":        !geom.Triangle{A: xyz(3, 0, 0), B: xyz(0, 3, 0), C: xyz(0, 0, 3)}.Overlaps(unit),
		"an endless box holds all":        all.Overlaps(unit) && floor.Overlaps(all) && all.DistSq(xyz(5, 5, 5)) == 0,
		"an inverted box is empty":        !all.Overlaps(geom.Box{Min: unit.Max}),
		"a box at infinity is empty":      unit.Move(xyz(0, infinite, 0)).Empty(),
		"a box with a NaN is empty":       unit.Move(xyz(0, 0, undefined)).Empty(),
		"a ray along a face hits":         hits(geom.Ray3{Origin: xyz(-1, 1, 0.5), Dir: xyz(1, 0, 0)}.HitBox(unit, 1)),
		"a ray beside a face misses":      !hits(geom.Ray3{Origin: xyz(-1, 0.5, 1.001), Dir: xyz(1, 0, 0)}.HitBox(unit, 9)),
		"a ray in a triangle's plane too": !hits(geom.Ray3{Dir: xyz(1, 0, 0)}.HitTriangle(floor, 99)),
		"and one without a direction":     !hits(geom.Ray3{}.HitTriangle(floor, 99)),
		"a triangle with a NaN is empty":  geom.Triangle{A: xyz(undefined, 0, 0)}.Bounds().Empty(),
	} {
		if !holds {
			t.Error("not so:", name)
		}
	}
}

func TestTransform3(t *testing.T) {
	near := func(a, b geom.Vec3) bool { return a.Sub(b).Len() < 1e-3 }
	quarter := geom.Rotation3(xyz(0, 0, 5), math.Pi/2)
	if got := geom.Scaling3(xyz(2, 3, 4)).Then(quarter).Then(geom.Translation3(xyz(10, 0, 0))).Point(xyz(1, 1, 1)); !near(got, xyz(7, 2, 4)) {
		t.Errorf("scaled, turned and shifted, the point is %v", got)
	}
	if geom.Scaling3(xyz(1, 0, 1)).Inverse() != (geom.Transform3{}) {
		t.Error("a flattening has an inverse")
	}
	r := geom.NewRand(1)
	for range 1000 {
		place := geom.Scaling3(xyz(-2, 0.5, 3)).Then(geom.Rotation3(somewhere(&r, 1), r.Range(-7, 7))).Then(geom.Translation3(somewhere(&r, 50)))
		tri := someTriangle(&r)
		p := place.Point(tri.A)
		if inverse := place.Inverse(); !near(inverse.Point(p), tri.A) || place.Box(tri.Bounds()).DistSq(p) != 0 {
			t.Fatalf("%v does not bring %v back, or puts it outside its box", place, tri.A)
		}
	}
}

func TestPerspectiveSeesWhatProjectsOntoTheScreen(t *testing.T) {
	r, seen := geom.NewRand(1), 0
	for range 20_000 {
		eye, target, p := somewhere(&r, 10), somewhere(&r, 2), somewhere(&r, 10)
		camera := geom.LookAt(eye, target, xyz(0, 1, 0))
		toCamera := camera.Inverse()
		if at := toCamera.Point(target); geom.Abs(at.X)+geom.Abs(at.Y) > 1e-3 || at.Z <= 0 || camera.Y.Y < 0 {
			t.Fatalf("%v does not look at %v, upright", camera, target)
		}
		q, slope := toCamera.Point(p), float32(math.Tan(0.5))
		depth := min(q.Z-2, 15-q.Z, q.Z*slope-geom.Abs(q.Y), 2*q.Z*slope-geom.Abs(q.X))
		view := geom.Perspective(camera, 1, 2, 2, 15)
		box, triangle := view.Sees(geom.Box{Min: p, Max: p}), view.SeesTriangle(geom.Triangle{A: p, B: p, C: p})
		if geom.Abs(depth) > 1e-3 && box != (depth > 0) || box != triangle {
			t.Fatalf("%v is seen: %v and %v", q, box, triangle)
		}
		if far := somewhere(&r, 30); box && (!view.Sees(geom.Box{Min: p, Max: p}.Union(geom.Box{Min: far, Max: far})) ||
			!view.SeesTriangle(geom.Triangle{A: far, B: eye, C: p})) {
			t.Fatalf("a shape from %v to %v is not seen", p, far)
		} else if box {
			seen++
		}
	}
	if seen < 2000 {
		t.Errorf("only %d points were seen", seen)
	}
}
