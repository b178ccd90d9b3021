package game

import (
	"math"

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

// Loot is the component of a pick-up. It is the name of its picture.
type Loot string

// The pick-ups.
const (
	Ember     Loot = "ember"     // counts towards the next level
	Heart     Loot = "heart"     // heals
	Lodestone Loot = "lodestone" // draws in all the others
	Sunstone  Loot = "sunstone"  // clears the ground around
)

// A pick-up has no velocity until it is drawn to the hero, so it lies still at no cost.
type pickup struct {
	Loot     Loot
	At       motion.Position
	Sprite   render.Sprite
	Shape    collision.Collider
	Lifetime gameplay.Lifetime
}

func randomLoot(rand *geom.Rand, kills int) (Loot, bool) {
	roll := rand.IntN(3000 + kills/16) // the first kills are the richest
	switch {
	case roll < 1:
		return Sunstone, true
	case roll < 3:
		return Lodestone, true
	case roll < 6:
		return Heart, true
	default:
		return Ember, roll < 1000
	}
}

// drop counts the fallen, and leaves what they carried.
func drop(s *app.Setup) func() {
	run := ecs.ResourceOf[Run](s)
	deaths := ecs.ReceiverOf[gameplay.Died](s)
	rand := ecs.RandOf(s)
	pickups := ecs.BundleOf[pickup](s)
	bursts := ecs.SenderOf[render.Burst](s)
	sounds := ecs.SenderOf[audio.Play](s)
	dust := render.Particle{
		Image: asset.IDOf("mote"), Size: 14, Growth: -0.8, Life: 0.5, Variety: 0.5, Speed: 130, Drag: 4, Spread: 2 * math.Pi,
		Color: 0xffd9a0b0, Layer: glowLevel, Blend: draw.Add, Filter: draw.Smooth,
	}
	shape := collision.Collider{Radius: 10, Layer: lootLayer, Mask: heroLayer, Sensor: true}
	return func() {
		fallen := deaths.Read()
		if len(fallen) > 0 {
			sounds.Send(audio.Play{Sound: asset.IDOf("pop"), Volume: 0.25, Pitch: rand.Range(0.7, 1.4)})
		}
		for _, d := range fallen {
			if d.Team != hordeTeam {
				continue
			}
			run.Kills++
			bursts.Send(render.Burst{Particle: dust, At: d.At, Count: 3})
			if loot, ok := randomLoot(rand, run.Kills); ok {
				pickups.Spawn(pickup{
					Loot: loot, At: motion.Position(d.At), Shape: shape, Lifetime: gameplay.Lifetime{Seconds: 30},
					Sprite: render.Sprite{Image: asset.IDOf(string(loot)), Layer: lootLevel, Filter: draw.Smooth},
				})
			}
		}
	}
}

// attract sets the pick-ups in reach flying to the hero.
func attract(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	space := collision.SpaceOf(s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	flying := ecs.NodesOf[struct {
		At       *motion.Position `ecs:"read"`
		Velocity *motion.Velocity
	}](s, ecs.With[Loot]())
	var near []ecs.Entity
	return func() {
		near = space.AppendInCircle(near[:0], run.HeroAt, run.Ranks.stat(Magnet, 120, 45), collision.Filter{Mask: lootLayer, Sensors: true})
		for _, e := range near {
			velocities.Set(e, motion.Velocity{})
		}
		for f := range flying.All() {
			*f.Velocity = motion.Velocity(run.HeroAt.Sub(geom.Vec2(*f.At)).Unit().Scale(650))
		}
	}
}

// collect takes the pick-ups that the hero touches.
func collect(s *app.Setup) func() {
	run := ecs.ResourceOf[Run](s)
	touches := ecs.ReceiverOf[collision.Began](s)
	loot := ecs.ReaderOf[Loot](s)
	heals := ecs.SenderOf[gameplay.Heal](s)
	sounds := ecs.SenderOf[audio.Play](s)
	blaster := blasterOf(s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	lying := ecs.QueryOf[struct{}](s, ecs.With[Loot](), ecs.Without[motion.Velocity]())
	return func() {
		for _, touch := range touches.Read() {
			c, ok := touch.Between(heroLayer, lootLayer)
			if !ok || !loot.Has(c.B) { // its time may have run out as it was touched
				continue
			}
			switch *loot.Get(c.B) {
			case Ember:
				run.Embers++
			case Heart:
				heals.Send(gameplay.Heal{Target: run.Hero, Amount: 20})
			case Lodestone:
				velocities.SetAll(lying, motion.Velocity{})
			case Sunstone:
				blaster.blast("bell", run.HeroAt, 650, run.Ranks.damage(50))
			}
			sounds.Send(audio.Play{Sound: asset.IDOf("chime"), Volume: 0.2, Pitch: 1 + run.progress()})
			s.Despawn(c.B)
		}
	}
}
