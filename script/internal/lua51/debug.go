package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (vm *VM) openDebug() {
	vm.library("debug", entry{"getinfo", vm.getinfo}, entry{"traceback", tracebackText})
	vm.leaveOut("io", "a game's files are assets, and its output is print")
	vm.leaveOut("os", "a game has no clock but its ticks, and runs no programs")
}

// leaveOut makes each use of a library an error that says why it is not there.
func (vm *VM) leaveOut(name, why string) {
	meta := vm.NewTable(0, 1)
	meta.RawSetString("__index", vm.Function(func(l *lua.LState) int {
		Raise(l, "there is no %s.%s: %s", name, vm.ToString(l, l.Get(2)), why)
		return 0
	}))
	vm.library(name).Metatable = meta
}

func tracebackText(l *lua.LState) int {
	t, first, skip := threadOf(l), 1, 1
	if co, ok := l.Get(1).(*lua.LState); ok {
		t, first, skip = threadOf(co), 2, 0
	}
	message, ok := toString(l.Get(first))
	if ok {
		message += "\n"
	} else if l.GetTop() >= first {
		return Return(l, l.Get(first))
	}
	lines := t.trace
	if !t.state.Dead {
		lines = traceback("", t, optional(intArg, l, first+1, skip))
	}
	return Return(l, lua.LString(strings.TrimSuffix(message+"stack traceback:\n"+lines, "\n")))
}

func (vm *VM) getinfo(l *lua.LState) int {
	info, line := vm.NewTable(0, 8), -1
	fn, ok := l.Get(1).(*lua.LFunction)
	if !ok {
		f := level(l, intArg(l, 1))
		if f == nil {
			return Return(l, lua.LNil)
		}
		if fn = f.Fn; f.isLua() {
			line = f.line()
		}
		if _, name := f.name(); name != "" {
			info.RawSetString("name", lua.LString(name))
		}
	}
	what, source, defined := "C", "[Go]", -1
	if !fn.IsG {
		if what, source, defined = "Lua", fn.Proto.SourceName, fn.Proto.LineDefined; defined == 0 {
			what = "main"
		}
	}
	info.RawSetString("func", fn)
	info.RawSetString("what", lua.LString(what))
	info.RawSetString("source", lua.LString("@"+source))
	info.RawSetString("short_src", lua.LString(source))
	info.RawSetString("linedefined", lua.LNumber(defined))
	info.RawSetString("currentline", lua.LNumber(line))
	return Return(l, info)
}
