package netplay

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/online"
)

// hysteresis is how far beyond the radius an entity stays in sight, so that one on the
// edge does not flicker.
const hysteresis = 1.1

// view is what the server knows that one client has.
//
// Each entity in sight has a slot, whose number stands for it in updates. Slot 0 holds
// the resources, and slot 1 those that are the player's own. An update goes round the
// slots from where the last one stopped, so under a tight budget each gets its turn.
type view struct {
	maps      mapStream
	assets    assetStream
	ghosts    []ghost // by slot
	slots     []int32 // by entity index; stale unless the ghost agrees
	free      []int32 // empty slots
	cursor    int     // the slot at which the last update stopped
	perPlayer record  // the values of slot 1

	owned, avatars []ecs.Entity
	centres        []geom.Vec2 // of the client's areas of interest: its avatars
	centresStale   bool        // they are from an earlier round

	pending      []queuedMessage // until the client is sure to have them
	firstMessage int             // the number of the oldest
	pendingBytes int
	screened     int // how many of those are known to be for this client

	epoch   int  // when the client was accepted, from which its times count
	number  int  // of the last update
	partial bool // it ran out of room
	mayLose bool // it may go as datagrams
	base    int
	undo    undoLog
}

// ghost is a slot as the last update has left it. It has its entity before it is filled.
type ghost struct {
	slotState
	seen     int // the last round in which it was in sight
	synced   int // the last in which it was brought up to date
	visited  int // the last update that has considered it
	jumpedIn int // the last in which it jumped
}

// slotOf returns an entity's slot, or 0 if it has none.
func (v *view) slotOf(e ecs.Entity) int {
	if i := int(e.Index()); i < len(v.slots) && v.ghosts[v.slots[i]].entity == e {
		return int(v.slots[i])
	}
	return 0
}

// markVisible notes that an entity is in sight, and gives it a slot if it has none.
func (v *view) markVisible(e ecs.Entity, round int) {
	slot := v.slotOf(e)
	if slot == 0 {
		switch last := len(v.free) - 1; {
		case last >= 0:
			slot = int(v.free[last])
			v.free = v.free[:last]
		case len(v.ghosts) < maxSlots:
			slot = len(v.ghosts)
			v.ghosts = append(v.ghosts, ghost{})
		default:
			return
		}
		v.slots = grown(v.slots, int(e.Index())+1)
		v.slots[e.Index()] = int32(slot)
		v.ghosts[slot].entity = e
	}
	v.ghosts[slot].seen = round
}

// prefetch reads a word of each cache line that the update is likely to need. Most of an update's
// time is spent waiting for those, and in so plain a loop the CPU waits for many at once.
func (p *peer) prefetch() {
	const cellsInLine = 2
	s := p.cache
	var sum uint64
	for i := range p.ghosts {
		g := &p.ghosts[i]
		index := int(g.entity.Index())
		if index >= min(len(s.records), len(p.slots)) {
			continue
		}
		r := &s.records[index]
		sum += uint64(p.slots[index]) + uint64(r.round+g.visited)
		for j := 0; j < len(g.cells); j += cellsInLine {
			sum += g.cells[j].N
		}
		for j := 0; j < len(r.cells); j += cellsInLine {
			sum += r.cells[j].N
		}
	}
	s.prefetched = sum
}

// updateInterest marks what is in sight.
func (p *peer) updateInterest() {
	s := p.cache
	p.ghosts[inWorld].seen = s.round
	p.ghosts[withPlayer].seen = s.round
	for _, list := range [...][]ecs.Entity{p.owned, s.everywhere} {
		for _, e := range list {
			p.markVisible(e, s.round)
		}
	}
	if len(s.points) == 0 {
		return
	}

	// An entity comes into sight within the radius, and stays until it is a little beyond.
	radius := p.options.Radius
	for _, centre := range p.centres {
		s.near = s.grid.AppendInCircle(s.near[:0], centre, radius*hysteresis)
		for _, i := range s.near {
			if d := s.points[i].Sub(centre); d.Dot(d) < radius*radius || p.slotOf(s.positioned[i]) != 0 {
				p.markVisible(s.positioned[i], s.round)
			}
		}
	}
}

// screenMessages drops the new events of plugins that are about what this client does not
// see. An entity that has gone since the last update still has its slot, and counts as seen.
func (p *peer) screenMessages() {
	kept := p.pending[:p.screened]
	for _, message := range p.pending[p.screened:] {
		if !message.kind.shared || p.witnesses(message) {
			kept = append(kept, message)
		} else {
			p.pendingBytes -= len(message.data)
		}
	}
	clear(p.pending[len(kept):])
	p.pending = kept
}

func (p *peer) witnesses(message queuedMessage) bool {
	sees := func(e ecs.Entity) bool { return e != ecs.Entity{} && p.slotOf(e) != 0 }
	subject := message.entities[0]
	switch message.kind.audience {
	case online.AnyWitnesses:
		return slices.ContainsFunc(message.entities, sees)
	case online.OtherWitnesses:
		return sees(subject) && !slices.Contains(p.avatars, subject)
	default:
		return sees(subject)
	}
}
