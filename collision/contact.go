package collision

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Contact is two entities that overlap, or of which one stopped or crossed the other in
// this tick. Shapes that merely lie side by side make none. Two entities have one
// contact at most: on a [Terrain], that of the deepest piece.
type Contact struct {
	A, B ecs.Entity
	// LayerA and LayerB are their layers, which stay known after a despawn.
	LayerA, LayerB Layers
	// Normal is a unit vector that points out of B, towards A.
	Normal geom.Vec2
	// Depth is how far A must go along Normal to leave B. It is 0 after a stop or a crossing.
	Depth float32
	// Point is where a rigid body meets another or the ground: in the middle, if they lie flat.
	Point geom.Vec2
	// Impulse is how hard those two pressed on each other in the tick, as mass times speed.
	Impulse float32
}

// Began is the event for a contact that the last tick did not have. The events of
// a tick are in the order of [Contacts], those of [Contacts.AppendRigid] first.
type Began struct{ Contact }

// Stayed is the event for a contact that the last tick had too. While either entity
// is [ecs.Frozen], its contacts are kept as they are, and have no events.
type Stayed struct{ Contact }

// Ended is the event for a contact that is over, as it last was. Each [Began] is
// followed by one, also after a despawn: so A or B may be dead.
type Ended struct{ Contact }

// Struck is the event for a [Swept], which is A, that has met something new. It is
// sent by [Move], and those of one Swept are in the order of impact.
type Struck struct {
	Contact
	// At is the position of A at that moment.
	At geom.Vec2
}

// Of returns c turned so that A is e, and whether e is one of the two.
func (c Contact) Of(e ecs.Entity) (Contact, bool) {
	if c.B == e {
		return c.swapped(), true
	}
	return c, c.A == e
}

// Between returns c turned so that A is on one of the layers a and B on one of the
// layers b, and whether that can be done.
func (c Contact) Between(a, b Layers) (Contact, bool) {
	if c.LayerA&a != 0 && c.LayerB&b != 0 {
		return c, true
	}
	return c.swapped(), c.LayerB&a != 0 && c.LayerA&b != 0
}

func (c Contact) swapped() Contact {
	return Contact{c.B, c.A, c.LayerB, c.LayerA, geom.Vec2{}.Sub(c.Normal), c.Depth, c.Point, c.Impulse}
}

func pairKey(a, b ecs.Entity) uint64 { return uint64(a.Index())<<32 | uint64(b.Index()) }

// Contacts is the resource that holds the contacts of the last [Detect]. Get it
// with [ecs.ReadResource].
type Contacts struct {
	// All is sorted by the [ecs.Entity.Index] of A, which is the lower of the two,
	// and then by that of B. The solver keeps the contacts of rigid bodies with each
	// other and with the ground: [Contacts.AppendAll] lists those too.
	All []Contact

	rigid RigidWorld    `ecs:"-"`
	index *contactIndex `ecs:"-"` // nil from a load until the next tick
}

// Find returns the contact of two entities, turned so that A is a.
func (cs *Contacts) Find(a, b ecs.Entity) (Contact, bool) {
	if c, ok := cs.findInAll(a, b); ok || cs.rigid == nil {
		return c, ok
	}
	return cs.rigid.Contact(a, b)
}

func (cs *Contacts) findInAll(a, b ecs.Entity) (Contact, bool) {
	key := min(pairKey(a, b), pairKey(b, a))
	i, ok := slices.BinarySearchFunc(cs.All, key, func(c Contact, key uint64) int {
		return cmp.Compare(pairKey(c.A, c.B), key)
	})
	if ok {
		// The key is only of indexes, which a later entity may have taken over.
		if c, ok := cs.All[i].Of(a); ok && c.B == b {
			return c, true
		}
	}
	return Contact{}, false
}

// AppendOf appends the contacts of e, each turned so that A is e. Only the first
// call after a [Detect] reads them all.
func (cs *Contacts) AppendOf(dst []Contact, e ecs.Entity) []Contact {
	dst = cs.appendOfAll(dst, e)
	if cs.rigid == nil {
		return dst
	}
	return cs.rigid.AppendContactsOf(dst, e)
}

func (cs *Contacts) appendOfAll(dst []Contact, e ecs.Entity) []Contact {
	if cs.index != nil && cs.index.owner == cs {
		return cs.index.appendOf(dst, e)
	}
	for i := range cs.All {
		if c, ok := cs.All[i].Of(e); ok {
			dst = append(dst, c)
		}
	}
	return dst
}

// AppendAll appends every contact, those of rigid bodies included, in the order of All.
func (cs *Contacts) AppendAll(dst []Contact) []Contact {
	first := len(dst)
	dst = append(dst, cs.All...)
	dst = cs.AppendRigid(dst, func(_, _ ecs.Entity) bool { return true })
	slices.SortStableFunc(dst[first:], func(a, b Contact) int { return cmp.Compare(pairKey(a.A, a.B), pairKey(b.A, b.B)) })
	return dst
}

// AppendRigid appends the contacts of rigid bodies with each other and with the ground, for
// whose entities keep returns true. A pile has too many to list in each tick, so this reads
// them all from the solver. They are in the order of All.
func (cs *Contacts) AppendRigid(dst []Contact, keep func(a, b ecs.Entity) bool) []Contact {
	if cs.rigid == nil {
		return dst
	}
	return cs.rigid.AppendContacts(dst, keep)
}
