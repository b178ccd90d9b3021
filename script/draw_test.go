package script_test

import (
	"bytes"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
)

const strip = `shoal.window { width = 8, height = 1 } local d, R, G, B = shoal.draw, "#f00", "#0f0", "#00f" `

func drawn(top, body string) string {
	return strip + top + ` shoal.system("d", { phase = "draw" }, function() ` + body + ` end)`
}

func (g game) screenshot() *image.RGBA {
	g.t.Helper()
	img, err := render.Screenshot(g.App)
	g.must(err)
	return img
}

// spelled returns the top row of the picture, with a letter for each pure colour.
func (g game) spelled() (row string) {
	g.t.Helper()
	letters := map[color.RGBA]string{{A: 255}: ".", {R: 255, A: 255}: "r", {G: 255, A: 255}: "g", {B: 255, A: 255}: "b", {R: 255, G: 255, A: 255}: "y"}
	img := g.screenshot()
	for x := range img.Rect.Dx() {
		row += (letters[img.RGBAAt(x, 0)] + "?")[:1]
	}
	return row
}

func TestTheDrawList(t *testing.T) {
	const images = `shoal.image.make("rgb", 3, 1, { R, G, { 0, 0, 1 } }) shoal.image.target("pad", 2, 1)
		shoal.image.make("fn", 2, 1, function(x) if x == 1 then return G end end) shoal.image.make("bytes", 1, 1, "\0\0\255\255")`
	for body, want := range map[string]string{
		`d.push() d.translate(4, 0) d.scale(2) d.rect(0, 0, 1, 1, R) d.pop() d.rect(0, 0, 1, 1, G)`:                       "g...rr..",
		`d.translate(3, 1) d.rotate(math.pi) d.image("rgb", 1.5, 0.5)`:                                                    "bgr.....",
		`d.push() d.clip(2, 0, 3, 1) d.clear(R) d.pop() d.blend("add") d.rect(4, 0, 2, 1, G)`:                             "..rryg..",
		`d.image("fn", 1, 0.5) d.image("bytes", 3.5, 0.5)`:                                                                ".g.b....",
		`d.nine_slice("rgb", 0, 0, 7, 1, { left = 1, right = 1 })`:                                                        "rgggggb.",
		`d.nine_slice("rgb", 0, 0, 7, 1, { tile = true })`:                                                                "rgbrgbr.",
		`d.strip({ { 6, 0.5 }, { 0, 0.5 } }, 1, { image = "rgb" })`:                                                       "bbggrr..",
		`d.path({ { 1, 0.5 }, { 3, 0.5 } }, B) d.smooth(true) d.rect(4.5, -2, 3, 5, R)`:                                   ".bb.?rr?",
		`d.mesh({ { 0, 0, 0, 0 }, { 6, 0, 3, 0 }, { 6, 1, 3, 1 }, { 0, 1 } }, { 1, 2, 3, 1, 3, 4 }, { image = "rgb" })`:   "rrggbb..",
		`d.mesh { { 0, 0, color = R }, { x = 6, y = 0, color = R }, { 0, 1, 0, 0, R } }`:                                  "rrr.....",
		`d.push() d.mask(function() d.push() d.rect(1, 0, 2, 1) end) d.rect(0, 0, 8, 1, R) d.pop() d.rect(7, 0, 1, 1, G)`: ".rr....g",
		`d.mask(function() d.rect(1, 0, 2, 1) end, true) d.rect(0, 0, 5, 1, R)`:                                           "r..rr...",
		`d.translate(2, 0) d.image("pad", 1, 0.5) d.on("pad", function() d.clear(B) d.rect(1, 0, 1, 1, G) end)`:           "..bg....",
		`pcall(d.on, "pad", function() d.push() error("x") end) d.rect(0, 0, 1, 1, R)`:                                    "r.......",
		`shoal.image.make("bytes", 1, 1, { R }) d.image("bytes", 0.5, 0.5)`:                                               "r.......",
	} {
		if got := start(t, drawn(images, body)).play(1).spelled(); got != want {
			t.Errorf("%s\ngave %s, want %s", body, got, want)
		}
	}
}

func TestFaultsOfDrawing(t *testing.T) {
	for body, want := range map[string]string{
		`d.pop()`: "no push to match",
		`d.push() d.mask(function() d.pop() end)`:     "no push to match",
		`for i = 1, 999 do d.push() end`:              "have had no pop",
		`for i = 1, 99 do d.mask(function() end) end`: "masks are in force",
		`d.on("tiles.png", function() end)`:           "not made by shoal.image.target",
		`d.mesh({ { 0, 0 } }, { 0, 1, 2 })`:           "count from 1",
		`d.mesh({ { 0, 0 } }, { 1, 1, 2 })`:           "none of its 1 vertices",
		`shoal.image.make("new", 1, 1, { R })`:        "a frame may only replace",
		`shoal.image.make("tiles.png", 1, 1, { R })`:  "that of another asset",
		`shoal.image.make("dot", 2, 1, { R })`:        "2 pixels, and the list 1",
		`shoal.image.make("dot", 1, 1, { "red" })`:    "is not a colour",
		`shoal.image.make("dot", 0, 99999, "")`:       "each side must be",
	} {
		_, err := render.Screenshot(start(t, drawn(`shoal.image.make("dot", 1, 1, { G })`, body)).App)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", body, err, want)
		}
	}
}

// litGame has each component of light and geometry, a map that is dug, and an image that ticks make.
const litGame = `
shoal.window { width = 64, height = 48 }
shoal.image.make("dot", 1, 1, { "#fff" })
shoal.image.make("leans", 32, 16, function(x) return { x / 32, 0.5, 1 } end)
local map, lamp
shoal.on("start", function()
  local rows = {}
  for y = 1, 6 do rows[y] = { 2, 2, 2, 2, 1, 2, 2, 2 } end
  map = shoal.map.make { image = "tiles.png", width = 8, height = 8, solid = { 1 }, tiles = rows }
  shoal.spawn { Ambient = { color = "#000", glow = { 3 } }, NormalMap = { image = "tiles.png", normals = "leans" } }
  lamp = shoal.spawn { Position = { 4, 20 }, Velocity = { 30, 0 }, Light = { radius = 200, depth = 0, softness = 2, flicker = 0.3 },
    Trail = { layer = 3, image = "dot" } }
  shoal.spawn { Position = { 10, 40 }, Occluder = { corners = { { 0, 0 }, { 5, 0 } } }, Rope = { to = lamp, length = 30 },
    Mesh = { vertices = { { 0, 0 }, { 9, 0, color = "#f00" }, { 0, 7 } }, indices = { 1, 2, 3 } } }
  shoal.spawn { Position = { 10, 6 }, NineSlice = { image = "dot", size = { 9, 9 }, tint = "#0f0", layer = 1 }, Mask = { radius = 3, layer = 1 } }
end)
shoal.system("dig", function()
  if shoal.tick() == 10 then
    shoal.map.set_tile(map, "tiles", 4, 2, 2)
    shoal.image.make("dot", 1, 1, { "#08f" })
    shoal.image.make("new", 1, 1, { "#f0f" })
  end
  if shoal.tick() == 20 then lamp.Sprite = { image = "new", layer = 3 } end
end)`

func TestLightsFollowEditsAndAreSavedAndRewound(t *testing.T) {
	g := start(t, litGame).play(5)
	early := g.screenshot()
	var snapshot ecs.Snapshot
	g.World().Snapshot(&snapshot)
	g.play(10)
	dug := g.screenshot()
	if before, after := early.RGBAAt(50, 20).R, dug.RGBAAt(50, 20).R; before != 0 || after < 40 {
		t.Errorf("behind the wall the light is %d, and behind the hole %d", before, after)
	}
	data, err := ecs.ResourceOf[save.Saves](g.World()).Encode()
	g.must(err)

	other := start(t, litGame).play(1)
	other.must(ecs.ResourceOf[save.Saves](other.World()).Decode(data))
	if !bytes.Equal(other.screenshot().Pix, dug.Pix) {
		t.Error("a loaded game looks different")
	}
	if !bytes.Equal(other.play(10).screenshot().Pix, g.play(10).screenshot().Pix) {
		t.Error("a loaded game goes on differently")
	}
	g.must(g.Restore(func(w *ecs.World) error { w.Restore(&snapshot); return nil }))
	if !bytes.Equal(g.screenshot().Pix, early.Pix) {
		t.Error("a rewound game looks different")
	}
}

func TestDrawingAllocatesNothing(t *testing.T) {
	g := start(t, drawn(`local points = { { 0, 0 }, { 4, 0 }, { 0, 4 } } local o = { tint = R }`,
		`d.push() d.rotate(1) d.rect(0, 0, 1, 1, R) d.polygon(points, G) d.mesh(points) d.strip(points, 2) d.image("tiles.png", 0, 0, o) d.pop()`)).play(3)
	if allocs := testing.AllocsPerRun(5, func() { g.must(g.Draw()) }); allocs != 0 {
		t.Errorf("a frame allocates %v times", allocs)
	}
}

func TestAReloadRemakesTheTopLevelsImagesAndKeepsThoseOfTicks(t *testing.T) {
	main := func(color string) string {
		return drawn(`shoal.image.make("a", 1, 1, { `+color+` }) shoal.image.make("b", 1, 1, { `+color+` })
			shoal.system("s", function() if shoal.tick() == 1 then shoal.image.make("b", 1, 1, { B }) end end)`,
			`d.image("a", 0.5, 0.5) d.image("b", 1.5, 0.5)`)
	}
	e := startEditing(t, main("R"))
	e.play(3)
	if got := e.save("main.lua", main("G")).play(2).spelled(); got != "gb......" {
		t.Errorf("got %s", got)
	}
}

func TestClientsSeeAnActorsLightAndTraceItsTrail(t *testing.T) {
	_, ann, _, run := match(t, `shoal.window { width = 64, height = 8, background = "#000040" } shoal.net.enable()
		shoal.system("make", { side = "server" }, function()
			if shoal.tick() ~= 1 then return end
			shoal.spawn { Position = { 0, 4 }, Velocity = { 40, 0 }, Health = {}, Light = { radius = 999 },
				Occluder = { corners = { { 0, 0 }, { 0, 1 } }, hidden = true },
				Trail = { seconds = 2, color = "#f00", end_color = "#f00", taper = 0 } }
		end)`)
	run(90)
	img := ann.screenshot()
	if trail, lit := img.RGBAAt(30, 4).R, img.RGBAAt(63, 0).B; trail < 250 || lit < 120 {
		t.Errorf("the trail's red is %d, and the lit background's blue %d", trail, lit)
	}
}
