package collision

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// carriers are the bodies that have a [Solid] among the children that follow them, as a
// cart has its bed. They move in turn with the crates, and take those solids along at once,
// so that what stands on one is carried in the same tick.
type carriers struct {
	tree   *ecs.Tree
	locals *ecs.Reader[motion.Local]
	bodies *ecs.Nodes[carrierNode]

	solids []carriedSolid
	last   map[ecs.Entity]int // for each carrier, 1 + the index of its last solid
}

type carrierNode struct {
	Body     *Body
	Position *motion.Position
	Velocity *motion.Velocity
	Collider *Collider     `ecs:"read"`
	Solid    *Solid        `ecs:"read,optional"`
	Scale    *motion.Scale `ecs:"read,optional"`
	Crowd    *Crowd        `ecs:"read,optional"`
}

// carriedSolid is the proxy of a carrier's child.
type carriedSolid struct {
	bin      *bin
	index    int
	previous int // 1 + the index of the same carrier's solid before it
}

func (cs *carriers) init(w *ecs.World) {
	cs.tree = ecs.TreeOf(w)
	cs.locals = ecs.ReaderOf[motion.Local](w)
	cs.bodies = ecs.NodesOf[carrierNode](w, ecs.Without[ecs.Frozen](), ecs.Without[Polygon](), ecs.Without[Swept]())
	cs.last = map[ecs.Entity]int{}
}

func (cs *carriers) clear() {
	cs.solids = cs.solids[:0]
	clear(cs.last)
}

func (cs *carriers) has(e ecs.Entity) bool { return len(cs.solids) > 0 && cs.last[e] != 0 }

// anchorOf returns the ancestor that places e, or e itself if it follows nothing.
func (cs *carriers) anchorOf(e ecs.Entity) ecs.Entity {
	for cs.locals.Has(e) && cs.tree.Parent(e) != (ecs.Entity{}) {
		e = cs.tree.Parent(e)
	}
	return e
}

// gather finds the carriers, and appends to the crates those that are not among them yet.
func (cs *carriers) gather(crates []crate, space *Space) []crate {
	for _, b := range space.solids.bins {
		for i := range b.proxies {
			child := b.proxies[i].entity
			anchor := cs.anchorOf(child)
			if anchor == child {
				continue
			}
			n, ok := cs.bodies.Get(anchor)
			if !ok {
				continue
			}
			if n.Solid == nil && !cs.has(anchor) {
				c := crate{entity: anchor}
				c.crateNode = crateNode{Body: n.Body, Position: n.Position, Velocity: n.Velocity, Collider: n.Collider, Scale: n.Scale, Crowd: n.Crowd}
				core, _ := n.Collider.place(geom.Vec2(*n.Position), c.scale())
				c.depth = core.Max.Y * n.Body.Gravity
				crates = append(crates, c)
			}
			cs.solids = append(cs.solids, carriedSolid{b, i, cs.last[anchor]})
			cs.last[anchor] = len(cs.solids)
		}
	}
	for i := range crates {
		cs.putBeforeRiders(&crates[i])
	}
	return crates
}

// putBeforeRiders makes a carrier as deep as its deepest solid, which may hang below it. One
// with no gravity rides nothing, and goes first.
func (cs *carriers) putBeforeRiders(c *crate) {
	for next := cs.last[c.entity]; next != 0; next = cs.solids[next-1].previous {
		child := cs.solids[next-1]
		c.depth = max(c.depth, child.bin.proxies[child.index].core.Max.Y*c.Body.Gravity)
		if c.Body.Gravity == 0 {
			c.depth = math.MaxFloat32
		}
	}
}

// carryChildren moves the solids of a carrier as far as it has just gone.
func (m *moveSystem) carryChildren(carrier ecs.Entity, moved geom.Vec2) {
	for next := m.carriers.last[carrier]; next != 0; {
		child := m.carriers.solids[next-1]
		next = child.previous
		p := &child.bin.proxies[child.index]
		solid := m.solidStore.Get(p.entity)
		solid.Moved = solid.Moved.Add(moved)
		solid.at = solid.at.Add(moved)
		m.space.solids.moveProxy(child.bin, child.index, p.core.Move(moved), solid.Moved)
	}
}
