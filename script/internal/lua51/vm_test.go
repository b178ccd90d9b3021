package lua51

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// The mirrors in peek.go are safe only while this passes.
func TestMirrorsMatchGopherLua(t *testing.T) {
	inState := func(name string) reflect.Type {
		field, _ := reflect.TypeFor[lua.LState]().FieldByName(name)
		return field.Type.Elem()
	}
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[stateHead](): reflect.TypeFor[lua.LState](),
		reflect.TypeFor[inside]():    reflect.TypeFor[lua.LTable](),
		reflect.TypeFor[frame]():     inState("currentFrame"),
		reflect.TypeFor[registers](): inState("reg"),
	} {
		for i := range mirror.NumField() {
			ours, theirs := mirror.Field(i), original.Field(i)
			if ours.Name != theirs.Name || ours.Offset != theirs.Offset || ours.Type.Size() != theirs.Type.Size() {
				t.Errorf("%v.%s does not match %v.%s", mirror, ours.Name, original, theirs.Name)
			}
		}
	}
	if jumpTable[lua.OP_NOP] == nil {
		t.Error("the table of instructions is not the one that was expected")
	}
}

func TestNothingOutrunsTheBudget(t *testing.T) {
	for _, source := range []string{
		`while true do end`,
		`::again:: goto again`,
		`local function f() return f() end f()`,
		`while true do pcall(function() while true do end end) end`,
		`xpcall(function() while true do end end, function() while true do end end)`,
		`while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
		`for _ in type, 1 do end`,
		`table.sort({1, 2}, function() while true do end end)`,
		`("a"):rep(40):match(("a*"):rep(20) .. "b")`,
		`local s = "" while true do s = s .. ("x"):rep(1000) end`,
		`load(function() return " " end)`,
		`table.insert({}, -2e9, 1) print("not reached")`,
	} {
		if _, err := run("local _ = 1;"+source, 100_000); err == nil || !strings.HasPrefix(err.Error(), "main.lua:1: stopped after 100000 instructions") {
			t.Errorf("%s gave %v", source, err)
		}
	}
}

func TestEveryKindOfRecursionOverflows(t *testing.T) {
	for _, source := range []string{
		`local function f() return 1 + f() end f()`,
		`coroutine.wrap(function() local function f() return 1 + f() end f() end)()`,
		`local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x`,
		`local function f() error(select(2, pcall(f)), 0) end f()`,
		`local function f() coroutine.wrap(f)() end f()`,
		`local function f() return (("x"):gsub(".", f)) end f()`,
	} {
		_, err := run(source, 1e8)
		if e, ok := err.(*Error); !ok || e.Line != 1 || !strings.HasSuffix(e.Message, "stack overflow") || strings.Count(e.Traceback, "\n") > 50 { //nolint:errorlint // it is not wrapped
			t.Errorf("%s gave %.300v", source, err)
		}
	}
}

func TestTheSameProgramPrintsTheSame(t *testing.T) {
	const source = `
		for name, library in pairs(_G) do
			print(name, library)
			for key, value in pairs(type(library) == "table" and library or {}) do print(key, value) end
		end
		for key in pairs{z = 1, [{}] = 2, a = 3, [print] = 4, [2.5] = 5} do print(key) end
		print(math.random(), math.random(1e6), coroutine.create(function() end), collectgarbage("count"))`
	first, err := run(source, 1e6)
	if second, _ := run(source, 1e6); err != nil || first != second {
		t.Errorf("%v; the runs printed\n%s\nand\n%s", err, first, second)
	}
}

func TestAFarKeyCostsLittle(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	out, err := run(`local t = {} t[60000000] = "far" print(t[60000000], #t)`, 1e6)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || out != "far\t0\n" || used > 4<<20 {
		t.Errorf("printed %q with %d bytes: %v", out, used, err)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const plainText = "print([[a\nb]], require 'dir', (require 'dir.x'))\n\nerror('here')\n"
	utf16 := []byte{0xff, 0xfe}
	for _, c := range []byte(plainText) {
		utf16 = append(utf16, c, 0)
	}
	for _, source := range []string{plainText, "\ufeff" + strings.ReplaceAll(plainText, "\n", "\r\n"), string(utf16), "#!/bin/lua\n" + strings.Replace(plainText, "\n\n", "\n", 1)} {
		out, err := run(source, 1e6, "dir/init.lua", "\ufeffreturn ...", "dir/x.lua", "")
		if out != "a\nb\tdir\ttrue\n" || err == nil || err.Error() != "main.lua:4: here" {
			t.Errorf("%q printed %q, and gave %v", source, out, err)
		}
	}
}

func TestFaultsInLoadingHaveTheirPlace(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1\ny = = 2":            "main.lua:2: syntax error near '='",
		"x = 1\ny = 'open\nz = 1":   "main.lua:2: unterminated string",
		"if x then\n  y()\n":        "main.lua:2: syntax error near '<eof>'",
		"x = 1\nif a != b then end": "main.lua:2: ",
		"\nbreak":                   "main.lua:2: no loop to break",
		"x = 1\ny = 3x":             "main.lua:2: ",
		"\x1bLuaQ\x00":              "main.lua:1: this is compiled Lua",
		"\x89PNG\r\n\x1a\n\x00":     "main.lua:1: this is not Lua source, but a PNG image",
		"require 'bad'":             "bad.lua:2: syntax error",
		"\nrequire 'none'":          "main.lua:2: module 'none' not found",
		"require 'loop'":            "loop.lua:1: loop or previous error loading module 'loop'",
		"error({})":                 "main.lua:1: (error object is a table value)",
		"x = ('x'):rep(2 ^ 30)":     "main.lua:1: not enough memory",
	} {
		_, err := run(source, 1e6, "bad.lua", "\nend", "loop.lua", "require 'loop'")
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", source, err, want)
		}
	}
}

func FuzzNoProgramPanics(f *testing.F) {
	f.Add("local a, b = 1, {2, x = 3} for i = 1, #b do a, b[i] = b[i] % 2 .. '', a ^ 2 end print(a, ('%5s'):format(a):find('%d+'))")
	f.Add("print(pcall(coroutine.wrap(function(...) repeat local x = coroutine.yield(...) or nil until x end), 1))")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := run(source, 10_000); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Error(err)
		}
	})
}
