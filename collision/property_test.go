package collision_test

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// doubt is the distance within which rounding may decide.
const doubt = 1e-3

// jumble is a stage full of all kinds of collider, which it changes at random.
type jumble struct {
	*stage
	geom.Rand
	area     geom.Rect
	layers   int
	entities []ecs.Entity
	meshes   map[*collision.Mesh][]collision.Piece
}

func newJumble(s *stage, seed uint64, n int) *jumble {
	j := &jumble{stage: s, Rand: geom.NewRand(seed), layers: []int{1, 4, 64}[seed%3], meshes: map[*collision.Mesh][]collision.Piece{}}
	j.area = geom.Rect{}.Grow(5 * geom.Sqrt(float32(n)))
	for range n {
		j.spawn()
	}
	return j
}

// spot is often on whole numbers, so that shapes touch and coincide.
func (j *jumble) spot(in geom.Rect) geom.Vec2 {
	p := j.In(in)
	if j.IntN(2) == 0 {
		p = xy(geom.Floor(p.X), geom.Floor(p.Y))
	}
	return p
}

func (j *jumble) offset(limit float32) geom.Vec2 { return j.spot(geom.Rect{}.Grow(limit)) }

func (j *jumble) collider() collision.Collider {
	c := collision.Collider{Size: j.spot(rect(2, 2, 7, 7)), Offset: j.offset(2), Sensor: j.IntN(5) == 0}
	if j.IntN(2) == 0 {
		c.Radius = c.Size.X / 2
	}
	return c.On(collision.Layers(j.IntN(j.layers)), collision.Layers(j.IntN(j.layers)))
}

func (j *jumble) corners(around geom.Vec2) (corners []geom.Vec2) {
	for range 2 + j.IntN(4) {
		corners = append(corners, around.Add(j.offset(8)))
	}
	return corners
}

func (j *jumble) ground() collision.Terrain {
	var pieces []collision.Piece
	for range j.IntN(6) {
		pieces = append(pieces, polygon(j.corners(j.spot(j.area))...), collision.Piece{Box: geom.RectAt(j.spot(j.area), j.spot(rect(1, 1, 9, 9)))})
	}
	mesh, c := collision.NewMesh(pieces), j.collider()
	j.meshes[mesh] = pieces
	return collision.Terrain{Mesh: mesh, Key: mesh.Key(), Layer: c.Layer, Mask: c.Mask, Sensor: c.Sensor}
}

func (j *jumble) spawn() {
	var e ecs.Entity
	switch kind := j.IntN(30); {
	case kind == 0:
		e = set(j.stage, j.terrain(), j.ground())
	case kind < 4:
		e = set(j.stage, j.static(j.spot(j.area), j.collider()), collision.NewPolygon(j.corners(xy(0, 0))...))
	case kind < 15:
		e = j.static(j.spot(j.area), j.collider())
	case kind < 19:
		e = set(j.stage, j.mover(j.spot(j.area), j.offset(60), j.collider()), collision.Crowd{})
	default:
		e = j.mover(j.spot(j.area), j.offset(3).Scale(60), j.collider())
	}
	j.entities = append(j.entities, e)
}

// meddle makes one change, of any kind that the indexes must notice.
func (j *jumble) meddle() {
	s, e := j.stage, j.entities[j.IntN(len(j.entities))]
	if ecs.ReaderOf[collision.Terrain](j.w).Has(e) {
		if set(s, e, j.ground()); j.IntN(4) == 0 {
			j.w.Despawn(e)
		}
		return
	}
	changes := []func(){
		j.spawn, j.spawn,
		func() { j.w.Despawn(e) },
		func() { set(s, e, motion.Position(j.spot(j.area))) },
		func() { set(s, e, j.collider()) },
		func() { set(s, e, motion.Scale(j.offset(2).Add(xy(0.25, 0.25)))) },
		func() { set(s, e, motion.Velocity(j.offset(100))) },
		func() { set(s, e, collision.NewPolygon(j.corners(xy(0, 0))...)) },
		func() { ecs.StoreOf[motion.Scale](j.w).Remove(e) },
		func() { ecs.StoreOf[motion.Velocity](j.w).Remove(e) },
		func() { ecs.StoreOf[collision.Polygon](j.w).Remove(e) },
		func() { ecs.StoreOf[collision.Collider](j.w).Remove(e) },
	}
	changes[j.IntN(len(changes))]()
}

func TestContactsAndEventsMatchTheModel(t *testing.T) {
	seen := 0
	for seed := range uint64(6) {
		j := newJumble(newStage(t), seed, 130)
		var snapshot ecs.Snapshot
		for tick := range 12 {
			switch tick {
			case 3:
				j.w.Snapshot(&snapshot)
			case 8:
				j.w.Restore(&snapshot)
			}
			for range j.IntN(3) * j.IntN(12) {
				j.meddle()
			}
			before := slices.Clone(j.contacts.All)
			j.step(1)
			j.checkContacts()
			j.checkEvents(before)
			seen += len(j.contacts.All)
		}
	}
	if seen < 1000 {
		t.Errorf("only %d contacts were checked", seen)
	}
}

func (j *jumble) checkContacts() {
	things, listed := j.things(j.meshes), j.contacts.All
	for i, a := range things {
		for _, b := range things[i+1:] {
			depth := math.Inf(-1)
			if a.layer&b.mask != 0 && a.mask&b.layer != 0 && (!a.static || !b.static) && (!a.crowd || !b.crowd) {
				for _, own := range a.blobs {
					depth = max(depth, -b.gap(own))
				}
			}
			if len(listed) == 0 || listed[0].A != a.entity || listed[0].B != b.entity {
				if depth > doubt {
					j.Fatalf("no contact for %+v and %+v, %v deep", a, b, depth)
				}
				continue
			}
			c, single := listed[0], len(a.blobs)+len(b.blobs) == 2
			if c.Depth == 0 && depth < doubt && j.isFast(a.entity, b.entity) {
				listed = listed[1:] // a crossing: see TestCrossingsMatchSmallSteps
				continue
			}
			if c.Depth <= 0 || math.Abs(float64(c.Depth)-depth) > doubt || c.LayerA != a.layer || c.LayerB != b.layer ||
				single && math.Abs(apartAlong(a.blobs[0], b.blobs[0], pt(c.Normal))+depth) > doubt {
				j.Fatalf("%+v for %+v and %+v, %v deep", c, a, b, depth)
			}
			listed = listed[1:]
		}
	}
	if len(listed) > 0 {
		j.Fatalf("%+v is out of order, or of nothing", listed[0])
	}
}

func (j *jumble) checkEvents(before []collision.Contact) {
	// among returns the contacts whose pair is in another list, or is not.
	among := func(list, other []collision.Contact, want bool) []collision.Contact {
		return slices.DeleteFunc(slices.Clone(list), func(c collision.Contact) bool {
			return slices.ContainsFunc(other, func(o collision.Contact) bool { return o.A == c.A && o.B == c.B }) != want
		})
	}
	now := j.contacts.All
	if !slices.Equal(j.began, among(now, before, false)) || !slices.Equal(j.stayed, among(now, before, true)) || !slices.Equal(j.ended, among(before, now, false)) {
		j.Fatalf("from %v to %v: began %v, stayed %v, ended %v", before, now, j.began, j.stayed, j.ended)
	}
}

func TestQueriesMatchTheModel(t *testing.T) {
	for seed := range uint64(6) {
		j := newJumble(newStage(t), seed, 150)
		for range 25 {
			j.meddle()
			j.space.Refresh()
			filter := collision.Filter{Mask: collision.Layers(j.IntN(j.layers)), Sensors: j.IntN(2) == 0, Skip: j.entities[j.IntN(150)]}
			things := slices.DeleteFunc(j.things(j.meshes), func(t thing) bool {
				return filter.Mask != 0 && t.layer&filter.Mask == 0 || t.sensor && !filter.Sensors || t.entity == filter.Skip
			})
			at, size := j.spot(j.area), j.spot(rect(1, 1, 25, 25))
			j.checkArea(things, blob{points: []point{pt(at)}}, j.space.AppendAt(nil, at, filter))
			j.checkArea(things, boxBlob(geom.RectAt(at, size)), j.space.AppendInRect(nil, geom.RectAt(at, size), filter))
			j.checkArea(things, blob{[]point{pt(at)}, float64(size.X)}, j.space.AppendInCircle(nil, at, size.X, filter))
			j.checkNearest(things, at, 1+j.IntN(2)*j.IntN(9), size.X, filter)
			ray, c := geom.Ray{Origin: at, Dir: j.offset(2).Add(xy(float32(j.IntN(2)*6-3), 0)).Rotate(float32(j.IntN(2)))}, j.collider()
			hit, ok := j.space.Raycast(ray, size.Y, filter)
			j.checkCast(things, blob{points: []point{pt(at)}}, ray, size.Y, hit, ok)
			hit, ok = j.space.Cast(c, ray, size.Y, filter)
			j.checkCast(things, blobOf(c, at, xy(1, 1)), ray, size.Y, hit, ok)
		}
	}
}

func (j *jumble) checkArea(things []thing, area blob, found []ecs.Entity) {
	for _, t := range things {
		listed := len(found) > 0 && found[0] == t.entity
		if listed {
			found = found[1:]
		}
		if gap := t.gap(area); listed && gap > doubt || !listed && gap < -doubt {
			j.Fatalf("%+v is %v from %v, and listed: %v", t, gap, area, listed)
		}
	}
	if len(found) > 0 {
		j.Fatalf("%v is out of order, or not wanted", found[0])
	}
}

func (j *jumble) checkNearest(things []thing, at geom.Vec2, k int, radius float32, filter collision.Filter) {
	var want []float64
	dists := map[ecs.Entity]float64{}
	for _, t := range things {
		if dist := max(t.gap(blob{points: []point{pt(at)}}), 0); dist < float64(radius) {
			want, dists[t.entity] = append(want, dist), dist
		}
	}
	slices.Sort(want)
	hits := j.space.AppendNearest(nil, at, k, radius, filter)
	if len(hits) != min(k, len(want)) {
		j.Fatalf("%d nearest to %v: %v, want %v", k, at, hits, want)
	}
	for i, h := range hits {
		dist, ok := dists[h.Entity]
		if delete(dists, h.Entity); !ok || math.Abs(dist-want[i]) > doubt || !near(h.Dist, float32(dist), doubt) || !near(h.Point.Sub(at).Len(), h.Dist, doubt) {
			j.Fatalf("%d nearest to %v: %v, want %v", k, at, hits, want)
		}
	}
}

// checkCast wants the hit to be on the surface, and nothing to be entered before it.
func (j *jumble) checkCast(things []thing, cast blob, ray geom.Ray, limit float32, hit collision.Hit, ok bool) {
	const slop = 0.02
	if ok {
		limit = hit.Dist
		t := things[slices.IndexFunc(things, func(t thing) bool { return t.entity == hit.Entity })]
		there := cast.moved(pt(ray.Dir.Scale(hit.Dist)))
		if gap := t.gap(there); gap > doubt || hit.Dist > 0 && (gap < -slop || hit.Normal.Dot(ray.Dir) > 0 || !slices.ContainsFunc(t.blobs, func(b blob) bool {
			return math.Abs(apartAlong(there, b, pt(hit.Normal))) < slop
		})) {
			j.Fatalf("%v along %v: %+v is %v from %+v", cast, ray, hit, gap, t)
		}
	}
	for _, t := range things {
		for _, b := range t.blobs {
			if when := firstWithin(cast, b, pt(ray.Dir), float64(limit), -slop); when < float64(limit) {
				j.Fatalf("%v along %v: %+v, %v, but it is in %+v at %v", cast, ray, hit, ok, t, when)
			}
		}
	}
}

// Whatever it is told to do, a body that starts clear never ends a tick inside a
// wall, and never gets out of a pen whose sides have no thickness.
func TestBodiesStayOutOfWallsAndInTheirPen(t *testing.T) {
	for seed := range uint64(12) {
		j := newJumble(newStage(t), seed*3, 0)
		j.area = geom.Rect{}.Grow(40).Move(xy(float32(seed%2)*5000, 0))
		var pieces []collision.Piece
		for i := range 7 {
			corner := func(i int) geom.Vec2 {
				return j.area.Center().Add(geom.Heading(float32(i%7) * 2 * math.Pi / 7).Scale(75))
			}
			pieces = append(pieces, polygon(corner(i), corner(i+1)), polygon(j.corners(j.spot(j.area))...))
			j.static(j.spot(j.area), j.collider())
		}
		j.meshes[get[collision.Terrain](j.stage, j.terrain(pieces...)).Mesh] = pieces
		walls := slices.DeleteFunc(j.things(j.meshes), func(t thing) bool { return t.sensor })
		j.space.Refresh()
		for range 4 {
			j.checkRoaming(walls)
		}
	}
}

func (j *jumble) checkRoaming(walls []thing) {
	m := collision.Mover{Collider: j.collider(), Position: j.spot(j.area.Grow(-10)), Body: collision.Body{
		Gravity: float32(j.IntN(3)-1) * 900, Step: float32(j.IntN(2) * 3), Bounce: float32(j.IntN(2)) * j.Float32(),
	}}
	for i := range 150 {
		if i%5 == 0 {
			m.Velocity = j.offset(3).Scale([]float32{1, 60, 5000}[j.IntN(3)])
		}
		before := m
		j.space.Advance(&m, tick)
		for _, wall := range walls {
			if gap := wall.gap(blobOf(m.Collider, m.Position, xy(1, 1))); gap < -0.02 || m.Position.Add(m.Collider.Offset).Sub(j.area.Center()).Len() > 75 {
				j.Fatalf("tick %d, from %+v to %+v: %v from %+v", i, before, m, gap, wall)
			}
		}
	}
}
