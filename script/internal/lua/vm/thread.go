package vm

// Status is the state of a coroutine.
type Status uint8

// The states. A Normal coroutine has resumed another.
const (
	Suspended Status = iota
	Running
	Normal
	Dead
)

// String returns what coroutine.status does.
func (s Status) String() string { return [...]string{"suspended", "running", "normal", "dead"}[s] }

// NewThread returns a coroutine that will run a function.
func (vm *VM) NewThread(f Value) Value {
	vm.fuel -= 4 * tableCost
	r := vm.alloc(sizeofThread)
	stack := vm.alloc(firstStack)
	*(*thread)(vm.at(r)) = thread{kind: kindThread, serial: vm.born(), stack: stack, size: firstStack, base: word, top: 2 * word}
	*vm.nth(stack, 0) = 0
	*vm.nth(stack, 1) = f
	return tagged(tagThread, r)
}

// Status returns the state of a coroutine.
func (vm *VM) Status(co Value) Status { return vm.thread(vm.must(co, tagThread)).status }

// Running returns the running coroutine, or Nil if there is none.
func (vm *VM) Running() Value {
	if vm.running == vm.main {
		return Nil
	}
	return tagged(tagThread, vm.running)
}

// NewThreadTable returns a table for a value of each thread, by [ThreadKey]. Its keys are weak.
func (vm *VM) NewThreadTable() Value {
	weak := vm.NewTable(0)
	vm.SetField(weak, "__mode", vm.String("k"))
	table := vm.NewTable(0)
	vm.SetMetatable(table, weak)
	return table
}

// ThreadKey returns what stands for a coroutine, or with Nil for the main thread, in every
// version of a game.
func ThreadKey(co Value) Value {
	if co == Nil {
		return True
	}
	return co
}

// park stores the machine's registers in the running thread.
func (vm *VM) park() {
	t := vm.thread(vm.running)
	t.base = vm.base - t.stack
	t.top = vm.top - t.stack
	t.pc = vm.pc
}

func (vm *VM) parkedFrame(r ref) frame {
	t := vm.thread(r)
	return frame{t.stack + t.base, t.pc}
}

func (vm *VM) switchTo(r ref) {
	t := vm.thread(r)
	t.status = Running
	vm.running = r
	vm.frame = vm.parkedFrame(r)
	vm.top = t.stack + t.top
	vm.findStackEnd()
	if vm.anyHooks {
		vm.findHook()
	}
}

// findStackEnd leaves out what only a handler may use.
func (vm *VM) findStackEnd() {
	t := vm.thread(vm.running)
	vm.stackEnd = t.stack + min(ref(t.size), maxStack)
}

// pop removes the top n values. The slice can be read until the next push on this thread.
func (vm *VM) pop(n uint32) []Value {
	vm.top -= ref(n) * word
	return vm.values(vm.top, n)
}

// Resume is the last act of a native: it resumes a coroutine with the top n values. The
// native then returns as coroutine.resume does or, if wrapped, as coroutine.wrap's function.
func (vm *VM) Resume(co Value, n int, wrapped bool) int {
	t := vm.thread(vm.must(co, tagThread))
	nesting := vm.thread(vm.running).nesting + 1
	refusal := ""
	if t.status != Suspended {
		refusal = "cannot resume " + t.status.String() + " coroutine"
	} else if nesting > maxDepth {
		refusal = "coroutines are nested too deeply"
	}
	if refusal != "" {
		if wrapped {
			vm.Refuse("%s", refusal)
		}
		return vm.Return(False, vm.String(refusal))
	}

	vm.touch(co.ref())
	t = vm.thread(co.ref())
	t.resumer = vm.running
	t.wrapped = wrapped
	t.depth = vm.depth
	t.nesting = nesting
	args := vm.pop(uint32(n))
	vm.park()
	vm.thread(vm.running).status = Normal
	vm.switchTo(co.ref())
	vm.Return(args...)
	if vm.callee(vm.frame) == 0 {
		vm.call(uint32(n), toResumer|linkSpecial)
	} else {
		vm.leave(vm.top-ref(n)*word, uint32(n)) // from the native that yielded
	}
	return Transferred
}

// CanYield says whether a coroutine runs, with no call from Go under way in it.
func (vm *VM) CanYield() bool {
	return vm.running != vm.main && vm.thread(vm.running).depth == vm.depth
}

// Yield is the last act of a native: it yields the top n values. The native returns what
// the coroutine is next resumed with.
func (vm *VM) Yield(n int) int {
	if vm.running == vm.main {
		vm.Raise("attempt to yield from outside a coroutine")
	}
	if !vm.CanYield() {
		vm.Raise("attempt to yield across a call from Go")
	}
	vm.suspend(Suspended, uint32(n))
	return Transferred
}

// suspend hands the top n values to the resumer.
func (vm *VM) suspend(status Status, n uint32) {
	results := vm.pop(n)
	if !vm.exit(status) {
		vm.Push(True)
		n++
	}
	vm.Return(results...)
	vm.leave(vm.top-ref(n)*word, n)
}

// exit goes back to the resumer's native, and says whether that is a wrapper.
func (vm *VM) exit(status Status) (wrapped bool) {
	vm.park()
	t := vm.thread(vm.running)
	t.status = status
	vm.switchTo(t.resumer)
	t.resumer = 0
	return t.wrapped
}
