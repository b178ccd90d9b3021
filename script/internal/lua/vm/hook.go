package vm

import (
	"strings"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// This file runs the hooks of debug.sethook. They are state: the registry has a table of them
// by thread, from the first one on. A thread with a hook runs an instruction at a time, with
// no generated code. Other threads pay nothing.

// Hook is a function that a thread calls as it runs.
type Hook struct {
	// Function is Nil if the thread has none.
	Function Value
	// Events has "c" for calls, "r" for returns and "l" for lines.
	Events string
	// Count is how many instructions run between two "count" events, or 0 for none.
	Count int
}

// The items of the list that holds a hook.
const (
	hookFunction = iota + 1
	hookEvents
	hookCount
	hookDue // instructions until the next count
)

// hookedCost is what each instruction of a thread with a hook takes from the budget.
const hookedCost = 16

// hooking is what the machine has found of the hooks.
type hooking struct {
	// hook is the list of the running thread's, and 0 if it has none or one is running.
	hook ref
	// previous is the instruction of the running call that was begun last, while there is a hook.
	previous address
	anyHooks bool
	inHook   bool
}

// hookKey is the key of a coroutine, or with Nil of the running thread.
func (vm *VM) hookKey(co Value) Value {
	if co == Nil {
		co = vm.Running()
	}
	return ThreadKey(co)
}

// SetHook gives a hook to a coroutine, or with Nil to the running thread.
func (vm *VM) SetHook(co Value, h Hook) {
	hooks := vm.Get(vm.Registry(), vm.names[nameHooks])
	if !hooks.IsTable() {
		hooks = vm.NewThreadTable()
		vm.Set(vm.Registry(), vm.names[nameHooks], hooks)
	}
	list := Nil
	if h.Function != Nil {
		list = vm.NewTable(hookDue)
		vm.Set(list, Int(hookFunction), h.Function)
		vm.Set(list, Int(hookEvents), vm.String(h.Events))
		vm.Set(list, Int(hookCount), Int(h.Count))
		vm.Set(list, Int(hookDue), Int(h.Count))
	}
	vm.Set(hooks, vm.hookKey(co), list)
	vm.findHook()
}

// Hook returns what [VM.SetHook] was given.
func (vm *VM) Hook(co Value) Hook { return vm.readHook(vm.hookOf(co)) }

func (vm *VM) hookOf(co Value) ref {
	hooks := vm.Get(vm.Registry(), vm.names[nameHooks])
	vm.anyHooks = hooks.IsTable()
	if !vm.anyHooks {
		return 0
	}
	if list := vm.Get(hooks, vm.hookKey(co)); list.IsTable() {
		return list.ref()
	}
	return 0
}

func (vm *VM) readHook(list ref) Hook {
	h := Hook{Function: Nil}
	if list == 0 {
		return h
	}
	// A save may have put anything here.
	if items := vm.items(list); len(items) == hookDue && items[hookEvents-1].IsString() && items[hookCount-1].Float() >= 0 {
		h.Function = items[hookFunction-1]
		h.Events = vm.Text(items[hookEvents-1])
		h.Count = int(min(items[hookCount-1].Float(), 1<<31))
	}
	return h
}

// findHook comes after each change of the thread or of the heap as a whole.
func (vm *VM) findHook() {
	vm.hook = vm.hookOf(Nil)
	if vm.inHook || vm.tools != nil && vm.tools.looking {
		vm.hook = 0
	}
}

func (vm *VM) hookWants(event string) bool {
	return strings.Contains(vm.readHook(vm.hook).Events, event)
}

// callHook runs the hook above top. It may move the stack.
func (vm *VM) callHook(event string, line Value) {
	f := vm.readHook(vm.hook).Function
	if f == Nil {
		return
	}
	vm.inHook = true
	vm.hook = 0
	defer func() {
		vm.inHook = false
		vm.findHook()
	}()
	vm.Call(f, vm.String(event), line)
}

// hookCall tells the hook that the running function has begun.
func (vm *VM) hookCall() {
	if vm.hookWants("c") && !vm.runsPlumbing() {
		vm.callHook("call", Nil)
	}
}

// hookReturn tells the hook that the running function ends. It returns where its results,
// which begin at first, are afterwards.
func (vm *VM) hookReturn(first ref) ref {
	if !vm.hookWants("r") || vm.runsPlumbing() {
		return first
	}
	if vm.pc < firstCode {
		vm.pc = 0 // a pcall that is returning catches nothing more
	} else {
		vm.coverOperands(vm.instruction(vm.pc))
	}
	first -= vm.base
	vm.callHook("return", Nil)
	for left, _ := vm.tails(vm.base); left > 0 && vm.hookWants("r"); left-- {
		vm.callHook("tail return", Nil)
	}
	return vm.base + first
}

func (vm *VM) runsPlumbing() bool {
	f := vm.describe(vm.callee(vm.frame), vm.pc)
	f.at = vm.frame
	return vm.isPlumbing(f)
}

// coverOperands puts top above all that an instruction, or those after it, may read.
func (vm *VM) coverOperands(in *instruction) {
	switch {
	case !readsAboveTop(in):
		vm.top = vm.base + ref(in.top)*word
	case in.b != compile.Many: // or else the instruction before has set it
		vm.count(in.a+1, in.b)
	}
}

// readsAboveTop says whether an instruction has operands beyond the registers that it calls live.
func readsAboveTop(in *instruction) bool {
	isCall := in.op == compile.Call || in.op == compile.TailCall
	return isCall || in.b == compile.Many && (in.op == compile.Return || in.op == compile.SetList)
}

// stepHooked tells the hook of the instruction at pc, and runs it.
func (vm *VM) stepHooked() {
	in := vm.fetch(vm.pc)
	entry := vm.closure(vm.callee(vm.frame)).entry
	// Nothing is told of an instruction that is begun again, which may depend on a cache, or
	// of those that set up the parameters.
	again := vm.previous == vm.pc && !jumpsBack(in.op)
	if !again && int((vm.pc-entry)/stride) >= vm.functions[entry/stride].Body {
		vm.fuel -= hookedCost
		vm.coverOperands(in)
		vm.tellHook(entry)
		vm.previous = vm.pc
	}
	in = vm.fetch(vm.pc) // a hook that loads code may have moved it
	if hasSlowPath(in.op) {
		vm.step()
	} else {
		vm.interpretOne(in)
	}
}

func jumpsBack(op compile.Op) bool {
	return op == compile.Loop || op == compile.ForLoop || op == compile.IterLoop
}

// tellHook sends the events that come before the instruction at pc.
func (vm *VM) tellHook(entry address) {
	if vm.previous == entry {
		vm.hookCall()
	}

	// Count the instruction. Each event may have changed the hook, so that is read anew.
	if count := vm.readHook(vm.hook).Count; count > 0 {
		list := tagged(tagTable, vm.hook)
		if due := vm.Get(list, Int(hookDue)).Float(); due > 1 {
			vm.Set(list, Int(hookDue), Number(due-1))
		} else {
			vm.Set(list, Int(hookDue), Int(count))
			vm.callHook("count", Nil)
		}
	}

	// A line is told as a function begins, as a loop turns, and when it differs from the last.
	if !vm.hookWants("l") {
		return
	}
	f := vm.callee(vm.frame)
	line := vm.describe(f, vm.pc).Line
	if in := vm.fetch(vm.pc); in.op == compile.Loop && line <= vm.describe(f, vm.pc+address(in.j)).Line {
		return // it only leads back to the start of a while or a repeat, which is told
	}
	turn := vm.pc <= vm.previous || vm.pc == vm.previous+stride && vm.fetch(vm.previous).op == compile.ForPrep
	if line != 0 && (vm.previous == entry || turn || line != vm.describe(f, vm.previous).Line) {
		vm.callHook("line", Int(line))
	}
}

// hasSlowPath says whether step runs an operation. The others cannot fail, allocate or call.
func hasSlowPath(op compile.Op) bool {
	switch op {
	case compile.Move, compile.Load, compile.GetCell, compile.GetUp, compile.Not, compile.Test, compile.EqualK, compile.Jump:
		return false
	}
	return !jumpsBack(op)
}

// interpretOne runs an instruction that has no slow path, and stops wherever that leads.
func (vm *VM) interpretOne(in *instruction) {
	// Mark both places that it may lead to.
	next := in.next()
	target := next
	if in.op >= compile.Jump {
		target = in.by(in.j)
	}
	nextAction := next.action
	targetAction := target.action
	next.action = compile.Leave
	target.action = compile.Leave

	const loan = 1 << 40 // which puts off a safepoint until the marks are gone
	vm.fuel += loan
	vm.interpret()
	vm.fuel -= loan
	next.action = nextAction
	target.action = targetAction

	if jumpsBack(in.op) && vm.fetch(vm.pc) == target && vm.fuel < 0 {
		vm.safepoint()
	}
}
