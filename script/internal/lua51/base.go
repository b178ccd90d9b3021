package lua51

import (
	"io"
	"math/big"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (vm *VM) openBase() {
	vm.Globals.RawSetString("_G", vm.Globals)
	vm.Globals.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	step := vm.Function(vm.nextIndex)
	next := vm.Function(next)
	vm.Globals.RawSetString("next", next)
	vm.library("_G",
		entry{"assert", assert},
		entry{"collectgarbage", func(l *lua.LState) int { return Return(l, lua.LNumber(0)) }},
		entry{"error", raiseValue},
		entry{"getfenv", vm.getfenv},
		entry{"getmetatable", func(l *lua.LState) int { return Return(l, l.GetMetatable(anyArg(l, 1))) }},
		entry{"ipairs", func(l *lua.LState) int { tableArg(l, 1); return Return(l, step, l.Get(1), lua.LNumber(0)) }},
		entry{"pairs", func(l *lua.LState) int { tableArg(l, 1); return Return(l, next, l.Get(1), lua.LNil) }},
		entry{"pcall", vm.pcall},
		entry{"print", vm.print},
		entry{"rawequal", func(l *lua.LState) int { return Return(l, lua.LBool(anyArg(l, 1) == anyArg(l, 2))) }},
		entry{"rawget", func(l *lua.LState) int { return Return(l, tableArg(l, 1).Get(l, anyArg(l, 2))) }},
		entry{"rawset", func(l *lua.LState) int { tableArg(l, 1).Set(l, anyArg(l, 2), anyArg(l, 3)); return Return(l, l.Get(1)) }},
		entry{"select", selectValues},
		entry{"setfenv", setfenv},
		entry{"setmetatable", setmetatable},
		entry{"tonumber", tonumber},
		entry{"tostring", func(l *lua.LState) int { return Return(l, lua.LString(vm.ToString(l, anyArg(l, 1)))) }},
		entry{"type", func(l *lua.LState) int { return Return(l, lua.LString(TypeOf(anyArg(l, 1)))) }},
		entry{"unpack", vm.unpack},
		entry{"xpcall", vm.xpcall},
	)
}

// printCost makes an endless loop that prints end about as soon as any other.
const printCost = 200

func (vm *VM) print(l *lua.LState) int {
	line := text{l: l}
	for i := 1; i <= l.GetTop(); i++ {
		if i > 1 {
			line.add("\t")
		}
		line.add(vm.ToString(l, l.Get(i)))
	}
	line.add("\n")
	vm.Charge(printCost + line.Len())
	_, _ = io.WriteString(vm.config.Output, line.String()) // a game goes on without its output
	return 0
}

func assert(l *lua.LState) int {
	if lua.LVIsFalse(anyArg(l, 1)) {
		raiseAt(l, "%s", optional(stringArg, l, 2, "assertion failed!"))
	}
	return l.GetTop()
}

func raiseValue(l *lua.LState) int {
	value, n := l.Get(1), optional(intArg, l, 2, 1)
	if s, ok := toString(value); ok && n > 0 {
		value = lua.LString(level(l, n).where() + s)
	}
	throw(l, value, "")
	return 0
}

// errorCost is what catching an error costs the budget.
const errorCost = 500

// callOn calls a function on a borrowed thread, and if all goes well pushes true
// and its results on l.
func (vm *VM) callOn(t *thread, l *lua.LState, fn lua.LValue, args int) *lua.ApiError {
	failure := vm.protect(t, func(inner *lua.LState) {
		if fn.Type() != lua.LTFunction && inner.GetMetaField(fn, "__call") == lua.LNil {
			throw(inner, lua.LString("attempt to call a "+TypeOf(fn)+" value"), "")
		}
		inner.Push(fn)
		l.XMoveTo(inner, args)
		inner.Call(args, lua.MultRet)
	})
	l.SetTop(0)
	switch {
	case failure == nil:
		l.Push(lua.LTrue)
		t.state.XMoveTo(l, t.state.GetTop())
		vm.giveBack(t)
	case vm.left < 0: // no script may catch the end of its budget
		throw(l, failure.Object, failure.StackTrace)
	default:
		vm.Charge(errorCost)
	}
	return failure
}

func (vm *VM) pcall(l *lua.LState) int {
	if failure := vm.callOn(vm.borrow(), l, anyArg(l, 1), l.GetTop()-1); failure != nil {
		return Return(l, lua.LFalse, failure.Object)
	}
	return l.GetTop()
}

func (vm *VM) xpcall(l *lua.LState) int {
	handler, t := anyArg(l, 2), vm.borrow()
	failure := vm.callOn(t, l, l.Get(1), 0)
	if failure == nil {
		return l.GetTop()
	}
	// The handler runs as if called from where the error was, so it can trace that.
	vm.running = t
	defer func() { vm.running = t.caller }()
	l.Push(failure.Object)
	if vm.callOn(vm.borrow(), l, handler, 1) != nil {
		return Return(l, lua.LFalse, lua.LString("error in error handling"))
	}
	return Return(l, lua.LFalse, l.Get(2))
}

func next(l *lua.LState) int {
	key, value := tableArg(l, 1).Next(l, l.Get(2))
	if key == lua.LNil {
		return Return(l, key)
	}
	return Return(l, key, value)
}

func (vm *VM) nextIndex(l *lua.LState) int {
	key := vm.Number(numberArg(l, 2) + 1)
	if value := tableArg(l, 1).Get(l, key); value != lua.LNil {
		return Return(l, key, value)
	}
	return 0
}

func selectValues(l *lua.LState) int {
	count := l.GetTop() - 1
	if s, ok := l.Get(1).(lua.LString); ok && strings.HasPrefix(string(s), "#") {
		return Return(l, lua.LNumber(count))
	}
	n := intArg(l, 1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		badArgument(l, 1, "index out of range")
	}
	return max(count-n+1, 0)
}

// mostResults is Lua's own limit on what unpack and string.byte return.
const mostResults = 7997

func (vm *VM) unpack(l *lua.LState) int {
	t := tableArg(l, 1)
	from, to := optional(intArg, l, 2, 1), optional(intArg, l, 3, t.Len())
	if to-from >= mostResults {
		raiseAt(l, "too many results to unpack")
	}
	for i := from; i <= to; i++ {
		l.Push(vm.item(l, t, i))
	}
	return max(to-from+1, 0)
}

func setmetatable(l *lua.LState) int {
	t, meta := typedArg[*lua.LTable](l, 1, "table"), l.Get(2)
	if l.GetTop() < 2 || meta != lua.LNil && meta.Type() != lua.LTTable {
		badArgument(l, 2, "nil or table expected")
	}
	if l.GetMetaField(t, "__metatable") != lua.LNil {
		raiseAt(l, "cannot change a protected metatable")
	}
	t.Metatable = meta
	return Return(l, t)
}

func tonumber(l *lua.LState) int {
	base := optional(intArg, l, 2, 10)
	if base == 10 {
		if x, ok := toNumber(anyArg(l, 1)); ok {
			return Return(l, lua.LNumber(x))
		}
		return Return(l, lua.LNil)
	}
	digits := strings.ToLower(strings.Trim(stringArg(l, 1), spaces))
	if base < 2 || base > 36 {
		badArgument(l, 2, "base out of range")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return Return(l, lua.LNil)
	}
	x, _ := n.Float64()
	return Return(l, lua.LNumber(x))
}

// functionArg returns the function, or that of the level of the stack, in argument 1.
func functionArg(l *lua.LState) *lua.LFunction {
	if fn, ok := l.Get(1).(*lua.LFunction); ok {
		return fn
	}
	n := optional(intArg, l, 1, 1)
	f := level(l, n)
	if n < 0 || f == nil {
		badArgument(l, 1, "invalid level")
	}
	return f.Fn
}

func (vm *VM) getfenv(l *lua.LState) int {
	if fn := functionArg(l); !fn.IsG {
		return Return(l, fn.Env)
	}
	return Return(l, vm.Globals)
}

func setfenv(l *lua.LState) int {
	env, fn := typedArg[*lua.LTable](l, 2, "table"), functionArg(l)
	if fn.IsG {
		raiseAt(l, "'setfenv' cannot change environment of given object")
	}
	fn.Env = env
	return Return(l, fn)
}
