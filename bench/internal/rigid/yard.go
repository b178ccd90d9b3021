package rigid

import (
	"errors"
	"math/rand/v2"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

// Yard returns a game as people make them: bodies of every shape in a long pit of tiles, a
// walker, and a system that looks at the bodies and sets off a blast now and then.
func Yard(bodies int) (*app.App, error) {
	a, err := shoal.New(shoal.Game{}, app.Config{Workers: 1, Seed: 1})
	if err != nil {
		return nil, err
	}
	w := a.World()
	columns := bodies / 5
	width := float32(columns * 40)
	var tiles []collision.Piece
	for x := float32(-32); x < width+32; x += 16 {
		tiles = append(tiles, collision.Piece{Box: geom.RectAt(geom.XY(x, 0), geom.XY(16, 16))})
	}
	for _, x := range []float32{-48, width + 32} {
		tiles = append(tiles, collision.Piece{Box: geom.RectAt(geom.XY(x, -4000), geom.XY(16, 4000))})
	}
	mesh := collision.NewMesh(tiles)
	type level struct{ collision.Terrain }
	ecs.BundleOf[level](w).Spawn(level{collision.Terrain{Mesh: mesh, Key: mesh.Key()}})
	type walker struct {
		motion.Position
		collision.Collider
		collision.Body
	}
	ecs.BundleOf[walker](w).Spawn(walker{motion.Position{Y: -300}, collision.Box(20, 40), collision.Body{Gravity: 900}})

	type thing struct {
		motion.Position
		physics.RigidBody
		physics.Shape
	}
	shapes := []physics.Shape{
		{Parts: []physics.Part{{Size: geom.XY(28, 24)}}}, {Parts: []physics.Part{{Radius: 13}}}, physics.Capsule(14, 34),
		physics.Outline(geom.XY(-14, 10), geom.XY(-10, -12), geom.XY(4, -15), geom.XY(15, -2), geom.XY(10, 14)),
	}
	r := rand.New(rand.NewPCG(1, 2))
	for i := range bodies {
		at := motion.Position{X: float32(i%columns*40) + 4*r.Float32(), Y: float32(-30 - i/columns*40)}
		ecs.BundleOf[thing](w).Spawn(thing{Position: at, Shape: shapes[r.IntN(len(shapes))]})
	}

	a.Add(app.Tick, "blasts", func(s *app.Setup) func() {
		all := physics.BodiesOf(s)
		dice := ecs.RandOf(s)
		return func() {
			if dice.Float32() < float32(bodies)/10_000 {
				all.Explode(geom.XY(width*dice.Float32(), 0), 150, 150, collision.Filter{})
			}
		}
	})
	return a, a.Step(240)
}

func yardRow(name, unit string, target harness.Target, pair func(a *app.App, err *error) (work, floor harness.Sample)) harness.Row {
	measure := func() (result harness.Result, err error) {
		a, err := Yard(1000)
		if err != nil {
			return result, err
		}
		defer a.Close()
		result = harness.Paired(pair(a, &err))
		return result, err
	}
	return harness.Row{Name: name, Unit: unit, Target: target, Measure: measure}
}

func yardRows() []harness.Row {
	return []harness.Row{
		yardRow("1,000 of mixed shapes on tiles, with a walker and blasts", "sort", harness.Target{}, func(a *app.App, err *error) (_, _ harness.Sample) {
			return ticker(a, turn, err), harness.Sort()
		}),
		yardRow("restore those, and run 8 ticks again", "8 ticks", harness.AtMost(1.3), func(a *app.App, err *error) (_, _ harness.Sample) {
			var taken ecs.Snapshot
			run := func() { *err = errors.Join(*err, a.Step(8)) }
			ahead := func() {
				a.World().Snapshot(&taken)
				run()
			}
			again := func() {
				a.World().Restore(&taken)
				run()
			}
			return harness.Prepared(1, ahead, again), harness.Timed(1, run)
		}),
	}
}
