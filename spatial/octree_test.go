package spatial

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
)

func cubeAt(center vec3, side float32) box3 {
	return geom.BoxAround(center, vec3{X: side, Y: side, Z: side})
}

// boxTree is what Octree and BVH3 have in common.
type boxTree interface {
	Index3[int]
	Add(box3, int) int
	Move(int, box3)
	Remove(int)
	AppendNodes([]Node3) []Node3
}

func TestOctreeEqualsBruteForce(t *testing.T) {
	found := hitCounts{}
	withShapes(t, 30, func(t *testing.T, d *shapeGen) {
		capacity := []int{1, 2, 5, 9, 20}[d.IntN(5)]
		o := NewOctree[int](OctreeOptions{
			Bounds:    cubeAt(vec3{}, []float32{32, 32, 20, 33.3, 1000}[d.IntN(5)]),
			Looseness: []float32{0, 1, 1.1, 2, 3}[d.IntN(5)],
			Capacity:  capacity, MergeBelow: d.IntN(capacity + 1), MaxDepth: d.IntN(9),
		})
		exerciseBoxTree(t, d, o, o.tree.validate, found)
		if n := o.tree.nodes[0]; n.children != 0 || n.total != 0 {
			t.Errorf("the emptied root is %+v", n)
		}
	})
	found.enough(t)
}

func TestBVH3EqualsBruteForce(t *testing.T) {
	found := hitCounts{}
	withShapes(t, 12, func(t *testing.T, d *shapeGen) {
		var b BVH3[int]
		exerciseBoxTree(t, d, &b, func() error { b.Update(); return b.tree.validate() }, found)
	})
	found.enough(t)
}

// exerciseBoxTree fills a tree, stirs it and empties it, checking all the way.
func exerciseBoxTree(t *testing.T, d *shapeGen, tree boxTree, settle func() error, found hitCounts) {
	var model bruteList[box3]
	var free []int
	for step := 0; step < 300 || tree.Len() > 0; step++ {
		switch live, op := model.live(), d.IntN(10); {
		case len(live) == 0 || step < 300 && op < 6:
			box := d.box(4)
			model.put(t, &free, box, func(item int) int { return tree.Add(box, item) })
		case op < 7:
			id := live[d.IntN(len(live))]
			tree.Remove(id)
			model[id], free = nil, append(free, id)
		default:
			id, box := live[d.IntN(len(live))], d.box(4)
			if op < 9 {
				box = model[id].Move(d.vec(-2, 2))
			}
			tree.Move(id, box)
			model[id] = &box
		}
		if err := settle(); err != nil || tree.Len() != len(model.live()) {
			t.Fatalf("step %d: %d items, want %d: %v", step, tree.Len(), len(model.live()), err)
		}
		checkBoxRegions(t, d, tree, model, found)
		ray, limit, test := d.ray(), d.limit(), d.hitTest()
		hit, ok := tree.Raycast(ray, limit, test)
		found.first(t, "ray", []any{ray, limit}, hit, ok, model.hits(limit, test, func(b box3) (float32, bool) { return ray.HitBox(b, limit) }))
		if b, is := tree.(*BVH3[int]); is && b.AnyHit(ray, limit, test) != ok {
			t.Fatalf("AnyHit of %v within %v is not %v", ray, limit, ok)
		}
	}
}

func checkBoxRegions(t *testing.T, d *shapeGen, tree Index3[int], model bruteList[box3], found hitCounts) {
	box, p, radius, view := d.box(12), d.point(), d.limit(), d.frustum()
	found.same(t, "box", box, tree.AppendInBox(nil, box), model.where(box.Overlaps))
	found.same(t, "sphere", []any{p, radius}, tree.AppendInSphere(nil, p, radius),
		model.where(func(b box3) bool { return radius > 0 && b.DistSq(p) < radius*radius }))
	found.same(t, "frustum", view, tree.AppendInFrustum(nil, view), model.where(view.Sees))
}

func TestItemsAcrossASplitPlaneDoNotPileUpAtTheRoot(t *testing.T) {
	fullest := func(looseness float32) (root, most int) {
		o, r := NewOctree[int](OctreeOptions{Bounds: cubeAt(vec3{}, 128), Looseness: looseness, Capacity: 16}), geom.NewRand(1)
		for i := range 3000 {
			o.Add(cubeAt(vec3{Y: r.Range(-63, 63), Z: r.Range(-63, 63)}, 1), i)
		}
		nodes := o.AppendNodes(nil)
		return nodes[0].Items, slices.MaxFunc(nodes, func(a, b Node3) int { return a.Items - b.Items }).Items
	}
	if root, _ := fullest(1); root != 3000 {
		t.Errorf("the plain octree has %d items at its root, want all 3000", root)
	}
	for _, looseness := range []float32{0, 2} {
		if root, most := fullest(looseness); root != 0 || most > 16 {
			t.Errorf("with looseness %v the root has %d items, and the fullest node %d", looseness, root, most)
		}
	}
}

func scatterOctree(n int) (*Octree[int], []box3) {
	o, d := NewOctree[int](OctreeOptions{Bounds: cubeAt(vec3{}, 128)}), shapeGen{Rand: geom.NewRand(1)}
	boxes := make([]box3, n)
	for i := range boxes {
		boxes[i] = cubeAt(d.vec(-60, 60), 1)
		o.Add(boxes[i], i)
	}
	return o, boxes
}

func TestNodeWhollyInViewIsTakenWithoutTestingItsItems(t *testing.T) {
	o, _ := scatterOctree(2000)
	// With the stored boxes blanked, an item that was tested would be left out.
	for _, loc := range o.tree.locations {
		setLaneBox(o.tree.pages[loc.slot>>3].rows[:], int(loc.slot&7), emptyBox())
	}
	view := geom.Perspective(geom.LookAt(vec3{Z: -400}, vec3{}, vec3{Y: 1}), 1, 1, 1, 1000)
	if n := len(o.AppendInFrustum(nil, view)); n != 2000 {
		t.Errorf("%d of 2000 items were taken untested", n)
	}
}

func TestShortMovesStayInTheirLeaf(t *testing.T) {
	o, boxes := scatterOctree(2000)
	before := slices.Clone(o.tree.locations)
	for id, box := range boxes {
		o.Move(id, box.Move(vec3{X: 2, Y: -2, Z: 2}))
	}
	if !slices.Equal(before, o.tree.locations) {
		t.Error("an item changed its place in the tree")
	}
}

func TestOctreeSteadyUseAllocatesNothing(t *testing.T) {
	o, boxes := scatterOctree(3000)
	items, turn := make([]int, 0, 9000), 0
	view := geom.Perspective(geom.Translation3(vec3{}), 1, 1, 1, 1000)
	round := func() {
		turn++
		for id, box := range boxes {
			o.Move(id, cubeAt(box.Center().Scale(1/float32(1+turn%3)), 1))
		}
		o.Remove(5)
		o.Add(boxes[5], 5)
		items = o.AppendInFrustum(o.AppendInSphere(o.AppendInBox(items[:0], boxes[9]), vec3{}, 30), view)
		o.Raycast(geom.Ray3{Dir: vec3{X: 1}}, infinite, func(item int, entry float32) (float32, bool) { return entry, item != turn })
	}
	for range 9 {
		round()
	}
	if allocs := testing.AllocsPerRun(1, func() { round(); round(); round() }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestOctreeMisusePanicsWithTheMend(t *testing.T) {
	unit := cubeAt(vec3{}, 1)
	for words, options := range map[string]OctreeOptions{
		"Bounds is {{0 0 0}":  {},
		"Bounds is {{-Inf":    {Bounds: cubeAt(vec3{}, infinite)},
		"Looseness is 0.5":    {Bounds: unit, Looseness: 0.5},
		"Looseness is NaN":    {Bounds: unit, Looseness: notANumber},
		"Capacity is -1":      {Bounds: unit, Capacity: -1},
		"MergeBelow is 9: it": {Bounds: unit, Capacity: 8, MergeBelow: 9},
		"MaxDepth is 99":      {Bounds: unit, MaxDepth: 99},
	} {
		wantPanicWith(t, words, func() { NewOctree[int](options) })
	}
	wantPanicWith(t, "NewOctree", func() { new(Octree[int]).Add(unit, 0) })
	o := NewOctree[string](OctreeOptions{Bounds: unit})
	if id := o.Add(unit, "a"); o.Item(id) != "a" {
		t.Errorf("item %d is %q", id, o.Item(id))
	}
	o.Remove(0)
	wantPanicWith(t, "no item has id 0", func() { o.Move(0, unit) })
	wantPanicWith(t, "no item has id -1", func() { o.Remove(-1) })
}
