package script_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

// silence is a WAV file of two samples.
const silence = "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x44\xac\x00\x00\x88\x58\x01\x00\x02\x00\x10\x00data\x04\x00\x00\x00\x00\x00\x00\x00"

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func luaBlocks(t *testing.T, page string) (blocks []string) {
	t.Helper()
	for _, m := range regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(readFile(t, page), -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

// Each block of Lua on any page is a whole program. The tutorial's are parts of the
// games in examples/tutorial, whose own test sees to them.
func TestEachProgramInTheManualRuns(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"../*.md", "../docs/*.md", "../demos/*/*.md", "../examples/*/*.md"} {
		found, _ := filepath.Glob(pattern)
		pages = append(pages, found...)
	}
	picture, printed := string(whiteImage(64, 16)), ""
	for _, page := range slices.DeleteFunc(pages, func(page string) bool { return filepath.Base(page) == "tutorial.md" }) {
		for i, block := range luaBlocks(t, page) {
			t.Run(fmt.Sprint(filepath.Base(page), " ", i+1), func(t *testing.T) {
				g := start(t, block, "ship.png", picture, "crate.png", picture, "hero.png", picture, "coin.png", picture, "chime.wav", silence,
					"wave.kage", readFile(t, "../docs/gallery/wave.kage"), "palette.png", picture, "dusk.png", string(whiteImage(256, 16)),
					"foes.csv", "name,speed,flies\nbat,90,true\n", "hero.aseprite", heroDocument("\x00\xff\x00\xff"),
					"keep.ldtk", keepFiles(t)[1], "Cellar.ldtkl", keepFiles(t)[3])
				_, err := render.Screenshot(g.savingTo(t.TempDir()).play(200).App)
				if g.must(err); filepath.Base(page) == "lua.md" {
					printed += g.out.String()
				}
			})
		}
	}
	if want := "boom at\t0\nred\tlost one\n"; printed != want {
		t.Errorf("they printed %q, want %q", printed, want)
	}
}

func plainApp(t *testing.T, game shoal.Game) *app.App {
	t.Helper()
	a, err := shoal.New(game, app.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return a
}

func TestCheckReportsAScriptsOwnErrorThatReadsLikeAMissingFile(t *testing.T) {
	faults := script.Check(plainApp(t, shoal.Game{Files: folder(`error("there is no file of levels")`)}), script.Options{})
	if len(faults) != 1 || faults[0].Error() != "main.lua:1: there is no file of levels" {
		t.Errorf("got %q", faults)
	}
}

func TestCheckReportsEveryFaultAtOnce(t *testing.T) {
	files := folder(`shoal.prefab("a", { Sprit = {} })
shoal.prefab("b", { Sprite = "tile.png" })
shoal.system("s", { scene = "levle" }, function() require "helpr" end)
shoal.scene.define("level", {})
local fine = { "tiles.png", "level" .. 1 .. ".tmx", "art/" .. "x.png", ("%d.png"):format(1) }
shoal.on("strat", print) shoal.on("stars", print) shoal.on("anything", print)
shoal.script("s", { began = print, died = print, update = function(e) e:emit("died") e:emit("stars") end })`,
		"helper.lua", "local x = = 1\nreturn 'boom.wav'",
		"more/unfinished.lua", "if true then\n",
		"cave.tmx", `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">`+"\n"+`<tileset firstgid="1" source="rock.tsx"/></map>`,
		"broken.png", "not a picture",
	)
	faults := script.Check(plainApp(t, shoal.Game{Files: files}), script.Options{})
	wanted := []string{
		"broken.png: ", "cave.tmx:2: ", "helper.lua:1: unexpected symbol near '='", `helper.lua:2: there is no file "boom.wav"`,
		`main.lua:1: prefab "a": there is no component "Sprit" (did you mean "Sprite"?)`,
		`main.lua:2: there is no file "tile.png" (did you mean "tiles.png"?)`,
		`main.lua:3: there is no scene "levle"`, `main.lua:3: there is no file "helpr.lua" (did you mean "helper.lua"?)`,
		`main.lua:6: nothing sends the event "strat" (did you mean "start"?)`,
		`main.lua:7: nothing sends the event "began" (did you mean "Began"?)`, `main.lua:7: nothing sends the event "update" (did you mean "tick"?)`,
		"more/unfinished.lua:2: 'end' expected (to close 'if' at line 1)",
	}
	if len(faults) != len(wanted) {
		t.Fatalf("got %d faults, want %d: %q", len(faults), len(wanted), faults)
	}
	for i, want := range wanted {
		if !strings.HasPrefix(faults[i].Error(), want) {
			t.Errorf("fault %d is %q, want %q", i, faults[i], want)
		}
	}
	source, _ := os.ReadFile("testdata/tour.lua")
	if faults := script.Check(plainApp(t, shoal.Game{Files: folder(string(source))}), script.Options{}); len(faults) > 0 {
		t.Errorf("a good game has faults: %q", faults)
	}
}
