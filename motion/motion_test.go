package motion

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

func TestTheKernelAndItsTwinGiveTheSameBits(t *testing.T) {
	r := geom.NewRand(1)
	anything := func() float32 {
		if r.IntN(4) == 0 {
			return math.Float32frombits(uint32(r.Uint64()))
		}
		return r.Range(-1000, 1000)
	}
	same := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) || a != a && b != b } //nolint:staticcheck // NaN
	for n := range 200 {
		pos, vel := make([]Position, n+1), make([]Velocity, n+1)
		for i := range pos {
			pos[i], vel[i] = Position{anything(), anything()}, Velocity{anything(), anything()}
		}
		twin := slices.Clone(pos)
		advance(pos[:n], vel, 1.0/60)
		advanceGo(twin[:n], vel, 1.0/60)
		for i := range pos {
			if !same(pos[i].X, twin[i].X) || !same(pos[i].Y, twin[i].Y) {
				t.Fatalf("row %d of %d: %v, but the twin gives %v", i, n, pos[i], twin[i])
			}
		}
	}
}

type body struct {
	Position Position
	Velocity Velocity
	Rotation Rotation
	Scale    Scale
}

func newApp(t *testing.T) (*app.App, func(ticks int)) {
	a := app.New(app.Config{TickRate: 4, Audit: true})
	t.Cleanup(a.Close)
	if err := a.Use(Plugin, Plugin); err != nil {
		t.Fatal(err)
	}
	return a, func(ticks int) {
		if err := a.Step(ticks); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVelocityIsInUnitsASecond(t *testing.T) {
	a, step := newApp(t)
	bodies, positions := ecs.BundleOf[body](a.World()), ecs.ReaderOf[Position](a.World())
	free, held := bodies.Spawn(body{Velocity: Velocity{3, -8}}), bodies.Spawn(body{Velocity: Velocity{3, -8}})
	ecs.StoreOf[Manual](a.World()).Set(held, Manual{})
	if step(4); *positions.Get(free) != (Position{3, -8}) || *positions.Get(held) != (Position{}) {
		t.Errorf("free at %v, manual at %v", positions.Get(free), positions.Get(held))
	}
}

func TestTransformsAndTeleportsPassDown(t *testing.T) {
	a, step := newApp(t)
	w := a.World()
	bodies, locals, tree := ecs.BundleOf[body](w), ecs.StoreOf[Local](w), ecs.TreeOf(w)
	tip, loose := bodies.Spawn(body{}), bodies.Spawn(body{Position: Position{7, 7}})
	arm := ecs.BundleOf[struct{ Local Local }](w).Spawn(struct{ Local Local }{Local{Offset: geom.Vec2{X: 5}, Angle: math.Pi / 2}})
	root := bodies.Spawn(body{Position{99, 0}, Velocity{4, 0}, Rotation{math.Pi / 2}, Scale{2, 2}})
	locals.Set(tip, Local{Offset: geom.Vec2{X: 1}, Scale: geom.Vec2{X: 3, Y: 1}})
	tree.Attach(tip, arm)
	tree.Attach(arm, root)
	tree.Attach(loose, root)
	teleports := ecs.ReceiverOf[Teleported](w)
	ecs.SenderOf[Teleported](w).Send(Teleported{root})
	step(1)

	got, _ := ecs.NodesOf[transformNode](w).Get(tip)
	if geom.Vec2(*got.Position).Sub(geom.Vec2{X: 98, Y: 10}).Len() > 1e-4 || got.Rotation.Angle != math.Pi || *got.Scale != (Scale{6, 2}) {
		t.Errorf("the tip is at %v, %v, %v", got.Position, got.Rotation, got.Scale)
	}
	if at := *ecs.ReaderOf[Position](w).Get(loose); at != (Position{7, 7}) {
		t.Errorf("a child with no Local moved to %v", at)
	}
	if got, want := teleports.Read(), []Teleported{{root}, {arm}, {tip}}; !slices.Equal(got, want) {
		t.Errorf("teleports %v, want %v", got, want)
	}

	var snapshot ecs.Snapshot
	w.Snapshot(&snapshot)
	step(1000)
	want := w.Hash()
	w.Restore(&snapshot)
	if step(1000); w.Hash() != want {
		t.Error("the hash differs after a restore")
	}
}

func spawnChild(w *ecs.World, parent ecs.Entity, local Local) ecs.Entity {
	e := ecs.BundleOf[body](w).Spawn(body{})
	ecs.StoreOf[Local](w).Set(e, local)
	ecs.TreeOf(w).Attach(e, parent)
	return e
}

func TestANewChildIsInPlaceForTheNextPhase(t *testing.T) {
	for _, phase := range []app.Phase{app.Startup, app.Tick, app.Physics, app.PostTick} {
		a, step := newApp(t)
		w := a.World()
		root := ecs.BundleOf[body](w).Spawn(body{Position: Position{500, 300}, Scale: Scale{1, 1}})
		var child ecs.Entity
		check := func() {
			if at := ecs.ReaderOf[Position](w).Get(child); at != nil && *at != (Position{510, 300}) {
				t.Errorf("spawned in %v, it is at %v", phase, *at)
			}
		}
		alone := func(run func()) app.System {
			return func(s *app.Setup) func() { s.World(); return run }
		}
		a.Add(app.Physics, "test.act", alone(check))
		a.Add(phase, "test.spawn", alone(func() { child = spawnChild(w, root, Local{Offset: geom.XY(10, 0)}) }))
		step(0)
		check()
		step(1)
		check()
	}
}

func TestAMirroredFamilyIsTheMirrorImage(t *testing.T) {
	for _, scale := range []Scale{{-1, 1}, {1, -1}, {-1, -1}} {
		a, step := newApp(t)
		w := a.World()
		var places, aims [2]geom.Vec2
		for i, scale := range []Scale{{1, 1}, scale} {
			e := ecs.BundleOf[body](w).Spawn(body{Scale: scale})
			for range 3 {
				e = spawnChild(w, e, Local{Offset: geom.XY(10, 3), Angle: 0.4})
			}
			step(1)
			places[i] = geom.Vec2(*ecs.ReaderOf[Position](w).Get(e))
			aims[i] = geom.Heading(ecs.ReaderOf[Rotation](w).Get(e).Angle + MirrorsOf(w).Of(e).Angle(0.3))
		}
		if places[0].Mul(geom.Vec2(scale)).Dist(places[1]) > 1e-4 || aims[0].Mul(geom.Vec2(scale)).Dist(aims[1]) > 1e-4 {
			t.Errorf("scale %v: the hands are at %v, and aim %v", scale, places, aims)
		}
	}
}
