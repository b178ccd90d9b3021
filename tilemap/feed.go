package tilemap

import (
	"math"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/tiled"
)

// A feed is a stream of batches, each a text of package wire. A batch is records, each an
// op and the map's entity, and then:
//
//	opRestart  nothing: only the maps that this batch describes exist
//	opMap      the source, its name if it is a part of a file, the origin's bits, the layers, the mask, and the blueprint
//	opLook     the filter, and the sum of 1 if hidden and 2 if it casts no shadows
//	opEdit     a chunk's x, y and layer; then for each cell its index + 1, and its tile + 1,
//	           or 0 for the map's own tile; then 0
//	opGone     nothing
//	opWas      as opMap, with no entity or blueprint: a map that went before the follower came
const (
	opRestart = iota
	opMap
	opLook
	opEdit
	opGone
	opWas
)

// description is what an instance has from its spawning.
type description struct {
	source      asset.ID
	blueprint   string
	origin      geom.Vec2
	layer, mask collision.Layers
}

func (in *Instance) description() description {
	return description{in.source, in.blueprint, in.origin, in.terrain.layer, in.terrain.mask}
}

// fedMap is a map as a feed has told of it.
type fedMap struct {
	entity ecs.Entity
	description
	appearance
	edits edits
}

// appearance is the fields of an instance that a game may set.
type appearance struct {
	filter            draw.Filter
	hidden, noShadows bool
}

// The flags of an opLook.
const (
	hiddenFlag = 1 << iota
	noShadowsFlag
	lookFlags = 1<<iota - 1
)

func (in *Instance) appearance() appearance { return appearance{in.Filter, in.Hidden, in.NoShadows} }

// Feed describes the maps of a world as bytes, from which a [Follower] keeps those of
// another world like them. Package netplay uses one; a game need not.
type Feed struct {
	assets    *asset.Store // nil if the world has none, and so no maps
	instances *ecs.Nodes[instanceNode]
	reader    *ecs.Reader[Instance]
	told      []*fedMap
	byEntity  map[ecs.Entity]*fedMap
	// was are the first maps to have gone, which a newcomer's own set-up may still spawn.
	was   []description
	batch wire.Writer
}

// FeedOf returns a feed that has told of nothing yet. Use it between ticks.
func FeedOf(w *ecs.World) *Feed {
	f := &Feed{
		instances: ecs.NodesOf[instanceNode](w),
		reader:    ecs.ReaderOf[Instance](w),
		byEntity:  map[ecs.Entity]*fedMap{},
	}
	if ecs.HasResource[asset.Store](w) {
		f.assets = storeOf(w)
	}
	return f
}

// AppendChanges appends what has changed since it was last called, which is often nothing.
func (f *Feed) AppendChanges(dst []byte) []byte {
	f.batch = f.batch[:0]
	f.told = slices.DeleteFunc(f.told, func(m *fedMap) bool {
		in := f.reader.Get(m.entity)
		gone := in == nil || in.source == 0
		if gone {
			f.record(opGone, m.entity)
			delete(f.byEntity, m.entity)
			f.remember(m.description)
		}
		return gone
	})
	for n := range f.instances.All() {
		if n.Instance.source != 0 {
			f.update(n.Entity, n.Instance)
		}
	}
	return f.appendBatch(dst)
}

// maxWas bounds what a feed remembers, for a world that spawns maps without end.
const maxWas = 256

func (f *Feed) remember(d description) {
	d.blueprint = ""
	if len(f.was) < maxWas && !slices.Contains(f.was, d) {
		f.was = append(f.was, d)
	}
}

// update tells what is new of one map.
func (f *Feed) update(e ecs.Entity, in *Instance) {
	m := f.byEntity[e]
	if m == nil {
		m = &fedMap{entity: e}
		f.told = append(f.told, m)
		f.byEntity[e] = m
	}
	if now := in.description(); m.description != now {
		*m = fedMap{entity: e, description: now}
		f.describe(opMap, e, now)
	}
	m.blueprint = in.blueprint // an equal string at the same address compares at once
	if now := in.appearance(); m.appearance != now {
		m.appearance = now
		f.look(m)
	}
	if differences := m.edits.appendDifferences(nil, in.edits); len(differences) > 0 {
		f.edit(e, differences)
		for _, d := range differences {
			m.edits = m.edits.after(d)
		}
	}
}

// AppendAll appends the maps as [Feed.AppendChanges] last saw them, for a new follower.
func (f *Feed) AppendAll(dst []byte) []byte {
	f.batch = f.batch[:0]
	f.record(opRestart, ecs.Entity{})
	for _, d := range f.was {
		f.describe(opWas, ecs.Entity{}, d)
	}
	for _, m := range f.told {
		f.describe(opMap, m.entity, m.description)
		f.look(m)
		f.edit(m.entity, edits(nil).appendDifferences(nil, m.edits))
	}
	return f.appendBatch(dst)
}

func (f *Feed) appendBatch(dst wire.Writer) []byte {
	if len(f.batch) > 0 {
		dst.Len(len(f.batch))
	}
	return append(dst, f.batch...)
}

func (f *Feed) record(op int, e ecs.Entity) {
	f.batch.Len(op)
	f.batch.Uint(e.Bits())
}

func (f *Feed) describe(op int, e ecs.Entity, m description) {
	f.record(op, e)
	f.batch.Uint(uint64(m.source))
	f.batch.Text(partName(f.assets, m.source))
	f.batch.Uint(uint64(math.Float32bits(m.origin.X)))
	f.batch.Uint(uint64(math.Float32bits(m.origin.Y)))
	f.batch.Uint(uint64(m.layer))
	f.batch.Uint(uint64(m.mask))
	f.batch.Text(m.blueprint)
}

// partName returns the name of a source such as "world.ldtk#Cave", or "" for any other. A
// store finds the name behind an id by itself only if it is that of a file.
func partName(store *asset.Store, source asset.ID) string {
	name := store.Name(source)
	if _, part := filekind.Split(name); part == "" {
		return ""
	}
	return name
}

func (f *Feed) look(m *fedMap) {
	f.record(opLook, m.entity)
	f.batch.Uint(uint64(m.filter))
	flags := 0
	if m.hidden {
		flags |= hiddenFlag
	}
	if m.noShadows {
		flags |= noShadowsFlag
	}
	f.batch.Len(flags)
}

func (f *Feed) edit(e ecs.Entity, differences []difference) {
	for i, d := range differences {
		if i == 0 || differences[i-1].key != d.key {
			f.record(opEdit, e)
			f.batch.Int(int64(d.key.X))
			f.batch.Int(int64(d.key.Y))
			f.batch.Int(int64(d.key.Layer))
		}
		f.batch.Len(d.index + 1)
		if d.edited {
			f.batch.Uint(uint64(d.tile) + 1)
		} else {
			f.batch.Uint(0)
		}
		if i+1 == len(differences) || differences[i+1].key != d.key {
			f.batch.Len(0)
		}
	}
}

// difference is what a cell is to become: a tile if edited, and else the map's own again.
type difference struct {
	key    chunkKey
	index  int
	tile   tiled.GID
	edited bool
}

// after returns the edits with a difference made.
func (es edits) after(d difference) edits {
	if d.edited {
		return es.put(d.key, d.index, d.tile)
	}
	return es.without(d.key, d.index)
}

// appendDifferences appends, in order, what turns es into want. It merges the two sorted lists.
func (es edits) appendDifferences(dst []difference, want edits) []difference {
	for len(es) > 0 || len(want) > 0 {
		switch {
		case len(want) == 0 || len(es) > 0 && es[0].Key.less(want[0].Key):
			dst = appendCellDifferences(dst, es[0].Key, es[0].Cells, nil)
			es = es[1:]
		case len(es) == 0 || es[0].Key != want[0].Key:
			dst = appendCellDifferences(dst, want[0].Key, nil, want[0].Cells)
			want = want[1:]
		default:
			if !slices.Equal(es[0].Cells, want[0].Cells) {
				dst = appendCellDifferences(dst, es[0].Key, es[0].Cells, want[0].Cells)
			}
			es = es[1:]
			want = want[1:]
		}
	}
	return dst
}

func appendCellDifferences(dst []difference, key chunkKey, has, want []cellEdit) []difference {
	for len(has) > 0 || len(want) > 0 {
		if len(want) == 0 || len(has) > 0 && has[0].Index < want[0].Index {
			dst = append(dst, difference{key: key, index: int(has[0].Index)})
			has = has[1:]
			continue
		}
		if len(has) == 0 || has[0] != want[0] {
			dst = append(dst, difference{key, int(want[0].Index), want[0].Tile, true})
		}
		if len(has) > 0 && has[0].Index == want[0].Index {
			has = has[1:]
		}
		want = want[1:]
	}
	return dst
}
