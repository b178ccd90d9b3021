package lua51

import (
	"errors"
	"io/fs"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// packages is the state of require.
type packages struct {
	vm                     *VM
	table, loaded, preload *lua.LTable
	loading                lua.LValue // in loaded while a module runs
}

func (vm *VM) openLoading() {
	p := &packages{vm, vm.library("package", entry{"seeall", vm.seeall}), vm.NewTable(0, 8), vm.NewTable(0, 0), vm.root.NewUserData()}
	p.table.RawSetString("loaded", p.loaded)
	p.table.RawSetString("preload", p.preload)
	p.table.RawSetString("path", lua.LString("?.lua;?/init.lua"))
	for _, name := range []string{"_G", "package", "coroutine", "table", "string", "math", "debug"} {
		p.loaded.RawSetString(name, vm.library(name))
	}
	vm.library("_G",
		entry{"dofile", vm.dofile},
		entry{"load", vm.loadPieces},
		entry{"loadfile", func(l *lua.LState) int { return loaded(l)(vm.LoadFile(stringArg(l, 1))) }},
		entry{"loadstring", func(l *lua.LState) int {
			return vm.loadText(l, stringArg(l, 1), optional(stringArg, l, 2, stringArg(l, 1)))
		}},
		entry{"module", p.module},
		entry{"require", p.require},
	)
}

// LoadFile is [VM.Load] for a file that [Config.Read] gives.
func (vm *VM) LoadFile(name string) (*lua.LFunction, error) {
	source, err := vm.config.Read(name)
	if err != nil {
		return nil, err
	}
	vm.Charge(compileCost(len(source)))
	return vm.Load(name, source)
}

func compileCost(bytes int) int { return 1000 + 4*bytes }

// loaded returns a function or an error as Lua's loaders do.
func loaded(l *lua.LState) func(*lua.LFunction, error) int {
	return func(fn *lua.LFunction, err error) int {
		if err != nil {
			return Return(l, lua.LNil, lua.LString(err.Error()))
		}
		return Return(l, fn)
	}
}

func (vm *VM) loadText(l *lua.LState, source, name string) int {
	const mostShown = 43
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		name = name[1:]
	} else if first, _, more := strings.Cut(name, "\n"); more || len(first) > mostShown {
		name = `[string "` + first[:min(len(first), mostShown)] + `..."]`
	} else {
		name = `[string "` + name + `"]`
	}
	vm.Charge(compileCost(len(source)))
	return loaded(l)(vm.Load(name, []byte(source)))
}

func (vm *VM) loadPieces(l *lua.LState) int {
	reader, source := typedArg[*lua.LFunction](l, 1, "function"), text{l: l}
	for {
		piece, _ := toString(Call(l, reader))
		if piece == "" {
			return vm.loadText(l, source.String(), optional(stringArg, l, 2, "=(load)"))
		}
		source.add(piece)
	}
}

func (vm *VM) dofile(l *lua.LState) int {
	fn, err := vm.LoadFile(stringArg(l, 1))
	if err != nil {
		Rethrow(l, err)
	}
	l.SetTop(0)
	l.Push(fn)
	l.Call(0, lua.MultRet)
	return l.GetTop()
}

func (p *packages) require(l *lua.LState) int {
	name := stringArg(l, 1)
	switch module := p.loaded.RawGetString(name); {
	case module == p.loading:
		raiseAt(l, "loop or previous error loading module '%s'", name)
	case lua.LVAsBool(module):
		return Return(l, module)
	}
	loader := p.preload.RawGetString(name)
	if loader == lua.LNil {
		loader = p.find(l, name)
	}
	p.loaded.RawSetString(name, p.loading)
	if module := Call(l, loader, lua.LString(name)); module != lua.LNil {
		p.loaded.RawSetString(name, module)
	} else if p.loaded.RawGetString(name) == p.loading {
		p.loaded.RawSetString(name, lua.LTrue)
	}
	return Return(l, p.loaded.RawGetString(name))
}

func (p *packages) find(l *lua.LState, name string) *lua.LFunction {
	var missing error
	for pattern := range strings.SplitSeq(p.table.RawGetString("path").String(), ";") {
		file := strings.ReplaceAll(pattern, "?", strings.ReplaceAll(name, ".", "/"))
		fn, err := p.vm.LoadFile(strings.TrimPrefix(file, "./"))
		switch {
		case err == nil:
			return fn
		case !errors.Is(err, fs.ErrNotExist):
			Rethrow(l, err)
		case missing == nil:
			missing = err
		}
	}
	raiseAt(l, "module '%s' not found: %v", name, missing)
	return nil
}

func (p *packages) module(l *lua.LState) int {
	name := stringArg(l, 1)
	module, ok := p.loaded.RawGetString(name).(*lua.LTable)
	if !ok {
		if module, ok = l.FindTable(p.vm.Globals, name, 1).(*lua.LTable); !ok {
			raiseAt(l, "name conflict for module '%s'", name)
		}
		p.loaded.RawSetString(name, module)
	}
	module.RawSetString("_M", module)
	module.RawSetString("_NAME", lua.LString(name))
	module.RawSetString("_PACKAGE", lua.LString(name[:strings.LastIndex(name, ".")+1]))
	caller := level(l, 1)
	if !caller.isLua() {
		raiseAt(l, "'module' not called from a Lua function")
	}
	caller.Fn.Env = module
	for i := 2; i <= l.GetTop(); i++ {
		Call(l, l.Get(i), module)
	}
	return 0
}

func (vm *VM) seeall(l *lua.LState) int {
	module := typedArg[*lua.LTable](l, 1, "table")
	meta, ok := module.Metatable.(*lua.LTable)
	if !ok {
		meta = vm.NewTable(0, 1)
		module.Metatable = meta
	}
	meta.RawSetString("__index", vm.Globals)
	return 0
}
