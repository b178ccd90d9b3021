package netplay

import (
	"math/bits"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

// apply reads the entries and the messages of an update, and writes them to the world.
func (mi *mirror) apply(r *wire.Reader, ticks int, flags byte) error {
	mi.updates++
	mi.arrive(ticks, flags&partialFlag != 0)

	if flags&mapsFlag != 0 {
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
		mi.readEntry(r, slot, op)
	}
	if r.Err != nil {
		return r.Err
	}

	// Once the server has been round all its slots, what it has not sent again is gone.
	if flags&wrappedFlag != 0 {
		mi.despawnStale()
	}

	// Messages come last, so that the state that they name is already in the world.
	if err := mi.flush(); err != nil {
		return err
	}
	if err := mi.followMaps(); err != nil {
		return err
	}
	if err := mi.readMessages(r); err != nil {
		return err
	}
	mi.despawnLeaving()
	return mi.flush()
}

func (mi *mirror) readMessages(r *wire.Reader) error {
	for len(r.Data) > 0 {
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
		mi.heard = mi.heard || k.shared
		if err := k.deliver(mi.name); err != nil {
			return err
		}
	}
	return r.Err
}

func (mi *mirror) readEntry(r *wire.Reader, slot, op int) {
	occupied := slot < len(mi.replicas) && mi.replicas[slot] != nil
	storage := storageOf(slot)
	switch {
	// A spawn needs an empty slot and every other op a full one. Resources never go.
	case op > opDespawn || occupied == (op == opSpawn) || op == opDespawn && storage != onEntity:
		r.Fail(wire.ErrMalformed)
		return
	case op == opDespawn:
		mi.leaving = append(mi.leaving, mi.replicas[slot])
		mi.replicas[slot] = nil
		return
	case op == opSpawn:
		// The slots of resources have the zero entity, and no other slot does.
		remote := ecs.EntityFromBits(r.Uint())
		if (storage == onEntity) == (remote == ecs.Entity{}) {
			r.Fail(wire.ErrMalformed)
			return
		}
		mi.replicas = grown(mi.replicas, slot+1)
		if storage == onEntity {
			mi.replicas[slot] = mi.spawn(remote)
		} else {
			mi.replicas[slot] = new(replica)
		}
	}

	rep := mi.replicas[slot]
	if op >= opReshape {
		mi.reshape(r, rep, storage)
	}
	mi.readValues(r, rep, op)
	mi.relink = mi.relink || rep.dirty&mi.m.linksBit != 0
	mi.touched = append(mi.touched, rep)
}

// readValues reads a mask with a bit for each of the replica's kinds, and then a delta
// for each bit that is set.
func (mi *mirror) readValues(r *wire.Reader, rep *replica, op int) {
	changed := r.Uint()
	r.Check(bits.Len64(changed) <= bits.OnesCount64(rep.has))
	ahead := uint64(0) // the kinds that this client works out itself, and does not interpolate
	if rep.has&mi.m.avatarBit != 0 {
		ahead = rep.has
	} else if rep.has&mi.m.flyingKinds != 0 {
		ahead = mi.m.positionBit
	}
	cells := rep.cells
	for i := range bitsOf(rep.has) {
		k := mi.m.kinds[i]
		if changed&1 != 0 {
			k.layout.ReadDelta(r, cells)
			rep.dirty |= 1 << i
		}
		if ahead&k.bit != 0 {
			rep.dropTrack(k)
		} else if k.interpolated && (changed&1 != 0 || op != opChange) {
			mi.addSample(rep, k, cells, op == opJump)
		}
		changed >>= 1
		cells = cells[k.layout.Len():]
	}
}

// reshape reads a replica's new set of kinds, and removes the components that it lacks.
func (mi *mirror) reshape(r *wire.Reader, rep *replica, storage storage) {
	kinds := mi.m.kinds
	has := r.Uint()
	for i := range bitsOf(has) {
		if i >= len(kinds) || kinds[i].storage != storage {
			r.Fail(wire.ErrMalformed)
			return
		}
	}
	keep := mi.m.keptKinds(rep.has, has)
	for i := range bitsOf(rep.has &^ keep) {
		rep.dropTrack(kinds[i])
		if has>>i&1 == 0 {
			mi.remove(rep, kinds[i])
		}
	}
	rep.dirty |= (rep.has | has) &^ keep
	rep.reshape(kinds, has, keep)
}
