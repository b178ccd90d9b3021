package lib

import (
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

func openDebug(l *vm.VM) {
	open(l, "debug", []entry{
		{"debug", missing("debug.debug", "use the inspector")},
		{"getfenv", getObjectEnv},
		{"gethook", getHook},
		{"getinfo", getInfo},
		{"getlocal", getLocal},
		{"getmetatable", func(l *vm.VM) int { return l.Return(l.Metatable(l.AnyArg(1))) }},
		{"getregistry", getRegistry},
		{"getupvalue", getUpvalue},
		{"setfenv", setObjectEnv},
		{"sethook", setHook},
		{"setlocal", setLocal},
		{"setmetatable", forceMetatable},
		{"setupvalue", setUpvalue},
		{"traceback", traceback},
	})
}

func forceMetatable(l *vm.VM) int {
	l.SetMetatable(l.Arg(1), metatableArg(l))
	return l.Return(vm.True)
}

// optionalThread returns a first argument that is a coroutine, and the place of the next.
func optionalThread(l *vm.VM) (co vm.Value, next int) {
	if l.Arg(1).Type() == vm.TypeThread {
		return l.Arg(1), 2
	}
	return vm.Nil, 1
}

func setHook(l *vm.VM) int {
	co, at := optionalThread(l)
	h := vm.Hook{Function: vm.Nil}
	if l.Arg(at) != vm.Nil {
		asked := l.StringArg(at + 1)
		h.Function = l.TypedArg(at, vm.TypeFunction)
		h.Count = max(l.OptionalInt(at+2, 0), 0)
		for _, event := range []string{"c", "r", "l"} {
			if strings.Contains(asked, event) {
				h.Events += event
			}
		}
	}
	l.SetHook(co, h)
	return 0
}

func getHook(l *vm.VM) int {
	co, _ := optionalThread(l)
	h := l.Hook(co)
	return l.Return(h.Function, l.String(h.Events), vm.Int(h.Count))
}

// getRegistry returns a table for scripts alone, since the engine relies on what is in its own.
func getRegistry(l *vm.VM) int {
	const key = "lib.registry"
	if !l.GetField(l.Registry(), key).IsTable() {
		registry := l.NewTable(0)
		l.SetField(registry, "_LOADED", l.GetField(l.Registry(), vm.Loaded))
		l.SetField(l.Registry(), key, registry)
	}
	return l.Return(l.GetField(l.Registry(), key))
}

func levelArg(l *vm.VM, co vm.Value, i int) vm.Frame {
	f, ok := l.Level(co, l.IntArg(i))
	if !ok {
		l.ArgError(i, "level out of range")
	}
	return f
}

func getLocal(l *vm.VM) int {
	co, at := optionalThread(l)
	name, v := l.Local(levelArg(l, co, at), l.IntArg(at+1))
	if name == "" {
		return l.Return(vm.Nil)
	}
	return l.Return(l.String(name), v)
}

func setLocal(l *vm.VM) int {
	co, at := optionalThread(l)
	name := l.SetLocal(co, levelArg(l, co, at), l.IntArg(at+1), l.AnyArg(at+2))
	if name == "" {
		return l.Return(vm.Nil)
	}
	return l.Return(l.String(name))
}

func traceback(l *vm.VM) int {
	co, at := optionalThread(l)
	text, ok := l.AppendText(nil, l.Arg(at))
	if ok {
		text = append(text, '\n')
	} else if l.Arg(at) != vm.Nil {
		return l.Return(l.Arg(at))
	}
	skip := 0
	if co == vm.Nil || co == l.Running() {
		skip = 1
	}
	lines := strings.Join(l.Traceback(co, l.OptionalInt(at+1, skip)), "")
	return l.Return(l.String(strings.TrimSuffix(string(text)+"stack traceback:\n"+lines, "\n")))
}

// maxShortSource is the longest short_src, as in Lua 5.1. Errors have a file's whole name.
const maxShortSource = 59

func getInfo(l *vm.VM) int {
	co, at := optionalThread(l)
	var f vm.Frame
	found := true
	if l.Arg(at).IsFunction() {
		f = l.Describe(l.Arg(at))
		f.Line = -1
	} else {
		f, found = l.Level(co, l.IntArg(at))
	}
	if !found {
		return l.Return(vm.Nil)
	}
	what := "C"
	file := "[C]"
	source := "=[C]"
	first := -1
	last := -1
	current := -1
	upvalues := 0
	if f.Code != nil {
		what = "Lua"
		file = f.File
		source = sourceName(f)
		first, last = f.Code.Line, f.Code.EndLine
		current = f.Line
		upvalues = len(f.Code.Upvalues)
	}
	if first == 0 {
		what = "main"
	}
	if f.Function == vm.Nil {
		what = "tail"
		file = "(tail call)"
		source = "=" + file
	}
	info := l.NewTable(0)
	l.SetField(info, "what", l.String(what))
	l.SetField(info, "source", l.String(source))
	if len(file) > maxShortSource {
		file = "..." + file[len(file)-maxShortSource+3:]
	}
	l.SetField(info, "short_src", l.String(file))
	l.SetField(info, "linedefined", vm.Int(first))
	l.SetField(info, "lastlinedefined", vm.Int(last))
	l.SetField(info, "currentline", vm.Int(current))
	l.SetField(info, "nups", vm.Int(upvalues))
	l.SetField(info, "func", f.Function)
	l.SetField(info, "namewhat", l.String(f.Kind))
	if f.Name != "" {
		l.SetField(info, "name", l.String(f.Name))
	}
	if f.Code != nil && strings.Contains(l.OptionalString(at+1, ""), "L") {
		lines := l.NewTable(0)
		for _, line := range l.Lines(f) {
			l.Charge(1)
			l.Set(lines, vm.Int(line), vm.True)
		}
		l.SetField(info, "activelines", lines)
	}
	return l.Return(info)
}

// upvalueArg returns the upvalue that two arguments choose. Only scripts' functions have any.
func upvalueArg(l *vm.VM) (name string, index int) {
	code := l.Describe(l.TypedArg(1, vm.TypeFunction)).Code
	index = l.IntArg(2) - 1
	if code == nil || index < 0 || index >= len(code.Upvalues) {
		return "", 0
	}
	return code.Upvalues[index].Name, index
}

func getUpvalue(l *vm.VM) int {
	name, i := upvalueArg(l)
	if name == "" {
		return 0
	}
	return l.Return(l.String(name), l.Upvalue(l.Arg(1), i))
}

func setUpvalue(l *vm.VM) int {
	name, i := upvalueArg(l)
	if name == "" {
		return 0
	}
	l.SetUpvalue(l.Arg(1), i, l.AnyArg(3))
	return l.Return(l.String(name))
}
