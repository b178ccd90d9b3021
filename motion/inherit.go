package motion

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Local places a child relative to its parent (see [ecs.Tree]). Each tick, the
// child's [Position], [Rotation] and [Scale], where it has them, are worked out
// from this and from the parent's. A child without a Local moves on its own, and
// one without a parent stays where it is.
type Local struct {
	// Offset is from the parent, along its axes and in its scale.
	Offset geom.Vec2
	// Angle is added to the parent's, or under a mirrored parent is taken from it.
	Angle float32
	// Scale multiplies the parent's.
	Scale geom.Vec2 `default:"1,1"`

	filled bool `default:"filled"`
}

var unitScale = geom.Vec2{X: 1, Y: 1}

// worldTransform is an entity and its transform in the world.
type worldTransform struct {
	entity    ecs.Entity
	at, scale geom.Vec2
	angle     float32
}

// child returns the transform of a child of p.
func (p worldTransform) child(e ecs.Entity, l *Local) worldTransform {
	offset := l.Offset.Mul(p.scale)
	scale := p.scale
	if p.angle != 0 {
		offset = offset.Rotate(p.angle)
	}
	if l.filled || l.Scale != (geom.Vec2{}) { // a literal that was assigned through a pointer has no defaults yet
		scale = scale.Mul(l.Scale)
	}
	angle := l.Angle
	if mirror := (Mirror{}).with(p.scale); mirror.X != mirror.Y {
		angle = -angle // clockwise is the other way in a mirror
	}
	return worldTransform{e, p.at.Add(offset), scale, p.angle + angle}
}

// placer puts children where their parents say.
type placer struct {
	children     *ecs.Query[childChunk]
	tree         *ecs.Tree
	locals       *ecs.Reader[Local]
	readPosition *ecs.Reader[Position]
	readRotation *ecs.Reader[Rotation]
	readScale    *ecs.Reader[Scale]
	unscaled     *ecs.Reader[Unscaled]
	transforms   *ecs.Nodes[transformNode]
	stack        []worldTransform
}

type childChunk struct {
	Entities []ecs.Entity
	Local    []Local `ecs:"read"`
}

type transformNode struct {
	Position *Position `ecs:"optional"`
	Rotation *Rotation `ecs:"optional"`
	Scale    *Scale    `ecs:"optional"`
}

// PlaceChildren is a system that places each child that has a [Local]. The plugin runs
// it wherever the engine needs it; add it after a system of your own that moves
// parents, if the next one looks at their children.
func PlaceChildren(s *app.Setup) func() {
	n := &placer{
		children:     ecs.QueryOf[childChunk](s),
		tree:         ecs.TreeOf(s),
		locals:       ecs.ReaderOf[Local](s),
		readPosition: ecs.ReaderOf[Position](s),
		readRotation: ecs.ReaderOf[Rotation](s),
		readScale:    ecs.ReaderOf[Scale](s),
		unscaled:     ecs.ReaderOf[Unscaled](s),
		transforms:   ecs.NodesOf[transformNode](s),
	}
	return n.run
}

// run starts at each child whose parent follows nothing. Its descendants are placed
// from there.
func (n *placer) run() {
	var anchor worldTransform // the last one, as siblings tend to lie together
	for c := range n.children.Chunks() {
		for i, e := range c.Entities {
			parent := n.tree.Parent(e)
			if parent == (ecs.Entity{}) {
				continue
			}
			if parent != anchor.entity {
				if n.follows(parent) {
					continue
				}
				anchor = n.anchor(parent)
			}
			n.place(anchor.child(e, &c.Local[i]))
		}
	}
}

// placeAlone is PlaceChildren after a sync point, so that it sees what the systems
// before it have spawned.
func placeAlone(s *app.Setup) func() {
	s.World()
	return PlaceChildren(s)
}

// follows reports whether e is placed by its parent.
func (n *placer) follows(e ecs.Entity) bool {
	return n.locals.Has(e) && n.tree.Parent(e) != ecs.Entity{}
}

// anchor returns the place of an entity that follows no other.
func (n *placer) anchor(e ecs.Entity) worldTransform {
	p := worldTransform{entity: e, scale: unitScale}
	if at := n.readPosition.Get(e); at != nil {
		p.at = geom.Vec2(*at)
	}
	if r := n.readRotation.Get(e); r != nil {
		p.angle = r.Angle
	}
	if scale := n.readScale.Get(e); scale != nil {
		p.scale = geom.Vec2(*scale)
	}
	return p
}

// place stores the place of a child, and of all that follow it.
func (n *placer) place(top worldTransform) {
	n.stack = append(n.stack[:0], top)
	for len(n.stack) > 0 {
		p := n.stack[len(n.stack)-1]
		n.stack = n.stack[:len(n.stack)-1]
		t, _ := n.transforms.Get(p.entity)
		if t.Position != nil {
			*t.Position = Position(p.at)
		}
		if t.Rotation != nil {
			t.Rotation.Angle = p.angle
		}
		if t.Scale != nil {
			*t.Scale = Scale(p.scale)
			if n.unscaled.Has(p.entity) {
				*t.Scale = Scale(Mirror{}.with(p.scale).Vec(unitScale))
			}
		}
		for child := range n.tree.Children(p.entity) {
			if l := n.locals.Get(child); l != nil {
				n.stack = append(n.stack, p.child(child, l))
			}
		}
	}
}

// inherit makes the system Inherit, and adds those that place the children which are
// spawned after it or at start-up, before they are drawn. A set-up runs once all
// plugins are in, so the systems that it adds come last in their phases.
//
//go:noinline
func inherit(a *app.App) app.System {
	spawned := false // a child, since Inherit ran in this tick
	ecs.OnAdd(a.World(), func(ecs.Entity, *Local) { spawned = true })
	placeLate := func(s *app.Setup) func() {
		place := placeAlone(s)
		return func() {
			if spawned {
				place()
			}
		}
	}
	return func(s *app.Setup) func() {
		a.Add(app.Startup, "motion.first", placeAlone)
		a.Add(app.PostTick, "motion.last", placeLate, app.After(Inherit), app.Needs[Local]())
		place := PlaceChildren(s)
		passOn := passTeleportsOn(s)
		return func() {
			spawned = false
			place()
			passOn()
		}
	}
}

// passTeleportsOn sends Teleported for the children that follow a teleported entity. It
// reads its own events too, so each pass of the loop goes one level further down.
func passTeleportsOn(s *app.Setup) func() {
	tree := ecs.TreeOf(s)
	locals := ecs.ReaderOf[Local](s)
	teleports := ecs.ReceiverOf[Teleported](s)
	passOn := ecs.SenderOf[Teleported](s)
	return func() {
		for events := teleports.Read(); len(events) > 0; events = teleports.Read() {
			for _, t := range events {
				for child := range tree.Children(t.Entity) {
					if locals.Has(child) {
						passOn.Send(Teleported{child})
					}
				}
			}
		}
	}
}
