package game

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/examples/survivors/game/internal/art"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Armed is the component of the hero that says which ranks its weapons were made for.
type Armed struct{ Ranks Ranks }

// Wisp is the component of a flame that circles the hero.
type Wisp struct{}

// Each weapon is a child of the hero, and so is on its team.
type (
	gun struct {
		At     motion.Position
		Local  motion.Local
		Weapon gameplay.Weapon
	}
	spell struct{ Timer gameplay.Timer }
	wisp  struct {
		Wisp   Wisp
		At     motion.Position
		Local  motion.Local
		Sprite render.Sprite
		Trail  render.Emitter
		Shape  collision.Collider
		Team   gameplay.Team
		Hazard gameplay.Hazard
	}
)

type shot struct {
	Sprite     render.Sprite
	Shape      collision.Collider
	Projectile gameplay.Projectile
}

// flash is a picture that fades away.
type flash struct {
	At     motion.Position
	Scale  motion.Scale
	Sprite render.Sprite
	Tween  gameplay.Tween
}

func glowing(image string) render.Sprite {
	return render.Sprite{Image: asset.IDOf(image), Layer: glowLevel, Blend: draw.Add, Filter: draw.Smooth, FaceVelocity: true}
}

func defineShots(a *app.App) error {
	define := func(name string, radius float32, pierce int) {
		ecs.DefinePrefab(a.World(), name, shot{
			Sprite:     glowing(name),
			Shape:      collision.Circle(radius).On(weaponLayer, monsterLayer),
			Projectile: gameplay.Projectile{Pierce: pierce},
		})
	}
	define("spark", 7, 3)
	define("crescent", 30, 60)
	return nil
}

// arm replaces the hero's weapons whenever a rank has changed.
func arm(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	armed := ecs.StoreOf[Armed](s)
	tree := ecs.TreeOf(s)
	guns := ecs.BundleOf[gun](s)
	spells := ecs.BundleOf[spell](s)
	wisps := ecs.BundleOf[wisp](s)
	controls := ecs.StoreOf[gameplay.TopDown](s)
	return func() {
		r := run.Ranks
		if old := armed.Get(run.Hero); old != nil && old.Ranks == r {
			return
		}
		armed.Set(run.Hero, Armed{r})
		if control := controls.Get(run.Hero); control != nil {
			control.Speed = r.speed()
		}
		for old := range tree.Children(run.Hero) {
			s.Despawn(old)
		}

		at := motion.Position(run.HeroAt)
		tree.Attach(guns.Spawn(gun{At: at, Weapon: gameplay.Weapon{
			Prefab: "spark", Auto: true, Seeks: hordeTeam, Range: 520, Speed: 620, Life: 1,
			Interval: 1 / r.stat(Sparks, 3, 0.6), Count: 1 + r[Sparks], Spread: 0.13, Damage: r.damage(3),
		}}), run.Hero)
		tree.Attach(spells.Spawn(spell{gameplay.Timer{Name: "bell", Every: 1 / r.stat(Bell, 0.5, 0.05)}}), run.Hero)
		if n := r[Crescents]; n > 0 {
			tree.Attach(guns.Spawn(gun{At: at, Weapon: gameplay.Weapon{
				Prefab: "crescent", Auto: true, Speed: 480, Life: 1.2,
				Interval: 1, Count: n, Spread: 2 * math.Pi / float32(n), Damage: r.damage(6),
			}}), run.Hero)
		}
		if r[Storm] > 0 {
			tree.Attach(spells.Spawn(spell{gameplay.Timer{Name: "storm", Every: 1 / r.stat(Storm, 0, 1)}}), run.Hero)
		}
		for i := range 2 * r[Wisps] {
			tree.Attach(wisps.Spawn(wisp{
				At:     at,
				Local:  motion.Local{Offset: geom.Heading(math.Pi * float32(i) / float32(r[Wisps])).Scale(r.stat(Wisps, 80, 8))},
				Sprite: glowing("wisp"),
				Trail: render.Emitter{Rate: 40, Particle: render.Particle{
					Image: asset.IDOf("wisp"), Size: 34, Growth: -1, Life: 0.3, Layer: glowLevel, Blend: draw.Add, Filter: draw.Smooth,
				}},
				Shape:  collision.Circle(20).On(weaponLayer, monsterLayer),
				Team:   gameplay.Team{Name: lightTeam},
				Hazard: gameplay.Hazard{Damage: r.damage(1)}, // on every tick
			}), run.Hero)
		}
	}
}

func circleWisps(s *app.Setup) func() {
	clock := ecs.ReadResource[app.Clock](s)
	wisps := ecs.NodesOf[struct{ Local *motion.Local }](s, ecs.With[Wisp]())
	return func() {
		for w := range wisps.All() {
			w.Local.Offset = w.Local.Offset.Rotate(3 * clock.Step)
		}
	}
}

// blaster harms every monster in a circle.
type blaster struct {
	space   *collision.Space
	damage  *ecs.Sender[gameplay.Damage]
	sounds  *ecs.Sender[audio.Play]
	flashes *ecs.Bundle[flash]
	caught  []ecs.Entity
}

func blasterOf(s ecs.Scope) *blaster {
	return &blaster{
		space: collision.SpaceOf(s), damage: ecs.SenderOf[gameplay.Damage](s),
		sounds: ecs.SenderOf[audio.Play](s), flashes: ecs.BundleOf[flash](s),
	}
}

// blast looks and sounds as the picture and the sound of the given name.
func (b *blaster) blast(name string, at geom.Vec2, radius, amount float32) {
	b.caught = b.space.AppendInCircle(b.caught[:0], at, radius, collision.Filter{Mask: monsterLayer})
	for _, e := range b.caught {
		b.damage.Send(gameplay.Damage{Target: e, Team: lightTeam, Amount: amount})
	}
	b.sounds.Send(audio.Play{Sound: asset.IDOf(name), Volume: 0.5})
	b.flashes.Spawn(flash{
		At: motion.Position(at), Scale: motion.Scale(geom.XY(radius, radius).Scale(1.0 / art.BlastRadius)), Sprite: glowing(name),
		Tween: gameplay.Tween{Field: "Sprite.Tint", ToColor: draw.Transparent, Seconds: 0.45, Ease: gameplay.EaseOut, Despawn: true},
	})
}

// castSpells casts each spell whose time has come.
func castSpells(s *app.Setup) func() {
	run := ecs.ReadResource[Run](s)
	due := ecs.ReceiverOf[gameplay.TimerFired](s)
	blaster := blasterOf(s)
	rand := ecs.RandOf(s)
	return func() {
		for _, spell := range due.Read() {
			r := run.Ranks
			switch spell.Name {
			case "bell":
				blaster.blast("bell", run.HeroAt, r.stat(Bell, 130, 22), r.damage(2.5))
			case "storm":
				near := run.HeroAt.Add(rand.Direction().Scale(rand.Range(120, 420)))
				if prey, ok := blaster.space.Nearest(near, 200, collision.Filter{Mask: monsterLayer}); ok {
					blaster.blast("storm", prey.Point, r.stat(Storm, 70, 6), r.damage(12))
				}
			}
		}
	}
}
