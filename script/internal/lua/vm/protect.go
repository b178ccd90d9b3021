package vm

import (
	"fmt"
	"strings"
)

const (
	// maxDepth is how deep calls from Go may nest, and coroutines.
	maxDepth = 200
	// throwCost is what an error takes from the budget.
	throwCost = 200
	// AllResults asks a call for every result.
	AllResults = -1
)

// thrown is the error on its way to whatever catches it. Go's stack is unwound by a panic
// with the machine's own.
type thrown struct {
	value Value
	// fatal errors are caught by Go alone.
	fatal bool
	// cause is what Go code panicked with.
	cause any
	// passing says that a call from Go is letting it through.
	passing bool
	// trace has the calls of the coroutines that it has ended, and place its first line.
	trace []string
	place Frame
	// wrappers has the place of each call of a wrapped coroutine that it has ended.
	wrappers string
}

// caught returns the error as a script sees it. Go is given the first place alone.
func (vm *VM) caught(failure thrown) Value {
	if failure.wrappers == "" || !failure.value.IsString() {
		return failure.value
	}
	return vm.String(failure.wrappers + vm.Text(failure.value))
}

// Throw raises a value as an error. It does not return.
func (vm *VM) Throw(v Value) {
	vm.fuel -= throwCost
	vm.thrown = thrown{value: v}
	panic(&vm.thrown)
}

// Raise raises a message, with the place of the line that is running. It does not return.
func (vm *VM) Raise(format string, args ...any) {
	vm.Throw(vm.String(vm.Place().Prefix() + fmt.Sprintf(format, args...)))
}

// Call calls a function, and returns its first result. An error passes through the caller,
// so use it only within a native or [VM.Protect]. The function cannot yield.
func (vm *VM) Call(f Value, args ...Value) Value {
	vm.Push(f)
	vm.Return(args...)
	vm.CallTop(len(args), 1)
	return vm.Pop()
}

// CallTop calls the function below the top n values, and replaces them all with so many
// results, or [AllResults]. Errors pass through as in [VM.Call].
func (vm *VM) CallTop(n, results int) {
	_ = vm.callFromGo(n, results, false) // only a protected call returns its failure
}

// tryTop is [VM.CallTop] that returns an error, as an [*Error], and then leaves no results.
func (vm *VM) tryTop(n, results int) error {
	if failure := vm.callFromGo(n, results, true); failure != nil {
		return failure
	}
	return nil
}

// Try calls a function and drops its results. Its error is an [*Error].
func (vm *VM) Try(f Value, args ...Value) error {
	vm.Push(f)
	vm.Return(args...)
	return vm.tryTop(len(args), 0)
}

// Protect runs Go code that may raise errors, and returns one as an [*Error]. The code has
// a frame of its own, which is dropped afterwards.
func (vm *VM) Protect(body func()) error {
	vm.protected = body
	return vm.Try(vm.Get(vm.Registry(), vm.names[nameProtect]))
}

func runProtected(vm *VM) int {
	body := vm.protected
	vm.protected = nil
	body()
	return 0
}

// CallProtected is the last act of pcall: it calls the native's first argument with the
// rest. With a handler that is the first argument, and the function is the second.
func (vm *VM) CallProtected(handler bool) int {
	vm.pc = toPCall
	if handler {
		vm.pc = toXPCall
	}
	vm.call(uint32(vm.Top()-1)-uint32(vm.instruction(vm.pc).top), vm.pc|linkSpecial)
	return Transferred
}

// entry is a call from Go.
type entry struct {
	args    uint32
	thread  ref
	slot    ref // of its function, from the start of the stack
	caller  frame
	depth   uint32
	catches bool
	begun   bool
	passed  bool // it has let an error through
	failure *Error
	// panicked is a panic of Go code that has yet to be raised as an error.
	panicked any
}

func (vm *VM) callFromGo(n, results int, catches bool) *Error {
	if vm.depth >= maxDepth && !vm.handling || vm.depth >= 2*maxDepth {
		vm.Raise("stack overflow (calls through Go)")
	}
	// Put the marker below the function.
	vm.Push(Nil)
	list := vm.values(vm.top-ref(n+2)*word, uint32(n+2))
	for i := n; i >= 0; i-- { // which for a few values is quicker than copy
		list[i+1] = list[i]
	}
	slot := vm.top - ref(n+1)*word
	list[0] = makeLink(vm.pc, slot-vm.base)

	stack := vm.thread(vm.running).stack
	e := entry{args: uint32(n), thread: vm.running, slot: slot - stack, depth: vm.depth + 1, catches: catches}
	e.caller = frame{vm.base - stack, vm.pc}
	previous := vm.previous
	wasHooked := vm.hook != 0 || vm.inHook
	for !vm.attempt(&e) {
	}
	vm.previous = previous
	if !wasHooked && vm.hook != 0 {
		vm.previous = e.caller.pc // with no hook, only slow paths have kept it
	}
	vm.depth = e.depth - 1

	// Put the results where the marker was.
	stack = vm.thread(vm.running).stack
	vm.frame = frame{stack + e.caller.base, e.caller.pc}
	slot = stack + e.slot
	if e.failure != nil || results == 0 {
		vm.top = slot - word
		return e.failure
	}
	copy(vm.between(slot-word, vm.top), vm.between(slot, vm.top))
	vm.top -= word
	if results != AllResults {
		vm.SetTop(int(slot-word-vm.base)/word + results)
	}
	return nil
}

// attempt runs until the call ends or an error is raised, and says whether the call ended.
func (vm *VM) attempt(e *entry) (ended bool) {
	unwinding := false
	defer func() {
		if ended || e.passed {
			return // the error is for a call further out
		}
		if failure := recover(); failure != any(&vm.thrown) && failure != nil {
			if unwinding {
				panic(failure) // the machine itself is broken
			}
			e.panicked = failure
		}
	}()
	vm.depth = e.depth
	if cause := e.panicked; cause != nil {
		// No script may go on from what Go has left half done, so pcall does not catch this.
		e.panicked = nil
		vm.thrown = thrown{value: vm.String(vm.Place().Prefix() + fmt.Sprint(cause)), fatal: true, cause: cause}
	}
	if e.begun {
		unwinding = true
		if vm.unwind(e) {
			return true
		}
		unwinding = false
	} else {
		e.begun = true
		vm.call(e.args, toHost|linkSpecial)
	}
	vm.run()
	return true
}

// unwind takes the error to what catches it, and says whether that ends the call from Go.
// The stack is left whole until then, for handlers and tracebacks.
func (vm *VM) unwind(e *entry) (ended bool) {
	if vm.tools != nil {
		vm.tools.raised(vm)
	}
	failure := vm.thrown
	vm.thrown.passing = false
	for {
		// Look outwards for a pcall, as far as the call from Go or the start of the thread.
		own := vm.running == e.thread
		for f := vm.frame; vm.callee(f) != 0 && !failure.fatal; f = vm.caller(f) {
			if own && f.base <= vm.thread(vm.running).stack+e.slot {
				break
			}
			if f.pc == toPCall || f.pc == toXPCall {
				vm.catch(f, vm.caught(failure))
				return false
			}
		}
		if own && e.catches {
			e.failure = vm.report(failure)
			return true
		}
		if own {
			vm.thrown = failure
			vm.thrown.passing = true
			e.passed = true
			panic(&vm.thrown)
		}

		// The coroutine dies. Its frames stay, for debug.traceback.
		if vm.thread(vm.running).wrapped || failure.fatal {
			failure.trace = vm.describeCalls(failure.trace, vm.Running(), 0, 1)
			if failure.place.Line == 0 {
				failure.place = vm.Place()
			}
		}
		if !vm.exit(Dead) && !failure.fatal {
			vm.fail(vm.caught(failure))
			return false
		}
		if caller, _ := vm.Level(Nil, 1); failure.value != vm.names[nameNoMemory] {
			failure.wrappers = caller.Prefix() + failure.wrappers
		}
	}
}

// catch returns an error from the frame of a pcall.
func (vm *VM) catch(f frame, v Value) {
	if f.pc == toXPCall && v != vm.names[nameNoMemory] {
		f.base -= vm.thread(vm.running).stack
		v = vm.handle(*vm.value(vm.thread(vm.running).stack + f.base), v)
		f.base += vm.thread(vm.running).stack
	}
	vm.frame = frame{base: f.base} // it catches nothing more
	vm.top = f.base
	vm.fail(v)
}

// fail returns false and an error from the running native.
func (vm *VM) fail(v Value) {
	vm.Return(False, v)
	vm.leave(vm.top-2*word, 2)
}

// handle calls a function on an error, above the frame that raised it.
func (vm *VM) handle(handler, v Value) Value {
	if vm.top-vm.thread(vm.running).stack > maxStack+handlerStack/2 || vm.depth >= 2*maxDepth-1 {
		return vm.names[nameHandlerFailed]
	}
	defer func(was bool) {
		vm.handling = was
		vm.findStackEnd()
	}(vm.handling)
	vm.handling = true
	vm.Return(handler, v)
	if vm.tryTop(1, 1) != nil {
		return vm.names[nameHandlerFailed]
	}
	return vm.Pop()
}

// report describes an error for Go.
func (vm *VM) report(failure thrown) *Error {
	if failure.place.Line == 0 {
		failure.place = vm.Place()
	}
	lines := vm.describeCalls(failure.trace, vm.Running(), 0, 1)
	report := &Error{File: failure.place.File, Line: failure.place.Line, Traceback: strings.Join(shortened(lines), "")}
	report.Panic = failure.cause
	v := failure.value
	if handler := vm.metamethod(v, nameToString); handler != Nil && !vm.handling {
		v = vm.handle(handler, v)
	}
	report.setMessage(vm, v)
	return report
}
