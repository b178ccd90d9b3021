package script_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/script"
)

// faultsOf returns what a check finds in a game, a line for each fault.
func faultsOf(t *testing.T, main string, more ...string) string {
	var lines []string
	for _, fault := range script.Check(plainApp(t, shoal.Game{Files: folder(main, more...)}), script.Options{}) {
		lines = append(lines, fault.Error())
	}
	return strings.Join(lines, "\n")
}

func TestCheckOpensWhateverAScriptNames(t *testing.T) {
	const tiff, aiff = "II*\x00\x00", "FORM\x00\x00\x00\x00AIFF"
	files := []string{"boss.tiff", tiff, "roar.aiff", aiff, "boss.dat", tiff, "notes.txt", "hello", "old.woff", "wOFF\x00"}
	for main, want := range map[string]string{
		`local unnamed = "boss"`: "",
		`local words = { "notes.txt", "v1.2", "Hello.", "https://example.org/a.png" }`: "",
		`shoal.prefab("boss", { Sprite = "boss.tiff" })`:                               "main.lua:1: boss.tiff: is a TIFF image, not",
		`local cries = { "roar.aiff" }`:                                                "main.lua:1: roar.aiff: is an AIFF sound, not",
		`local skin = "boss.dat"`:                                                      "main.lua:1: boss.dat: is a TIFF image, not",
		`local style = { font = "old.woff" }`:                                          "main.lua:1: old.woff: is a WOFF font, not",
		`shoal.assets { boss = "boss.tiff" }`:                                          "main.lua:1: boss.tiff: is a TIFF image, not",
		`local skin = "gone.gif"`:                                                      `main.lua:1: there is no file "gone.gif"`,
		onStart(`shoal.sound.play("tiles.png")`):                                       "main.lua:1: tiles.png: is a PNG image, not",
		onStart(`shoal.spawn { Sprite = "notes.txt" }`):                                "main.lua:1: notes.txt: is a text file, not",
		onStart(`dofile "gone.lua"`):                                                   `main.lua:1: there is no file "gone.lua"`,
	} {
		got := faultsOf(t, main, files...)
		if !strings.HasPrefix(got, want) || strings.Contains(got, "\n") || want == "" && got != "" {
			t.Errorf("%s\ngave %q\nwant %q", main, got, want)
		}
	}
	const sheet = `{"frames": [{"frame": {"w": 1, "h": 1}}], "meta": {"image": "hero.tiff"}}`
	if got := faultsOf(t, "", "hero.json", sheet, "hero.tiff", tiff); !strings.HasPrefix(got, "hero.tiff: is a TIFF image") {
		t.Errorf("a sheet's picture gave %q", got)
	}
}

func TestCheckOpensWhateverAMapNames(t *testing.T) {
	const tiff, aiff = "II*\x00\x00", "FORM\x00\x00\x00\x00AIFF"
	const tileset = `<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="../tiles.png"/>`
	naming := func(file string) string {
		return `<properties><property name="p" type="file" value="` + file + `"/></properties>`
	}
	for inside, want := range map[string]string{
		`<imagelayer><image source="../boss.tiff"/></imagelayer>`:                   `maps/a.tmx:2: image "../boss.tiff": is a TIFF image`,
		`<objectgroup><object template="gone.tx"/></objectgroup>`:                   `maps/a.tmx:2: template "gone.tx"`,
		`<properties><property name="p" value="gone.ogg"/></properties>`:            "",
		naming("../tiles.png") + naming("a.tmx") + naming("notes.txt") + naming(""): "",
		naming("../roar.aiff"): `maps/a.tmx: property "p": roar.aiff: is an AIFF sound`,
		naming("gone.ogg"):     `maps/a.tmx: property "p": there is no file "maps/gone.ogg"`,
		`<group><imagelayer>` + naming("../boss.dat") + `</imagelayer></group>`:                             `maps/a.tmx: property "p": boss.dat: is a TIFF image`,
		`<objectgroup><object>` + naming("b.tmx") + `</object></objectgroup>`:                               `maps/a.tmx:2: property "p": there is no file "maps/b.tmx"`,
		tileset + naming("gone.png") + `</tileset>`:                                                         `maps/a.tmx: property "p": there is no file`,
		tileset + `<tile id="0">` + naming("gone.png") + `</tile></tileset>`:                                `maps/a.tmx: property "p": there is no file`,
		`<properties><property name="door" type="class">` + naming("gone.wav") + `</property></properties>`: `maps/a.tmx: property "door": there is no file`,
	} {
		level := `<map width="1" height="1" tilewidth="8" tileheight="8">` + "\n" + inside + `</map>`
		got := faultsOf(t, "", "maps/a.tmx", level, "boss.tiff", tiff, "boss.dat", tiff, "roar.aiff", aiff)
		if !strings.HasPrefix(got, want) || strings.Contains(got, "\n") || want == "" && got != "" {
			t.Errorf("%s\ngave %q\nwant %q", inside, got, want)
		}
	}
	if got := faultsOf(t, "", keepFiles(t)...); !strings.HasPrefix(got, `keep.ldtk#Hall: property "music": there is no file "sound/hall.ogg"`) {
		t.Errorf("a field of a level gave %q", got)
	}
}

func TestCheckLetsAnOptionalModuleBeMissing(t *testing.T) {
	for _, main := range []string{
		`local function now() if pcall(require, "socket") then return require("socket").gettime() end end`,
		`local ok, bit = pcall(function() return (require "bit") end)`,
		`xpcall(function() print(1) dofile("mine.lua") end, print)`,
		`local ok, json = pcall(require, "lib.json")`,
		`local own = loadfile("mine.lua")`,
		`package.path = package.path .. ";lib/?.lua" ` + onStart(`require "far"`),
	} {
		if got := faultsOf(t, main, "lib/far.lua", ""); got != "" {
			t.Errorf("%s\ngave %s", main, got)
		}
	}
	for _, main := range []string{onStart(`pcall(print, (1)) require "socket"`), onStart(`pcall(require, "bit") require "socket"`)} {
		if got := faultsOf(t, main); !strings.HasPrefix(got, `main.lua:1: there is no file "socket.lua"`) || strings.Contains(got, "\n") {
			t.Errorf("%s\ngave %q", main, got)
		}
	}
}

func TestCheckFollowsShortNamesForTheEngine(t *testing.T) {
	const brokenTheme = "look.json:1: gone.png"
	for main, want := range map[string]string{
		"local ui = shoal.ui -- short\nfunction menu() ui.theme('look.json') end":            brokenTheme,
		"local n, ui, code = 1, shoal.ui, ''\nfunction menu() ui.theme 'look.json' end":      brokenTheme,
		"function menu()\n  local skin = shoal.ui.theme\n  skin('look.json')\nend":           brokenTheme,
		"local play = shoal.sound.play\nfunction beep() play('tiles.png') end":               "tiles.png: is a PNG image, not",
		"local read = shoal.read\nlocal mail = { read = 'yes' }":                             "",
		"local a, ui = print(1, shoal.ui, 2), {}\nfunction menu() ui.theme('look.json') end": "",
		"function f()\n  local t = shoal.read('look.json')\n  t('gone')\nend":                "",
	} {
		got := faultsOf(t, main, "look.json", `{"skins": {"button": {"image": "gone.png"}}}`)
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngave %q\nwant %q", main, got, want)
		}
	}
}

func TestCheckListsAMissingIconOnce(t *testing.T) {
	got := faultsOf(t, "shoal.window {\n icon = 'gone.png' }")
	if !strings.HasPrefix(got, `main.lua:2: there is no file "gone.png"`) || strings.Contains(got, "\n") {
		t.Error(got)
	}
}
