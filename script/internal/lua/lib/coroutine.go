package lib

import "github.com/shoal/shoal/script/internal/lua/vm"

func openCoroutine(l *vm.VM) {
	wrapper := l.Register("coroutine.wrap.resume", func(l *vm.VM) int { return l.Resume(l.Upvalue(l.Self(), 0), l.Top(), true) })
	open(l, "coroutine", []entry{
		{"create", func(l *vm.VM) int { return l.Return(newThread(l)) }},
		{"isyieldable", func(l *vm.VM) int { return l.Return(vm.Bool(l.CanYield())) }},
		{"resume", func(l *vm.VM) int { return l.Resume(threadArg(l), l.Top()-1, false) }},
		{"running", func(l *vm.VM) int { return l.Return(l.Running()) }},
		{"status", func(l *vm.VM) int { return l.Return(l.String(l.Status(threadArg(l)).String())) }},
		{"wrap", func(l *vm.VM) int { return l.Return(l.NewFunction(wrapper, newThread(l))) }},
		{"yield", func(l *vm.VM) int { return l.Yield(l.Top()) }},
	})
}

func newThread(l *vm.VM) vm.Value {
	if !l.Arg(1).IsFunction() {
		l.ArgError(1, "Lua function expected")
	}
	co := l.NewThread(l.Arg(1))
	if env := threadEnv(l, l.Running()); env != l.Globals() {
		setThreadEnv(l, co, env)
	}
	return co
}

func threadArg(l *vm.VM) vm.Value {
	if l.Arg(1).Type() != vm.TypeThread {
		l.ArgError(1, "coroutine expected")
	}
	return l.Arg(1)
}
