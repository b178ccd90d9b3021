// Package trees measures rays on the BVH, and compares the spatial indexes.
package trees

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/peer"
	"github.com/shoal/shoal/bench/internal/scenes"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

const rayLength = 100

//go:embed box2d/rays.cpp
var box2DRays string

// RayRows returns the rows for a closest hit in the still uniform scene.
func RayRows() []harness.Row {
	const name = "closest hit on the BVH, against Box2D 2.4.1's tree"
	return []harness.Row{
		{
			Name: name, Unit: "x as fast", Target: harness.AtLeast(14),
			Measure: func() (harness.Result, error) { return raysAgainstBox2D(false) },
		},
		{
			Name: name + ", the boxes inserted in spatial order", Unit: "x as fast",
			Measure: func() (harness.Result, error) { return raysAgainstBox2D(true) },
		},
	}
}

// raysAgainstBox2D casts its rays in spatial order, which suits Box2D best.
func raysAgainstBox2D(sortBoxes bool) (harness.Result, error) {
	box2D, err := peer.Box2D(box2DRays)
	if err != nil {
		return harness.Result{}, err
	}
	scene := scenes.Uniform(scenes.Size)
	rays := randomRays(scene.World, 20_000)
	slices.SortFunc(rays, func(a, b geom.Ray) int { return cmp.Compare(zOrder(a.Origin), zOrder(b.Origin)) })
	if sortBoxes {
		slices.SortFunc(scene.Boxes, func(a, b geom.Rect) int { return cmp.Compare(zOrder(a.Min), zOrder(b.Min)) })
	}
	box2D.Send(uint32(len(scene.Boxes)), scene.Boxes, uint32(len(rays)), rays, float32(rayLength))
	var tree spatial.BVH[int32]
	for i, box := range scene.Boxes {
		tree.Add(box, int32(i))
	}
	tree.Update()

	var ours, theirs int
	result := harness.Paired(func() (ns float64) {
		ns, theirs = box2D.Turn()
		return ns / float64(len(rays))
	}, harness.Timed(len(rays), func() {
		ours = 0
		for _, ray := range rays {
			if _, ok := tree.Raycast(ray, rayLength, nil); ok {
				ours++
			}
		}
	}))
	if err := box2D.Close(); err != nil {
		return result, err
	}
	if ours != theirs {
		return result, fmt.Errorf("%d rays hit in the peer, and %d in Shoal", theirs, ours)
	}
	result.Note += fmt.Sprintf("; %d of %d rays hit", ours, len(rays))
	return result, nil
}

func randomRays(world geom.Rect, n int) []geom.Ray {
	r := geom.NewRand(2)
	rays := make([]geom.Ray, n)
	for i := range rays {
		rays[i] = geom.Ray{Origin: r.In(world), Dir: r.Direction()}
	}
	return rays
}

// zOrder returns the Morton code of p, which puts near points close together.
func zOrder(p geom.Vec2) (z int32) {
	x, y := geom.Int32(p.X)+1024, geom.Int32(p.Y)+1024
	for bit := range 15 {
		z |= (x>>bit&1)<<(2*bit) | (y>>bit&1)<<(2*bit+1)
	}
	return z
}
