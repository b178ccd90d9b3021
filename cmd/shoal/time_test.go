package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/ui"
)

// The tests of this file go over every demo, so a new one is covered as it is listed.

const fewCount = 300

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eachDemo(t *testing.T, test func(*testing.T, demo)) {
	t.Parallel()
	for _, d := range allDemos() {
		t.Run(d.name, func(t *testing.T) { test(t, d) })
	}
}

// arguments returns the command line of a demo with a crowd of at most count.
func (d demo) arguments(count int) string {
	if d.count == 0 {
		return "demo " + d.name + " --json "
	}
	return fmt.Sprintf("demo %s --json --count %d ", d.name, min(d.count, count))
}

func (d demo) build(t *testing.T, seed uint64) *app.App {
	a, err := shoal.New(d.game(demos.Options{Count: min(d.count, fewCount)}), app.Config{Seed: seed})
	must(t, err)
	t.Cleanup(a.Close)
	must(t, a.Start())
	return a
}

// fumbling returns an input file that picks the first item of a menu, if there is
// one, and then works every action but "pause" at random for 600 ticks.
func (d demo) fumbling(t *testing.T) string {
	var text string
	for _, tick := range []int{5, 45, 85} { // a fade may swallow the first
		text += fmt.Sprintf("%d %s 1\n%d %[2]s 0\n", tick, ui.AcceptAction, tick+2)
	}
	r, actions := rand.New(rand.NewPCG(1, 1)), ecs.ResourceOf[input.Map](d.build(t, 1).World()).TickActions()
	for tick := 10; tick < 600; tick += 1 + r.IntN(8) {
		switch action := actions[r.IntN(len(actions))]; action {
		case "move":
			text += fmt.Sprintf("%d move %.2f %.2f\n", tick, 1.2*r.Float64()-0.5, 1.4*r.Float64()-0.7)
		case "pause":
		default:
			text += fmt.Sprintf("%d %s %d\n", tick, action, r.IntN(2))
		}
		text += fmt.Sprintf("%d pointer %d %d\n", tick, r.IntN(900), r.IntN(500))
	}
	return text
}

// fumbled is a demo that plays its fumbling.
type fumbled struct {
	*app.App
	t *testing.T
}

func (d demo) fumble(t *testing.T, seed uint64) fumbled {
	a := d.build(t, seed)
	must(t, a.Use(input.Play("fumbling", []byte(d.fumbling(t)))))
	return fumbled{a, t}
}

func (f fumbled) tick() uint64 { return ecs.ReadResource[app.Clock](f.World()).Tick }

// playTo returns the parts of the hash at a tick.
func (f fumbled) playTo(tick uint64) []ecs.HashPart {
	for f.tick() < tick {
		before := f.tick()
		if must(f.t, f.Play()); f.tick() == before {
			f.t.Fatalf("the game stopped at tick %d", before)
		}
	}
	return f.World().AppendHashParts(nil)
}

func TestADemoSavedInMidPlayGoesOnInANewProcess(t *testing.T) {
	eachDemo(t, func(t *testing.T, d demo) {
		dir, seed := os.Getenv("SHOAL_TEST_SAVES"), uint64(2) // the save brings its own
		isNew := dir != ""
		if !isNew {
			dir, seed = t.TempDir(), 1
		}
		game := d.fumble(t, seed)
		saves := ecs.ResourceOf[save.Saves](game.World())
		if saves.Storage = save.Folder(dir); isNew {
			must(t, saves.Load("middle"))
			must(t, game.Draw())
		} else {
			scenes := ecs.ReadResource[scene.State](game.World())
			game.playTo(4)
			first := scenes.Current()
			if game.playTo(250); first != "" && scenes.Current() == first {
				t.Errorf("the game has not left the scene %q, so this is not mid-play", first)
			}
			must(t, saves.Save("middle"))
		}
		hashes := fmt.Sprintln(game.World().AppendHashParts(nil)) + fmt.Sprintln(game.playTo(500))
		if isNew {
			fmt.Print(hashes)
			return
		}
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
		cmd.Env = append(os.Environ(), "SHOAL_TEST_SAVES="+dir)
		if out, err := cmd.CombinedOutput(); err != nil || !strings.HasPrefix(string(out), hashes) {
			t.Errorf("%v; the new process printed\n%s\nwant\n%s", err, out, hashes)
		}
	})
}

func TestADemoRewinds(t *testing.T) {
	eachDemo(t, func(t *testing.T, d demo) {
		game := d.fumble(t, 1)
		timeline := ecs.ResourceOf[replay.Timeline](game.World())
		timeline.On = true
		want := game.playTo(400)
		furthest := 380
		if ecs.ReadResource[scene.State](game.World()).Current() == "" {
			furthest = 300 // a menu that is no scene is not rewound, so stay clear of the presses that work it
		}
		for _, back := range []int{1, 130, furthest} {
			timeline.Seek(back)
			if back == 1 && game.tick() == 400 { // a large world has no snapshot of each tick
				timeline.Skip(-1)
			}
			if game.tick() >= 400 {
				t.Fatalf("it did not go back %d ticks", back)
			}
			must(t, game.Draw())
			if from, differing := game.tick(), ecs.Differences(want, game.playTo(400)); differing != nil {
				t.Fatalf("going on from tick %d, these differ at 400: %q", from, differing)
			}
		}
	})
}

func TestADemoVerifiesAndReplays(t *testing.T) {
	eachDemo(t, func(t *testing.T, d demo) {
		run := d.arguments(fewCount) + "--headless --ticks 150 --seed 5 --input keys "
		plain := newProcess(t, run+"--record game.replay").write("keys", d.fumbling(t))
		want := plain.report()
		verified := newProcess(t, run+"--verify").write("keys", d.fumbling(t))
		if got := verified.report(); got.Hash != want.Hash || !strings.Contains(verified.stderr.String(), "each of 150 ticks") {
			t.Errorf("verified: hash %s, want %s; it said %s", got.Hash, want.Hash, &verified.stderr)
		}
		got := newProcess(t, "replay game.replay --headless --json --workers 3").write("game.replay", plain.read("game.replay")).report()
		if got.Hash != want.Hash || got.Ticks != 150 {
			t.Errorf("replayed: %+v, want %+v", got, want)
		}
	})
}

func TestARecordingOfAMapThatHasChangedFailsAtOnce(t *testing.T) {
	t.Parallel()
	sea := func(width int) string {
		return fmt.Sprintf(`<map orientation="orthogonal" width="%d" height="40" tilewidth="32" tileheight="32"/>`, width)
	}
	made := newProcess(t, "demo fish --headless --json --ticks 5 --count 20 --map sea.tmx --record r").write("sea.tmx", sea(40))
	want := made.report()
	if got := newProcess(t, "replay r --headless --json --map "+filepath.Join(made.Dir, "sea.tmx")).write("r", made.read("r")).report(); got.Hash != want.Hash {
		t.Errorf("hash %s, want %s", got.Hash, want.Hash)
	}
	p := newProcess(t, "replay r --headless").write("r", made.read("r")).write("sea.tmx", sea(41))
	_ = p.Run()
	if said := p.stderr.String(); p.ProcessState.ExitCode() != 1 || !strings.Contains(said, "after 0 ticks") || !strings.Contains(said, "component Position") {
		t.Errorf("status %d, and it said %s", p.ProcessState.ExitCode(), said)
	}
}

func TestARecordingOfAnotherSimulationOrVersionPlaysToItsEnd(t *testing.T) {
	t.Parallel()
	const main = `shoal.system("last", function() if shoal.tick() == 99 then print("the end") end end) `
	made := newProcess(t, "run . --headless --json --ticks 100 --record r").write("main.lua", main)
	made.report()
	blocks, err := wire.Recording.Open([]byte(made.read("r")))
	must(t, err)
	later := wire.Recording.Begin()
	for !blocks.Done() {
		kind, payload, err := blocks.Next()
		must(t, err)
		later = wire.AppendBlock(later, kind, bytes.Replace(payload, []byte(`"simulation":`), []byte(`"simulation":9`), 1))
	}
	const change = `shoal.on("start", function() shoal.state.new = 1 end) `
	for _, c := range []struct {
		file, main, says string
		status           int
	}{
		{string(later), main, "under simulation version 9", 0},
		{string(later), main + change, "under simulation version 9", 1},
		{made.read("r"), main + change + "shoal.migration(1, {})", "by version 0 of the game", 1},
	} {
		p := newProcess(t, "replay r . --headless").write("r", c.file).write("main.lua", c.main)
		_ = p.Run()
		if said := p.stderr.String(); p.ProcessState.ExitCode() != c.status || !strings.Contains(said, c.says) || p.stdout.String() != "the end\n" {
			t.Errorf("%s: status %d; it printed %q and said %s", c.main, p.ProcessState.ExitCode(), &p.stdout, said)
		}
	}
}

func TestMistakesWithRecordingsGetOneLine(t *testing.T) {
	t.Parallel()
	const run = "demo octree --headless --json --ticks 3 --count 10 "
	made := newProcess(t, run+"--record good")
	made.report()
	good := made.read("good")
	garden, err := os.ReadFile("../../replay/testdata/v1.replay")
	must(t, err)
	for args, want := range map[string]struct {
		status int
		text   string
	}{
		"replay":                       {2, "arg"},
		"replay good --seed 9":         {2, "the seed 1"},
		"replay good --input good":     {2, "drop --input"},
		"replay good --record ./good":  {2, "would overwrite"},
		run + "--record .":             {2, "needs the name of a file"},
		run + "--hash-every 0":         {2, "1 or more"},
		run + "--record no/where":      {1, "no/where"},
		"replay none":                  {1, "none: there is no such file"},
		"replay .":                     {1, "folder"},
		"replay text":                  {1, "a text file, not a Shoal recording"},
		"replay cut":                   {1, "cut short"},
		"replay flipped":               {1, "checksum"},
		"replay newer":                 {1, "format version 2"},
		"replay garden":                {1, `"Garden", which is not a demo`},
		"replay good --record another": {1, "use --headless"},
	} {
		p := newProcess(t, args).write("good", good).write("text", "0 move 1 0\n").write("cut", good[:40]).write("garden", string(garden)).
			write("flipped", good[:30]+"\xff"+good[31:]).write("newer", good[:8]+"\x02"+good[9:]).write("another", "kept")
		_ = p.Run()
		if said := p.stderr.String(); p.ProcessState.ExitCode() != want.status || !strings.Contains(said, want.text) || strings.Count(said, "\n") != 1 {
			t.Errorf("%s: status %d, and it said %q; want %d and %q", args, p.ProcessState.ExitCode(), said, want.status, want.text)
		}
		if p.read("good") != good || p.read("another") != "kept" {
			t.Errorf("%s changed a file", args)
		}
	}
}

func TestALuaGameReplaysFromItsFolderAndNoOther(t *testing.T) {
	t.Parallel()
	const main = `shoal.component("Tally", {n = 0})
		local e, calls = nil, 0 -- which a replay from the start reproduces
		shoal.on("start", function() e = shoal.spawn{Tally = {}} end)
		shoal.system("count", function()
			calls = calls + 1
			e.Tally.n = e.Tally.n + math.random(9)
			if calls == 20 then shoal.save("a") elseif calls == 30 then shoal.load("a") end
		end)
	`
	home := t.TempDir()
	made := newProcess(t, "run . --headless --json --ticks 50 --record r --hash-every 1", "XDG_DATA_HOME="+home, "HOME="+home, "AppData="+home)
	want := made.write("main.lua", main).report()
	again := func(main string) *process {
		return newProcess(t, "replay r . --headless --json", made.Env...).write("r", made.read("r")).write("main.lua", main)
	}
	must(t, os.RemoveAll(home))
	if got := again(main).report(); got.Hash != want.Hash {
		t.Errorf("hash %s, want %s", got.Hash, want.Hash)
	}
	if _, err := os.Stat(home); err == nil {
		t.Error("the replay wrote a save")
	}
	for change, text := range map[string]string{
		`shoal.system("bug", function() if calls == 27 then e.Tally.n = 0 end end)`:     "after 27 ticks, in component Tally; tick 26 made",
		`shoal.system("bug", function() if calls == 27 then shoal.state.x = 1 end end)`: "after 27 ticks, in data script.heap;",
		`shoal.system("bug", function() if calls == 27 then shoal.quit() end end)`:      "quit after 27 ticks",
		`shoal.window{title = "Chess"}`:                                                 `this game is "Chess"`,
	} {
		p := again(main + change)
		if _ = p.Run(); p.ProcessState.ExitCode() != 1 || !strings.Contains(p.stderr.String(), text) {
			t.Errorf("%s: status %d, and it said %s", change, p.ProcessState.ExitCode(), &p.stderr)
		}
	}
}
