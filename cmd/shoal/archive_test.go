package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// The archive stands for the files that users keep; its README says how it grows.
const archive = "testdata/archive"

// archived returns the files of every simulation that match a pattern.
func archived(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(archive, "[0-9]*", pattern))
	if must(t, err); len(paths) == 0 {
		t.Fatalf("the archive has no %s", pattern)
	}
	return paths
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func contents(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func archivedGames(t *testing.T) (names []string) {
	entries, err := os.ReadDir(filepath.Join(archive, "games"))
	must(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// archivedGame returns a process with one of the archive's games as its folder "game".
func archivedGame(t *testing.T, name, args string) *process {
	home := t.TempDir()
	p := newProcess(t, args, "XDG_DATA_HOME="+home, "HOME="+home, "AppData="+home)
	must(t, os.CopyFS(filepath.Join(p.Dir, "game"), os.DirFS(filepath.Join(archive, "games", name))))
	return p
}

func startArchivedGame(t *testing.T, name string) (*app.App, *save.Saves) {
	game := shoal.Game{Files: asset.Dir(filepath.Join(archive, "games", name)), Setup: script.Plugin(script.Options{Output: new(bytes.Buffer)})}
	a, err := shoal.New(game, app.Config{})
	must(t, err)
	t.Cleanup(a.Close)
	must(t, a.Start())
	saves := ecs.ResourceOf[save.Saves](a.World())
	saves.Storage = save.Nowhere()
	return a, saves
}

func dumpOf(t *testing.T, a *app.App) []byte {
	var dump bytes.Buffer
	must(t, save.Dump(&dump, a.World()))
	return dump.Bytes()
}

// This test comes first, since with SHOAL_RECORD=1 it makes what the others read.
func TestTheArchiveHasTheFilesOfThisSimulation(t *testing.T) {
	keep := func(name string, create func() []byte) []byte {
		return testtool.Archived(t, filepath.Join(archive, strconv.Itoa(replay.Simulation()), name), create)
	}
	for _, d := range allDemos() {
		keep(d.name+".replay", func() []byte {
			p := newProcess(t, d.arguments(100)+"--headless --ticks 360 --input keys --record out").write("keys", d.fumbling(t))
			p.report()
			return []byte(p.read("out"))
		})
	}
	for _, name := range archivedGames(t) {
		p := archivedGame(t, name, "run game --headless --ticks 400 --input game/keys.txt --record out")
		run := func() {
			if p.Process == nil && p.Run() != nil {
				t.Fatalf("%s: %s", name, &p.stderr)
			}
		}
		keep(name+".replay", func() []byte { run(); return []byte(p.read("out")) })
		keep(name+".txt", func() []byte { run(); return []byte(p.stdout.String()) })
		saved := keep(name+".save", func() []byte { run(); return onlySave(t, p) })
		keep(name+".json", func() []byte {
			a, saves := startArchivedGame(t, name)
			must(t, saves.Decode(saved))
			return dumpOf(t, a)
		})
	}
}

// onlySave returns the save that a process of archivedGame has made.
func onlySave(t *testing.T, p *process) (data []byte) {
	_, home, _ := strings.Cut(p.Env[len(p.Env)-1], "=")
	must(t, filepath.WalkDir(home, func(path string, _ os.DirEntry, err error) error {
		if filepath.Ext(path) == ".save" {
			data = contents(t, path)
		}
		return err
	}))
	return data
}

func TestTheArchivesRecordingsPlay(t *testing.T) {
	t.Parallel()
	for _, path := range archived(t, "*.replay") {
		file := contents(t, path)
		r, err := replay.Decode(file)
		must(t, err)
		p := newProcess(t, "replay file --headless --json")
		if r.Options["demo"] == "" {
			p = archivedGame(t, stem(path), "replay file game --headless --json")
		}
		err = p.write("file", string(file)).Run()
		switch said := p.stderr.String(); {
		case r.Simulation == replay.Simulation() && (err != nil || said != ""):
			t.Errorf("%s: %sIf the simulation was meant to change, raise replay.Simulation, and see %s/README.md", path, said, archive)
		case r.Simulation != replay.Simulation() && (!strings.Contains(said, "its hashes may differ") || err != nil && !strings.Contains(said, "at the checkpoint")):
			t.Errorf("%s: %v, and it said %s", path, err, said)
		case r.Options["demo"] == "":
			want := bytes.ReplaceAll(contents(t, strings.TrimSuffix(path, ".replay")+".txt"), []byte("\r"), nil)
			if got, _, _ := strings.Cut(p.stdout.String(), `{"ticks"`); got != string(want) {
				t.Errorf("%s printed\n%swant\n%s", path, got, want)
			}
		}
	}
}

func TestTheArchivesSavesOpenWhole(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	for _, path := range archived(t, "*.save") {
		a, saves := startArchivedGame(t, stem(path))
		must(t, saves.Decode(contents(t, path)))
		then, now := parseJSON(t, contents(t, strings.TrimSuffix(path, ".save")+".json")), parseJSON(t, dumpOf(t, a))
		if where := lacks(now, then); where != "" {
			t.Errorf("%s: the world is not as it was saved, at %s", path, where)
		}
		for range 120 {
			must(t, a.Play())
		}
		if must(t, a.Draw()); log.Len() > 0 {
			t.Fatalf("%s: %s", path, &log)
		}
	}
}

func parseJSON(t *testing.T, data []byte) (value any) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	must(t, d.Decode(&value))
	return value
}

// lacks names a part of want that got does not have. An object may have gained members.
// One that has gained the mark of its defaults has those in place of its zeros, which the
// tests of package script check.
func lacks(got, want any) string {
	switch want := tableOfOldDump(want).(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		upgraded := got["filled"] == true && want["filled"] == nil
		for name, member := range want {
			if name == "Mark" && want["State"] != nil {
				continue // of script.memory in format 1, where it was always one false
			}
			if upgraded && isZero(member) && slices.Contains(strings.Fields(zerosOfFormat1), name) {
				continue
			}
			if where := lacks(got[name], member); where != "" {
				return "." + name + where
			}
		}
		return ""
	case []any:
		if got, _ := got.([]any); len(got) == len(want) {
			for i := range want {
				if where := lacks(got[i], want[i]); where != "" {
					return fmt.Sprintf("[%d]%s", i, where)
				}
			}
			return ""
		}
	default:
		if got == want {
			return ""
		}
	}
	return fmt.Sprintf(": got %v, want %v", got, want)
}

// zerosOfFormat1 are the names of the fields in which format 1 stored zero for a default.
const zerosOfFormat1 = `Buffer Color Count Coyote Damage Direction Interval Jump JumpHeight JumpTime Layer Life LineSpacing
	Lives Mask Mass MaxFall MaxSlope Move OutlineColor Pitch Radius Range Scale Size Speed StartTime StopTime Tint TurnRate
	Velocity Viewport Volume Zoom`

func isZero(value any) bool {
	members, isObject := value.(map[string]any)
	for _, member := range members {
		if !isZero(member) {
			return false
		}
	}
	return isObject || value == "" || value == json.Number("0")
}

func TestEachComponentOfTheEngineIsInAnArchivedSave(t *testing.T) {
	saved := map[string]bool{}
	for _, path := range archived(t, "*.save") {
		a, saves := startArchivedGame(t, stem(path))
		must(t, saves.Decode(contents(t, path)))
		for _, l := range partsOf(a).Lists[ecs.ComponentList] {
			saved[l.Name] = saved[l.Name] || l.Values.Len() > 0
		}
	}
	excused := []string{
		"ecs.uuid",                                       // which a script cannot give; save/testdata/v1.save has some
		"script.newborn",                                 // with which no tick ends
		"netplay.copy", "netplay.labels", "netplay.ties", // which only clients have
	}
	for name, ok := range saved {
		if !ok && !slices.Contains(excused, name) {
			t.Errorf("no save has a %s: add a game that does to %s/games", name, archive)
		}
	}
}

func partsOf(a *app.App) *ecs.Contents {
	return a.World().Export()
}
