package lua_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// settled returns a machine that has run a top level.
func settled(t testing.TB, config vm.Config, source string) *machine {
	t.Helper()
	m := newMachine(t, config)
	m.must(source)
	m.Settle(0)
	return m
}

// call runs a global function, and returns what it printed.
func (m *machine) call(name string) string {
	m.t.Helper()
	m.printed = nil
	if err := m.Try(m.GetField(m.Globals(), name)); err != nil {
		m.t.Fatal(err)
	}
	return strings.ReplaceAll(strings.Join(m.printed, "; "), "\t", " ")
}

func (m *machine) tick() string {
	m.t.Helper()
	m.EnterTick()
	return m.call("tick")
}

func (m *machine) frame() string {
	m.t.Helper()
	m.EnterFrame()
	return m.call("frame")
}

func (m *machine) load(data []byte) vm.Outcome {
	m.t.Helper()
	var saved vm.Snapshot
	if err := m.Decode(&saved, data); err != nil {
		m.t.Fatal(err)
	}
	return m.Restore(&saved)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func busyGame(t testing.TB) string {
	source, err := os.ReadFile("testdata/state/busy.lua")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// stepwise makes a game of generated blocks, which are suspended at each call that they make.
func stepwise(a *author) string {
	source := `local out = {}
		local function pause() if coroutine.running() then coroutine.yield() end end
		function n(v) pause() return type(v) == "number" and math.floor(math.abs(v)) % 50 or 3 end
		function s(v) pause() return tostring(v) end
		function two(a, b) pause() return b, a end
		function none() return pause() end
		function log(...) for i = 1, select("#", ...) do out[#out + 1] = tostring((select(i, ...))) end pause() end
		local t, a, b, c = { method = function(_, a, b) return a, b end }, 1, false, "c"
		kept = {}
		local blocks = {}
		`
	for range 4 {
		source += "blocks[#blocks + 1] = function() " + a.block(2, false) + " log(a, b, c, g, t.x, t[1]) end\n"
	}
	// A yield ends a step of the innermost coroutine, so the blocks' own may end early or late.
	return source + `
		local function play()
			while true do
				for _, block in ipairs(blocks) do log((pcall(block))) end
				for _, k in pairs(kept) do log((pcall(k))) end
				kept = {}
			end
		end
		local story
		function tick()
			story = story or coroutine.create(play)
			assert(coroutine.resume(story))
			print((table.concat(out, " "):gsub("main.lua:%d+:", "")))
			out = {}
		end
		function frame() tick() tick() t.x, g, a = "frame", "frame", "frame" end`
}

// disturb plays a game twice. One run is rewound, saved, reloaded and drawn at random.
func disturb(t *testing.T, rand *geom.Rand, config vm.Config, source string, ticks int, edits bool) {
	t.Helper()
	plain := settled(t, vm.Config{}, source)
	m := settled(t, config, source)
	for tick := range ticks {
		var outcome vm.Outcome
		choice := rand.IntN(12)
		switch choice {
		case 0:
			var s vm.Snapshot
			m.Snapshot(&s)
			m.tick()
			m.frame()
			outcome = m.Restore(&s)
		case 1:
			data := m.Encode()
			m = settled(t, config, source)
			outcome = m.load(data)
			if !bytes.Equal(m.Encode(), data) {
				t.Fatalf("tick %d: a load changed the save", tick)
			}
		case 2:
			outcome = m.load(m.Encode())
		case 3:
			if edits {
				source = fmt.Sprintf("added%d = { function() return %[1]d end }\n", tick) + source
			}
			old := m
			m = settled(t, config, "\n"+source)
			outcome = m.Inherit(old.VM)
		case 4, 5, 6:
			m.frame()
		}
		if outcome.Changed != (edits && choice == 3) || len(outcome.Lost) > 0 {
			t.Fatalf("tick %d, choice %d: %+v\n%s", tick, choice, outcome, source)
		}
		if got, want := m.tick(), plain.tick(); got != want {
			t.Fatalf("tick %d, choice %d:\n got %s\nwant %s\n%s", tick, choice, got, want, source)
		}
		if !edits && m.Hash() != plain.Hash() {
			t.Fatalf("tick %d, choice %d: the hashes differ\n%s", tick, choice, source)
		}
	}
}

func TestGeneratedGamesGoOnAsIfNothingHadHappened(t *testing.T) {
	a := author{rand: geom.NewRand(3), locals: []string{"a", "b", "c", "a", "b", "g", "t.x", "t[1]"}}
	for i := range 30 {
		disturb(t, &a.rand, vm.Config{}, stepwise(&a), 50, i%2 == 1)
	}
}

func TestABusyGameGoesOnAsIfNothingHadHappened(t *testing.T) {
	rand := geom.NewRand(4)
	for i := range 4 {
		disturb(t, &rand, vm.Config{}, busyGame(t), 70, i%2 == 1)
	}
	disturb(t, &rand, vm.Config{Stress: true}, busyGame(t), 16, true)
}

func TestTheZeroSnapshotIsWhatTheTopLevelLeft(t *testing.T) {
	m := settled(t, vm.Config{}, busyGame(t))
	want := m.Hash()
	first := m.tick()
	if outcome := m.Restore(&vm.Snapshot{}); outcome.Changed || m.Hash() != want {
		t.Errorf("another state: %+v", outcome)
	}
	expect(t, m.tick(), first)
}

func TestASaveHoldsNoCodeOfTheGame(t *testing.T) {
	m := settled(t, vm.Config{}, `function tick() if never then print("a literal") end end`)
	if bytes.Contains(m.Encode(), []byte("a literal")) {
		t.Error("the save has a function's constant")
	}
}

// playDamaged loads what may be no save, and runs whatever that leaves.
func playDamaged(m *machine, data []byte) (accepted bool) {
	var saved vm.Snapshot
	if m.Decode(&saved, data) != nil {
		return false
	}
	m.Restore(&saved)
	for range 6 {
		m.SetBudget(100_000)
		_ = m.Try(m.GetField(m.Globals(), "tick")) // any error will do, but no crash
	}
	m.SetBudget(1 << 40)
	m.Collect()
	m.Hash()
	m.Restore(&vm.Snapshot{})
	return true
}

func savedBusyGame(t testing.TB) (versions [2]*machine, data []byte) {
	config := vm.Config{MaxHeap: 4 << 20}
	m := settled(t, config, busyGame(t))
	for range 9 {
		m.tick()
	}
	return [2]*machine{m, settled(t, config, "added = {}\n"+busyGame(t))}, m.Encode()
}

func TestADamagedSaveIsRefusedOrHarmless(t *testing.T) {
	versions, data := savedBusyGame(t)
	for size := 0; size < len(data); size += 97 {
		if playDamaged(versions[0], data[:size]) {
			t.Fatalf("a save that was cut to %d bytes was taken", size)
		}
	}
	rand := geom.NewRand(5)
	accepted := 0
	for i := range 1500 {
		damaged := slices.Clone(data)
		at := len(data) - 1 - rand.IntN(len(data)/(1+i%4*2))
		damaged[at] ^= 1 << rand.IntN(8)
		if playDamaged(versions[i%5/4], damaged) {
			accepted++
		}
	}
	if accepted < 100 {
		t.Errorf("only %d damaged saves were played", accepted)
	}
}

func FuzzDecode(f *testing.F) {
	versions, data := savedBusyGame(f)
	f.Add(data, []byte{}, false)
	f.Add(data, []byte{0, 40, 1, 2, 9, 8}, true)
	// Edits of single bytes keep the lengths right, and so reach further.
	f.Fuzz(func(_ *testing.T, data, edits []byte, changed bool) {
		data = slices.Clone(data)
		for ; len(edits) >= 3 && len(data) > 0; edits = edits[3:] {
			data[len(data)-1-(int(edits[0])<<8|int(edits[1]))%len(data)] ^= edits[2]
		}
		m := versions[0]
		if changed {
			m = versions[1]
		}
		playDamaged(m, data)
	})
}

func TestASaveBringsCodeOnlyToAGameThatCompilesStrings(t *testing.T) {
	const game = `function tick() made = made or loadstring("return 'from the save'") print(made()) end`
	played := settled(t, vm.Config{}, game)
	played.tick()
	data := played.Encode()

	same := settled(t, vm.Config{}, game)
	same.load(data)
	expect(t, same.tick(), "from the save")

	other := settled(t, vm.Config{}, `function tick() print((made())) end`)
	if outcome := other.load(data); len(outcome.Lost) != 1 {
		t.Errorf("lost %q", outcome.Lost)
	}
	expect(t, other.tick(), "nil")
}

func TestTheHashOfDataIgnoresCodeAndSeesEachChange(t *testing.T) {
	hash := func(source string) uint64 {
		m := settled(t, vm.Config{}, source)
		m.SetField(m.Registry(), "data", m.GetField(m.Globals(), "data"))
		return m.HashData("data")
	}
	const game = `local Unit = {speed = 1} Unit.__index = Unit
		local bag = {"sword", 2}
		data = {hero = setmetatable({bag = bag, kind = Unit, hit = function() return 1 end}, Unit), spare = bag}`
	for edit, same := range map[[2]string]bool{
		{"local bag", "local first = {} local bag"}: true,
		{"speed = 1", "speed = 2"}:                  true,
		{"return 1", "return 2"}:                    true,
		{`"sword", 2`, `"sword", 3`}:                false,
		{"spare = bag", "other = bag"}:              false,
		{"spare = bag", `spare = {"sword", 2}`}:     false,
	} {
		if got := hash(strings.Replace(game, edit[0], edit[1], 1)) == hash(game); got != same {
			t.Errorf("after %q, the same hash: %v", edit, got)
		}
	}
}
