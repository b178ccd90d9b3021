package game

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// The hero is no member of the crowd, since members make no contacts and so cannot bite.
type hero struct {
	At        motion.Position
	Velocity  motion.Velocity
	Sprite    render.Sprite
	Animation render.Animation
	Shape     collision.Collider
	Body      collision.Body
	Bounded   gameplay.Bounded
	Control   gameplay.TopDown
	Facing    gameplay.Facing
	Team      gameplay.Team
	Health    gameplay.Health
	Bar       gameplay.HealthBar
}

type viewer struct{ Camera render.Camera }

func spawnHero(w *ecs.World, bot bool) ecs.Entity {
	e := ecs.BundleOf[hero](w).Spawn(hero{
		Sprite:    render.Sprite{Layer: glowLevel + 1, Filter: draw.Smooth}, // never lost in the crowd
		Animation: render.Animation{Sheet: asset.IDOf("hero"), Origin: geom.XY(0, 12)},
		Shape:     collision.Circle(13).On(heroLayer, stoneLayer|monsterLayer|lootLayer),
		Bounded:   gameplay.Bounded{Area: geom.RectAround(geom.Vec2{}, geom.XY(moorSide, moorSide)), Keep: true},
		Facing:    gameplay.Facing{Flip: true},
		Team:      gameplay.Team{Name: lightTeam},
		Health:    gameplay.Health{Max: 100, Grace: 0.4, Blinks: true, Linger: -1},
		Bar:       gameplay.HealthBar{Size: geom.XY(48, 6), Offset: geom.XY(0, 30), HideFull: true},
	})
	if bot {
		ecs.StoreOf[gameplay.TopDown](w).Remove(e)
	}
	ecs.BundleOf[viewer](w).Spawn(viewer{render.Camera{Follow: e, Lag: 0.12, Zoom: 1.2}})
	return e
}

// watchHero shows how the hero is doing, and draws the camera back as the horde thickens.
func watchHero(s *app.Setup) func() {
	run := ecs.ResourceOf[Run](s)
	hurts := ecs.ReceiverOf[gameplay.Damaged](s)
	sounds := ecs.SenderOf[audio.Play](s)
	cameras := ecs.NodesOf[struct{ Camera *render.Camera }](s)
	heroes := ecs.NodesOf[struct {
		At        *motion.Position `ecs:"read"`
		Velocity  *motion.Velocity `ecs:"read"`
		Animation *render.Animation
	}](s)
	return func() {
		h, _ := heroes.Get(run.Hero)
		run.HeroAt = geom.Vec2(*h.At)
		h.Animation.Paused = *h.Velocity == motion.Velocity{}

		view, _ := cameras.Single()
		view.Camera.Zoom = geom.Lerp(1.2, 0.6, min(run.Seconds/60, 1))
		for _, hurt := range hurts.Read() {
			if hurt.Entity == run.Hero {
				view.Camera.Shake += 7
				sounds.Send(audio.Play{Sound: asset.IDOf("hurt")})
			}
		}
	}
}
