package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

// coroutineSource is what every coroutine runs. Gopher-lua loses a coroutine whose
// first function tail-calls yield, and replaces its error hook on the first resume.
const coroutineSource = `local begin, pass = ...
return function(...) return pass(begin()(...)) end`

// coroutineCost is what making a coroutine costs the budget.
const coroutineCost = 2000

func (vm *VM) openCoroutine() {
	// Gopher-lua's own create and resume are borrowed from a state that is thrown away.
	donor := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 8, RegistrySize: 128})
	lua.OpenCoroutine(donor)
	raw := donor.Get(-1).(*lua.LTable)
	vm.rawCreate = raw.RawGetString("create").(*lua.LFunction).GFunction
	vm.rawResume = raw.RawGetString("resume").(*lua.LFunction).GFunction

	chunk, err := vm.Load("coroutine", []byte(coroutineSource))
	if err != nil {
		panic(err)
	}
	begin := vm.Function(func(l *lua.LState) int {
		l.Panic = reword
		return Return(l, threadOf(l).body)
	})
	vm.coroutineBody = Call(vm.root, chunk, begin, vm.Function((*lua.LState).GetTop)).(*lua.LFunction)
	vm.library("coroutine",
		entry{"create", func(l *lua.LState) int { return Return(l, vm.create(l).state) }},
		entry{"resume", vm.resume},
		entry{"running", running},
		entry{"status", func(l *lua.LState) int { return Return(l, lua.LString(coroutineArg(l).status())) }},
		entry{"wrap", vm.wrap},
		entry{"yield", Yield},
	)
}

func coroutineArg(l *lua.LState) *thread {
	co, ok := l.Get(1).(*lua.LState)
	if !ok {
		badArgument(l, 1, "coroutine expected")
	}
	return threadOf(co)
}

func (vm *VM) create(l *lua.LState) *thread {
	fn, ok := l.Get(1).(*lua.LFunction)
	if !ok || fn.IsG {
		badArgument(l, 1, "Lua function expected")
	}
	return vm.newCoroutine(fn)
}

func (vm *VM) newCoroutine(body *lua.LFunction) *thread {
	vm.Charge(coroutineCost)
	vm.root.Options.CallStackSize = mostCoroutineFrames
	vm.root.Push(vm.coroutineBody)
	vm.rawCreate(vm.root)
	t := vm.adopt(vm.root.Get(-1).(*lua.LState))
	vm.root.SetTop(0)
	t.coroutine, t.body = true, body
	return t
}

// innermost returns the coroutine that t runs in, or nil.
func (t *thread) innermost() *thread {
	for t != nil && !t.coroutine {
		t = t.caller
	}
	return t
}

func (t *thread) status() string {
	switch {
	case t.state.Dead:
		return "dead"
	case t == t.vm.running.innermost():
		return "running"
	case t.caller != nil:
		return "normal"
	}
	return "suspended"
}

func running(l *lua.LState) int {
	if t := threadOf(l).innermost(); t != nil {
		return Return(l, t.state)
	}
	return Return(l, lua.LNil)
}

// resume takes a coroutine and values, and returns what coroutine.resume does.
func (vm *VM) resume(l *lua.LState) int {
	t := coroutineArg(l)
	if status := t.status(); status != "suspended" {
		return Return(l, lua.LFalse, lua.LString("cannot resume "+status+" coroutine"))
	}
	if t.started && t.wanted != lua.MultRet {
		l.SetTop(1 + t.wanted) // gopher-lua would leave the registers of missing values stale
	}
	if body, ok := t.body.(*lua.LFunction); ok && vm.config.Resumed != nil {
		vm.config.Resumed(body)
	}
	vm.enter(t)
	t.started = true
	n := vm.rawResume(l)
	vm.running, t.caller = t.caller, nil
	vm.root.G.CurrentThread = vm.root
	if l.Get(-n) == lua.LFalse {
		if vm.left < 0 {
			throw(l, l.Get(-1), t.trace)
		}
		if s, ok := l.Get(-1).(lua.LString); ok && t.trace == "" {
			l.Replace(-1, lua.LString(Where(t.state)+plainPanic(string(s)))) // a panic of Go's
		}
	}
	return n
}

func (vm *VM) wrap(l *lua.LState) int {
	t := vm.create(l)
	return Return(l, vm.Function(func(l *lua.LState) int {
		l.Insert(t.state, 1)
		n := vm.resume(l)
		if l.Get(-n) == lua.LFalse {
			failure := l.Get(-1)
			if s, ok := toString(failure); ok {
				failure = lua.LString(level(l, 1).where() + s)
			}
			throw(l, failure, t.trace)
		}
		return n - 1
	}))
}

// Yield is coroutine.yield. A Go function yields its stack by returning this.
func Yield(l *lua.LState) int {
	t, top := threadOf(l), topFrame(l)
	across := !t.coroutine
	for f := top.Parent; f != nil && !across; f = f.Parent {
		across = f.Fn.IsG || !f.instruction().isCall()
	}
	if across {
		throw(l, lua.LString("attempt to yield across metamethod/C-call boundary"), "")
	}
	t.wanted = top.NRet
	return -1
}

// Task is a coroutine that Go resumes.
type Task struct {
	t    *thread
	args []lua.LValue
}

// NewTask returns a task that will call a function with arguments.
func (vm *VM) NewTask(body *lua.LFunction, args ...lua.LValue) Task {
	return Task{vm.newCoroutine(body), args}
}

// Running reports whether l is the task's own thread, or a protected call on it.
func (k Task) Running(l *lua.LState) bool { return k.t != nil && threadOf(l).innermost() == k.t }

// Resume runs the task until it yields or ends, and reports whether it has ended.
// It raises the task's error on l.
func (k Task) Resume(l *lua.LState) (done bool) {
	vm, top, args := k.t.vm, l.GetTop(), k.args
	if k.t.started {
		args = nil
	}
	Return(l, vm.Function(vm.resume), k.t.state)
	l.Call(1+Return(l, args...), 2)
	if l.Get(-2) == lua.LFalse {
		failure := l.Get(-1)
		l.SetTop(top)
		throw(l, failure, k.t.trace)
	}
	l.SetTop(top)
	return k.t.state.Dead
}
