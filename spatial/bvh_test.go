package spatial

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
)

// flatShape is a box, or a segment.
type flatShape struct {
	box     geom.Rect
	segment *geom.Segment
}

func (d *shapeGen) flatShape() flatShape {
	if d.IntN(3) > 0 {
		return flatShape{box: boxToRect(d.box(3))}
	}
	tri := d.triangle()
	return flatShape{segment: &geom.Segment{A: flatVec(tri.A), B: flatVec(tri.B)}}
}

func (s flatShape) overlaps(box geom.Rect) bool {
	if s.segment != nil {
		return s.segment.Overlaps(box)
	}
	return s.box.Overlaps(box)
}

func (s flatShape) distSq(p geom.Vec2) float32 {
	if s.segment != nil {
		return s.segment.DistSq(p)
	}
	return s.box.DistSq(p)
}

func (s flatShape) sweep(box geom.Rect, dir geom.Vec2, limit float32) (float32, bool) {
	if s.segment != nil {
		return box.SweepSegment(dir, *s.segment, limit)
	}
	return box.Sweep(dir, s.box, limit)
}

func TestBVHEqualsBruteForce(t *testing.T) {
	found := hitCounts{}
	withShapes(t, 24, func(t *testing.T, d *shapeGen) {
		var b BVH[int]
		var model bruteList[flatShape]
		var free []int
		add := func() {
			s := d.flatShape()
			model.put(t, &free, s, func(item int) int {
				if s.segment != nil {
					return b.AddSegment(*s.segment, item)
				}
				return b.Add(s.box, item)
			})
		}
		for step := range 100 {
			switch live, op := model.live(), d.IntN(40); {
			case step == 10:
				for range d.IntN(300) {
					add()
				}
			case op == 0 && step > 70:
				b.Reset()
				model, free = nil, nil
			case op < 12 || len(live) == 0:
				add()
			case op < 20:
				id := live[d.IntN(len(live))]
				b.Remove(id)
				model[id], free = nil, append(free, id)
			default:
				id, s := live[d.IntN(len(live))], d.flatShape()
				if model[id] = &s; s.segment != nil {
					b.MoveSegment(id, *s.segment)
				} else {
					b.Move(id, s.box)
				}
			}
			[]func(){b.Refit, b.Refit, b.Build, func() { b.Update() }}[d.IntN(4)]()
			if err := b.tree.validate(); err != nil || b.Len() != len(model.live()) {
				t.Fatalf("step %d: %d items, want %d: %v", step, b.Len(), len(model.live()), err)
			}
			checkBVHRegions(t, d, &b, model, found)
			checkBVHSweeps(t, d, &b, model, found)
		}
	})
	found.enough(t)
}

func checkBVHRegions(t *testing.T, d *shapeGen, b *BVH[int], model bruteList[flatShape], found hitCounts) {
	box := boxToRect(d.box(8))
	found.same(t, "rect", box, b.AppendInRect(nil, box), model.where(func(s flatShape) bool { return s.overlaps(box) }))

	p, radius := flatVec(d.point()), d.limit()
	near := model.where(func(s flatShape) bool { return radius > 0 && s.distSq(p) < radius*radius })
	found.same(t, "circle", []any{p, radius}, b.AppendInCircle(nil, p, radius), near)

	var keep func(int) bool
	if d.IntN(2) == 0 {
		keep = func(item int) bool { return item%4 != 0 }
		near = slices.DeleteFunc(near, func(id int) bool { return !keep(id) })
	}
	var want []Hit[int]
	for _, id := range near {
		want = append(want, Hit[int]{id, model[id].distSq(p)})
	}
	slices.SortFunc(want, byDistThenItem)
	k := []int{-1, 0, 1, 1, 5, 64, 65, 150, math.MaxInt}[d.IntN(9)]
	want = want[:max(0, min(k, len(want)))]
	for i := range want {
		want[i].Dist = geom.Sqrt(want[i].Dist)
	}
	if got := b.AppendNearest(nil, p, k, radius, keep); !slices.Equal(got, want) {
		t.Fatalf("the %d nearest to %v within %v are %v, want %v", k, p, radius, got, want)
	}
	found["nearest"] += len(want)
}

func checkBVHSweeps(t *testing.T, d *shapeGen, b *BVH[int], model bruteList[flatShape], found hitCounts) {
	ray3, limit, test := d.ray(), d.limit(), d.hitTest()
	ray := geom.Ray{Origin: flatVec(ray3.Origin), Dir: flatVec(ray3.Dir)}
	if live := model.live(); len(live) > 0 && d.IntN(2) == 0 {
		// Whether a ray aimed at a corner hits is decided by rounding.
		box := model[live[d.IntN(len(live))]].box
		ray.Dir = geom.Vec2{X: box.Min.X, Y: box.Max.Y}.Sub(ray.Origin).Unit()
	}
	want := model.hits(limit, test, func(s flatShape) (float32, bool) {
		if s.segment != nil {
			return ray.HitSegment(*s.segment, limit)
		}
		return ray.HitRect(s.box, limit)
	})
	hit, ok := b.Raycast(ray, limit, test)
	found.first(t, "ray", []any{ray, limit}, hit, ok, want)
	if b.AnyHit(ray, limit, test) != ok {
		t.Fatalf("AnyHit of %v within %v is not %v", ray, limit, ok)
	}

	box := boxToRect(d.box(2))
	meet := func(s flatShape) (float32, bool) { return s.sweep(box, ray.Dir, limit) }
	hit, ok = b.Sweep(box, ray.Dir, limit, test)
	found.first(t, "sweep", []any{box, ray.Dir, limit}, hit, ok, model.hits(limit, test, meet))
	all := b.AppendSwept(nil, box, ray.Dir, limit)
	if slices.SortFunc(all, byDistThenItem); !slices.Equal(all, model.hits(limit, nil, meet)) {
		t.Fatalf("%v swept by %v within %v touches %v, want %v", box, ray.Dir, limit, all, model.hits(limit, nil, meet))
	}
}

// scatterBVH fills a BVH with unit squares, one for each 16 of area.
func scatterBVH(n int) (*BVH[int], []geom.Rect) {
	r, b := geom.NewRand(1), new(BVH[int])
	side := 4 * geom.Sqrt(float32(n))
	boxes := make([]geom.Rect, n)
	for i := range boxes {
		boxes[i] = geom.RectAt(r.In(geom.Rect{Max: geom.Vec2{X: side, Y: side}}), geom.Vec2{X: 1, Y: 1})
		b.Add(boxes[i], i)
	}
	b.Update()
	return b, boxes
}

func TestBVHRebuildsOnlyWhenItHasDecayed(t *testing.T) {
	const n = 2000
	for name, c := range map[string]struct {
		move    func(boxes []geom.Rect, i int) geom.Rect
		decayed bool
	}{
		"all move together": {func(b []geom.Rect, i int) geom.Rect { return b[i].Move(geom.Vec2{X: 500}) }, false},
		"all jitter":        {func(b []geom.Rect, i int) geom.Rect { return b[i].Move(geom.Heading(float32(i))) }, false},
		"all change places": {func(b []geom.Rect, i int) geom.Rect { return b[(i+1)%n] }, true},
		"all rush into a corner": {func(b []geom.Rect, i int) geom.Rect {
			return geom.Rect{Min: b[(i+1)%n].Min.Scale(0.01), Max: b[(i+1)%n].Max.Scale(0.01)}
		}, true},
	} {
		for _, outlier := range []bool{false, true} {
			b, boxes := scatterBVH(n)
			if outlier {
				b.Add(geom.RectAt(geom.Vec2{X: 1e9}, geom.Vec2{}), n)
				b.Update()
			}
			for i := range boxes {
				b.Move(i, c.move(boxes, i))
			}
			b.Refit()
			decay := b.Decay()
			if built := b.Update(); built != c.decayed || decay > 1.5 != c.decayed || built && b.Decay() != 1 {
				t.Errorf("%s (outlier: %v): decay %v, built %v, then decay %v", name, outlier, decay, built, b.Decay())
			}
		}
	}
}

func TestBVHRayTestsFewItems(t *testing.T) {
	b, _ := scatterBVH(20_000)
	r, tested := geom.NewRand(2), 0
	count := func(_ int, entry float32) (float32, bool) { tested++; return entry, true }
	for range 1000 {
		b.Raycast(geom.Ray{Origin: r.In(geom.Rect{Max: geom.Vec2{X: 500, Y: 500}}), Dir: geom.Heading(r.Range(0, 7))}, infinite, count)
	}
	if tested < 900 || tested > 1300 {
		t.Errorf("1,000 rays tested %d items, want about one each", tested)
	}
	if lanes := 8 * len(b.tree.children); lanes > 2*20_000 {
		t.Errorf("20,000 items take %d lanes", lanes)
	}
}

func TestBVHOutlinesAreItsNodesInView(t *testing.T) {
	b, _ := scatterBVH(2000)
	everywhere, view := geom.Rect{}.Grow(infinite), geom.Rect{Max: geom.Vec2{X: 40, Y: 30}}
	all := b.AppendNodes(nil, everywhere)
	if len(all) != len(b.tree.nodes) || len(new(BVH[int]).AppendNodes(nil, everywhere)) != 0 {
		t.Errorf("%d nodes have %d outlines, or an empty tree has some", len(b.tree.nodes), len(all))
	}
	want := slices.DeleteFunc(all, func(r geom.Rect) bool { return !r.Overlaps(view) })
	if got := b.AppendNodes(nil, view); !slices.Equal(got, want) {
		t.Errorf("the outlines in view are %v, want %v", got, want)
	}
}

func TestBVHSteadyUseAllocatesNothing(t *testing.T) {
	b, boxes := scatterBVH(2000)
	items, hits := make([]int, 0, 2000), make([]Hit[int], 0, 2000)
	p, odd := geom.Vec2{X: 90, Y: 90}, 1
	ray, box := geom.Ray{Origin: p, Dir: geom.Heading(1)}, geom.RectAt(p, geom.Vec2{X: 9, Y: 9})
	allocs := testing.AllocsPerRun(5, func() {
		test := func(item int, entry float32) (float32, bool) { return entry, item%2 == odd }
		b.Remove(7)
		b.Move(b.AddSegment(geom.Segment{B: p}, 7), boxes[7])
		b.Update()
		b.Build()
		items = b.AppendInCircle(b.AppendInRect(items[:0], box), p, 20)
		hits = b.AppendSwept(b.AppendNearest(hits[:0], p, 100, infinite, func(i int) bool { return i != odd }), box, ray.Dir, 50)
		b.Raycast(ray, 100, test)
		b.AnyHit(ray, 100, test)
		b.Sweep(box, ray.Dir, 100, test)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestBVHMisusePanicsWithTheMend(t *testing.T) {
	var b BVH[string]
	id := b.Add(geom.Rect{}, "a")
	wantPanicWith(t, "call Update", func() { b.AppendInRect(nil, geom.Rect{}) })
	if b.Item(id) != "a" {
		t.Errorf("item %d is %q", id, b.Item(id))
	}
	b.Remove(id)
	wantPanicWith(t, "no item has id 0", func() { b.Remove(id) })
	wantPanicWith(t, "no item has id 0", func() { b.Item(id) })
	wantPanicWith(t, "no item has id -1", func() { b.Move(-1, geom.Rect{}) })
	wantPanicWith(t, "no triangle 0", func() { NewMesh(nil).Move(0, geom.Triangle{}) })
	wantPanicWith(t, "nil mesh", func() { new(Instances[int]).Add(nil, geom.Transform3{}, 0) })
}
