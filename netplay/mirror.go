package netplay

import (
	"math/bits"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// apply reads the entries and the messages of an update.
func (mi *mirror) apply(r *wire.Reader, ticks int, flags byte) error {
	mi.updates++
	mi.arrive(ticks, flags&partialFlag != 0)
	for {
		head := r.UpTo(maxSlots << opBits)
		if head == 0 {
			break
		}
		mi.readEntry(r, (head-1)>>opBits, (head-1)&(1<<opBits-1))
	}
	if r.Err != nil {
		return r.Err
	}
	if flags&wrappedFlag != 0 {
		mi.despawnStale()
	}
	if err := mi.flush(); err != nil {
		return err
	}
	return mi.readMessages(r)
}

func (mi *mirror) readMessages(r *wire.Reader) error {
	for len(r.Data) > 0 {
		index := r.UpTo(len(mi.m.messages) - 1)
		if r.Err != nil {
			break
		}
		k := mi.m.messages[index]
		clear(k.cells)
		if k.layout.ReadDelta(r, k.cells); r.Err == nil {
			if err := k.deliver(mi.refs); err != nil {
				return err
			}
		}
	}
	return r.Err
}

func (mi *mirror) readEntry(r *wire.Reader, slot, op int) {
	known, storage := slot < len(mi.replicas) && mi.replicas[slot] != nil, storageOf(slot)
	switch {
	case op > opDespawn || known == (op == opSpawn) || op == opDespawn && storage != onEntity:
		r.Fail()
		return
	case op == opDespawn:
		mi.despawn(mi.replicas[slot])
		mi.replicas[slot] = nil
		return
	case op == opSpawn:
		remote := ecs.EntityFromBits(r.Uint())
		if (storage == onEntity) == (remote == ecs.Entity{}) {
			r.Fail()
			return
		}
		if mi.replicas = grown(mi.replicas, slot+1); storage == onEntity {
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

func (mi *mirror) readValues(r *wire.Reader, rep *replica, op int) {
	changed, cells := r.Uint(), rep.cells
	if bits.Len64(changed) > bits.OnesCount64(rep.has) {
		r.Fail()
	}
	for i := range bitsOf(rep.has) {
		k := mi.m.kinds[i]
		if changed&1 != 0 {
			k.layout.ReadDelta(r, cells)
			rep.dirty |= 1 << i
		}
		if k.Interpolated && rep.has&mi.m.avatarBit == 0 && (changed&1 != 0 || op != opChange) {
			mi.addSample(rep, k, cells, op == opJump)
		}
		changed, cells = changed>>1, cells[k.layout.Len():]
	}
}

func (mi *mirror) reshape(r *wire.Reader, rep *replica, storage storage) {
	has, kinds := r.Uint(), mi.m.kinds
	for i := range bitsOf(has) {
		if i >= len(kinds) || kinds[i].storage != storage {
			r.Fail()
			return
		}
	}
	keep := mi.m.keptKinds(rep.has, has)
	for i := range bitsOf(rep.has &^ keep) {
		if rep.dropTrack(kinds[i]); has>>i&1 == 0 {
			mi.remove(rep, kinds[i])
		}
	}
	rep.dirty |= (rep.has | has) &^ keep
	rep.reshape(kinds, has, keep)
}
