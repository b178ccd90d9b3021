package main

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const (
	heroes = collision.Default << (iota + 1)
	flags
)

type fighter struct {
	Sprite   render.Sprite
	Collider collision.Collider
	Body     collision.Body
	Velocity motion.Velocity
	Team     gameplay.Team
	Health   gameplay.Health
	Bar      gameplay.HealthBar
	Facing   gameplay.Facing
}

type knight struct {
	Fighter  fighter `ecs:"bundle"`
	Control  gameplay.TopDown
	Weapon   gameplay.Weapon
	Findable behavior.Findable
}

type guard struct {
	Fighter fighter `ecs:"bundle"`
	Weapon  gameplay.Weapon
	Agent   behavior.Agent
	Sight   behavior.Sight
	Walker  behavior.Walker
}

type climber struct {
	Fighter fighter `ecs:"bundle"`
	Control gameplay.Platformer
	Bounded gameplay.Bounded
	Respawn gameplay.Respawn
}

type rat struct {
	Fighter fighter `ecs:"bundle"`
	Pacer   gameplay.Pacer
	Hazard  gameplay.Hazard
}

type lift struct {
	Sprite   render.Sprite
	Collider collision.Collider
	Solid    collision.Solid
}

type flag struct {
	Sprite   render.Sprite
	Collider collision.Collider
	Scale    motion.Scale
	Tween    gameplay.Tween
}

func picture(index float32) render.Sprite {
	return render.Sprite{Image: asset.IDOf("keep.png"), Src: geom.RectAt(geom.Vec2{X: float32(16 * index)}, geom.Vec2{X: 16, Y: 16})}
}

func hero(sprite render.Sprite, shape collision.Collider, facing gameplay.Facing) fighter {
	return fighter{
		Sprite: sprite, Collider: shape.On(heroes, collision.All), Facing: facing,
		Team:   gameplay.Team{Name: "hero"},
		Health: gameplay.Health{Max: 8, Grace: 0.5, Blinks: true},
		Bar:    gameplay.HealthBar{Screen: true, Size: geom.Vec2{X: 200, Y: 12}},
	}
}

func enemy(sprite render.Sprite, shape collision.Collider, facing gameplay.Facing, gravity float32) fighter {
	return fighter{
		Sprite: sprite, Collider: shape, Facing: facing, Body: collision.Body{Gravity: gravity},
		Team:   gameplay.Team{Name: "keep"},
		Health: gameplay.Health{Max: 6},
		Bar:    gameplay.HealthBar{Size: geom.Vec2{X: 16, Y: 3}, HideFull: true},
	}
}

// definePrefabs names each as its class of object in the maps.
func definePrefabs(w *ecs.World) {
	ecs.DefinePrefab(w, "knight", knight{
		Fighter:  hero(picture(3), collision.Circle(6), gameplay.Facing{Pointer: true, Rotate: true}),
		Control:  gameplay.TopDown{Speed: 110},
		Weapon:   gameplay.Weapon{Action: "fire", Interval: 0.15, Speed: 300, Muzzle: 8},
		Findable: behavior.Findable{As: "hero"},
	})
	ecs.DefinePrefab(w, "guard", guard{
		Fighter: enemy(picture(4), collision.Circle(6), gameplay.Facing{Rotate: true, TurnRate: 8}, 0),
		Weapon:  gameplay.Weapon{Seeks: "hero", Interval: 0.9, Speed: 130, Muzzle: 8},
		Agent:   behavior.Agent{Tree: "guard"},
		Sight:   behavior.Sight{For: "hero", Radius: 130},
		Walker:  behavior.Walker{Speed: 50, Acceleration: 400, Radius: 6},
	})
	sideways := gameplay.Facing{Sideways: true, Flip: true}
	ecs.DefinePrefab(w, "climber", climber{
		Fighter: hero(picture(5), collision.Box(8, 14), sideways),
		Bounded: gameplay.Bounded{Margin: 16, OpenTop: true},
		Respawn: gameplay.Respawn{Delay: 0.5, Grace: 1, Lives: 3},
	})
	ecs.DefinePrefab(w, "rat", rat{
		Fighter: enemy(picture(6), collision.Box(12, 8), sideways, 900),
		Pacer:   gameplay.Pacer{Careful: true},
		Hazard:  gameplay.Hazard{Damage: 2},
	})
	ecs.DefinePrefab(w, "lift", lift{
		Sprite:   render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 40, Y: 6}}, Tint: 0xd9a866ff},
		Collider: collision.Collider{Size: geom.Vec2{X: 40, Y: 6}, OneWay: true},
	})
	ecs.DefinePrefab(w, "flag", flag{
		Sprite: picture(7), Collider: collision.Collider{Radius: 8, Sensor: true, Layer: flags}, Scale: motion.Scale{X: 1, Y: 1},
		Tween: gameplay.Tween{Field: "Scale.X", To: 0.8, Seconds: 0.4, Ease: gameplay.Smooth, Return: true, Loop: true},
	})
}

func guardTree(a *app.App) error {
	return a.Use(
		behavior.Condition("hurt", hurt),
		behavior.Action("shoot", shoot),
		behavior.Define("guard", behavior.Selector(
			behavior.If(behavior.Do("hurt"), behavior.Cooldown(4, behavior.Optional(behavior.Timeout(1, behavior.Flee(0))))),
			behavior.If(behavior.Sees(0), behavior.Parallel(1, behavior.Chase(24), behavior.Repeat(0, behavior.Do("shoot")))),
			behavior.Sequence(behavior.Wander(60), behavior.Wait(1)),
		)),
	)
}

func hurt(s *app.Setup) func(*behavior.Call) bool {
	health := ecs.ReaderOf[gameplay.Health](s)
	return func(c *behavior.Call) bool { return health.Get(c.Entity).Share() < 0.5 }
}

func shoot(s *app.Setup) func(*behavior.Call) behavior.Status {
	weapons := ecs.StoreOf[gameplay.Weapon](s)
	return func(c *behavior.Call) behavior.Status {
		weapons.Get(c.Entity).Trigger = true
		return behavior.Success
	}
}
