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

func TestOccupancyGridMissesNoBoxAndSparesMostSearches(t *testing.T) {
	for seed := range uint64(40) {
		r, f := geom.NewRand(seed), new(staticTrees)
		shape := geom.Vec2{X: geom.Pow(10, r.Range(-2, 6)), Y: geom.Pow(10, r.Range(-2, 6))}
		if seed%2 == 0 {
			shape.Y = shape.X
		}
		anyBox := func(spread, maxSize float32) geom.Rect {
			size := geom.Vec2{X: float32(r.IntN(4)), Y: float32(r.IntN(4))}.Scale(maxSize / 3)
			return geom.RectAt(r.In(geom.Rect{}.Grow(spread)).Mul(shape), size.Mul(shape))
		}
		var slots []staticSlot
		for i := range 70 {
			slots = append(slots, staticSlot{tree: &f.baked})
			if slots[i].core = anyBox(1+float32(i/50), 0.02); i == 49 {
				f.occupancy.rebuild(slots, f)
			} else {
				f.occupancy.add(&slots[i]) // the later ones lie beyond its edge
			}
		}
		spared := 0
		for i := range 2000 {
			box := anyBox(2, []float32{0.02, 0.02, 0.02, 1}[i%4])
			if f.occupancy.mayOverlap(box) {
				continue
			}
			if spared++; slices.ContainsFunc(slots, func(it staticSlot) bool { return it.core.Overlaps(box) }) {
				t.Fatalf("seed %d: the grid has nothing in %v", seed, box)
			}
		}
		if seed%2 == 0 && spared < 1000 {
			t.Errorf("seed %d: only %d searches were spared", seed, spared)
		}
	}
}

func TestFreeMotionGivesTheBitsOfAFullMove(t *testing.T) {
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

	space, free := SpaceOf(w), 0
	for i := range 50_000 {
		m := Mover{
			Collider: Collider{Size: r.In(geom.Rect{}.Grow(20)), Radius: r.Range(-9, 9), Offset: r.In(geom.Rect{}.Grow(9))},
			Scale:    []geom.Vec2{unscaled, {X: -2, Y: 0.3}}[i%2],
			Body:     ecs.WithDefaults(Body{Drop: true, WallLeft: true, Grounded: true, Impact: 3}),
			Position: r.In(area).Scale([]float32{1, 1, 1, 1e-9, 1e6}[i%5]),
			Velocity: r.In(area).Scale([]float32{0, 1, 30}[i%3]),
		}
		body := m.Body
		to, ok := space.moveFreely(&body, &m.Collider, m.Position, m.Scale, m.Velocity, geom.Vec2{}, 1.0/60)
		if !ok {
			continue
		}
		want := m
		want.Body, want.Position = body, to
		free++
		if space.Advance(&m, 1.0/60); m != want {
			t.Fatalf("a full move gives %+v, and free motion %+v", m, want)
		}
	}
	if free < 20_000 {
		t.Errorf("only %d moved freely", free)
	}
}

type follower struct {
	At       motion.Position
	Velocity motion.Velocity
	Shape    Collider
	Crowd    Crowd
}

// separationsOf returns the separation of each follower, by one kernel or the other.
func separationsOf(followers []follower, useAVX2 bool) []geom.Vec2 {
	w, ids := ecs.NewWorld(), make([]ecs.Entity, len(followers))
	ecs.BundleOf[follower](w).SpawnEach(followers, ids)
	cs := crowdSolver{query: ecs.QueryOf[crowdChunk](w), useAVX2: useAVX2}
	cs.jobs.init(&workers{}, cs.solve)
	cs.gather(1.0 / 60)
	cs.jobs.run()
	var separations []geom.Vec2
	for _, e := range ids {
		separations = append(separations, cs.separationOf(e))
	}
	return separations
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
		plain, wide := separationsOf(followers, false), separationsOf(followers, true)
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
	for i, got := range separationsOf(followers, cpu.AVX2()) {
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
		if want := sum.separation(step); got.Sub(want).Len() > 1e-3 {
			t.Fatalf("member %d is moved by %v, and pair by pair by %v", i, got, want)
		}
	}
}
