package debugger_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/replay"
)

const (
	ships = `local rules = require "rules"
local speed = 3
-- a comment
local function steer(e, position)
  position.x = position.x + speed
  local hurt = rules.damage(position.x)
  e.state.hurt = hurt
end
shoal.on("start", function()
  for i = 1, 3 do shoal.spawn { name = "ship" .. i, Position = { x = i * 10, y = 2 } } end
  score = { best = 7, 10, 20 }
end)
shoal.system("move", function(dt)
  for e, position in shoal.each("Position") do
    steer(e, position)
  end
  print("moved", shoal.tick())
end)`
	rules = `local M = {}
function M.damage(x)
  local double = x * 2
  return double
end
return M`
)

func TestBreakpointsStepsAndVariables(t *testing.T) {
	e := attach(t, folder(t, ships, "rules.lua", rules), ticks(2))
	set := e.breakAt("main.lua", object{"line": 2}, object{"line": 5}, object{"line": 99})
	want(t, "what is verified", [3]bool{set[0].Verified, set[1].Verified, set[2].Verified}, [3]bool{true, true, false})
	e.stops("configurationDone", "breakpoint", "top level main.lua:2")
	want(t, "the locals", e.open(1, "Locals"), "rules: {damage = function at rules.lua:2}")

	const move = " < shoal.system(move) main.lua:15"
	e.stops("continue", "breakpoint", "steer main.lua:5"+move)
	want(t, "the locals", e.open(1, "Locals", "position"), "x: 10; y: 2")
	want(t, "the upvalues", e.open(1, "Upvalues"), "speed: 3; rules: {damage = function at rules.lua:2}")
	want(t, "the globals", e.open(1, "Globals"), "shoal.state: {}; score: {10, 20, best = 7}")
	want(t, "an entity", e.open(1, "Entities", "ship3"), `name: "ship3"; Position: {x = 30, y = 2}`)
	want(t, "a sum", e.eval(1, "position.x + speed, e.name"), `13, "ship1"`)
	want(t, "the caller's", e.eval(2, "dt > 0 and shoal.count('Position')"), "3")
	want(t, "a fault", e.eval(1, "nothing.x"), "error: attempt to index global 'nothing' (a nil value)")

	e.stops("next", "step", "steer main.lua:6"+move)
	e.stops("stepIn", "step", "M.damage rules.lua:3 < steer main.lua:6"+move)
	e.stops("stepOut", "step", "steer main.lua:7"+move)
	want(t, "the result", e.eval(1, "hurt"), "26")
	e.breakAt("main.lua")
	e.stops("stepOut", "step", "shoal.system(move) main.lua:15")
	e.stops("next", "step", "shoal.system(move) main.lua:15")
	e.stops("next", "step", "shoal.system(move) main.lua:17")
	must(t, e.finish("continue"))
	want(t, "the output", e.output, "moved\t0\nmoved\t1\n")
}

func TestConditionsCountsAndLogPoints(t *testing.T) {
	e := attach(t, folder(t, ships, "rules.lua", rules), ticks(3))
	set := e.breakAt("main.lua",
		object{"line": 3, "logMessage": "speed {speed}"},
		object{"line": 5, "condition": `e.name == "ship2"`, "hitCondition": "3"},
		object{"line": 6, "condition": "x = 1"},
		object{"line": 7, "condition": "hurt > 70", "logMessage": "{e.name} has {hurt}"})
	want(t, "the line after a comment", set[0].Line, 4)
	want(t, "a statement is verified", set[2].Verified, false)
	want(t, "a stranger is verified", e.breakAt("../other.lua", object{"line": 1})[0].Verified, false)
	e.stops("configurationDone", "breakpoint", "steer main.lua:5 < shoal.system(move) main.lua:15")
	want(t, "the third time", e.eval(1, "position.x"), "26")
	want(t, "the output", e.output, "speed 3\nmoved\t0\n\"ship3\" has 72\nmoved\t1\n")
	e.breakAt("rules.lua", object{"line": 3, "condition": "x.y"})
	e.stops("continue", "breakpoint", "M.damage rules.lua:3 < steer main.lua:6 < shoal.system(move) main.lua:15")
	want(t, "the fault is told", strings.Contains(e.output, "rules.lua:3: in the breakpoint's condition: attempt to index"), true)
	must(t, e.finish("terminate"))
}

func TestAStepKeepsToItsCoroutine(t *testing.T) {
	e := attach(t, folder(t, `local function walk(name)
  local steps = 1
  shoal.wait(2)
  steps = steps + 1
end
shoal.on("start", function()
  local outer = 5
  shoal.run(walk, "a")
  shoal.run(walk, "b")
end)
shoal.system("idle", function()
  local x = 1
end)`), ticks(5))
	e.breakAt("main.lua", object{"line": 3, "condition": `name == "b"`})
	e.stops("configurationDone", "breakpoint", "walk main.lua:3 < shoal.run < shoal.on(start) main.lua:9")
	want(t, "the resumer's local", e.eval(3, "outer"), "5")
	e.stops("next", "step", "walk main.lua:4")
	want(t, "the coroutine", e.eval(1, "name, shoal.tick()"), `"b", 2`)
	e.stops("next", "step", "walk main.lua:5")
	e.stops("next", "step", "shoal.system(idle) main.lua:12")
	must(t, e.finish("continue"))
}

func TestErrorsStopWithTheirCallsWhole(t *testing.T) {
	main := `local function fail(why)
  error(why)
end
shoal.on("start", function()
  pcall(fail, "expected")
  shoal.run(function()
    local depth = 0
    local function dive() depth = depth + 1 return 1 + dive() end
    pcall(dive)
    fail({ code = 7 })
  end)
end)`
	const task = "error < fail main.lua:2 < shoal.run@6 main.lua:10 < shoal.run < shoal.on(start) main.lua:6"
	e := attach(t, folder(t, main), ticks(1))
	e.ask("setExceptionBreakpoints", object{"filters": []string{"uncaught"}})
	e.stops("configurationDone", "exception", task)
	want(t, "the argument", e.eval(1, "why.code"), "7")
	want(t, "the output", e.output, "{code = 7}\n")
	want(t, "the game fails", e.finish("continue") != nil, true)

	e = attach(t, folder(t, main), ticks(1))
	e.ask("setExceptionBreakpoints", object{"filters": []string{"caught"}})
	e.stops("configurationDone", "exception", "error < fail main.lua:2 < pcall < shoal.on(start) main.lua:5")
	e.ask("continue", nil)
	e.await("stopped")
	want(t, "a look after an overflow", e.eval(1, "depth > 1000"), "true")
	want(t, "the game fails", e.finish("continue") != nil, true)
}

func TestAnEndlessLoopIsPausedAndOneEditorServedAtATime(t *testing.T) {
	e := attach(t, folder(t, "shoal.system('spin', function()\n  for i = 1, 1e6 do spins = i end\nend)"), ticks(math.MaxInt))
	e.ask("configurationDone", nil)
	want(t, "a look while it runs", e.eval(0, "1"), "error: the game is running: pause it first")
	want(t, "an unknown request succeeds", e.try("dance", nil).GetResponse().Success, false)
	e.ask("pause", nil)
	want(t, "the reason", e.await("stopped").(*dap.StoppedEvent).Body.Reason, "pause")
	want(t, "an endless look", strings.Contains(e.eval(1, "(function() while true do end end)()"), "too long"), true)

	other := &editor{t: t, dir: e.dir, address: e.address, ended: e.ended}
	other.connect()
	_, err := io.WriteString(other.conn, "POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}")
	must(t, err)
	if said, _ := io.ReadAll(other.conn); len(said) > 0 {
		t.Errorf("a web page is told %s", said)
	}
	other.connect()
	want(t, "the answer to a second editor", other.try("initialize", object{}).GetResponse().Message, "another editor is attached to this game")

	// The game runs on without the first, and the second takes its place.
	e.ask("disconnect", nil)
	other.ask("initialize", object{})
	other.await("initialized")
	other.breakAt("main.lua", object{"line": 2})
	other.await("stopped")
	must(t, other.finish("terminate"))
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	for address, reason := range map[string]string{"0.0.0.0:0": "not on loopback", "[::]:0": "not on loopback", "70000": "not a port", "localhost": "not a port"} {
		if _, err := newGame(folder(t, ""), address, io.Discard); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s gives %v", address, err)
		}
	}
}

func TestBreakpointsLastOverAReloadAndARestore(t *testing.T) {
	const main = "shoal.system('count', function()\n  count = (count or 0) + 1\nend)"
	dir := folder(t, main)
	e := attach(t, dir, func(a *app.App) error {
		store := ecs.ResourceOf[asset.Store](a.World())
		var first ecs.Snapshot
		err := cmp.Or(store.Watch(), a.Play())
		a.World().Snapshot(&first)
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "new"), []byte(strings.Replace(main, "+ 1", "+ 10", 1)), 0o666))
		err = cmp.Or(err, os.Rename(filepath.Join(dir, "new"), filepath.Join(dir, "main.lua")))
		for deadline := time.Now().Add(time.Minute); len(store.Reload()) == 0; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				return errors.New("the file was not reloaded")
			}
		}
		err = cmp.Or(err, ticks(2)(a))
		a.World().Restore(&first)
		return cmp.Or(err, a.Play())
	})
	e.breakAt("main.lua", object{"line": 2})
	after := "configurationDone"
	for _, count := range []string{"nil", "1", "11", "1"} {
		e.stops(after, "breakpoint", "shoal.system(count) main.lua:2")
		want(t, "the count", e.eval(1, "count"), count)
		after = "continue"
	}
	must(t, e.finish("continue"))
}

const busy = `local cache = setmetatable({}, { __mode = "v" })
local Dog = {}
Dog.__index = Dog
function Dog:__tostring() self.asked = true return "dog" end
function Dog:age() self.years = self.years + 1 return self.years end
local rex = setmetatable({ years = 1 }, Dog)
local numbers = coroutine.wrap(function() for i = 1, 1e9 do coroutine.yield(i) end end)
function meddle()
  cache[#cache + 1] = {}
  Dog.age = nil
  intruder = math.random() + numbers()
  shoal.state.list = nil
  getmetatable("").__index = {}
  collectgarbage()
end
local function three() return 1, 2, 3 end
shoal.script("wander", { tick = function(self)
  local position = self.Position
  position.x = position.x + math.random(9)
  self.state.seen = { rex:age(), numbers(),
    three() }
end })
shoal.on("start", function()
  shoal.state.list = {}
  for i = 1, 3 do shoal.spawn { Position = {}, Velocity = { x = i }, script = "wander" } end
  shoal.run(function()
    while true do
      for e, v in shoal.each("Velocity") do
        v.y = v.y + 1
        shoal.wait(1)
      end
    end
  end)
end)
shoal.system("grow", function()
  local list = shoal.state.list
  for key, value in pairs { a = 1, b = 2 } do
    list[#list + 1] = ("%s"):format(tostring({}))
    cache[key] = { value }
  end
end)
local frames = {}
shoal.system("menu", { phase = "frame" }, function()
  frames[#frames + 1] = rex:age()
end)`

func TestLookingChangesNoHashOfARecording(t *testing.T) {
	const length = 12
	dir := folder(t, busy)
	a, err := newGame(dir, "", io.Discard)
	must(t, err)
	defer a.Close()
	var file bytes.Buffer
	recorder, err := replay.Record(a, &file, replay.RecordOptions{HashEvery: 1})
	must(t, err)
	must(t, cmp.Or(ticks(length)(a), recorder.Close()))
	recording, err := replay.Decode(file.Bytes())
	must(t, err)

	var hash uint64
	e := attach(t, dir, func(a *app.App) error {
		player, err := replay.Play(a, recording, replay.PlayOptions{})
		if err != nil {
			return err
		}
		err = ticks(length)(a)
		hash = a.World().Hash()
		return cmp.Or(err, player.Err())
	})
	e.breakAt("main.lua", object{"line": 1}, object{"line": 38, "condition": "meddle()"})
	e.ask("configurationDone", nil)
	meddling := []string{
		"meddle()", "rex:age()", "numbers()", "tostring(rex)", "{ {}, {} }", "table.remove(list)", "shoal.spawn {}", "self:despawn()", "shoal.quit()",
		"(function() position.x = 5 end)()", "(function() self.state.seen = 1 end)()", "(function() v.y = 5 end)()", "print(math.random())",
		"(function() for e, p in shoal.each('Position') do p = e.state end end)()", "require 'main'", "string.rep('x', 3e5):len()",
	}
	random := rand.New(rand.NewPCG(1, 2))
	stops := 0
	for ; ; stops++ {
		for len(e.events) == 0 {
			e.read()
		}
		if e.events[0].GetEvent().Event == "terminated" {
			break
		}
		e.await("stopped")
		e.eval(1, meddling[random.IntN(len(meddling))])
		scopes := e.ask("scopes", object{"frameId": 1}).(*dap.ScopesResponse).Body.Scopes
		e.openAll(scopes[random.IntN(len(scopes))].VariablesReference, 1)
		e.ask("stepIn", nil)
	}
	must(t, <-e.ended)
	want(t, "the hash", hash, a.World().Hash())
	want(t, "it stopped on each line", stops > 25*length, true)
}
