package lua_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Each game is played for two ticks, edited, and played for one more. An edit is a list of
// texts, each followed by what replaces it.
var edits = map[string]struct {
	source string
	edit   []string
	want   string
	lost   string
}{
	"a constant is new and a score is old": {
		source: `local SPEED, score = 1, 0 LIMIT, total = 5, 0
			function tick() score, total = score + SPEED, total + 1 print(score, total, LIMIT) end`,
		edit: []string{"1, 0", "10, 50", "5, 0", "6, 0"},
		want: "12 3 6",
	},
	"an object takes new methods": {
		source: `local Boss = {} Boss.__index = Boss
			function Boss:hit() self.hp = self.hp - 1 end
			local first, later = setmetatable({ hp = 9, name = "a" }, Boss)
			function tick()
				later = later or setmetatable({ hp = 20 }, Boss)
				first:hit() later:hit()
				print(first.hp, first.name, later.hp, later.roar and later:roar())
			end`,
		edit: []string{"hp - 1 end", "hp - 5 end function Boss:roar() return 'grr' end", `"a"`, `"b"`},
		want: "2 b 13 grr",
	},
	"keys come and go": {
		source: `local t = { kept = 1, used = 2, cut = 3 }
			function tick() t.used, t.made = nil, t.made or 4 print(t.kept, t.used, t.cut, t.made, t.new) end`,
		edit: []string{"cut = 3", "new = 5", "t.used, t.made = nil, ", "t.made = "},
		want: "1 nil nil 4 5",
	},
	"a closure takes new code and new variables": {
		source: `local function counter() local n = 0 return function() n = n + 1 return n end end
			function tick() count = count or counter() print(count()) end`,
		edit: []string{"local function counter", "local STEP = 10 local function counter", "n + 1", "n + STEP"},
		want: "12",
	},
	"a closure lacks a new local": {
		source: `local function counter() local n = 0 return function() n = n + 1 return n end end
			function tick() count = count or counter() print(count()) end`,
		edit: []string{"local n = 0", "local n, step = 0, 2", "n + 1", "n + (step or 1)"},
		want: "3",
		lost: "the variable step of counter/function in main.lua",
	},
	"a function is put before its namesakes": {
		source: `local all = {}
			all[#all + 1] = (function() return "a" end or 1)
			all[#all + 1] = (function() return "b" end or 1)
			function tick() chosen = chosen or all[2] print(chosen(), #all) end`,
		edit: []string{"local all = {}", `local all = {} all[#all + 1] = (function() return "new" end or 1)`, `"b"`, `"B"`},
		want: "B 3",
	},
	"a function is renamed": {
		source: `local function walk() return "walks" end
			function tick() state = state or walk print(state(), state == walk) end`,
		edit: []string{"walk(", "stroll(", "walk ", "stroll ", "walk)", "stroll)"},
		want: "walks true",
	},
	"a function is gone": {
		source: `local function old() return 1 end
			function tick() kept = kept or old print(kept()) end`,
		edit: []string{"local function old() return 1 end", ""},
		lost: "the function old in main.lua",
	},
	"a coroutine goes on, and calls new code": {
		source: `local function say(i) print("old", i) end
			local function scene() for i = 1, 9 do say(i) coroutine.yield() end end
			function tick() co = co or coroutine.wrap(scene) co() end`,
		edit: []string{`"old"`, `"new"`},
		want: "new 3",
	},
	"a coroutine's function has changed": {
		source: `local function scene() for i = 1, 9 do coroutine.yield() end end
			function tick() co = co or coroutine.create(scene) coroutine.resume(co) print(coroutine.status(co)) end`,
		edit: []string{"9", "8"},
		want: "dead",
		lost: "a coroutine that waited in scene in main.lua",
	},
	"the top level makes a changed coroutine again": {
		source: `local function scene() for i = 1, 9 do print(i) coroutine.yield() end end
			tick = coroutine.wrap(scene)`,
		edit: []string{"9", "8"},
		want: "1",
		lost: "a coroutine that waited in scene in main.lua",
	},
	"an item is put into a list": {
		source: `local items = { { id = "axe", cost = 1 }, { id = "bow", cost = 2 } }
			function tick() held = held or items[2] held.uses = (held.uses or 0) + 1 print(held.id, held.cost, held.uses, items[#items].uses) end`,
		edit: []string{"{ { id", `{ { id = "new", cost = 2 }, { id`, `"bow", cost = 2`, `"bow", cost = 7`},
		want: "bow 7 3 3",
	},
	"ticks and the code both add to a list": {
		source: `local list = { "a" } function tick() list[#list + 1] = "t" print(table.concat(list)) end`,
		edit:   []string{`"a"`, `"a", "b"`},
		want:   "abttt",
	},
	"a name leads to another object": {
		source: `local states = { menu = { cursor = 0 }, game = { lives = 3 } }
			local first = states.menu
			function tick() states.menu.cursor = states.menu.cursor + 1 print(states.menu.cursor, states.game.cursor, first.lives) end`,
		edit: []string{"first = states.menu", "first = states.game"},
		want: "3 nil 3",
	},
	"objects are keys": {
		source: `local hero = {} local boxes = { [hero] = { x = 0, w = 1 } }
			function tick() boxes[hero].x = boxes[hero].x + 1 print(boxes[hero].x, boxes[hero].w, next(boxes, hero)) end`,
		edit: []string{"w = 1", "w = 2"},
		want: "3 2 nil",
	},
	"two locals have one name": {
		source: `do local n = 0 function up() n = n + 1 return n end end
			do local n = 0 function down() n = n - 1 return n end end
			function tick() print(up(), down()) end`,
		edit: []string{"n - 1", "n - 2"},
		want: "3 -4",
	},
}

func TestChangedCodeKeepsWhatTicksChanged(t *testing.T) {
	for name, c := range edits {
		t.Run(name, func(t *testing.T) {
			old := settled(t, vm.Config{}, c.source)
			old.tick()
			old.tick()
			var snapshot vm.Snapshot
			old.Snapshot(&snapshot)
			edited := strings.NewReplacer(c.edit...).Replace(c.source)
			for _, restore := range []func(m *machine) vm.Outcome{
				func(m *machine) vm.Outcome { return m.Inherit(old.VM) },
				func(m *machine) vm.Outcome { return m.load(old.Encode()) },
				func(m *machine) vm.Outcome { return m.Restore(&snapshot) },
			} {
				m := settled(t, vm.Config{}, edited)
				outcome := restore(m)
				if !outcome.Changed {
					t.Error("the change was not noticed")
				}
				expect(t, strings.Join(outcome.Lost, "; "), c.lost)
				if again := m.load(m.Encode()); again.Changed {
					t.Errorf("a save of the result gave %+v", again)
				}
				expect(t, m.tick(), c.want)
			}
		})
	}
}

func TestOnlyInputsTellTopLevelsOfOneCodeApart(t *testing.T) {
	version := func(read string, inputs uint64) *machine {
		m := newMachine(t, vm.Config{})
		m.SetField(m.Globals(), "read", m.String(read))
		m.must(`local found = read function tick() print(found) end`)
		m.Settle(inputs)
		return m
	}
	data := version("old", 1).Encode()
	for inputs, want := range map[uint64]string{1: "old", 2: "new"} {
		m := version("new", inputs)
		m.load(data)
		expect(t, m.tick(), want)
	}
}

func TestAModuleThatATickRequiredIsRenewedToo(t *testing.T) {
	version := func(edit ...string) *machine {
		m := settled(t, vm.Config{}, `
			function tick()
				local Orc = require "orc"
				orc = orc or Orc.new()
				print(orc:hit(), Orc.roar and orc:roar(), require("level").width, GOLD)
			end
			function frame() print(require("hud").title) end`)
		m.files = map[string]string{
			"level.lua": `return { width = 10 }`,
			"hud.lua":   `return { title = "old" }`,
			"orc.lua": `local Orc, DAMAGE, hits = {}, 1, 0
				Orc.__index, GOLD = Orc, require("level").width * 2
				function Orc.new() return setmetatable({ hp = 20 }, Orc) end
				function Orc:hit() hits, self.hp = hits + 1, self.hp - DAMAGE return self.hp .. "/" .. hits end
				return Orc`,
		}
		for name, source := range m.files {
			m.files[name] = strings.NewReplacer(edit...).Replace(source)
		}
		return m
	}
	old := version()
	old.tick()
	old.frame()
	for _, c := range []struct {
		edit []string
		want string
	}{
		{nil, "18/2 nil 10 20"},
		{[]string{"= 10", "= 11"}, "18/2 nil 11 22"},
		{[]string{"{}, 1", "{}, 5", "return Orc", "function Orc:roar() return 'grr' end return Orc"}, "14/2 grr 10 20"},
	} {
		m := version(c.edit...)
		if outcome := m.load(old.Encode()); outcome.Changed != (c.edit != nil) || outcome.Lost != nil {
			t.Errorf("%q: %+v", c.edit, outcome)
		}
		expect(t, m.tick(), c.want)

		// And again, from what a merge has left.
		third := version("= 10", "= 12", "{}, 1", "{}, 0", "old", "new")
		third.Inherit(m.VM)
		expect(t, third.tick(), c.want[:2]+"/3 nil 12 24")
	}

	m := version("old", "new")
	m.Inherit(old.VM)
	expect(t, m.frame(), "new")
	broken := version("return Orc", "error('no')")
	expect(t, strings.Join(broken.Inherit(old.VM).Lost, "; "), "the module orc")
}
