package vm

import "github.com/shoal/shoal/script/internal/lua/compile"

// local returns the nth variable that is in scope in a call, counted from 1, or nil.
func (vm *VM) local(f Frame, n int) *compile.Local {
	if f.Code == nil || f.at.base == 0 {
		return nil
	}
	at := int((f.at.pc - vm.closure(f.Function.ref()).entry) / stride)
	for i, local := range f.Code.Locals {
		if local.From <= at && at < local.To {
			n--
			if n == 0 {
				return &f.Code.Locals[i]
			}
		}
	}
	return nil
}

// Local returns the nth variable in scope in a call, counted from 1. Its name is empty if
// there are fewer. Nothing may have been pushed since [VM.Level] gave the call.
func (vm *VM) Local(f Frame, n int) (name string, v Value) {
	local := vm.local(f, n)
	if local == nil {
		return "", Nil
	}
	v = *vm.nth(f.at.base, uint32(local.Register))
	if local.InCell {
		v = vm.cell(v.ref()).value
	}
	return local.Name, v
}

// SetLocal sets the variable that [VM.Local] reads, in a call of a coroutine or with Nil of
// the running thread, and returns its name.
func (vm *VM) SetLocal(co Value, f Frame, n int, v Value) string {
	local := vm.local(f, n)
	if local == nil {
		return ""
	}
	register := f.at.base + ref(local.Register)*word
	switch {
	case local.InCell:
		vm.setCell(vm.value(register).ref(), v)
	case co == Nil || co.ref() == vm.running:
		*vm.value(register) = v
	default:
		register -= vm.thread(co.ref()).stack
		vm.touch(co.ref())
		*vm.value(vm.thread(co.ref()).stack + register) = v
	}
	return local.Name
}

// Lines returns the lines on which a script's function has code, some of them more than once.
func (vm *VM) Lines(f Frame) (lines []int) {
	source, _ := chunkAt(vm.chunks, vm.closure(f.Function.ref()).entry)
	for _, in := range source.Code[f.Code.Start+1 : f.Code.End] {
		if in.Op != compile.NewCell { // which may be of a parameter
			lines = append(lines, int(in.Line))
		}
	}
	return lines
}
