package app_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/graph"
)

type (
	Heat  struct{ V uint32 }
	Fuel  struct{ V uint32 }
	Lit   struct{}
	Spark struct{ From ecs.Entity }
	Tally struct{ Sum uint64 }
	Ember struct {
		Heat Heat
		Fuel Fuel
	}
	heats struct {
		Entities []ecs.Entity
		Heat     []Heat
	}
)

func newApp(t *testing.T, config app.Config) *app.App {
	a := app.New(config)
	t.Cleanup(a.Close)
	return a
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func plain(run func()) app.System { return func(*app.Setup) func() { return run } }

// diary adds systems that write their names to a resource.
type diary struct {
	*app.App
	t *testing.T
}

type Names struct{ List []string }

func newDiary(t *testing.T) diary { return diary{newApp(t, app.Config{}), t} }

func (d diary) add(phase app.Phase, name string, options ...app.Option) {
	d.Add(phase, name, func(s *app.Setup) func() {
		names := ecs.ResourceOf[Names](s)
		return func() { names.List = append(names.List, name) }
	}, options...)
}

func (d diary) step(want string) {
	d.t.Helper()
	names := ecs.ResourceOf[Names](d.World())
	names.List = nil
	must(d.t, d.Step(1))
	if got := strings.Join(names.List, " "); got != want {
		d.t.Errorf("ran %q, want %q", got, want)
	}
}

func TestOrderIsDeclaredThenByRegistration(t *testing.T) {
	d := newDiary(t)
	d.add(app.PostTick, "last", app.After("a"))
	d.add(app.Tick, "a", app.After("ai"))
	d.add(app.Tick, "b")
	d.add(app.Tick, "think", app.In("ai"))
	d.add(app.Tick, "look", app.In("ai"), app.Before("ai"))
	d.add(app.Tick, "c")
	d.add(app.Startup, "once")
	d.step("once b look think a c last")
	d.step("b look think a c last")
}

func TestSystemsComeAndGoWhileTheGameRuns(t *testing.T) {
	d := newDiary(t)
	d.add(app.Tick, "c", app.After("b"))
	d.add(app.Tick, "b", app.After("a"), app.In("middle"))
	d.add(app.Tick, "a")
	d.step("a b c")
	must(t, d.SetEnabled("middle", false))
	d.step("a c")
	must(t, d.SetEnabled("b", true))
	d.step("a b c")
	must(t, d.Remove("b"))
	d.step("a c")
	if d.Has("b") || !d.Has("a") {
		t.Error("Has is wrong after Remove")
	}
	d.Add(app.PreTick, "director", func(s *app.Setup) func() {
		a := s.App()
		return func() {
			d.add(app.Tick, "b", app.Before("a"))
			d.add(app.Startup, "late")
			s.Fail(a.Remove("director"))
		}
	})
	d.step("late b c a")
	d.step("b c a")
	wantError(t, d.Remove("midle"), `"midle"`)
}

func TestConditionsGateSystemsAndSets(t *testing.T) {
	every := func(n uint64) app.Option {
		return app.If(func(s *app.Setup) func() bool {
			clock := ecs.ReadResource[app.Clock](s)
			return func() bool { return clock.Tick%n == 0 }
		})
	}
	d := newDiary(t)
	d.add(app.Tick, "a", app.In("even"))
	d.add(app.Tick, "b", app.In("even"), every(4))
	d.add(app.Tick, "c")
	d.Configure("even", every(2), app.After("c"))
	for _, want := range []string{"c a b", "c", "c a", "c", "c a b"} {
		d.step(want)
	}
}

func TestACircleOrAMissingNameIsAnErrorThatNamesThem(t *testing.T) {
	d := newDiary(t)
	d.add(app.Tick, "bystander", app.After("c"))
	d.add(app.Tick, "a", app.After("c"))
	d.add(app.Tick, "b", app.After("a"))
	d.add(app.Tick, "c", app.After("b"))
	wantError(t, d.Step(1), "a -> b -> c -> a")
	wantError(t, d.Step(1), "a -> b -> c -> a")

	d = newDiary(t)
	d.add(app.Tick, "steer")
	d.add(app.Tick, "move", app.After("stear"))
	wantError(t, d.Step(1), `"move"`, `"stear"`, `did you mean "steer"`)
	must(t, d.Remove("move"))
	d.step("steer")

	d.add(app.PreTick, "early", app.After("steer"))
	wantError(t, d.Step(1), `"early" of phase PreTick cannot run after "steer" of phase Tick`)
}

// fire is a game that uses every way of changing a world, from systems that
// conflict with no declared order and from parallel chunks.
func fire(t *testing.T, config app.Config) *app.App {
	config.ChunkRows = 16
	a := newApp(t, config)
	ecs.Register[Lit](a.World(), ecs.Sparse)
	ecs.BundleOf[Ember](a.World()).SpawnN(300, Ember{Heat{1}, Fuel{1}})
	slow := func() { // so that the scheduler finds the work worth sharing
		for start := time.Now(); time.Since(start) < 60*time.Microsecond; {
		}
	}
	a.Add(app.Tick, "spread", func(s *app.Setup) func() {
		q, embers, lit, sparks := ecs.QueryOf[heats](s), ecs.BundleOf[Ember](s), ecs.StoreOf[Lit](s), ecs.SenderOf[Spark](s)
		body := func(c heats, task *ecs.Task) {
			for i, e := range c.Entities {
				c.Heat[i].V = c.Heat[i].V*31 + uint32(task.Offset())
				switch roll := task.Rand().IntN(1000); {
				case roll < 2:
					for range 45 { // more than a task is dealt
						sparks.SendIn(task, Spark{embers.SpawnIn(task, Ember{c.Heat[i], Fuel{e.Index()}})})
					}
				case roll < 50:
					lit.SetIn(task, embers.SpawnIn(task, Ember{Heat: c.Heat[i]}), Lit{})
				case roll < 190:
					task.Despawn(e)
				case roll < 250:
					lit.RemoveIn(task, e)
				}
			}
		}
		return func() { q.Parallel(body); slow() }
	})
	for i := range 3 {
		a.Add(app.Tick, fmt.Sprint("stoke", i), func(s *app.Setup) func() {
			nodes, embers, r := ecs.NodesOf[struct{ Fuel *Fuel }](s), ecs.BundleOf[Ember](s), ecs.RandOf(s)
			return func() {
				for n := range nodes.All() {
					n.Fuel.V = n.Fuel.V*3 + uint32(i)
				}
				embers.Spawn(Ember{Fuel: Fuel{uint32(r.Uint64())}})
			}
		})
	}
	a.Add(app.Tick, "tally", func(s *app.Setup) func() {
		tally, sparks := ecs.ResourceOf[Tally](s), ecs.ReceiverOf[Spark](s)
		return func() {
			for _, spark := range sparks.Read() {
				tally.Sum = tally.Sum*7 + spark.From.Bits()
			}
		}
	}, app.Before("spread")) // so that events wait from one tick to the next
	a.Add(app.Tick, "dice", func(s *app.Setup) func() {
		dice, r := ecs.ResourceOf[geom.Vec2](s), ecs.RandOf(s)
		return func() { dice.X += r.Float32(); slow() }
	})
	return a
}

func hashes(t *testing.T, a *app.App, ticks int) (list []uint64) {
	for range ticks {
		must(t, a.Step(1))
		list = append(list, a.World().Hash())
	}
	return list
}

func TestConflictingSystemsGiveTheSameIdsAndHashOnAnyWorkers(t *testing.T) {
	want := hashes(t, fire(t, app.Config{Workers: 1}), 60)
	for _, config := range []app.Config{{Workers: 2}, {Workers: 8}, {Workers: 2, Audit: true}} {
		if got := hashes(t, fire(t, config), 60); !slices.Equal(got, want) {
			t.Errorf("%+v gives other hashes than one worker", config)
		}
	}
	if got := hashes(t, fire(t, app.Config{Workers: 1, Seed: 2}), 60); got[59] == want[59] {
		t.Error("another seed gives the same hash")
	}
}

func TestAfterARestoreTheNextThousandTicksHashTheSame(t *testing.T) {
	a := fire(t, app.Config{Workers: 2})
	must(t, a.Step(10))
	var snapshot ecs.Snapshot
	a.World().Snapshot(&snapshot)
	want := hashes(t, a, 1000)
	fresh := fire(t, app.Config{Workers: 1, Seed: 99})
	must(t, fresh.Start())
	for _, b := range []*app.App{a, fresh} {
		b.World().Restore(&snapshot)
		if !slices.Equal(hashes(t, b, 1000), want) {
			t.Errorf("the hashes differ after a restore (in the same app: %v)", a == b)
		}
	}
}

func TestIndependentSystemsRunTogetherAndConflictingOnesNever(t *testing.T) {
	a := newApp(t, app.Config{Workers: 4})
	var inside [2]atomic.Int32
	var overlapped, clashed atomic.Bool
	for i := range 4 {
		a.Add(app.Tick, fmt.Sprint(i), func(s *app.Setup) func() {
			if i%2 == 0 {
				ecs.StoreOf[Heat](s)
			} else {
				ecs.StoreOf[Fuel](s)
			}
			return func() {
				if inside[i%2].Add(1) > 1 {
					clashed.Store(true)
				}
				time.Sleep(time.Millisecond)
				if inside[1-i%2].Load() > 0 {
					overlapped.Store(true)
				}
				inside[i%2].Add(-1)
			}
		})
	}
	for i := 0; i < 10 || i < 2000 && !overlapped.Load(); i++ {
		must(t, a.Step(1))
	}
	if !overlapped.Load() || clashed.Load() {
		t.Errorf("independent systems overlapped: %v; conflicting ones: %v", overlapped.Load(), clashed.Load())
	}
}

func TestChangesWaitForTheSyncPoint(t *testing.T) {
	a := newApp(t, app.Config{})
	var e ecs.Entity
	var seen []bool
	a.Add(app.Tick, "spawn", func(s *app.Setup) func() {
		embers := ecs.BundleOf[Ember](s)
		return func() { e = embers.Spawn(Ember{}) }
	})
	look := func(s *app.Setup) func() {
		heat := ecs.ReaderOf[Heat](s)
		return func() { seen = append(seen, heat.Get(e) != nil) }
	}
	a.Add(app.Tick, "same phase", look)
	a.Add(app.Tick, "alone", func(s *app.Setup) func() { s.World(); return look(s) })
	a.Add(app.Physics, "next phase", look)
	if must(t, a.Step(1)); !slices.Equal(seen, []bool{false, true, true}) {
		t.Errorf("the spawn was seen: %v", seen)
	}
}

func TestOneSystemDespawnsAndAnotherAddsToTheSameEntity(t *testing.T) {
	for _, order := range []app.Option{app.After("despawn"), app.Before("despawn")} {
		a := newApp(t, app.Config{})
		e := ecs.BundleOf[Ember](a.World()).Spawn(Ember{})
		a.Add(app.Tick, "despawn", func(s *app.Setup) func() { return func() { s.Despawn(e) } })
		a.Add(app.Tick, "add", func(s *app.Setup) func() {
			lit := ecs.StoreOf[Lit](s)
			return func() { lit.Set(e, Lit{}) }
		}, order)
		must(t, a.Step(2))
		if w := a.World(); w.Len() != 0 || ecs.QueryOf[struct{ Lit []Lit }](w).Count() != 0 {
			t.Error("something of the entity is left")
		}
	}
}

func TestAPanicIsReportedWithTheSystemsNameAndTheAppLives(t *testing.T) {
	for _, alone := range []bool{false, true} {
		a := newApp(t, app.Config{Workers: 2})
		embers := ecs.BundleOf[Ember](a.World())
		embers.Spawn(Ember{})
		broken := true
		a.Add(app.Tick, "game.burn", func(s *app.Setup) func() {
			var scope ecs.Scope = s
			if alone {
				scope = s.World()
			}
			q := ecs.QueryOf[heats](scope)
			return func() {
				for c := range q.Chunks() {
					if broken {
						c.Heat[len(c.Heat)].V++
					}
				}
			}
		})
		err := a.Step(1)
		wantError(t, err, `system "game.burn" panicked at schedule_test.go:`, "index out of range")
		if failure, ok := errors.AsType[*app.SystemError](err); !ok || failure.Stack == "" {
			t.Errorf("%#v has no stack", err)
		}
		broken = false
		if must(t, a.Step(1)); !a.World().Alive(embers.Spawn(Ember{})) {
			t.Error("the world is still held by the query that panicked")
		}
	}
}

func TestUndeclaredAccessFailsWithTheMend(t *testing.T) {
	for mend, system := range map[string]func(*app.App, *app.Setup) func(){
		"make the handle from the system's set-up": func(a *app.App, _ *app.Setup) func() {
			embers := ecs.BundleOf[Ember](a.World())
			return func() { embers.Spawn(Ember{}) }
		},
		"ask the set-up for the whole world": func(a *app.App, _ *app.Setup) func() {
			q := ecs.QueryOf[heats](a.World())
			return func() { q.Parallel(func(heats, *ecs.Task) {}) }
		},
		"ask in its set-up, and keep the handle": func(_ *app.App, s *app.Setup) func() {
			return func() { ecs.StoreOf[Heat](s) }
		},
		"take the app from Setup.App": func(a *app.App, _ *app.Setup) func() {
			return func() { _ = a.Remove("culprit") }
		},
		"changed component Heat without asking to write it": func(_ *app.App, s *app.Setup) func() {
			nodes := ecs.NodesOf[struct {
				Heat *Heat `ecs:"read"`
			}](s)
			return func() {
				for n := range nodes.All() {
					n.Heat.V++
				}
			}
		},
		"changed resource Tally without asking to write it": func(_ *app.App, s *app.Setup) func() {
			tally := ecs.ReadResource[Tally](s)
			return func() { tally.Sum++ }
		},
		"returned no function to run": func(*app.App, *app.Setup) func() { return nil },
	} {
		a := newApp(t, app.Config{Audit: true})
		ecs.BundleOf[Ember](a.World()).Spawn(Ember{})
		a.Add(app.Tick, "culprit", func(s *app.Setup) func() { return system(a, s) })
		wantError(t, a.Step(1), `"culprit"`, mend)
	}
}

func TestDrawingCannotAskToWriteTheSimulation(t *testing.T) {
	d := newDiary(t)
	d.add(app.Draw, "paint")
	wantError(t, d.Start(), `"paint"`, "asks to write Names", "ReadResource")
}

func TestDrawingCannotDespawn(t *testing.T) {
	a := newApp(t, app.Config{})
	e := ecs.BundleOf[Ember](a.World()).Spawn(Ember{})
	a.Add(app.Draw, "cull", func(s *app.Setup) func() { return func() { s.Despawn(e) } })
	wantError(t, a.Draw(), `"cull"`, "phase Draw only reads", "phase of the tick")
}

func TestTheScheduleAsDOT(t *testing.T) {
	d := newDiary(t)
	d.add(app.Tick, "a")
	d.add(app.Tick, "b")
	d.add(app.Tick, "c")
	d.Add(app.Tick, "free", plain(func() {}))
	must(t, d.Start())
	var want graph.Graph[string]
	for _, name := range []string{"a", "b", "c", "free"} {
		want.Add(name + "\nTick")
	}
	want.Order("a\nTick", "b\nTick")
	want.Order("b\nTick", "c\nTick")
	if got := d.DOT(); got != want.DOT("systems") {
		t.Errorf("got\n%s", got)
	}
}

func TestEachSystemIsTimed(t *testing.T) {
	a := newApp(t, app.Config{})
	a.Add(app.Tick, "sleeper", plain(func() { time.Sleep(2 * time.Millisecond) }))
	must(t, a.Step(1))
	if got := a.AppendSystems(nil); len(got) != 1 || got[0].Took < 2*time.Millisecond {
		t.Errorf("systems: %+v", got)
	}
}

func TestASteadyFrameDoesNotAllocate(t *testing.T) {
	a := newApp(t, app.Config{Workers: 2, ChunkRows: 16})
	ecs.BundleOf[Ember](a.World()).SpawnN(160, Ember{})
	a.Add(app.Tick, "churn", func(s *app.Setup) func() {
		q, embers, lit, sparks := ecs.QueryOf[heats](s), ecs.BundleOf[Ember](s), ecs.StoreOf[Lit](s), ecs.SenderOf[Spark](s)
		body := func(c heats, task *ecs.Task) {
			task.Despawn(c.Entities[0])
			e := embers.SpawnIn(task, Ember{})
			lit.SetIn(task, e, Lit{})
			lit.RemoveIn(task, e)
			sparks.SendIn(task, Spark{e})
		}
		return func() { q.Parallel(body) }
	})
	a.Add(app.Frame, "watch", func(s *app.Setup) func() {
		sparks, nodes := ecs.ReceiverOf[Spark](s), ecs.NodesOf[struct{ Heat *Heat }](s)
		return func() {
			for n := range nodes.All() {
				n.Heat.V += uint32(len(sparks.Read()))
			}
		}
	})
	frames := func() {
		for range 20 {
			must(t, a.Frame(20*time.Millisecond))
		}
	}
	frames()
	if n := testing.AllocsPerRun(5, frames); n != 0 {
		t.Errorf("%v allocations in 20 frames", n)
	}
}

func TestFrozenEntitiesAreHiddenFromTicksOnly(t *testing.T) {
	a := newApp(t, app.Config{})
	embers := ecs.BundleOf[Ember](a.World())
	embers.SpawnN(2, Ember{})
	ecs.StoreOf[ecs.Frozen](a.World()).Set(embers.Spawn(Ember{}), ecs.Frozen{})
	var counts []int
	count := func(phase app.Phase, filters ...ecs.Filter) {
		a.Add(phase, phase.String(), func(s *app.Setup) func() {
			q := ecs.QueryOf[heats](s, filters...)
			return func() { counts = append(counts, q.Count()) }
		})
	}
	count(app.PreTick)
	count(app.Tick, ecs.With[ecs.Frozen]())
	count(app.Frame)
	if must(t, a.Play()); !slices.Equal(counts, []int{2, 1, 3}) {
		t.Errorf("counts %v", counts)
	}
}

func TestAGatedSystemCanSkipTheEventsThatItMisses(t *testing.T) {
	a := newApp(t, app.Config{})
	sparks, read := ecs.SenderOf[Spark](a.World()), 0
	a.Add(app.Tick, "late", func(s *app.Setup) func() {
		r := ecs.ReceiverOf[Spark](s)
		return func() { read += len(r.Read()) }
	}, app.If(func(s *app.Setup) func() bool {
		clock := ecs.ReadResource[app.Clock](s)
		return func() bool {
			if clock.Tick < 3 {
				s.SkipEvents()
			}
			return clock.Tick >= 3
		}
	}))
	for range 5 {
		sparks.Send(Spark{})
		must(t, a.Step(1))
	}
	if read != 2 {
		t.Errorf("read %d events, want 2", read)
	}
}

func TestASystemCanBeConfiguredByItsOwnName(t *testing.T) {
	a, ran := newApp(t, app.Config{}), ""
	for _, name := range []string{"a", "b", "c"} {
		a.Add(app.Tick, name, func(*app.Setup) func() { return func() { ran += name } })
	}
	a.Configure("a", app.After("c"))
	a.Configure("b", app.If(func(*app.Setup) func() bool { return func() bool { return false } }))
	if must(t, a.Step(1)); ran != "ca" {
		t.Errorf("ran %q, want ca", ran)
	}
}
