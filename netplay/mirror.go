package netplay

import (
	"reflect"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/delta"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/tilemap"
)

// mirror keeps a client's world like the server's. It holds a replica of each slot, with
// the values last sent. An update changes the replicas first (decode.go); flush then
// writes what changed into the world. So the world can be rebuilt from the replicas,
// whatever the client has done to it.
type mirror struct {
	m           *match
	replicas    []*replica // by slot
	carriedOver []*replica // from an earlier connection
	byRemote    map[ecs.Entity]*replica
	byLocal     map[ecs.Entity]*replica
	refs        delta.Mapper      // from the server's entities to the client's
	scenes      *sceneFollower    // nil for a game without scenes
	maps        *tilemap.Follower // nil until the server has told of its maps

	spawner       *ecs.Bundle[replicaBundle]
	tagged        *ecs.Nodes[entityNode] // the entities with an online.Replica
	clientSpawned *ecs.Nodes[entityNode] // those that are Replicated but have none
	tree          *ecs.Tree
	jumps         *ecs.Sender[motion.Teleported]

	updates int        // counts those applied
	touched []*replica // to be flushed
	relink  bool       // every value that refers to an entity is to be stored again
	playhead
	progress

	leaving []*replica // despawned by the server, and here until the messages have been read
	named   []*replica // by the messages since the last tick
	heard   bool       // a plugin's event is among those messages
}

// progress is how far the updates of one connection have come.
type progress struct {
	applied     int // the number of the newest
	nextMessage int
	undo        undoLog
	incoming    []delta.Cell // scratch
}

// replica is one of the server's entities, with the values that it last sent.
type replica struct {
	remote, local ecs.Entity // both zero for resources
	values
	dirty  kindSet // the kinds that the world has yet to get
	tracks []track
	stale  bool // this connection has yet to send it
	named  bool // it is in mirror.named
}

type replicaBundle struct {
	Replicated
	Copy online.Replica
}

func newMirror(m *match) *mirror {
	w := m.world
	mi := &mirror{
		m:             m,
		byRemote:      map[ecs.Entity]*replica{},
		byLocal:       map[ecs.Entity]*replica{},
		scenes:        newSceneFollower(m),
		spawner:       ecs.BundleOf[replicaBundle](w),
		tree:          ecs.TreeOf(w),
		jumps:         ecs.SenderOf[motion.Teleported](w),
		tagged:        ecs.NodesOf[entityNode](w, ecs.With[online.Replica]()),
		clientSpawned: ecs.NodesOf[entityNode](w, ecs.With[Replicated](), ecs.Without[online.Replica]()),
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

func (mi *mirror) isReplica(e ecs.Entity) bool {
	_, ok := mi.tagged.Get(e)
	return ok
}

// isPresent reports whether a replica is of resources, or still has its entity.
func (mi *mirror) isPresent(r *replica) bool {
	return r.remote == ecs.Entity{} || mi.isReplica(r.local)
}

// reset begins a connection. In the same match, the entities stay until the server
// has had the chance to send them again, so what the client has built on them lasts.
func (mi *mirror) reset(interval int, sameMatch bool) {
	for _, r := range mi.replicas {
		if r != nil && r.remote != (ecs.Entity{}) {
			r.stale = true
			mi.carriedOver = append(mi.carriedOver, r)
		}
	}
	clear(mi.replicas)
	if mi.maps != nil {
		mi.maps.Restart()
	}
	if !sameMatch {
		mi.despawnStale()
	}
	mi.playhead = playhead{interval: float64(interval)}
	mi.progress = progress{}
}

// despawnStale despawns what an earlier connection sent, and this one has not.
func (mi *mirror) despawnStale() {
	for _, r := range mi.carriedOver {
		if r.stale {
			mi.despawn(r)
		}
	}
	mi.carriedOver = nil
}

// spawn returns a replica with no values, for one of the server's entities.
func (mi *mirror) spawn(remote ecs.Entity) *replica {
	r := mi.byRemote[remote]
	if r == nil || !r.stale {
		r = &replica{remote: remote}
		mi.spawnLocal(r)
		return r
	}
	// It is carried over: keep the entity. The new connection's deltas start from zero.
	clear(r.cells)
	r.stale = false
	r.dirty = r.has
	r.tracks = nil
	mi.jumps.Send(motion.Teleported{Entity: r.local})
	return r
}

// spawnLocal makes the client's entity for a replica.
func (mi *mirror) spawnLocal(r *replica) {
	r.local = mi.spawner.Spawn(replicaBundle{})
	mi.byRemote[r.remote] = r
	mi.byLocal[r.local] = r
	mi.relink = true
	if mi.scenes != nil {
		mi.scenes.members.Set(r.local, scene.Member{}) // no scene owns it: the server says when it goes
	}
}

// despawn removes a replica's entity, but not its replicated children, which may still
// be in sight.
func (mi *mirror) despawn(r *replica) {
	if mi.byRemote[r.remote] == r {
		delete(mi.byRemote, r.remote)
	}
	delete(mi.byLocal, r.local)
	if mi.isReplica(r.local) {
		for child := range mi.tree.Children(r.local) {
			if mi.isReplica(child) {
				mi.tree.Detach(child)
			}
		}
		mi.m.world.Despawn(r.local)
	}
	r.stale = false
	r.has = kindSet{}
	mi.relink = true
}

// name is mirror.refs for a message.
func (mi *mirror) name(e ecs.Entity) ecs.Entity {
	if r := mi.byRemote[e]; r != nil && !r.named {
		r.named = true
		mi.named = append(mi.named, r)
	}
	return mi.refs(e)
}

// despawnLeaving despawns what the server has, unless a message names it. That stays for
// a tick, so that whoever hears of a death can look at the dead.
func (mi *mirror) despawnLeaving() {
	mi.leaving = slices.DeleteFunc(mi.leaving, func(r *replica) bool {
		if !r.named {
			mi.despawn(r)
		}
		return !r.named
	})
}

// settle ends a tick in which messages were heard. A rule that runs on every machine has
// then counted a plugin's event twice: on the server, and here on top of the server's
// state. So the resources and the entities that were named are put back.
func (mi *mirror) settle() error {
	if mi.heard {
		mi.touched = append(mi.touched, mi.named...)
		mi.touched = append(mi.touched, mi.replicas[:min(int(onEntity), len(mi.replicas))]...)
		mi.touched = slices.DeleteFunc(mi.touched, func(r *replica) bool {
			return r == nil || r.has.overlaps(mi.m.avatarBit) || !mi.isPresent(r)
		})
		for _, r := range mi.touched {
			r.dirty = r.has.without(mi.m.positionBit)
		}
	}
	for _, r := range mi.named {
		r.named = false
	}
	mi.named = mi.named[:0]
	mi.heard = false
	mi.despawnLeaving()
	return mi.flush()
}

// despawnClientSpawned despawns the replicated entities that the client has made itself.
func (mi *mirror) despawnClientSpawned() {
	mi.m.enlist()
	if mi.clientSpawned.Count() > 0 {
		mi.clientSpawned.DespawnAll()
	}
}

// respawnMissing brings back the entities that the client itself has despawned. It finds
// them all first, since after a rewind a new entity may get the handle of a lost one.
func (mi *mirror) respawnMissing() error {
	for _, r := range mi.replicas {
		if r != nil && !mi.isPresent(r) {
			delete(mi.byLocal, r.local)
			r.dirty = r.has
			mi.touched = append(mi.touched, r)
		}
	}
	for _, r := range mi.touched {
		mi.spawnLocal(r)
	}
	return mi.flush()
}

// resync puts back all that the server has sent, whatever has become of the world.
func (mi *mirror) resync() error {
	// First the set of entities: none too many, and none missing.
	mi.despawnStale()
	for n := range mi.tagged.All() {
		if mi.byLocal[n.Entity] == nil {
			mi.m.world.Despawn(n.Entity)
		}
	}
	if err := mi.respawnMissing(); err != nil {
		return err
	}

	// Then their components.
	for _, r := range mi.replicas {
		if r == nil {
			continue
		}
		for i, k := range mi.m.kinds {
			if !r.has.contains(i) {
				mi.remove(r, k)
			}
		}
		r.dirty = r.has
		mi.touched = append(mi.touched, r)
	}
	mi.relink = true
	if err := mi.flush(); err != nil {
		return err
	}
	return mi.followMaps()
}

// flush stores what is dirty in the replicas that have been touched. That waits for
// the end of an update, so that any entity can name any other.
func (mi *mirror) flush() (err error) {
	for _, r := range mi.touched {
		if err == nil {
			err = mi.store(r, r.dirty)
		}
	}
	if mi.relink {
		for _, r := range mi.replicas {
			if err == nil && r != nil && r.has.overlaps(mi.m.refKinds) && mi.isPresent(r) {
				err = mi.store(r, mi.m.refKinds)
			}
		}
		for _, r := range mi.replicas {
			if r != nil && mi.isPresent(r) {
				mi.m.relations.orderChildren(r.local)
			}
		}
	}
	mi.touched = mi.touched[:0]
	mi.relink = false
	return err
}

// store writes some of a replica's values into the world. What is interpolated stays
// where it is being shown, until the server has stopped.
func (mi *mirror) store(r *replica, kinds kindSet) error {
	cells := r.cells
	r.dirty = kindSet{}
	for i := range r.has.all() {
		k := mi.m.kinds[i]
		if kinds.contains(i) {
			if err := mi.storeOne(r, k, cells); err != nil {
				return err
			}
		}
		cells = cells[k.layout.Len():]
	}
	return nil
}

func (mi *mirror) storeOne(r *replica, k *kind, cells []delta.Cell) error {
	// A new component is filled in before it is added, so that hooks see its value.
	v := k.write(r.local)
	var added reflect.Value
	if !v.Exists() {
		added = k.store.New() // what is not sent has its default
		v = delta.ValueOf(added)
	}
	err := k.layout.Store(v, cells, mi.m.stepFor(k, r.has), mi.refs)
	if added.IsValid() {
		k.store.SetExact(r.local, added)
	} else if t := r.trackOf(k); t != nil && !mi.m.session.Stopped {
		k.layout.StoreFloats(v, t.shown)
	}
	if k.apply != nil {
		k.apply(r.local)
	}
	return err
}

// remove takes a component from a replica's entity, if it has it.
func (mi *mirror) remove(r *replica, k *kind) {
	if k.storage != onEntity || !k.read(r.local).Exists() {
		return
	}
	if k.apply != nil { // a relation is undone by applying its zero value
		clear(k.scratch)
		_ = mi.storeOne(r, k, k.scratch) // zeros are well formed
	}
	k.store.Remove(r.local)
}
