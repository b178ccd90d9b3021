package lua_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/internal/rowindex"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const game = `
	local Ship = {}
	Ship.__index = Ship
	function Ship:move() self.x = self.x + 1 end
	local ships, seen = {}, setmetatable({}, { __mode = "k" })
	local story = coroutine.wrap(function(...)
		for i = 1, math.huge do pcall(coroutine.yield, "scene " .. i) end
	end)
	function tick()
		for i = 1, 3000 do seen[{}] = i end
		ships[#ships + 1] = setmetatable({ x = 0 }, Ship)
		for _, ship in ipairs(ships) do ship:move() end
		local count = 0
		for _ in pairs(seen) do count = count + 1 end
		print(story(1, 2), ships[1].x, ships[#ships], count, loadstring("return " .. #ships)())
	end`

func (m *machine) ticks(n int) (log []string) {
	for range n {
		m.printed = nil
		if err := m.Try(m.GetField(m.Globals(), "tick")); err != nil {
			m.t.Fatal(err)
		}
		log = append(log, fmt.Sprint(m.printed, m.Hash()))
	}
	return log
}

func TestAddressesAndGarbageLeaveNoTrace(t *testing.T) {
	plain, littered := newMachine(t, vm.Config{}), newMachine(t, vm.Config{})
	plain.must(game)
	littered.must(game)
	for tick := range 25 {
		littered.String(strings.Repeat("x", tick*40_000))
		if got, want := littered.ticks(1), plain.ticks(1); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestTheHashSeesEachChange(t *testing.T) {
	for _, change := range []string{"n = n + 1", "t[1] = 'b'", "t.x = t", "setmetatable(t, t)", "co()", "t.x, t.y = nil, 1"} {
		m := newMachine(t, vm.Config{})
		m.must(`local n, t = 0, { "a", x = 1 }
			local co = coroutine.wrap(function() coroutine.yield() coroutine.yield() end)
			co()
			function tick() ` + change + " end")
		before := m.Hash()
		m.ticks(1)
		if m.Hash() == before {
			t.Errorf("%s left the hash as it was", change)
		}
	}
}

func TestLimitsGiveErrors(t *testing.T) {
	for source, want := range map[string]string{
		"while true do pcall(function() while true do end end) end":       "main.lua:1: the script has run for too long",
		"coroutine.resume(coroutine.create(function() ::a:: goto a end))": "main.lua:1: the script has run for too long",
		"local function f() return f() end f()":                           "run for too long",
		"(('a'):rep(40)):find(('a*'):rep(40) .. 'b')":                     "run for too long",
		"local function f() f() end f()":                                  "main.lua:1: stack overflow",
		"local function f() ('x'):gsub('.', f) end f()":                   "stack overflow",
		"local function f() coroutine.wrap(f)() end f()":                  "nested too deeply",
		"local t while true do t = { t } end":                             "main.lua:1: not enough memory",
		"local s = 'x' while true do s = s .. s end":                      "main.lua:1: not enough memory",
		"(('a'):rep(6000)):find(('a?'):rep(6000))":                        "main.lua:1: pattern too complex",
		"return " + strings.Repeat("(", 1000):                             "too many syntax levels",
		"return a" + strings.Repeat("+a", 100_000):                        "expression is too long",
	} {
		m := newMachine(t, vm.Config{MaxHeap: 4 << 20})
		m.SetBudget(5_000_000)
		if err := m.run("main.lua", source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", source, err, want)
		}
		m.SetBudget(5_000_000)
		m.must("assert(#{ 1, 2 } == 2)")
	}
}

func TestAHandlerRunsAfterEachOverflow(t *testing.T) {
	newMachine(t, vm.Config{}).must(`local function f() f() end
		for _ = 1, 3 do assert(select(2, xpcall(f, string.upper)):find("STACK OVERFLOW")) end`)
}

func TestATracebackCrossesCoroutines(t *testing.T) {
	err := newMachine(t, vm.Config{}).run("main.lua", `local boss = {}
		function boss:hit() return self.armour.left end
		local fight = coroutine.wrap(function() boss:hit() end)
		fight()`)
	want := vm.Error{File: "main.lua", Line: 2, Message: "attempt to index field 'armour' (a nil value)",
		Traceback: "\tmain.lua:2: in function 'hit'\n\tmain.lua:3: in function <main.lua:3>\n\t[Go]: in function 'fight'\n\tmain.lua:4: in main chunk\n"}
	var got *vm.Error
	if !errors.As(err, &got) || *got != want {
		t.Errorf("got %#v", err)
	}
}

// points is a host with one component, which counts the reads and writes that reach it.
type points struct {
	x       []float32
	storage vm.Storage
	calls   int
}

func newPoints(x ...float32) *points {
	index := &rowindex.Index{Members: make([]uint64, len(x)), Pool: rowindex.Column{Base: unsafe.Pointer(&x[0])}}
	for i := range x {
		index.Records = append(index.Records, uint64(2*i)) // entity i is in row i
	}
	return &points{x: x, storage: vm.Storage{Kind: 3, Index: index, Size: 4, Pooled: true, Mode: new(uint8(1)), Writable: 1}}
}

func (p *points) Index(object, _ vm.Value) vm.Value {
	p.calls++
	_, i := object.View()
	return vm.Number(float64(p.x[i]))
}

func (p *points) SetIndex(object, _, v vm.Value) {
	p.calls++
	_, i := object.View()
	p.x[i] = float32(v.Float())
}

func (p *points) Access(object, _ vm.Value) (vm.Access, bool) {
	if object.Type() == vm.TypeEntity {
		return vm.Access{To: &p.storage, Type: vm.Struct}, true
	}
	return vm.Access{From: &p.storage, Type: vm.Float32}, true
}

func (*points) Method(vm.Value) vm.Value  { return vm.Nil }
func (*points) Loop(vm.Value) []vm.Access { return nil }

func TestColumnsNeedNoCall(t *testing.T) {
	for _, tier := range []vm.Tier{vm.Interpreted, vm.Eager} {
		p := newPoints(1, 2, 3, 4)
		m := newMachine(t, vm.Config{Host: p, Tier: tier})
		all := m.NewTable(0)
		for i := range p.x {
			m.Append(all, vm.Entity(uint64(i)))
		}
		m.SetField(m.Globals(), "all", all)
		m.must(`local first = all[1].Point
			for _ = 1, 10 do
				for _, e in ipairs(all) do local p = e.Point; p.x = p.x + first.x end
				first.x = 1
			end`)
		if !slices.Equal(p.x, []float32{1, 22, 23, 24}) || p.calls != 4 { // once for each instruction
			t.Errorf("got %v after %d calls", p.x, p.calls)
		}
	}
}

func TestCallsAllocateNothingInGo(t *testing.T) {
	m := newMachine(t, vm.Config{})
	m.must(`function tick(n) local t = { n, name = "n" .. n } return pcall(math.sin, #t.name) end`)
	call := func() { _ = m.Try(m.GetField(m.Globals(), "tick"), vm.Int(1)) }
	if n := testing.AllocsPerRun(100, call); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// Or an endless loop round one of these would take minutes to spend its budget.
func TestLongWorkIsChargedByItsSize(t *testing.T) {
	for _, work := range []string{
		"tonumber(digits)", "local _ = digits <= digits", "next(emptied)", "for _ in pairs(emptied) do end", "table.maxn(emptied)",
		"collectgarbage()", "utf8.len(digits)", "digits:find '[^%d]'",
	} {
		m := newMachine(t, vm.Config{})
		m.must(`digits, emptied = ("1"):rep(1e6), {}
			for i = 1, 4e5 do emptied[i] = i end
			for i = 1, 4e5 - 1 do emptied[i] = nil end`)
		before := m.Budget()
		m.must(work)
		if cost := before - m.Budget(); cost < 10_000 {
			t.Errorf("%s cost %d", work, cost)
		}
	}
}
