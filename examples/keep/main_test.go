package main

import (
	"slices"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
)

func newGame(t *testing.T) *app.App {
	a, err := shoal.New(game(), app.Config{Seed: 1})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	simtest.Must(t, a.Use(input.Play("start", []byte("5 ui_accept 1\n6 ui_accept 0"))))
	simtest.Must(t, a.Start())
	return a
}

// play runs until the game is decided, and returns the scenes that it went through.
func play(t *testing.T, a *app.App, each func()) (scenes []string) {
	state := ecs.ReadResource[scene.State](a.World())
	for tick := 0; tick < 6000 && !state.Active("menu.won") && !state.Active("menu.lost"); tick++ {
		simtest.Must(t, a.Play())
		scenes = append(scenes, state.Current())
		each()
	}
	return slices.Compact(scenes)
}

type placed struct{ At *motion.Position }

// bot decides from the world alone, so it plays alike after a load.
type bot struct{ w *ecs.World }

func (b bot) only(filters ...ecs.Filter) (geom.Vec2, bool) {
	for n := range ecs.NodesOf[placed](b.w, filters...).All() {
		return geom.Vec2(*n.At), true
	}
	return geom.Vec2{}, false
}

func playBot(s *app.Setup) func() {
	b, actions := bot{s.World()}, ecs.ResourceOf[input.Map](s)
	var move, aim, jump geom.Vec2
	index := func(name string) int { return slices.Index(actions.TickActions(), name) }
	actions.Supply(func(_ uint64, in *input.Tick) {
		p := &in.Players[0]
		p.Actions[index("move")], p.Actions[index("jump")], p.Actions[index("fire")].X, p.Pointer = move, jump, 1, aim
	})
	return func() {
		move, aim, jump = geom.Vec2{}, geom.Vec2{}, geom.Vec2{}
		if at, ok := b.only(ecs.With[gameplay.TopDown]()); ok {
			move, aim = b.fight(at)
		} else if at, ok := b.only(ecs.With[gameplay.Platformer]()); ok {
			move.X, jump.X = b.climb(at)
		}
	}
}

func withBot(t *testing.T) *app.App {
	a := newGame(t)
	a.Add(app.Poll, "bot", playBot)
	return a
}

// fight walks until the nearest guard is in plain sight, and aims at it.
func (b bot) fight(at geom.Vec2) (move, aim geom.Vec2) {
	aim.X = 1e4
	for n := range ecs.NodesOf[placed](b.w, ecs.With[behavior.Agent]()).All() {
		if guard := geom.Vec2(*n.At); guard.Sub(at).Len() < aim.Sub(at).Len() {
			aim = guard
		}
	}
	level, ok := ecs.NodesOf[struct{ Grid *nav.Grid }](b.w).Single()
	if !ok || level.Grid.Clear(at, aim, 3) && aim.Sub(at).Len() < 150 {
		return geom.Vec2{}, aim
	}
	route, _ := new(nav.Finder).AppendRoute(nil, level.Grid, at, aim, 4)
	return route[0].Sub(at).Unit(), aim
}

// climb goes to a take-off point for the height that it stands at, and jumps on.
func (b bot) climb(at geom.Vec2) (move, jump float32) {
	n, _ := ecs.NodesOf[struct {
		Body     *collision.Body
		Velocity *motion.Velocity
	}](b.w, ecs.With[gameplay.Platformer]()).Single()
	lift, _ := b.only(ecs.With[gameplay.Patrol]())
	if !n.Body.Grounded {
		if n.Velocity.Y < 0 {
			jump = 1
		}
		if at.X > 280 && n.Velocity.X > 1 {
			return 1, jump
		}
		return n.Velocity.X / 130, jump
	}
	var from float32
	run, ready := float32(1), true
	switch feet := at.Y + 7; {
	case ecs.ReaderOf[gameplay.Patrol](b.w).Has(n.Body.Floor):
		from, ready = lift.X+5, lift.X > 305
	case feet > 200:
		from, run = 80+40*geom.Clamp((256-feet)/48, 0, 1), 0
	case feet > 150:
		from, run, ready = 165, 0.35, lift.X < 202
	case feet > 100:
		from, run = 360, 0
	case feet > 80:
		from = 355
	default:
		return 1, 0
	}
	if geom.Abs(from-at.X) > 8 || !ready {
		return geom.Clamp((from-at.X)/16, -1, 1), 0
	}
	if run == 1 || geom.Abs(n.Velocity.X-130*run) < 1 {
		jump = 1
	}
	return run, jump
}

func TestTheGameCanBeWonAndGoesOnAlikeFromEachSave(t *testing.T) {
	a, other := withBot(t), withBot(t)
	tick := 0
	scenes := play(t, a, func() {
		if tick++; tick%25 == 10 { // each fade is longer than this
			data, err := ecs.ResourceOf[save.Saves](a.World()).Encode()
			simtest.Must(t, err)
			other = withBot(t)
			simtest.Must(t, ecs.ResourceOf[save.Saves](other.World()).Decode(data))
		} else if simtest.Must(t, other.Play()); other.World().Hash() != a.World().Hash() {
			t.Fatalf("the loaded game differs on tick %d", tick)
		}
	})
	if want := []string{"menu.title", "level.yard", "level.tower", "menu.won"}; !slices.Equal(scenes, want) {
		t.Errorf("in %d ticks it went through %v, want %v", tick, scenes, want)
	}
}

func TestStandingIdleLoses(t *testing.T) {
	if scenes := play(t, newGame(t), func() {}); !slices.Equal(scenes, []string{"menu.title", "level.yard", "menu.lost"}) {
		t.Error(scenes)
	}
}

func TestASaveMadeInThePauseMenuResumes(t *testing.T) {
	a, other := newGame(t), newGame(t)
	simtest.Must(t, a.Step(1))
	for _, request := range []scene.Request{{Op: scene.Switch, Scene: "level.yard"}, {Op: scene.Push, Scene: "menu.pause"}} {
		simtest.Must(t, scene.DirectorOf(a.World()).Request(request))
		simtest.Must(t, a.Step(100))
	}
	data, err := ecs.ResourceOf[save.Saves](a.World()).Encode()
	simtest.Must(t, err)
	simtest.Must(t, ecs.ResourceOf[save.Saves](other.World()).Decode(data))
	for _, game := range []*app.App{a, other} {
		simtest.Must(t, scene.DirectorOf(game.World()).Pop())
		simtest.Must(t, game.Step(200))
	}
	if a.World().Hash() != other.World().Hash() || !ecs.ReadResource[scene.State](other.World()).Active("level.yard") {
		t.Error("the loaded game went another way")
	}
}
