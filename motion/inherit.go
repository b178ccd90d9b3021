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
	// Angle is added to the parent's.
	Angle float32
	// Scale multiplies the parent's.
	Scale geom.Vec2 `default:"1,1"`

	filled bool `default:"filled"`
}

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
	return worldTransform{e, p.at.Add(offset), scale, p.angle + l.Angle}
}

// inheritSystem is the system Inherit.
type inheritSystem struct {
	tree         *ecs.Tree
	locals       *ecs.Reader[Local]
	readPosition *ecs.Reader[Position]
	readRotation *ecs.Reader[Rotation]
	readScale    *ecs.Reader[Scale]
	transforms   *ecs.Nodes[transformNode]
	stack        []worldTransform
	teleports    *ecs.Receiver[Teleported]
	passOn       *ecs.Sender[Teleported]
}

type transformNode struct {
	Position *Position `ecs:"optional"`
	Rotation *Rotation `ecs:"optional"`
	Scale    *Scale    `ecs:"optional"`
}

func inherit(s *app.Setup) func() {
	children := ecs.QueryOf[struct {
		Entities []ecs.Entity
		Local    []Local `ecs:"read"`
	}](s)
	n := &inheritSystem{
		tree:         ecs.TreeOf(s),
		locals:       ecs.ReaderOf[Local](s),
		readPosition: ecs.ReaderOf[Position](s),
		readRotation: ecs.ReaderOf[Rotation](s),
		readScale:    ecs.ReaderOf[Scale](s),
		transforms:   ecs.NodesOf[transformNode](s),
		teleports:    ecs.ReceiverOf[Teleported](s),
		passOn:       ecs.SenderOf[Teleported](s),
	}
	return func() {
		// Start at each child whose parent follows nothing. Its descendants are placed from there.
		for c := range children.Chunks() {
			for i, e := range c.Entities {
				if parent := n.tree.Parent(e); parent != (ecs.Entity{}) && !n.follows(parent) {
					n.place(n.anchor(parent).child(e, &c.Local[i]))
				}
			}
		}
		n.passTeleportsOn()
	}
}

// follows reports whether e is placed by its parent.
func (n *inheritSystem) follows(e ecs.Entity) bool {
	return n.locals.Has(e) && n.tree.Parent(e) != ecs.Entity{}
}

// anchor returns the place of an entity that follows no other.
func (n *inheritSystem) anchor(e ecs.Entity) worldTransform {
	p := worldTransform{entity: e, scale: geom.Vec2{X: 1, Y: 1}}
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
func (n *inheritSystem) place(top worldTransform) {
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
		}
		for child := range n.tree.Children(p.entity) {
			if l := n.locals.Get(child); l != nil {
				n.stack = append(n.stack, p.child(child, l))
			}
		}
	}
}

// passTeleportsOn sends Teleported for the children that follow a teleported entity. It
// reads its own events too, so each pass of the loop goes one level further down.
func (n *inheritSystem) passTeleportsOn() {
	for events := n.teleports.Read(); len(events) > 0; events = n.teleports.Read() {
		for _, t := range events {
			for child := range n.tree.Children(t.Entity) {
				if n.locals.Has(child) {
					n.passOn.Send(Teleported{child})
				}
			}
		}
	}
}
