package spatial

import "github.com/shoal/shoal/geom"

// Instances is a two-level hierarchy: a tree over placed copies of meshes, which
// share each [Mesh] and its tree. Moving an instance touches no mesh. The zero
// value is empty and ready.
//
// It is used as a [BVH] is: change it, call Update, and then query it. After a
// mesh is deformed, update the mesh first and then the instances.
//
// Rays go down to the triangles. Box, sphere and frustum queries stop at each
// instance's [Instances.Bounds].
type Instances[T any] struct {
	top       BVH3[T]
	instances []instance `name:"copies"` // by id
}

// instance is one placed mesh.
type instance struct {
	mesh      *Mesh
	transform geom.Transform3 `name:"place"`
	inverse   geom.Transform3
	local     geom.Box // the mesh's bounds when the copy was last placed
}

// TriangleHit is where a ray meets an instance.
type TriangleHit[T any] struct {
	Item T
	// Triangle is the number of the triangle in the instance's mesh.
	Triangle int
	// Dist is the distance along the ray, in lengths of its Dir.
	Dist float32
}

var _ Index3[int] = (*Instances[int])(nil)

// Len returns the number of instances.
func (s *Instances[T]) Len() int { return s.top.Len() }

// Add places a copy of mesh, and returns its id. A copy whose place has no
// [geom.Transform3.Inverse] meets nothing. Add panics if mesh is nil.
func (s *Instances[T]) Add(mesh *Mesh, place geom.Transform3, item T) (id int) {
	if mesh == nil {
		panic("spatial: Instances.Add was given a nil mesh: make one with NewMesh")
	}
	id = s.top.Add(geom.Box{}, item)
	if id == len(s.instances) {
		s.instances = append(s.instances, instance{})
	}
	s.instances[id].mesh = mesh
	s.Move(id, place)
	return id
}

// Move gives an instance a new place. It panics if no instance has that id.
func (s *Instances[T]) Move(id int, place geom.Transform3) {
	s.top.check(id)
	inst := &s.instances[id]
	inverse := place.Inverse()
	inst.transform = place
	inst.inverse = inverse
	inst.local = inst.mesh.Bounds()
	bounds := emptyBox()
	if inverse != (geom.Transform3{}) {
		bounds = place.Box(inst.local)
	}
	s.top.Move(id, bounds)
}

// Remove takes an instance out. It panics if no instance has that id.
func (s *Instances[T]) Remove(id int) {
	s.top.Remove(id)
	s.instances[id] = instance{}
}

// Bounds returns the box around an instance: its mesh's bounds, placed by
// [geom.Transform3.Box]. It panics if no instance has that id.
func (s *Instances[T]) Bounds(id int) geom.Box {
	s.top.check(id)
	return s.top.tree.boxes[id]
}

// Update is [BVH.Update] for the top level. It also takes in deformed meshes.
func (s *Instances[T]) Update() (built bool) {
	for id := range s.instances {
		if inst := &s.instances[id]; inst.mesh != nil && inst.mesh.Bounds() != inst.local {
			s.Move(id, inst.transform)
		}
	}
	return s.top.Update()
}

// Decay is [BVH.Decay] for the top level.
func (s *Instances[T]) Decay() float32 { return s.top.Decay() }

// AppendInBox appends the instances whose bounds overlap box.
func (s *Instances[T]) AppendInBox(dst []T, box geom.Box) []T { return s.top.AppendInBox(dst, box) }

// AppendInSphere appends the instances whose bounds are nearer than radius to center.
func (s *Instances[T]) AppendInSphere(dst []T, center geom.Vec3, radius float32) []T {
	return s.top.AppendInSphere(dst, center, radius)
}

// AppendInFrustum appends the instances whose bounds view sees.
func (s *Instances[T]) AppendInFrustum(dst []T, view geom.Frustum) []T {
	return s.top.AppendInFrustum(dst, view)
}

// AppendNodes is [BVH3.AppendNodes] for the top level.
func (s *Instances[T]) AppendNodes(dst []Node3) []Node3 { return s.top.AppendNodes(dst) }

// Raycast is Pick without the triangle. See [Index3].
func (s *Instances[T]) Raycast(ray geom.Ray3, limit float32, test HitTest[T]) (Hit[T], bool) {
	hit, ok := s.Pick(ray, limit, test)
	return Hit[T]{hit.Item, hit.Dist}, ok
}

// Pick returns the first triangle that ray meets within limit. Test, which may be
// nil, is asked about instances, with the distance to the first triangle of each.
// Of instances met at the same distance, Pick returns the one with the lower id.
func (s *Instances[T]) Pick(ray geom.Ray3, limit float32, test HitTest[T]) (hit TriangleHit[T], ok bool) {
	var q boxQuery
	q.setRay(ray, limit)
	var best int32
	s.top.tree.visitOrdered(&q, func(id int32, entry float32) {
		next, met := s.exactHit(id, entry, ray, q.limit, test)
		if met && (next.Dist < q.limit || !ok || id < best) {
			hit = next
			ok = true
			best = id
			q.limit = next.Dist
		}
	})
	return hit, ok
}

// AnyHit reports whether Pick would find a triangle, but stops at the first
// instance that it hits.
func (s *Instances[T]) AnyHit(ray geom.Ray3, limit float32, test HitTest[T]) bool {
	var q boxQuery
	q.setRay(ray, limit)
	return s.top.tree.anyHit(&q, func(id int32, entry float32) (float32, bool) {
		if test == nil {
			inst := &s.instances[id]
			return entry, inst.mesh.AnyHit(inst.localRay(ray), q.limit, nil)
		}
		hit, ok := s.exactHit(id, entry, ray, q.limit, test)
		return hit.Dist, ok
	})
}

// exactHit casts ray at the mesh of an instance whose bounds it enters at entry.
func (s *Instances[T]) exactHit(id int32, entry float32, ray geom.Ray3, limit float32, test HitTest[T]) (TriangleHit[T], bool) {
	inst := &s.instances[id]
	item := s.top.items[id]
	hit, ok := inst.mesh.Raycast(inst.localRay(ray), limit, nil)
	if ok {
		hit.Dist, ok = test.refine(item, max(hit.Dist, entry), limit)
	}
	return TriangleHit[T]{item, hit.Item, hit.Dist}, ok
}

// localRay returns ray in the mesh's own space. Dir is not made a unit vector
// again, so distances mean the same in both spaces.
func (inst *instance) localRay(ray geom.Ray3) geom.Ray3 {
	return geom.Ray3{Origin: inst.inverse.Point(ray.Origin), Dir: inst.inverse.Vector(ray.Dir)}
}
