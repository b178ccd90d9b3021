package scene_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
)

// wholeFade is more ticks than a default fade takes, out and in.
const wholeFade = 40

type Mark struct{ Name string }

type thing struct {
	Mark Mark
	At   motion.Position
	Vel  motion.Velocity
}

func spawn(w *ecs.World, name string) ecs.Entity {
	return ecs.BundleOf[thing](w).Spawn(thing{Mark: Mark{name}, Vel: motion.Velocity{X: 60}})
}

// simple defines scenes that each spawn one moving thing, marked with their tag.
func simple(tags ...string) app.Plugin {
	return func(a *app.App) error {
		err := motion.Plugin(a)
		for _, tag := range tags {
			err = errors.Join(err, a.Use(scene.Define(tag, scene.Scene{Enter: func(w *ecs.World) error {
				spawn(w, tag)
				return nil
			}})))
		}
		return err
	}
}

// rig is an app under test.
type rig struct {
	*app.App
	scene.Director
	t     *testing.T
	state *scene.State
}

func newRig(t *testing.T, plugins ...app.Plugin) *rig {
	t.Helper()
	a := simtest.New(t, app.Config{Workers: 1}, plugins...)
	r := &rig{a, scene.DirectorOf(a.World()), t, ecs.ReadResource[scene.State](a.World())}
	r.run(1)
	return r
}

// run checks the errors of some requests, and runs ticks.
func (r *rig) run(ticks int, errs ...error) {
	r.t.Helper()
	simtest.Must(r.t, errors.Join(append(errs, r.Step(ticks))...))
}

// places returns the x of each thing, by its mark.
func (r *rig) places() map[string]float32 {
	all := map[string]float32{}
	for n := range ecs.NodesOf[struct {
		Mark *Mark
		At   *motion.Position
	}](r.World()).All() {
		all[n.Mark.Name] = n.At.X
	}
	return all
}

func (r *rig) expect(marks ...string) {
	r.t.Helper()
	places := r.places()
	if r.World().Len() != len(marks) || slices.ContainsFunc(marks, func(m string) bool { _, ok := places[m]; return !ok }) {
		r.t.Fatalf("the %d things are %v, want %v", r.World().Len(), places, marks)
	}
}

// onEach is a tick system that calls do with a director.
func onEach(name string, do func(s *app.Setup, d scene.Director) func() error, options ...app.Option) app.Plugin {
	return func(a *app.App) error {
		a.Add(app.Tick, name, func(s *app.Setup) func() {
			run := do(s, scene.DirectorOf(s))
			return func() { s.Fail(run()) }
		}, options...)
		return nil
	}
}

// onEscape makes a scene send a request when Escape is pressed.
func onEscape(in string, r scene.Request) app.Plugin {
	return onEach(in+".escape", func(s *app.Setup, d scene.Director) func() error {
		escape := input.ActionOf(s, "escape")
		return func() error {
			if !escape.Pressed() {
				return nil
			}
			return d.Request(r)
		}
	}, scene.While(in))
}

// history notes the scenes that are entered and left.
func history(log *[]string) app.Plugin {
	return onEach("history", func(s *app.Setup, _ scene.Director) func() error {
		entered, left := ecs.ReceiverOf[scene.Entered](s), ecs.ReceiverOf[scene.Left](s)
		return func() error {
			for _, e := range left.Read() {
				*log = append(*log, "-"+e.Scene)
			}
			for _, e := range entered.Read() {
				*log = append(*log, "+"+e.Scene)
			}
			return nil
		}
	})
}

func TestLeavingASceneFreesItsEntitiesButNotThoseThatPersist(t *testing.T) {
	r := newRig(t, simple("a", "b"), func(a *app.App) error { spawn(a.World(), "global"); return nil }, scene.Start("a"))
	w := r.World()
	tree, level, hero, sword := ecs.TreeOf(w), spawn(w, "late"), spawn(w, "hero"), spawn(w, "sword")
	tree.Attach(hero, level)
	tree.Attach(sword, hero)
	ecs.StoreOf[scene.Persistent](w).Set(hero, scene.Persistent{})
	r.run(wholeFade, r.Switch("b"))
	r.expect("global", "b", "hero", "sword")
	ecs.StoreOf[scene.Persistent](w).Remove(hero)
	r.run(wholeFade, r.Switch("a"))
	r.expect("global", "a")
}

func TestScenesSideBySideComeAndGoAlone(t *testing.T) {
	r := newRig(t, simple("hud", "chat"), scene.Define("level", scene.Scene{With: []string{"hud", "level"}}), scene.Start("level"))
	r.run(1, r.Director.Add("chat"), r.Director.Add("hud"))
	r.expect("hud", "chat")
	w := r.World()
	spawn(w, "bullet")
	line, word := spawn(w, "line"), spawn(w, "word")
	ecs.StoreOf[scene.Member](w).Set(line, scene.Member{Scene: "chat"})
	ecs.TreeOf(w).Attach(word, line)
	r.run(1, r.Director.Remove("chat"))
	r.expect("hud", "bullet")
	r.run(1, r.Director.Remove("level"))
	if r.expect("hud"); r.state.Current() != "hud" {
		t.Errorf("the current scene is %q", r.state.Current())
	}
}

func TestAnAddOnEveryTickDoesNotOutliveItsScene(t *testing.T) {
	r := newRig(t, simple("level", "hud", "title"), scene.Start("level"),
		onEach("nag", func(_ *app.Setup, d scene.Director) func() error { return func() error { return d.Add("hud") } }, scene.While("level")))
	simtest.Steady(t, r.App, 5)
	r.run(wholeFade, r.Switch("title"), r.Director.Add("hud"))
	r.expect("title", "hud")
	r.run(wholeFade, r.Switch("level"))
	r.run(wholeFade, r.Switch("title"))
	r.expect("title")
}

func TestAStackedSceneFreezesThoseBelowAndMovesItself(t *testing.T) {
	runs := map[string]int{}
	count := func(name string, option app.Option) app.Plugin {
		return onEach(name, func(*app.Setup, scene.Director) func() error {
			return func() error { runs[name]++; return nil }
		}, option)
	}
	r := newRig(t, simple("level.one", "pause", "options"), scene.Start("level.one"),
		count("rules", scene.While("level")), count("hud", scene.WhileOpen("level")))
	statue := spawn(r.World(), "statue")
	ecs.StoreOf[ecs.Frozen](r.World()).Set(statue, ecs.Frozen{})
	r.run(10, r.Push("pause"))
	r.run(10, r.Push("options"))
	r.run(5, r.Push("pause"), r.Pop()) // the first is ignored
	if got := fmt.Sprint(r.places(), runs); got != "map[level.one:1 pause:15 statue:0] map[hud:26 rules:1]" {
		t.Errorf("under the menu: %s", got)
	}
	r.run(3, r.Pop())
	r.run(3, r.Pop()) // there is nothing below
	if got := fmt.Sprint(r.places(), runs); got != "map[level.one:7 statue:0] map[hud:32 rules:7]" {
		t.Errorf("after the menu: %s", got)
	}
}

func TestAPauseKeepsTheOrderOfEntities(t *testing.T) {
	r := newRig(t, simple("level", "pause"), scene.Start("level"))
	var things []ecs.Entity
	for range 20 {
		things = append(things, spawn(r.World(), ""))
	}
	r.World().Despawn(things[3])
	order := func() (all []ecs.Entity) {
		for n := range ecs.NodesOf[struct{ Entity ecs.Entity }](r.World()).All() {
			all = append(all, n.Entity)
		}
		return all
	}
	before := order()
	r.run(1, r.Push("pause"))
	if r.run(1, r.Pop()); !slices.Equal(order(), before) {
		t.Errorf("%v became %v", before, order())
	}
}

func TestSwitchingFromAMenuThawsWhatPersists(t *testing.T) {
	r := newRig(t, simple("level", "pause", "title"), scene.Start("level"))
	ecs.StoreOf[scene.Persistent](r.World()).Set(spawn(r.World(), "hero"), scene.Persistent{})
	r.run(5, r.Push("pause"))
	r.run(4, r.Request(scene.Request{Op: scene.Switch, Scene: "title", Fade: scene.Cut}))
	if got := fmt.Sprint(r.places()); got != "map[hero:4 title:4]" {
		t.Error(got)
	}
}

func TestTwoScenesThatBothSwitchOnEscapeSwitchOnceAPress(t *testing.T) {
	for name, requests := range map[string][2]scene.Request{
		"fade":  {{Op: scene.Switch, Scene: "b"}, {Op: scene.Switch, Scene: "a"}},
		"cut":   {{Op: scene.Switch, Scene: "b", Fade: scene.Cut}, {Op: scene.Switch, Scene: "a", Fade: scene.Cut}},
		"stack": {{Op: scene.Push, Scene: "b"}, {Op: scene.Pop}},
	} {
		r := newRig(t, simple("a", "b"), scene.Start("a"), input.Button("escape", "Escape"), onEscape("a", requests[0]), onEscape("b", requests[1]))
		keys := ecs.ResourceOf[input.Devices](r.World())
		for _, want := range []string{"b", "a", "b"} {
			var seen []string
			keys.SetButton(input.KeyEscape, true)
			for frame := range 4 * wholeFade {
				keys.SetButton(input.KeyEscape, frame < 3*wholeFade) // held until long after the fade
				simtest.Must(t, r.Frame(time.Second/60))
				seen = append(seen, r.state.Current())
			}
			if seen = slices.Compact(seen); len(seen) != 2 || seen[1] != want {
				t.Fatalf("%s: one press went through %v, want %q", name, seen, want)
			}
		}
	}
}

func TestASwitchAskedForOnEveryTickIsIgnoredDuringTheFade(t *testing.T) {
	var log []string
	r := newRig(t, simple("a", "b", "c"), scene.Start("a"), history(&log),
		onEach("nag", func(_ *app.Setup, d scene.Director) func() error {
			return func() error { return errors.Join(d.Switch("b"), d.Switch("c")) }
		}, scene.While("a")))
	var darkness []float32
	for range 2 * wholeFade {
		r.run(1)
		darkness = append(darkness, r.state.Darkness())
	}
	if got := fmt.Sprint(log); got != "[+a -a +b]" {
		t.Error(got)
	}
	if darkness[8] != 0.5 || darkness[17] != 1 || darkness[18] != 1 || darkness[27] != 0.5 || darkness[36] != 0 || r.state.Changing() {
		t.Errorf("the fade went %v", darkness)
	}
}

func TestAFadeBlocksActionsAndCommands(t *testing.T) {
	type Buy struct{}
	moved, bought := 0, 0
	r := newRig(t, simple("a"), scene.Start("a"), input.Play("keys", []byte("0 move 1 0")),
		onEach("listen", func(s *app.Setup, _ scene.Director) func() error {
			move, buys := input.ActionOf(s, "move"), input.CommandsOf[Buy](s)
			return func() error {
				moved += int(move.Value())
				for range buys.All() {
					bought++
				}
				return nil
			}
		}))
	simtest.Must(t, r.Switch("a"))
	for moved = 0; r.state.Changing(); {
		r.run(1, input.SenderOf[Buy](r.World()).Send(Buy{}))
	}
	if moved+bought > 0 {
		t.Errorf("the fade let through %d moves and %d commands", moved, bought)
	}
	if r.run(1, input.SenderOf[Buy](r.World()).Send(Buy{})); moved != 1 || bought != 1 {
		t.Errorf("afterwards came %d moves and %d commands", moved, bought)
	}
}

func TestAMenuChangesScenesByCommand(t *testing.T) {
	r := newRig(t, simple("a", "b"), scene.Start("a"))
	menu := input.SenderOf[scene.Request](r.World())
	r.run(wholeFade, menu.Send(scene.Request{Op: "switch", Scene: "b"}))
	r.expect("b")
	simtest.Must(t, menu.Send(scene.Request{Op: "swich"}))
	fails(t, r.Step(1), `"swich" is no way to change scenes (did you mean "switch"?)`)
}

func TestASceneNeverReadsTheEventsOfAnEarlierOne(t *testing.T) {
	type Hit struct{ In string }
	var read []string
	r := newRig(t, simple("a", "b", "pause"), scene.Start("a"), func(a *app.App) error {
		a.Add(app.Physics, "hit", func(s *app.Setup) func() {
			hits, state := ecs.SenderOf[Hit](s), ecs.ReadResource[scene.State](s)
			return func() { hits.Send(Hit{state.Current()}) }
		}, scene.While("a", "b"))
		return nil
	}, onEach("read", func(s *app.Setup, _ scene.Director) func() error {
		hits := ecs.ReceiverOf[Hit](s)
		return func() error {
			for _, h := range hits.Read() {
				read = append(read, h.In)
			}
			return nil
		}
	}, scene.While("b")))
	cut := scene.Request{Op: scene.Switch, Scene: "b", Fade: scene.Cut}
	r.run(5)
	r.run(2, r.Request(cut))
	r.run(5, r.Push("pause"))
	r.run(1, r.Pop()) // it reads the hit from just before the pause
	r.run(1, r.Request(cut))
	if got := fmt.Sprint(read); got != "[b b]" {
		t.Error(got)
	}
}

func TestEnterMayAskForTheNextChange(t *testing.T) {
	var log []string
	then := func(r scene.Request) scene.Scene {
		return scene.Scene{Enter: func(w *ecs.World) error { return scene.DirectorOf(w).Request(r) }}
	}
	r := newRig(t, simple("briefing"), history(&log),
		scene.Define("boot", then(scene.Request{Op: scene.Switch, Scene: "logo"})),
		scene.Define("logo", then(scene.Request{Op: scene.Switch, Scene: "level"})),
		scene.Define("level", then(scene.Request{Op: scene.Push, Scene: "briefing"})), scene.Start("boot"))
	if r.run(wholeFade); fmt.Sprint(log) != "[+boot -boot +logo -logo +level +briefing]" || r.state.Changing() {
		t.Error(log)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %s", err, want)
	}
}

func TestAnUnknownTagListsTheKnownOnes(t *testing.T) {
	r := newRig(t, simple("menu", "level.forest", "level.cave"))
	fails(t, r.Switch("level.forst"), `no scene is tagged "level.forst" (did you mean "level.forest"?); the scenes are level.cave, level.forest, menu`)
	fails(t, r.Push("credits"), `no scene is tagged "credits"; the scenes are level.cave`)
	fails(t, r.Use(scene.Define("shop", scene.Scene{With: []string{"hud"}}), scene.Start("shop")), `scene "shop" opens with another: no scene is tagged "hud"`)
	fails(t, r.Use(scene.Define("level.", scene.Scene{})), "cannot be the tag")
	r.App.Add(app.Tick, "rules", func(*app.Setup) func() { return func() {} }, scene.While("lev"))
	fails(t, r.Step(1), `system "rules": no scene is tagged "lev"`)
}

func TestASceneThatFailsToEnterLeavesNothingAndIsTriedAgain(t *testing.T) {
	tries := 0
	r := newRig(t, simple("a"), scene.Start("a"), scene.Define("b", scene.Scene{Enter: func(w *ecs.World) error {
		spawn(w, "b")
		switch tries++; tries {
		case 1:
			return errors.New("no map")
		case 2:
			panic("a bug")
		}
		return nil
	}, Exit: func(*ecs.World) error { return errors.New("disk full") }}))
	simtest.Must(t, r.Push("b"))
	fails(t, r.Step(1), `entering scene "b": no map`)
	fails(t, r.Step(1), "a bug")
	r.expect("a")
	r.run(1)
	r.expect("a", "b")
	simtest.Must(t, r.Pop())
	fails(t, r.Step(1), `leaving scene "b": disk full`)
	if r.run(1); fmt.Sprint(r.places()) != "map[a:2]" {
		t.Error(r.places())
	}
}

func TestScenesRepeatAfterARestoreAndOnAnyWorkers(t *testing.T) {
	tags, ops := []string{"a", "b", "c", "d"}, []scene.Op{scene.Switch, scene.Push, scene.Push, scene.Pop, scene.Add, scene.Remove}
	var keys strings.Builder
	for i := range 60 {
		fmt.Fprintln(&keys, i*23, "escape", i%2)
	}
	simtest.Repeats(t, 1200, simple(tags...), scene.Start("a"), input.Button("escape", "Escape"), input.Play("keys", []byte(keys.String())),
		onEscape("a", scene.Request{Op: scene.Push, Scene: "b"}),
		onEach("whim", func(s *app.Setup, d scene.Director) func() error {
			chance, things := ecs.RandOf(s), ecs.BundleOf[thing](s)
			return func() error {
				if things.Spawn(thing{Vel: motion.Velocity{Y: chance.Float32()}}); chance.IntN(8) > 0 {
					return nil
				}
				return d.Request(scene.Request{Op: ops[chance.IntN(len(ops))], Scene: tags[chance.IntN(len(tags))], Fade: chance.Range(-0.2, 0.3)})
			}
		}))
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	r := newRig(t, simple("a", "b", "c"), scene.Start("a"), input.Button("escape", "Escape"),
		onEscape("a", scene.Request{}), onEscape("c", scene.Request{}),
		onEach("nag", func(_ *app.Setup, d scene.Director) func() error { return func() error { return d.Push("b") } }))
	simtest.Steady(t, r.App, 5)
}

func TestSaveOutcomeArrivesDuringAFade(t *testing.T) {
	r := newRig(t, simple("a", "b"), save.Plugin, scene.Start("a"))
	saves := ecs.ResourceOf[save.Saves](r.World())
	saves.Storage = save.Folder(t.TempDir())
	var outcomes []save.Outcome
	r.App.Add(app.Tick, "listen", func(s *app.Setup) func() {
		commands := input.CommandsOf[save.Outcome](s)
		return func() {
			for _, o := range commands.All() {
				outcomes = append(outcomes, o)
			}
		}
	})
	r.run(2, r.Switch("b"))
	saves.SaveLater("auto")
	if r.run(3); r.state.Darkness() == 0 || !slices.Equal(outcomes, []save.Outcome{{Slot: "auto"}}) {
		t.Errorf("at a darkness of %v the outcomes are %v", r.state.Darkness(), outcomes)
	}
}
