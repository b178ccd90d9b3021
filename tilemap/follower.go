package tilemap

import (
	"image"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/tiled"
)

// Follower keeps the maps of a world like those that a [Feed] describes. Each is shown by
// the first of these that there is: the world's copy of the map's entity; a map that the
// world has spawned itself, with the same name and place; or a stand-in, which has no
// objects. Package netplay uses one; a game need not.
type Follower struct {
	world     *ecs.World
	levels    *Levels
	instances *ecs.Nodes[instanceNode]

	received []byte // the start of a batch
	maps     []*followedMap
	byRemote map[ecs.Entity]*followedMap
	claimed  map[ecs.Entity]bool // the entities that show one of maps
	orphans  []orphan
	was      []description // the maps that had gone before the stream began
	follows  int           // calls of Follow since then
}

// followedMap is one of the feed's maps, and the entity that shows it.
type followedMap struct {
	fedMap
	local   ecs.Entity
	standIn bool
	// reverted are the cells that got the map's own tile back since it was last followed.
	reverted []difference
}

// orphan is a map that the world spawned itself, and that the feed no longer has. It lasts
// a while, since the world's own change of scene is usually about to remove it.
type orphan struct {
	entity ecs.Entity
	age    int
}

const (
	// orphanLife is in calls of Follow.
	orphanLife = 5
	// settling is how many calls the world may take to build the scene that it has joined.
	settling = 20
	// maxBatch is in bytes.
	maxBatch = 1 << 29
)

// FollowerOf returns a follower for a world that has [Plugin]. Use it between ticks.
func FollowerOf(w *ecs.World) *Follower {
	return &Follower{
		world:     w,
		levels:    LevelsOf(w),
		instances: ecs.NodesOf[instanceNode](w),
		byRemote:  map[ecs.Entity]*followedMap{},
		claimed:   map[ecs.Entity]bool{},
	}
}

// Restart drops a part of a batch, before the stream begins again with [Feed.AppendAll].
func (f *Follower) Restart() { f.received = nil }

// Receive takes the next bytes of the stream, which may be cut anywhere.
func (f *Follower) Receive(data []byte) error {
	f.received = append(f.received, data...)
	for len(f.received) > 0 {
		r := wire.Reader{Data: f.received}
		size := r.Below(maxBatch)
		const longestSize = 5 // bytes
		switch {
		case r.Err != nil && len(f.received) >= longestSize:
			return r.Err
		case r.Err != nil || size > len(r.Data):
			return nil //nolint:nilerr // the rest of the batch is still to come
		}
		batch := wire.Reader{Data: r.Data[:size]}
		for batch.Err == nil && len(batch.Data) > 0 {
			f.readRecord(&batch)
		}
		if batch.Err != nil {
			return batch.Err
		}
		f.received = r.Data[size:]
	}
	f.received = nil
	return nil
}

func (f *Follower) readRecord(r *wire.Reader) {
	op := r.Below(opWas + 1)
	remote := ecs.EntityFromBits(r.Uint())
	m := f.byRemote[remote]
	switch {
	case r.Err != nil:
	case op == opWas:
		f.was = append(f.was, f.readDescription(r))
		r.Check(len(f.was) <= maxWas)
	case op == opRestart:
		f.was = nil
		f.follows = 0
		for len(f.maps) > 0 {
			f.forget(f.maps[0])
		}
	case op == opMap:
		if m != nil {
			f.forget(m)
		}
		m = &followedMap{fedMap: fedMap{entity: remote, description: f.readDescription(r)}}
		f.maps = append(f.maps, m)
		f.byRemote[remote] = m
	case m == nil:
		r.Fail(wire.ErrMalformed)
	case op == opLook:
		m.appearance = readAppearance(r)
	case op == opEdit:
		m.readEdits(r)
	default:
		f.forget(m)
	}
}

func (f *Follower) readDescription(r *wire.Reader) (d description) {
	d.source = asset.ID(r.Uint())
	if name := r.Text(); fs.ValidPath(name) && !strings.ContainsAny(name, `:\`) && asset.IDOf(name) == d.source {
		f.levels.assets.ID(name) // a server may name nothing outside the game's files
	}
	d.origin.X = math.Float32frombits(uint32(r.Uint()))
	d.origin.Y = math.Float32frombits(uint32(r.Uint()))
	d.layer = collision.Layers(r.Uint())
	d.mask = collision.Layers(r.Uint())
	d.blueprint = r.Text()
	r.Check(d.source != 0)
	return d
}

func readAppearance(r *wire.Reader) appearance {
	filter := draw.Filter(r.Below(math.MaxUint8 + 1))
	flags := r.Below(lookFlags + 1)
	return appearance{filter, flags&hiddenFlag != 0, flags&noShadowsFlag != 0}
}

func (m *followedMap) readEdits(r *wire.Reader) {
	var d difference
	d.key.X = int32(r.Int())
	d.key.Y = int32(r.Int())
	d.key.Layer = int32(r.Int())
	for {
		d.index = r.Below(len(tileChunk{})+1) - 1
		if d.index < 0 {
			return
		}
		tile := r.Uint()
		d.edited = tile != 0
		d.tile = tiled.GID(tile - 1)
		m.edits = m.edits.after(d)
		if !d.edited {
			m.reverted = append(m.reverted, d)
		}
	}
}

// forget drops a map that the feed no longer has.
func (f *Follower) forget(m *followedMap) {
	f.maps = slices.DeleteFunc(f.maps, func(other *followedMap) bool { return other == m })
	delete(f.byRemote, m.entity)
	if f.shows(m) && !m.standIn {
		f.orphans = append(f.orphans, orphan{entity: m.local})
	}
	f.release(m)
}

// release parts a map from the entity that shows it.
func (f *Follower) release(m *followedMap) {
	if m.standIn && f.shows(m) {
		f.world.Despawn(m.local)
	}
	delete(f.claimed, m.local)
	m.local = ecs.Entity{}
	m.standIn = false
}

// shows reports whether a map's entity is still there. A rewind may have made it another.
func (f *Follower) shows(m *followedMap) bool {
	in := f.levels.reader.Get(m.local)
	return in != nil && in.source == m.source && in.origin == m.origin
}

// Follow makes the world's maps like the feed's. copyOf returns the world's copy of one of
// the feed's entities, or none. A tile that the world has set itself stays only where the
// feed has no edit and nothing collides.
func (f *Follower) Follow(copyOf func(ecs.Entity) ecs.Entity) error {
	for _, m := range f.maps {
		if !f.shows(m) {
			f.release(m)
		}
	}
	for _, m := range f.maps {
		f.choose(m, copyOf(m.entity))
		if err := f.update(m); err != nil {
			return err
		}
	}
	f.follows++
	if f.follows <= settling {
		f.orphanOutdated()
	}
	f.expireOrphans()
	return nil
}

// orphanOutdated finds the maps that the world has spawned, as the feed's world once did.
func (f *Follower) orphanOutdated() {
	for n := range f.instances.All() {
		same := func(d description) bool { return d.source == n.Instance.source && d.origin == n.Instance.origin }
		if !f.claimed[n.Entity] && slices.ContainsFunc(f.was, same) {
			f.orphans = append(f.orphans, orphan{entity: n.Entity})
		}
	}
}

func (f *Follower) expireOrphans() {
	for i := range f.orphans {
		f.orphans[i].age++
	}
	f.orphans = slices.DeleteFunc(f.orphans, func(o orphan) bool {
		waiting := !f.claimed[o.entity] && f.levels.reader.Get(o.entity) != nil
		if waiting && o.age > orphanLife {
			f.world.Despawn(o.entity)
			return true
		}
		return !waiting
	})
}

// choose finds or makes the entity that is to show a map.
func (f *Follower) choose(m *followedMap, best ecs.Entity) {
	if !f.world.Alive(best) {
		best = m.local
		if m.standIn || m.local == (ecs.Entity{}) {
			best = f.ownMap(m)
		}
	}
	switch {
	case best != m.local:
		f.release(m)
		m.local = best
	case best == ecs.Entity{}:
		m.local = ecs.BundleOf[instanceBundle](f.world).Spawn(instanceBundle{})
		m.standIn = true
	}
	f.claimed[m.local] = true
	if f.levels.reader.Get(m.local) == nil {
		f.levels.store.Set(m.local, Instance{})
	}
}

// ownMap returns an unclaimed map with the name and place of m, or else m's present entity.
func (f *Follower) ownMap(m *followedMap) ecs.Entity {
	for n := range f.instances.All() {
		if !f.claimed[n.Entity] && n.Instance.source == m.source && n.Instance.origin == m.origin {
			return n.Entity
		}
	}
	return m.local
}

// update makes the instance that shows a map like it.
func (f *Follower) update(m *followedMap) error {
	in := f.levels.store.Get(m.local)
	if m.standIn || in.source == 0 {
		in.Filter = m.filter
		in.Hidden = m.hidden
		in.NoShadows = m.noShadows
	}
	if in.description() != m.description {
		in.become(m.description)
	}
	in.blueprint = m.blueprint // an equal string at the same address compares at once
	source, err := f.levels.mapOf(in)
	if err != nil {
		return err
	}
	if in.blueprint != "" {
		in.made = source
	}
	for _, d := range m.reverted {
		in.apply(source, d, true)
	}
	m.reverted = nil
	for _, d := range in.edits.appendDifferences(nil, m.edits) {
		in.apply(source, d, d.edited)
	}
	return nil
}

// become makes an instance another map, with no edits. Its colliders follow when next baked.
func (in *Instance) become(d description) {
	in.renewing = true
	in.source = d.source
	in.blueprint = d.blueprint
	in.made = nil
	in.origin = d.origin
	in.edits = nil
	in.grown = [2]cellPoint{}
	in.terrain.layer = d.layer
	in.terrain.mask = d.mask
	in.terrain.bakedFrom = nil
}

// apply makes a difference: always, or else only if it bears on what collides. It ignores
// one that is not in the map, which may be another version of the file.
func (in *Instance) apply(m *Map, d difference, always bool) {
	cell := image.Pt(int(d.key.X), int(d.key.Y)).Mul(chunked.Side).Add(image.Pt(d.index%chunked.Side, d.index/chunked.Side))
	if uint(d.key.Layer) >= uint(len(m.layers)) || !cell.In(m.editableArea()) {
		return
	}
	l := &m.layers[d.key.Layer]
	if !d.edited {
		d.tile = l.Cells.At(cell.X, cell.Y)
	}
	if always || m.collides(l, d.tile) || m.collides(l, in.edits.tileAt(l, cell.X, cell.Y)) {
		in.set(m, l, cell, d.tile)
	}
}
