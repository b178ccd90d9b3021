package lua51

import (
	"fmt"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// instruction is one word of gopher-lua's code.
type instruction uint32

// constantBit marks an operand as a constant rather than a register.
const constantBit = 1 << 8

func (i instruction) op() int { return int(i >> 26) }
func (i instruction) a() int  { return int(i>>18) & 0xff }
func (i instruction) b() int  { return int(i) & 0x1ff }
func (i instruction) c() int  { return int(i>>9) & 0x1ff }
func (i instruction) bx() int { return int(i) & 0x3ffff }

func (i instruction) isCall() bool { return i.op() == lua.OP_CALL || i.op() == lua.OP_TAILCALL }

func (f *frame) instruction() instruction { return instruction(f.Fn.Proto.Code[max(f.Pc, 1)-1]) }

// name says what the caller called the function of a frame.
func (f *frame) name() (kind, name string) {
	if caller := f.Parent; f.TailCall == 0 && caller.isLua() && caller.instruction().isCall() {
		kind, name = variable(caller.Fn, caller.Pc-1, caller.instruction().a())
	}
	return kind, name
}

// explain turns a message of the interpreter into the one that Lua gives.
func explain(l *lua.LState, f *frame, message string) string {
	operand := func(r int) lua.LValue { return registersOf(l).operand(f, r) }
	blame := func(verb string, r int) string { return attempt(verb, f, r, operand(r)) }
	in := f.instruction()
	switch has := func(prefix string) bool { return strings.HasPrefix(message, prefix) }; {
	case has("attempt to index") && (in.op() == lua.OP_SETTABLE || in.op() == lua.OP_SETTABLEKS):
		return blame("index", in.a())
	case has("attempt to index") && in.op() != lua.OP_GETGLOBAL && in.op() != lua.OP_SETGLOBAL:
		return blame("index", in.b())
	case has("attempt to call") && in.isCall():
		return blame("call", in.a())
	case has("attempt to call") && in.op() == lua.OP_TFORLOOP:
		return "attempt to call a " + TypeOf(operand(in.a())) + " value"
	case has("cannot perform"), has("__unm"):
		if _, ok := toNumber(operand(in.b())); ok {
			return blame("perform arithmetic on", in.c())
		}
		return blame("perform arithmetic on", in.b())
	case has("attempt to compare"):
		return cannotCompare(operand(in.b()), operand(in.c()))
	case has("for statement"):
		return strings.NewReplacer("for statement", "'for'", "init", "initial value").Replace(message)
	case has("too many recursions"):
		return strings.Replace(message, "too many recursions", "loop", 1)
	}
	return message
}

func cannotCompare(a, b lua.LValue) string {
	if TypeOf(a) == TypeOf(b) {
		return fmt.Sprintf("attempt to compare two %s values", TypeOf(a))
	}
	return fmt.Sprintf("attempt to compare %s with %s", TypeOf(a), TypeOf(b))
}

// attempt says that a verb cannot be done to the value in a register.
func attempt(verb string, f *frame, register int, v lua.LValue) string {
	if kind, name := variable(f.Fn, f.Pc-1, register); kind != "" {
		return fmt.Sprintf("attempt to %s %s '%s' (a %s value)", verb, kind, name, TypeOf(v))
	}
	return fmt.Sprintf("attempt to %s a %s value", verb, TypeOf(v))
}

// variable says where the value in a register came from, by looking back from the
// instruction at pc for the one that put it there.
func variable(fn *lua.LFunction, pc, register int) (kind, name string) {
	if register&constantBit != 0 {
		return "", ""
	}
	if name := localAt(fn.Proto, pc, register); name != "" && name[0] != '(' {
		return "local", name
	}
	pc, in := lastWrite(fn.Proto, pc, register)
	switch in.op() {
	case lua.OP_MOVE, lua.OP_MOVEN:
		if pc >= 0 && in.b() < register {
			return variable(fn, pc, in.b())
		}
	case lua.OP_GETGLOBAL:
		return "global", fn.Proto.Constants[in.bx()].String()
	case lua.OP_GETUPVAL:
		return "upvalue", fn.Proto.DbgUpvalues[in.b()]
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		return "field", keyName(fn.Proto, in.c())
	case lua.OP_SELF:
		return "method", keyName(fn.Proto, in.c())
	}
	return "", ""
}

func localAt(proto *lua.FunctionProto, pc, register int) string {
	var names []string
	for _, local := range proto.DbgLocals {
		if local.StartPc > pc {
			break
		}
		if count, ok := strings.CutPrefix(local.Name, endOfScope); ok {
			n, _ := strconv.Atoi(count)
			names = names[:max(0, len(names)-n)]
		} else {
			names = append(names, local.Name)
		}
	}
	if register < len(names) {
		return names[register]
	}
	return ""
}

// lastWrite returns the last instruction before end that sets a register.
func lastWrite(proto *lua.FunctionProto, end, register int) (found int, write instruction) {
	found = -1
	for pc := 0; pc < end; pc++ {
		switch in := instruction(proto.Code[pc]); in.op() {
		case lua.OP_SETGLOBAL, lua.OP_SETUPVAL, lua.OP_SETTABLE, lua.OP_SETTABLEKS, lua.OP_JMP,
			lua.OP_EQ, lua.OP_LT, lua.OP_LE, lua.OP_SETLIST, lua.OP_CLOSE, lua.OP_NOP:
		default:
			if in.a() == register {
				found, write = pc, in
			}
			if in.op() == lua.OP_CLOSURE { // the words that follow only list its upvalues
				pc += int(proto.FunctionPrototypes[in.bx()].NumUpvalues)
			}
		}
	}
	return found, write
}

func keyName(proto *lua.FunctionProto, operand int) string {
	if operand&constantBit != 0 {
		if s, ok := proto.Constants[operand&^constantBit].(lua.LString); ok {
			return string(s)
		}
	}
	return "?"
}
