package spatial

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
)

type (
	vec3 = geom.Vec3
	box3 = geom.Box
)

var infinite, notANumber = float32(math.Inf(1)), float32(math.NaN())

// shapeGen draws shapes within about 16 of the origin. Many numbers are whole, so
// that shapes often touch, coincide and lie on split planes, and a share are wild.
type shapeGen struct {
	geom.Rand
	wild float32
}

// withShapes runs a property once for each of some seeds.
func withShapes(t *testing.T, seeds int, property func(t *testing.T, d *shapeGen)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			property(t, &shapeGen{geom.NewRand(uint64(seed)), []float32{0, 0.004, 0.05}[seed%3]})
		})
	}
}

func (d *shapeGen) number(lo, hi float32) float32 {
	if d.Float32() < d.wild {
		wild := []float32{notANumber, infinite, math.MaxFloat32, 1e30, 1e9, 100, 1, 1e-20, 1e-44, 0}
		return wild[d.IntN(len(wild))] * float32(1-2*d.IntN(2))
	}
	x := d.Range(lo, hi)
	if d.IntN(3) > 0 {
		return geom.Floor(x + 0.5)
	}
	return x
}

func (d *shapeGen) vec(lo, hi float32) vec3 {
	return vec3{X: d.number(lo, hi), Y: d.number(lo, hi), Z: d.number(lo, hi)}
}

func (d *shapeGen) point() vec3 { return d.vec(-16, 16) }

func (d *shapeGen) box(size float32) box3 {
	if d.IntN(20) == 0 {
		return box3{Min: d.vec(-16, 2), Max: d.vec(-2, 16)}
	}
	corner := d.point()
	return box3{Min: corner, Max: corner.Add(d.vec(0, size))}
}

func (d *shapeGen) ray() geom.Ray3 { return geom.Ray3{Origin: d.point(), Dir: d.vec(-1.6, 1.6)} }

func (d *shapeGen) limit() float32 {
	if d.IntN(3) == 0 {
		return infinite
	}
	return d.number(0, 20)
}

func (d *shapeGen) triangle() geom.Triangle {
	a := d.point()
	return geom.Triangle{A: a, B: a.Add(d.vec(-6, 6)), C: a.Add(d.vec(-6, 6))}
}

func (d *shapeGen) frustum() geom.Frustum {
	if d.IntN(2) == 0 {
		camera := geom.LookAt(d.vec(-40, 40), d.point(), vec3{Y: 1})
		return geom.Perspective(camera, d.number(0.6, 2), 1.5, d.number(0, 2), 3*d.limit())
	}
	var view geom.Frustum
	for i := range view {
		view[i] = geom.Plane{Normal: d.vec(-1, 1), Offset: d.number(0, 30)}
	}
	return view
}

// hitTest returns no test, a filter, or a test that also moves hits about.
func (d *shapeGen) hitTest() HitTest[int] {
	switch d.IntN(3) {
	case 0:
		return nil
	case 1:
		return func(item int, entry float32) (float32, bool) { return entry, item%3 != 0 }
	}
	return func(item int, entry float32) (float32, bool) {
		return entry + []float32{0, 1, -1, 2.5, notANumber, infinite, 0}[item%7], item%5 != 0
	}
}

func flatVec(v vec3) geom.Vec2 { return geom.Vec2{X: v.X, Y: v.Y} }

// bruteList is the plain model of an index: a shape, or nil, for each id. Every
// test gives an item its id as its value.
type bruteList[S any] []*S

// put records the shape of the next item to be added, and checks the id that it gets.
func (l *bruteList[S]) put(t *testing.T, free *[]int, shape S, add func(item int) int) {
	want := len(*l)
	if last := len(*free) - 1; last >= 0 {
		want, *free = (*free)[last], (*free)[:last]
	} else {
		*l = append(*l, nil)
	}
	if id := add(want); id != want {
		t.Fatalf("Add gave id %d, want %d", id, want)
	}
	(*l)[want] = &shape
}

func (l bruteList[S]) where(match func(S) bool) (ids []int) {
	for id, s := range l {
		if s != nil && match(*s) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (l bruteList[S]) live() []int { return l.where(func(S) bool { return true }) }

// hits returns all hits, nearest first, by the contract of HitTest.
func (l bruteList[S]) hits(limit float32, test HitTest[int], meet func(S) (float32, bool)) (hits []Hit[int]) {
	for _, id := range l.live() {
		dist, ok := meet(*l[id])
		if ok && test != nil {
			exact, counts := test(id, dist)
			dist = max(dist, exact)
			ok = counts && dist <= min(limit, math.MaxFloat32)
		}
		if ok {
			hits = append(hits, Hit[int]{id, dist})
		}
	}
	slices.SortFunc(hits, byDistThenItem)
	return hits
}

func byDistThenItem(a, b Hit[int]) int {
	if a.Dist != b.Dist {
		return int(math.Copysign(1, float64(a.Dist-b.Dist)))
	}
	return a.Item - b.Item
}

// hitCounts counts what each kind of query found, so that a property cannot pass
// by finding nothing.
type hitCounts map[string]int

func (c hitCounts) same(t *testing.T, kind string, query any, got, want []int) {
	t.Helper()
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("%s %v found %v, want %v", kind, query, got, want)
	}
	c[kind] += len(want)
}

func (c hitCounts) first(t *testing.T, kind string, query any, got Hit[int], ok bool, want []Hit[int]) {
	t.Helper()
	if ok != (len(want) > 0) || ok && got != want[0] || !ok && got != (Hit[int]{}) {
		t.Fatalf("%s %v hit %v, %v, want the first of %v", kind, query, got, ok, want)
	}
	c[kind] += min(len(want), 1)
}

func (c hitCounts) enough(t *testing.T) {
	for kind, n := range c {
		if n < 200 && len(c) > 0 && !t.Failed() {
			t.Errorf("%s queries found only %d items", kind, n)
		}
	}
}

func wantPanicWith(t *testing.T, words string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "spatial: ") || !strings.Contains(got, words) {
			t.Errorf("the panic was %q, want one with %q", got, words)
		}
	}()
	f()
}
