package script_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// after is code that runs once, on a tick.
func after(tick, code string) string {
	return `shoal.system("at` + tick + `", function() if shoal.tick() == ` + tick + ` then ` + code + ` end end)` + "\n"
}

type Motor struct {
	Power float32 `default:"160"`
	Gears int     `default:"5"`
}

func TestAnExplicitZeroIsZeroAndTheRestHaveTheirDefaults(t *testing.T) {
	options := script.Options{Expose: []script.Binding{script.Component[Motor]()}}
	g, err := load(t, shoal.Game{Files: folder(onStart(`
		local e = shoal.spawn{Motor = {gears = 0}, Camera = true, SoundLoop = {volume = 0}, Local = {}, Crowd = 0}
		print(e.Motor.power, e.Motor.gears, e.Camera.zoom, e.SoundLoop.volume, e.SoundLoop.pitch, e.Local.scale.x, e.Crowd.mass)
		e:set{SoundLoop = {pan = 1}}
		e.Motor.gears = nil
		print(e:clone().SoundLoop.volume, e.Motor.gears)
	`))}, app.Config{Workers: 1}, options)
	g.must(err)
	g.play(1).printed("160 0 1 0 1 1 0", "0 5")

	a, err := shoal.New(shoal.Game{}, app.Config{Workers: 1})
	g.must(err)
	defer a.Close()
	text, err := script.Annotations(a, options)
	g.must(err)
	for _, want := range []string{"---@field power? number # Default: 160.", `Default: "#ffffffff".`, "Default: {1, 1}.", "Default: math.huge."} {
		if !strings.Contains(text, want) {
			t.Errorf("the annotations lack %s", want)
		}
	}
}

func TestAClearColourIsNeverVisible(t *testing.T) {
	start(t, onStart(`
		local plain = shoal.spawn{Sprite = {}}
		print(plain.Sprite.tint, shoal.spawn{Sprite = {tint = {0, 0, 0, 0}}}.Sprite.tint)
		shade = shoal.spawn{Sprite = {tint = "#000"}, Tween = {field = "Sprite.tint", to_color = "#00000000", seconds = 0.5}}
	`)+after("14", `print(shade.Sprite.tint)`)+after("40", `print(shade.Sprite.tint)`)).
		play(41).printed("#ffffffff #00000000", "#00000080", "#00000000")
}

func TestNoSpellingOfAClearColourIsDrawn(t *testing.T) {
	drawn := func(colour string) bool {
		main := `shoal.window{width = 32, height = 32, background = "#00f"} local c = ` + colour + "\n" + onStart(`
			shoal.spawn{Position = 8, Sprite = {image = "tiles.png", tint = c}}
			shoal.spawn{Position = 8, Sprite = "tiles.png"}.Sprite.tint = c
			shoal.spawn{Position = 8, Text = {value = "#", style = {color = c}}}`) +
			inPhase("hud", `shoal.draw.rect(0, 0, 9, 9, c) shoal.draw.circle(9, 9, 9, c) shoal.draw.line(0, 0, 9, 9, c)`)
		g := start(t, main).play(2)
		shot, err := render.Screenshot(g.App)
		g.must(err)
		return bytes.Count(shot.Pix, []byte{0, 0, 0xff, 0xff}) != 32*32
	}
	for colour, want := range map[string]bool{`"#000"`: true, `"#00000000"`: false, `"#ffffff00"`: false, `{0, 0, 0, 0}`: false} {
		if drawn(colour) != want {
			t.Errorf("%s: drawn is %v", colour, !want)
		}
	}
}

func TestAScriptSeesTheHealthOfWhatItHasJustSpawned(t *testing.T) {
	start(t, onStart(`
		hero = shoal.spawn{Health = {max = 10}}
		print(hero.Health.current)
		hero.Health.current = hero.Health.current - 3
	`)+after("2", `print(hero.Health.current)`)).play(3).printed("10", "7")
}

func TestAChildShrinksToNothing(t *testing.T) {
	start(t, onStart(`pip = shoal.spawn{parent = shoal.spawn{Position = {}}, Position = {}, Scale = 1, Local = {},
		Tween = {field = "Local.scale", to_point = {0, 0}, seconds = 0.1}}`)+after("9", `print(pip.Scale.x)`)).play(10).printed("0")
}

func TestWhatIsTweenedToNothingIsNotDrawnWhole(t *testing.T) {
	const backdrop = `shoal.spawn{Position = 16, Sprite = "tiles.png"} `
	for field, spawn := range map[string]string{
		`"NineSlice.size", {0, 0}`:    `shoal.spawn{Position = 16, NineSlice = {image = "tiles.png", size = 20}}`,
		`"NineSlice.src.max", {0, 0}`: `shoal.spawn{Position = 16, NineSlice = {image = "tiles.png", src = {0, 0, 8, 8}}}`,
		`"Mask.size", {0, 0}`:         `shoal.spawn{Position = 16, Mask = {image = "tiles.png", size = 20}}`,
		`"Mask.src.max", {0, 0}`:      `shoal.spawn{Position = 16, Mask = {image = "tiles.png", src = {0, 0, 8, 8}}}`,
		`"Light.cone", 0`:             `shoal.spawn{Position = 16.25, Light = {radius = 40, cone = 2, angle = 0.7}}`,
	} {
		scenery := backdrop
		if strings.Contains(field, "NineSlice") {
			scenery = ""
		} else if strings.Contains(field, "Light") {
			scenery += `shoal.spawn{Camera = {center = 16}, Ambient = {color = "#000"}} `
		}
		g := start(t, `shoal.window{width = 32, height = 32}`+onStart(scenery+spawn+`:tween{`+field+`, 0.5}`))
		lit := func(ticks int) (pixels int) {
			shot := g.play(ticks).screenshot()
			for i := 0; i < len(shot.Pix); i += 4 {
				if shot.Pix[i] > 0 {
					pixels++
				}
			}
			return pixels
		}
		if first, last := lit(2), lit(40); first < 30 || last > 0 {
			t.Errorf("%s: %d pixels show at first, and %d at the end", field, first, last)
		}
	}
}

func TestAColliderWithAnEmptyMaskMeetsNothingButIsFound(t *testing.T) {
	start(t, onStart(`
		shoal.spawn{Position = {0, 20}, Collider = {size = {100, 10}, mask = 0}}
		ball = shoal.spawn{Position = {}, Velocity = {}, Collider = 8, Body = {gravity = 900}}
	`)+after("30", `print(ball.Position.y > 50, shoal.space.nearest(0, 20, 5) ~= nil)`)).play(31).printed("true true")
}

func TestAPolygonCountsItsCorners(t *testing.T) {
	start(t, onStart(`
		local p = shoal.spawn{Polygon = {corners = {{-50, 0}, {50, 30}, {0, 0}}}}.Polygon
		print(p.count)
		p.corners = p.corners
		print(p.count)
		p.corners = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}
		print(p.count)
	`)).play(1).printed("3", "3", "4")
}

func TestABodyLandsOnAPolygonGivenByNamedFields(t *testing.T) {
	start(t, onStart(`
		shoal.spawn{Position = {}, Collider = {}, Polygon = {corners = {{x = -40, y = 60}, {x = 40, y = 60}, {x = 0, y = 90}}}}
		crate = shoal.spawn{Position = {25, 0}, Velocity = {}, Collider = 20, Body = {gravity = 900}}
	`)+after("60", `print(("%.1f"):format(crate.Position.y), crate.Body.grounded)`)).play(61).printed("50.0 true")
}

func TestEveryKeepsItsRemainder(t *testing.T) {
	start(t, `local a, b = 0, 0
		shoal.on("a", function() a = a + 1 end)
		shoal.on("b", function() b = b + 1 end)
	`+onStart(`shoal.every(0.04, "a") shoal.every(0.01, "b")`)+after("599", `print(math.abs(a - 250) <= 1, math.abs(b - 1000) <= 2)`)).
		play(600).printed("true true")
}

func TestAGameMayTakeTheShortNameOfAnEnginesComponent(t *testing.T) {
	start(t, `shoal.component("Frozen", {seconds = 2})`+onStart(`print(shoal.spawn{Frozen = true}.Frozen.seconds)`)).play(1).printed("2")
}

func TestTheZerosOfFormat1MeanWhatTheyMeant(t *testing.T) {
	main, err := os.ReadFile("testdata/zeros/main.lua")
	g := start(t, string(main)+after("1", `local e = shoal.find("rest")
		print(e.Camera.zoom, e.SoundLoop.volume, e.Text.style.size, e.TopDown.speed, shoal.find("hero").Sprite.tint)`))
	g.must(err)
	old, err := os.ReadFile("testdata/zeros/old.save")
	g.must(err)
	g.savingTo(t.TempDir()).play(1)
	g.must(ecs.ResourceOf[save.Saves](g.World()).Decode(old))
	g.play(60).printed("1 1 16 160 #ffffffff", "59 59", "5 true 1 4")
}

func TestAFieldAddedSinceASaveTakesItsDefault(t *testing.T) {
	dir := t.TempDir()
	start(t, `shoal.component("Hero", {speed = 220})`+onStart(`
		shoal.spawn{tag = "a", Hero = {speed = 0}} shoal.spawn{tag = "b", Hero = {}} shoal.save("old")`)).savingTo(dir).play(1)
	start(t, `shoal.component("Hero", {speed = 220, jump = 300, bag = {"sword"}})
		shoal.on("loaded", function()
			local a, b = shoal.find("a").Hero, shoal.find("b").Hero
			a.bag[1] = "axe"
			print(a.speed, a.jump, a.bag[1], b.bag[1])
		end)`+onStart(`shoal.load("old")`)).savingTo(dir).play(3).printed("0 300 axe sword")
}
