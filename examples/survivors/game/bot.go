package game

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/scene"
)

// pilot walks the bot's hero: away from the nearest monsters, towards loot, and round
// the middle of the moor. It is part of the simulation, so a bot's run can be saved.
func pilot(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	space := collision.SpaceOf(s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	var threats []collision.Hit
	return func() {
		if !run.Bot {
			return
		}
		at := run.HeroAt
		dir := at.Scale(-1.0 / moorSide)
		if loot, ok := space.Nearest(at, 400, collision.Filter{Mask: lootLayer, Sensors: true}); ok {
			dir = dir.Add(loot.Point.Sub(at).Unit())
		}
		threats = space.AppendNearest(threats[:0], at, 8, 110, collision.Filter{Mask: monsterLayer | stoneLayer})
		for _, t := range threats {
			dir = dir.Add(t.Normal.Scale(25 / max(t.Dist, 5)))
		}
		v := velocities.Get(run.Hero)
		desired := dir.Limit(1).Scale(run.Ranks.speed())
		*v = motion.Velocity(geom.Vec2(*v).Lerp(desired, 0.2))
	}
}

// botMenus answers the menus for the bot after a moment, by the commands that a
// player's clicks would send.
func botMenus(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	scenes := ecs.ReadResource[scene.State](s)
	clock := ecs.ReadResource[app.Clock](s)
	picks := input.SenderOf[Pick](s)
	begins := input.SenderOf[Begin](s)
	return func() {
		switch {
		case !run.Bot || clock.Tick%30 != 0:
		case scenes.Active(giftScene):
			s.Fail(picks.Send(Pick{slices.Min(run.Offer[:])})) // weapons come first
		default:
			s.Fail(begins.Send(Begin{Bot: true}))
		}
	}
}
