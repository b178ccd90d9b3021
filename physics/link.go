package physics

import (
	"math"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/convex"
	"github.com/shoal/shoal/physics/internal/kernel"
	"github.com/shoal/shoal/physics/internal/solver"
)

// This file makes world a solver.Host and a collision.RigidWorld.

// ground is what turns static colliders into the solver's pieces.
type ground struct {
	shapes   []collision.RigidShape
	polygons []convex.Polygon
	corners  []geom.Vec2

	plain      Surface
	surfaces   *ecs.Reader[Surface]
	all        *ecs.Query[surfaceChunk]
	anySurface bool
	surfaceSum uint64 // changes if the surface of any ground may have
}

type surfaceChunk struct {
	Entities []ecs.Entity
	Surface  []Surface `ecs:"read"`
}

// refreshGround tells the solver what has changed in the ground.
func (w *world) refreshGround() error {
	if box, changed := w.link.RefreshGround(); changed {
		w.solver.GroundChanged(box)
	}

	g := &w.ground
	g.anySurface = false
	var sum uint64
	for c := range g.all.Chunks() {
		g.anySurface = true
		for i, s := range c.Surface {
			if err := check(amount("friction", s.Friction), field{"restitution", s.Restitution, 0, 100}, length("belt", s.Belt)); err != nil {
				return blame("Surface", c.Entities[i], err)
			}
			w.family = w.tree.AppendFamily(w.family[:0], c.Entities[i])
			for _, e := range w.family {
				sum += mix(mix(mix(e.Bits(), s.Friction), s.Restitution), s.Belt)
			}
		}
	}
	if sum != g.surfaceSum {
		g.surfaceSum = sum
		w.solver.GroundChanged(geom.Rect{}.Grow(kernel.Far))
	}
	return nil
}

func mix(sum uint64, x float32) uint64 {
	sum = (sum ^ uint64(math.Float32bits(x))) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32
}

// surfaceOf returns the Surface of an entity, or of its nearest ancestor that has one.
func (w *world) surfaceOf(e ecs.Entity) Surface {
	for ; w.ground.anySurface && e != (ecs.Entity{}); e = w.tree.Parent(e) {
		if s := w.ground.surfaces.Get(e); s != nil {
			return *s
		}
	}
	return w.ground.plain
}

// AppendGround implements solver.Host.
func (w *world) AppendGround(dst []solver.Piece, box geom.Rect) []solver.Piece {
	g := &w.ground
	g.shapes = w.link.AppendGround(g.shapes[:0], box)
	for i := range g.shapes {
		shape := &g.shapes[i]
		s := w.surfaceOf(shape.Entity)
		surface := solver.Surface{Friction: s.Friction, Restitution: s.Restitution, Belt: s.Belt, Layer: uint32(shape.Layer), Mask: uint32(shape.Mask)}
		if shape.OneWay {
			surface.Traits |= solver.OneWay
		}
		frame := kernel.Pose{At: shape.Bounds.Center(), Heading: geom.Vec2{X: 1}}

		// A box, a circle and a level or upright segment are all boxes to the kernels.
		size := shape.Bounds.Size()
		switch {
		case shape.Radius > 0:
			g.polygons = append(g.polygons[:0], convex.Box(geom.Vec2{}, shape.Radius))
			surface.Traits |= solver.IsBox
		case size == geom.Vec2{}:
			continue
		case shape.Corners == nil || size.X == 0 || size.Y == 0:
			g.polygons = append(g.polygons[:0], convex.Box(size.Scale(0.5), 0))
			surface.Traits |= solver.IsBox
		default:
			g.corners = g.corners[:0]
			for _, corner := range shape.Corners {
				g.corners = append(g.corners, corner.Sub(frame.At))
			}
			g.polygons = convex.AppendFan(g.polygons[:0], 0, g.corners)
		}

		// A piece's number is in the low bits, and that of a slice of its fan above.
		const pieceBits = 22
		for k := range g.polygons {
			number := (uint32(shape.Number) + uint32(k)<<pieceBits) &^ (1 << 31)
			part := solver.Part{Outline: g.polygons[k], Frame: frame, Surface: surface}
			dst = append(dst, solver.Piece{Entity: shape.Entity, Number: number, Part: part, Bounds: shape.Bounds})
		}
	}
	return dst
}

// Frozen implements solver.Host.
func (w *world) Frozen(e ecs.Entity) bool { return w.frozen.Has(e) }

// Refresh implements collision.RigidWorld.
func (w *world) Refresh() (bodies int, sensors, changed bool) {
	w.refreshBodies()
	changed = w.mirror.reshaped
	w.mirror.reshaped = false
	return w.mirror.bodies, w.mirror.sensors > 0, changed
}

// EachShape implements collision.RigidWorld. A rounded polygon is given as several shapes: its
// edges moved outwards, and a circle at each corner.
func (w *world) EachShape(visit func(*collision.RigidShape)) {
	polygon, out := &w.shown.polygon, &w.shown.shape
	for row := range w.solver.Bodies() {
		if w.mirror.entries[row].blueprint.isProxy {
			continue
		}
		out.Entity = w.solver.Entity(row)
		out.Number = 0
		out.Moved, _ = w.travel(row)
		for shape := range w.solver.ShapesOf(row) {
			surface := w.solver.Shape(polygon, shape)
			out.Layer, out.Mask = collision.Layers(surface.Layer), collision.Layers(surface.Mask)
			out.Sensor = surface.Traits&solver.Sensor != 0
			out.OneWay = surface.Traits&solver.OneWay != 0
			if polygon.Radius == 0 || polygon.Count == 1 {
				w.show(polygon, visit)
			} else {
				w.showRounded(visit)
			}
		}
	}
}

// shown is the memory of EachShape, which would otherwise escape to the heap.
type shown struct {
	polygon, piece convex.Polygon
	shape          collision.RigidShape
}

func (w *world) show(p *convex.Polygon, visit func(*collision.RigidShape)) {
	out := &w.shown.shape
	out.Corners = p.Corners[:p.Count]
	out.Normals = p.Normals[:p.Count]
	out.Radius = p.Radius
	out.Bounds = p.Core().Grow(p.Radius)
	visit(out)
	out.Number++
}

func (w *world) showRounded(visit func(*collision.RigidShape)) {
	whole, piece := &w.shown.polygon, &w.shown.piece
	for _, corner := range whole.Corners[:whole.Count] {
		*piece = convex.New(whole.Radius, corner)
		w.show(piece, visit)
	}
	if whole.Count > 2 {
		*piece = *whole
		piece.Radius = 0
		w.show(piece, visit)
	}
	for i, from := range whole.Corners[:whole.Count] {
		to := whole.Corners[(i+1)%int(whole.Count)]
		out := whole.Normals[i].Scale(whole.Radius)
		*piece = convex.New(0, from.Add(out), to.Add(out), to.Sub(out), from.Sub(out))
		w.show(piece, visit)
		if whole.Count == 2 {
			return // the other edge gives the same
		}
	}
}

// travel returns how far a body went in this tick's step, and how far it turned.
func (w *world) travel(row int32) (geom.Vec2, float32) {
	if !w.stepped {
		return geom.Vec2{}, 0
	}
	return w.solver.Travel(row)
}

// MovedAt implements collision.RigidWorld.
func (w *world) MovedAt(e ecs.Entity, point geom.Vec2) geom.Vec2 {
	row := w.solver.Find(e)
	way, angle := w.travel(row)
	arm := point.Sub(w.solver.Body(row).Pose.At.Sub(way))
	return way.Add(arm.Rotate(angle).Sub(arm))
}

// AppendContacts implements collision.RigidWorld.
func (w *world) AppendContacts(dst []collision.Contact, keep func(a, b ecs.Entity) bool) []collision.Contact {
	return w.solver.AppendTouches(dst, keep)
}

// AppendContactsOf implements collision.RigidWorld.
func (w *world) AppendContactsOf(dst []collision.Contact, e ecs.Entity) []collision.Contact {
	first := len(dst)
	dst = w.solver.AppendTouchesOf(dst, e, ecs.Entity{})
	for i := first; i < len(dst); i++ {
		dst[i], _ = dst[i].Of(e)
	}
	return dst
}

// Contact implements collision.RigidWorld.
func (w *world) Contact(a, b ecs.Entity) (collision.Contact, bool) {
	var buffer [4]collision.Contact
	found := w.solver.AppendTouchesOf(buffer[:0], a, b)
	if len(found) == 0 || b == (ecs.Entity{}) {
		return collision.Contact{}, false
	}
	return found[0].Of(a)
}

// Push implements collision.RigidWorld. It is a collision without bounce, of which only the
// rigid body feels its half: package collision has already stopped the other.
func (w *world) Push(p collision.Push) {
	const leastMass = 0.1 // so that a bullet of a few pixels still knocks
	meter := w.solver.Config().Meter
	mass := max(p.Area/(meter*meter), leastMass)
	if pusher := w.pushers.Get(p.By); pusher != nil {
		mass = min(pusher.Mass, maxMass)
	}
	t, ok := w.bodies.find(p.Target)
	if !ok || !(mass > 0) {
		return
	}
	if p.Standing {
		t.addForce(p.Velocity.Scale(mass/w.solver.Config().Step), p.Point)
		return
	}
	arm := p.Point.Sub(t.center).Cross(p.Normal)
	give := 1/mass + t.mass.Inverse + float32(arm*arm*t.mass.InverseInertia)
	if closing := t.velocityAt(p.Point).Sub(p.Velocity).Dot(p.Normal); closing > 0 {
		t.addImpulse(p.Normal.Scale(-closing/give), p.Point)
	}
}
