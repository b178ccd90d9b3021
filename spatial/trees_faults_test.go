package spatial

import (
	"testing"

	"github.com/shoal/shoal/geom"
)

// checkTreesOn puts boxes in an Octree, a BVH3 and, seen along z, a BVH, and
// compares a box query and a ray with brute force. It returns what the ray hits.
func checkTreesOn(t *testing.T, boxes []box3, query box3, ray geom.Ray3) (hit Hit[int], ok bool) {
	t.Helper()
	o := NewOctree[int](OctreeOptions{Bounds: cubeAt(vec3{}, 32), Capacity: 2, MaxDepth: 6})
	var solid BVH3[int]
	var flat BVH[int]
	var model bruteList[box3]
	for i, box := range boxes {
		o.Add(box, i)
		solid.Add(box, i)
		flat.Add(boxToRect(box), i)
		model = append(model, &box)
	}
	solid.Update()
	flat.Update()
	for _, err := range []error{o.tree.validate(), solid.tree.validate(), flat.tree.validate()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if nodes, height := len(o.tree.nodes), max(solid.tree.height(), flat.tree.height()); nodes > 1+8*6*len(boxes) || height > maxSAHDepth+4 {
		t.Errorf("the octree has %d nodes, and a BVH %d levels", nodes, height)
	}
	found, rect, ray2 := hitCounts{}, boxToRect(query), geom.Ray{Origin: flatVec(ray.Origin), Dir: flatVec(ray.Dir)}
	found.same(t, "rect", rect, flat.AppendInRect(nil, rect), model.where(func(b box3) bool { return boxToRect(b).Overlaps(rect) }))
	hit, ok = flat.Raycast(ray2, infinite, nil)
	found.first(t, "ray", ray2, hit, ok, model.hits(infinite, nil, func(b box3) (float32, bool) { return ray2.HitRect(boxToRect(b), infinite) }))
	for _, tree := range []Index3[int]{o, &solid} {
		found.same(t, "box", query, tree.AppendInBox(nil, query), model.where(query.Overlaps))
		hit, ok = tree.Raycast(ray, infinite, nil)
		found.first(t, "ray", ray, hit, ok, model.hits(infinite, nil, func(b box3) (float32, bool) { return ray.HitBox(b, infinite) }))
	}
	return hit, ok
}

// among returns box, as item 0, and enough others to split the trees. They all
// lie at a negative y.
func among(box box3) []box3 {
	boxes := []box3{box}
	for i := range 40 {
		boxes = append(boxes, cubeAt(vec3{X: float32(i%8*4 - 14), Y: float32(-2 - i/8*3), Z: float32(i%3 - 1)}, 1))
	}
	return boxes
}

func TestTreesLoseNoneOfManyItemsOnOnePoint(t *testing.T) {
	spot, boxes := vec3{X: 3, Y: 3, Z: 3}, make([]box3, 2000)
	for i := range boxes {
		boxes[i] = cubeAt(spot, 0)
	}
	if hit, ok := checkTreesOn(t, boxes, cubeAt(spot, 1), geom.Ray3{Dir: spot}); !ok || hit.Item != 0 {
		t.Errorf("the ray gives %v, %v, want the lowest id", hit, ok)
	}
}

func TestBVHDepthIsCappedWhenEachItemIsFarBeyondTheLast(t *testing.T) {
	var boxes []box3
	for x := float32(1e-30); x < 1e38; x *= 1.05 {
		boxes = append(boxes, cubeAt(vec3{X: x}, x/100))
	}
	checkTreesOn(t, boxes, cubeAt(vec3{}, 1), geom.Ray3{Dir: vec3{X: 1}})
}

func TestTreesFindAFlatBoxOnTheRootsBorder(t *testing.T) {
	flat := box3{Min: vec3{X: 16, Y: 2, Z: 2}, Max: vec3{X: 16, Y: 4, Z: 4}}
	if hit, _ := checkTreesOn(t, among(flat), cubeAt(flat.Center(), 1), geom.Ray3{Origin: vec3{Y: 3, Z: 3}, Dir: vec3{X: 1}}); hit != (Hit[int]{0, 16}) {
		t.Errorf("the ray gives %v", hit)
	}
}

func TestTreesHitWithARayAlongAFace(t *testing.T) {
	box := box3{Min: vec3{X: 4}, Max: vec3{X: 6, Y: 2, Z: 2}}
	for _, zero := range []float32{0, -1 / infinite} {
		if hit, _ := checkTreesOn(t, among(box), box, geom.Ray3{Dir: vec3{X: 1, Y: zero, Z: zero}}); hit != (Hit[int]{0, 4}) {
			t.Errorf("the ray gives %v", hit)
		}
	}
}

func TestTreesFindAnItemOutsideTheRoot(t *testing.T) {
	far := cubeAt(vec3{Y: 1001}, 2)
	if hit, _ := checkTreesOn(t, among(far), far, geom.Ray3{Origin: vec3{Y: 900}, Dir: vec3{Y: 1}}); hit != (Hit[int]{0, 100}) {
		t.Errorf("the ray gives %v", hit)
	}
}

func TestInTreesNaNOverlapsNothing(t *testing.T) {
	lost, all := cubeAt(vec3{X: notANumber, Y: 5}, 2), cubeAt(vec3{}, infinite)
	if hit, ok := checkTreesOn(t, among(lost), all, geom.Ray3{Dir: vec3{Y: 1}}); ok {
		t.Errorf("the ray hits %v", hit)
	}
	if hit, ok := checkTreesOn(t, among(all), lost, geom.Ray3{Dir: lost.Min}); ok {
		t.Errorf("a ray with a NaN hits %v", hit)
	}
}

func TestTreesFollowABodyThatFallsForEverInBoundedMemory(t *testing.T) {
	o, _ := scatterOctree(500)
	b, _ := scatterBVH(500)
	octNodes, builds := len(o.tree.nodes), 0
	for y := float32(1); y < infinite; {
		y *= 1.1
		box, query := cubeAt(vec3{X: 300, Y: y}, 1), cubeAt(vec3{X: 300, Y: y}, y/100)
		o.Move(0, box)
		b.Move(0, boxToRect(box))
		builds += int(bitIf(b.Update()))
		if want := int(bitIf(query.Overlaps(box))); len(o.AppendInBox(nil, query)) < want || len(b.AppendInRect(nil, boxToRect(query))) < want {
			t.Fatalf("the body is lost at %v", y)
		}
	}
	if len(o.tree.nodes) > octNodes || len(b.tree.nodes) > 250 || builds > 3 || o.tree.validate() != nil || b.tree.validate() != nil {
		t.Errorf("the octree has %d nodes, from %d; the BVH has %d after %d builds", len(o.tree.nodes), octNodes, len(b.tree.nodes), builds)
	}
}
