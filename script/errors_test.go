package script_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/script"
)

// failure returns the error that a game comes to within a few frames.
func failure(t *testing.T, options script.Options, main string, more ...string) *script.Error {
	t.Helper()
	g, err := load(t, shoal.Game{Files: folder(main, more...)}, app.Config{Workers: 1}, options)
	for i := 0; err == nil && i < 3; i++ {
		if err = g.Play(); err == nil {
			err = g.Draw()
		}
	}
	fault, ok := errors.AsType[*script.Error](err)
	if !ok {
		t.Errorf("%s\ngave %v, want a script's error", main, err)
		return new(script.Error)
	}
	return fault
}

func inPhase(phase, code string) string {
	return `shoal.system("s", {phase = "` + phase + `"}, function() ` + code + ` end) ` + onStart(`shoal.spawn{tag = "e", Position = {}}`)
}

func textMap(legend string) string {
	return `shoal.assets{m = {image = "tiles.png", width = 16, height = 16, rows = {"o"}, legend = {` + legend + `}}} `
}

func TestEachMistakeGetsItsLineAndItsCure(t *testing.T) {
	const menuContext = `shoal.input.context("menu", "move IJKL") `
	for main, want := range map[string]string{
		// Names.
		`shoal.window{title = "Caf\233"}`:                                     `the title "Caf\xe9" is not UTF-8`,
		"shoal.window{title = 'Caf\xe9'}":                                     `the title "Caf\xe9" is not UTF-8: save this file as UTF-8`,
		`shoal.set_id("Caf\233")`:                                             `the id "Caf\xe9" is not UTF-8`,
		`shoal.set_id("a") shoal.set_id("b")`:                                 `a game has one id`,
		onStart(`shoal.spawn{Postion = {}}`):                                  `there is no component "Postion" (did you mean "Position"?)`,
		onStart(`print(shoal.spawn{Sprite = {}}.Sprite.flipx)`):               `Sprite: there is no field "flipx" (did you mean "flip_x"?)`,
		onStart(`shoal.spawn{Text = {style = {colour = "#fff"}}}`):            `Text.style: there is no field "colour" (did you mean "color"?)`,
		onStart(`shoal.spawn{Sprite = "tile.png"}`):                           `Sprite.image: there is no asset "tile.png" (did you mean "tiles.png"?)`,
		onStart(`shoal.spawn{Sprite = {blend = "ad"}}`):                       `(did you mean "add"?)`,
		onStart(`shoal.spawn{Tween = {field = "Sprite.tnt"}}`):                `(did you mean "tint"?)`,
		onStart(`shoal.spawn{Tween = {ease = "smoth"}}`):                      `there is no ease "smoth" (did you mean "smooth"?)`,
		onStart(`shoal.spawn{Tween = {}}.Tween.ease = "bonce"`):               `(did you mean "bounce"?)`,
		menuContext + onStart(`shoal.input.push("mneu")`):                     `there is no context "mneu" (did you mean "menu"?)`,
		onStart(`shoal.spawn{}.position = 1`):                                 `(did you mean "Position"?)`,
		onStart(`shoal.spwan{}`):                                              `there is no shoal.spwan (did you mean "spawn"?)`,
		onStart(`shoal.input.down("mvoe")`):                                   `(did you mean "move"?)`,
		onStart(`shoal.each("Velocty")`):                                      `(did you mean "Velocity"?)`,
		`shoal.prefab("tank", {})` + onStart(`shoal.spawn "tnak"`):            `(did you mean "tank"?)`,
		`shoal.on("win", print)` + onStart(`shoal.emit "wim"`):                `(did you mean "win"?)`,
		`shoal.on("Dide", print)`:                                             `(did you mean "Died"?)`,
		`shoal.script("ai", {}) shoal.prefab("p", {script = "al"})`:           `(did you mean "ai"?)`,
		`shoal.layers("hero") shoal.prefab("p", {Collider = {mask = "her"}})`: `(did you mean "hero"?)`,
		`shoal.system("s", {after = "motion.mvoe"}, print)`:                   `"motion.mvoe"`,
		`shoal.behavior.tree("t", {"sequence", "chsae"})`:                     `(did you mean "chase"?)`,
		`shoal.assets{a = "tils.png"}`:                                        `(did you mean "tiles.png"?)`,
		`require "mian"`:                                                      `(did you mean "main.lua"?)`,
		`shoal.scene.define("a", {})` + onStart(`shoal.scene.switch "b"`):     `"b"`,

		onStart(`shoal.each("position")`):                                               `there is no component "position" (did you mean "Position"?)`,
		`shoal.assets{a = "tiles.png"} shoal.assets{a = "tiles.png"}`:                   `a: the name is declared twice`,
		textMap(`o = 1`) + onStart(`shoal.map.tile(shoal.map.spawn "m", "tile", 0, 0)`): `there is no tile layer "tile" (did you mean "tiles"?)`,
		inPhase("frame", `shoal.storage.read("../x")`):                                  `"../x" will not do`,

		// Values.
		`shoal.set_tick_rate(0)`:                                                          `shoal.set_tick_rate: `,
		textMap(`o = 1, x = {tile = 1, solid = true}`):                                    `"o" and "x" are both tile 1, so both or neither must be solid`,
		textMap(`o = {solid = true}`):                                                     `"o" is solid, so it needs a tile`,
		onStart(`shoal.spawn{Tween = {field = "Position", to = {1, 2}}}`):                 `the goal of Position is to_point, not to`,
		onStart(`shoal.spawn{Tween = {field = "Scale", to = 2}}`):                         `the goal of Scale is to_point, not to`,
		onStart(`shoal.spawn{Tween = {field = "Sprite.tint", to_point = 1}}`):             `the goal of Sprite.tint is to_color, not to_point`,
		onStart(`shoal.spawn{Health = {3, 2}}`):                                           `Health: item 2 needs the name of a field`,
		`shoal.component("A", {z = 1, a = 2})` + onStart(`shoal.spawn{A = {5}}`):          `A: item 1 needs the name of a field`,
		onStart(`shoal.spawn{TopDown = {player = 0}}`):                                    `TopDown.player: it counts from 1, so it cannot be 0`,
		onStart(`shoal.input.down("move", 0)`):                                            `players count from 1`,
		onStart(`shoal.storage.write("a", {shoal.spawn{}})`):                              `an entity cannot be kept outside the world`,
		onStart(`shoal.storage.read("a")`):                                                `is outside the simulation`,
		onStart(`shoal.state = 5`):                                                        `shoal.state: table expected, got number`,
		`shoal.nobody = nil`:                                                              `shoal.nobody cannot be set`,
		onStart(`shoal.spawn{Position = {"a"}}`):                                          `Position.x: number expected, got string`,
		onStart(`shoal.spawn{Sprite = {layer = 1e6}}`):                                    `Sprite.layer: 1000000 is out of range for int16`,
		onStart(`shoal.spawn{Sprite = {layer = 0.5}}`):                                    `a whole number expected, got 0.5`,
		onStart(`shoal.spawn{Sprite = {tint = "red"}}`):                                   `"red" is not a colour`,
		onStart(`shoal.storage.write("s", {a = {b = print}})`):                            `a.b: a function cannot be sent or stored`,
		onStart(`local t = {} t.t = t shoal.storage.write("s", t)`):                       `the table holds itself`,
		onStart(`shoal.storage.write("s", {[{}] = 1})`):                                   `a key of data is`,
		onStart(`shoal.spawn{}.despawn()`):                                                `call it with a colon`,
		onStart(`local e = shoal.spawn{} e.parent = e`):                                   `cannot be below itself`,
		onStart(`shoal.wait(1)`):                                                          `belongs in a coroutine`,
		onStart(`shoal.map.bounds(shoal.spawn{})`):                                        `is not a map`,
		`shoal.prefab("p", {children = {"p"}})`:                                           `it is made of itself`,
		`shoal.component("Health", {})`:                                                   `written in Go`,
		`shoal.component("health")`:                                                       `begins with a capital`,
		`shoal.window{width = 0}`:                                                         `each must be from 1`,
		`shoal.input.button("fire", "Spcae")`:                                             `Space`,
		`shoal.system("a", {after = "b"}, print) shoal.system("b", {after = "a"}, print)`: `a`,

		// Dead entities.
		onStart(`local e = shoal.spawn{Position = {}} e:despawn() shoal.spawn{Position = {}} print(e.Position)`): `is dead`,
		onStart(`local e = shoal.spawn{Position = {}} local p = e.Position p.x = 1 e:despawn() p.x = 2`):         `is dead`,
		onStart(`local e = shoal.spawn{Position = {}} local p = e.Position p.x = 1 e.Position = nil print(p.x)`): `no longer has a Position`,
		onStart(`local e = shoal.spawn{} e:despawn() e:despawn() e:set{}`):                                       `is dead`,

		// The wrong time.
		`shoal.spawn{}`:                                    `move it into shoal.on("start"`,
		onStart(`shoal.component("Late")`):                 `belongs at the top level`,
		inPhase("frame", `shoal.find("e").Position.x = 1`): `ask for it with shoal.send`,
		inPhase("tick", `shoal.draw.rect(0, 0, 1, 1)`):     `"draw" or "hud"`,
		inPhase("tick", `shoal.screen.size()`):             `is outside the simulation`,
		inPhase("frame", `shoal.ui.button("a")`):           `shoal.ui.button`,
		inPhase("frame", `shoal.ui.menu("a", error)`):      ``,
	} {
		fault := failure(t, script.Options{}, "\n"+main)
		if fault.File != "main.lua" || fault.Line != 2 || !strings.Contains(fault.Message, want) {
			t.Errorf("%s\ngave %v\nwant main.lua:2 and %s", main, fault, want)
		}
	}
}

func TestATracebackCrossesFilesAndCoroutines(t *testing.T) {
	fault := failure(t, script.Options{}, "\ufefflocal ai = require 'lib.ai'\r\n"+onStart("shoal.run(function()\r\n shoal.wait(1)\r\n ai.think()\r\n end)"),
		"lib/ai.lua", "local function aim(target)\n  return target.x\nend\nreturn { think = function()\n  aim()\nend }")
	want := `lib/ai.lua:2: attempt to index local 'target' (a nil value)
stack traceback:
	lib/ai.lua:2: in function 'aim'
	lib/ai.lua:5: in function 'think'
	main.lua:4: in function <main.lua:2>
`
	if got := fault.Error() + "\n" + fault.Traceback(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestATracebackNamesAFunctionThatIsGivenAClosure(t *testing.T) {
	fault := failure(t, script.Options{}, `local levels = {}`+inPhase("frame", `shoal.ui.menu("m", function() error(#levels) end)`))
	if !strings.Contains(fault.Traceback(), "[Go]: in function 'menu'") {
		t.Error(fault.Traceback())
	}
}

func TestWhatNeverEndsIsStopped(t *testing.T) {
	for _, main := range []string{
		`while true do end`,
		inPhase("tick", `while true do shoal.spawn{} end`),
		inPhase("hud", `while true do shoal.draw.rect(0, 0, 1, 1) end`),
		`shoal.on("again", function() shoal.emit("again") end)` + onStart(`shoal.emit("again")`),
		`shoal.script("s", {start = function() shoal.spawn{script = "s"} end})` + onStart(`shoal.spawn{script = "s"}`),
		onStart(`shoal.run(function() shoal.wait(1) repeat until false end)`),
	} {
		if fault := failure(t, script.Options{Budget: 200_000}, main); fault.Line != 1 || !strings.Contains(fault.Message, "endless") {
			t.Errorf("%s\ngave %v", main, fault)
		}
	}
}

func TestAnEndlessLoopOfSlowCallsIsStoppedSooner(t *testing.T) {
	for call, most := range map[string]int{
		`shoal.storage.write("a", {math.random()})`: 2, `shoal.save("a")`: 2, `shoal.saves()`: 2, `shoal.dump()`: 2,
		`shoal.storage.read("a")`: 200, `shoal.draw.measure("a")`: 200, `shoal.ui.label("a")`: 200,
	} {
		main := inPhase("frame", `shoal.ui.menu("m", function() while true do print() `+call+` end end)`)
		g, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Workers: 1}, script.Options{Budget: 200_000})
		g.must(err)
		if err := g.savingTo(t.TempDir()).Play(); err == nil || !strings.Contains(err.Error(), "endless") || g.out.Len() > most {
			t.Errorf("%s gave %v after %d calls", call, err, g.out.Len())
		}
	}
}

func TestAGoFunctionFailsAsAScriptsError(t *testing.T) {
	options := script.Options{Expose: []script.Binding{
		script.Function("refuse()", "", func() error { return errors.New("no") }),
		script.Function("crash(list)", "", func(list []int) int { return list[3] }),
	}}
	for code, want := range map[string]string{
		`refuse()`: "main.lua:1: refuse: no", `crash{1}`: "main.lua:1: crash: runtime error: index out of range",
		`crash{1, {}}`: "main.lua:1: crash: list[2]: number expected, got table",
	} {
		if got := failure(t, options, onStart(code)).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %q, want %q", code, got, want)
		}
	}
	options.Expose = append(options.Expose, script.Function("odd(a)", "", func() {}))
	if got := failure(t, options, "").Error(); !strings.Contains(got, "names 1 parameters") {
		t.Errorf("a wrong signature gave %q", got)
	}
}
