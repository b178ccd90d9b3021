package trees

import (
	"math"

	"github.com/shoal/shoal/bench/internal/scenes"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

func broadphase(n int) subject {
	scene := scenes.Uniform(n)
	var index spatial.Broadphase
	var pairs []spatial.Pair
	update := func() { pairs = index.AppendPairs(pairs[:0], scene.Boxes) }
	return subject{build: func() {
		index = spatial.Broadphase{}
		pairs = nil
		update()
	}, step: scene.Step, update: update}
}

func grid(n int) subject {
	scene := scenes.Uniform(n)
	points := make([]geom.Vec2, n)
	rays := randomRays(scene.World, queryCount)
	step := func() {
		scene.Step()
		for i, box := range scene.Boxes {
			points[i] = box.Center()
		}
	}
	step()
	var index spatial.Grid
	var found []uint32
	update := func() { index.Build(points, scene.World, radius) }
	return subject{
		build: func() { index = spatial.Grid{}; update() }, step: step, update: update,
		queries: []query{{"region", func(i int) { found = index.AppendInCircle(found[:0], rays[i].Origin, radius) }}},
	}
}

func quadtree(n int) subject {
	scene := scenes.Uniform(n)
	var index *spatial.Quadtree[int32]
	return subject{
		build: func() {
			index = spatial.NewQuadtree[int32](spatial.QuadtreeOptions{Bounds: scene.World})
			for i, box := range scene.Boxes {
				index.Add(box, int32(i))
			}
		},
		step: scene.Step,
		update: func() {
			for id, box := range scene.Boxes {
				index.Move(id, box)
			}
		},
		queries: queries2D(scene.World, func() spatial.Index[int32] { return index }),
	}
}

func bvh(n int) subject {
	scene := scenes.Uniform(n)
	var index spatial.BVH[int32]
	return subject{
		build: func() {
			index = spatial.BVH[int32]{}
			for i, box := range scene.Boxes {
				index.Add(box, int32(i))
			}
			index.Update()
		},
		step: scene.Step,
		update: func() {
			for id, box := range scene.Boxes {
				index.Move(id, box)
			}
			index.Update()
		},
		queries: queries2D(scene.World, func() spatial.Index[int32] { return &index }),
	}
}

func queries2D(world geom.Rect, index func() spatial.Index[int32]) []query {
	rays := randomRays(world, queryCount)
	var found []int32
	var hits []spatial.Hit[int32]
	return []query{
		{"region", func(i int) { found = index().AppendInCircle(found[:0], rays[i].Origin, radius) }},
		{"ray", func(i int) { index().Raycast(rays[i], rayLength, nil) }},
		{"nearest", func(i int) { hits = index().AppendNearest(hits[:0], rays[i].Origin, 1, math.MaxFloat32, nil) }},
	}
}
