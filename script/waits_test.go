package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// say is a Lua function that prints the tick and its arguments.
const say = `local function say(...) print(shoal.tick(), ...) end `

func inTask(code string) string { return onStart(`shoal.run(function() ` + code + ` end)`) }

func TestTimersCallFunctionsUntilTheyAreStopped(t *testing.T) {
	start(t, say+onStart(`
		local left, e, doomed = 3, shoal.spawn{name = "e"}
		shoal.every(0.1, function() left = left - 1 say("left", left) return left > 0 end)
		shoal.after(0.05, function() say("once") doomed:despawn() end)
		doomed = shoal.after(0.05, function() say("never") end)
		e:every(0.25, function(self) say(self.name) self:despawn() end)
		local count = 0
		shoal.every(0.004, function() count = count + 1 end)
		shoal.run(function() shoal.wait(59) say(count) end)`)).play(70).
		printed("2 once", "5 left 2", "11 left 1", "14 e", "17 left 0", "59 252")
}

func TestACoroutineWaitsInSecondsAndKeepsTime(t *testing.T) {
	start(t, say+inTask(`
		shoal.sleep(0.5) say()
		shoal.sleep(0) say()
		for _ = 1, 40 do shoal.sleep(0.025) end say()`)).play(100).printed("30", "31", "91")
}

func TestACoroutineWaitsUntilAConditionAnEntityOrAnotherEnds(t *testing.T) {
	start(t, say+inTask(`
		say(shoal.wait_until(function() return "at once" end))
		say(shoal.wait_until(function() return shoal.tick() >= 5 and shoal.tick() * 2 end))
		say(shoal.wait_until(function() end, 0.1))
		local other = shoal.run(function() shoal.wait(4) end)
		say(other:running(), other:wait(), other:running())
		local e = shoal.spawn{Lifetime = 0.2}
		say(e:wait(0.05))
		say(e:wait(), e:wait())`)).play(40).
		printed("0 at once", "5 10", "11 nil", "16 true true false", "19 nil", "28 true true")
}

func TestACoroutineHearsEachEventThatItWaitsFor(t *testing.T) {
	start(t, say+onStart(`
		local a, b = shoal.spawn{Health = 2}, shoal.spawn{Health = 2}
		shoal.run(function() while true do say("ping", shoal.wait_for("ping").n) end end)
		shoal.run(function() say("b", b:wait_for("ping").n) say("b", b:wait_for("Died").entity == b) say("gone", b:wait_for("ping")) end)
		shoal.run(function() say("any", shoal.wait_for("Damaged").amount) say("late", shoal.wait_for("Healed", 0.2)) end)
		shoal.run(function()
			shoal.wait(2) a:emit("ping", {n = 1}) b:emit("ping", {n = 2})
			shoal.wait(2) a:emit("Damage", {amount = 2})
			shoal.wait(2) b:emit("Damage", {amount = 2})
		end)`)).play(30).
		printed("2 ping 1", "2 b 2", "2 ping 2", "4 any 2", "6 b true", "9 gone nil", "16 late nil")
}

func TestAnEventThatOnlyAWaitNamesMayBeSentAtAnyTime(t *testing.T) {
	start(t, `local function later() shoal.wait_for "open" end `+onStart(`shoal.emit("open")`)).play(2)
	start(t, `local function later(name) shoal.wait_for(name) end `+onStart(`shoal.emit("open")`)).play(2)
}

func TestBothEntitiesOfAContactWakeTheirCoroutines(t *testing.T) {
	start(t, onStart(`for _, name in ipairs{"a", "b"} do
		shoal.spawn{name = name, Position = {}, Velocity = {}, Collider = 4}:run(function(self) print(self:wait_for("Began").other.name) end)
	end`)).play(3).printed("b", "a")
}

func TestAHandleCancelsACoroutine(t *testing.T) {
	start(t, say+onStart(`
		local ticker = shoal.run(function() while true do shoal.wait(2) say("tick") end end)
		local listener = shoal.run(function() shoal.wait_for("go") say("heard") end)
		local own
		own = shoal.run(function() shoal.wait() own:cancel() say("to the next wait") pcall(shoal.wait) say("past it") end)
		shoal.run(function()
			shoal.wait(5) ticker:cancel() ticker:cancel() listener:cancel() shoal.emit("go")
			say(ticker:running(), own:running())
		end)`)).play(20).printed("1 to the next wait", "2 tick", "4 tick", "5 false false")
}

func TestAFrozenCoroutineKeepsItsEventUntilItThaws(t *testing.T) {
	start(t, say+`
		shoal.scene.define("pause", {})
		shoal.scene.define("level", {enter = function() shoal.spawn{}:run(function() say(shoal.wait_for("bell").n) end) end})`+
		inTask(`shoal.scene.switch("level", 0) shoal.wait(3) shoal.scene.push("pause", 0) shoal.wait(3)
			shoal.emit("bell", {n = 1}) shoal.emit("bell", {n = 2}) shoal.wait(10) shoal.scene.pop(0)`)).play(30).printed("17 1")
}

func TestTweensPlayInTurnTogetherAndSideBySide(t *testing.T) {
	start(t, say+`shoal.script("s", {TweenFinished = function(_, event) if event.name ~= "" then say(event.name) end end})`+inTask(`
		local e = shoal.spawn{script = "s", Position = {}, Scale = 1, Rotation = 0, Sprite = {}}
		local spin = e:tween{"Rotation.angle", 120, 2}
		e:tween(
			{"Position", {30, 6}, 0.5, ease = "in_out_quart", name = "moved"},
			{"Sprite.tint", "#f00", 0.25, together = true},
			{seconds = 0.25},
			{field = "Scale.x", to = 3, seconds = 0.25}):wait()
		spin:despawn()
		shoal.wait(10)
		say(e.Position.x, e.Position.y, e.Sprite.tint, e.Scale.x, e.Rotation.angle)`)).play(90).
		printed("29 moved", "69 30 6 #ff0000ff 3 60")
}

func TestClientsSeeTheServersTweens(t *testing.T) {
	_, ann, _, run := match(t, `shoal.net.enable{}
		shoal.system("open", {side = "server"}, function()
			if shoal.tick() == 40 then shoal.spawn{Position = {}, Replicated = {}}:tween({"Position.x", 64, 0.3}, {"Position.y", 32, 0.3}) end
		end)
		shoal.on("TweenFinished", function() shoal.after(0.5, function()
			for _, at in shoal.each("Position") do print(at.x, at.y) end
		end) end)`)
	run(180)
	ann.printed("64 32")
}

// cutscene waits in every way, and prints all that it has seen as it ends.
const cutscene = `
	local log, hills = {}, shoal.new_noise{seed = -5, size = 9, octaves = 3}
	local function note(x) log[#log + 1] = shoal.tick() .. ":" .. tostring(x) end
	shoal.on("start", function()
		local hero, beats = shoal.spawn{Position = {}, Health = 3}, 0
		shoal.every(0.11, function() beats = beats + 1 end)
		local hum = shoal.run(function() while true do shoal.sleep(0.07) note(math.floor(100 * hills(beats))) end end)
		shoal.run(function()
			hero:tween({"Position.x", 50, 0.2, ease = "out_expo"}, {"Position.y", 9, 0.13}):wait()
			note(hero.Position.x)
			note(shoal.wait_until(function() return beats > 4 and beats end))
			hero:after(0.15, function(self) self:emit("Damage", {amount = 1}) end)
			note(hero:wait_for("Damaged").amount)
			shoal.after(0.1, function() hum:cancel() end)
			note(hum:wait())
			note(shoal.wait_for("never", 0.1))
			print(table.concat(log, " "))
		end)
	end)`

func TestACutsceneSurvivesASaveARewindOrNewCodeAtAnyTick(t *testing.T) {
	const ticks = 70
	whole := start(t, cutscene).play(ticks)
	want := strings.TrimSpace(whole.out.String())
	if strings.Count(want, " ") < 12 {
		t.Fatalf("it printed %q", want)
	}
	played, loaded, edited := start(t, cutscene), start(t, cutscene).play(1), start(t, "local added = {}\n"+cutscene).play(1)
	for tick := 1; tick < 55; tick += 3 {
		played.play(min(tick, 3))
		var snapshot ecs.Snapshot
		played.World().Snapshot(&snapshot)
		data, err := ecs.ResourceOf[save.Saves](played.World()).Encode()
		played.must(err)
		for _, g := range []game{loaded, edited} {
			g.must(ecs.ResourceOf[save.Saves](g.World()).Decode(data))
			g.play(ticks - tick).printed(want)
		}
		played.play(ticks - tick).printed(want)
		if hash := whole.World().Hash(); played.World().Hash() != hash || loaded.World().Hash() != hash {
			t.Errorf("from tick %d it ends in another world", tick)
		}
		played.World().Restore(&snapshot)
	}
}

func TestAMistakeInAWaitATimerOrATweenIsNamed(t *testing.T) {
	for main, want := range map[string]string{
		onStart(`shoal.after(0, function() shoal.sleep(1) end)`):                 "shoal.sleep belongs in a coroutine of shoal.run",
		inTask(`shoal.wait_until(1 > 2)`):                                        "shoal.wait_until: function expected",
		inTask(`shoal.wait_for("Deid")`):                                         `(did you mean "Died"?)`,
		inTask(`shoal.run(print).cancel()`):                                      "call it with a colon",
		inTask(`shoal.run(print):cancle()`):                                      `(did you mean "cancel"?)`,
		inTask(`shoal.emit("opne") shoal.wait_for("open")`):                      `there is no handler for the event "opne"`,
		onStart(`shoal.after(1)`):                                                "function or the name of an event",
		onStart(`shoal.after(1, print, {})`):                                     "only an event has data",
		onStart(`shoal.spawn{}:tween{"Scale", 2, 1}`):                            "the entity has no Scale",
		onStart(`shoal.spawn{Scale = 1}:tween{"Scale.z", 2, 1}`):                 `"z"`,
		onStart(`shoal.spawn{Scale = 1}:tween{"Scale", 2, 1, ease = "outexpo"}`): `(did you mean "out_expo"?)`,
		`shoal.new_noise{octaves = 40}`:                                          "from 1 to 16",
	} {
		if got := failure(t, script.Options{}, main).Error(); !strings.HasPrefix(got, "main.lua:1: ") || !strings.Contains(got, want) {
			t.Errorf("%s\ngave %s\nwant %s", main, got, want)
		}
	}
}

func TestCheckPointsAtACoroutineThatWouldStartTwice(t *testing.T) {
	for main, line := range map[string]string{
		`shoal.on("restored", function() shoal.run(print) end)`:                                                   "1",
		"local function begin()\nshoal.find('a'):run(print)\nend\nshoal.on('reloaded', begin)":                    "2",
		"boss = {}\nfunction boss.go() shoal.run(print) end\nshoal.on('reloaded', function() boss.go() end)":      "2",
		"local t\nshoal.on('restored', function()\nif not (t and t:running()) then t = shoal.run(print) end end)": "",
		"shoal.on('reloaded', function()\n-- shoal.run(print)\nend)\n" + onStart(`shoal.run(print)`):              "",
	} {
		got := faultsOf(t, main)
		if (got == "") != (line == "") || line != "" && (!strings.HasPrefix(got, "main.lua:"+line+": ") || !strings.Contains(got, "would run twice")) {
			t.Errorf("%s\ngave %q", main, got)
		}
	}
}

func TestCheckPointsAtLinesThatNeedAnUpgrade(t *testing.T) {
	const menu = "shoal.system('menu', {phase = 'frame'}, function()\n%s end)\nshoal.system('play', function() %s end)"
	for main, want := range map[string]string{
		"local hard\n" + fmt.Sprintf(menu, "hard = true", "print(hard)"):                                    "3: note: a frame sets hard",
		"opts = {}\nlocal function f() opts.level = 2 end " + fmt.Sprintf(menu, "f()", "print(opts.level)"): "2: note: a frame sets level",
		fmt.Sprintf(menu, "hard = true", "pcall(function() print(hard) end)"):                               "2: note: a frame sets hard",
		"local n\n" + fmt.Sprintf(menu, "n = 1", "n = (n or 0) + 1"):                                        "",
		"local page\n" + fmt.Sprintf(menu, "page = 2 print(page)", ""):                                      "",
		"local kit = {}\n" + onStart("shoal.spawn{}.state.bag = kit"):                                       "2: note: this table is now shared",
		"local lives = 3\n" + onStart("shoal.state.lives = lives"):                                          "",
		onStart("shoal.state.home = shoal.find('a').Position"):                                              "1: note: this keeps a live view",
		onStart("shoal.state.x = shoal.find('a').Position.x"):                                               "",
		onStart("for k in pairs(shoal.state.bag) do end"):                                                   "1: note: pairs no longer sorts",
		"shoal.set_id('new')\n" + onStart("for k in pairs(shoal.state.bag) do end"):                         "",
		onStart("shoal.run(function() shoal.wait(0.5) end)"):                                                "1: note: shoal.wait counts ticks",
		"shoal.set_id('new')\nfunction shoal.update(dt) end":                                                "2: note: shoal.update is never called",
		"local lamp = { color = { 0, 128, 255 } }":                                                          "1: note: a colour's numbers go from 0 to 1",
		"local lamp = { color = { 1, 0.25, 0 }, size = { 10, 20 } }":                                        "",
	} {
		a, err := shoal.New(shoal.Game{Files: folder(main)}, app.Config{Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		notes := script.Upgrades(a)
		a.Close()
		if len(notes) != min(len(want), 1) || want != "" && !strings.HasPrefix(notes[0].Error(), "main.lua:"+want) {
			t.Errorf("%s\ngave %v", main, notes)
		}
	}
}
