package netplay

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// hysteresis is how far beyond the radius an entity stays in sight, so that one on the
// edge does not flicker.
const hysteresis = 1.1

// view is what the server knows that one client has.
//
// Each entity in sight has a slot, whose number stands for it in updates. The first two
// hold the resources, and those that are the player's own. An update goes round the slots from where the last one
// stopped, so under a tight budget each gets its turn.
type view struct {
	ghosts    []ghost // by slot
	slots     []int32 // by entity index; stale unless the ghost agrees
	free      []int32
	cursor    int
	perPlayer record // of the resources that are the player's own

	owned, avatars []ecs.Entity
	centres        []geom.Vec2
	centresStale   bool

	pending      []queuedMessage
	pendingBytes int // their bytes

	sentAt  int
	partial bool // the last update ran out of room
}

// ghost is an entity as a client has it.
type ghost struct {
	entity ecs.Entity
	seen   int // the last round in which it was in sight
	synced int // the last in which it was brought up to date; 0 if the client lacks it
	values
}

// bitsOf yields the numbers of the bits that are set.
func bitsOf(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := set; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

func (v *view) slotOf(e ecs.Entity) int {
	if i := int(e.Index()); i < len(v.slots) && v.ghosts[v.slots[i]].entity == e {
		return int(v.slots[i])
	}
	return 0
}

func (v *view) markVisible(e ecs.Entity, round int) {
	slot := v.slotOf(e)
	if slot == 0 {
		if last := len(v.free) - 1; last >= 0 {
			slot, v.free = int(v.free[last]), v.free[:last]
		} else if slot = len(v.ghosts); slot < maxSlots {
			v.ghosts = append(v.ghosts, ghost{})
		} else {
			return
		}
		v.slots = grown(v.slots, int(e.Index())+1)
		v.slots[e.Index()], v.ghosts[slot].entity = int32(slot), e
	}
	v.ghosts[slot].seen = round
}

// updateInterest marks what is in sight.
func (p *peer) updateInterest() {
	s, radius := p.cache, p.options.Radius
	p.ghosts[inWorld].seen, p.ghosts[withPlayer].seen = s.round, s.round
	for _, list := range [...][]ecs.Entity{p.owned, s.everywhere} {
		for _, e := range list {
			p.markVisible(e, s.round)
		}
	}
	if len(s.points) == 0 {
		return
	}
	for _, centre := range p.centres {
		s.near = s.grid.AppendInCircle(s.near[:0], centre, radius*hysteresis)
		for _, i := range s.near {
			if d := s.points[i].Sub(centre); d.Dot(d) < radius*radius || p.slotOf(s.positioned[i]) != 0 {
				p.markVisible(s.positioned[i], s.round)
			}
		}
	}
}

// update sends what has changed in the client's sight, and its messages.
func (p *peer) update() error {
	s := p.cache
	p.updateInterest()
	s.out = appendInt(appendInt(append(s.out[:0], updateMessage, 0), p.now-p.sentAt), p.used)
	p.sync(int(inWorld))
	p.sync(int(withPlayer))
	for _, e := range p.avatars {
		p.sync(p.slotOf(e))
	}
	letters, room := p.chooseMessages()
	p.partial = false
	for range p.ghosts {
		if p.cursor = (p.cursor + 1) % len(p.ghosts); p.cursor == 0 {
			s.out[1] |= wrappedFlag
		}
		before := len(s.out)
		if p.sync(p.cursor); len(s.out) >= room && len(s.out) > before {
			p.partial, s.out[1] = true, s.out[1]|partialFlag
			break
		}
	}
	s.out = append(s.out, 0)
	for _, l := range p.pending[:letters] {
		s.out, p.pendingBytes = append(s.out, l.data...), p.pendingBytes-len(l.data)
	}
	p.pending = slices.Delete(p.pending, 0, letters)
	p.window.send(p.now)
	p.sentAt, p.used = p.now, 0
	if len(s.out) > maxServerBytes {
		return fmt.Errorf("an update of %d bytes is over the limit of %d: a value or a message is too large", len(s.out), maxServerBytes)
	}
	return p.write(s.out)
}

// chooseMessages returns how many messages fit in half the budget, or else one, and
// the room that they leave. It brings the entities that they name up to date.
func (p *peer) chooseMessages() (n, room int) {
	size := 0
	for ; n < len(p.pending) && (n == 0 || len(p.cache.out)+size < p.options.Budget/2); n++ {
		size += len(p.pending[n].data)
		for _, e := range p.pending[n].entities {
			p.sync(p.slotOf(e))
		}
	}
	return n, p.options.Budget - size
}

// sync adds to the update whatever a slot needs, which is often nothing.
func (p *peer) sync(slot int) {
	s, g := p.cache, &p.ghosts[slot]
	if g.seen != s.round {
		if g.synced != 0 {
			s.out = appendEntry(s.out, slot, opDespawn)
		}
		if g.entity != (ecs.Entity{}) {
			*g, p.free = ghost{}, append(p.free, int32(slot))
		}
		return
	}
	r := p.record(storageOf(slot), g.entity)
	if g.synced >= r.changed {
		return
	}
	has, op := r.has, opChange
	if r.owner != p.player {
		has &^= p.ownerOnlyKinds
	}
	switch {
	case g.synced == 0:
		op = opSpawn
	case g.has != has:
		op = opReshape
	case g.synced < r.jumped:
		op = opJump
	}
	if g.synced = s.round; op >= opReshape {
		g.reshape(p.kinds, has, p.keptKinds(g.has, has))
	}
	changed := p.diff(g, r)
	if changed == 0 && op == opChange {
		return
	}
	if s.out = appendEntry(s.out, slot, op); op == opSpawn {
		s.out = binary.AppendUvarint(s.out, g.entity.Bits())
	}
	if op >= opReshape {
		s.out = binary.AppendUvarint(s.out, has)
	}
	s.out = append(binary.AppendUvarint(s.out, changed), s.entry...)
}

// keptKinds returns the kinds whose cells outlast a change of shape: none if the entity
// becomes the client's avatar or stops being it, since its floats change their form.
func (s *schema) keptKinds(before, after uint64) uint64 {
	if (before^after)&s.avatarBit != 0 {
		return 0
	}
	return before & after
}

func appendEntry(dst []byte, slot, op int) []byte { return appendInt(dst, (slot<<opBits|op)+1) }

// diff brings a ghost up to date, and leaves the deltas in the scenery's entry. Bit i
// of the result says that the i-th of the ghost's kinds has one.
func (p *peer) diff(g *ghost, r *record) (changed uint64) {
	s, exact, old, bit := p.cache, r.cells, g.cells, uint64(1)
	s.entry = s.entry[:0]
	for i := range bitsOf(r.has) {
		k := p.kinds[i]
		n := k.layout.Len()
		if g.has>>i&1 != 0 {
			now := exact[:n]
			if step := p.stepFor(k, g.has); step != 0 {
				k.layout.Quantize(k.scratch, now, step)
				now = k.scratch
			}
			if !slices.Equal(old[:n], now) {
				s.entry, changed = k.layout.AppendDelta(s.entry, old, now), changed|bit
				copy(old, now)
			}
			old, bit = old[n:], bit<<1
		}
		exact = exact[n:]
	}
	return changed
}
