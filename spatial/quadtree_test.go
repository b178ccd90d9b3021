package spatial

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
)

// validate checks every invariant of the tree.
func (t *Quadtree[T]) validate() error {
	reached := 2
	if err := t.validateNode(quadRoot, &reached); err != nil {
		return err
	}
	if reached+4*len(t.freeNodes) != len(t.nodes) {
		return fmt.Errorf("of %d nodes, %d are in use and %d free", len(t.nodes), reached, 4*len(t.freeNodes))
	}
	for i, e := range t.nodes[quadNaN].entries {
		if isNaNFree(e.box) || t.locations[e.id] != (quadLocation{quadNaN, int32(i)}) {
			return fmt.Errorf("%v is wrongly among the boxes with a NaN", e)
		}
	}
	if held := int(t.nodes[quadRoot].count) + len(t.nodes[quadNaN].entries); held != t.Len() {
		return fmt.Errorf("it holds %d items of %d", held, t.Len())
	}
	return nil
}

func (t *Quadtree[T]) validateNode(node int32, reached *int) error {
	n := &t.nodes[node]
	for i, e := range n.entries {
		home := int32(quadRoot)
		for t.nodes[home].children != 0 && t.nodes[home].fitsChild(e.box) {
			home = t.nodes[home].childFor(e.box)
		}
		if home != node || t.locations[e.id] != (quadLocation{node, int32(i)}) || !rectContains(n.bounds, e.box) {
			return fmt.Errorf("node %d, with bounds %v, has %v, which belongs in %d and is listed at %v", node, n.bounds, e, home, t.locations[e.id])
		}
	}
	count := len(n.entries)
	for i, child := range t.childrenOf(n) {
		if child.parent != node || child.depth != n.depth+1 || !rectContains(n.bounds, child.bounds) {
			return fmt.Errorf("node %d does not hold its child %d", node, i)
		}
		if err := t.validateNode(n.children+int32(i), reached); err != nil {
			return err
		}
		count += int(child.count)
		*reached++
	}
	switch {
	case count != int(n.count):
		return fmt.Errorf("node %d counts %d items of %d", node, n.count, count)
	case n.depth > t.maxDepth:
		return fmt.Errorf("node %d is too deep", node)
	case n.children == 0 && count > t.capacity && n.depth < t.maxDepth:
		return fmt.Errorf("node %d has not split", node)
	case n.children != 0 && count <= t.capacity/2:
		return fmt.Errorf("node %d has not merged", node)
	}
	return nil
}

// quadModel is a tree beside a plain list. An item is its own id.
type quadModel struct {
	*testing.T
	tree  *Quadtree[int]
	ids   []int // sorted
	boxes map[int]geom.Rect
	r     geom.Rand
}

func (m *quadModel) change(box geom.Rect, growing bool) {
	choice := m.r.IntN(10)
	if len(m.ids) == 0 || choice < 1 || growing && choice < 5 {
		id := m.tree.Add(box, 0)
		m.tree.items[id], m.boxes[id] = id, box
		m.ids = append(m.ids, id)
		slices.Sort(m.ids)
		return
	}
	i := m.r.IntN(len(m.ids))
	id := m.ids[i]
	if choice < 6 {
		m.tree.Remove(id)
		m.ids = slices.Delete(m.ids, i, i+1)
		return
	}
	if choice < 9 {
		box = m.boxes[id].Move(m.r.In(squareAt(-4, -4, 8)))
	}
	m.tree.Move(id, box)
	m.boxes[id] = box
}

func (m *quadModel) expect(what string, got []int, wanted func(geom.Rect) bool) {
	want := slices.DeleteFunc(slices.Clone(m.ids), func(id int) bool { return !wanted(m.boxes[id]) })
	if slices.Sort(got); !slices.Equal(got, want) {
		m.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (m *quadModel) query(box geom.Rect) {
	radius := []float32{-1, 0, 3, 40, 500, float32(math.Inf(1)), oddNumber(&m.r)}[m.r.IntN(7)]
	p := box.Min
	m.expect("rect", m.tree.AppendInRect(nil, box), box.Overlaps)
	m.expect("circle", m.tree.AppendInCircle(nil, p, radius), func(b geom.Rect) bool { return radius > 0 && b.DistSq(p) < radius*radius })
	m.queryNearest(p, radius)
	m.queryRay(geom.Ray{Origin: p, Dir: geom.Vec2{X: float32(m.r.IntN(5) - 2), Y: float32(m.r.IntN(5) - 2)}}, radius)
}

func (m *quadModel) queryNearest(p geom.Vec2, radius float32) {
	k := []int{0, 1, 5, 64, 150}[m.r.IntN(5)]
	keep := func(id int) bool { return id%5 != 0 }
	var want []Hit[int]
	for _, id := range m.ids {
		if d := m.boxes[id].DistSq(p); keep(id) && radius > 0 && d < radius*radius {
			want = append(want, Hit[int]{id, d})
		}
	}
	slices.SortStableFunc(want, func(a, b Hit[int]) int { return cmp.Compare(a.Dist, b.Dist) })
	want = want[:min(k, len(want))]
	for i := range want {
		want[i].Dist = geom.Sqrt(want[i].Dist)
	}
	if got := m.tree.AppendNearest(nil, p, k, radius, keep); !slices.Equal(got, want) {
		m.Fatalf("%d nearest %v: got %v, want %v", k, p, got, want)
	}
}

func (m *quadModel) queryRay(ray geom.Ray, limit float32) {
	test := func(id int, entry float32) (float32, bool) { return entry + float32(id%3), id%4 != 0 }
	var want Hit[int]
	found := false
	for _, id := range m.ids {
		entry, hit := ray.HitRect(m.boxes[id], limit)
		if dist, ok := test(id, entry); hit && ok && dist <= limit && (!found || dist < want.Dist) {
			want, found = Hit[int]{id, dist}, true
		}
	}
	if got, ok := m.tree.Raycast(ray, limit, test); got != want || ok != found {
		m.Fatalf("ray %v: got %v %v, want %v %v", ray, got, ok, want, found)
	}
}

func (m *quadModel) queryPairs() {
	var boxes []geom.Rect
	for _, id := range m.ids {
		boxes = append(boxes, m.boxes[id])
	}
	var got []Pair
	for _, p := range m.tree.AppendPairs(nil) {
		got = append(got, Pair{uint32(slices.Index(m.ids, p[0])), uint32(slices.Index(m.ids, p[1]))})
	}
	if want := everyPair(boxes); !slices.Equal(sortedPairs(got), want) {
		m.Fatalf("pairs: got %v, want %v", got, want)
	}
}

func TestQuadtreeEqualsBruteForce(t *testing.T) {
	for name, layout := range boxLayouts {
		for seed, o := range []QuadtreeOptions{{}, {Capacity: 1, MaxDepth: 24}, {Capacity: 4, MaxDepth: 3}} {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				o.Bounds = squareAt(-128, -128, 256)
				m := quadModel{T: t, tree: NewQuadtree[int](o), boxes: map[int]geom.Rect{}, r: geom.NewRand(uint64(seed))}
				for step := range 900 {
					m.change(layout(&m.r, step), step < 450)
					if err := m.tree.validate(); err != nil {
						t.Fatalf("step %d: %v", step, err)
					}
					if step%4 == 0 {
						m.query(layout(&m.r, m.r.IntN(step+1)).Grow(float32(m.r.IntN(3) * 9)))
					}
					if step%100 == 50 {
						m.queryPairs()
					}
				}
			})
		}
	}
}

func TestQuadtreeCapsDepthAndLosesNoItemOnOnePoint(t *testing.T) {
	tree := NewQuadtree[int](QuadtreeOptions{Bounds: squareAt(0, 0, 64), MaxDepth: 5})
	for i := range 1000 {
		tree.Add(squareAt(7, 7, 0), i)
	}
	if found := len(tree.AppendInRect(nil, squareAt(6, 6, 2))); found != 1000 || len(tree.nodes) != 2+4*5 {
		t.Errorf("found %d items in %d nodes", found, len(tree.nodes))
	}
	for id := range 1000 {
		tree.Remove(id)
	}
	if err := tree.validate(); err != nil || tree.nodes[quadRoot].children != 0 {
		t.Errorf("the empty tree has not merged to its root: %v", err)
	}
}

func TestQuadtreeStaysSmallUnderABodyThatFallsForEver(t *testing.T) {
	tree := NewQuadtree[string](QuadtreeOptions{Bounds: squareAt(0, 0, 64), Capacity: 1})
	tree.Add(squareAt(50, 50, 1), "floor")
	id := tree.Add(squareAt(1, 1, 1), "body")
	for y := float32(1); y < 1e30; y *= 1.5 {
		box := geom.Rect{Min: geom.Vec2{Y: y}, Max: geom.Vec2{X: 1, Y: 1.1 * y}}
		tree.Move(id, box)
		if found := tree.AppendInRect(nil, box); !slices.Equal(found, []string{tree.Item(id)}) || len(tree.nodes) > 2+4*12 {
			t.Fatalf("at %v: found %v in %d nodes", y, found, len(tree.nodes))
		}
	}
}

func TestQuadtreeDoesNotAllocateWhenWarm(t *testing.T) {
	tree := NewQuadtree[int](QuadtreeOptions{Bounds: squareAt(-150, -150, 300)})
	boxes := layOut("scattered", 2000)
	for i, box := range boxes {
		tree.Add(box, i)
	}
	var (
		items []int
		hits  []Hit[int]
		pairs [][2]int
	)
	work := func() {
		for _, by := range []float32{5, 0} {
			for id, box := range boxes {
				tree.Move(id, box.Move(geom.Vec2{X: by}))
			}
		}
		items = tree.AppendInCircle(tree.AppendInRect(items[:0], squareAt(0, 0, 50)), geom.Vec2{}, 30)
		hits = tree.AppendNearest(hits[:0], geom.Vec2{}, 100, 1e9, func(id int) bool { return id > len(items) })
		tree.Raycast(geom.Ray{Dir: geom.Vec2{X: 1}}, 99, func(id int, d float32) (float32, bool) { return d, id > len(hits) })
		pairs = tree.AppendPairs(pairs[:0])
	}
	work()
	if n := testing.AllocsPerRun(5, work); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestQuadtreeNamesMisuse(t *testing.T) {
	tree := NewQuadtree[int](QuadtreeOptions{Bounds: squareAt(0, 0, 1)})
	tree.Remove(tree.Add(geom.Rect{}, 0))
	for want, misuse := range map[string]func(){
		"Bounds":     func() { NewQuadtree[int](QuadtreeOptions{}) },
		"MaxDepth":   func() { NewQuadtree[int](QuadtreeOptions{Bounds: squareAt(0, 0, 1), MaxDepth: 25}) },
		"no item 0":  func() { tree.Remove(0) },
		"no item -1": func() { tree.Move(-1, geom.Rect{}) },
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, want) {
					t.Errorf("the panic %q does not say %q", message, want)
				}
			}()
			misuse()
		}()
	}
}
