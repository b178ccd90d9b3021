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
	// Viewer is the player by whose view the server of a replicated match judges. Zero means that of
	// Skip, if it is an avatar or a part of one, and -1 means the present.
	Viewer Viewer
}

func (s *Space) resolve(f Filter) queryFilter {
	return queryFilter{anyMask: true, mask: f.Mask.or(All), exclude: flagIf(!f.Sensors, isSensor), skip: f.Skip, viewer: s.ViewerOf(f.Skip, f.Viewer)}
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
	q := queryShape{at: toVec(point)}
	return s.appendIn(dst, q.bounds(), filter, func(p *proxy) bool {
		_, depth := q.overlap(&p.shape)
		return depth >= 0
	})
}

// AppendInRect appends the entities whose colliders overlap box. Touching is not
// overlapping.
func (s *Space) AppendInRect(dst []ecs.Entity, box geom.Rect, filter Filter) []ecs.Entity {
	if !(box.Min.X <= box.Max.X && box.Min.Y <= box.Max.Y) {
		return dst
	}
	return s.appendIn(dst, box, filter, func(p *proxy) bool {
		if p.radius == 0 && p.hull == nil {
			return true
		}
		// An endless box is cut down to one that has a centre.
		near := p.bounds().Grow(1 + p.radius + p.core.Size().Len())
		area := shape{core: geom.Rect{Min: near.Clamp(box.Min), Max: near.Clamp(box.Max)}}
		q := area.asQuery()
		_, depth := q.overlap(&p.shape)
		return depth > 0
	})
}

// AppendInCircle appends the entities whose colliders come nearer than radius to
// center.
func (s *Space) AppendInCircle(dst []ecs.Entity, center geom.Vec2, radius float32, filter Filter) []ecs.Entity {
	if !(radius > 0) {
		return dst
	}
	q := queryShape{at: toVec(center), radius: float64(radius)}
	return s.appendIn(dst, q.bounds(), filter, func(p *proxy) bool {
		_, depth := q.overlap(&p.shape)
		return depth > 0
	})
}

// extent returns a box that holds every collider, in the view of a filter.
func (s *Space) extent(filter *queryFilter) geom.Rect {
	box := s.static.walls.bounds.Union(s.static.sensors.bounds)
	for _, index := range s.searchedIndexes() {
		for _, b := range index.bins {
			box = box.Union(s.boundsOf(b, filter))
		}
	}
	if filter.viewer != 0 {
		for _, b := range s.placed.bins {
			box = box.Union(s.boundsOf(b, filter))
		}
	}
	return box
}

// appendIn appends the entities of the proxies within bounds that pass an exact test.
func (s *Space) appendIn(dst []ecs.Entity, bounds geom.Rect, filter Filter, test func(*proxy) bool) []ecs.Entity {
	mem := s.borrow()
	defer s.scratches.Put(mem)
	resolved := s.resolve(filter)
	s.gather(mem, bounds, &resolved)
	first := len(dst)
	for i := range mem.candidates {
		if test(&mem.candidates[i]) {
			dst = append(dst, mem.candidates[i].entity)
		}
	}
	// A terrain is there once for each piece.
	found := dst[first:]
	slices.SortFunc(found, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	found = slices.Compact(found)
	return dst[:first+len(found)]
}

// Nearest returns the collider whose outline is nearest to point, if any is nearer
// than radius, which may be infinite.
func (s *Space) Nearest(point geom.Vec2, radius float32, filter Filter) (Hit, bool) {
	var buffer [1]Hit
	found := s.AppendNearest(buffer[:0], point, 1, radius, filter)
	return buffer[0], len(found) > 0
}

// AppendNearest appends up to k entities as [Space.Nearest] finds one, nearest first.
// Of two that are as near, the one with the lower [ecs.Entity.Index] is first.
func (s *Space) AppendNearest(dst []Hit, point geom.Vec2, k int, radius float32, filter Filter) []Hit {
	if k <= 0 || !(radius > 0) || !toVec(point).finite() {
		return dst
	}
	mem := s.borrow()
	defer s.scratches.Put(mem)
	resolved := s.resolve(filter)
	everything := s.extent(&resolved)

	// Search a circle, and double it until it holds k or there is no more to find.
	for reach := s.initialRadius(&resolved, radius); ; reach = min(2*reach, radius) {
		area := queryShape{at: toVec(point), radius: float64(reach)}
		last := reach == radius || contains(area.bounds(), everything)
		if last {
			reach = radius // what is in the corners of the box counts too
		}
		s.gather(mem, area.bounds(), &resolved)
		mem.keepNearest(point, reach, k)
		if last || len(mem.hits) == k {
			return append(dst, mem.hits...)
		}
	}
}

// initialRadius guesses how far the nearest collider is. It affects only speed.
func (s *Space) initialRadius(filter *queryFilter, radius float32) float32 {
	for _, trees := range [...]*staticTrees{&s.static.walls, &s.static.sensors} {
		if trees.len() > 0 {
			radius = min(radius, max(spacing(trees.bounds, trees.len()), 1))
		}
	}
	for _, index := range s.searchedIndexes() {
		for _, b := range index.bins {
			if b.matches(filter) {
				radius = min(radius, max(spacing(b.bounds, len(b.proxies)), 0x1p-10))
			}
		}
	}
	return radius
}

// spacing estimates half the distance between neighbours, of n spread over bounds.
func spacing(bounds geom.Rect, n int) float32 {
	return max(bounds.Size().X, bounds.Size().Y) / geom.Sqrt(4*float32(n))
}

// keepNearest sets mem.hits to the k nearest entities among mem.candidates, within reach.
func (mem *scratch) keepNearest(point geom.Vec2, reach float32, k int) {
	q := queryShape{at: toVec(point)}
	mem.hits = mem.hits[:0]
	for i := range mem.candidates {
		p := &mem.candidates[i]
		normal, depth := q.overlap(&p.shape)
		dist := max(-depth, 0)
		if float32(dist) < reach {
			onOutline := q.at.sub(normal.scale(dist))
			mem.hits = append(mem.hits, Hit{p.entity, onOutline.toVec2(), normal.toVec2(), float32(dist)})
		}
	}
	if k == 1 && len(mem.hits) > 0 {
		mem.hits = append(mem.hits[:0], slices.MinFunc(mem.hits, byDist))
		return
	}

	// A terrain counts once, by its nearest piece.
	slices.SortFunc(mem.hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Entity.Index(), b.Entity.Index()), byDist(a, b))
	})
	mem.hits = slices.CompactFunc(mem.hits, func(a, b Hit) bool { return a.Entity == b.Entity })
	slices.SortFunc(mem.hits, byDist)
	mem.hits = mem.hits[:min(k, len(mem.hits))]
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
	return s.firstHit(castShape{queryShape: queryShape{at: toVec(ray.Origin)}}, ray, limit, filter)
}

// Cast is [Space.Raycast] for the shape of a collider, on an entity that starts at
// the ray's origin. It slides past what it only touches, as a [Body] does. The
// collider's layer, mask and flags do not matter.
func (s *Space) Cast(c Collider, ray geom.Ray, limit float32, filter Filter) (Hit, bool) {
	return s.firstHit(newCastShape(c.queryShape(ray.Origin, unscaled)), ray, limit, filter)
}

func (s *Space) firstHit(shape castShape, ray geom.Ray, limit float32, filter Filter) (Hit, bool) {
	mem := s.borrow()
	defer s.scratches.Put(mem)
	cast := shapeCast{space: s, mem: mem, shape: shape, dir: toVec(ray.Dir), limit: float64(limit), filter: s.resolve(filter)}
	cast.run(&s.solids, &s.children, &s.others, &s.bullets, s.rigid.get())
	if len(mem.castHits) == 0 {
		return Hit{}, false
	}
	hit := &mem.castHits[0]
	at := toVec(ray.Origin).add(cast.dir.scale(hit.time))
	return Hit{hit.entity, at.toVec2(), hit.normal.toVec2(), float32(hit.time)}, true
}
