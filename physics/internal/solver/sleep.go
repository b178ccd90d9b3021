package solver

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// restTime is for how many seconds every body of an island must rest before it sleeps.
const restTime = 0.5

// islands puts bodies to sleep and wakes them. An island is bodies that touch or are
// jointed. It is worked out only when it may sleep, and is named after its lowest entity.
//
// A sleeper's record has checksums: hashes of how it lay, and of the ground there. So whether
// the game has disturbed it follows from the state, and not from what the mirror has seen.
type islands struct {
	members      map[ecs.Entity]int32 // the first body of each island that is asleep
	membersStale bool
	suspects     []int32      // sleepers whose checksums may no longer match
	disturbed    []ecs.Entity // bodies to wake
	unsupported  []ecs.Entity // islands to wake

	parents  []int32 // by body, for union-find
	canSleep []bool  // by root: all of its island may sleep
}

func (s *Solver) addSuspect(row int32) {
	if b := &s.bodies[row]; !b.suspect && s.asleep[row] {
		b.suspect = true
		s.suspects = append(s.suspects, row)
	}
}

func (s *Solver) suspectAll() {
	for row := range s.Bodies() {
		s.addSuspect(row)
	}
}

func (s *Solver) checksum(row int32) uint64 {
	k := &s.t.Bodies[row]
	return s.bodies[row].digest + digest(&[...]vec{k.Position, {X: k.Angle}, s.t.Gravity})
}

// isDisturbed reports whether the game has given a body speed or a force, or asked it to wake.
func (s *Solver) isDisturbed(row int32) bool {
	k := &s.t.Bodies[row]
	return !s.bodies[row].wantsSleep || !s.config.Sleep || s.t.Velocity[row] != kernel.Motion{} || k.Force != vec{} || k.Torque != 0
}

// wakeDisturbed wakes the islands that the game has changed since the last step.
func (s *Solver) wakeDisturbed() {
	for _, row := range s.suspects {
		b := &s.bodies[row]
		b.suspect = false
		if s.asleep[row] && (s.isDisturbed(row) || b.record.Checksum != s.checksum(row) || b.record.GroundChecksum != s.groundChecksum(row)) {
			s.wake(row)
		}
	}
	for _, e := range s.disturbed {
		s.wake(s.Find(e))
	}
	for _, island := range s.unsupported {
		s.wakeIsland(island)
	}
	s.suspects = s.suspects[:0]
	s.disturbed = s.disturbed[:0]
	s.unsupported = s.unsupported[:0]
}

func (s *Solver) wake(row int32) {
	if s.asleep[row] {
		s.wakeIsland(s.bodies[row].record.Island)
	}
}

func (s *Solver) wakeIsland(island ecs.Entity) {
	if s.membersStale {
		s.membersStale = false
		clear(s.members)
		for row := range s.Bodies() {
			if s.asleep[row] {
				s.join(row)
			}
		}
	}
	for row := s.members[island]; row != 0; row = s.bodies[row].nextAsleep {
		s.bodies[row].record = bodyRecord{Entity: s.Entity(row)}
		s.t.Bodies[row].RestTime = 0
		s.asleep[row] = false
	}
	delete(s.members, island)
	s.awakeStale = true
	s.partitionStale = true
}

// join lists a sleeper among the members of its island.
func (s *Solver) join(row int32) {
	b := &s.bodies[row]
	b.nextAsleep = s.members[b.record.Island]
	s.members[b.record.Island] = row
}

func (s *Solver) putToSleep(row int32, island ecs.Entity) {
	b := &s.bodies[row]
	b.record.Island = island
	b.record.Checksum = s.checksum(row)
	b.record.GroundChecksum = s.groundChecksum(row)
	b.wantsSleep = true
	s.t.Velocity[row] = kernel.Motion{}
	s.asleep[row] = true
	s.join(row)
	s.awakeStale = true
	s.partitionStale = true
}

// fallAsleep puts to sleep the islands whose bodies have all rested for long enough. It looks
// only when the tick is due, since that visits every contact.
func (s *Solver) fallAsleep(tick uint64) {
	const every = 8
	if !s.config.Sleep || tick%every != 0 {
		return
	}

	// Each body starts as an island of its own.
	s.parents = resize(s.parents, len(s.bodies))
	s.canSleep = resize(s.canSleep, len(s.bodies))
	anyCanSleep := false
	for _, row := range s.awake {
		s.parents[row] = row
		s.canSleep[row] = s.t.Bodies[row].RestTime >= restTime
		anyCanSleep = anyCanSleep || s.canSleep[row]
	}
	if !anyCanSleep {
		return
	}

	// Contacts and joints unite them, and an island sleeps only if all its bodies can.
	for i := range s.t.Contacts {
		if c := &s.t.Contacts[i]; c.Flags&touching != 0 {
			s.unite(c.BodyA, c.BodyB)
		}
	}
	for _, k := range s.jointOrder {
		if j := &s.joints[k.row]; s.isAwake(j.bodyA, j.bodyB) {
			s.unite(j.bodyA, j.bodyB)
		}
	}
	for _, row := range s.awake {
		if root := s.root(row); s.canSleep[root] {
			s.putToSleep(row, s.Entity(root))
		}
	}
}

// isAwake reports whether a constraint of two bodies is solved.
func (s *Solver) isAwake(a, b int32) bool { return !s.asleep[a] && !s.asleep[b] }

func (s *Solver) root(row int32) int32 {
	for s.parents[row] != row {
		s.parents[row] = s.parents[s.parents[row]]
		row = s.parents[row]
	}
	return row
}

// unite joins the islands of two bodies, under the root with the lower entity.
func (s *Solver) unite(a, b int32) {
	if a == 0 || b == 0 {
		return
	}
	a, b = s.root(a), s.root(b)
	if a == b {
		return
	}
	if s.Entity(b).Bits() < s.Entity(a).Bits() {
		a, b = b, a
	}
	s.parents[b] = a
	s.canSleep[a] = s.canSleep[a] && s.canSleep[b]
}
