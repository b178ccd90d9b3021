package behavior

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/vital"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// Findable is the component that lets a [Sight] find an entity, at its
// motion.Position.
type Findable struct {
	// As is its kind, such as "player". With the empty name it is hidden.
	As string
}

// Sight is the component that finds, on every tick, the nearest other entity that
// is [Findable] as a kind. Walls do not block it.
type Sight struct {
	// For is the kind to look for.
	For string
	// Radius is how far it sees.
	Radius float32 `default:"inf"`

	// Seen is what it found, or the zero Entity. At and Dist are where that
	// was, and stay as they are once it is lost. The plugin sets all three.
	Seen ecs.Entity
	At   geom.Vec2
	Dist float32

	filled bool `default:"filled"`
}

// SightPlugin adds the system [Look], which fills in each [Sight]. Using it again
// does nothing.
func SightPlugin(a *app.App) error {
	if !a.Has(Look) {
		ecs.Register[Findable](a.World())
		ecs.Register[Sight](a.World())
		declareSets(a)
		a.Add(app.Tick, Look, look, app.In(looking), app.Needs[Sight]())
	}
	return nil
}

type findableChunk struct {
	Entities  []ecs.Entity
	At        []motion.Position `ecs:"read"`
	Findables []Findable        `ecs:"read"`
}

type sightChunk struct {
	Entities []ecs.Entity
	At       []motion.Position `ecs:"read"`
	Sights   []Sight
}

// sightIndexes has an index for each kind that was findable on the last tick.
type sightIndexes map[string]*sightIndex

func look(s *app.Setup) func() {
	all := sightIndexes{}
	found := ecs.QueryOf[findableChunk](s)
	watching := ecs.QueryOf[sightChunk](s)
	isDead := vital.DeathTestOf(s)
	body := all.look
	return func() {
		all.gather(found, isDead)
		watching.Parallel(body)
	}
}

// gather files each findable entity under its kind, and updates the trees.
func (all sightIndexes) gather(q *ecs.Query[findableChunk], isDead vital.Test) {
	for _, ix := range all {
		ix.entities = ix.entities[:0]
		ix.points = ix.points[:0]
	}
	var ix *sightIndex // that of the last entity, which is usually that of the next
	for c := range q.Chunks() {
		for i, f := range c.Findables {
			if f.As == "" || isDead(c.Entities[i]) {
				continue
			}
			if ix == nil || ix.kind != f.As {
				ix = all[f.As]
				if ix == nil {
					ix = &sightIndex{kind: f.As}
					all[f.As] = ix
				}
			}
			ix.entities = append(ix.entities, c.Entities[i])
			ix.points = append(ix.points, geom.Vec2(c.At[i]))
		}
	}
	for kind, ix := range all { // each by itself, so their order does not matter
		if len(ix.points) == 0 {
			delete(all, kind)
		} else {
			ix.update()
		}
	}
}

func (all sightIndexes) look(c sightChunk, _ *ecs.Task) {
	var ix *sightIndex
	var buffer [1]spatial.Hit[int32]
	for i := range c.Sights {
		sight := &c.Sights[i]
		sight.Seen = (ecs.Entity{})
		if ix == nil || ix.kind != sight.For {
			ix = all[sight.For]
			if ix == nil {
				continue
			}
		}
		other := func(item int32) bool { return ix.entities[item] != c.Entities[i] }
		if !sight.filled {
			*sight = ecs.WithDefaults(*sight)
		}
		radius := min(sight.Radius, math.MaxFloat32)
		for _, hit := range ix.tree.AppendNearest(buffer[:0], geom.Vec2(c.At[i]), 1, radius, other) {
			sight.Seen = ix.entities[hit.Item]
			sight.At = ix.points[hit.Item]
			sight.Dist = hit.Dist
		}
	}
}

// sightIndex is a quadtree of one kind. It is only a cache: the tree breaks ties by id,
// and an entity's id is always its place in this tick's query.
type sightIndex struct {
	kind     string
	entities []ecs.Entity
	points   []geom.Vec2
	tree     *spatial.Quadtree[int32]
	bounds   geom.Rect
}

// update makes the tree hold just ix.points, each with its place as its id.
func (ix *sightIndex) update() {
	ix.fit()
	for id := ix.tree.Len() - 1; id >= len(ix.points); id-- {
		ix.tree.Remove(id) // the highest first, so that they come back in order
	}
	for id, p := range ix.points {
		if box := (geom.Rect{Min: p, Max: p}); id < ix.tree.Len() {
			ix.tree.Move(id, box)
		} else {
			ix.tree.Add(box, int32(id))
		}
	}
}

// fit starts a new tree if there is none, or many points have left its bounds.
func (ix *sightIndex) fit() {
	const far = 1e7 // beyond this, points are left to the tree's border
	world := geom.Rect{}.Grow(far)
	outside := 0
	for _, p := range ix.points {
		if !ix.bounds.Contains(p) && world.Contains(p) {
			outside++
		}
	}
	if ix.tree != nil && outside <= 16+len(ix.points)/8 {
		return
	}

	// The new tree is a square around the points, with room for them to spread.
	around := geom.Rect{Min: world.Max, Max: world.Min}
	for _, p := range ix.points {
		if world.Contains(p) {
			around = around.Union(geom.Rect{Min: p, Max: p})
		}
	}
	size := around.Size()
	side := max(size.X, size.Y, 64) * 1.5
	ix.bounds = geom.RectAround(around.Center(), geom.Vec2{X: side, Y: side})
	ix.tree = spatial.NewQuadtree[int32](spatial.QuadtreeOptions{Bounds: ix.bounds, MaxDepth: 20})
}
