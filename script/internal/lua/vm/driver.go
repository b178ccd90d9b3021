package vm

import (
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// run runs until the call from Go returns. It passes control between the interpreter and
// generated code, each of which leaves the machine at the start of an instruction.
func (vm *VM) run() {
	for {
		if vm.hook != 0 && vm.pc >= firstCode {
			vm.tools.beforeHooked(vm)
			vm.stepHooked()
			continue
		}
		if vm.tools != nil && vm.tools.intercept(vm) {
			continue
		}
		if target := vm.targetAt(vm.pc); target != 0 {
			vm.runCompiled(target)
			continue
		}
		in := vm.fetch(vm.pc)
		if in.op == compile.Leave {
			return
		}
		if in.action == compile.Leave && vm.tier.watch(vm) {
			continue
		}
		vm.interpret()
	}
}

func (vm *VM) targetAt(pc address) asm.Target {
	if i := int(pc / stride); i < len(vm.exchange.Targets) {
		return vm.exchange.Targets[i].Before
	}
	return 0
}

// stepsBetweenLooks is how often an instruction that generated code leaves to its slow path
// is observed, in case it has begun to do something usual. It is prime, so that it keeps in
// step with no loop.
const stepsBetweenLooks = 251

// runCompiled runs generated code, and does what its exits ask, for as long as they lead back to it.
func (vm *VM) runCompiled(target asm.Target) {
	t := &vm.tier
	for ; target != 0; target = vm.targetAt(vm.pc) {
		vm.exchange.Start = target
		switch exit := jit.Exit(asm.Run(t.gate, unsafe.Pointer(vm))); exit.Kind() {
		case jit.Step:
			t.steps++
			if t.steps%stepsBetweenLooks == 0 {
				t.looked(vm)
			}
			vm.step()
			if vm.hook != 0 {
				return
			}
		case jit.Miss:
			t.missed(vm, address(exit.Address()))
			vm.interpret()
			return
		case jit.Poll:
			vm.safepoint()
			if vm.tools.probing() || vm.hook != 0 {
				return
			}
		}
	}
	t.fellBack(vm)
}
