package trees

import (
	"math"

	"github.com/shoal/shoal/bench/internal/scenes"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// scene3 is the uniform scene in 3D: cubes of side 1 to 2 in a world of side 6·∛n.
type scene3 struct {
	world      geom.Box
	boxes      []geom.Box
	velocities []geom.Vec3
}

func cube(side float32) geom.Vec3 { return geom.Vec3{X: side, Y: side, Z: side} }

func randomVec(r *geom.Rand, limit float32) geom.Vec3 {
	return geom.Vec3{X: r.Range(-limit, limit), Y: r.Range(-limit, limit), Z: r.Range(-limit, limit)}
}

func newScene3(n int) *scene3 {
	r := geom.NewRand(1)
	side := 6 * float32(math.Cbrt(float64(n)))
	s := &scene3{world: geom.BoxAround(geom.Vec3{}, cube(side))}
	for range n {
		s.boxes = append(s.boxes, geom.BoxAround(randomVec(&r, side/2), cube(r.Range(1, 2))))
		s.velocities = append(s.velocities, randomVec(&r, scenes.TopSpeed))
	}
	return s
}

func (s *scene3) step() {
	for i, v := range s.velocities {
		s.boxes[i] = s.boxes[i].Move(v)
	}
}

func (s *scene3) queries(index func() spatial.Index3[int]) []query {
	r := geom.NewRand(2)
	rays := make([]geom.Ray3, queryCount)
	views := make([]geom.Frustum, queryCount)
	for i := range rays {
		rays[i] = geom.Ray3{Origin: randomVec(&r, s.world.Max.X), Dir: randomVec(&r, 1).Unit()}
		views[i] = geom.Perspective(geom.LookAt(rays[i].Origin, rays[i].At(1), geom.Vec3{Y: 1}), 1, 1.5, 0.1, 40)
	}
	var found []int
	return []query{
		{"region", func(i int) { found = index().AppendInSphere(found[:0], rays[i].Origin, radius) }},
		{"ray", func(i int) { index().Raycast(rays[i], rayLength, nil) }},
		{"frustum", func(i int) { found = index().AppendInFrustum(found[:0], views[i]) }},
	}
}

func octree(n int) subject {
	s := newScene3(n)
	var index *spatial.Octree[int]
	return subject{
		build: func() {
			index = spatial.NewOctree[int](spatial.OctreeOptions{Bounds: s.world})
			for i, box := range s.boxes {
				index.Add(box, i)
			}
		},
		step: s.step,
		update: func() {
			for id, box := range s.boxes {
				index.Move(id, box)
			}
		},
		queries: s.queries(func() spatial.Index3[int] { return index }),
	}
}

func bvh3(n int) subject {
	s := newScene3(n)
	var index spatial.BVH3[int]
	return subject{
		build: func() {
			index = spatial.BVH3[int]{}
			for i, box := range s.boxes {
				index.Add(box, i)
			}
			index.Update()
		},
		step: s.step,
		update: func() {
			for id, box := range s.boxes {
				index.Move(id, box)
			}
			index.Update()
		},
		queries: s.queries(func() spatial.Index3[int] { return &index }),
	}
}

// slanted returns a triangle whose bounds are box.
func slanted(box geom.Box) geom.Triangle {
	return geom.Triangle{A: box.Min, B: box.Max, C: geom.Vec3{X: box.Max.X, Y: box.Min.Y, Z: box.Min.Z}}
}

func mesh(n int) subject {
	s := newScene3(n)
	triangles := make([]geom.Triangle, n)
	for i, box := range s.boxes {
		triangles[i] = slanted(box)
	}
	var index *spatial.Mesh
	return subject{
		build: func() { index = spatial.NewMesh(triangles) },
		step:  s.step,
		update: func() {
			for i, box := range s.boxes {
				index.Move(i, slanted(box))
			}
			index.Update()
		},
		queries: s.queries(func() spatial.Index3[int] { return index }),
	}
}

// instances puts a copy of one mesh of 200 triangles in the place of each cube.
func instances(n int) subject {
	s := newScene3(n)
	r := geom.NewRand(3)
	triangles := make([]geom.Triangle, 200)
	for i := range triangles {
		triangles[i] = slanted(geom.BoxAround(randomVec(&r, 0.6), cube(0.3)))
	}
	shared := spatial.NewMesh(triangles)
	var index spatial.Instances[int]
	return subject{
		build: func() {
			index = spatial.Instances[int]{}
			for i, box := range s.boxes {
				index.Add(shared, geom.Translation3(box.Center()), i)
			}
			index.Update()
		},
		step: s.step,
		update: func() {
			for id, box := range s.boxes {
				index.Move(id, geom.Translation3(box.Center()))
			}
			index.Update()
		},
		queries: s.queries(func() spatial.Index3[int] { return &index }),
	}
}
