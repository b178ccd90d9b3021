package collision

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Filter says which colliders a query finds. The zero value finds all but sensors.
type Filter struct {
	// Mask holds the layers wanted. Zero means [All]. The colliders' own masks do
	// not matter.
	Mask Layers
	// Sensors finds sensors too.
	Sensors bool
	// Skip is never found: usually the one who asks.
	Skip ecs.Entity
}

func (f Filter) sieve() sieve {
	return sieve{All, f.Mask.or(All), traitIf(!f.Sensors, isSensor), f.Skip}
}

// Hit is what a ray, a cast or a search for the nearest found.
type Hit struct {
	Entity ecs.Entity
	// Point is on the collider, except after [Space.Cast]: there it is the position
	// at which the cast shape stops.
	Point geom.Vec2
	// Normal is a unit vector that points out of the collider.
	Normal geom.Vec2
	// Dist is 0 from inside. Along a ray it counts lengths of the ray's Dir.
	Dist float32
}

// AppendAt appends the entities whose colliders hold a point, edges included. Like
// the other queries of an area, it gives each once, by rising [ecs.Entity.Index].
func (s *Space) AppendAt(dst []ecs.Entity, point geom.Vec2, filter Filter) []ecs.Entity {
	f := figure{at: wide(point)}
	return s.appendIn(dst, f.bounds(), filter, func(it *item) bool {
		_, depth := f.overlap(&it.shape)
		return depth >= 0
	})
}

// AppendInRect appends the entities whose colliders overlap box. Touching is not
// overlapping.
func (s *Space) AppendInRect(dst []ecs.Entity, box geom.Rect, filter Filter) []ecs.Entity {
	if !(box.Min.X <= box.Max.X && box.Min.Y <= box.Max.Y) {
		return dst
	}
	return s.appendIn(dst, box, filter, func(it *item) bool {
		if it.radius == 0 && it.hull == nil {
			return true
		}
		// An endless box is cut down to one that has a centre.
		near := it.bounds().Grow(1 + it.radius + it.core.Size().Len())
		area := shape{core: geom.Rect{Min: near.Clamp(box.Min), Max: near.Clamp(box.Max)}}
		f := area.figure()
		_, depth := f.overlap(&it.shape)
		return depth > 0
	})
}

// AppendInCircle appends the entities whose colliders come nearer than radius to
// center.
func (s *Space) AppendInCircle(dst []ecs.Entity, center geom.Vec2, radius float32, filter Filter) []ecs.Entity {
	if !(radius > 0) {
		return dst
	}
	f := figure{at: wide(center), radius: float64(radius)}
	return s.appendIn(dst, f.bounds(), filter, func(it *item) bool {
		_, depth := f.overlap(&it.shape)
		return depth > 0
	})
}

// extent returns a box that holds every collider.
func (s *Space) extent() geom.Rect {
	box := s.stills.walls.bounds.Union(s.stills.sensors.bounds)
	for _, h := range s.herds() {
		for _, b := range h.bins {
			box = box.Union(b.bounds)
		}
	}
	return box
}

func (s *Space) appendIn(dst []ecs.Entity, bounds geom.Rect, filter Filter, counts func(*item) bool) []ecs.Entity {
	w, want, first := s.borrow(), filter.sieve(), len(dst)
	defer s.scratches.Put(w)
	s.gather(w, bounds, &want)
	for i := range w.items {
		if counts(&w.items[i]) {
			dst = append(dst, w.items[i].entity)
		}
	}
	slices.SortFunc(dst[first:], func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	return dst[:first+len(slices.Compact(dst[first:]))]
}

// Nearest returns the collider whose outline is nearest to point, if any is nearer
// than radius, which may be infinite.
func (s *Space) Nearest(point geom.Vec2, radius float32, filter Filter) (Hit, bool) {
	var room [1]Hit
	found := s.AppendNearest(room[:0], point, 1, radius, filter)
	return room[0], len(found) > 0
}

// AppendNearest appends up to k entities as [Space.Nearest] finds one, nearest first.
// Of two that are as near, the one with the lower [ecs.Entity.Index] is first.
func (s *Space) AppendNearest(dst []Hit, point geom.Vec2, k int, radius float32, filter Filter) []Hit {
	if k <= 0 || !(radius > 0) || !wide(point).finite() {
		return dst
	}
	w, want, all := s.borrow(), filter.sieve(), s.extent()
	defer s.scratches.Put(w)
	for reach := s.firstReach(&want, radius); ; reach = min(2*reach, radius) {
		area := figure{at: wide(point), radius: float64(reach)}
		last := reach == radius || holds(area.bounds(), all)
		if last {
			reach = radius
		}
		s.gather(w, area.bounds(), &want)
		if w.measure(point, reach, k); last || len(w.hits) == k {
			return append(dst, w.hits...)
		}
	}
}

// firstReach guesses how far the nearest collider is. It affects only speed.
func (s *Space) firstReach(want *sieve, radius float32) float32 {
	for _, f := range [...]*forest{&s.stills.walls, &s.stills.sensors} {
		if f.len() > 0 {
			radius = min(radius, max(spacing(f.bounds, f.len()), 1))
		}
	}
	for _, h := range s.herds() {
		for _, b := range h.bins {
			if b.suits(want) {
				radius = min(radius, max(spacing(b.bounds, len(b.items)), 0x1p-10))
			}
		}
	}
	return radius
}

func spacing(bounds geom.Rect, n int) float32 {
	return max(bounds.Size().X, bounds.Size().Y) / geom.Sqrt(4*float32(n))
}

// measure sets w.hits to the k nearest entities among w.items, within reach.
func (w *scratch) measure(point geom.Vec2, reach float32, k int) {
	f := figure{at: wide(point)}
	w.hits = w.hits[:0]
	for i := range w.items {
		normal, depth := f.overlap(&w.items[i].shape)
		dist := max(-depth, 0)
		if float32(dist) < reach {
			w.hits = append(w.hits, Hit{w.items[i].entity, f.at.sub(normal.scale(dist)).narrow(), normal.narrow(), float32(dist)})
		}
	}
	if k == 1 && len(w.hits) > 0 {
		w.hits = append(w.hits[:0], slices.MinFunc(w.hits, byDist))
		return
	}
	// A terrain counts once, by its nearest piece.
	slices.SortFunc(w.hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Entity.Index(), b.Entity.Index()), byDist(a, b)) })
	w.hits = slices.CompactFunc(w.hits, func(a, b Hit) bool { return a.Entity == b.Entity })
	slices.SortFunc(w.hits, byDist)
	w.hits = w.hits[:min(k, len(w.hits))]
}

func byDist(a, b Hit) int {
	if a.Dist != b.Dist {
		return cmp.Compare(a.Dist, b.Dist)
	}
	return cmp.Or(cmp.Compare(a.Entity.Index(), b.Entity.Index()), byPoint(a.Point, b.Point), byPoint(a.Normal, b.Normal))
}

func byPoint(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) }

// Raycast returns the first collider that a ray meets within limit, which may be
// infinite. A one-way collider stops only a ray from above, and a ray that starts
// on an outline and leads out does not hit it.
func (s *Space) Raycast(ray geom.Ray, limit float32, filter Filter) (Hit, bool) {
	return s.first(probe{figure: figure{at: wide(ray.Origin)}}, ray, limit, filter)
}

// Cast is [Space.Raycast] for the shape of a collider, on an entity that starts at
// the ray's origin. It slides past what it only touches, as a [Body] does. The
// collider's layer, mask and flags do not matter.
func (s *Space) Cast(c Collider, ray geom.Ray, limit float32, filter Filter) (Hit, bool) {
	return s.first(newProbe(c.figure(ray.Origin, unscaled)), ray, limit, filter)
}

func (s *Space) first(p probe, ray geom.Ray, limit float32, filter Filter) (Hit, bool) {
	w := s.borrow()
	defer s.scratches.Put(w)
	t := tracer{space: s, w: w, probe: p, dir: wide(ray.Dir), limit: float64(limit), want: filter.sieve()}
	t.run(&s.solids, &s.children, &s.others, &s.sweeps)
	if len(w.strikes) == 0 {
		return Hit{}, false
	}
	k := &w.strikes[0]
	return Hit{k.entity, wide(ray.Origin).add(t.dir.scale(k.time)).narrow(), k.normal.narrow(), float32(k.time)}, true
}
