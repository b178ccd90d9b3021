package lua51

import lua "github.com/yuin/gopher-lua"

// Object is the value of a userdata that has fields. The interpreter reaches a field
// with a constant name straight through it, which takes a fifth of the time of a
// metamethod. The userdata's __index and __newindex must do the same.
type Object interface {
	Get(l *lua.LState, key lua.LValue) lua.LValue
	Set(l *lua.LState, key, value lua.LValue)
}

// What allocates costs the budget more, which bounds an endless loop's memory too.
const (
	tableCost = 50
	smallCost = 20 // a string or a closure
)

// interpret takes the place of gopher-lua's main loop, and runs the same code for each
// instruction. It also counts them, takes the short way to an [Object] or a field, and
// does arithmetic itself.
func (vm *VM) interpret(l *lua.LState, base *frame) {
	if topFrame(l).Fn.IsG {
		vm.stockLoop(l, base)
		return
	}
	for stack := registersOf(l); ; {
		f := topFrame(l)
		in := instruction(f.Fn.Proto.Code[f.Pc])
		f.Pc++
		if vm.left--; vm.left < 0 {
			Raise(l, "%s", vm.overBudget())
		}
		switch in.op() {
		case lua.OP_GETTABLEKS:
			if o := objectIn(stack.array[f.LocalBase+in.b()]); o != nil {
				stack.set(f, in.a(), o.Get(l, stack.operand(f, in.c())))
				continue
			}
		case lua.OP_SELF:
			if self := stack.operand(f, in.b()); objectIn(self) != nil {
				stack.set(f, in.a(), objectIn(self).Get(l, stack.operand(f, in.c())))
				stack.set(f, in.a()+1, self)
				continue
			}
		case lua.OP_NEWTABLE:
			table := newTable(l, in.b(), in.c())
			if in.c() == 0 { // left to itself, it would make room for 32 fields when it got one
				insideOf(table).strdict = map[string]lua.LValue{}
			}
			stack.set(f, in.a(), table)
			vm.left -= tableCost
			continue
		case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV:
			// Gopher-lua reads a string such as "010" as Go does, in octal.
			if x, ok := toNumber(stack.operand(f, in.b())); ok {
				if y, ok := toNumber(stack.operand(f, in.c())); ok {
					stack.set(f, in.a(), vm.Number(calculate(in.op(), x, y)))
					continue
				}
			}
		case lua.OP_UNM:
			if x, ok := toNumber(stack.operand(f, in.b())); ok {
				stack.set(f, in.a(), vm.Number(0-x))
				continue
			}
		case lua.OP_FORPREP:
			vm.readNumbers(stack.array[f.LocalBase+in.a():][:3])
		case lua.OP_CLOSURE:
			vm.left -= smallCost
		case lua.OP_SETTABLEKS:
			target, key := stack.array[f.LocalBase+in.a()], stack.operand(f, in.b())
			if o := objectIn(target); o != nil {
				o.Set(l, key, stack.operand(f, in.c()))
				continue
			} else if t, ok := target.(*lua.LTable); ok && t.Metatable == lua.LNil && key.Type() == lua.LTString {
				SetField(t, key, stack.operand(f, in.c()))
				continue
			}
		}
		if jumpTable[in.op()](l, uint32(in), base) == 1 {
			return
		}
	}
}

// calculate never gives a negative zero, as gopher-lua's other instructions do not.
func calculate(op int, x, y float64) (z float64) {
	switch op {
	case lua.OP_ADD:
		z = x + y
	case lua.OP_SUB:
		z = x - y
	case lua.OP_MUL:
		z = float64(x * y)
	default:
		z = x / y
	}
	if z == 0 {
		return 0
	}
	return z
}

// readNumbers replaces each string that spells a number.
func (vm *VM) readNumbers(values []lua.LValue) {
	for i, v := range values {
		if text, ok := v.(lua.LString); ok {
			if x, ok := parseNumber(string(text)); ok {
				values[i] = vm.Number(x)
			}
		}
	}
}

func objectIn(v lua.LValue) Object {
	if data, ok := v.(*lua.LUserData); ok {
		o, _ := data.Value.(Object)
		return o
	}
	return nil
}

// set is safe for any register of a function, as its call made room for them all.
func (r *registers) set(f *frame, n int, v lua.LValue) {
	r.array[f.LocalBase+n], r.top = v, max(r.top, f.LocalBase+n+1)
}

func (r *registers) operand(f *frame, n int) lua.LValue {
	if n&constantBit != 0 {
		return f.Fn.Proto.Constants[n&^constantBit]
	}
	return r.array[f.LocalBase+n]
}
