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
// instruction. It also counts them, and takes the short way to an [Object].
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
				value, to := o.Get(l, stack.operand(f, in.c())), f.LocalBase+in.a()
				stack.array[to], stack.top = value, max(stack.top, to+1)
				continue
			}
		case lua.OP_NEWTABLE:
			// Left to itself, an empty table makes room for 32 fields when it gets one.
			table, to := l.CreateTable(in.b(), max(in.c(), 1)), f.LocalBase+in.a()
			stack.array[to], stack.top = table, max(stack.top, to+1)
			vm.left -= tableCost
			continue
		case lua.OP_CLOSURE:
			vm.left -= smallCost
		case lua.OP_SETTABLEKS:
			if o := objectIn(stack.array[f.LocalBase+in.a()]); o != nil {
				o.Set(l, stack.operand(f, in.b()), stack.operand(f, in.c()))
				continue
			}
		}
		if jumpTable[in.op()](l, uint32(in), base) == 1 {
			return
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

func (r *registers) operand(f *frame, n int) lua.LValue {
	if n&constantBit != 0 {
		return f.Fn.Proto.Constants[n&^constantBit]
	}
	return r.array[f.LocalBase+n]
}
