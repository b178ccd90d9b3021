package tilemap

import (
	"cmp"
	"image"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// terrain is the part of an Instance that tracks its colliders. Each region that
// has ever had one is a child entity with a collision.Terrain.
type terrain struct {
	// regions and dirty are sorted by compareCells.
	regions []region
	dirty   []cellPoint
	// scenery has the colliders of the objects that are not entities.
	scenery     ecs.Entity
	layer, mask collision.Layers
	// bakedFrom is the map that the regions' meshes were built from. Like them, it is kept
	// by a snapshot and left out of a save. So it is nil after a load, and an older map
	// after a hot reload. Baking the same tiles again changes nothing that is hashed.
	bakedFrom *Map `ecs:"-"`
}

type region struct {
	at     cellPoint
	entity ecs.Entity
}

func compareCells(a, b cellPoint) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) }

// markDirty marks a region to be baked again.
func (t *terrain) markDirty(at image.Point) {
	if i, ok := slices.BinarySearchFunc(t.dirty, cellPointOf(at), compareCells); !ok {
		t.dirty = slices.Insert(t.dirty, i, cellPointOf(at))
	}
}

// markAllDirty marks each region that has, or may need, a collider.
func (t *terrain) markAllDirty(m *Map, es edits) {
	for _, r := range t.regions {
		t.dirty = append(t.dirty, r.at)
	}
	for _, c := range es {
		chunk := image.Pt(int(c.Key.X), int(c.Key.Y))
		t.dirty = append(t.dirty, cellPointOf(regionOf(chunk)))
	}
	for _, l := range m.solidLayers {
		for _, chunk := range l.cells().Chunks() {
			t.dirty = append(t.dirty, cellPointOf(regionOf(chunk)))
		}
	}
	slices.SortFunc(t.dirty, compareCells)
	t.dirty = slices.Clone(slices.Compact(t.dirty))
}

type instanceNode struct {
	Entity   ecs.Entity
	Instance *Instance `ecs:"read"`
}

// anyStale is the condition that some map's colliders may not be those of its tiles.
func anyStale(s *app.Setup) func() bool {
	instances := ecs.NodesOf[struct {
		Instance *Instance   `ecs:"read"`
		Frozen   *ecs.Frozen `ecs:"read,optional"` // a frozen map still collides
	}](s)
	levels := ReadLevels(s)
	puts := ecs.ReadResource[putWatcher](s)
	return func() bool {
		if puts.seen != levels.assets.Version() {
			return true
		}
		for n := range instances.All() {
			m, _ := levels.mapOf(n.Instance) // bakeStale reports the error
			t := &n.Instance.terrain
			if m == nil || m != t.bakedFrom || len(t.dirty) > 0 {
				return true
			}
		}
		return false
	}
}

// bakeStale runs alone, so that a new region's entity exists when it ends.
func bakeStale(s *app.Setup) func() {
	w := s.World()
	u := newTerrainUpdater(w)
	instances := ecs.NodesOf[instanceNode](w)
	puts := ecs.ResourceOf[putWatcher](w)
	return func() {
		for n := range instances.All() {
			s.Fail(puts.follow(u.levels, u.levels.store.Get(n.Entity)))
		}
		puts.seen = u.levels.assets.Version()
		for n := range instances.All() {
			if n.Instance.source != 0 {
				s.Fail(u.update(n.Entity))
			}
		}
	}
}

type terrainBundle struct{ Terrain collision.Terrain }

// terrainUpdater bakes the colliders of maps into their terrain entities.
type terrainUpdater struct {
	levels   *Levels
	terrains *ecs.Store[collision.Terrain]
	bundle   *ecs.Bundle[terrainBundle]
	tree     *ecs.Tree
	baker    baker
	pieces   []collision.Piece
	altered  bool // the update under way has changed a mesh
}

func newTerrainUpdater(w *ecs.World) *terrainUpdater {
	return &terrainUpdater{
		levels:   LevelsOf(w),
		terrains: ecs.StoreOf[collision.Terrain](w),
		bundle:   ecs.BundleOf[terrainBundle](w),
		tree:     ecs.TreeOf(w),
	}
}

// update bakes what is stale of the map on root.
func (u *terrainUpdater) update(root ecs.Entity) error {
	// A copy, since a spawn may move the component.
	in := *u.levels.reader.Get(root)
	m, err := u.levels.mapOf(&in)
	if err != nil {
		return err
	}
	t := &in.terrain
	reloaded := t.bakedFrom != nil && t.bakedFrom != m && len(t.dirty) == 0
	u.altered = false
	if t.bakedFrom != m {
		// After a spawn, a load or a reload, everything is stale.
		t.markAllDirty(m, in.edits)
		u.baker.scenery(m)
		t.scenery = u.storeMesh(root, &in, t.scenery)
	}
	for _, at := range t.dirty {
		u.baker.reset(m)
		u.baker.region(in.edits, at.point())
		i, known := slices.BinarySearchFunc(t.regions, at, func(r region, at cellPoint) int { return compareCells(r.at, at) })
		if known {
			t.regions[i].entity = u.storeMesh(root, &in, t.regions[i].entity)
		} else if e := u.storeMesh(root, &in, ecs.Entity{}); e != (ecs.Entity{}) {
			t.regions = slices.Insert(t.regions, i, region{at, e})
		}
	}
	// A file that was only released and read again must leave no trace in the state.
	in.renewing = in.renewing || reloaded && u.altered
	t.dirty = t.dirty[:0]
	t.bakedFrom = m
	u.baker.Map = nil
	if in.blueprint != "" {
		in.made = m
	}
	*u.levels.store.Get(root) = in
	return nil
}

// storeMesh gives the baker's shapes to e, or to a new entity if e is none and there are
// any shapes. It returns the entity that has them.
func (u *terrainUpdater) storeMesh(root ecs.Entity, in *Instance, e ecs.Entity) ecs.Entity {
	u.pieces = u.baker.appendPieces(u.pieces[:0], in.origin)
	held := u.terrains.Get(e)
	if held == nil && len(u.pieces) == 0 {
		return e
	}
	mesh := collision.NewMesh(u.pieces)
	u.altered = u.altered || held == nil || held.Key != mesh.Key()
	if held != nil {
		held.Mesh = mesh
		held.Key = mesh.Key()
		return e
	}
	component := collision.Terrain{Mesh: mesh, Key: mesh.Key(), Layer: in.terrain.layer, Mask: in.terrain.mask}
	e = u.bundle.Spawn(terrainBundle{component})
	u.tree.Attach(e, root)
	return e
}

// appendPieces appends the baker's shapes, which it moves by shift: call it once.
func (b *baker) appendPieces(dst []collision.Piece, shift geom.Vec2) []collision.Piece {
	for _, box := range b.boxes {
		dst = append(dst, collision.Piece{Box: box.Move(shift)})
	}
	for _, box := range b.oneWayBoxes {
		dst = append(dst, collision.Piece{Box: box.Move(shift), OneWay: true})
	}
	for _, p := range b.polygons {
		for i := range p.points {
			p.points[i] = p.points[i].Add(shift)
		}
		dst = append(dst, collision.Piece{Corners: p.points, OneWay: p.oneWay})
	}
	return dst
}
