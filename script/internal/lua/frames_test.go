package lua_test

import (
	"testing"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

const menu = `
	local score, choice, open = 0, 1, { "root" }
	local blink = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(i) end end)
	settings = { volume = 0, level = 0 }
	function tick()
		score = score + 1
		settings.level = score
		print(choice, #open, settings.volume, drawn)
	end
	function frame()
		choice = choice + 1
		table.insert(open, { page = choice })
		settings.volume = settings.volume + 1
		drawn = true
		print(score, settings.level, choice, #open, open[2].page, settings.volume, blink())
	end`

func TestWhatFramesWriteStaysLocal(t *testing.T) {
	for _, stress := range []bool{false, true} {
		m := settled(t, vm.Config{Stress: stress}, menu)
		before := m.Hash()
		var start vm.Snapshot
		m.Snapshot(&start)
		data := m.Encode()
		expect(t, m.frame(), "0 0 2 2 2 1 1")
		expect(t, m.frame(), "0 0 3 3 2 2 2")
		if m.Hash() != before || string(m.Encode()) != string(data) {
			t.Error("frames changed the hash or the save")
		}
		expect(t, m.tick(), "1 1 0 nil")
		expect(t, m.frame(), "1 1 4 4 2 3 3")

		m.Restore(&start)
		m.tick()
		m.Restore(&start)
		expect(t, m.frame(), "0 0 5 5 2 4 4")
		m.load(data)
		expect(t, m.frame(), "0 0 6 6 2 5 5")

		edited := settled(t, vm.Config{Stress: stress}, "added = {}"+menu)
		edited.Inherit(m.VM)
		expect(t, edited.tick(), "1 1 0 nil")
		expect(t, edited.frame(), "1 1 7 7 2 6 6")
	}
}

func TestFramesSeeWhatATickChangesAfterThem(t *testing.T) {
	for name, c := range map[string]struct{ top, frame, tick, want string }{
		"a variable":     {"local t = 0", "t = t + 1", "t = 10", "11"},
		"a field":        {"local t = { a = 0, b = 0 }", "t.a, t.b = t.a + 1, t.b + 1", "t.a = 10", "11 2"},
		"a removed key":  {"local t = { a = 0, b = 0 }", "t.a = t.a + 1", "t.b = nil", "2"},
		"a drained list": {"local t = { 1, 2 }", "table.remove(t, 1)", "t[3], t[4] = 3, 4", "3 4"},
		"a sorted list":  {"local t = { 'c', 'a', 'b' }", "table.sort(t)", "table.remove(t, 1)", "a b"},
		"a grid":         {"local t = { 0, 0 }", "t[1] = t[1] + 1", "t[2] = 7", "2 7"},
	} {
		t.Run(name, func(t *testing.T) {
			m := settled(t, vm.Config{}, c.top+" function tick() "+c.tick+" end function frame() "+c.frame+`
				local all = {}
				for _, v in pairs(type(t) == "table" and t or { t }) do all[#all + 1] = v end
				print(unpack(all))
			end`)
			m.frame()
			m.tick()
			expect(t, m.frame(), c.want)
		})
	}
}

func TestFramesKeepTheWorldsObjectsThroughARewind(t *testing.T) {
	m := settled(t, vm.Config{}, `
		local units, picked = {}, {}
		function tick()
			units[1], units[2] = units[2], { n = units[2] and units[2].n + 1 or 1 }
		end
		function frame()
			picked[#picked + 1] = units[2]
			print(picked[1].n, picked[#picked - 1] == units[2])
		end`)
	m.tick()
	m.frame()
	m.tick()
	m.tick()
	var s vm.Snapshot
	m.Snapshot(&s)
	m.tick()
	m.frame()
	m.Restore(&s)
	m.Collect() // so that the last unit is made again somewhere else
	m.tick()
	expect(t, m.frame(), "1 true")
}

func TestFramesDoNotKeepWhatTheyWroteTo(t *testing.T) {
	m := settled(t, vm.Config{}, `
		local bullet
		local cache = setmetatable({}, { __mode = "v" })
		function tick() bullet = {} end
		function frame()
			bullet.trail = ("x"):rep(2000) .. tostring({})
			cache[bullet.trail] = {}
		end`)
	for range 5000 {
		m.tick()
		m.frame()
	}
	m.Collect()
	m.Collect()
	if m.HeapSize() > 2<<20 {
		t.Errorf("the heap has %d bytes", m.HeapSize())
	}
}

// BenchmarkFrames times what a menu adds to a frame, and to a rewind, beside 1.4 MB of state.
func BenchmarkFrames(b *testing.B) {
	m := settled(b, vm.Config{}, menu+`
		world = {} for i = 1, 8000 do world[i] = { hp = i, name = "orc", at = { x = i, y = 0 }, alive = true } end`)
	m.frame()
	m.Collect()
	m.tick()
	var snapshot vm.Snapshot
	m.Snapshot(&snapshot)
	b.Run("switch", func(b *testing.B) {
		for b.Loop() {
			m.EnterFrame()
			m.EnterTick()
		}
	})
	b.Run("rewind", func(b *testing.B) {
		for b.Loop() {
			m.Restore(&snapshot)
			m.EnterFrame()
		}
	})
}
