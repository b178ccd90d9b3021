package lua_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const stateMachine = `local rest
	local function run(n, ...)
		if n % 7 == 0 then coroutine.yield(...) end
		return rest(n + 1)
	end
	function rest(n)
		if n % 11 == 0 then coroutine.yield() end
		return run(n + 1, "a", n)
	end
	local co = coroutine.create(function() pcall(run, 1) end)
	function tick()
		local _, a, n = coroutine.resume(co)
		local levels = 0
		while debug.getinfo(co, levels) do levels = levels + 1 end
		print(a, n, levels)
	end
	function frame() tick() end`

func TestCompiledTailCallsAreCountedSavedAndRewound(t *testing.T) {
	rand := geom.NewRand(1)
	for i, tier := range []vm.Tier{vm.Interpreted, vm.Eager} {
		disturb(t, &rand, vm.Config{Tier: tier}, stateMachine, 120, false)
		disturb(t, &rand, vm.Config{Tier: tier, Stress: i == 0}, stateMachine, 40, true)
	}
}

func TestAnErrorShowsARunOfTailCallsAsOneLine(t *testing.T) {
	err := newMachine(t, vm.Config{}).run("main.lua", `local function fail(n) if n == 0 then error("no") end return fail(n - 1) end
		local function outer() fail(1000) end
		outer()`)
	var failure *vm.Error
	if !errors.As(err, &failure) || strings.Count(failure.Traceback, "tail call") != 1 || !strings.Contains(failure.Traceback, "'outer'") {
		t.Fatalf("%#v", err)
	}
}
