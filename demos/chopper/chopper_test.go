package chopper_test

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/chopper"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/ui"
)

const (
	start     = "10 ui_accept 1\n11 ui_accept 0\n"
	mostTicks = 20_000
)

type game struct {
	*app.App
	t          *testing.T
	beforeTick func()
}

// newGame returns the game, played by an input file if there is one.
func newGame(t *testing.T, file string) *game {
	t.Helper()
	a, err := shoal.New(chopper.Game(demos.Options{}), app.Config{Seed: 1, Workers: 1})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	if file != "" {
		simtest.Must(t, a.Use(input.Play("moves.txt", []byte(file))))
	}
	simtest.Must(t, a.Start())
	return &game{a, t, func() {}}
}

func (g *game) play(ticks int) {
	g.t.Helper()
	for range ticks {
		g.beforeTick()
		simtest.Must(g.t, g.Play())
	}
}

// playUntil returns the scenes on the way to one of the last.
func (g *game) playUntil(last ...string) (scenes []string) {
	g.t.Helper()
	for !slices.Contains(last, g.scene()) {
		if g.play(1); g.tick() > mostTicks {
			g.t.Fatalf("no %v in %d ticks, but %v", last, mostTicks, scenes)
		}
		if g.scene() != "" {
			scenes = slices.Compact(append(scenes, g.scene()))
		}
	}
	return scenes
}

func (g *game) tick() int     { return int(ecs.ReadResource[app.Clock](g.World()).Tick) }
func (g *game) scene() string { return ecs.ReadResource[scene.State](g.World()).Current() }

func (g *game) group(names ...string) (members []ecs.Entity) {
	for _, name := range names {
		members = ecs.LabelsOf(g.World()).AppendMembers(members, name)
	}
	return members
}

func get[T any](g *game, e ecs.Entity) *T { return ecs.StoreOf[T](g.World()).Get(e) }

func (g *game) at(e ecs.Entity) geom.Vec2 {
	return geom.Vec2(*ecs.ReaderOf[motion.Position](g.World()).Get(e))
}

func (g *game) health(e ecs.Entity) float32 {
	return ecs.ReaderOf[gameplay.Health](g.World()).Get(e).Current
}

func TestAnInputFilePlaysFromTheMenuToTheWin(t *testing.T) {
	t.Parallel()
	b := newBot(t, start)
	b.playUntil("won", "lost")

	g := newGame(t, b.file.String())
	want := []string{"title", "level.bay", "level.strait", "won"}
	if got := g.playUntil("won", "lost"); !slices.Equal(got, want) {
		t.Fatalf("after %d ticks the scenes were %v, want %v", g.tick(), got, want)
	}
	if g.tick() < 3600 {
		t.Errorf("it was won in only %d ticks", g.tick())
	}
	if g.World().Hash() != b.World().Hash() {
		t.Error("the file ends in another world than the bot that wrote it")
	}
	t.Logf("won in %d ticks with %v health", g.tick(), g.health(g.group("player")[0]))
}

func TestStandingIdleNeverWins(t *testing.T) {
	t.Parallel()
	g := newGame(t, start)
	g.playUntil("level.bay")
	before := len(g.group("tank", "truck"))
	g.play(10_000)
	if after := len(g.group("tank", "truck")); before == 0 || after != before || g.scene() != "level.bay" && g.scene() != "lost" {
		t.Errorf("%d of %d vehicles are left, in scene %q", after, before, g.scene())
	}
}

func TestBeingShotDownLosesAndTheLevelStartsAgain(t *testing.T) {
	t.Parallel()
	b := newBot(t, start)
	b.peaceful = true
	b.playUntil("lost")

	g := newGame(t, fmt.Sprintln(&b.file, b.tick()+10, "ui_accept 1"))
	g.playUntil("lost")
	if len(g.group("player")) != 0 {
		t.Error("the helicopter outlived the loss")
	}
	if g.playUntil("level.bay"); g.health(g.group("player")[0]) != 100 {
		t.Error("the new helicopter is damaged")
	}
}

func TestSnapshotsRestoreInEveryPartOfAGame(t *testing.T) {
	t.Parallel()
	const every, followed = 450, 150
	b := newBot(t, start)
	var hashes []uint64
	var taken []*ecs.Snapshot
	for b.scene() != "won" && b.tick() < mostTicks {
		// The levels' edges matter most: a snapshot is also taken in each fade.
		if b.tick()%every == 0 || b.tick()%30 == 0 && ecs.ReadResource[scene.State](b.World()).Changing() {
			taken = append(taken, new(ecs.Snapshot))
			b.World().Snapshot(taken[len(taken)-1])
		}
		b.play(1)
		hashes = append(hashes, b.World().Hash())
	}
	used := newGame(t, b.file.String())
	for i, snapshot := range slices.Backward(taken) {
		g := used
		if i%4 == 1 {
			g = newGame(t, b.file.String())
		}
		g.World().Restore(snapshot)
		for from := g.tick(); g.tick() < min(from+followed, len(hashes)); {
			if g.play(1); g.World().Hash() != hashes[g.tick()-1] {
				t.Fatalf("restored at tick %d, the hash differs after %d ticks", from, g.tick())
			}
		}
	}
}

func TestThePauseMenuStopsTheLevel(t *testing.T) {
	t.Parallel()
	g := newGame(t, start+"150 pause 1\n151 pause 0\n300 ui_accept 1\n")
	g.playUntil("pause")
	tank := g.group("tank")[0]
	before := g.at(tank)
	if g.play(100); g.at(tank) != before {
		t.Error("a tank moved in the pause")
	}
	g.playUntil("level.bay")
	if g.play(10); g.at(tank) == before {
		t.Error("it did not move on")
	}
}

func TestTheHelicopterFacesFourWaysAndTheCameraFollows(t *testing.T) {
	t.Parallel()
	g := newGame(t, start+"100 move 1 0\n130 move 0 1\n190 move -1 0\n250 move 0 -1\n310 move 0 0\n")
	g.play(65)
	for _, want := range []string{"right", "down", "left", "up"} {
		g.play(60)
		if got := get[render.Animation](g, g.group("player")[0]).Clip; got != want {
			t.Errorf("at tick %d the clip is %q, want %q", g.tick(), got, want)
		}
	}
	g.play(120)
	camera := get[render.Camera](g, ecs.LabelsOf(g.World()).Tagged("camera"))
	if at := g.at(g.group("player")[0]); camera.Center.Sub(at).Len() > 2 {
		t.Errorf("the camera is at %v, and the helicopter at %v", camera.Center, at)
	}
}

func TestEveryVehicleDrivesItsTrackAndTurnsBack(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"level.bay", "level.strait"} {
		g := newGame(t, start)
		g.playUntil("level.bay")
		g.play(60)
		simtest.Must(t, scene.DirectorOf(g.World()).Request(scene.Request{Op: scene.Switch, Scene: level, Fade: scene.Cut}))
		g.play(5)
		g.World().Despawn(g.group("player")[0])
		vehicles := g.group("tank", "truck")
		trails := make([][]geom.Vec2, len(vehicles))
		for range 150 {
			for i, e := range vehicles {
				trails[i] = append(trails[i], g.at(e))
			}
			g.play(6)
		}
		for _, trail := range trails {
			var back, on, aside float32
			way := trail[1].Sub(trail[0]).Unit()
			for _, at := range trail {
				gone := at.Sub(trail[0])
				back, on, aside = min(back, gone.Dot(way)), max(on, gone.Dot(way)), max(aside, gone.Sub(way.Scale(gone.Dot(way))).Len())
			}
			if back > -100 || on < 100 || on-back > 480 || aside > 1 {
				t.Errorf("%s: the vehicle at %v drove %v on, %v back and %v aside", level, trail[0], on, -back, aside)
			}
		}
	}
}

func TestAHunterThatSeesThePlayerCallsThoseNearIt(t *testing.T) {
	t.Parallel()
	g := newGame(t, start)
	g.playUntil("level.bay")
	player, hunters := g.group("player")[0], g.group("hunter")
	for i, distance := range []float32{400, 1100, 2200} {
		*get[motion.Position](g, hunters[i]) = motion.Position(g.at(player).Sub(geom.Vec2{Y: distance}))
	}
	g.play(5)
	for i, want := range []bool{true, false} {
		if called := get[behavior.Walker](g, hunters[i+1]).Home == g.at(player); called != want {
			t.Errorf("hunter %d was called: %v, want %v", i+1, called, want)
		}
	}
	if g.play(240); g.health(player) == 100 {
		t.Error("the hunter did not attack")
	}
}

func TestTheDebugPanelSpawnsAtTypedCoordinates(t *testing.T) {
	t.Parallel()
	g := newGame(t, "")
	devices := ecs.ResourceOf[input.Devices](g.World())
	tap := func(control input.Control) {
		for _, down := range []bool{true, false} {
			devices.SetButton(control, down)
			g.play(2)
		}
	}
	click := func(label string) {
		box, ok := ui.ContextOf(g.World()).Find(label)
		if !ok {
			t.Fatalf("there is no %q on the screen", label)
		}
		devices.SetPointer(box.Center())
		tap(input.MouseLeft)
	}
	g.play(5)
	click("Start")
	g.play(90)
	before := g.group("tank")
	tap(input.KeyF2)
	for _, field := range [][2]string{{"X", "1234"}, {"Y", "567"}} {
		click(field[0])
		for _, digit := range field[1] {
			devices.Type(digit)
		}
		g.play(1)
		tap(input.KeyEnter)
	}
	click("Spawn")
	added := slices.DeleteFunc(g.group("tank"), func(e ecs.Entity) bool { return slices.Contains(before, e) })
	if len(added) != 1 {
		t.Fatalf("%d tanks were spawned", len(added))
	}
	if at := g.at(added[0]); at.Sub(geom.Vec2{X: 1234, Y: 567}).Len() > 5 {
		t.Errorf("the tank is at %v", at)
	}
}

func TestTheFilesStaySmall(t *testing.T) {
	files, size := chopper.Game(demos.Options{}).Files, 0
	simtest.Must(t, fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		size += len(data)
		return err
	}))
	if size > 1_500_000 {
		t.Errorf("the files are %d bytes", size)
	}
}
