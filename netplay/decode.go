package netplay

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

// apply reads the entries and the messages of an update, and writes them to the world.
func (mi *mirror) apply(r *wire.Reader, h updateHeader) error {
	mi.updates++
	mi.arrive(h.time, h.flags&partialFlag != 0)
	mi.undo.rebase(h.base)

	if h.flags&mapsFlag != 0 {
		mi.readMaps(r)
	}

	// The entries change the replicas. A zero ends them.
	for {
		head := r.Below(maxSlots<<opBits + 1)
		if head == 0 {
			break
		}
		slot := (head - 1) >> opBits
		op := (head - 1) & (1<<opBits - 1)
		mi.readEntry(r, &h, slot, op)
	}
	if r.Err != nil {
		return r.Err
	}
	mi.applied = h.number

	// Once the server has been round all its slots, what it has not sent again is gone.
	if h.flags&wrappedFlag != 0 {
		mi.despawnStale()
	}

	// Messages come last, so that the state that they name is already in the world.
	if err := mi.flush(); err != nil {
		return err
	}
	if err := mi.followMaps(); err != nil {
		return err
	}
	if err := mi.readMessages(r, h.firstMessage); err != nil {
		return err
	}
	mi.despawnLeaving()
	return mi.flush()
}

// readMessages delivers those that no earlier update has brought.
func (mi *mirror) readMessages(r *wire.Reader, number int) error {
	for ; len(r.Data) > 0; number++ {
		index := r.Below(len(mi.m.messages))
		if r.Err != nil {
			break
		}
		k := mi.m.messages[index]
		clear(k.cells)
		k.layout.ReadDelta(r, k.cells)
		if r.Err != nil {
			break
		}
		if number < mi.nextMessage {
			continue
		}
		mi.nextMessage++
		mi.heard = mi.heard || k.shared
		if err := k.deliver(mi.name); err != nil {
			return err
		}
	}
	return r.Err
}

// readEntry works out a slot's new state from that at the base, and takes its replica there.
func (mi *mirror) readEntry(r *wire.Reader, h *updateHeader, slot, op int) {
	jumped := op&jumpBit != 0 && h.number-r.Below(h.number) > mi.applied // an earlier update may have told of it
	op &^= jumpBit
	was := mi.stateOf(slot)
	base, changed := mi.undo.atBase(slot)
	if !changed {
		base = was
	}
	now := mi.readState(r, base, storageOf(slot), op)
	r.Check(now.filled || storageOf(slot) == onEntity) // resources never go
	if r.Err != nil {
		return
	}
	if h.flags&losableFlag != 0 {
		mi.undo.add(h.number, slot, was)
		r.Check(len(mi.undo.changes)+len(mi.undo.cells) <= maxUndo)
	}

	if was.filled && (!now.filled || now.entity != was.entity) {
		mi.leaving = append(mi.leaving, mi.replicas[slot])
		mi.replicas[slot] = nil
	}
	if now.filled {
		mi.fill(slot, now, jumped)
	}
}

func (mi *mirror) stateOf(slot int) slotState {
	if slot >= len(mi.replicas) || mi.replicas[slot] == nil {
		return slotState{}
	}
	rep := mi.replicas[slot]
	return slotState{true, rep.remote, rep.values}
}

// readState reads the rest of an entry. The cells of its result last until the next call.
func (mi *mirror) readState(r *wire.Reader, base slotState, storage storage, op int) slotState {
	kinds := mi.m.kinds
	now := base
	switch op {
	case opDespawn:
		return slotState{}
	case opSpawn:
		// The slots of resources have the zero entity, and no other slot does.
		now = slotState{filled: true, entity: ecs.EntityFromBits(r.Uint())}
		r.Check((storage == onEntity) != (now.entity == ecs.Entity{}))
	}
	r.Check(now.filled)

	if op == opChange {
		mi.incoming = append(mi.incoming[:0], base.cells...)
		now.cells = mi.incoming
	} else {
		has := readKindSet(r, len(kinds))
		for i := range has.all() {
			if !r.Check(kinds[i].storage == storage) {
				return slotState{}
			}
		}
		now.reshape(kinds, has, mi.m.keptKinds(now.has, has))
	}

	// A mask has a bit for each of its kinds, and a delta follows for each bit that is set.
	changed := readKindSet(r, now.has.count())
	nth := 0
	cells := now.cells
	for i := range now.has.all() {
		if changed.contains(nth) {
			kinds[i].layout.ReadDelta(r, cells)
		}
		nth++
		cells = cells[kinds[i].layout.Len():]
	}
	return now
}

// fill gives a slot's replica a state, and notes what the world has yet to get.
func (mi *mirror) fill(slot int, now slotState, jumped bool) {
	mi.replicas = grown(mi.replicas, slot+1)
	rep := mi.replicas[slot]
	reshaped := rep == nil || rep.has != now.has
	switch {
	case rep != nil:
	case storageOf(slot) == onEntity:
		rep = mi.spawn(now.entity)
	default:
		rep = new(replica)
	}
	mi.replicas[slot] = rep
	if reshaped {
		mi.reshape(rep, now.has)
	}

	var ahead kindSet // the kinds that this client works out itself, and does not interpolate
	if rep.has.overlaps(mi.m.avatarBit) {
		ahead = rep.has
	} else if rep.has.overlaps(mi.m.flyingKinds) {
		ahead = mi.m.positionBit
	}
	cells, next := rep.cells, now.cells
	for i := range rep.has.all() {
		k := mi.m.kinds[i]
		n := k.layout.Len()
		changed := !slices.Equal(cells[:n], next[:n])
		if changed {
			copy(cells, next[:n])
			rep.dirty.add(k.bit)
		}
		if ahead.overlaps(k.bit) {
			rep.dropTrack(k)
		} else if k.interpolated && (changed || reshaped || jumped) {
			mi.addSample(rep, k, cells, jumped)
		}
		cells, next = cells[n:], next[n:]
	}
	mi.relink = mi.relink || rep.dirty.overlaps(mi.m.linksBit)
	mi.touched = append(mi.touched, rep)
}

// reshape gives a replica a new set of kinds, and removes the components that it lacks.
func (mi *mirror) reshape(rep *replica, has kindSet) {
	kinds := mi.m.kinds
	keep := mi.m.keptKinds(rep.has, has)
	for i := range rep.has.without(keep).all() {
		rep.dropTrack(kinds[i])
		if !has.contains(i) {
			mi.remove(rep, kinds[i])
		}
	}
	rep.dirty.add(rep.has.union(has).without(keep))
	rep.reshape(kinds, has, keep)
}
