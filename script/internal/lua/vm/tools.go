package vm

import "github.com/shoal/shoal/script/internal/lua/compile"

// This file is how a debugger follows a machine. Its marks are in the actions of instructions,
// which no save or hash holds, and nothing that it does is charged to the budget.

// Debugger is told where a machine is. Its methods may use [VM.Look] and [VM.MarkLines].
type Debugger interface {
	// Wants says whether to call Line for a line.
	Wants(chunk *compile.Chunk, line int) bool
	// Line is called before a line runs. First says that it is the first of its function.
	Line(chunk *compile.Chunk, line int, first bool)
	// Raised is called for each error, while the calls that led to it are whole.
	Raised(value Value, caught bool)
	// Poll is called as each run begins, and after about each 100,000 units of budget. It
	// may use only MarkLines.
	Poll()
}

// tools is what follows a machine. Most machines have none.
type tools struct {
	debugger Debugger
	// last is where Line was last called. An instruction may be begun twice, and is told once.
	last    visit
	looking bool
	sampler
}

type visit struct {
	frame
	budget int64
}

func (vm *VM) useTools() *tools {
	if vm.tools == nil {
		vm.tools = new(tools)
	}
	return vm.tools
}

// SetDebugger gives the machine a debugger for good, and turns the JIT off.
func (vm *VM) SetDebugger(d Debugger) {
	vm.SetTier(Interpreted)
	vm.useTools().debugger = d
	vm.MarkLines()
}

// MarkLines asks the debugger again which lines it wants.
func (vm *VM) MarkLines() {
	for _, c := range vm.chunks {
		vm.tools.mark(vm, c)
	}
}

func (t *tools) mark(vm *VM, c loaded) {
	if t == nil || t.debugger == nil || c.source.File == Builtin {
		return
	}
	for _, f := range c.source.Functions {
		for _, at := range c.source.LineStarts(f) {
			in := vm.instruction(c.start + address(at)*stride)
			in.action = in.op
			if t.debugger.Wants(c.source, int(c.source.Code[at].Line)) {
				in.action = compile.Leave
			}
		}
	}
}

// intercept is offered each turn of the driver, and says whether it has taken it.
func (t *tools) intercept(vm *VM) bool {
	in := vm.fetch(vm.pc)
	switch {
	case in.op == compile.Leave:
		return false
	case t.debugger != nil:
		if in.action == compile.Leave && !t.looking {
			t.tellLine(vm)
		}
	case !t.followProbe(vm):
		return false
	}
	vm.interpret()
	return true
}

// beforeHooked is called before each instruction of a thread that has a hook.
func (t *tools) beforeHooked(vm *VM) {
	if t != nil && t.debugger != nil && vm.fetch(vm.pc).action == compile.Leave {
		t.tellLine(vm)
	}
}

func (t *tools) tellLine(vm *VM) {
	if t.last == (visit{vm.frame, vm.Budget()}) {
		return
	}
	chunk, at := chunkAt(vm.chunks, vm.pc)
	first := true
	for i := vm.functions[vm.pc/stride].Start + 1; i < at && first; i++ {
		first = chunk.Code[i].Op == compile.NewCell
	}
	t.debugger.Line(chunk, int(chunk.Code[at].Line), first)
	t.last = visit{vm.frame, vm.Budget()}
}

// safepoint ends each of the machine's.
func (t *tools) safepoint(vm *VM) {
	if t.looking {
		return
	}
	if t.debugger != nil {
		t.last = visit{}
		t.debugger.Poll()
	}
	if t.profiler != nil {
		t.sample(vm)
	}
}

// raised is called as an error begins to unwind.
func (t *tools) raised(vm *VM) {
	failure := vm.thrown
	if t.debugger == nil || t.looking || failure.passing || failure.value == vm.names[nameNoMemory] || vm.handling {
		return
	}
	t.debugger.Raised(failure.value, !failure.fatal && vm.willCatch())
}

// willCatch says whether a pcall or a coroutine.resume is under way.
func (vm *VM) willCatch() bool {
	for thread, f := range vm.allFrames {
		if f.pc == toPCall || f.pc == toXPCall || thread != vm.main && !vm.thread(thread).wrapped {
			return true
		}
	}
	return false
}

// allFrames yields the calls of the running thread, and then of those that resumed it.
func (vm *VM) allFrames(yield func(thread ref, f frame) bool) {
	thread := vm.running
	f := vm.frame
	for {
		for ; vm.callee(f) != 0; f = vm.caller(f) {
			if !yield(thread, f) {
				return
			}
		}
		thread = vm.thread(thread).resumer
		if thread == 0 {
			return
		}
		f = vm.parkedFrame(thread)
	}
}

// Call is a call under way, as a tool shows it.
type Call struct {
	Frame
	// Native is the name of a function of Go's, or else empty.
	Native string
}

// Calls returns up to so many calls, innermost first and across coroutines, without those that
// are the engine's own. They serve for [VM.Locals] until something is pushed.
func (vm *VM) Calls(limit int) (calls []Call) {
	for _, f := range vm.allFrames {
		c := Call{Frame: vm.describe(vm.callee(f), f.pc)}
		c.at = f
		if closure := vm.closure(vm.callee(f)); closure.entry == 0 && !vm.isPlumbing(c.Frame) {
			c.Native = vm.natives[closure.code].name
		}
		if c.Code != nil || c.Native != "" {
			calls = append(calls, c)
		}
		if len(calls) == limit {
			break
		}
	}
	return calls
}

// Position is how deep a machine is in a thread, for a debugger's steps. It may be kept.
type Position struct {
	thread ref
	serial uint32
	// Depth counts the thread's calls of scripts' functions.
	Depth int
}

// Position returns where the machine is.
func (vm *VM) Position() Position {
	p := Position{thread: vm.running, serial: vm.thread(vm.running).serial}
	for f := vm.frame; vm.callee(f) != 0; f = vm.caller(f) {
		if vm.describe(vm.callee(f), f.pc).Code != nil {
			p.Depth++
		}
	}
	return p
}

// StatusAt returns the state of a position's thread. One that has been freed is dead.
func (vm *VM) StatusAt(p Position) Status {
	if p.thread >= vm.end || !vm.used.has(p.thread) {
		return Dead
	}
	if o := vm.object(p.thread); o.kind != kindThread || o.serial != p.serial {
		return Dead
	}
	return vm.thread(p.thread).status
}
