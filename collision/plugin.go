package collision

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// The names of the plugin's systems, to order others against.
const (
	// Index brings the [Space] up to date, in phase [app.PreTick]. A system that
	// asks the space must run after it.
	Index = "collision.index"
	// Move moves each [Body], [Crowd] and [Swept], in phase [app.Physics] after
	// [motion.Move]. It gives them a [motion.Velocity] if they lack one, and keeps
	// them [motion.Manual].
	Move = "collision.move"
	// Detect finds the contacts and sends their events, in phase [app.PostTick]
	// after [motion.Inherit].
	Detect = "collision.detect"
)

// plugin is what the systems share.
type plugin struct {
	space    *Space
	workers  *workers
	byEntity *contactIndex
}

// Plugin adds the [Space], the systems [Index], [Move] and [Detect], and
// [motion.Plugin]. Using it again does nothing.
func Plugin(a *app.App) error {
	if a.Has(Move) {
		return nil
	}
	if err := a.Use(motion.Plugin); err != nil {
		return err
	}
	p := &plugin{
		space:    newSpace(a.World()),
		workers:  &workers{pool: a.World().Jobs(), scratches: []*scratch{new(scratch)}},
		byEntity: &contactIndex{world: a.World(), owner: ecs.ResourceOf[Contacts](a.World())},
	}
	ecs.Provide(a.World(), p.space)
	ecs.OnAdd(a.World(), func(_ ecs.Entity, s *Solid) { s.placed = false }) // a copy has not come from its original's place
	needs := app.All(app.Needs[Collider](), app.Needs[Polygon](), app.Needs[Terrain](), app.Needs[Rigid](),
		app.Needs[Body](), app.Needs[Crowd](), app.Needs[Swept](), app.Needs[Solid]())
	a.Add(app.PreTick, Index, p.beginTick, app.After(motion.Settle), needs)
	a.Add(app.Physics, "collision.adopt", adopt, app.Before(motion.Move),
		app.Needs[Body](), app.Needs[Crowd](), app.Needs[Swept](), app.Needs[motion.Local]())
	a.Add(app.Physics, Move, p.move, app.After(motion.Move), needs)
	a.Add(app.PostTick, Detect, p.detect, app.After(motion.Inherit), needs)
	a.Add(app.Frame, "collision.reindex", p.index, needs)
	return nil
}

func (p *plugin) index(s *app.Setup) func() {
	s.World() // declares access to the whole world, so that no query runs meanwhile
	return p.space.Refresh
}

// beginTick makes the system Index. It also notes where each new solid starts, so that
// it carries in its first tick if the game moves it by its position.
func (p *plugin) beginTick(s *app.Setup) func() {
	solids := ecs.QueryOf[solidChunk](s.World(), ecs.Without[ecs.Frozen]())
	return func() {
		p.byEntity.owner.index = p.byEntity // a load, or another world's snapshot, replaces it
		for c := range solids.Chunks() {
			for i := range c.Solid {
				if !c.Solid[i].placed {
					c.Solid[i] = Solid{at: geom.Vec2(c.Position[i]), placed: true}
				}
			}
		}
		p.space.Refresh()
	}
}

// adopted marks an entity whose motion.Manual the plugin gave it, and will take back.
type adopted struct{}

func (adopted) StableName() string { return "collision.adopted" }

// adopt keeps motion.Move off the entities that Move moves, and gives them a velocity. It
// also gives children what their colliders need to be mirrored.
func adopt(s *app.Setup) func() {
	type entities struct{ Entities []ecs.Entity }
	w := s.World()
	marks := ecs.StoreOf[adopted](w)
	manuals := ecs.StoreOf[motion.Manual](w)
	velocities := ecs.StoreOf[motion.Velocity](w)
	var lackManual, lackVelocity []*ecs.Query[entities]
	for _, kind := range []ecs.Filter{ecs.With[Body](), ecs.With[Crowd](), ecs.With[Swept]()} {
		lackManual = append(lackManual, ecs.QueryOf[entities](w, kind, ecs.Without[Polygon](), ecs.Without[motion.Manual]()))
		lackVelocity = append(lackVelocity, ecs.QueryOf[entities](w, kind, ecs.Without[Polygon](), ecs.Without[motion.Velocity]()))
	}
	released := ecs.QueryOf[entities](w, ecs.With[adopted](), ecs.Without[Body](), ecs.Without[Crowd](), ecs.Without[Swept]())
	mirror := mirrorChildren(w)
	return func() {
		mirror()
		for i := range lackManual {
			if lackVelocity[i].Count() > 0 {
				velocities.SetAll(lackVelocity[i], motion.Velocity{})
			}
			if lackManual[i].Count() > 0 {
				marks.SetAll(lackManual[i], adopted{})
				manuals.SetAll(lackManual[i], motion.Manual{})
			}
		}
		if released.Count() > 0 {
			manuals.RemoveAll(released)
			marks.RemoveAll(released)
		}
	}
}

// mirrorChildren returns a function that gives a scale to each child that has none, if its
// collider is off centre or a polygon. Shapes are mirrored by that alone.
func mirrorChildren(w *ecs.World) func() {
	type child struct {
		Entity   ecs.Entity
		Collider *Collider `ecs:"read"`
		Polygon  *Polygon  `ecs:"read,optional"`
	}
	children := ecs.NodesOf[child](w, ecs.With[motion.Local](), ecs.Without[motion.Scale]())
	scales := ecs.StoreOf[motion.Scale](w)
	marks := ecs.StoreOf[motion.Unscaled](w)
	mirrors := motion.MirrorsOf(w)
	return func() {
		for c := range children.All() {
			if c.Collider.Offset != (geom.Vec2{}) || c.Polygon != nil {
				scales.Set(c.Entity, motion.Scale(mirrors.Of(c.Entity).Vec(unscaled)))
				marks.Set(c.Entity, motion.Unscaled{})
			}
		}
	}
}
