package behavior_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
)

func box(x, y, width, height float32) geom.Rect { return geom.RectAt(vec(x, y), vec(width, height)) }

// yard is a grid of cells of 16, whose walls are colliders too.
type yard struct {
	*app.App
	t     *testing.T
	grid  ecs.Entity
	size  geom.Vec2
	walls []geom.Rect
}

type unit struct {
	At       motion.Position
	Velocity motion.Velocity
	Collider collision.Collider
	Body     collision.Body
	Crowd    collision.Crowd
	Walker   behavior.Walker
}

type unitNode struct {
	Entity   ecs.Entity
	At       *motion.Position
	Velocity *motion.Velocity
	Walker   *behavior.Walker
}

func (n unitNode) at() geom.Vec2 { return geom.Vec2(*n.At) }

func newYard(t *testing.T, size geom.Vec2, walls ...geom.Rect) *yard {
	return layYard(t, simtest.New(t, app.Config{Seed: 1, Workers: 1}, collision.Plugin, behavior.WalkerPlugin), size, walls...)
}

func layYard(t *testing.T, a *app.App, size geom.Vec2, walls ...geom.Rect) *yard {
	y := &yard{App: a, t: t, size: size, walls: walls}
	y.grid = y.addGrid(walls...)
	type block struct {
		At       motion.Position
		Collider collision.Collider
	}
	fence := []geom.Rect{box(-16, 0, 16, size.Y), box(size.X, 0, 16, size.Y), box(0, -16, size.X, 16), box(0, size.Y, size.X, 16)}
	for _, w := range append(fence, walls...) {
		ecs.BundleOf[block](a.World()).Spawn(block{motion.Position(w.Center()), collision.Box(w.Size().X, w.Size().Y)})
	}
	return y
}

func (y *yard) addGrid(walls ...geom.Rect) ecs.Entity {
	grid, err := nav.NewGrid(geom.Rect{Max: y.size}, vec(16, 16), func(p geom.Vec2) bool {
		return slices.ContainsFunc(walls, func(w geom.Rect) bool { return w.Contains(p) })
	})
	simtest.Must(y.t, err)
	type holder struct{ Grid nav.Grid }
	return ecs.BundleOf[holder](y.World()).Spawn(holder{grid})
}

// send scatters a crowd over an area, on its way to a goal.
func (y *yard) send(count int, from geom.Rect, radius float32, goal geom.Vec2) {
	units := ecs.BundleOf[unit](y.World())
	for range count {
		units.Spawn(unit{
			At:       motion.Position(ecs.RandOf(y.World()).In(from)),
			Collider: collision.Circle(radius).On(2, 1),
			Walker:   behavior.Walker{Speed: 50, Goal: goal, Going: true},
		})
	}
}

// stroll spawns a walker that nothing but its own steering keeps out of walls.
func (y *yard) stroll(at geom.Vec2, w behavior.Walker) {
	type stroller struct {
		At       motion.Position
		Velocity motion.Velocity
		Walker   behavior.Walker
	}
	w.Going = true
	ecs.BundleOf[stroller](y.World()).Spawn(stroller{At: motion.Position(at), Walker: w})
}

func (y *yard) units() []unitNode { return slices.Collect(ecs.NodesOf[unitNode](y.World()).All()) }

func (y *yard) count(holds func(unitNode) bool) (n int) {
	for u := range ecs.NodesOf[unitNode](y.World()).All() {
		if holds(u) {
			n++
		}
	}
	return n
}

func (y *yard) run(seconds int) {
	for range seconds {
		simtest.Must(y.t, y.Step(60))
	}
}

func going(u unitNode) bool   { return u.Walker.Going }
func blocked(u unitNode) bool { return u.Walker.Blocked }

// expectSettled requires that all have stopped, within a distance of their goals.
func (y *yard) expectSettled(within float32) {
	y.t.Helper()
	far := y.count(func(u unitNode) bool { return u.at().Dist(u.Walker.Goal) > within })
	if far > 0 || y.count(going) > 0 || y.count(blocked) > 0 {
		y.t.Errorf("%d are far from their goal, %d still going and %d blocked", far, y.count(going), y.count(blocked))
	}
}

func TestACrowdFlowsRoundACornerAndSettlesAboutItsGoal(t *testing.T) {
	testtool.Long(t)
	y := newYard(t, vec(960, 544), box(464, 0, 32, 272))
	y.send(300, box(20, 20, 420, 240), 3, vec(800, 100))
	y.run(32)           // the longest free walk is 18 s
	y.expectSettled(90) // packed tight, they would reach 55
}

func TestACrowdWithGoalsOfItsOwnGetsRoundACorner(t *testing.T) {
	testtool.Long(t)
	y := newYard(t, vec(960, 544), box(464, 0, 32, 272))
	for i := range 300 {
		y.send(1, box(20, 20, 420, 240), 3, vec(600+float32(i%20)*12, 40+float32(i/20)*12))
	}
	y.run(45)
	y.expectSettled(30)
}

func TestACrowdGoesThroughADoor(t *testing.T) {
	testtool.Long(t)
	y := newYard(t, vec(640, 400), box(304, 0, 32, 192), box(304, 224, 32, 176))
	y.send(400, box(20, 20, 260, 360), 3, vec(540, 100))
	y.run(40)
	y.expectSettled(100)
}

func TestTwoCrowdsPassEachOtherInACorridor(t *testing.T) {
	testtool.Long(t)
	y := newYard(t, vec(960, 320), box(320, 0, 320, 112), box(320, 208, 320, 112))
	y.send(300, box(20, 20, 260, 280), 3, vec(860, 160))
	y.send(300, box(680, 20, 260, 280), 3, vec(100, 160))
	y.run(40)
	y.expectSettled(90)
}

func TestTwoCrowdsPassEachOtherInADoor(t *testing.T) {
	testtool.Long(t)
	y := newYard(t, vec(480, 320), box(224, 0, 32, 144), box(224, 160, 32, 160))
	y.send(60, box(20, 20, 180, 280), 5, vec(400, 160))
	y.send(60, box(280, 20, 180, 280), 5, vec(80, 160))
	y.run(40)
	y.expectSettled(80)
}

func TestACrowdWithoutAGridPacksUpAgainstItsGoal(t *testing.T) {
	testtool.Long(t)
	y := newYard(t, vec(640, 400))
	y.World().Despawn(y.grid)
	y.send(400, box(20, 20, 200, 360), 3, vec(460, 200))
	y.run(20)
	y.expectSettled(170)
}

func TestACrowdGathersOutsideARoomThatIsShut(t *testing.T) {
	y := newYard(t, vec(640, 400), box(400, 160, 80, 16), box(400, 224, 80, 16), box(400, 160, 16, 80), box(464, 160, 16, 80))
	y.send(200, box(20, 20, 200, 360), 3, vec(440, 200))
	y.run(22)
	near := y.count(func(u unitNode) bool { return u.at().Dist(u.Walker.Goal) < 140 })
	if y.count(going) > 0 || y.count(blocked) != 200 || near != 200 {
		t.Errorf("%d are going, %d blocked and %d near", y.count(going), y.count(blocked), near)
	}
}
