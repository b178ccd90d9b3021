package lua_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// hookEverything is one line, which gives every thread a hook that reads all that it can.
// The sum of what that has been told is in the global told.
const hookEverything = `told = 0 do
	local function hook(event)
		told = (told * 31 + #event) % 1000003
		for n = 1, 250 do
			local name, value = debug.getlocal(2, n)
			if not name then break end
			debug.setlocal(2, n, value)
		end
	end
	local create = coroutine.create
	function coroutine.create(f) local co = create(f) debug.sethook(co, hook, "crl", 7) return co end
	debug.sethook(hook, "crl", 5)
end `

func withHooks(source string) string { return strings.ReplaceAll(hookEverything, "\n", " ") + source }

func TestAHookChangesNothingThatAProgramPrints(t *testing.T) {
	serial := regexp.MustCompile(`0x[0-9a-f]+`)
	for seed := range uint64(6) {
		source := stepwise(&author{rand: geom.NewRand(seed), locals: []string{"a", "b", "c", "g", "t.x"}})
		plain := settled(t, vm.Config{}, source)
		hooked := settled(t, vm.Config{Stress: seed == 0}, withHooks(source))
		for range 30 {
			expect(t, serial.ReplaceAllString(hooked.tick(), ""), serial.ReplaceAllString(plain.tick(), ""))
		}
		if told := hooked.GetField(hooked.Globals(), "told"); told == vm.Int(0) {
			t.Fatal("the hook was never called")
		}
	}
}

func TestHooksAreSavedAndRewound(t *testing.T) {
	for seed := range uint64(4) {
		rand := geom.NewRand(seed)
		source := stepwise(&author{rand: geom.NewRand(seed), locals: []string{"a", "b", "c", "g", "t.x"}})
		disturb(t, &rand, vm.Config{Tier: vm.Eager}, withHooks(source)+" local step = tick function tick() step() print(told) end", 30, false)
	}
}

func TestAHookStopsCompiledCodeAndEndsWithItsFrame(t *testing.T) {
	const source = `lines = 0
		local function count() lines = lines + 1 end
		local function work(from)
			for i = 1, 5000 do if i == from then debug.sethook(count, "l") end end
		end
		function tick() work(0) work(4991) debug.sethook() print(lines) end
		function frame() debug.sethook(count, "l") end`
	for _, tier := range []vm.Tier{vm.Interpreted, vm.Eager} {
		m := settled(t, vm.Config{Tier: tier}, source)
		for tick := 1; tick <= 3; tick++ {
			m.frame()
			expect(t, m.tick(), fmt.Sprint(10*tick)) // nine turns, and the line "end"
		}
	}
}

func TestAnEndlessLoopWithAHookIsStopped(t *testing.T) {
	m := newMachine(t, vm.Config{})
	m.SetBudget(1_000_000)
	err := m.run("main.lua", `debug.sethook(function() end, "r") while true do end`)
	if err == nil || !strings.Contains(err.Error(), "main.lua:1: the script has run for too long") {
		t.Error(err)
	}
}

// eachTier runs a script interpreted and compiled, and checks what it printed.
func eachTier(t *testing.T, source, want string) {
	t.Helper()
	for _, tier := range []vm.Tier{vm.Interpreted, vm.Eager} {
		m := newMachine(t, vm.Config{Tier: tier})
		m.must(source)
		expect(t, strings.Join(m.printed, "; "), want)
	}
}

func TestAHookThatAFinalizerSetsIsToldOfNoEarlierCall(t *testing.T) {
	eachTier(t, `local calls = 0
		local function count() calls = calls + 1 end
		local function litter() getmetatable(newproxy(true)).__gc = function() debug.sethook(count, "c") set = true end end
		local function work(...) while not set do local t = {} end end
		litter()
		work()
		local told = calls
		debug.sethook()
		print(told)`, "0")
}

func TestATableUnderConstructionIsNotGivenOut(t *testing.T) {
	const source = `local function leak()
			local _, t = debug.getlocal(2, 1)
			kept = t
			coroutine.yield()
			return 2
		end
		local build = coroutine.wrap(function() return { a = 1, b = leak(), c = 3 } end)
		function tick()
			local t = build()
			print(t and t.a + t.b + t.c)
		end`
	m := settled(t, vm.Config{}, source)
	m.tick()
	loaded := settled(t, vm.Config{}, source)
	loaded.load(m.Encode())
	expect(t, loaded.tick(), "6")
}

func TestTheCursorOfALoopCannotBeSet(t *testing.T) {
	eachTier(t, `local function sum(list)
			for _, v in next, list do total = total + v end
		end
		total = 0
		debug.sethook(function()
			if debug.getinfo(2, "f").func == sum and debug.getlocal(2, 5) == "(*temporary)" then
				debug.setlocal(2, 5, 1 + 2^-51)
			end
		end, "", 1)
		sum { 1, 2, 4 }
		debug.sethook()
		print(total)`, "7")
}

func TestWhatGoKeepsAboveAFrameIsNoTemporary(t *testing.T) {
	eachTier(t, `local function finalize()
			finalized = (finalized or 0) + 1
			for n = 1, 20 do
				local name, v = debug.getlocal(2, n)
				if name == "(*temporary)" and type(v) == "table" and debug.getinfo(2, "S").what == "main" then
					found = true
					debug.setlocal(2, n, nil)
				end
			end
			collectgarbage()
		end
		local function litter() for i = 1, 3 do getmetatable(newproxy(true)).__gc = finalize end end
		litter()
		while not finalized do local t = {} end
		print(finalized .. " " .. tostring(found))`, "3 nil")
}
