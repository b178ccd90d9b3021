package physics

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics/internal/solver"
)

// tally sums up the events and queries of a game, so that they are in its hash.
type tally struct{ Began, Ended, Sum uint64 }

// yard is a game of all that physics has, which is meddled with at random in every way.
func yard(t *testing.T, seed uint64) app.Plugin {
	return func(a *app.App) error {
		l := lab{t, a, a.World()}
		if err := a.Use(Plugin); err != nil {
			return err
		}
		l.static(xy(0, 80), collision.Box(8000, 32))
		ground := l.terrain(tiles(40)...)
		l.static(xy(-320, 16), collision.Box(640, 32))
		l.static(xy(100, -60), collision.Collider{Size: xy(100, 8), OneWay: true})
		l.static(xy(-50, -30), collision.Collider{Radius: 30, Sensor: true})
		l.scatter(seed, 6, 0.3)
		for i := range 24 {
			l.crate(float32(300+i%4*80), float32(-16-i/4*32))
		}
		plate := l.body(xy(-2000, 56), collision.Box(900, 16), RigidBody{}) // more contacts than colours
		for i := range 40 {
			l.body(l.at(plate).Add(xy(float32(i*20-400), -16)), collision.Box(16, 16), RigidBody{Asleep: i%2 == 0})
		}
		l.throw(l.walker(-400, -20), 60, 0)
		l.throw(set(l, l.static(xy(-300, -8), collision.Box(60, 16)), collision.Solid{}), 10, 0)
		ecs.Register[Surface](l.w)
		a.Add(app.Tick, "meddle", func(s *app.Setup) func() { return meddler(l, s, ground) })
		a.Add(app.PostTick, "count", counter)
		return nil
	}
}

func meddler(l lab, s *app.Setup, ground ecs.Entity) func() {
	s.World()
	dice := ecs.RandOf(s)
	bodies := BodiesOf(l.w)
	nodes := ecs.NodesOf[struct{ Entity ecs.Entity }](l.w, ecs.With[RigidBody]())
	return func() {
		r := rand.New(rand.NewPCG(dice.Uint64(), 0))
		var all []ecs.Entity
		for n := range nodes.All() {
			all = append(all, n.Entity)
		}
		e, other := all[r.IntN(len(all))], all[r.IntN(len(all))]
		switch r.IntN(70) {
		case 0:
			l.w.Despawn(e)
		case 1:
			l.throw(l.body(xy(-600, -100), collision.Circle(5), RigidBody{Bullet: true}), 3000, 100)
		case 2:
			get[motion.Position](l, e).Y -= 40
		case 3:
			set(l, e, motion.Scale{X: -1, Y: 0.8})
		case 4:
			bodies.Explode(l.at(e), 60, 80, collision.Filter{})
		case 5:
			set(l, ground, terrainOf(tiles(40)[2*r.IntN(6):]))
		case 6, 7:
			if frozen := ecs.StoreOf[ecs.Frozen](l.w); frozen.Has(e) {
				frozen.Remove(e)
			} else {
				frozen.Set(e, ecs.Frozen{})
			}
		case 8:
			get[RigidBody](l, e).Kinematic = !l.rigid(e).Kinematic
		case 9:
			set(l, ground, Surface{Belt: float32(r.IntN(2) * 5)})
		case 10:
			ecs.PrefabsOf(l.w).Clone(e)
		case 11:
			spawn(l, Drag{A: e, To: l.at(e).Add(xy(0, -50)), Strength: 3000})
		case 16:
			post := l.static(l.at(e).Add(xy(0, -70)), collision.Box(4, 4))
			ecs.TreeOf(l.w).Attach(post, other) // and so is despawned now and then
			spawn(l, Distance{A: e, B: post, Rope: true})
		case 12, 13, 14, 15:
			if e != other {
				joinAtRandom(l, r, e, other)
			}
		}
	}
}

func joinAtRandom(l lab, r *rand.Rand, a, b ecs.Entity) {
	switch r.IntN(5) {
	case 0:
		spawn(l, Hinge{A: a, B: b, At: l.at(a), Lower: -1, Upper: 1, Strength: 2000})
	case 1:
		spawn(l, Slider{A: a, B: b, Speed: 5, Force: 100})
	case 2:
		spawn(l, Distance{A: a, B: b, Spring: 2, Damping: 0.5})
	case 3:
		set(l, a, Weld{A: a, B: b, Strength: 5000})
	case 4:
		spawn(l, Wheel{A: a, B: b, Collide: true})
	}
}

func counter(s *app.Setup) func() {
	began, ended := ecs.ReceiverOf[collision.Began](s), ecs.ReceiverOf[collision.Ended](s)
	space := collision.SpaceOf(s)
	t := ecs.ResourceOf[tally](s)
	return func() {
		for _, c := range began.Read() {
			t.Began++
			t.Sum = mix(mix(t.Sum+c.A.Bits(), c.Impulse), c.Point.X)
		}
		for _, c := range ended.Read() {
			t.Ended++
			t.Sum = mix(t.Sum+c.A.Bits(), float32(c.B.Index()))
		}
		hit, _ := space.Raycast(geom.Ray{Origin: xy(-200, -20), Dir: xy(1, 0)}, 900, collision.Filter{})
		t.Sum = mix(t.Sum, hit.Dist)
	}
}

func TestARestoreInMidCollapseGoesOnToTheSameHash(t *testing.T) {
	for seed := range uint64(2) {
		simtest.Repeats(t, 500, yard(t, seed))
	}
}

// The one app is put back to its own state before every tick, and now and then runs ahead
// and is rolled back. The other's caches live on.
func TestNoCacheChangesAResult(t *testing.T) {
	for seed := range uint64(3) {
		config := app.Config{Seed: seed, Workers: 1}
		plain, rolled := simtest.New(t, config, yard(t, seed)), simtest.New(t, config, yard(t, seed))
		var taken ecs.Snapshot
		for i := range 700 {
			rolled.World().Snapshot(&taken)
			if i%23 == 0 {
				simtest.Must(t, rolled.Step(1+i%9))
			}
			rolled.World().Restore(&taken)
			if i%3 == 0 {
				collision.SpaceOf(rolled.World()).Refresh()
			}
			simtest.Must(t, plain.Step(1))
			simtest.Must(t, rolled.Step(1))
			if plain.World().Hash() != rolled.World().Hash() {
				t.Fatalf("seed %d: the hash differs after tick %d", seed, i)
			}
		}
		count := ecs.ReadResource[tally](plain.World())
		contacts := ecs.ReadResource[collision.Contacts](plain.World())
		open := len(contacts.All) + len(contacts.AppendRigid(nil, func(a, b ecs.Entity) bool { return true }))
		if pending := len(contacts.All); count.Began < 300 || geom.Abs(float64(count.Began-count.Ended)-float64(open)) > float64(pending) {
			t.Errorf("seed %d: %d contacts began and %d ended, but %d are open", seed, count.Began, count.Ended, open)
		}
	}
}

func TestADecodedStateIsTheSameAndADamagedOneIsRefusedOrHarmless(t *testing.T) {
	a := simtest.New(t, app.Config{Seed: 1, Workers: 1}, yard(t, 1))
	simtest.Must(t, a.Step(200))
	sub := ecs.ResourceOf[subsystem](a.World())
	data := sub.Encode()
	var state solver.State
	simtest.Must(t, sub.Decode(&state, data))
	if state.Hash() != sub.Hash() || state.Hash() == 0 {
		t.Fatal("the decoded state has another hash")
	}
	if sub.Decode(new(solver.State), data[:len(data)-1]) == nil {
		t.Error("a short state is taken")
	}

	var taken ecs.Snapshot
	a.World().Snapshot(&taken)
	r := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for range 300 {
		damaged := append([]byte(nil), data...)
		damaged[r.IntN(len(damaged))] = byte(r.Uint32())
		if sub.Decode(&state, damaged) != nil {
			refused++
			continue
		}
		a.World().Restore(&taken)
		sub.Restore(&state)
		_ = a.Step(2) // it may end in an error, but not in a panic
	}
	if refused == 0 {
		t.Error("none was refused")
	}
}

func TestALoadInMidCollapseGoesOnToTheSameHash(t *testing.T) {
	l, loaded := newLab(t), newLab(t)
	l.floor()
	all := l.scatter(1, 6, 0.2)
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 10 {
		joinAtRandom(l, r, all[i], all[i+1])
	}
	l.crate(900, -16)
	l.run(70)
	simtest.Must(t, loaded.w.Import(l.w.Export()))
	for range 200 {
		l.require(l.w.Hash() == loaded.w.Hash(), "the hashes differ")
		l.run(1)
		loaded.run(1)
	}
}

func TestAPausedPileGoesOnAsItWas(t *testing.T) {
	var ends [2]geom.Vec2
	for i, pause := range []int{0, 16} {
		l := newLab(t)
		all := append(l.scatter(1, 4, 0), l.floor())
		all = append(all, spawn(l, Hinge{A: all[0], B: all[1], At: l.at(all[0])}))
		l.run(80)
		for _, e := range all {
			set(l, e, ecs.Frozen{})
		}
		l.run(pause)
		for _, e := range all {
			ecs.StoreOf[ecs.Frozen](l.w).Remove(e)
		}
		l.run(80)
		ends[i] = l.at(all[5])
		l.require(ends[i] == ends[0], "it is at %v, and not %v", ends[i], ends[0])
	}
}

// pile is large enough for several workers to share its steps.
func pile(l lab) {
	l.floor()
	for i := range 3600 {
		e := l.body(xy(float32(i%120*21-1200+i/120%2*5), float32(-10-i/120*20)), collision.Box(20, 20), RigidBody{})
		if i%7 == 0 {
			spawn(l, Hinge{A: e, At: l.at(e), Torque: 10})
		}
	}
}

func TestWorkersChangeNoBit(t *testing.T) {
	var want uint64
	for _, workers := range []int{1, 2, 5} {
		a := simtest.New(t, app.Config{Workers: workers}, Plugin)
		pile(lab{t, a, a.World()})
		simtest.Must(t, a.Step(30))
		if workers == 1 {
			want = a.World().Hash()
		} else if a.World().Hash() != want {
			t.Errorf("%d workers give another hash", workers)
		}
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	l := newLab(t, sleepless)
	l.terrain(tiles(40)...)
	drum := l.body(xy(0, -600), collision.Collider{}, RigidBody{Kinematic: true, Spin: 0.5})
	var walls Shape
	for i := range 4 {
		walls.Parts = append(walls.Parts, Part{Size: xy(20, 600), Offset: geom.Heading(float32(i) * 1.5707964).Scale(290), Angle: float32(i) * 1.5707964})
	}
	set(l, drum, walls)
	for _, e := range l.scatter(2, 6, 0.2) {
		get[motion.Position](l, e).Y -= 450
	}
	spawn(l, Hinge{A: l.crate(300, -20), At: xy(290, -60), Speed: 1, Torque: 1e5})
	walker, hat := l.walker(100, -20), l.crate(100, -56)
	l.app.Add(app.Tick, "ask", func(s *app.Setup) func() {
		contacts, bodies := ecs.ReadResource[collision.Contacts](s), BodiesOf(s)
		return func() {
			contacts.Find(walker, drum)
			bodies.Impulse(hat, xy(0, 1))
		}
	})
	simtest.Steady(t, l.app, 900)
}

func TestAGameWithoutBodiesHasTheHashOfOneWithoutPhysics(t *testing.T) {
	var hashes [2]uint64
	for i, plugin := range []app.Plugin{collision.Plugin, Plugin} {
		a := simtest.New(t, app.Config{Workers: 1}, plugin)
		l := lab{t, a, a.World()}
		l.floor()
		l.walker(0, -100)
		l.run(60)
		hashes[i] = a.World().Hash()
		if i == 1 && !worldOf(l.w).solver.Idle() {
			t.Error("the solver has work")
		}
	}
	if hashes[0] != hashes[1] {
		t.Error("the hashes differ")
	}
}

// The hash is the same on every CPU, with or without AVX2: run this test on each. A change that
// moves it changes what recordings hold, and needs a new replay.Simulation.
func TestTheHashIsTheSameEverywhere(t *testing.T) {
	a := simtest.New(t, app.Config{Seed: 3, Workers: 2}, yard(t, 3))
	simtest.Must(t, a.Step(600))
	if got, want := ecs.ResourceOf[subsystem](a.World()).Hash(), uint64(0x52f42d705de8fe5); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestTheGoKernelsGiveTheSameHash(t *testing.T) {
	if !cpu.AVX2() {
		t.Skip("they are the ones in use")
	}
	again := exec.Command(os.Args[0], "-test.run", "HashIsTheSameEverywhere|WorkersChangeNoBit")
	again.Env = append(os.Environ(), "GODEBUG=cpu.avx2=off")
	if out, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
