package vm

import "github.com/shoal/shoal/script/internal/lua/compile"

// temporary is the name of a register that is in use, and holds no variable.
const temporary = "(*temporary)"

// impliedArg stands for the local of [compile.ImpliedArg], which has no register.
var impliedArg = compile.Local{Name: "arg", Register: compile.Many}

// local returns the nth variable that is in scope in a call, counted from 1. After those come
// its temporaries. The name is empty if there are fewer.
func (vm *VM) local(f Frame, n int) compile.Local {
	if f.at.base == 0 || n < 1 {
		return compile.Local{}
	}
	if f.Code == nil && vm.closure(f.Function.ref()).entry != 0 {
		return compile.Local{} // the libraries' own Lua shows nothing
	}
	free := 0
	end := min(f.registers, compile.Many)
	if f.Code != nil {
		// What lies above the registers was pushed by Go, which relies on it staying there.
		if in := vm.fetch(f.at.pc); !readsAboveTop(in) {
			end = min(end, int(in.top))
		}
		if parameters := int(vm.instruction(vm.closure(f.Function.ref()).entry).a); f.Code.Arg != compile.NoArg && n > parameters {
			n--
			if n == parameters {
				return impliedArg
			}
		}
		at := vm.indexIn(f)
		for _, local := range f.Code.Locals {
			if local.From > at || at >= local.To {
				continue
			}
			n--
			if n == 0 {
				return local
			}
			free = int(local.Register) + 1
		}
	}
	if register := free + n - 1; register < end {
		return compile.Local{Name: temporary, Register: uint8(register)}
	}
	return compile.Local{}
}

// indexIn returns the place of a call's instruction in its function.
func (vm *VM) indexIn(f Frame) int {
	return int((f.at.pc - vm.closure(f.Function.ref()).entry) / stride)
}

// Local returns the nth variable in scope in a call, counted from 1, or after those a
// temporary, whose name is in brackets. The name is empty if there are fewer. A table that
// is being constructed, and the cursor of a loop, read as Nil. Nothing may have been pushed
// since [VM.Level] gave the call.
func (vm *VM) Local(f Frame, n int) (name string, v Value) {
	local := vm.local(f, n)
	if local.Name == "" {
		return "", Nil
	}
	if local == impliedArg {
		return local.Name, vm.argTable(f)
	}
	return local.Name, vm.readLocal(f, local)
}

// argTable makes the value of a call's impliedArg.
func (vm *VM) argTable(f Frame) Value {
	if f.Code.Arg == compile.NilArg {
		return Nil
	}
	below, count := vm.extraArguments(f.at)
	vm.Charge(int(count))
	list := vm.NewTable(int(count))
	for i := range count {
		vm.Set(list, Int(int(i)+1), *vm.nth(f.at.base-below, i))
	}
	vm.SetField(list, "n", Int(int(count)))
	return list
}

func (vm *VM) readLocal(f Frame, local compile.Local) Value {
	v := *vm.nth(f.at.base, uint32(local.Register))
	if v>>48 == tagCell {
		v = vm.cell(v.ref()).value
	}
	if v == absent || local.Name == temporary && vm.isPrivate(f, local.Register) {
		v = Nil
	}
	return v
}

// SetLocal sets the variable that [VM.Local] reads, in a call of a coroutine or with Nil of
// the running thread, and returns its name. That is empty for a temporary that cannot change.
func (vm *VM) SetLocal(co Value, f Frame, n int, v Value) string {
	local := vm.local(f, n)
	if local.Name == "" || local.Name == temporary && vm.isReliedOn(f, local.Register) {
		return ""
	}
	register := f.at.base + ref(local.Register)*word
	switch {
	case local == impliedArg: // which no code reads
	case local.InCell:
		vm.setCell(vm.value(register).ref(), v)
	case co == Nil || co.ref() == vm.running:
		*vm.value(register) = v
	default:
		// In a frame, touch may move the stack.
		register -= vm.thread(co.ref()).stack
		vm.touch(co.ref())
		*vm.value(vm.thread(co.ref()).stack + register) = v
	}
	return local.Name
}

// isReliedOn says whether code takes a temporary to be what it put there, without looking.
func (vm *VM) isReliedOn(f Frame, register uint8) bool {
	v := *vm.nth(f.at.base, uint32(register))
	return f.Code == nil || v>>48 == tagCell || v == absent || vm.isPrivate(f, register)
}

// isPrivate says whether a temporary is a loop's cursor, or a table that is being constructed.
// Its constructor writes to the table's slots unchecked, so nothing else may refer to it.
func (vm *VM) isPrivate(f Frame, register uint8) bool {
	if f.Code == nil {
		return false
	}
	code := vm.ChunkOf(f.Function).Code[f.Code.Start:f.Code.End]
	vm.fuel -= int64(len(code)) // which demandsAt reads through
	demands := demandsAt(f.Code, code, vm.indexIn(f))
	return int(register) < len(demands) && (demands[register].table || demands[register].cursor)
}

// Lines returns the lines on which a script's function has code, some of them more than once.
func (vm *VM) Lines(f Frame) (lines []int) {
	source, _ := chunkAt(vm.chunks, vm.closure(f.Function.ref()).entry)
	for _, in := range source.Code[f.Code.Start+f.Code.Body : f.Code.End] {
		lines = append(lines, int(in.Line))
	}
	return lines
}
