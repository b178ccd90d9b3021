package spatial_test

import (
	"fmt"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

func ExampleBroadphase() {
	size := geom.Vec2{X: 10, Y: 10}
	boxes := []geom.Rect{
		geom.RectAt(geom.Vec2{}, size),
		geom.RectAt(geom.Vec2{X: 10}, size), // only touches the first
		geom.RectAt(geom.Vec2{X: 15, Y: 5}, size),
	}
	var broad spatial.Broadphase
	fmt.Println(broad.AppendPairs(nil, boxes))
	// Output: [{1 2}]
}

func ExampleGrid() {
	points := []geom.Vec2{{X: 10, Y: 10}, {X: 90, Y: 90}, {X: 14, Y: 12}}
	var grid spatial.Grid
	grid.Build(points, geom.Rect{Max: geom.Vec2{X: 100, Y: 100}}, 8)
	fmt.Println(grid.AppendInCircle(nil, geom.Vec2{X: 11, Y: 11}, 8))
	// Output: [0 2]
}

func ExampleFlock() {
	boids := []spatial.Boid{
		{Position: geom.Vec2{X: 10, Y: 10}},
		{Position: geom.Vec2{X: 16, Y: 10}, Velocity: geom.Vec2{Y: 2}},
		{Position: geom.Vec2{X: 10, Y: 18}, Velocity: geom.Vec2{X: 2}},
	}
	flock := spatial.Flock{Sight: 9, Space: 4, Bounds: geom.Rect{Max: geom.Vec2{X: 100, Y: 100}}}
	seen := flock.AppendNeighborhoods(nil, boids)[0]
	share := 1 / float32(seen.Mates)
	fmt.Println("cohere towards", seen.Offsets.Scale(share), "and align with", seen.Velocities.Scale(share))
	// Output: cohere towards {3 4} and align with {1 1}
}

func ExampleQuadtree() {
	tree := spatial.NewQuadtree[string](spatial.QuadtreeOptions{Bounds: geom.Rect{Max: geom.Vec2{X: 100, Y: 100}}})
	size := geom.Vec2{X: 2, Y: 2}
	tree.Add(geom.RectAt(geom.Vec2{X: 50}, size), "tower")
	wolf := tree.Add(geom.RectAt(geom.Vec2{X: 90}, size), "wolf")
	tree.Move(wolf, geom.RectAt(geom.Vec2{X: 20}, size))
	fmt.Println(tree.AppendNearest(nil, geom.Vec2{}, 1, 100, nil))
	// Output: [{wolf 20}]
}
