package lua_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

var (
	firstProgram = flag.Uint64("first", 0, "the seed of the first program that the tiers are compared on")
	programs     = flag.Uint64("programs", 25, "how many programs the tiers are compared on")
)

func needJIT(t testing.TB) {
	if !asm.Supported() {
		t.Skip("generated code cannot run here")
	}
}

// hotTicks runs a program, and returns all that can be seen of each tick. Some ticks are
// frames, some run out of budget, and some come after a rewind or a load.
func hotTicks(t *testing.T, seed uint64, tier vm.Tier) (log []string, compilations int) {
	m := newMachine(t, vm.Config{Tier: tier})
	m.must(hotProgram(seed))
	m.Settle(0)
	rand := geom.NewRand(seed)
	var snapshot vm.Snapshot
	m.Snapshot(&snapshot)
	for range 20 {
		budget := int64(1_000_000)
		switch rand.IntN(12) {
		case 0:
			m.EnterFrame()
		case 1:
			budget = int64(rand.IntN(20_000))
		case 2:
			m.Snapshot(&snapshot)
		case 3:
			m.Restore(&snapshot)
		case 4:
			m.load(m.Encode())
		case 5:
			m.Collect()
		}
		m.printed = nil
		m.SetBudget(budget)
		err := m.Try(m.GetField(m.Globals(), "tick"))
		log = append(log, fmt.Sprint(m.printed, err, m.Budget(), m.Hash()))
	}
	return log, m.Compilations()
}

func compareTiers(t *testing.T, seed uint64) {
	want, _ := hotTicks(t, seed, vm.Interpreted)
	for _, tier := range []vm.Tier{vm.Eager, vm.Adaptive} {
		got, compilations := hotTicks(t, seed, tier)
		if compilations == 0 {
			t.Errorf("program %d, tier %d: nothing was compiled", seed, tier)
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("program %d, tier %d, tick %d:\n got %s\nwant %s\n%s", seed, tier, i, got[i], want[i], strings.TrimPrefix(hotProgram(seed), hotPrelude))
			}
		}
	}
}

func TestTiersAgreeOnGeneratedPrograms(t *testing.T) {
	needJIT(t)
	for seed := range *programs {
		compareTiers(t, *firstProgram+seed)
	}
}

func FuzzTiers(f *testing.F) {
	needJIT(f)
	f.Add(uint64(1 << 40))
	f.Fuzz(compareTiers)
}

func TestTiersAgreeOnTheMix(t *testing.T) {
	needJIT(t)
	files, _ := filepath.Glob("../../../bench/internal/luamix/*.lua")
	others, _ := filepath.Glob("../../../bench/internal/luamix/*/*.lua")
	for _, file := range append(files, others...) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var results [2]string
		for i, tier := range []vm.Tier{vm.Interpreted, vm.Adaptive} {
			m := newMachine(t, vm.Config{Tier: tier})
			m.must(string(source))
			results[i] = fmt.Sprint(m.printed, m.Budget(), m.Hash())
		}
		if results[0] != results[1] {
			t.Errorf("%s: interpreted %s, compiled %s", file, results[0], results[1])
		}
	}
}

func TestCompiledMathsHasTheBitsOfTheNatives(t *testing.T) {
	needJIT(t)
	for _, call := range []string{
		"math.sin(x)", "math.cos(x)", "math.floor(x)", "math.ceil(x)", "math.sqrt(x)", "math.abs(x)", "math.min(x, y)", "math.max(x, y, 0)", "x % y",
		"bit.band(x, y)", "bit.bor(x, y)", "bit.bxor(x, y)", "bit.lshift(x, y)", "bit.rshift(x, y)", "bit.arshift(x, y)", "({ 1, 2 })[x]", "x == y", "x <= y",
	} {
		var hashes [2]uint64
		for i, tier := range []vm.Tier{vm.Interpreted, vm.Eager} {
			m := newMachine(t, vm.Config{Tier: tier})
			m.must(`results = {}
				local function try(x, y) results[#results + 1] = ` + call + ` or false end
				for i = -2000, 2000 do try(i, i % 40) try(i / 7, 3) try(i * 9001.5, i) end
				local awkward = { 0, -0.0, 0.5, -0.5, 31, 32, -1, 1e-310, 2 ^ 24, 2 ^ 31, -2 ^ 31 - 1, 2 ^ 52 + 1, 2 ^ 53, 2 ^ 63, -2 ^ 63, 1e308, 1 / 0, -1 / 0, 0 / 0 }
				for _, x in ipairs(awkward) do for _, y in ipairs(awkward) do try(x, y) end end`)
			hashes[i] = m.Hash()
		}
		if hashes[0] != hashes[1] {
			t.Errorf("%s differs", call)
		}
	}
}

const busyLoop = `local Ship = {}
	Ship.__index = Ship
	function Ship:move() self.x = self.x + 1 end
	local ships = {}
	for i = 1, 500 do ships[i] = setmetatable({ x = 0 }, Ship) end
	function tick() for _, ship in ipairs(ships) do ship:move() end end`

func TestRestoringCompilesNothing(t *testing.T) {
	needJIT(t)
	m := newMachine(t, vm.Config{})
	m.must(busyLoop)
	m.Settle(0)
	m.ticks(200)
	before := m.Compilations()
	var snapshot vm.Snapshot
	m.Snapshot(&snapshot)
	for range 200 {
		m.Restore(&snapshot)
		m.ticks(2)
		m.Collect()
	}
	if before == 0 || m.Compilations() != before {
		t.Errorf("%d compilations, and after restores %d", before, m.Compilations())
	}
}

func TestASmallGameCompilesNothing(t *testing.T) {
	m := newMachine(t, vm.Config{})
	m.must(`n = 0 function tick() for i = 1, 20 do n = n + i end end`)
	for range 5000 {
		m.SetBudget(1e6)
		if err := m.Try(m.GetField(m.Globals(), "tick")); err != nil {
			t.Fatal(err)
		}
	}
	if n := m.Compilations(); n != 0 {
		t.Errorf("%d compilations", n)
	}
}

func TestCodeThatTakesThePlaceOfCompiledCodeRunsItself(t *testing.T) {
	newMachine(t, vm.Config{Tier: vm.Eager}).must(`
		local function total(f) local sum = 0 for i = 1, 50 do sum = sum + f(i) end return sum end
		for k = 1, 40 do
			assert(total(loadstring("return function(i) return i * " .. k .. " end")()) == 1275 * k)
			collectgarbage()
		end`)
}

func TestAPollSeesTheRunningLineAndCanChangeTheTier(t *testing.T) {
	var m *machine
	polls := 0
	m = newMachine(t, vm.Config{Poll: func() error {
		polls++
		if line := m.Place().Line; line != 1 && line != 2 {
			t.Errorf("the line is %d", line)
		}
		m.SetTier(vm.Tier(polls % 3))
		if polls == 30 {
			return errors.New("enough")
		}
		return nil
	}})
	err := m.run("main.lua", "local function f(n) return n + 1 end\nlocal n = 0 while true do pcall(f, n) n = f(n) end")
	if err == nil || !strings.HasSuffix(err.Error(), ": enough") {
		t.Errorf("got %v", err)
	}
}
