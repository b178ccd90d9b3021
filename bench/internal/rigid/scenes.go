package rigid

import (
	"math"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

// Meter is how many pixels the games have to a metre of the scenes.
const Meter = 32

// Scene is bodies and hinges, in metres. The peer reads its lists as they lie in memory.
type Scene struct {
	Name    string
	Steps   int
	gravity float32
	sleep   bool
	bodies  []body
	hinges  []hinge
}

// body is a box or a circle, or with a wall, a hollow box.
type body struct {
	At, Velocity, Size geom.Vec2
	Radius, Wall       float32
	Density            float32 // 0 for the ground
	Asleep             uint32
}

type hinge struct {
	A, B          int32 // -1 for the world
	At            geom.Vec2
	Speed, Torque float32
}

// Scenes returns the five scenes of Box2D's benchmark, by their sizes and counts.
func Scenes() []Scene { return []Scene{pyramid(), pyramids(), cloth(), drum(), smash()} }

func (s *Scene) addPyramid(left, ground float32, base int) {
	for row := range base {
		for column := range base - row {
			at := geom.XY(left+float32(row+1)/2+float32(column), ground-float32(row)-0.5)
			s.bodies = append(s.bodies, body{At: at, Size: geom.XY(1, 1), Density: 1})
		}
	}
}

func pyramid() Scene {
	s := Scene{Name: "pyramid", Steps: 500, gravity: 10, bodies: []body{{At: geom.XY(0, 1), Size: geom.XY(200, 2)}}}
	s.addPyramid(-50, 0, 100)
	return s
}

func pyramids() Scene {
	const side, pitch = 20, 11
	s := Scene{Name: "pyramids", Steps: 200, gravity: 10}
	for row := range side {
		ground := float32(-row * pitch)
		s.bodies = append(s.bodies, body{At: geom.XY(0, ground), Size: geom.XY(side*pitch, 0)})
		for column := range side {
			s.addPyramid(float32(column*pitch)-side*pitch/2+0.5, ground, 10)
		}
	}
	return s
}

func cloth() Scene {
	const side = 100
	s := Scene{Name: "cloth", Steps: 500, gravity: 10}
	for column := range side {
		for row := range side {
			at := geom.XY(float32(column), float32(row))
			knot := body{At: at, Radius: 0.4, Density: 1}
			if row == 0 && column >= side/2-3 && column <= side/2+3 {
				knot.Density = 0
			}
			s.bodies = append(s.bodies, knot)
			if row > 0 {
				s.join(len(s.bodies)-2, at.Sub(geom.XY(0, 0.5)))
			}
			if column > 0 {
				s.join(len(s.bodies)-1-side, at.Sub(geom.XY(0.5, 0)))
			}
		}
	}
	return s
}

// join hinges the last body to another, unless neither can move.
func (s *Scene) join(other int, at geom.Vec2) {
	a, b := len(s.bodies)-1, other
	if s.bodies[a].Density == 0 {
		a, b = b, a
	}
	if s.bodies[a].Density > 0 {
		s.hinges = append(s.hinges, hinge{A: int32(a), B: int32(b), At: at})
	}
}

func drum() Scene {
	const side = 45
	center := geom.XY(0, -10)
	s := Scene{Name: "drum", Steps: 750, gravity: 10, sleep: true}
	s.bodies = []body{{At: center, Size: geom.XY(20, 20), Wall: 1, Density: 50}}
	s.hinges = []hinge{{B: -1, At: center, Speed: -25 * math.Pi / 180, Torque: 1e8}}
	for i := range side * side {
		at := geom.XY(float32(i%side)*0.4-9, -1-float32(i/side)*0.4)
		s.bodies = append(s.bodies, body{At: at, Size: geom.XY(0.25, 0.25), Density: 1})
	}
	return s
}

func smash() Scene {
	const columns, rows, size = 120, 80, 0.4
	s := Scene{Name: "smash", Steps: 300, sleep: true}
	s.bodies = []body{{At: geom.XY(-20, 0), Velocity: geom.XY(40, 0), Size: geom.XY(8, 8), Density: 8}}
	for i := range columns * rows {
		at := geom.XY(30+float32(i/rows)*size, float32(rows/2-i%rows)*size)
		s.bodies = append(s.bodies, body{At: at, Size: geom.XY(size, size), Density: 1, Asleep: 1})
	}
	return s
}

// Start returns a game with the default plugins that holds the scene, after its first tick.
func (s *Scene) Start(workers int) (*app.App, error) {
	settings := physics.Defaults()
	settings.Gravity = geom.XY(0, s.gravity*Meter)
	settings.Sleep = s.sleep
	a, err := shoal.New(shoal.Game{}, app.Config{Workers: workers})
	if err != nil {
		return nil, err
	}
	if err := a.Use(physics.With(settings)); err != nil {
		return nil, err
	}
	s.spawn(a.World())
	return a, a.Step(1)
}

func (s *Scene) spawn(w *ecs.World) {
	type placed struct {
		motion.Position
		collision.Collider
	}
	entities := make([]ecs.Entity, len(s.bodies))
	for i, b := range s.bodies {
		collider := collision.Collider{Size: b.Size.Scale(Meter), Radius: b.Radius * Meter}
		if b.Radius > 0 {
			collider = collider.On(2, ^collision.Layers(2)) // the knots of the cloth pass through each other
		}
		e := ecs.BundleOf[placed](w).Spawn(placed{motion.Position(b.At.Scale(Meter)), collider})
		entities[i] = e
		if b.Density > 0 {
			ecs.StoreOf[motion.Velocity](w).Set(e, motion.Velocity(b.Velocity.Scale(Meter)))
			ecs.StoreOf[physics.RigidBody](w).Set(e, physics.RigidBody{Density: b.Density, Asleep: b.Asleep != 0})
		}
		if b.Wall > 0 {
			ecs.StoreOf[physics.Shape](w).Set(e, hollow(collider.Size.X, b.Wall*Meter))
		}
	}
	for _, h := range s.hinges {
		joint := physics.Hinge{A: entities[h.A], At: h.At.Scale(Meter), Speed: h.Speed, Torque: h.Torque * Meter * Meter}
		if h.B >= 0 {
			joint.B = entities[h.B]
		}
		ecs.BundleOf[struct{ Hinge physics.Hinge }](w).Spawn(struct{ Hinge physics.Hinge }{joint})
	}
}

func hollow(side, wall float32) (shape physics.Shape) {
	for _, offset := range []float32{side / 2, -side / 2} {
		shape.Parts = append(shape.Parts,
			physics.Part{Size: geom.XY(wall, side), Offset: geom.XY(offset, 0)},
			physics.Part{Size: geom.XY(side, wall), Offset: geom.XY(0, offset)})
	}
	return shape
}
