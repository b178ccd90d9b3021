package netplay

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

// update sends what has changed in the client's sight, and its messages.
func (p *peer) update() error {
	if p.assets.waiting != nil {
		return p.sendAssetPiece()
	}
	s := p.cache
	p.updateInterest()
	p.screenMessages()

	// The header. Its flags are set below.
	const flagsAt = 1
	s.out = append(s.out[:0], updateMessage, 0)
	s.out.Len(p.now - p.sentAt)
	s.out.Len(p.used)
	hasMaps, err := p.maps.writePiece(&s.out)
	if err != nil {
		return err
	}
	if hasMaps {
		s.out[flagsAt] |= mapsFlag
	}
	mapBytes := len(s.out) // these are beside the budget, so that a large map holds up no entity

	// What cannot wait: resources, the avatars, and the entities that messages name.
	p.sync(int(inWorld))
	p.sync(int(withPlayer))
	for _, e := range p.avatars {
		p.sync(p.slotOf(e))
	}
	messages, room := p.chooseMessages(mapBytes)

	// The other slots in turn, until the budget is spent. At least one entry is written.
	p.partial = false
	for range p.ghosts {
		p.cursor = (p.cursor + 1) % len(p.ghosts)
		if p.cursor == 0 {
			s.out[flagsAt] |= wrappedFlag
		}
		before := len(s.out)
		p.sync(p.cursor)
		if len(s.out) >= room && len(s.out) > before {
			p.partial = true
			s.out[flagsAt] |= partialFlag
			break
		}
	}
	s.out.Byte(0) // ends the entries

	for _, message := range p.pending[:messages] {
		s.out = append(s.out, message.data...)
		p.pendingBytes -= len(message.data)
		p.assets.tell(message.assets)
	}
	p.pending = slices.Delete(p.pending, 0, messages)
	p.screened = len(p.pending)

	p.sentAt = p.now
	p.used = 0
	if len(s.out) > maxServerBytes {
		return fmt.Errorf("an update of %d bytes is over the limit of %d: a value or a message is too large", len(s.out), maxServerBytes)
	}
	return p.sendUpdate(s.out)
}

// chooseMessages returns how many messages fit in half the budget, or else one, and
// the room that they leave. It brings the entities that they name up to date.
func (p *peer) chooseMessages(spare int) (n, room int) {
	size := 0
	for ; n < len(p.pending) && (n == 0 || len(p.cache.out)+size < spare+p.options.Budget/2); n++ {
		size += len(p.pending[n].data)
		for _, e := range p.pending[n].entities {
			p.sync(p.slotOf(e))
		}
	}
	return n, spare + p.options.Budget - size
}

// sync adds to the update whatever a slot needs, which is often nothing.
func (p *peer) sync(slot int) {
	s := p.cache
	g := &p.ghosts[slot]

	// Out of sight, or gone: the client despawns it, and the slot is free.
	if g.seen != s.round {
		if g.synced != 0 {
			writeEntry(&s.out, slot, opDespawn)
		}
		if g.entity != (ecs.Entity{}) {
			*g = ghost{}
			p.free = append(p.free, int32(slot))
		}
		return
	}
	r := p.record(storageOf(slot), g.entity)
	if g.synced >= r.changed {
		return
	}

	// Choose the op, from the kinds that this client may see.
	has := r.has
	if r.owner != p.player {
		has &^= p.ownerOnlyKinds
	}
	op := opChange
	switch {
	case g.synced == 0:
		op = opSpawn
	case g.has != has:
		op = opReshape
	case g.synced < r.jumped:
		op = opJump
	}
	g.synced = s.round
	if op >= opReshape {
		g.reshape(p.kinds, has, p.keptKinds(g.has, has))
	}

	// Write the entry, unless the change was below the step or hidden from this client.
	changed := p.diff(g, r)
	if changed == 0 && op == opChange {
		return
	}
	writeEntry(&s.out, slot, op)
	if op == opSpawn {
		s.out.Uint(g.entity.Bits())
	}
	if op >= opReshape {
		s.out.Uint(has)
	}
	s.out.Uint(changed)
	s.out = append(s.out, s.entry...)
}

func writeEntry(w *wire.Writer, slot, op int) { w.Len((slot<<opBits | op) + 1) }

// diff brings a ghost up to date, and leaves the deltas in the cache's entry. Bit i of
// the result says that the i-th of the ghost's kinds has one.
func (p *peer) diff(g *ghost, r *record) (changed uint64) {
	s := p.cache
	s.entry = s.entry[:0]

	// The ghost's kinds are a subset of the record's: walk both sets of cells together.
	exact, old := r.cells, g.cells
	bit := uint64(1)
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
				k.layout.WriteDelta(&s.entry, old, now)
				s.assetIDs = k.layout.AppendAssets(s.assetIDs[:0], now)
				p.assets.tell(s.assetIDs)
				changed |= bit
				copy(old, now)
			}
			old = old[n:]
			bit <<= 1
		}
		exact = exact[n:]
	}
	return changed
}
