package spatial

import (
	"slices"
	"sync"
	"testing"

	"github.com/shoal/shoal/geom"
)

func (d *shapeGen) mesh(n int) (*Mesh, bruteList[geom.Triangle]) {
	triangles, model := make([]geom.Triangle, n), make(bruteList[geom.Triangle], n)
	for i := range triangles {
		triangles[i] = d.triangle()
		model[i] = &triangles[i]
	}
	return NewMesh(triangles), model
}

func TestMeshEqualsBruteForce(t *testing.T) {
	found := hitCounts{}
	withShapes(t, 18, func(t *testing.T, d *shapeGen) {
		m, model := d.mesh(1 + d.IntN(400))
		for range 100 {
			if err := m.tree.validate(); err != nil {
				t.Fatal(err)
			}
			box, p, radius, view := d.box(12), d.point(), d.limit(), d.frustum()
			found.same(t, "box", box, m.AppendInBox(nil, box), model.where(func(s geom.Triangle) bool { return s.Overlaps(box) }))
			found.same(t, "sphere", []any{p, radius}, m.AppendInSphere(nil, p, radius),
				model.where(func(s geom.Triangle) bool { return radius > 0 && s.DistSq(p) < radius*radius }))
			found.same(t, "frustum", view, m.AppendInFrustum(nil, view), model.where(view.SeesTriangle))

			ray, limit, test := d.ray(), d.limit(), d.hitTest()
			hit, ok := m.Raycast(ray, limit, test)
			found.first(t, "ray", []any{ray, limit}, hit, ok,
				model.hits(limit, test, func(s geom.Triangle) (float32, bool) { return ray.HitTriangle(s, limit) }))
			if m.AnyHit(ray, limit, test) != ok {
				t.Fatalf("AnyHit of %v within %v is not %v", ray, limit, ok)
			}

			i := d.IntN(m.Len())
			*model[i] = d.triangle()
			m.Move(i, *model[i])
			[]func(){m.Refit, m.Refit, m.Build, func() { m.Update() }}[d.IntN(4)]()
		}
	})
	found.enough(t)
}

func (d *shapeGen) place() geom.Transform3 {
	place := geom.Scaling3(d.vec(-2, 2).Scale(0.3).Add(vec3{X: 0.3, Y: 0.4, Z: 0.4}))
	if d.IntN(2) == 0 {
		place = place.Then(geom.Rotation3(d.point(), d.number(0, 7)))
	}
	return place.Then(geom.Translation3(d.point()))
}

type placedMesh struct {
	mesh  *Mesh
	place geom.Transform3
}

func (p placedMesh) bounds() box3 {
	if p.place.Inverse() == (geom.Transform3{}) {
		return emptyBox()
	}
	local := emptyBox()
	for i := range p.mesh.Len() {
		local = local.Union(p.mesh.Triangle(i).Bounds())
	}
	return p.place.Box(local)
}

// pick tries every triangle.
func (p placedMesh) pick(ray geom.Ray3, limit float32) (triangle int, dist float32, ok bool) {
	entry, inside := ray.HitBox(p.bounds(), limit)
	inverse := p.place.Inverse()
	ray = geom.Ray3{Origin: inverse.Point(ray.Origin), Dir: inverse.Vector(ray.Dir)}
	for i := range p.mesh.Len() {
		if at, hit := ray.HitTriangle(p.mesh.Triangle(i), limit); hit && (!ok || at < dist) {
			triangle, dist, ok = i, at, true
		}
	}
	return triangle, max(dist, entry), ok && inside
}

func TestInstancesEqualBruteForce(t *testing.T) {
	found := hitCounts{}
	withShapes(t, 12, func(t *testing.T, d *shapeGen) {
		var meshes []*Mesh
		for _, n := range []int{0, 3, 40, 60} {
			m, _ := d.mesh(n)
			meshes = append(meshes, m)
		}
		var s Instances[int]
		var model bruteList[placedMesh]
		var free []int
		for range 150 {
			switch live, op := model.live(), d.IntN(10); {
			case op < 5 || len(live) == 0:
				p := placedMesh{meshes[d.IntN(4)], d.place()}
				model.put(t, &free, p, func(item int) int { return s.Add(p.mesh, p.place, item) })
			case op == 5:
				id := live[d.IntN(len(live))]
				s.Remove(id)
				model[id], free = nil, append(free, id)
			case op == 6:
				m := meshes[1+d.IntN(3)]
				m.Move(d.IntN(m.Len()), d.triangle())
				m.Update()
			default:
				id := live[d.IntN(len(live))]
				model[id].place = d.place()
				s.Move(id, model[id].place)
			}
			s.Update()
			if err := s.top.tree.validate(); err != nil || s.Len() != len(model.live()) {
				t.Fatalf("%d instances, want %d: %v", s.Len(), len(model.live()), err)
			}
			checkInstances(t, d, &s, model, found)
		}
	})
	found.enough(t)
}

func checkInstances(t *testing.T, d *shapeGen, s *Instances[int], model bruteList[placedMesh], found hitCounts) {
	boxes := make(bruteList[box3], len(model))
	for _, id := range model.live() {
		boxes[id] = new(model[id].bounds())
	}
	checkBoxRegions(t, d, s, boxes, found)

	ray, limit, test := d.ray(), d.limit(), d.hitTest()
	hit, ok := s.Raycast(ray, limit, test)
	found.first(t, "ray", []any{ray, limit}, hit, ok, model.hits(limit, test, func(p placedMesh) (float32, bool) {
		_, dist, ok := p.pick(ray, limit)
		return dist, ok
	}))
	if s.AnyHit(ray, limit, test) != ok {
		t.Fatalf("AnyHit of %v within %v is not %v", ray, limit, ok)
	}
	if picked, ok := s.Pick(ray, limit, test); ok {
		if want, _, _ := model[picked.Item].pick(ray, limit); picked.Triangle != want {
			t.Fatalf("%v picked %+v, want triangle %d", ray, picked, want)
		}
	}
}

// The model above goes through Transform3.Inverse, as Instances does. This one
// places the triangles instead.
func TestPickAgreesWithTheTrianglesPlacedInTheWorld(t *testing.T) {
	d := shapeGen{Rand: geom.NewRand(1)}
	m, _ := d.mesh(50)
	var s Instances[int]
	var world []geom.Triangle
	for item := range 20 {
		place := geom.Scaling3(vec3{X: -0.5, Y: 1.5, Z: 0.7}).Then(geom.Rotation3(d.point(), d.Range(0, 7))).Then(geom.Translation3(d.point()))
		s.Add(m, place, item)
		for _, tri := range m.triangles {
			world = append(world, geom.Triangle{A: place.Point(tri.A), B: place.Point(tri.B), C: place.Point(tri.C)})
		}
	}
	s.Update()
	flat, hits := NewMesh(world), 0
	for range 1000 {
		ray := geom.Ray3{Origin: d.point(), Dir: vec3{X: d.Range(-2, 2), Y: d.Range(-2, 2), Z: d.Range(-2, 2)}}
		want, hit := flat.Raycast(ray, infinite, nil)
		if got, ok := s.Pick(ray, infinite, nil); ok != hit || got.Item*50+got.Triangle != want.Item || geom.Abs(got.Dist-want.Dist) > 0.01 {
			t.Fatalf("%v picked %+v, want %+v", ray, got, want)
		}
		hits += int(bitIf(hit))
	}
	if hits < 100 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestMovingAnInstanceTouchesNoMeshAndAllocatesNothing(t *testing.T) {
	d := shapeGen{Rand: geom.NewRand(1)}
	m, _ := d.mesh(500)
	rows := slices.Clone(m.tree.rows)
	var s Instances[int]
	for item := range 8 {
		s.Add(m, d.place(), item)
	}
	items := make([]int, 0, 1500)
	allocs := testing.AllocsPerRun(10, func() {
		for id := range s.Len() {
			s.Move(id, d.place())
		}
		s.Update()
		s.Pick(d.ray(), infinite, nil)
		s.AnyHit(d.ray(), infinite, nil)
		items = m.AppendInFrustum(m.AppendInSphere(m.AppendInBox(items[:0], s.Bounds(0)), vec3{}, 9), d.frustum())
	})
	// NewMesh lets go of the builder's memory, so a second build would show there.
	if allocs != 0 || m.tree.refs != nil || !slices.Equal(rows, m.tree.rows) {
		t.Errorf("%v allocations; the mesh was built again: %v", allocs, m.tree.refs != nil)
	}
}

func TestTreesServeSeveralReadersAtOnce(t *testing.T) {
	b, _ := scatterBVH(1000)
	o, _ := scatterOctree(1000)
	m, _ := (&shapeGen{Rand: geom.NewRand(1)}).mesh(500)
	var answers [4][]int
	var readers sync.WaitGroup
	for i := range answers {
		readers.Go(func() {
			for d := (shapeGen{Rand: geom.NewRand(2)}); len(answers[i]) < 5000; {
				hit, _ := m.Raycast(d.ray(), infinite, nil)
				near := b.AppendNearest(nil, flatVec(d.point()), 3, infinite, nil)
				answers[i] = o.AppendInSphere(append(answers[i], hit.Item, near[2].Item), d.point(), 15)
			}
		})
	}
	readers.Wait()
	for _, got := range answers[1:] {
		if !slices.Equal(got, answers[0]) {
			t.Fatal("two readers got different answers")
		}
	}
}
