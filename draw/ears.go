package draw

import (
	"cmp"
	"slices"
	"sort"

	"github.com/shoal/shoal/geom"
)

// earClipper cuts a polygon into triangles. An ear is a corner that is convex and holds no other.
// Only a reflex corner can be inside one, so those are kept in order of x, and an ear is tested
// against the few that lie above or below it. Its lists are reused.
type earClipper struct {
	corners []ringCorner
	reflex  []reflexCorner
	turn    float32 // see winding
}

// ringCorner is a corner of what is left of the polygon.
type ringCorner struct {
	at             geom.Vec2
	previous, next int
	reflex         int // its index among those, or -1
}

type reflexCorner struct {
	at     geom.Vec2
	corner int
	// from is its own index while it is reflex. Afterwards it leads towards the next that is.
	from int
}

// clip calls cut with each triangle of a ring.
func (e *earClipper) clip(ring []geom.Vec2, turn float32, cut func(a, b, c geom.Vec2)) {
	e.link(ring, turn)
	// A ring that crosses itself may have no ear, so after a whole lap of misses any corner is cut.
	for i, left, misses := 0, len(ring), 0; left >= 3; {
		b := e.corners[i]
		if misses < left && !e.isEar(i) {
			i = b.next
			misses++
			continue
		}
		cut(ring[b.previous], b.at, ring[b.next])
		e.corners[b.previous].next = b.next
		e.corners[b.next].previous = b.previous
		e.dropReflex(i)
		for _, neighbour := range [...]int{b.previous, b.next} {
			if e.bend(neighbour) > 0 {
				e.dropReflex(neighbour)
			}
		}
		left--
		misses = 0

		// Passing over a convex corner keeps the triangles small, where they would make a fan.
		i = b.next
		if after := e.corners[i].next; e.corners[after].reflex < 0 {
			i = after
		}
	}
}

func (e *earClipper) link(ring []geom.Vec2, turn float32) {
	n := len(ring)
	e.turn = turn
	e.corners = e.corners[:0]
	for i, at := range ring {
		e.corners = append(e.corners, ringCorner{at, (i + n - 1) % n, (i + 1) % n, -1})
	}
	e.reflex = e.reflex[:0]
	for i, at := range ring {
		if e.bend(i) <= 0 {
			e.reflex = append(e.reflex, reflexCorner{at: at, corner: i})
		}
	}
	slices.SortFunc(e.reflex, func(a, b reflexCorner) int { return cmp.Compare(a.at.X, b.at.X) })
	for i := range e.reflex {
		e.reflex[i].from = i
		e.corners[e.reflex[i].corner].reflex = i
	}
}

// side is positive if p is on the inner side of a line.
func (e *earClipper) side(from, to, p geom.Vec2) float32 {
	return to.Sub(from).Cross(p.Sub(from)) * e.turn
}

// bend is positive at a convex corner.
func (e *earClipper) bend(i int) float32 {
	b := &e.corners[i]
	return e.side(e.corners[b.previous].at, b.at, e.corners[b.next].at)
}

func (e *earClipper) dropReflex(corner int) {
	if i := e.corners[corner].reflex; i >= 0 {
		e.reflex[i].from = i + 1
		e.corners[corner].reflex = -1
	}
}

// reflexFrom returns the first that is still reflex from an index on, and shortens the way there.
func (e *earClipper) reflexFrom(start int) int {
	i := start
	for i < len(e.reflex) && e.reflex[i].from != i {
		i = e.reflex[i].from
	}
	for start < i {
		next := e.reflex[start].from
		e.reflex[start].from = i
		start = next
	}
	return i
}

func (e *earClipper) isEar(i int) bool {
	if !(e.bend(i) >= 0) {
		return false
	}
	a := e.corners[e.corners[i].previous].at
	b := e.corners[i].at
	c := e.corners[e.corners[i].next].at
	minX, maxX := min(a.X, b.X, c.X), max(a.X, b.X, c.X)
	minY, maxY := min(a.Y, b.Y, c.Y), max(a.Y, b.Y, c.Y)
	first := sort.Search(len(e.reflex), func(j int) bool { return e.reflex[j].at.X >= minX })
	for j := e.reflexFrom(first); j < len(e.reflex) && e.reflex[j].at.X <= maxX; j = e.reflexFrom(j + 1) {
		p := e.reflex[j].at
		if p.Y < minY || p.Y > maxY || p == a || p == b || p == c {
			continue
		}
		if e.side(a, b, p) >= 0 && e.side(b, c, p) >= 0 && e.side(c, a, p) >= 0 {
			return false
		}
	}
	return true
}
