package script_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

// silence is a WAV file of two samples.
const silence = "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x44\xac\x00\x00\x88\x58\x01\x00\x02\x00\x10\x00data\x04\x00\x00\x00\x00\x00\x00\x00"

func TestEachProgramInTheManualRuns(t *testing.T) {
	page, err := os.ReadFile("../docs/lua.md")
	if err != nil {
		t.Fatal(err)
	}
	picture, printed := string(whiteImage(64, 16)), ""
	for _, block := range regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		g := start(t, block[1], "ship.png", picture, "crate.png", picture, "hero.png", picture, "coin.png", picture, "chime.wav", silence)
		_, err := render.Screenshot(g.play(200).App)
		g.must(err)
		printed += g.out.String()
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

func TestAnnotationsDescribeAllThatAScriptFinds(t *testing.T) {
	text, err := script.Annotations(plainApp(t, shoal.Game{}), script.Options{Expose: []script.Binding{
		script.Component[Fuel](), script.Function("game.ask(who, times?)", "Asks.", func(string, int) (bool, error) { return true, nil }),
	}})
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{
		"---Asks.\n---@param who string\n---@param times? integer\n---@return boolean\nfunction game.ask(who, times) end\n",
		"---@class shoal.Fuel\n---@field litres? number\n", "---@field Sprite shoal.Sprite\n", "function Entity:despawn() end",
	}
	g := start(t, `local function list(path, t)
		for name, v in pairs(t) do
			if type(v) == "function" then print("function " .. path .. name .. "(") elseif not pcall(setmetatable, v, getmetatable(v)) then
				print(path .. name .. " = nil") else list(path .. name .. ".", v) end
		end
	end
	list("shoal.", shoal)
	assert(loadfile("api.lua"))`, "api.lua", text)
	if wanted = append(wanted, strings.Split(strings.TrimSpace(g.out.String()), "\n")...); len(wanted) < 100 {
		t.Errorf("the script found only %d names", len(wanted))
	}
	for _, line := range regexp.MustCompile(`(?m)^---@.*`).FindAllString(text, -1) {
		line, _, _ = strings.Cut(line, " # ")
		for _, class := range regexp.MustCompile(`shoal\.[A-Z]\w*`).FindAllString(line, -1) {
			if !strings.Contains(text, "---@alias "+class+" ") {
				wanted = append(wanted, "---@class "+class+"\n")
			}
		}
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("the annotations lack %q", want)
		}
	}
}

func TestCheckReportsEveryFaultAtOnce(t *testing.T) {
	files := folder(`shoal.prefab("a", { Sprit = {} })
shoal.prefab("b", { Sprite = "tile.png" })
shoal.system("s", { scene = "levle" }, function() require "helpr" end)
shoal.scene.define("level", {})
local fine = { "tiles.png", "level" .. 1 .. ".tmx", "art/" .. "x.png", ("%d.png"):format(1) }`,
		"helper.lua", "local x = = 1\nreturn 'boom.wav'",
		"more/unfinished.lua", "if true then\n",
		"cave.tmx", `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">`+"\n"+`<tileset firstgid="1" source="rock.tsx"/></map>`,
		"broken.png", "not a picture",
	)
	faults := script.Check(plainApp(t, shoal.Game{Files: files}), script.Options{})
	wanted := []string{
		"broken.png: ", "cave.tmx:2: ", "helper.lua:1: syntax error", `helper.lua:2: there is no file "boom.wav"`,
		`main.lua:1: prefab "a": there is no component "Sprit" (did you mean "Sprite"?)`,
		`main.lua:2: there is no file "tile.png" (did you mean "tiles.png"?)`,
		`main.lua:3: there is no scene "levle"`, `main.lua:3: there is no file "helpr.lua" (did you mean "helper.lua"?)`,
		"more/unfinished.lua:1: syntax error near '<eof>'",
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
