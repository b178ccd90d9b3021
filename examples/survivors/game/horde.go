package game

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// recoil is the speed at which a monster that was hurt is thrown back.
const recoil = 70

// Monster is the component of one of the horde.
type Monster struct {
	Speed float32
	Reel  float32 // seconds left of being thrown back
}

type monster struct {
	Monster   Monster
	At        motion.Position
	Velocity  motion.Velocity
	Sprite    render.Sprite
	Animation render.Animation
	Shape     collision.Collider
	Body      collision.Body
	Crowd     collision.Crowd
	Walker    behavior.Walker
	Team      gameplay.Team
	Health    gameplay.Health
	Hazard    gameplay.Hazard
}

type breed struct {
	sheet                       string
	radius, speed, health, bite float32
}

// randomBreed picks a breed. The hardier ones grow commoner as the night goes on.
func randomBreed(rand *geom.Rand, seconds float32) breed {
	roll := rand.Range(0, 1000) / (1 + seconds/100)
	switch {
	case roll < 1:
		return breed{"ogre", 22, 50, 60, 15}
	case roll < 60:
		return breed{"ghost", 10, 62, 6, 6}
	case roll < 170:
		return breed{"bat", 8, 90, 1, 3}
	case roll < 260:
		return breed{"shroom", 9, 44, 4, 5}
	}
	return breed{"slime", 8, 52, 2, 4}
}

// horde spawns monsters.
type horde struct {
	monsters *ecs.Bundle[monster]
	rand     *geom.Rand
}

func hordeOf(s ecs.Scope) horde { return horde{ecs.BundleOf[monster](s), ecs.RandOf(s)} }

func (h horde) spawn(at geom.Vec2, seconds float32) {
	b := randomBreed(h.rand, seconds)
	h.monsters.Spawn(monster{
		Monster:   Monster{Speed: b.speed * h.rand.Range(0.85, 1.15) * (1 + seconds/200)},
		At:        motion.Position(at),
		Sprite:    render.Sprite{Layer: actorLevel, YSort: true, Filter: draw.Smooth},
		Animation: render.Animation{Sheet: asset.IDOf(b.sheet), Time: h.rand.Float64(), Origin: geom.XY(0, b.radius/3)},
		Shape:     collision.Circle(b.radius).On(monsterLayer, stoneLayer|heroLayer|weaponLayer),
		Crowd:     collision.Crowd{Mass: b.radius * b.radius / 64},
		Team:      gameplay.Team{Name: hordeTeam},
		Health:    gameplay.Health{Max: b.health * (1 + seconds/15)},
		Hazard:    gameplay.Hazard{Damage: b.bite},
	})
}

// respawnHorde replaces the fallen, out of sight.
func respawnHorde(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	horde := hordeOf(s)
	about := ecs.QueryOf[struct{}](s, ecs.With[Monster]())
	return func() {
		for range run.Horde - about.Count() {
			offset := horde.rand.Direction().Scale(horde.rand.Range(1400, 2400))
			horde.spawn(run.HeroAt.Add(offset), run.Seconds)
		}
	}
}

// knockBack throws back the monsters that were hurt.
func knockBack(s *app.Setup) func() {
	hurts := ecs.ReceiverOf[gameplay.Damaged](s)
	monsters := ecs.StoreOf[Monster](s)
	return func() {
		for _, hurt := range hurts.Read() {
			if m := monsters.Get(hurt.Entity); m != nil {
				m.Reel = 0.2
			}
		}
	}
}

type chasers struct {
	Monster []Monster
	At      []motion.Position `ecs:"read"`
	Walker  []behavior.Walker
	Sprite  []render.Sprite
}

// chase sends every monster after the hero. With one goal they share a flow field, which
// takes them round the walls, and collision.Crowd keeps them apart.
func chase(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	clock := ecs.ReadResource[app.Clock](s)
	all := ecs.QueryOf[chasers](s)
	steer := func(c chasers, _ *ecs.Task) {
		for i := range c.Monster {
			m := &c.Monster[i]
			sprite := &c.Sprite[i]
			walker := &c.Walker[i]
			walker.Goal = run.HeroAt
			walker.Speed = m.Speed
			walker.Going = true
			sprite.FlipX = run.HeroAt.X < c.At[i].X
			sprite.Tint = draw.White
			if m.Reel > 0 {
				m.Reel -= clock.Step
				walker.Speed = -recoil
				sprite.Tint = 0xff7060ff
			}
		}
	}
	return func() { all.Parallel(steer) }
}
