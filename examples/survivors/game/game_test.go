package game_test

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/examples/survivors/game"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/ui"
)

// session is a game under test, with a folder of saves.
type session struct {
	*app.App
	t      *testing.T
	run    *game.Run
	scenes *scene.State
}

func play(t *testing.T, options game.Options, config app.Config, saves string) *session {
	t.Helper()
	a, err := shoal.New(game.New(&options), config)
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(saves)
	simtest.Must(t, a.Start())
	return &session{a, t, ecs.ResourceOf[game.Run](a.World()), ecs.ReadResource[scene.State](a.World())}
}

// botPlays returns a new run in which the hero has every weapon, and a small horde is near.
func botPlays(t *testing.T, workers int) *session {
	s := play(t, game.Options{Horde: 1500, Bot: true}, app.Config{Seed: 1, Workers: workers}, t.TempDir())
	s.frames(1)
	s.run.Ranks = game.Ranks{game.Sparks: 3, game.Bell: 9, game.Wisps: 2, game.Crescents: 4, game.Storm: 3, game.Magnet: 9}
	s.gather(0.2)
	return s
}

// gather brings the horde in to a share of its distance.
func (s *session) gather(share float32) {
	for m := range ecs.NodesOf[struct{ At *motion.Position }](s.World(), ecs.With[game.Monster]()).All() {
		*m.At = motion.Position(geom.Vec2(*m.At).Scale(share))
	}
}

func (s *session) frames(n int) {
	s.t.Helper()
	for range n {
		simtest.Must(s.t, s.Play())
	}
}

// reach plays until a scene is on top, and has faded in.
func (s *session) reach(tag string) {
	s.t.Helper()
	for i := 0; !s.scenes.Active(tag) || s.scenes.Changing(); i++ {
		if s.frames(1); i > 6000 {
			s.t.Fatalf("the scene is still %q, and not %q: %+v", s.scenes.Current(), tag, *s.run)
		}
	}
}

func (s *session) tap(key input.Control) {
	devices := ecs.ResourceOf[input.Devices](s.World())
	devices.SetButton(key, true)
	devices.SetButton(key, false)
	s.frames(3)
}

func (s *session) click(label string) {
	s.t.Helper()
	s.frames(2)
	box, ok := ui.ContextOf(s.World()).Find(label)
	if !ok {
		s.t.Fatalf("the scene %q has no button %q", s.scenes.Current(), label)
	}
	ecs.ResourceOf[input.Devices](s.World()).SetPointer(box.Center())
	s.tap(input.MouseLeft)
}

func TestTheBotReachesALevelAndPicksByCommand(t *testing.T) {
	s := botPlays(t, 1)
	s.reach("gift")
	before := *s.run
	if before.Level != 2 || before.Kills == 0 {
		t.Fatalf("the menu opened at %+v", before)
	}
	var picks []game.Pick
	for commands := input.CommandsOf[game.Pick](s.World()); len(picks) == 0 && s.scenes.Active("gift"); {
		s.frames(1)
		for _, p := range commands.All() {
			picks = append(picks, p)
		}
	}
	if len(picks) != 1 || !slices.Contains(before.Offer[:], picks[0].Gift) {
		t.Fatalf("it picked %v of %v", picks, before.Offer)
	}
	if before.Ranks[picks[0].Gift]++; *s.run != before {
		t.Errorf("the run stands at %+v, want %+v", *s.run, before)
	}
	s.reach("run")
}

func TestOnlyOneGiftOnOfferIsGiven(t *testing.T) {
	s := botPlays(t, 1)
	s.run.Embers = 20
	s.reach("gift")
	want, offer, picks := s.run.Ranks, s.run.Offer, input.SenderOf[game.Pick](s.World())
	for _, g := range []game.Gift{-1, 99, offer[2], offer[1]} {
		simtest.Must(t, picks.Send(game.Pick{Gift: g}))
	}
	simtest.Must(t, s.Step(1))
	if want[offer[2]]++; s.run.Ranks != want {
		t.Errorf("the ranks are %v, want %v", s.run.Ranks, want)
	}
}

func TestAPlayerWalksSavesAndContinuesInANewGame(t *testing.T) {
	options, saves := game.Options{Horde: 500}, t.TempDir()
	s := play(t, options, app.Config{Seed: 1}, saves)
	s.reach("title")
	s.click("New run")
	s.reach("run")
	ecs.ResourceOf[input.Devices](s.World()).SetButton(input.KeyRight, true)
	s.frames(30)
	s.tap(input.KeyEscape)
	left := *s.run
	if left.HeroAt.X < 50 {
		t.Errorf("the hero has walked to %v", left.HeroAt)
	}
	s.click("Save and leave")
	s.reach("title")

	next := play(t, options, app.Config{Seed: 2}, saves)
	next.reach("title")
	next.click("Continue")
	if next.reach("pause"); *next.run != left {
		t.Errorf("the run came back as %+v, want %+v", *next.run, left)
	}
	next.click("Resume")
	next.reach("run")
}

func TestMonstersSavedWithoutAWalkerChaseAfterALoad(t *testing.T) {
	old := play(t, game.Options{Horde: 50, Bot: true}, app.Config{Seed: 1}, t.TempDir())
	old.reach("run")
	saves := ecs.ResourceOf[save.Saves](old.World())
	saves.Version = 0
	saves.Transient = append(saves.Transient, "Walker")
	saved, err := saves.Encode()
	simtest.Must(t, err)

	s := play(t, game.Options{}, app.Config{}, t.TempDir())
	simtest.Must(t, ecs.ResourceOf[save.Saves](s.World()).Decode(saved))
	s.frames(2)
	going := 0
	for m := range ecs.NodesOf[struct{ Walker *behavior.Walker }](s.World(), ecs.With[game.Monster]()).All() {
		if m.Walker.Going && m.Walker.Speed != 0 {
			going++
		}
	}
	if going != 50 {
		t.Errorf("%d of 50 monsters chase the hero", going)
	}
}

func TestARunThatCannotBeSavedIsNotLeft(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	simtest.Must(t, os.WriteFile(file, nil, 0o600))
	s := play(t, game.Options{Horde: 10, Bot: true}, app.Config{}, file)
	s.reach("run")
	s.tap(input.KeyEscape)
	s.click("Save and leave")
	if s.frames(60); !s.scenes.Active("pause") || s.run.Trouble == "" {
		t.Errorf("the scene is %q, and the trouble %q", s.scenes.Current(), s.run.Trouble)
	}
}

func TestTheHordeKillsAHeroWhoStandsStill(t *testing.T) {
	s := play(t, game.Options{Horde: 1500}, app.Config{Seed: 1}, t.TempDir())
	s.reach("title")
	s.click("New run")
	s.reach("run")
	s.run.Level = 1000 // so that no menu opens
	s.gather(0.1)
	if s.reach("end"); !ecs.ReaderOf[gameplay.Health](s.World()).Get(s.run.Hero).Dead {
		t.Errorf("the run ended at %+v", *s.run)
	}
}

func TestTheHordeComesRoundTheWalls(t *testing.T) {
	s := play(t, game.Options{Horde: 300}, app.Config{Seed: 1}, t.TempDir())
	s.reach("title")
	s.click("New run")
	s.reach("run")
	s.run.Level = 1000 // so that no menu opens
	s.run.Horde = 0    // so that the fallen are not replaced
	ecs.StoreOf[gameplay.Health](s.World()).Set(s.run.Hero, gameplay.Health{Max: 1e9})

	// A long wall lies square across their way to the hero.
	monsters := ecs.NodesOf[struct {
		At     *motion.Position
		Health *gameplay.Health
	}](s.World(), ecs.With[game.Monster]())
	behind := geom.Rect{Min: geom.XY(-150, -1100), Max: geom.XY(250, -900)}
	for m := range monsters.All() {
		*m.At = motion.Position(ecs.RandOf(s.World()).In(behind))
		m.Health.Max, m.Health.Current = 1e9, 1e9
	}
	simtest.Must(t, s.Step(45*60))
	if monsters.Count() < 100 {
		t.Fatalf("only %d are left", monsters.Count())
	}
	for m := range monsters.All() {
		if at := geom.Vec2(*m.At); at.Dist(s.run.HeroAt) > 350 {
			t.Fatalf("one is still at %v", at)
		}
	}
}

func TestDeathOrDawnEndsTheRunAndTheBotBeginsAgain(t *testing.T) {
	s := play(t, game.Options{Horde: 200, Bot: true}, app.Config{}, t.TempDir())
	s.reach("run")
	entities := s.World().Len()
	for _, end := range []func(){
		func() {
			ecs.SenderOf[gameplay.Damage](s.World()).Send(gameplay.Damage{Target: s.run.Hero, Lethal: true})
		},
		func() { s.run.Seconds = 299.9 },
	} {
		end()
		s.frames(10)
		if !s.scenes.IsOpen("end") {
			t.Fatalf("the run goes on: %+v", *s.run)
		}
		if s.reach("run"); s.run.Seconds > 1 || s.World().Len() > entities+50 {
			t.Errorf("it began again at %+v, with %d entities after %d", *s.run, s.World().Len(), entities)
		}
	}
}

// One run is the model for the others: on two workers, from its save, and from its snapshot.
func TestEveryWayToTheSameTickGivesTheSameHash(t *testing.T) {
	const before, after = 200, 300
	s := botPlays(t, 1)
	s.frames(before)
	s.reach("run")
	ticks, level := int(ecs.ReadResource[app.Clock](s.World()).Tick), s.run.Level
	var snapshot ecs.Snapshot
	s.World().Snapshot(&snapshot)
	saved, err := ecs.ResourceOf[save.Saves](s.World()).Encode()
	simtest.Must(t, err)
	s.frames(after)
	want := s.World().Hash()
	if s.run.Kills < 50 || s.run.Level == level {
		t.Fatalf("too little happened to tell: %+v", *s.run)
	}

	two := botPlays(t, 2)
	two.frames(ticks - 1)
	loaded := play(t, game.Options{}, app.Config{Seed: 9}, t.TempDir())
	simtest.Must(t, ecs.ResourceOf[save.Saves](loaded.World()).Decode(saved))
	s.World().Restore(&snapshot)
	for name, other := range map[string]*session{"two workers": two, "the save": loaded, "the snapshot": s} {
		if other.frames(after); other.World().Hash() != want {
			t.Errorf("%s led to another world: %+v", name, *other.run)
		}
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	s := botPlays(t, 1)
	s.run.Level = 1000 // so that no menu opens
	var start ecs.Snapshot
	s.frames(200)
	s.World().Snapshot(&start)
	kills, contacts := s.run.Kills, ecs.ResourceOf[collision.Contacts](s.World())

	// A collection, or a move to another processor, would empty the engine's sync.Pools.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))

	// The same ticks run again until the buffers, some of which depend on the history
	// of a tree, have grown. What a tick itself allocated would show on every pass.
	var before, after runtime.MemStats
	for pass := 0; pass == 0 || pass < 8 && after.Mallocs > before.Mallocs; pass++ {
		s.World().Restore(&start)
		contacts.All = slices.Grow(contacts.All, 10_000) // a restore takes back the room that it had grown
		simtest.Must(t, s.Step(30))                      // the same goes for the horde's flow field
		runtime.ReadMemStats(&before)
		simtest.Must(t, s.Step(200))
		runtime.ReadMemStats(&after)
	}
	if n := after.Mallocs - before.Mallocs; n > 0 || s.run.Kills < kills+50 {
		t.Errorf("%d allocations, and %d kills", n, s.run.Kills-kills)
	}
}

func TestEveryPictureCanBeDrawn(t *testing.T) {
	s := botPlays(t, 1)
	s.run.Ranks[game.Oil], s.run.Ranks[game.Boots] = 1, 1
	images := render.Images(ecs.ResourceOf[asset.Store](s.World()))
	for _, loot := range []game.Loot{game.Ember, game.Heart, game.Lodestone, game.Sunstone} {
		_, err := images.Get(asset.IDOf(string(loot)))
		simtest.Must(t, err)
	}
	for range 30 {
		s.frames(10)
		simtest.Must(t, s.Draw())
	}
}
