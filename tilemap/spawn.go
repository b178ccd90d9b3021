package tilemap

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/tiled"
)

// SpawnOptions say how a map enters a world.
type SpawnOptions struct {
	// At is where the map's pixel (0, 0) goes.
	At geom.Vec2
	// Layer and Mask are those of the map's colliders, as in a collision.Collider.
	Layer, Mask collision.Layers
	// Classes say what more the objects of a class become. They are called in
	// the order of the file, once all the map's entities exist.
	Classes map[string]func(Object) error
}

// Object is an object of a map that has become an entity.
type Object struct {
	// Object is as it was read: its name, class, properties and so on.
	*tiled.Object
	Entity ecs.Entity
	// Bounds is the box around the object, and Outline its corners, in the
	// world. A polyline's are a path to patrol.
	Bounds  geom.Rect
	Outline []geom.Vec2
	// Layer is the render layer on which the object's own layer is drawn.
	Layer int16
	// Collider is the box or circle around the object, or around its tile's
	// collision shapes, ready to be given to Entity: perhaps as a sensor.
	Collider collision.Collider

	byID   map[int]ecs.Entity
	origin geom.Vec2
	pieces []collision.Piece
}

// Ref returns the entity of the object that a property refers to, or the zero
// Entity if there is none.
func (o Object) Ref(property string) ecs.Entity { return o.byID[o.Properties.Int(property, 0)] }

// EntityOf returns the entity of the object with an id, such as an item of a list refers to.
func (o Object) EntityOf(id int) ecs.Entity { return o.byID[id] }

// PointsOf returns where in the world an LDtk field of a point, or of an array of them, lies.
func (o Object) PointsOf(property string) (points []geom.Vec2) {
	p, _ := o.Properties.Get(property)
	for _, item := range append(tiled.Properties{p}, p.Members...) {
		if item.Kind == "point" {
			points = append(points, o.origin.Add(geom.XY(item.Members.Float("x", 0), item.Members.Float("y", 0))))
		}
	}
	return points
}

// Spawn puts a map of [Maps] in the world, and bakes its colliders. Call it
// while the game is set up, or from a system that asked for the whole world,
// outside any query. If it fails, nothing of the map is left in the world.
// A map that was Put has no file, so the world keeps it, as it does one from [Make].
//
// Each object that has a class becomes a child of the map's entity: a copy of
// the prefab that is named as the class, if there is one. It gets a
// motion.Position at its centre, a motion.Rotation if it is turned, a
// [TileSprite] if it is a tile, its name, and a group named as the class. One
// that is solid, or whose tile has shapes, gets those as colliders, unless its
// prefab or [SpawnOptions.Classes] gave it one. Objects without a class, and those of
// layers with parallax, stay scenery.
func Spawn(w *ecs.World, name string, options SpawnOptions) (Level, error) {
	store := storeOf(w)
	levels := LevelsOf(w)
	id := store.ID(name)
	m, err := levels.maps.Get(id)
	if err != nil {
		return Level{}, err
	}
	in := Instance{source: id}
	if levels.maps.PutAt(id) != 0 {
		if err := in.hold(store, m); err != nil {
			return Level{}, err
		}
	}
	return spawnInstance(w, m, in, options)
}

type instanceBundle struct{ Instance Instance }

// spawnInstance spawns a map, given an instance that knows its source.
func spawnInstance(w *ecs.World, m *Map, in Instance, options SpawnOptions) (Level, error) {
	in.Filter = m.filter
	in.origin = options.At
	in.terrain = terrain{layer: options.Layer, mask: options.Mask}
	root := ecs.BundleOf[instanceBundle](w).Spawn(instanceBundle{in})
	if !w.Alive(root) {
		panic("tilemap: Spawn inside a query or a hook: call it after the loop")
	}
	err := newTerrainUpdater(w).update(root)
	if err == nil {
		err = newSpawner(w, m, in.source, root, options.At).populate(options)
	}
	if err != nil {
		w.Despawn(root)
		return Level{}, err
	}
	return Level{Entity: root, Map: m, levels: LevelsOf(w), origin: options.At}, nil
}

// populate spawns the map's objects, then calls the function of each one's class.
func (s *spawner) populate(options SpawnOptions) error {
	for _, o := range s.spawnAll() {
		if class := options.Classes[o.Class]; class != nil {
			if err := class(o); err != nil {
				return asset.Errorf(o.File, o.Line, "%s: %w", describe(o.Object), err)
			}
		}
		s.addColliders(&o, options.Layer, options.Mask)
	}
	return nil
}

func describe(o *tiled.Object) string {
	if o.Name != "" {
		return fmt.Sprintf("%s %q", o.Class, o.Name)
	}
	return fmt.Sprintf("%s %d", o.Class, o.ID)
}

// spawns reports whether an object of the layer becomes an entity.
func (l *layer) spawns(o *tiled.Object) bool {
	return o.Class != "" && l.Parallax == geom.Vec2{X: 1, Y: 1}
}

type positionBundle struct{ Position motion.Position }

// spawner turns the objects of one map into entities.
type spawner struct {
	*Map
	id     asset.ID
	root   ecs.Entity
	origin geom.Vec2

	prefabNames []string
	prefabs     *ecs.Prefabs
	positions   *ecs.Bundle[positionBundle]
	rotations   *ecs.Store[motion.Rotation]
	sprites     *ecs.Store[TileSprite]
	tree        *ecs.Tree
	labels      *ecs.Labels
	world       *ecs.World
	colliders   *ecs.Store[collision.Collider]
	polygons    *ecs.Bundle[polygonBundle]
	baker       baker
}

func newSpawner(w *ecs.World, m *Map, id asset.ID, root ecs.Entity, origin geom.Vec2) *spawner {
	prefabs := ecs.PrefabsOf(w)
	return &spawner{
		Map:         m,
		id:          id,
		root:        root,
		origin:      origin,
		prefabNames: prefabs.Names(),
		prefabs:     prefabs,
		positions:   ecs.BundleOf[positionBundle](w),
		rotations:   ecs.StoreOf[motion.Rotation](w),
		sprites:     ecs.StoreOf[TileSprite](w),
		tree:        ecs.TreeOf(w),
		labels:      ecs.LabelsOf(w),
		world:       w,
		colliders:   ecs.StoreOf[collision.Collider](w),
		polygons:    ecs.BundleOf[polygonBundle](w),
	}
}

func (s *spawner) spawnAll() (objects []Object) {
	byID := map[int]ecs.Entity{}
	for i := range s.layers {
		l := &s.layers[i]
		for _, source := range l.Objects {
			if !l.spawns(source) {
				continue
			}
			o := s.spawn(l, source)
			o.byID = byID
			o.origin = s.origin
			if o.ID != 0 {
				byID[o.ID] = o.Entity
			}
			objects = append(objects, o)
		}
	}
	return objects
}

func (s *spawner) spawn(l *layer, source *tiled.Object) Object {
	shift := s.origin.Add(l.Offset)
	o := Object{Object: source, Outline: s.appendOutline(nil, source), Layer: l.renderLayer}
	for i := range o.Outline {
		o.Outline[i] = o.Outline[i].Add(shift)
	}
	o.Bounds = boundsOf(o.Outline)
	s.fitCollider(&o, l)
	at := positionBundle{motion.Position(o.Bounds.Center())}
	if slices.Contains(s.prefabNames, o.Class) {
		o.Entity, _ = s.prefabs.Spawn(o.Class) // fails only for an unknown name
		s.positions.Insert(o.Entity, at)
	} else {
		o.Entity = s.positions.Spawn(at)
	}
	if o.Rotation != 0 {
		s.rotations.Set(o.Entity, motion.Rotation{Angle: o.Rotation})
	}
	if o.GID != 0 {
		s.sprites.Set(o.Entity, TileSprite{
			Map:    s.id,
			GID:    o.GID,
			Size:   o.Size,
			Tint:   l.tint.Fade(o.Opacity),
			Layer:  l.renderLayer,
			Blend:  l.blend,
			Filter: s.filter,
			YSort:  l.TopDown,
			Hidden: !l.Visible || !o.Visible,
		})
	}
	s.tree.Attach(o.Entity, s.root)
	s.labels.Join(o.Entity, o.Class)
	if o.Name != "" {
		s.labels.SetName(o.Entity, o.Name)
	}
	return o
}

// TileSprite shows a tile of a map, animated if the tile is, centred on an
// entity's motion.Position and turned and stretched like a render.Sprite. An
// entity that has a render.Sprite too shows only that.
type TileSprite struct {
	// Map is an id in [Maps].
	Map asset.ID
	// GID is the tile, with its flips.
	GID tiled.GID
	// Size is what the tile is stretched to. If none is given it keeps its own.
	Size geom.Vec2 `default:"derived"`
	// Tint multiplies the tile. Zero is no tint.
	Tint   draw.Color `default:"0xffffffff"`
	Layer  int16
	Blend  draw.Blend
	Filter draw.Filter
	// YSort sorts the tile by its lower edge, among the y-sorted sprites of its
	// layer. Without it the tile goes behind those, in order of entity index.
	YSort  bool
	Hidden bool

	filled   bool `default:"filled"`
	autoSize bool // no Size has been given
}

// DeriveDefaults notes whether a Size was given. The world calls it.
func (s *TileSprite) DeriveDefaults() {
	if schema.Omitted(&s.Size.X, &s.Size.Y) {
		s.autoSize = true
	}
}
