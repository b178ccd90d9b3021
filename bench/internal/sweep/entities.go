package sweep

import (
	"strconv"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

type (
	placed struct{ Position motion.Position }
	wall   struct {
		Position motion.Position
		Collider collision.Collider
	}
	rigid struct {
		Position motion.Position
		Collider collision.Collider
		Body     physics.RigidBody
	}
	mark  struct{}
	ping  struct{}
	poked struct{ Entity ecs.Entity }
)

func entityTwins() map[string]twin {
	return map[string]twin{
		"loop over a component":    {app.Tick, loopOverPositions},
		"add and remove":           toggling[motion.Velocity](),
		"add and remove in a pool": toggling[mark](ecs.Sparse),
		"spawn and despawn":        replacing(1, func(at motion.Position) placed { return placed{at} }),
		"spawn and despawn walls":  replacing(10, func(at motion.Position) wall { return wall{at, collision.Box(8, 8)} }),
		"spawn and despawn rigid bodies": replacing(1, func(at motion.Position) rigid {
			return rigid{Position: at, Collider: collision.Box(8, 8)}
		}),
		"clone": each(func(s *app.Setup, _ []item) func(*item, int) {
			prefabs := ecs.PrefabsOf(s)
			return func(it *item, _ int) { s.Despawn(prefabs.Clone(it.Entity)) }
		}),
		"join and leave a group": each(joinAndLeave),
		"list a group":           {app.Tick, listGroup},
		"find by tag":            with(ecs.LabelsOf, func(labels *ecs.Labels, it *item, _ int) { labels.Tagged("t" + strconv.Itoa(it.number)) }),
		"change parent":          each(changeParent),
		"events":                 sending(func(*item) ping { return ping{} }),
		"events to entities":     sending(func(it *item) poked { return poked{it.Entity} }),
		"damage": with(ecs.SenderOf[gameplay.Damage], func(hits *ecs.Sender[gameplay.Damage], it *item, _ int) {
			hits.Send(gameplay.Damage{Target: it.Entity, Amount: 1})
		}),
		"timers of functions": with(ecs.BundleOf[timer], func(timers *ecs.Bundle[timer], _ *item, _ int) {
			timers.Spawn(timer{gameplay.Timer{After: 0.03, Despawn: true}})
		}),
		"short tweens": with(ecs.BundleOf[tween], func(tweens *ecs.Bundle[tween], it *item, _ int) {
			tweens.Spawn(tween{gameplay.Tween{Field: "Position", Target: it.Entity, ToPoint: geom.XY(1, 0), Relative: true, Seconds: 0.03, Despawn: true}})
		}),
	}
}

type (
	timer struct{ Timer gameplay.Timer }
	tween struct{ Tween gameplay.Tween }
)

func loopOverPositions(s *app.Setup, _ []item) func() {
	query := ecs.QueryOf[struct{ Positions []motion.Position }](s)
	return func() {
		for chunk := range query.Chunks() {
			for i := range chunk.Positions {
				chunk.Positions[i].X++
			}
		}
	}
}

// toggling is a twin that adds a component on one tick, and removes it on the next.
func toggling[T any](options ...ecs.ComponentOption) twin {
	return each(func(s *app.Setup, _ []item) func(*item, int) {
		ecs.Register[T](s.World(), options...)
		store := ecs.StoreOf[T](s)
		return func(it *item, tick int) {
			if tick%2 == 0 {
				store.Set(it.Entity, *new(T))
			} else {
				store.Remove(it.Entity)
			}
		}
	})
}

// replacing is a twin that despawns one entity in so many, and spawns a bundle in its place.
func replacing[B any](oneIn int, bundle func(at motion.Position) B) twin {
	return twin{app.Tick, func(s *app.Setup, items []item) func() {
		bundles := ecs.BundleOf[B](s)
		return func() {
			for i := 0; i < len(items); i += oneIn {
				s.Despawn(items[i].Entity)
				items[i].Entity = bundles.Spawn(bundle(motion.Position(items[i].at)))
			}
		}
	}}
}

func joinAndLeave(s *app.Setup, items []item) func(*item, int) {
	labels := ecs.LabelsOf(s)
	return func(it *item, tick int) {
		if tick%2 == 0 {
			labels.Join(other(items, it).Entity, "some")
		} else {
			labels.Leave(it.Entity, "some")
		}
	}
}

func listGroup(s *app.Setup, items []item) func() {
	labels := ecs.LabelsOf(s)
	var members []ecs.Entity
	return func() {
		members = labels.AppendMembers(members[:0], "all")
		for i, e := range members {
			if s.Alive(e) {
				items[i].Entity = e
			}
		}
	}
}

func changeParent(s *app.Setup, items []item) func(*item, int) {
	tree := ecs.TreeOf(s)
	return func(it *item, tick int) {
		if child := other(items, it); child.number > 2 {
			tree.Attach(child.Entity, items[tick%2].Entity)
		}
	}
}

// sending is a twin that sends an event for each item, and reads those of the tick before.
func sending[E any](event func(*item) E) twin {
	return twin{app.Tick, func(s *app.Setup, items []item) func() {
		sender := ecs.SenderOf[E](s)
		receiver := ecs.ReceiverOf[E](s)
		var heard []E
		return func() {
			heard = append(heard[:0], receiver.Read()...)
			for i := range items {
				sender.Send(event(&items[i]))
			}
		}
	}}
}
