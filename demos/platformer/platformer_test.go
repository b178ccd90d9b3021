package platformer_test

import (
	"cmp"
	"flag"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/platformer"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/script"
)

var inputFile = flag.String("save-input", "", "write the winning input to this `file`")

// session is the game, played from an input file.
type session struct {
	*app.App
	t *testing.T
}

func play(t *testing.T, moves string) *session { return playOn(t, moves, 1) }

func playOn(t *testing.T, moves string, workers int) *session {
	a, err := shoal.New(platformer.Game(demos.Options{}), app.Config{Seed: 1, Workers: workers})
	s := &session{a, t}
	s.must(err)
	t.Cleanup(a.Close)
	s.must(a.Use(input.Play("moves.txt", []byte(moves))))
	s.must(a.Start())
	return s
}

func (s *session) must(err error) {
	if err != nil {
		s.t.Helper()
		s.t.Fatal(err)
	}
}

func (s *session) run(ticks int) {
	s.t.Helper()
	for range ticks {
		s.must(s.Play())
	}
}

// until plays until a scene is on top and its fade is over.
func (s *session) until(tag string, ticks int) {
	s.t.Helper()
	for ; s.scenes().Current() != tag || s.scenes().Changing(); ticks-- {
		if s.run(1); ticks == 0 {
			s.t.Fatalf("at tick %d the scene is %q, not %q", s.tick(), s.scenes().Current(), tag)
		}
	}
}

func (s *session) tick() int            { return int(ecs.ReadResource[app.Clock](s.World()).Tick) }
func (s *session) scenes() *scene.State { return ecs.ReadResource[scene.State](s.World()) }
func (s *session) hero() ecs.Entity     { return ecs.LabelsOf(s.World()).Tagged("hero") }

func (s *session) health() *gameplay.Health {
	return ecs.ReaderOf[gameplay.Health](s.World()).Get(s.hero())
}

func (s *session) at(e ecs.Entity) geom.Vec2 {
	return geom.Vec2(*ecs.ReaderOf[motion.Position](s.World()).Get(e))
}

// all returns the objects of a class, from left to right.
func (s *session) all(class string) []ecs.Entity {
	list := ecs.LabelsOf(s.World()).AppendMembers(nil, class)
	slices.SortFunc(list, s.byX)
	return list
}

func (s *session) exit() ecs.Entity { return slices.MaxFunc(s.all("door"), s.byX) }

func (s *session) byX(a, b ecs.Entity) int { return cmp.Compare(s.at(a).X, s.at(b).X) }

// put moves the hero to a point, at rest.
func (s *session) put(at geom.Vec2) {
	ecs.StoreOf[motion.Position](s.World()).Set(s.hero(), motion.Position(at))
	ecs.StoreOf[motion.Velocity](s.World()).Set(s.hero(), motion.Velocity{})
}

func inTheHills(t *testing.T, moves string) *session {
	s := play(t, start+moves)
	s.until("level.hills", 100)
	return s
}

func TestAnInputFilePlaysFromTheMenuToTheWin(t *testing.T) {
	moves := winningInput(t)
	if *inputFile != "" {
		if err := os.WriteFile(*inputFile, []byte(moves), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s := play(t, moves)
	var visited []string
	var hashes []uint64
	snapshots, darkest := map[int]*ecs.Snapshot{}, float32(0)
	for s.scenes().Current() != "won" && s.tick() < 20_000 {
		// The second test is true in the middle of each fade out of a level.
		if d := s.scenes().Darkness(); s.tick()%700 == 100 || s.tick() > 100 && d > 0.5 && d < 0.53 {
			snapshots[s.tick()] = new(ecs.Snapshot)
			s.World().Snapshot(snapshots[s.tick()])
		}
		s.run(1)
		hashes, visited = append(hashes, s.World().Hash()), slices.Compact(append(visited, s.scenes().Current()))
		if s.scenes().Active("level.cliffs") {
			darkest = max(darkest, s.scenes().Darkness())
		}
	}
	if got := strings.TrimSpace(strings.Join(visited, " ")); got != "title level.hills level.cliffs won" || s.tick() < 3600 || darkest < 0.9 {
		t.Fatalf("in %d ticks it went through %q, and faded to %v", s.tick(), got, darkest)
	}
	t.Logf("won in %d ticks", s.tick())

	t.Run("and goes on the same from a snapshot", func(t *testing.T) {
		for from, snapshot := range snapshots {
			for _, again := range []*session{{s.App, t}, playOn(t, moves, 4)} {
				again.World().Restore(snapshot)
				for tick := from; tick < min(from+200, len(hashes)); tick++ {
					if again.run(1); again.World().Hash() != hashes[tick] {
						t.Fatalf("from tick %d, the hash differs after tick %d", from, tick)
					}
				}
			}
		}
	})
}

func TestStandingIdleNeverWins(t *testing.T) {
	for moves, want := range map[string]string{"": "title", start: "level.hills"} {
		s := play(t, moves)
		s.until(want, 100)
		for range 7200 {
			if s.run(1); s.scenes().Current() != want {
				t.Fatalf("at tick %d the scene went from %q to %q", s.tick(), want, s.scenes().Current())
			}
		}
	}
}

func TestThreeFallsLoseAndTheMenuStartsAgain(t *testing.T) {
	s := inTheHills(t, "900 ui_accept 1\n")
	for life := range 3 {
		if !s.scenes().Active("level") {
			t.Fatalf("the game ended after %d falls", life)
		}
		s.put(geom.Vec2{X: 500, Y: 2000})
		s.run(120)
	}
	s.until("lost", 60)
	s.until("level.hills", 900)
	if h := s.health(); h.Dead || h.Current != 3 {
		t.Errorf("the new game starts with %+v", h)
	}
}

func TestPauseFreezesTheLevel(t *testing.T) {
	s := inTheHills(t, "100 move 1 0\n120 pause 1\n121 pause 0\n200 ui_back 1\n")
	s.until("paused", 100)
	hero, beetle := s.at(s.hero()), s.at(s.all("beetle")[0])
	if s.run(60); s.at(s.hero()) != hero || s.at(s.all("beetle")[0]) != beetle {
		t.Error("things moved in the pause")
	}
	s.until("level.hills", 30)
	if s.run(10); s.at(s.hero()).X <= hero.X {
		t.Error("the hero does not run on")
	}
}

func TestQuitEndsTheGame(t *testing.T) {
	s := play(t, "20 ui_move 0 1\n30 ui_accept 1\n")
	if s.run(40); !s.Done() {
		t.Error("it is still running")
	}
}

func TestWhatTheHeroMeets(t *testing.T) {
	above := geom.Vec2{Y: -70}
	for name, c := range map[string]struct {
		class  string
		offset geom.Vec2
		hearts float32
		stays  bool
	}{
		"a coin is taken":      {"coin", geom.Vec2{}, 3, false},
		"a beetle is stomped":  {"beetle", above, 3, false},
		"a beetle bites":       {"beetle", geom.Vec2{X: -36, Y: -10}, 2, true},
		"a wasp stings":        {"wasp", geom.Vec2{Y: 20}, 2, true},
		"thorns cannot be hit": {"thorns", above, 2, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := inTheHills(t, "")
			thing := s.all(c.class)[0]
			s.put(s.at(thing).Add(c.offset))
			if s.run(20); s.health().Current != c.hearts || s.World().Alive(thing) != c.stays {
				t.Errorf("hearts: %v, still there: %v", s.health().Current, s.World().Alive(thing))
			}
		})
	}
}

func TestALanternIsACheckpoint(t *testing.T) {
	s := inTheHills(t, "")
	lantern := s.at(s.all("lantern")[0])
	s.put(lantern)
	s.run(5)
	s.put(geom.Vec2{X: 500, Y: 2000})
	if s.run(120); s.at(s.hero()).Sub(lantern).Len() > 48 {
		t.Errorf("the hero came back at %v, and the lantern is at %v", s.at(s.hero()), lantern)
	}
}

func TestADoorLeadsToItsTwin(t *testing.T) {
	s := inTheHills(t, "120 enter 1\n")
	doors := s.all("door")
	s.put(s.at(doors[0]))
	if s.run(100); s.at(s.hero()).Sub(s.at(doors[1])).Len() > 48 {
		t.Errorf("the hero is at %v, and the twin at %v", s.at(s.hero()), s.at(doors[1]))
	}
}

func TestEachSceneDraws(t *testing.T) {
	s := inTheHills(t, "")
	for _, tag := range []string{"level.cliffs", "paused", "lost", "won", "title"} {
		change := scene.DirectorOf(s.World()).Switch
		if tag == "paused" || tag == "lost" {
			change = scene.DirectorOf(s.World()).Push
		}
		s.must(change(tag))
		s.until(tag, 100)
		s.run(30)
		picture, err := render.Screenshot(s.App)
		if s.must(err); picture.At(10, 10) == picture.At(10, 710) {
			t.Errorf("%s is blank", tag)
		}
	}
}

func TestTheFilesAreSoundAndSmall(t *testing.T) {
	files, size := platformer.Game(demos.Options{}).Files, 0
	a, err := shoal.New(shoal.Game{Files: files}, app.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	for _, fault := range script.Check(a, script.Options{}) {
		t.Error(fault)
	}
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(files, name) // a folder has none
		size += len(data)
		return err
	})
	if err != nil || size > 1_500_000 {
		t.Errorf("the files take %d bytes (%v)", size, err)
	}
}
