package script_test

import (
	"image/color"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

const paintShader = `package main
var Share float
var Ink vec3
var Shift vec2
func Fragment(dst vec4, src vec2, tint vec4, values vec4) vec4 {
	return vec4(Ink+vec3(Share, values.y, Shift.y), 1)
}
`

func (g game) showsAt(x, y int, r, green, b uint8) {
	g.t.Helper()
	picture, err := render.Screenshot(g.App)
	g.must(err)
	if got, want := picture.RGBAAt(x, y), (color.RGBA{r, green, b, 255}); got != want {
		g.t.Errorf("the pixel at %d, %d is %v, want %v", x, y, got, want)
	}
}

func TestUniformsAreLiveInLua(t *testing.T) {
	g := start(t, onStart(`
		local a = shoal.spawn { Position = { 20, 20 }, Sprite = "tiles.png", Material = { shader = "x.kage", uniforms = { Share = 0.5 } } }
		local b = shoal.spawn { Position = { 60, 20 }, Sprite = "tiles.png", Material = a.Material }
		local u = b.Material.uniforms
		u.Share, u.Shift = nil, a.Position
		u.Shift = { x = 0, y = 1 }
		b.Material.values.y = 0.2
		b.Material.uniforms = { Ink = "#300" }
		for name, v in pairs(u) do print(name, #v) end
		print(a.Material.uniforms.Share, u.Share)
		print(pcall(function() u.share = 1 end))
		print(pcall(function() u.Share = print end))
	`), "x.kage", paintShader).play(1)
	for _, want := range []string{"Ink\t4\nShift\t2\n0.5\tnil\n", "uniforms.share: the name of a uniform", "uniforms.Share: a number, a boolean"} {
		if !strings.Contains(g.out.String(), want) {
			t.Errorf("it printed %q, without %q", g.out, want)
		}
	}
	g.showsAt(20, 20, 128, 0, 0)
	g.showsAt(60, 20, 51, 51, 255)
}

func TestTweenedUniformsAreSavedAndRunAgain(t *testing.T) {
	g := start(t, onStart(`
		local e = shoal.spawn { Position = { 20, 20 }, Sprite = "tiles.png", Material = "x.kage" }
		e:tween({ "Material.uniforms.Share", 1, 1 }, { "Material.uniforms.Shift", { 0, 0.4 }, 1, together = true })
		e:tween { "Material.uniforms.Ink", "#008000", 1 }
		local sparks = shoal.spawn { Position = { 60, 20 }, Emitter = { rate = 60, particle = { size = 9, material = "x.kage" } } }
		sparks:tween { "Emitter.particle.material.uniforms.Share", 1, 0.1 }
	`)+`
		local frames = 0
		shoal.system("menu", { phase = "frame" }, function()
			frames = frames + 1
			if frames == 30 then shoal.save("half") end
			if frames == 70 then shoal.load("half") end
		end)`, "x.kage", paintShader).savingTo(t.TempDir())
	g.verifying()
	g.play(69).showsAt(20, 20, 255, 128, 102)
	picture, err := render.Screenshot(g.play(2).App)
	g.must(err)
	if half := picture.RGBAAt(20, 20); half.R < 115 || half.R > 145 {
		t.Errorf("after the load it is %v, want about half way", half)
	}
	g.play(40).showsAt(20, 20, 255, 128, 102)
	g.showsAt(60, 20, 255, 0, 0)
}

func TestMaterialsShadeMapsTextAndShapes(t *testing.T) {
	g := start(t, `
		shoal.assets { level = { image = "tiles.png", width = 16, height = 16, legend = { ["#"] = 1 }, rows = { "##" } } }
		shoal.system("shapes", { phase = "draw" }, function()
			shoal.draw.material { shader = "x.kage", values = { 0, 1 } }
			shoal.draw.circle(100, 100, 9)
			shoal.draw.material()
			shoal.draw.circle(200, 100, 9)
		end)
		shoal.on("start", function()
			local map = shoal.map.spawn("level")
			map.Material = { shader = "x.kage", uniforms = { Share = 1 } }
			shoal.spawn { Position = { 300, 100 }, Text = { "H", style = { size = 60, anchor = 0.5 } }, Material = { shader = "x.kage", uniforms = { Ink = "#00f" } } }
			shoal.after(0.1, function() shoal.spawn { parent = map, ShadedLayer = "tiles", SpriteEffects = { flash = 1, flash_color = "#0ff" } } end)
		end)`, "x.kage", paintShader).play(1)
	g.showsAt(8, 8, 255, 0, 0)
	g.showsAt(100, 100, 0, 255, 0)
	g.showsAt(200, 100, 255, 255, 255)
	g.showsAt(300, 100, 0, 0, 255)
	g.play(10).showsAt(8, 8, 0, 255, 255)
}

func TestAShaderReloadsAndABrokenOneLeavesTheOld(t *testing.T) {
	e := startEditing(t, onStart(`shoal.spawn { Position = { 20, 20 }, Sprite = "tiles.png", Material = { "x.kage", uniforms = { Share = 1 } } }`),
		"x.kage", paintShader, "tiles.png", string(whiteImage(8, 8)))
	e.play(1).showsAt(20, 20, 255, 0, 0)
	e.save("x.kage", strings.Replace(paintShader, "Ink+", "Inc+", 1)).play(1).showsAt(20, 20, 255, 0, 0)
	// The entity still sets a uniform that is gone.
	e.save("x.kage", "\ufeffpackage main\r\nfunc Fragment() vec4 { return vec4(0, 1, 0, 1) }\r\n").play(1).showsAt(20, 20, 0, 255, 0)
}

func TestCheckFindsAFaultInAShader(t *testing.T) {
	files := folder(onStart(`shoal.spawn { Material = "gone.kage" }`), "x.kage", strings.Replace(paintShader, "Ink+", "Inc+", 1))
	a, err := shoal.New(shoal.Game{Files: files}, app.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	faults := script.Check(a, script.Options{})
	if len(faults) < 2 || !strings.Contains(faults[0].Error(), "gone.kage") || faults[len(faults)-1].Error() != "x.kage:6: Inc is not declared (did you mean Ink?)" {
		t.Errorf("the faults are %v", faults)
	}
}

func TestClientsSeeTheMaterialsOfActors(t *testing.T) {
	main := `
		shoal.net.enable { game = "shaded" }
		shoal.system("make", { side = "server" }, function()
			if shoal.tick() ~= 1 then return end
			local e = shoal.spawn { Position = { 20, 20 }, Health = 5, Sprite = "tiles.png", Material = "x.kage" }
			e:tween { "Material.uniforms.Share", 1, 0.5 }
			shoal.spawn { Position = { 60, 20 }, Health = 5, Sprite = "tiles.png", SpriteEffects = { flash = 1, flash_color = "#00f" } }
		end)`
	_, ann, _, run := match(t, main, "x.kage", paintShader)
	run(90)
	ann.showsAt(20, 20, 255, 0, 0)
	ann.showsAt(60, 20, 0, 0, 255)
}
