package solver

import (
	"math/bits"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// purge frees the rows of what has been removed, and puts their records in the stash.
func (s *Solver) purge() {
	s.byEntity.built.Store(false) // each step and each restore begins here
	if s.needsPurge {
		s.needsPurge = false
		s.lanesStale = true
		leaves := func(c *kernel.Contact) bool {
			a, b := s.shapes[c.ShapeA].flags, s.shapes[c.ShapeB].flags
			if a&b&inUse != 0 && (a|b)&isNew == 0 {
				return false
			}
			if c.Flags&touching != 0 {
				s.stash.contacts = s.appendContactRecord(s.stash.contacts, c)
			}
			s.release(c)
			return true
		}
		s.t.Contacts = moveOut(s.t.Contacts, 1, leaves)
		s.dormant = moveOut(s.dormant, 0, leaves)
	}
	s.freeShapes = append(s.freeShapes, s.deadShapes...)
	s.deadShapes = s.deadShapes[:0]

	for _, row := range s.deadBodies {
		if s.bodies[row].known {
			s.stash.bodies = append(s.stash.bodies, s.bodyRecordOf(row))
		}
		s.membersStale = s.membersStale || s.asleep[row]
		s.asleep[row] = false
		s.bodies[row] = body{}
		s.freeBodies = append(s.freeBodies, row)
	}
	s.deadBodies = s.deadBodies[:0]
}

// recallBodies gives bodies their records from the stash. One that is left over was of a body
// that has gone, and those that slept with it wake. A body without a record is new.
func (s *Solver) recallBodies() {
	s.stash.bodies = slices.DeleteFunc(s.stash.bodies, func(r bodyRecord) bool {
		row := s.Find(r.Entity)
		sleeping := r.Island != ecs.Entity{}
		switch {
		case row != 0:
			s.bodies[row].record = r
			s.bodies[row].known = true
			s.t.Bodies[row].RestTime = r.RestTime
			s.asleep[row] = sleeping
			s.addSuspect(row)
			s.membersStale = s.membersStale || sleeping
			s.partitionStale = s.partitionStale || sleeping
		case s.host.Frozen(r.Entity):
			return false
		case sleeping:
			s.unsupported = append(s.unsupported, r.Island)
		}
		return true
	})

	for _, row := range s.newBodies {
		b := &s.bodies[row]
		if b.known || b.record.Entity == (ecs.Entity{}) {
			continue
		}
		b.known = true
		if b.waits && !s.isDisturbed(row) {
			s.putToSleep(row, b.record.Entity)
		}
	}
	s.newBodies = s.newBodies[:0]
}

// recallJoints is recallBodies for joints. One that has come, changed or gone wakes its bodies.
func (s *Solver) recallJoints() {
	s.stash.joints = slices.DeleteFunc(s.stash.joints, func(r jointRecord) bool {
		j := &s.joints[s.findJoint(r.Key)]
		if j.key == r.Key {
			j.known = true
			s.setImpulses(j, &r)
		} else if s.host.Frozen(r.Key.Entity) && s.isAway(r.A) && s.isAway(r.B) {
			return false
		}
		if j.digest != r.Digest {
			s.disturbed = append(s.disturbed, r.A, r.B, j.a, j.b)
		}
		return true
	})
	for _, row := range s.newJoints {
		if j := &s.joints[row]; !j.known && j.key != (JointKey{}) {
			j.known = true
			s.disturbed = append(s.disturbed, j.a, j.b)
		}
	}
	s.newJoints = s.newJoints[:0]

	if s.bodiesRedefined {
		s.bodiesRedefined = false
		for row := range s.joints {
			s.bind(&s.joints[row])
		}
	}
	if s.colorsStale {
		s.colorJoints()
	}
}

// isAway reports whether an end of a joint or a contact is the ground, or a frozen body.
func (s *Solver) isAway(e ecs.Entity) bool { return s.Find(e) == 0 }

// stashIndex is a hash table of the stash's contacts, with open addressing.
type stashIndex struct {
	slots []int32 // the record's number, plus one
	shift int
}

func (x *stashIndex) firstSlot(a, b *shapeKey) int {
	const golden = 0x9e3779b97f4a7c15
	mixed := (a.Entity.Bits()+uint64(a.Part)<<20)*golden + b.Entity.Bits() + uint64(b.Part)<<20
	return int(mixed * golden >> (x.shift & 63))
}

func (x *stashIndex) build(records []contactRecord) {
	width := bits.Len(uint(len(records))) + 1
	x.shift = 64 - width
	x.slots = resize(x.slots, 1<<width)
	clear(x.slots)
	for i := range records {
		slot := x.firstSlot(&records[i].A, &records[i].B)
		for x.slots[slot] != 0 {
			slot = (slot + 1) & (len(x.slots) - 1)
		}
		x.slots[slot] = int32(i + 1)
	}
}

func (x *stashIndex) find(records []contactRecord, a, b *shapeKey) *contactRecord {
	for slot := x.firstSlot(a, b); x.slots[slot] != 0; slot = (slot + 1) & (len(x.slots) - 1) {
		if r := &records[x.slots[slot]-1]; r.A == *a && r.B == *b {
			return r
		}
	}
	return nil
}

// recallContacts gives contacts their records from the stash. One that is left over has ended.
func (s *Solver) recallContacts() {
	if len(s.stash.contacts) == 0 {
		return
	}
	s.lanesStale = true
	s.stashed.build(s.stash.contacts)
	for i := 1; i < len(s.t.Contacts); i++ {
		c := &s.t.Contacts[i]
		if c.Flags&touching != 0 {
			continue
		}
		if r := s.stashed.find(s.stash.contacts, &s.keys[c.ShapeA], &s.keys[c.ShapeB]); r != nil {
			s.recall(c, r)
		}
	}

	kept := s.stash.contacts[:0]
	for i := range s.stash.contacts {
		r := &s.stash.contacts[i]
		switch {
		case r.Flags&touching == 0: // it was recalled
		case s.host.Frozen(r.B.Entity) && (r.A.Part >= groundPart || s.host.Frozen(r.A.Entity)):
			kept = append(kept, *r)
		default:
			s.disturbed = append(s.disturbed, r.A.Entity, r.B.Entity)
			if r.Flags&reported != 0 {
				s.count(r.A, r.B, nil)
			}
		}
	}
	s.stash.contacts = kept
}

func (s *Solver) recall(c *kernel.Contact, r *contactRecord) {
	c.Manifold = r.Manifold
	c.Impulses = r.Impulses
	c.Flags |= uint32(r.Flags)
	r.Flags = 0
	// Only a damaged save gives a colour twice, or has a sleeper touch a body that is awake.
	if (s.colors[c.BodyA]|s.colors[c.BodyB])&colorBit(c) != 0 {
		c.Flags |= overflow
	}
	if a, b := &s.bodies[c.BodyA].record, &s.bodies[c.BodyB].record; c.BodyA != 0 && a.Island != b.Island {
		s.disturbed = append(s.disturbed, a.Entity, b.Entity)
	}
	s.color(c)
}
