package lua_test

import (
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// collectorWatcher makes every kind of object and of garbage, and prints what the collector says.
const collectorWatcher = `local ticks, kept, cache = 0, {}, setmetatable({}, { __mode = "k" })
	local function wander(n, held, ...)
		if n % 9 == 0 then coroutine.yield() end
		return wander(n + 1, { n }, function() return n end)
	end
	local co = coroutine.wrap(wander)
	local function litter()
		for i = 1, 200 do
			local point = { x = i, y = { i } }
			kept[i % 7 + ticks % 5] = function() return point end
			cache[point] = i
		end
		kept.failed = coroutine.create(function(t) error(t) end)
		coroutine.resume(kept.failed, {})
		kept.loaded = loadstring("local t = {} return function() return t end")()
		kept.proxy = newproxy(true)
		getmetatable(kept.proxy).__gc = function() kept.finalized = {} end
	end
	function tick()
		ticks = ticks + 1
		litter()
		co(1)
		print(collectgarbage "count", collectgarbage("step", 700), collectgarbage "count")
	end
	function frame()
		litter()
		kept.drawn = { kept.drawn }
		collectgarbage("step", 5000)
		collectgarbage()
	end`

func TestTicksGetTheSameAnswersFromTheCollectorWhateverHappensBetween(t *testing.T) {
	rand := geom.NewRand(2)
	for _, tier := range []vm.Tier{vm.Interpreted, vm.Eager} {
		disturb(t, &rand, vm.Config{Tier: tier}, collectorWatcher, 100, false)
	}
}
