package netplay

import (
	"math/bits"
	"reflect"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// mirror keeps a client's world like the server's.
type mirror struct {
	m        *match
	replicas []*replica // by slot
	byRemote map[ecs.Entity]*replica
	byLocal  map[ecs.Entity]*replica
	spawner  *ecs.Bundle[struct{ Replicated }]
	jumps    *ecs.Sender[motion.Teleported]
	refs     wire.Mapper

	updates int
	touched []*replica
	playhead
}

// replica is one of the server's entities, with the values that it last sent.
type replica struct {
	remote, local ecs.Entity
	values
	dirty  uint64 // the kinds that the world has yet to get
	tracks []track
}

func newMirror(m *match) *mirror {
	mi := &mirror{
		m: m, byRemote: map[ecs.Entity]*replica{}, byLocal: map[ecs.Entity]*replica{},
		spawner: ecs.BundleOf[struct{ Replicated }](m.world), jumps: ecs.SenderOf[motion.Teleported](m.world),
	}
	mi.refs = func(e ecs.Entity) ecs.Entity {
		if r := mi.byRemote[e]; r != nil {
			return r.local
		}
		return ecs.Entity{}
	}
	return mi
}

func (mi *mirror) toServer(e ecs.Entity) ecs.Entity {
	if r := mi.byLocal[e]; r != nil {
		return r.remote
	}
	return ecs.Entity{}
}

// reset forgets all that the last connection brought.
func (mi *mirror) reset(interval int) {
	for slot, r := range mi.replicas {
		if r != nil {
			mi.despawn(slot)
		}
	}
	mi.playhead = playhead{interval: float64(interval)}
}

func (mi *mirror) despawn(slot int) {
	r := mi.replicas[slot]
	if mi.byRemote[r.remote] == r {
		delete(mi.byRemote, r.remote)
	}
	delete(mi.byLocal, r.local)
	mi.m.world.Despawn(r.local)
	mi.replicas[slot], r.dirty = nil, 0
}

func (mi *mirror) embody(r *replica) {
	delete(mi.byLocal, r.local)
	r.local = mi.spawner.Spawn(struct{ Replicated }{})
	mi.byRemote[r.remote], mi.byLocal[r.local] = r, r
}

// apply reads the entries and the messages of an update.
func (mi *mirror) apply(r *wire.Reader, ticks int, partial bool) error {
	mi.updates++
	mi.arrive(ticks, partial)
	mi.touched = mi.touched[:0]
	census := false // entities have come or gone
	for {
		head := r.UpTo(mostSlots << opBits)
		if head == 0 {
			break
		}
		op := (head - 1) & (1<<opBits - 1)
		census = census || op >= opSpawn
		mi.readEntry(r, (head-1)>>opBits, op)
	}
	if r.Err != nil {
		return r.Err
	}
	if census {
		mi.touchRefs()
	}
	for _, rep := range mi.touched { // only now, so that any entity can name any other
		if err := mi.store(rep, rep.dirty); err != nil {
			return err
		}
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
	known := slot < len(mi.replicas) && mi.replicas[slot] != nil
	if op > opDespawn || known == (op == opSpawn) {
		r.Fail()
		return
	}
	switch op {
	case opDespawn:
		mi.despawn(slot)
		return
	case opSpawn:
		rep := &replica{remote: ecs.EntityFromBits(r.Uint())}
		if (slot == 0) != (rep.remote == ecs.Entity{}) {
			r.Fail()
			return
		}
		mi.replicas = grown(mi.replicas, slot+1)
		if mi.replicas[slot] = rep; slot != 0 {
			mi.embody(rep)
		}
	}
	rep := mi.replicas[slot]
	if op >= opReshape {
		mi.reshape(r, rep)
	}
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
		if k.interpolated && rep.has&mi.m.avatar == 0 && (changed&1 != 0 || op != opChange) {
			mi.note(rep, k, cells, op == opJump)
		}
		changed, cells = changed>>1, cells[k.layout.Len():]
	}
	mi.touched = append(mi.touched, rep)
}

func (mi *mirror) reshape(r *wire.Reader, rep *replica) {
	has, kinds := r.Uint(), mi.m.kinds
	for i := range bitsOf(has) {
		if i >= len(kinds) || (kinds[i].store == nil) != (rep.remote == ecs.Entity{}) {
			r.Fail()
			return
		}
	}
	keep := mi.m.kept(rep.has, has)
	for i := range bitsOf(rep.has &^ keep) {
		if rep.forget(kinds[i]); has>>i&1 == 0 && kinds[i].store != nil {
			kinds[i].store.Remove(rep.local)
		}
	}
	rep.reshape(kinds, has, keep)
	rep.dirty |= has &^ keep
}

// touchRefs has every value that names an entity stored again.
func (mi *mirror) touchRefs() {
	var refs uint64
	for i, k := range mi.m.kinds {
		if k.layout.HasRefs {
			refs |= 1 << i
		}
	}
	for _, r := range mi.replicas {
		if r != nil && r.has&refs != 0 {
			r.dirty |= refs
			mi.touched = append(mi.touched, r)
		}
	}
}

// repair brings back the entities that the client itself has despawned, as a change
// of scene does.
func (mi *mirror) repair() error {
	mi.touched = mi.touched[:0]
	for slot, r := range mi.replicas {
		if r != nil && slot != 0 && !mi.m.world.Alive(r.local) {
			mi.embody(r)
			r.dirty, mi.touched = r.has, append(mi.touched, r)
		}
	}
	if len(mi.touched) > 0 {
		mi.touchRefs()
	}
	for _, r := range mi.touched {
		if err := mi.store(r, r.dirty); err != nil {
			return err
		}
	}
	return nil
}

// store writes some of a replica's values into the world. What is interpolated stays
// where it is being shown, until the server has stopped.
func (mi *mirror) store(r *replica, kinds uint64) (err error) {
	cells := r.cells
	r.dirty = 0
	for i := range bitsOf(r.has) {
		k := mi.m.kinds[i]
		if kinds>>i&1 != 0 {
			if err = mi.storeOne(r, k, cells); err != nil {
				break
			}
		}
		cells = cells[k.layout.Len():]
	}
	return err
}

func (mi *mirror) storeOne(r *replica, k *kind, cells []wire.Cell) error {
	step := mi.m.stepFor(k, r.has)
	v := k.write(r.local)
	if !v.Exists() {
		value := reflect.New(k.store.Info().Type).Elem()
		err := k.layout.Store(wire.ValueOf(value), cells, step, mi.refs)
		k.store.Set(r.local, value)
		return err
	}
	err := k.layout.Store(v, cells, step, mi.refs)
	if t := r.trackOf(k); t != nil && !mi.m.client.over {
		k.layout.StoreFloats(v, t.shown)
	}
	return err
}
