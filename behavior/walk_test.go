package behavior_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/save"
)

func moving(u unitNode) bool { return *u.Velocity != motion.Velocity{} }

// fences are long walls, strewn over a square.
func fences(side float32) (walls []geom.Rect) {
	r := geom.NewRand(5)
	for range int(side * side / 50_000) {
		size := [2]geom.Vec2{vec(16, 16*float32(r.IntN(24))), vec(16*float32(r.IntN(24)), 16)}[r.IntN(2)]
		walls = append(walls, geom.RectAt(vec(float32(r.IntN(int(side/16))), float32(r.IntN(int(side/16)))).Scale(16), size))
	}
	return walls
}

func (y *yard) cells() *nav.Grid { return ecs.StoreOf[nav.Grid](y.World()).Get(y.grid) }

// anywhere returns the middle of an open cell.
func (y *yard) anywhere() geom.Vec2 {
	for g := y.cells(); ; {
		if c := g.CellAt(ecs.RandOf(y.World()).In(geom.Rect{Max: y.size})); g.Cost(c) != nav.Wall {
			return g.Center(c)
		}
	}
}

func TestAWideWalkerTakesTheGapThatItFits(t *testing.T) {
	for name, walker := range map[string]behavior.Walker{"by its radius": {Radius: 12}, "by its collider": {}} {
		for _, count := range []int{1, 10} { // alone, and by a field
			y := newYard(t, vec(144, 112), box(64, 0, 16, 16), box(64, 32, 16, 48)) // gaps of one cell and of two
			walker.Goal = vec(120, 24)
			walker.Going = true
			for range count {
				e := ecs.BundleOf[unit](y.World()).Spawn(unit{At: motion.Position{X: 24, Y: 24}, Collider: collision.Circle(12).On(2, 1), Walker: walker})
				ecs.StoreOf[collision.Crowd](y.World()).Remove(e)
			}
			y.run(4)
			if u := y.units()[0]; u.at().Dist(walker.Goal) > 1 || going(u) || blocked(u) {
				t.Errorf("%s, one of %d: it is at %v", name, count, u.at())
			}
		}
	}
}

func TestAWideWalkerIsBlockedByAGapTooNarrow(t *testing.T) {
	y := newYard(t, vec(144, 112), box(64, 0, 16, 48), box(64, 64, 16, 48))
	y.stroll(vec(24, 24), behavior.Walker{Radius: 12, Goal: vec(120, 56)})
	y.run(2)
	if u := y.units()[0]; !blocked(u) || u.At.X > 52 {
		t.Errorf("it is at %v", u.at())
	}
}

func TestSearchesAreSharedOutOverTicks(t *testing.T) {
	const count = 600
	y := newYard(t, vec(2048, 2048), fences(2048)...)
	for range count {
		y.stroll(y.anywhere(), behavior.Walker{Goal: y.anywhere()})
	}
	waiting := func(u unitNode) bool { return going(u) && !moving(u) }
	simtest.Must(t, y.Step(1))
	if n := y.count(waiting); n < count/2 || n == count {
		t.Errorf("%d of %d wait after one tick", n, count)
	}
	simtest.Must(t, y.Step(30))
	if n := y.count(waiting); n > 5 {
		t.Errorf("%d still wait", n)
	}
}

func TestAnOrderToAClosedRoomSetsAllGoingAtOnce(t *testing.T) {
	y := newYard(t, vec(2048, 2048), box(992, 992, 80, 16), box(992, 1056, 80, 16), box(992, 992, 16, 80), box(1056, 992, 16, 80))
	for range 3000 {
		y.stroll(ecs.RandOf(y.World()).In(box(0, 0, 900, 900)), behavior.Walker{Speed: 600, Goal: vec(1032, 1032)})
	}
	simtest.Must(t, y.Step(2))
	if n := y.count(moving); n != 3000 {
		t.Errorf("%d are moving", n)
	}
	y.run(3)
	if n := y.count(func(u unitNode) bool { return blocked(u) && !going(u) && u.at().Dist(u.Walker.Goal) < 50 }); n != 3000 {
		t.Errorf("%d have stopped beside the room", n)
	}
}

func TestWalkersEndAtTheirGoalsIfThereIsAWayAndEnterNoWall(t *testing.T) {
	y := newYard(t, vec(2400, 2400), fences(2400)...)
	shared := y.anywhere()
	var reachable []bool
	for i := range 150 {
		w := behavior.Walker{Speed: []float32{200, 450, 1100}[i%3], Radius: float32(i % 8), Goal: shared}
		if i%2 == 0 {
			w.Goal = y.anywhere()
		}
		at := y.anywhere()
		y.stroll(at, w)
		_, found := new(nav.Finder).AppendRoute(nil, y.cells(), at, w.Goal, 0)
		reachable = append(reachable, found)
	}
	inWall := func(u unitNode) bool { return y.cells().Cost(y.cells().CellAt(u.at())) == nav.Wall }
	for tick := 0; y.count(going) > 0; tick++ {
		simtest.Must(t, y.Step(1))
		if y.count(inWall) > 0 || tick > 2400 {
			t.Fatalf("tick %d: %d are in walls, and %d going", tick, y.count(inWall), y.count(going))
		}
	}
	for i, u := range y.units() {
		if there := u.at().Dist(u.Walker.Goal) < 3; there != reachable[i] || blocked(u) == there {
			t.Errorf("one ended at %v, with %+v", u.at(), *u.Walker)
		}
	}
}

func TestACrowdTurnsBackWhenADoorShuts(t *testing.T) {
	y := newYard(t, vec(480, 480), box(224, 0, 16, 48), box(224, 64, 16, 352))
	for range 20 {
		y.stroll(ecs.RandOf(y.World()).In(box(20, 20, 100, 100)), behavior.Walker{Goal: vec(400, 56)})
	}
	y.run(1)
	y.cells().SetCost(y.cells().CellAt(vec(232, 56)), nav.Wall)
	y.run(3)
	if n := y.count(func(u unitNode) bool { return u.At.Y > 200 }); n != 20 {
		t.Errorf("%d have turned", n)
	}
	y.run(8)
	y.expectSettled(1)
}

func TestAWalkerChoosesItsGrid(t *testing.T) {
	y := newYard(t, vec(320, 160), box(144, 0, 16, 160))
	sea, gone := y.addGrid(), y.addGrid()
	y.World().Despawn(gone)
	for _, grid := range []ecs.Entity{y.grid, sea, gone} {
		y.stroll(vec(40, 40), behavior.Walker{Grid: grid, Goal: vec(280, 40)})
	}
	y.run(3)
	for i, u := range y.units() {
		if want := []float32{136, 280, 40}[i]; geom.Abs(u.At.X-want) > 1 || blocked(u) != (i != 1) {
			t.Errorf("walker %d is at %v, with %+v", i, u.at(), *u.Walker)
		}
	}
}

func TestAWalkerWhoseAccelerationReachesZeroCoasts(t *testing.T) {
	y := newYard(t, vec(640, 160))
	y.stroll(vec(40, 40), behavior.Walker{Goal: vec(600, 40)})
	y.run(1)
	u := y.units()[0]
	u.Walker.Acceleration = 0
	u.Walker.Goal = vec(40, 40)
	y.run(1)
	if u.Velocity.X < 99 {
		t.Errorf("its velocity is %v", *u.Velocity)
	}
}

func TestOddWalkersDoNotDisturbTheRest(t *testing.T) {
	y := newYard(t, vec(320, 160), box(144, 0, 16, 96))
	y.send(20, box(20, 20, 100, 100), 3, vec(280, 40))
	rest := y.units()
	for _, odd := range []float32{float32(math.NaN()), float32(math.Inf(1)), -1e30, 0} {
		y.send(9, box(odd, 20, 1, 1), 3, vec(280, 40))
		y.send(9, box(20, 140, 1, 1), 3, vec(odd, 140))
		for range 9 {
			y.stroll(vec(40, 40), behavior.Walker{Speed: odd, Radius: odd, Goal: vec(280, 40)})
			y.stroll(vec(40, 40), behavior.Walker{Radius: odd, Acceleration: odd, Goal: vec(odd, odd)})
		}
	}
	y.run(12)
	for _, u := range y.units() {
		if u.Entity.Index() <= rest[19].Entity.Index() && !(u.At.X > 200) {
			t.Errorf("one is at %v", u.at())
		}
	}
}

// hunt has waves and searches under way on every tick: two crowds follow goals that move,
// others have goals of their own, and cells are dug and built.
func hunt(t *testing.T) app.Plugin {
	return func(a *app.App) error {
		y := layYard(t, a, vec(2048, 2048), fences(2048)...)
		for i := range 300 {
			y.send(1, geom.RectAround(y.anywhere(), vec(2, 2)), float32(3+i%2*7), y.anywhere())
		}
		a.Add(app.Tick, "hunt", func(s *app.Setup) func() {
			units := ecs.NodesOf[unitNode](s)
			grids := ecs.StoreOf[nav.Grid](s)
			clock := ecs.ReadResource[app.Clock](s)
			rand := ecs.RandOf(s)
			return func() {
				for u := range units.All() {
					if i := u.Entity.Index(); i%3 == 0 {
						u.Walker.Goal = vec(500+3*float32(clock.Tick%400), 1000)
						u.Walker.Going = true
					}
				}
				grids.Get(y.grid).SetCost(nav.Cell{X: rand.IntN(128), Y: rand.IntN(128)}, uint8(rand.IntN(3)))
			}
		})
		return a.Use(collision.Plugin, behavior.WalkerPlugin)
	}
}

func TestCrowdsRepeatAfterARestoreAndOnAnyWorkers(t *testing.T) { simtest.Repeats(t, 90, hunt(t)) }

func TestASaveAtAnyTickGoesOnToTheSameHashes(t *testing.T) {
	start := func() (*app.App, *save.Saves) {
		a := simtest.New(t, app.Config{Seed: 1, Workers: 1}, save.Plugin, hunt(t))
		return a, ecs.ResourceOf[save.Saves](a.World())
	}
	played, saves := start()
	other, loads := start()
	for tick := range 40 {
		data, err := saves.Encode()
		simtest.Must(t, err)
		simtest.Must(t, loads.Decode(data))
		simtest.Must(t, played.Step(1))
		simtest.Must(t, other.Step(1))
		if played.World().Hash() != other.World().Hash() {
			t.Fatalf("the save of tick %d went another way", tick)
		}
		simtest.Must(t, other.Step(tick%3)) // leaves its caches at another state
	}
}
