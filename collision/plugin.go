package collision

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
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
	space *Space
	crew  *crew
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
	p := &plugin{newSpace(a.World()), &crew{a.World().Jobs(), []*scratch{newScratch()}}}
	ecs.Provide(a.World(), p.space)
	a.Add(app.PreTick, Index, p.index)
	a.Add(app.Physics, "collision.adopt", adopt, app.Before(motion.Move))
	a.Add(app.Physics, Move, p.move, app.After(motion.Move))
	a.Add(app.PostTick, Detect, p.detect, app.After(motion.Inherit))
	a.Add(app.Frame, "collision.reindex", p.index)
	return nil
}

func (p *plugin) index(s *app.Setup) func() {
	s.World()
	return p.space.Refresh
}

// adopted marks an entity whose motion.Manual the plugin gave it, and will take back.
type adopted struct{}

func (adopted) StableName() string { return "collision.adopted" }

// adopt keeps motion.Move off the entities that Move moves.
func adopt(s *app.Setup) func() {
	type entities struct{ Entities []ecs.Entity }
	w := s.World()
	marks, manuals, velocities := ecs.StoreOf[adopted](w), ecs.StoreOf[motion.Manual](w), ecs.StoreOf[motion.Velocity](w)
	var automatic, idle []*ecs.Query[entities]
	for _, kind := range []ecs.Filter{ecs.With[Body](), ecs.With[Crowd](), ecs.With[Swept]()} {
		automatic = append(automatic, ecs.QueryOf[entities](w, kind, ecs.Without[Polygon](), ecs.Without[motion.Manual]()))
		idle = append(idle, ecs.QueryOf[entities](w, kind, ecs.Without[Polygon](), ecs.Without[motion.Velocity]()))
	}
	freed := ecs.QueryOf[entities](w, ecs.With[adopted](), ecs.Without[Body](), ecs.Without[Crowd](), ecs.Without[Swept]())
	return func() {
		for i := range automatic {
			if idle[i].Count() > 0 {
				velocities.SetAll(idle[i], motion.Velocity{})
			}
			if automatic[i].Count() > 0 {
				marks.SetAll(automatic[i], adopted{})
				manuals.SetAll(automatic[i], motion.Manual{})
			}
		}
		if freed.Count() > 0 {
			manuals.RemoveAll(freed)
			marks.RemoveAll(freed)
		}
	}
}
