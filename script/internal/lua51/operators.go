package lua51

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/geom"
)

func (vm *VM) openOperators() {
	vm.operators = map[lua.LValue]lua.LValue{}
	for _, e := range []entry{
		{"..", vm.concat},
		{"#", vm.length},
		{"{}", fillList},
		{"^", vm.arithmetic("__pow", geom.Pow[float64])},
		{"%", vm.arithmetic("__mod", func(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) })},
	} {
		vm.operators[lua.LString(operatorConstant(e.name))] = vm.Function(e.fn)
	}
}

// fillList takes a table, and a list of the groups of items to put in it.
func fillList(l *lua.LState) int {
	t, n := l.ToTable(1), 0
	for _, group := range insideOf(l.ToTable(2)).array {
		for _, item := range insideOf(group.(*lua.LTable)).array {
			n++
			t.RawSetInt(n, item)
		}
	}
	return Return(l, t)
}

// metamethod calls the handler that either operand has for an event, if one has.
func metamethod(l *lua.LState, event string, a, b lua.LValue) (lua.LValue, bool) {
	handler := l.GetMetaField(a, event)
	if handler == lua.LNil {
		if handler = l.GetMetaField(b, event); handler == lua.LNil {
			return nil, false
		}
	}
	return Call(l, handler, a, b), true
}

// Call calls a function, and returns its first result.
func Call(l *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	l.Push(fn)
	l.Call(Return(l, args...), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}

// badOperand raises the error for argument n of an operator's function.
func badOperand(l *lua.LState, verb string, n int, v lua.LValue) {
	caller := topFrame(l).Parent
	Raise(l, "%s", attempt(verb, caller, caller.instruction().a()+n, v))
}

func (vm *VM) arithmetic(event string, op func(a, b float64) float64) lua.LGFunction {
	return func(l *lua.LState) int {
		a, b := l.Get(1), l.Get(2)
		x, okA := toNumber(a)
		y, okB := toNumber(b)
		if okA && okB {
			return Return(l, vm.Number(op(x, y)))
		}
		result, ok := metamethod(l, event, a, b)
		switch {
		case !ok && okA:
			badOperand(l, "perform arithmetic on", 2, b)
		case !ok:
			badOperand(l, "perform arithmetic on", 1, a)
		}
		return Return(l, result)
	}
}

func (vm *VM) length(l *lua.LState) int {
	switch v := l.Get(1).(type) {
	case lua.LString:
		return Return(l, vm.Number(float64(len(v))))
	case *lua.LTable:
		return Return(l, vm.Number(float64(plain{v}.Len())))
	}
	result, ok := metamethod(l, "__len", l.Get(1), lua.LNil)
	if !ok {
		badOperand(l, "get length of", 1, l.Get(1))
	}
	return Return(l, result)
}

// concat joins its arguments from the right, each run of strings and numbers at once.
func (vm *VM) concat(l *lua.LState) int {
	for last := l.GetTop(); last > 1; last = l.GetTop() {
		first := last + 1
		for first > 1 && lua.LVCanConvToString(l.Get(first-1)) {
			first--
		}
		var result lua.LValue
		if first < last {
			result = vm.join(l, first, last)
		} else {
			first = last - 1
			var ok bool
			if result, ok = metamethod(l, "__concat", l.Get(first), l.Get(last)); !ok {
				if lua.LVCanConvToString(l.Get(first)) {
					first = last
				}
				badOperand(l, "concatenate", first, l.Get(first))
			}
		}
		l.SetTop(first)
		l.Replace(first, result)
	}
	return 1
}

func (vm *VM) join(l *lua.LState, first, last int) lua.LValue {
	out := text{l: l}
	for i := first; i <= last; i++ {
		s, _ := toString(l.Get(i))
		out.add(s)
	}
	return out.value()
}
