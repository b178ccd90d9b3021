package contacts

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

type builder func() *scene

// scene is an app whose ticks are timed. Its steering stands in for the game's
// own logic, and is not timed.
type scene struct {
	app        *app.App
	world      *ecs.World
	contacts   *collision.Contacts
	movers     *ecs.Query[movers]
	rand       geom.Rand
	steer      func(c movers, i int)
	beforeTick func() // may be nil
	err        error
}

type (
	static struct {
		Position motion.Position
		Collider collision.Collider
	}
	mover struct {
		Static   static `ecs:"bundle"`
		Velocity motion.Velocity
	}
	movers struct {
		Position []motion.Position
		Velocity []motion.Velocity
		Body     []collision.Body  `ecs:"optional"`
		Swept    []collision.Swept `ecs:"optional"`
	}
)

func newScene(workers int) *scene {
	a := app.New(app.Config{Workers: workers})
	w := a.World()
	return &scene{
		app: a, world: w, err: a.Use(collision.Plugin), rand: geom.NewRand(1),
		contacts: ecs.ReadResource[collision.Contacts](w), movers: ecs.QueryOf[movers](w),
	}
}

func (s *scene) prepare() {
	if s.beforeTick != nil {
		s.beforeTick()
	}
	for c := range s.movers.Chunks() {
		for i := range c.Position {
			s.steer(c, i)
		}
	}
}

func (s *scene) tick() {
	if s.err == nil {
		s.err = s.app.Step(1)
	}
}

func (s *scene) sample() harness.Sample { return harness.Prepared(1, s.prepare, s.tick) }

func (s *scene) warm(ticks int) *scene {
	for range ticks {
		s.prepare()
		s.tick()
	}
	return s
}

func (s *scene) heading(speed float32) geom.Vec2 {
	return geom.Heading(s.rand.Range(0, 6.283)).Scale(speed)
}

func (s *scene) addMover(at, velocity geom.Vec2, c collision.Collider) ecs.Entity {
	return ecs.BundleOf[mover](s.world).Spawn(mover{static{motion.Position(at), c}, motion.Velocity(velocity)})
}

func (s *scene) addStatic(n int, area geom.Rect, side float32) {
	statics := ecs.BundleOf[static](s.world)
	for range n {
		statics.Spawn(static{motion.Position(s.rand.In(area)), collision.Box(side*s.rand.Range(1, 2), side*s.rand.Range(1, 2))})
	}
}

// square returns the world of the uniform scene of n boxes.
func square(n int) geom.Rect {
	side := 4 * geom.Sqrt(float32(n))
	return geom.Rect{Max: geom.Vec2{X: side, Y: side}}
}

// addDrifters adds boxes of side 1 to 2, which go up to 0.5 a tick and stay in area.
func (s *scene) addDrifters(n int, area geom.Rect) {
	for range n {
		side := s.rand.Range(1, 2)
		s.addMover(s.rand.In(area), s.heading(s.rand.Range(0, 30)), collision.Box(side, side))
	}
	s.steer = func(c movers, i int) {
		if at := geom.Vec2(c.Position[i]); !area.Contains(at) {
			c.Position[i] = motion.Position(area.Clamp(at))
			c.Velocity[i] = motion.Velocity(geom.Vec2(c.Velocity[i]).Scale(-1))
		}
	}
}

// drift is the uniform scene, with every box moving.
func drift(n, workers int) builder {
	return func() *scene {
		s := newScene(workers)
		s.addDrifters(n, square(n))
		return s.warm(3)
	}
}

// beside has its static colliders on every side of the movers, but clear of them.
func beside(statics int) builder {
	return func() *scene {
		s := newScene(1)
		area := square(1000)
		s.addDrifters(1000, area)
		for _, side := range []geom.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			s.addStatic(statics/4, geom.RectAround(area.Center().Add(side.Scale(400)), square(25_000).Size()), 1)
		}
		return s.warm(3)
	}
}

// churning replaces one of the static colliders of beside before each tick.
func churning() *scene {
	s := beside(100_000)()
	var live []ecs.Entity
	for c := range ecs.QueryOf[struct{ Entities []ecs.Entity }](s.world, ecs.Without[motion.Velocity]()).Chunks() {
		live = append(live, c.Entities...)
	}
	statics := ecs.BundleOf[static](s.world)
	area := square(25_000).Move(geom.Vec2{X: 200})
	s.beforeTick = func() {
		i := s.rand.IntN(len(live))
		s.world.Despawn(live[i])
		live[i] = statics.Spawn(static{motion.Position(s.rand.In(area)), collision.Box(1, 1)})
	}
	return s.warm(300)
}

// among spreads movers and static colliders over the same area.
func among(movers, statics int) builder {
	return func() *scene {
		s := newScene(1)
		s.addDrifters(movers, square(statics))
		s.addStatic(statics, square(statics), 1)
		return s.warm(3)
	}
}

// runners has 100 storeys of hilly tiles, each with a wall at both ends.
func runners(bodies, pieces int) builder {
	const storeys, tile, height = 100, 16, 400
	return func() *scene {
		s := newScene(1)
		tiles := pieces / storeys
		for storey := range storeys {
			top := float32(storey * height)
			ground := []collision.Piece{
				{Box: geom.RectAt(geom.Vec2{X: -tile, Y: top - 200}, geom.Vec2{X: tile, Y: 300})},
				{Box: geom.RectAt(geom.Vec2{X: float32(tiles * tile), Y: top - 200}, geom.Vec2{X: tile, Y: 300})},
			}
			for a := (geom.Vec2{Y: top}); len(ground) < tiles+2; {
				b := geom.Vec2{X: a.X + tile, Y: geom.Clamp(a.Y+float32(8*s.rand.IntN(3)-8), top-32, top+32)}
				ground = append(ground, collision.Piece{Corners: []geom.Vec2{a, b, {X: b.X, Y: b.Y + tile}, {X: a.X, Y: a.Y + tile}}})
				a = b
			}
			ecs.BundleOf[struct{ Terrain collision.Terrain }](s.world).Spawn(struct{ Terrain collision.Terrain }{collision.Terrain{Mesh: collision.NewMesh(ground)}})
			for range bodies / storeys {
				e := s.addMover(geom.Vec2{X: s.rand.Range(tile, float32((tiles-1)*tile)), Y: top - 50}, geom.Vec2{}, collision.Box(12, 14).On(2, 1))
				ecs.StoreOf[collision.Body](s.world).Set(e, collision.Body{Gravity: 900})
			}
		}
		s.steer = func(c movers, i int) {
			if c.Velocity[i].X == 0 {
				c.Velocity[i].X = s.rand.Range(-150, 150)
			}
			if c.Body[i].Grounded && s.rand.IntN(60) == 0 {
				c.Velocity[i].Y = -250
			}
		}
		return s.warm(40)
	}
}

type density int

const (
	loose   density = iota // wandering, with about nine times their own area each
	pressed                // packed around a player, and all walking at it
	heaped                 // all exactly on the player
)

const crowdSize, crowdRadius = 20_000, 6

// addCrowd adds a crowd that fills a disc, and a player at its centre.
func (s *scene) addCrowd(radius float32) (members []ecs.Entity) {
	s.addMover(geom.Vec2{}, geom.Vec2{}, collision.Circle(8).On(4, 0))
	for range crowdSize {
		e := s.addMover(s.heading(radius*geom.Sqrt(s.rand.Float32())), s.heading(60), collision.Circle(crowdRadius).On(2, 0))
		ecs.StoreOf[collision.Crowd](s.world).Set(e, collision.Crowd{})
		members = append(members, e)
	}
	return members
}

// inwards steers a mover towards the origin.
func inwards(c movers, i int) {
	c.Velocity[i] = motion.Velocity(geom.Vec2(c.Position[i]).Unit().Scale(-60))
}

func crowd(d density) builder {
	return func() *scene {
		s := newScene(1)
		packed := crowdRadius * geom.Sqrt(float32(crowdSize))
		if d == loose {
			s.addCrowd(3 * packed)
			s.steer = func(c movers, i int) {
				if geom.Vec2(c.Position[i]).Len() > 3*packed {
					inwards(c, i)
				}
			}
			return s.warm(10)
		}
		s.addCrowd(packed)
		s.steer = inwards
		if d == heaped {
			s.steer = func(c movers, i int) { c.Position[i] = motion.Position{} }
			return s.warm(3)
		}
		return s.warm(200)
	}
}

// siege is the pressed crowd as bodies among walls. Each bullet that hits or
// leaves is fired again from outside.
func siege() *scene {
	s := newScene(1)
	packed := crowdRadius * geom.Sqrt(float32(crowdSize))
	s.addStatic(500, geom.Rect{}.Grow(2*packed), 24)
	for _, e := range s.addCrowd(packed) {
		ecs.StoreOf[collision.Body](s.world).Set(e, collision.Body{})
	}
	for range 1000 {
		e := s.addMover(s.heading(2*packed), s.heading(900), collision.Circle(2).On(8, 1|2))
		ecs.StoreOf[collision.Swept](s.world).Set(e, collision.Swept{})
	}
	s.steer = func(c movers, i int) {
		if c.Swept == nil {
			inwards(c, i)
		} else if c.Swept[i].Target != (ecs.Entity{}) || geom.Vec2(c.Position[i]).Len() > 2*packed {
			from := s.heading(1.2 * packed)
			c.Swept[i] = collision.Swept{Pierce: 2}
			c.Position[i] = motion.Position(from)
			c.Velocity[i] = motion.Velocity(from.Unit().Scale(-900))
		}
	}
	return s.warm(100)
}
