package collision_test

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

const (
	walls collision.Layers = 1 << iota // the same as collision.Default
	players
	enemies
	coins
	shots
)

type prop struct {
	At    motion.Position
	Shape collision.Collider
}

type actor struct {
	At       motion.Position
	Velocity motion.Velocity
	Shape    collision.Collider
}

func newApp() (*app.App, *ecs.World) {
	a := app.New(app.Config{})
	if err := a.Use(collision.Plugin); err != nil {
		panic(err)
	}
	return a, a.World()
}

func run(a *app.App, ticks int) {
	if err := a.Step(ticks); err != nil {
		panic(err)
	}
}

func collect(s *app.Setup) func() {
	began := ecs.ReceiverOf[collision.Began](s)
	return func() {
		for _, event := range began.Read() {
			if c, ok := event.Between(players, coins); ok {
				fmt.Println("coin")
				s.Despawn(c.B)
			}
		}
	}
}

// A player runs through two coins.
func Example() {
	a, w := newApp()
	defer a.Close()

	coin := collision.Collider{Radius: 4, Layer: coins, Mask: players, Sensor: true}
	ecs.BundleOf[prop](w).Spawn(prop{motion.Position{X: 30}, coin})
	ecs.BundleOf[prop](w).Spawn(prop{motion.Position{X: 60}, coin})
	ecs.BundleOf[actor](w).Spawn(actor{Velocity: motion.Velocity{X: 100}, Shape: collision.Box(12, 16).On(players, collision.All)})
	a.Add(app.PostTick, "game.collect", collect, app.After(collision.Detect))

	run(a, 60)
	// Output:
	// coin
	// coin
}

// A hero runs up a ramp, and jumps at the wall beyond.
func ExampleBody() {
	a, w := newApp()
	defer a.Close()

	mesh := collision.NewMesh([]collision.Piece{
		{Box: geom.RectAt(geom.Vec2{X: -50}, geom.Vec2{X: 200, Y: 16})},
		{Corners: []geom.Vec2{{X: 20}, {X: 52, Y: -16}, {X: 100, Y: -16}, {X: 100}}},
		{Corners: []geom.Vec2{{X: 100}, {X: 100, Y: -200}}},
	})
	type level struct{ Terrain collision.Terrain }
	ecs.BundleOf[level](w).Spawn(level{collision.Terrain{Mesh: mesh, Key: mesh.Key()}})

	type hero struct {
		At       motion.Position
		Velocity motion.Velocity
		Shape    collision.Collider
		Body     collision.Body
	}
	e := ecs.BundleOf[hero](w).Spawn(hero{
		At:    motion.Position{Y: -8},
		Shape: collision.Box(12, 16),
		Body:  collision.Body{Gravity: 900, MaxFall: 400},
	})
	bodies, velocities := ecs.StoreOf[collision.Body](w), ecs.StoreOf[motion.Velocity](w)
	for range 70 {
		body, velocity := bodies.Get(e), velocities.Get(e)
		velocity.X = 90
		if body.Grounded && body.WallRight {
			fmt.Println("jump from", *ecs.ReaderOf[motion.Position](w).Get(e))
			velocity.Y = -300
		}
		run(a, 1)
	}
	// Output: jump from {94 -24}
}

// In one tick, a bullet goes through one enemy and stops in the next.
func ExampleSwept() {
	a, w := newApp()
	defer a.Close()
	for _, x := range []float32{90, 60, 30} {
		ecs.BundleOf[actor](w).Spawn(actor{At: motion.Position{X: x}, Shape: collision.Circle(8).On(enemies, collision.All)})
	}

	type bullet struct {
		At       motion.Position
		Velocity motion.Velocity
		Shape    collision.Collider
		Swept    collision.Swept
	}
	ecs.BundleOf[bullet](w).Spawn(bullet{
		Velocity: motion.Velocity{X: 9000},
		Shape:    collision.Circle(2).On(shots, enemies|walls),
		Swept:    collision.Swept{Pierce: 1},
	})
	strikes := ecs.ReceiverOf[collision.Struck](w)
	run(a, 1)
	for _, hit := range strikes.Read() {
		fmt.Println(hit.At, hit.Normal)
	}
	// Output:
	// {20 0} {-1 0}
	// {50 0} {-1 0}
}

// The nearest enemy is behind a wall.
func ExampleSpace() {
	a, w := newApp()
	defer a.Close()
	ecs.BundleOf[prop](w).Spawn(prop{motion.Position{X: 20}, collision.Box(10, 50)})
	ecs.BundleOf[actor](w).Spawn(actor{At: motion.Position{X: 60}, Shape: collision.Circle(8).On(enemies, collision.All)})
	run(a, 1)

	space, eye := collision.SpaceOf(w), geom.Vec2{}
	if enemy, ok := space.Nearest(eye, 200, collision.Filter{Mask: enemies}); ok {
		sight := geom.Ray{Origin: eye, Dir: enemy.Point.Sub(eye)}
		_, hidden := space.Raycast(sight, 1, collision.Filter{Mask: walls})
		fmt.Println(enemy.Dist, hidden)
	}
	// Output: 52 true
}

// Where would a jump land?
func ExampleSpace_Advance() {
	a, w := newApp()
	defer a.Close()
	ecs.BundleOf[prop](w).Spawn(prop{motion.Position{Y: 16}, collision.Box(400, 16)})
	space := collision.SpaceOf(w)
	space.Refresh()

	m := collision.Mover{Collider: collision.Box(12, 16), Body: collision.Body{Gravity: 900}, Velocity: geom.Vec2{X: 60, Y: -290}}
	for !m.Body.Grounded {
		space.Advance(&m, 1.0/60)
	}
	fmt.Printf("%.0f\n", m.Position)
	// Output: {39 0}
}
