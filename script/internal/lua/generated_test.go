package lua_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// agree checks that a program prints the same here as under the real Lua 5.1. It
// returns the lines of the output that differ, counted from 0.
func agree(t *testing.T, source string) (differing []int) {
	t.Helper()
	oracle := exec.Command(testtool.Need(t, "lua5.1"), "main.lua")
	oracle.Dir, oracle.Env = t.TempDir(), []string{"LC_ALL=C"}
	if err := os.WriteFile(filepath.Join(oracle.Dir, "main.lua"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	printed, err := oracle.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, printed[max(0, len(printed)-500):])
	}
	m := newMachine(t, vm.Config{})
	m.must(source)
	out := strings.Join(m.printed, "\n") + "\n"
	got, want := strings.Split(out, "\n"), strings.Split(string(printed), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] == want[i] {
			continue
		}
		if differing = append(differing, i); len(differing) < 6 {
			t.Errorf("line %d of the output is\n%.300s\nbut Lua prints\n%.300s", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Errorf("printed %d lines, but Lua prints %d", len(got), len(want))
	}
	return differing
}

// author writes random programs.
type author struct {
	rand geom.Rand
	// locals are the names in scope, with globals and fields that every program has.
	locals []string
}

func (a *author) pick(choices ...string) string { return choices[a.rand.IntN(len(choices))] }
func (a *author) place() string                 { return a.pick(a.locals...) }

// expression never fails: n and s make a number and a string of anything.
func (a *author) expression(depth int) string {
	if depth <= 0 || a.rand.IntN(5) == 0 {
		return a.pick(a.place(), a.place(), a.place(), "nil", "true", "false", "1", "2", "7", "'k'")
	}
	x, y := a.expression(depth-1), a.expression(depth-1)
	return fmt.Sprintf(a.pick(
		"(%s and %s)", "(%s or %s)", "%s and %s", "%s or %s", "(not (%s) or %s)", "not (%s and %s)", "(%s == %s)", "(%s ~= %s)",
		"(n(%s) < n(%s))", "(n(%s) >= n(%s))", "n(%s) + n(%s)", "n(%s) %% (n(%s) + 1)", "-n(%s) * 0.5 + n(%s) + 99", "#(s(%s) .. s(%s))",
		"two(%s, %s)", "(two(%s, %s))", "none(%s, %s)", "({%s, %s})[2]", "({k = %s, %s}).k", "select('#', %s, %s)", "t:method(%s, %s)",
		"(function(...) return %s, ... end)(%s)", "select(2, pcall(two, %s, %s))",
	), x, y)
}

func (a *author) list(item func() string) string {
	items := []string{item()}
	for a.rand.IntN(2) == 0 && len(items) < 4 {
		items = append(items, item())
	}
	return strings.Join(items, ", ")
}

func (a *author) values() string {
	return a.list(func() string { return a.expression(a.rand.IntN(4)) })
}

func (a *author) block(depth int, inLoop bool, declared ...string) string {
	outer := a.locals
	defer func() { a.locals = outer }()
	a.locals = append(outer[:len(outer):len(outer)], declared...)
	var out strings.Builder
	for range 1 + a.rand.IntN(5) {
		out.WriteString(a.statement(depth, inLoop) + "; ")
	}
	return out.String()
}

func (a *author) statement(depth int, inLoop bool) string {
	kinds := 6
	if depth > 0 {
		kinds = 13
	}
	switch a.rand.IntN(kinds) {
	case 0, 1:
		return a.list(a.place) + " = " + a.values()
	case 2:
		values, names := a.values(), a.list(func() string { return a.pick("a", "b", "x", "y", "z") })
		a.locals = append(a.locals, strings.Split(names, ", ")...)
		return "local " + names + a.pick(" = "+values, " = "+values, "")
	case 3:
		return "log(" + a.values() + ")"
	case 4:
		return fmt.Sprintf("kept[#kept + 1] = function() %s = %s; return %s end", a.place(), a.expression(1), a.values())
	case 5:
		if inLoop {
			return "if " + a.expression(1) + " then break end"
		}
		return a.place() + " = " + a.expression(3)
	case 6:
		return fmt.Sprintf("if %s then %s elseif %s then %s else %s end",
			a.expression(2), a.block(depth-1, inLoop), a.expression(2), a.block(0, inLoop), a.block(depth-1, inLoop))
	case 7:
		return "for i = 1, 2 do " + a.block(depth-1, true, "i") + " end"
	case 8:
		return "for i, v in ipairs{4, 5} do " + a.block(depth-1, true, "i", "v") + " end"
	case 9:
		return fmt.Sprintf("do local w = 0; while w < 2 and (%s or w < 1) do w = w + 1; %s end end", a.expression(1), a.block(depth-1, true))
	case 10:
		return fmt.Sprintf("do local w = 0; repeat w = w + 1; local u = w; %s until u > 1 or %s end", a.block(depth-1, true, "z"), a.expression(1))
	case 11:
		return fmt.Sprintf("log(pcall(function(x) %s if %s then error('e', 0) end return %s end, %s))",
			a.block(depth-1, false, "x"), a.expression(1), a.values(), a.values())
	}
	return fmt.Sprintf("do local co = coroutine.wrap(function() local x, y = coroutine.yield(%s); %s return x, y end); log(co()); log(co(%s)) end",
		a.values(), a.block(depth-1, false, "x", "y"), a.values())
}

const prelude = `local out
function n(v) return type(v) == "number" and math.floor(math.abs(v)) % 50 or 3 end
function s(v) return tostring(v) end
function two(a, b) return b, a end
function none() end
function log(...) for i = 1, select("#", ...) do out[#out + 1] = tostring((select(i, ...))) end out[#out + 1] = "|" end
function case(f)
  out, kept, g, x, y, z = {}, {}, 1
  log(pcall(f, { method = function(_, a, b) return a, b end }, 1, false))
  for _, k in ipairs(kept) do log(pcall(k)) end
  print(table.concat(out, " "))
end
`

func TestRandomProgramsPrintWhatLuaPrints(t *testing.T) {
	a := author{rand: geom.NewRand(1), locals: []string{"a", "b", "c", "a", "b", "g", "t.x", "t[1]"}}
	cases := make([]string, 1500)
	for i := range cases {
		cases[i] = "case(function(t, a, b) local c = 'c'; " + a.block(a.rand.IntN(3), false) + " log(a, b, c, g, t.x, t[1]) end)"
	}
	slices.SortStableFunc(cases, func(a, b string) int { return len(a) - len(b) })
	differing := agree(t, prelude+strings.Join(cases, "\n"))
	for _, i := range differing[:min(5, len(differing))] {
		t.Logf("line %d is from %s", i+1, cases[i])
	}
}

func TestRandomPatternsAndFormatsAgreeWithLua(t *testing.T) {
	a := author{rand: geom.NewRand(2)}
	some := func(most int, parts ...string) (text string) {
		for range a.rand.IntN(most + 1) {
			text += a.pick(parts...)
		}
		return text
	}
	var program strings.Builder
	for range 2000 {
		text := some(8, "a", "a", "b", "1", " ", "(", ")", "-", "]")
		pattern := some(5, "a", "b", ".", "%a", "%D", "[ab]", "[^a]", "[a-c1]", "[]-]", "*", "+", "-", "?", "(", ")", "(.)", "()", "%1", "^", "$", "%b()", "%f[a]")
		fmt.Fprintf(&program, "print(pcall(string.match, %q, %q)) print(pcall(string.gsub, %[1]q, %[2]q, '<%%0>'))\n", text, pattern)
		directive := "%" + some(2, "-", "+", " ", "0") + a.pick("", "3", "12") + a.pick("", ".0", ".2", ".9") + a.pick("d", "x", "o", "e", "f", "g")
		fmt.Fprintf(&program, "print(string.format(%q, %s))\n", directive+"|", a.pick("7", "-42", "1234567", "2.5", "0.00001234", "1e15", "999999.5")+" + 1")
	}
	agree(t, program.String())
}
