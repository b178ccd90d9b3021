package script_test

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	ase "github.com/shoal/shoal/internal/testtool/asetest"
	"github.com/shoal/shoal/save"
)

// heroDocument has a red frame, and then one of another colour, which is the tag "hit".
func heroDocument(second string) string {
	fill := func(pixel string) []byte { return ase.Cel{}.Pixels(8, 8, strings.Repeat(pixel, 64)) }
	return string(ase.File(ase.Header{Width: 8, Height: 8},
		ase.Frame(100, ase.Layer{}.Chunk(), fill("\xff\x00\x00\xff"), ase.Tag("hit", 1, 1, 0, 0), ase.Tag("walk", 0, 1, 0, 0),
			ase.Slice("sword", 1, [4]int{1, 2, 6, 5}, [4]int{1, 2, 3, 1}, [2]int{4, 3})),
		ase.Frame(100, fill(second))))
}

// keepFiles are an LDtk project of two levels, with pairs of texts replaced.
func keepFiles(t *testing.T, pairs ...string) []string {
	edit := strings.NewReplacer(slices.Concat(pairs, []string{"keep/Cellar", "Cellar"})...)
	return []string{
		"keep.ldtk", edit.Replace(readFile(t, "../tilemap/testdata/keep.ldtk")),
		"Cellar.ldtkl", edit.Replace(readFile(t, "../tilemap/testdata/keep/Cellar.ldtkl")),
		"tiles.png", string(whiteImage(32, 16)),
	}
}

func (g game) reloaded(main string, more ...string) game {
	g.t.Helper()
	data, err := ecs.ResourceOf[save.Saves](g.World()).Encode()
	g.must(err)
	other := start(g.t, main, more...)
	other.must(ecs.ResourceOf[save.Saves](other.World()).Decode(data))
	return other
}

func TestAnAsepriteDocumentIsASpriteAndASheetThatReloads(t *testing.T) {
	main := onStart(`
		shoal.spawn { Position = { 10, 10 }, Sprite = "hero.aseprite" }
		shoal.spawn { Position = { 30, 10 }, Sprite = "hero.aseprite", Animation = { sheet = "hero.aseprite", clip = "hit" } }
		local s = shoal.sheet.slice("hero.aseprite", "sword", 1)
		print(shoal.sheet.slice("hero.aseprite", "sword"), s.x, s.height, s.left, s.top, s.right, s.bottom, s.pivot.x, shoal.sheet.clips("hero.aseprite")[2])`)
	red, green, blue := color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}
	shows := func(g game, want color.RGBA) {
		t.Helper()
		if picture := g.play(2).screenshot(); picture.RGBAAt(10, 10) != red || picture.RGBAAt(30, 10) != want {
			t.Errorf("it shows %v and %v, want %v", picture.RGBAAt(10, 10), picture.RGBAAt(30, 10), want)
		}
	}
	e := startEditing(t, main, "hero.aseprite", heroDocument("\x00\xff\x00\xff"))
	shows(e.game, green)
	e.printed("nil 1 5 1 2 2 2 4 walk")
	shows(e.save("hero.aseprite", heroDocument("\x00\x00\xff\xff")).game, blue)
	shows(e.reloaded(main, "hero.aseprite", heroDocument("\x00\xff\x00\xff")), green)
}

func TestAnLDtkLevelGivesItsEntitiesEveryTypeOfField(t *testing.T) {
	start(t, `shoal.prefab("Door", { Position = {} })`+onStart(`
		local map = shoal.map.spawn("keep.ldtk", { at = { 100, 0 }, classes = { Guard = function(e, o)
			local p = o.properties
			print(o.name, o.x, o.y, o.width, o.height)
			print(p.life, p.speed, p.awake, p.says, p.tint, p.nothing, p.tags[1], unpack(p.loot))
			print(p.path[2].x, p.path[2].y, p.path[2].cx, p.icon.image, p.icon.x, p.keeps[1] == shoal.find("door"), p.home.level, p.home.name)
		end } })
		print(shoal.map.properties(map).music, shoal.map.tile(map, "Ground", 3, 1), shoal.map.tile(map, "Decor 2", 0, 0) % 16, shoal.map.bounds(map))
		print(pcall(shoal.map.set_tile, map, "Ground", 0, 0, 4) == false)`), keepFiles(t)...).play(1).printed(
		"guard 108 4 8 4",
		"3 1.5 true 멈춰 #AA00BB nil foe Key false Gold",
		"128 12 3 tiles.png 16 true keep.ldtk#Cellar bed",
		"sound/hall.ogg 3 2 100 0 36 16",
		"true")
}

func TestAnLDtkWorldIsEditedSavedAndReloaded(t *testing.T) {
	main := onStart(`shoal.state.maps = shoal.map.spawn_world("keep.ldtk")
		shoal.map.set_tile(shoal.state.maps[2], "Ground", 0, 0, 2)`) + `
		shoal.system("look", function()
			local cellar = shoal.state.maps[2]
			print(shoal.map.levels("keep.ldtk")[2].x, shoal.map.solid_at(cellar, 40, 4), shoal.map.solid_at(cellar, 48, 4))
		end)`
	e := startEditing(t, main, keepFiles(t)...)
	e.play(1).printed("36 false false")
	e.save("Cellar.ldtkl", keepFiles(t, "[1, 2]", "[1, 1]")[3]).play(1).printed("36 false true")
	e.reloaded(main, keepFiles(t, "[1, 2]", "[1, 1]")...).play(1).printed("36 false true")
}

func TestAClientGetsALevelThatItNeverNamed(t *testing.T) {
	_, ann, _, run := match(t, `shoal.net.enable {}
		shoal.system("make", { side = "server" }, function()
			if shoal.tick() == 3 then shoal.map.spawn("keep.ldtk#" .. "Cellar", { at = { 100, 100 } }) end
		end)`, keepFiles(t)...)
	run(90)
	if got := ann.screenshot().RGBAAt(104, 104); got != (color.RGBA{R: 255, A: 255}) {
		t.Errorf("the client shows %v", got)
	}
}

func TestCheckReadsEveryLevelAndFrame(t *testing.T) {
	document := heroDocument("\x00\xff\x00\xff")
	keep := func(pairs ...string) []string { return append(keepFiles(t, pairs...), "sound/hall.ogg", silence) }
	for _, c := range []struct {
		main, want string
		files      []string
	}{
		{`local a, b = "keep.ldtk#Cellar", "keep.ldtk#" .. "Hall"`, "", keep()},
		{`local level = "keep.ldtk#Celar"`, `main.lua:1: keep.ldtk: there is no level "Celar"`, keep()},
		{`local level = "kep.ldtk#Cellar"`, `main.lua:1: there is no file "kep.ldtk"`, keep()},
		{"", `Cellar.ldtkl: level "Cellar": layer "Ground": it has 1 values`, keep("[1, 2]", "[1]")},
		{"", "a.world: gone.tmx: file not found", []string{"a.world", `{"maps": [{"fileName": "gone.tmx", "width": 1, "height": 1}]}`}},
		{"", "a.ase: the Aseprite document is damaged: the pixels of frame 2", []string{"a.ase", document[:len(document)-1] + "?"}},
		{"", "a.flac: the FLAC sound is cut short", []string{"a.flac", "fLaC\x00\x00"}},
		{"", "a.gif: the GIF image is", []string{"a.gif", "GIF89a"}},
	} {
		if got := faultsOf(t, c.main, c.files...); !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") || c.want == "" && got != "" {
			t.Errorf("%s\ngave %q\nwant %q", c.main, got, c.want)
		}
	}
}

func TestALuaGeneratorIsHeardAndChangesNoHash(t *testing.T) {
	main := `local made = 0
		shoal.sound.generate("hum", { rate = 24000 }, function(t)
			made = made + 1
			if t < 0.5 then return math.sin(t * 2000) * shoal.state.loudness, math.random() * 0 end
		end)` + onStart(`shoal.state.loudness = 0.5 shoal.sound.play("hum")`) + `
		shoal.system("count", function() shoal.state.n = made + math.random() end)`
	play := func(samplesAFrame int) (hash uint64, peaks [2]float64) {
		g := start(t, main)
		samples := make([]float32, 2*samplesAFrame)
		for frame := range 60 {
			audio.MixerOf(g.play(1).World()).Render(samples)
			for _, x := range samples {
				peaks[frame/40] = max(peaks[frame/40], math.Abs(float64(x)))
			}
		}
		return g.World().Hash(), peaks
	}
	heard, peaks := play(800)
	unheard, _ := play(0)
	if heard != unheard || math.Abs(peaks[0]-0.5) > 0.1 || peaks[1] != 0 {
		t.Errorf("the hashes are %x and %x, and the peaks %v", heard, unheard, peaks)
	}

	g := start(t, `shoal.sound.generate("bad", function() return "loud" end)`+onStart(`shoal.sound.play("bad")`))
	if err := g.Play(); err == nil || !strings.Contains(err.Error(), "main.lua:1: the function of a sound must return") {
		t.Errorf("a bad sample gave %v", err)
	}
}
