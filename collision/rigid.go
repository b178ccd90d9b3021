package collision

import (
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Rigid is the component that leaves an entity's collider to package physics, which gives it
// to each rigid body. Games need nothing else of this file.
type Rigid struct{}

// StableName keeps the name clear of a game's own.
func (Rigid) StableName() string { return "collision.Rigid" }

// RigidWorld is what a [Space] asks of package physics, so that the two make one world.
type RigidWorld interface {
	// Refresh takes in the changes to components. It returns how many bodies there are, whether
	// any is a sensor, and whether their shapes may have changed since the last call.
	Refresh() (bodies int, sensors, changed bool)
	// EachShape calls visit for every shape, as of the last Refresh. It must not keep the shape.
	EachShape(visit func(*RigidShape))
	// MovedAt returns how far the point of a body went in this tick.
	MovedAt(e ecs.Entity, point geom.Vec2) geom.Vec2
	// These are its part of [Contacts.Find], [Contacts.AppendOf] and [Contacts.AppendRigid].
	Contact(a, b ecs.Entity) (Contact, bool)
	AppendContactsOf(dst []Contact, e ecs.Entity) []Contact
	AppendContacts(dst []Contact, keep func(a, b ecs.Entity) bool) []Contact
	// Push is called at the end of [Move] for each push, in an order that no thread changes.
	Push(Push)
}

// RigidShape is a convex shape in the world: a polygon, or with one corner, a circle.
type RigidShape struct {
	Entity ecs.Entity
	// Number tells apart the shapes of one entity.
	Number int32
	// Corners go clockwise, and Normals[i] points out of the edge that starts at corner i. A
	// piece of ground that is a box has neither, but only Bounds.
	Corners, Normals []geom.Vec2
	Radius           float32
	Bounds           geom.Rect
	Layer, Mask      Layers
	Sensor, OneWay   bool
	// Moved is how far a body went in this tick.
	Moved geom.Vec2
}

// Push is a [Body] or a [Swept] that bears on a rigid body.
type Push struct {
	By, Target ecs.Entity
	// Area is that of the one that pushes, and Velocity is what it had.
	Area     float32
	Velocity geom.Vec2
	// Normal points out of the target, at Point.
	Point, Normal geom.Vec2
	// Standing marks the weight of a Body. Its Velocity is what gravity adds in a tick.
	Standing bool
}

// RigidLink is what package physics asks of a [Space]. Its methods need the whole world.
type RigidLink struct {
	space    *Space
	contacts *Contacts
	mem      *scratch
	corners  []geom.Vec2
}

// Link joins a world of rigid bodies to s.
func (s *Space) Link(world RigidWorld) *RigidLink {
	s.rigid.world = world
	s.rigid.addShape = s.rigid.add
	l := &RigidLink{space: s, contacts: ecs.ResourceOf[Contacts](s.world), mem: new(scratch)}
	l.Restored()
	return l
}

// Restored must be called after each restore of the world.
func (l *RigidLink) Restored() { l.contacts.rigid = l.space.rigid.world }

// RefreshGround brings the static colliders up to date. It returns a box that holds each
// that has come, gone or changed since the last call, sensors apart, and whether any has.
func (l *RigidLink) RefreshGround() (geom.Rect, bool) {
	static := &l.space.static
	static.refresh()
	box := static.changedWalls
	static.changedWalls = emptyRect
	return box, box != emptyRect
}

// AppendGround appends the static colliders and pieces of terrain whose bounds overlap box,
// sensors apart, in no promised order. They have no Normals, and last until the next call.
func (l *RigidLink) AppendGround(dst []RigidShape, box geom.Rect) []RigidShape {
	static := &l.space.static
	l.mem.candidates = l.mem.candidates[:0]
	l.corners = l.corners[:0]
	static.gatherFrom(&static.walls, l.mem, box, &queryFilter{anyMask: true, mask: All})
	for i := range l.mem.candidates {
		p := &l.mem.candidates[i]
		corners := p.corners()
		if p.radius > 0 {
			l.corners = append(l.corners, p.core.Min)
			corners = l.corners[len(l.corners)-1:]
		}
		dst = append(dst, RigidShape{
			Entity: p.entity, Number: p.piece, Corners: corners, Radius: p.radius, Bounds: p.bounds(),
			Layer: p.layer, Mask: p.mask, OneWay: p.is(isOneWay),
		})
	}
	return dst
}

// SolidWay returns how far a solid that is now at a place has gone since the last [Move], if
// that is known.
func (l *RigidLink) SolidWay(s *Solid, at geom.Vec2) (geom.Vec2, bool) { return at.Sub(s.at), s.placed }

// rigidIndex is the index of rigid bodies. They all move in most ticks, and many ticks ask
// nothing about them, so it is built by the first search that needs it.
type rigidIndex struct {
	world      RigidWorld // nil without package physics
	bodies     int
	hasSensors bool

	built    atomic.Bool
	mu       sync.Mutex
	index    dynamicIndex
	hulls    []*hull // those past the length are spare
	addShape func(*RigidShape)
}

func (r *rigidIndex) refresh() {
	if r.world == nil {
		return
	}
	var changed bool
	r.bodies, r.hasSensors, changed = r.world.Refresh()
	if changed {
		r.built.Store(false)
	}
}

// get returns the index. It may be called on several goroutines at once.
func (r *rigidIndex) get() *dynamicIndex {
	if r.world != nil && !r.built.Load() {
		r.build()
	}
	return &r.index
}

func (r *rigidIndex) build() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.built.Load() {
		return // another search built it while this one waited
	}
	r.index.bins = r.index.bins[:0]
	r.index.maxMoved = 0
	r.hulls = r.hulls[:0]
	r.world.EachShape(r.addShape)
	r.built.Store(true)
}

func (r *rigidIndex) add(s *RigidShape) {
	box := s.Bounds
	extent := max(box.Max.X-box.Min.X, box.Max.Y-box.Min.Y)
	b := r.index.binOf(binKey{layer: s.Layer, size: sizeClass(extent)})
	if !contains(b.bounds, box) {
		b.bounds = b.bounds.Union(box)
	}
	b.extent = max(b.extent, extent)
	b.mask |= s.Mask
	b.boxes = append(b.boxes, box)
	b.proxies = append(b.proxies, proxy{
		shape: shape{core: box}, entity: s.Entity, layer: s.Layer, mask: s.Mask, piece: s.Number,
		flags: isRigid | isSolid | flagIf(s.Sensor, isSensor) | flagIf(s.OneWay, isOneWay),
	})
	p := &b.proxies[len(b.proxies)-1]
	r.index.setMoved(p, s.Moved)
	if len(s.Corners) == 1 {
		p.shape = shape{core: geom.Rect{Min: s.Corners[0], Max: s.Corners[0]}, radius: s.Radius}
		return
	}

	h := extend(&r.hulls)
	h.corners = append(h.corners[:0], s.Corners...)
	if h.edges == nil {
		h.edges = h.inline[:]
	}
	h.edges = h.edges[:0]
	last := len(s.Corners) - 1
	for i, from := range s.Corners {
		to := s.Corners[0]
		if i < last {
			to = s.Corners[i+1]
		}
		e := edge{from: toVec(from), normal: toVec(s.Normals[i])}
		e.length = toVec(to).sub(e.from).dot(e.along())
		h.edges = append(h.edges, e)
	}
	p.hull = h
}

// addPush notes that a collider bears on an obstacle, if that is a rigid body.
func (mem *scratch) addPush(by ecs.Entity, q *queryShape, obstacle *proxy, normal, velocity vec, standing bool) {
	if !obstacle.is(isRigid) || obstacle.is(isSensor) {
		return
	}
	// They meet in the middle of what their bounds share.
	own, other := q.bounds(), obstacle.bounds()
	point := geom.Rect{Min: other.Clamp(own.Min), Max: other.Clamp(own.Max)}.Center()
	area := float64(4*q.half.x*q.half.y) + float64(3.141592653589793*q.radius*q.radius)
	mem.pushes = append(mem.pushes, Push{by, obstacle.entity, float32(area), velocity.toVec2(), point, normal.toVec2(), standing})
}

// weighOnFloor has a body that stands on a rigid one bear on it.
func (m *bodyMover) weighOnFloor(seconds float64) {
	for i := range m.mem.candidates {
		if floor := &m.mem.candidates[i]; floor.entity == m.body.Floor {
			m.mem.addPush(m.self.entity, &m.queryShape, floor, vec{0, -m.down}, vec{0, float64(float64(m.body.Gravity) * seconds)}, true)
			return
		}
	}
}
