package spatial_test

import (
	"fmt"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

func ExampleBVH() {
	var level spatial.BVH[string]
	level.Add(geom.RectAt(geom.Vec2{X: 40}, geom.Vec2{X: 2, Y: 20}), "window")
	level.AddSegment(geom.Segment{A: geom.Vec2{X: 50, Y: 20}, B: geom.Vec2{X: 70}}, "ramp")
	level.Update()

	ray := geom.Ray{Origin: geom.Vec2{Y: 10}, Dir: geom.Vec2{X: 1}}
	fmt.Println(level.Raycast(ray, 100, nil))

	opaque := func(item string, entry float32) (float32, bool) { return entry, item != "window" }
	fmt.Println(level.Raycast(ray, 100, opaque))
	// Output:
	// {window 40} true
	// {ramp 60} true
}

func ExampleOctree() {
	cube := func(z, side float32) geom.Box {
		return geom.BoxAround(geom.Vec3{Z: z}, geom.Vec3{X: side, Y: side, Z: side})
	}
	sky := spatial.NewOctree[string](spatial.OctreeOptions{Bounds: cube(0, 1000)})
	sky.Add(cube(50, 2), "gull")
	hawk := sky.Add(cube(-50, 2), "hawk")

	camera := geom.LookAt(geom.Vec3{}, geom.Vec3{Z: 1}, geom.Vec3{Y: 1})
	view := geom.Perspective(camera, 1, 16.0/9, 0.1, 500)
	fmt.Println(sky.AppendInFrustum(nil, view))

	sky.Move(hawk, cube(20, 2))
	fmt.Println(sky.AppendInFrustum(nil, view))
	// Output:
	// [gull]
	// [gull hawk]
}

func ExampleInstances() {
	panel := spatial.NewMesh([]geom.Triangle{
		{A: geom.Vec3{}, B: geom.Vec3{X: 4}, C: geom.Vec3{Y: 4}},
		{A: geom.Vec3{X: 4, Y: 4}, B: geom.Vec3{Y: 4}, C: geom.Vec3{X: 4}},
	})
	var room spatial.Instances[string]
	door := room.Add(panel, geom.Translation3(geom.Vec3{Z: 5}), "door")
	room.Add(panel, geom.Translation3(geom.Vec3{Z: 9}), "wall")
	room.Move(door, geom.Translation3(geom.Vec3{X: 4, Z: 5}))
	room.Update()

	hit, _ := room.Pick(geom.Ray3{Origin: geom.Vec3{X: 3, Y: 3}, Dir: geom.Vec3{Z: 1}}, 100, nil)
	fmt.Printf("%+v\n", hit)
	// Output: {Item:wall Triangle:1 Dist:9}
}
