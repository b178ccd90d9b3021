package parcel

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
)

const (
	width, height = 1280, 720
	barHeight     = 56 // of the HUD
	roadWidth     = 64
	houseCount    = 8
	padCount      = 5
	treeRadius    = 22
	pondRadius    = 52
)

func at(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func box(center geom.Vec2, w, h float32) geom.Rect { return geom.RectAround(center, at(w, h)) }

func streets() [2]float32 { return [2]float32{250, 510} } // the y of each
func avenues() [2]float32 { return [2]float32{330, 950} } // the x of each
func depot() geom.Rect    { return box(at(640, 332), 300, 64) }
func pond() geom.Vec2     { return at(140, 380) }
func pad(i int) geom.Vec2 { return at(float32(520+60*i), 436) }

func start(player int) geom.Vec2 { return at(float32(520+34*(player%8)), 386) }

func trees() [14]geom.Vec2 {
	return [...]geom.Vec2{
		at(30, 100), at(244, 108), at(404, 96), at(640, 120), at(876, 100), at(1036, 112), at(1090, 340),
		at(1210, 420), at(246, 668), at(404, 672), at(640, 650), at(876, 676), at(1036, 660), at(1252, 680),
	}
}

type house struct {
	roof  geom.Rect
	mat   geom.Vec2
	color draw.Color
	sign  string
}

func houseOf(i int) house {
	i %= houseCount
	x := [...]float32{130, 520, 760, 1150}[i%4]
	color := [...]draw.Color{
		0xe5534bff, 0xf29b38ff, 0x4a90e2ff, 0xa974e0ff, 0x22b3a6ff, 0xee6fa8ff, 0xe8c832ff, 0x6f7f96ff,
	}[i]
	if i < 4 {
		return house{box(at(x, 116), 132, 84), at(x, 180), color, "ABCDEFGH"[i : i+1]}
	}
	return house{box(at(x, 648), 132, 84), at(x, 584), color, "ABCDEFGH"[i : i+1]}
}

type (
	car   struct{ Paint uint8 }
	goose struct {
		Angry bool
		Home  geom.Vec2 `net:"-"`
		Calm  int       `net:"-"` // ticks until it chases again
	}
	mover struct {
		netplay.Replicated
		Position motion.Position
		Velocity motion.Velocity
		Rotation motion.Rotation
	}
)

// buildTown runs everywhere. The walls are each process's own, so that a client can
// predict against them. The cars and geese are replaced by the server's.
func buildTown(w *ecs.World, quota int) {
	*ecs.ResourceOf[round](w) = round{Quota: quota, Goal: quota, Seconds: roundSeconds}
	type wall struct {
		Position motion.Position
		Collider collision.Collider
	}
	walls := ecs.BundleOf[wall](w)
	blocks := []geom.Rect{
		depot(), box(at(width/2, barHeight-50), 2*width, 100), box(at(width/2, height+50), 2*width, 100),
		box(at(-50, height/2), 100, 2*height), box(at(width+50, height/2), 100, 2*height),
	}
	for i := range houseCount {
		blocks = append(blocks, houseOf(i).roof)
	}
	for _, b := range blocks {
		walls.Spawn(wall{motion.Position(b.Center()), collision.Collider{Size: b.Size()}})
	}
	for _, tree := range trees() {
		walls.Spawn(wall{motion.Position(tree), collision.Circle(treeRadius - 4)})
	}
	walls.Spawn(wall{motion.Position(pond()), collision.Circle(pondRadius)})
	addTraffic(w)
	for _, home := range []geom.Vec2{at(240, 380), at(1150, 385)} {
		e := ecs.BundleOf[mover](w).Spawn(mover{Position: motion.Position(home)})
		ecs.StoreOf[goose](w).Set(e, goose{Home: home})
	}
}

func addTraffic(w *ecs.World) {
	paint := uint8(0)
	add := func(place, velocity geom.Vec2) {
		e := ecs.BundleOf[mover](w).Spawn(mover{
			Position: motion.Position(place), Velocity: motion.Velocity(velocity), Rotation: motion.Rotation{Angle: velocity.Angle()},
		})
		ecs.StoreOf[car](w).Set(e, car{paint})
		paint++
	}
	for i, y := range streets() {
		for _, x := range [...]float32{60, 700} {
			add(at(x+float32(230*i), y+16), at(150, 0))
			add(at(x+float32(420-300*i), y-16), at(-185, 0))
		}
	}
}

// drive brings each car that has left the town round to the other side.
func drive(s *app.Setup) func() {
	type driven struct {
		Entity   ecs.Entity
		Position *motion.Position
	}
	const margin = 80
	cars := ecs.NodesOf[driven](s, ecs.With[car]())
	jumps := ecs.SenderOf[motion.Teleported](s)
	return func() {
		for c := range cars.All() {
			if x := c.Position.X; x < -margin || x > width+margin {
				c.Position.X = width - geom.Clamp(x, -margin, width+margin)
				jumps.Send(motion.Teleported{Entity: c.Entity})
			}
		}
	}
}

// waddle sends each goose after a courier who brings a parcel near its home.
func waddle(s *app.Setup) func() {
	type bird struct {
		Goose    *goose
		Position *motion.Position `ecs:"read"`
		Velocity *motion.Velocity
		Rotation *motion.Rotation
	}
	type prey struct {
		Courier  *courier         `ecs:"read"`
		Position *motion.Position `ecs:"read"`
	}
	geese := ecs.NodesOf[bird](s)
	couriers := ecs.NodesOf[prey](s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		for g := range geese.All() {
			turn := float32(clock.Tick%600) * (2 * math.Pi / 600)
			target := g.Goose.Home.Add(geom.Heading(turn).Scale(30))
			speed := float32(45)
			g.Goose.Angry = false
			g.Goose.Calm = max(g.Goose.Calm-1, 0)
			for c := range couriers.All() {
				if place := geom.Vec2(*c.Position); c.Courier.Load > 0 && g.Goose.Calm == 0 && place.Sub(g.Goose.Home).Len() < 190 {
					target = place
					speed = 125
					g.Goose.Angry = true
				}
			}
			velocity := target.Sub(geom.Vec2(*g.Position)).Scale(8).Limit(speed)
			*g.Velocity = motion.Velocity(velocity)
			g.Rotation.Angle = velocity.Angle()
		}
	}
}
