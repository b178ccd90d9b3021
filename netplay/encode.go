package netplay

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// update sends what has changed in the client's sight since the base, and its messages. The last
// of a match must arrive.
func (p *peer) update(last bool) error {
	if p.assets.waiting != nil {
		return p.sendAssetPiece()
	}
	s := p.cache
	p.prefetch()
	p.updateInterest()
	p.screenMessages()
	p.number++
	p.undo.rebase(p.base)

	// The header. Its other flags are set below.
	s.out = append(s.out[:0], updateMessage, 0)
	p.writeHeader(&s.out)
	hasMaps, err := p.maps.writePiece(&s.out)
	if err != nil {
		return err
	}
	if hasMaps {
		s.out[flagsAt] |= mapsFlag
	}
	mapBytes := len(s.out) // these are beside the budget, so that a large map holds up no entity

	// It goes in order if it must arrive, or if nothing else would reopen the window or end a pause.
	conn := datagramsOf(p.conn)
	p.mayLose = conn != nil && !last && !hasMaps && !p.window.toldOfPause && !p.window.isLastPlace()
	messages := p.writeEntries(mapBytes)
	for _, message := range p.pending[:messages] {
		s.out = append(s.out, message.data...)
		p.assets.tell(message.assets)
	}
	p.noteMessages(messages)

	if len(s.out) > maxServerBytes {
		return fmt.Errorf("an update of %d bytes is over the limit of %d: a value or a message is too large", len(s.out), maxServerBytes)
	}
	if err := p.assets.gather(); err != nil {
		return err
	}

	// A full one goes in order too: what it holds would otherwise be sent again, and keep the rest waiting.
	if p.mayLose && !p.partial && len(p.assets.unsent) == 0 && len(s.out) <= maxFragments*fragmentBytes {
		s.out[flagsAt] |= losableFlag
		p.window.send(p.now)
		p.sendFragments(conn, s.out)
		return nil
	}
	p.settle(p.number)
	return p.sendInOrder(s.out)
}

func (p *peer) writeHeader(w *wire.Writer) {
	nextInput, gap := p.inputs.Progress()
	if gap {
		(*w)[flagsAt] |= inputGapFlag
	}
	w.Len(p.number)
	w.Len(p.number - 1 - p.base)
	w.Len(p.now - p.epoch)
	w.Len(nextInput)
	w.Len(p.queue.n)
	w.Len(p.firstMessage)
}

// writeEntries writes the entries and their end, and returns how many messages go with them.
// Spare is how many bytes at the start of the update do not count against the budget.
func (p *peer) writeEntries(spare int) (messages int) {
	s := p.cache

	// What cannot wait: whatever the client may have missed, resources, the avatars, and the
	// entities that messages name.
	for i := range len(p.undo.changes) {
		p.sync(p.undo.changes[i].slot)
	}
	p.sync(int(inWorld))
	p.sync(int(withPlayer))
	for _, e := range p.avatars {
		p.sync(p.slotOf(e))
	}
	messages, room := p.chooseMessages(spare)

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
	s.out.Byte(0)
	return messages
}

// chooseMessages returns how many messages go, and the room that they leave: those that the client
// may have missed, at least one more, and any that fit in half the budget. It brings the entities
// that they name up to date.
func (p *peer) chooseMessages(spare int) (n, room int) {
	size := 0
	for ; n < len(p.pending) && (n == 0 || p.pending[n-1].sentIn != 0 || len(p.cache.out)+size < spare+p.options.Budget/2); n++ {
		size += len(p.pending[n].data)
		for _, e := range p.pending[n].entities {
			p.sync(p.slotOf(e))
		}
	}
	return n, spare + p.options.Budget - size
}

// noteMessages marks the oldest n as sent.
func (p *peer) noteMessages(n int) {
	for i := range p.pending[:n] {
		if p.pending[i].sentIn == 0 {
			p.pending[i].sentIn = p.number
		}
	}
	p.screened = len(p.pending)
}

func (v *view) hasUnsentMessages() bool {
	return len(v.pending) > 0 && v.pending[len(v.pending)-1].sentIn == 0
}

// settle makes an update the base, since the client has it or is sure to get it.
func (v *view) settle(update int) {
	v.base = max(v.base, update)
	n := 0
	for ; n < len(v.pending) && v.pending[n].sentIn != 0 && v.pending[n].sentIn <= update; n++ {
		v.pendingBytes -= len(v.pending[n].data)
	}
	v.pending = slices.Delete(v.pending, 0, n)
	v.screened -= n
	v.firstMessage += n
}

// sync adds to the update whatever a slot needs, which is often nothing.
func (p *peer) sync(slot int) {
	g := &p.ghosts[slot]
	if g.visited == p.number {
		return
	}
	g.visited = p.number
	base, unsettled := p.undo.atBase(slot)
	if !unsettled {
		base = g.slotState
	}
	if g.seen != p.cache.round {
		p.syncEmpty(slot, unsettled)
		return
	}
	r := p.record(storageOf(slot), g.entity)
	if g.synced >= r.changed && !unsettled {
		return
	}

	// Write the entry, unless the change was below the step or hidden from this client.
	now := p.visibleState(r)
	jumped := g.synced != 0 && g.synced < r.jumped
	changed := jumped || !g.filled || g.has != now.has || !slices.Equal(g.cells, now.cells)
	g.synced = p.cache.round
	if jumped {
		g.jumpedIn = p.number
	}
	if changed || unsettled {
		p.writeEntry(slot, base, now)
	}
	if changed {
		p.remember(slot)
		g.filled = true
		g.has = now.has
		g.cells = append(g.cells[:0], now.cells...)
	}
}

// syncEmpty is sync for what is out of sight, or gone. The client despawns it, and the slot is free.
func (p *peer) syncEmpty(slot int, unsettled bool) {
	g := &p.ghosts[slot]
	if g.filled || unsettled {
		writeHead(&p.cache.out, slot, opDespawn)
	}
	if g.filled {
		p.remember(slot)
	}
	if g.entity != (ecs.Entity{}) {
		*g = ghost{visited: g.visited}
		p.free = append(p.free, int32(slot))
	}
}

// remember is called before a ghost changes.
func (p *peer) remember(slot int) {
	if p.mayLose {
		p.undo.add(p.number, slot, p.ghosts[slot].slotState)
	}
}

// visibleState returns a record as this client gets it: the kinds that it may see, quantized. The
// cells last until the next call.
func (p *peer) visibleState(r *record) slotState {
	s := p.cache
	has := r.has
	if r.owner != p.player {
		has = has.without(p.ownerOnlyKinds)
	}
	s.cells = grown(s.cells, len(r.cells))
	exact := r.cells
	size := 0
	for i := range r.has.all() {
		k := p.kinds[i]
		n := k.layout.Len()
		if has.overlaps(k.bit) {
			k.layout.Quantize(s.cells[size:size+n], exact[:n], p.stepFor(k, has))
			size += n
		}
		exact = exact[n:]
	}
	return slotState{true, r.entity, values{has, s.cells[:size]}}
}

func writeHead(w *wire.Writer, slot, op int) { w.Len((slot<<opBits | op) + 1) }

// writeEntry writes what turns a slot's state at the base into its new one.
func (p *peer) writeEntry(slot int, base, now slotState) {
	s := p.cache
	op := opChange
	switch {
	case !base.filled || base.entity != now.entity:
		op = opSpawn
		base.values = values{}
	case base.has != now.has:
		op = opReshape
	}
	if jumpedIn := p.ghosts[slot].jumpedIn; jumpedIn > p.base {
		writeHead(&s.out, slot, op|jumpBit)
		s.out.Len(p.number - jumpedIn)
	} else {
		writeHead(&s.out, slot, op)
	}
	if op == opSpawn {
		s.out.Uint(now.entity.Bits())
	}
	if op != opChange {
		now.has.write(&s.out, len(p.kinds))
		base.reshape(p.kinds, now.has, p.keptKinds(base.has, now.has))
	}
	p.diff(now.has, base.cells, now.cells).write(&s.out, now.has.count())
	s.out = append(s.out, s.entry...)
}

// diff leaves the deltas of some kinds in the cache's entry. Bit i of the result says that the
// i-th of them has one.
func (p *peer) diff(has kindSet, old, now []delta.Cell) (changed kindSet) {
	s := p.cache
	s.entry = s.entry[:0]
	nth := 0
	for i := range has.all() {
		layout := p.kinds[i].layout
		n := layout.Len()
		if !slices.Equal(old[:n], now[:n]) {
			layout.WriteDelta(&s.entry, old, now)
			s.assetIDs = layout.AppendAssets(s.assetIDs[:0], now)
			p.assets.tell(s.assetIDs)
			changed.add(setOf(nth))
		}
		old, now = old[n:], now[n:]
		nth++
	}
	return changed
}
