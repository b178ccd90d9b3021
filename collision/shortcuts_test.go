package collision

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/motion"
)

func TestChartMissesNoBoxAndSparesMostSearches(t *testing.T) {
	for seed := range uint64(40) {
		r, f := geom.NewRand(seed), new(forest)
		shape := geom.Vec2{X: geom.Pow(10, r.Range(-2, 6)), Y: geom.Pow(10, r.Range(-2, 6))}
		if seed%2 == 0 {
			shape.Y = shape.X
		}
		anyBox := func(spread, most float32) geom.Rect {
			size := geom.Vec2{X: float32(r.IntN(4)), Y: float32(r.IntN(4))}.Scale(most / 3)
			return geom.RectAt(r.In(geom.Rect{}.Grow(spread)).Mul(shape), size.Mul(shape))
		}
		var slots []still
		for i := range 70 {
			slots = append(slots, still{tree: &f.baked})
			if slots[i].core = anyBox(1+float32(i/50), 0.02); i == 49 {
				f.chart.redraw(slots, f)
			} else {
				f.chart.add(&slots[i]) // the later ones lie beyond its edge
			}
		}
		spared := 0
		for i := range 2000 {
			box := anyBox(2, []float32{0.02, 0.02, 0.02, 1}[i%4])
			if f.chart.touches(box) {
				continue
			}
			if spared++; slices.ContainsFunc(slots, func(it still) bool { return it.core.Overlaps(box) }) {
				t.Fatalf("seed %d: the chart has nothing in %v", seed, box)
			}
		}
		if seed%2 == 0 && spared < 1000 {
			t.Errorf("seed %d: only %d searches were spared", seed, spared)
		}
	}
}

func TestCoastingBodiesGetTheBitsOfAFullMove(t *testing.T) {
	type wall struct {
		At    motion.Position
		Shape Collider
	}
	type lift struct {
		At    motion.Position
		Shape Collider
		Solid Solid
		Speed motion.Velocity
	}
	a, r := app.New(app.Config{Workers: 1}), geom.NewRand(1)
	defer a.Close()
	if err := a.Use(Plugin); err != nil {
		t.Fatal(err)
	}
	w, area := a.World(), geom.Rect{}.Grow(400)
	for range 30 {
		ecs.BundleOf[wall](w).Spawn(wall{motion.Position(r.In(area)), Box(r.Range(1, 40), r.Range(1, 40))})
	}
	ecs.BundleOf[lift](w).Spawn(lift{At: motion.Position{X: 90, Y: 90}, Shape: Box(50, 9), Speed: motion.Velocity{X: 900}})
	if err := a.Step(2); err != nil {
		t.Fatal(err)
	}

	space, coasted := SpaceOf(w), 0
	for i := range 50_000 {
		m := Mover{
			Collider: Collider{Size: r.In(geom.Rect{}.Grow(20)), Radius: r.Range(-9, 9), Offset: r.In(geom.Rect{}.Grow(9))},
			Scale:    []geom.Vec2{unscaled, {X: -2, Y: 0.3}}[i%2],
			Body:     Body{Drop: true, WallLeft: true, Grounded: true, Impact: 3},
			Position: r.In(area).Scale([]float32{1, 1, 1, 1e-9, 1e6}[i%5]),
			Velocity: r.In(area).Scale([]float32{0, 1, 30}[i%3]),
		}
		body := m.Body
		to, ok := space.coast(&body, &m.Collider, m.Position, m.Scale, m.Velocity, geom.Vec2{}, 1.0/60)
		if !ok {
			continue
		}
		want := m
		want.Body, want.Position = body, to
		coasted++
		if space.Advance(&m, 1.0/60); m != want {
			t.Fatalf("a full move gives %+v, and coasting %+v", m, want)
		}
	}
	if coasted < 20_000 {
		t.Errorf("only %d coasted", coasted)
	}
}

type follower struct {
	At       motion.Position
	Velocity motion.Velocity
	Shape    Collider
	Crowd    Crowd
}

// nudgesOf returns the nudge of each follower, by one kernel or the other.
func nudgesOf(followers []follower, wide bool) []geom.Vec2 {
	w, ids := ecs.NewWorld(), make([]ecs.Entity, len(followers))
	ecs.BundleOf[follower](w).SpawnEach(followers, ids)
	cs := crowds{query: ecs.QueryOf[crowded](w), wide: wide}
	cs.parts.init(&crew{}, cs.separate)
	cs.gather(1.0 / 60)
	cs.parts.run()
	var nudges []geom.Vec2
	for _, e := range ids {
		nudges = append(nudges, cs.nudge(e))
	}
	return nudges
}

func anyFollowers(r *geom.Rand, n int, spread float32) (followers []follower) {
	for range n {
		followers = append(followers, follower{
			motion.Position(r.In(geom.Rect{}.Grow(spread))), motion.Velocity(r.In(geom.Rect{}.Grow(90))),
			Circle(r.Range(3, 9)), Crowd{Mass: r.Range(0.5, 4), Group: uint8(r.IntN(9) / 8)},
		})
	}
	return followers
}

func TestCrowdKernelsGiveTheSameBits(t *testing.T) {
	if !cpu.AVX2() {
		t.Skip("this CPU has no AVX2")
	}
	r := geom.NewRand(1)
	for _, spread := range []float32{5, 60, 120, 300, 3000} {
		followers := anyFollowers(&r, 2000, spread)
		for i := range 20 {
			followers[i].At = followers[100+i].At
		}
		plain, wide := nudgesOf(followers, false), nudgesOf(followers, true)
		for i, p := range plain {
			if math.Float32bits(p.X) != math.Float32bits(wide[i].X) || math.Float32bits(p.Y) != math.Float32bits(wide[i].Y) {
				t.Fatalf("spread %v, member %d: %v in Go and %v with AVX2", spread, i, p, wide[i])
			}
		}
	}
}

func TestALooseCrowdMissesNoNeighbor(t *testing.T) {
	r := geom.NewRand(2)
	followers := anyFollowers(&r, 1500, 400)
	for i, got := range nudgesOf(followers, cpu.AVX2()) {
		m, sum := followers[i], pressure{}
		step := geom.Vec2(m.Velocity).Scale(1.0 / 60)
		for j, other := range followers {
			d, touch := geom.Vec2(m.At).Sub(geom.Vec2(other.At)), m.Shape.Radius+other.Shape.Radius
			if i != j && d.Len() < touch && m.Crowd.Group == other.Crowd.Group {
				share := other.Crowd.Mass / (m.Crowd.Mass + other.Crowd.Mass)
				push := d.Unit().Scale((touch - d.Len()) * share)
				sum = pressure{sum.push.Add(push), sum.weight + share, sum.blocked + max(-push.Dot(step)/touch, 0)}
			}
		}
		if want := sum.nudge(step); got.Sub(want).Len() > 1e-3 {
			t.Fatalf("member %d is nudged by %v, and pair by pair by %v", i, got, want)
		}
	}
}
