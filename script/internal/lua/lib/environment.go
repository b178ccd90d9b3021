package lib

import "github.com/shoal/shoal/script/internal/lua/vm"

// environments names the registry's table of the threads that setfenv has given globals of
// their own.
const environments = "lib.environments"

func openEnvironments(l *vm.VM) {
	l.SetField(l.Registry(), environments, l.NewThreadTable())
}

// threadEnv returns the globals of the chunks that a thread loads.
func threadEnv(l *vm.VM, co vm.Value) vm.Value {
	if env := l.Get(l.GetField(l.Registry(), environments), vm.ThreadKey(co)); env.IsTable() {
		return env
	}
	return l.Globals()
}

func setThreadEnv(l *vm.VM, co, env vm.Value) {
	l.Set(l.GetField(l.Registry(), environments), vm.ThreadKey(co), env)
}

// functionArg returns the function that the first argument is, or is the level of.
func functionArg(l *vm.VM) vm.Frame {
	if f := l.Arg(1); f.IsFunction() {
		return l.Describe(f)
	}
	level := l.OptionalInt(1, 1)
	if level < 0 {
		l.ArgError(1, "level must be non-negative")
	}
	f, ok := l.Level(vm.Nil, level)
	if !ok {
		l.ArgError(1, "invalid level")
	}
	if f.Function == vm.Nil {
		l.Refuse("no function environment for tail call at level %d", level)
	}
	return f
}

func getEnv(l *vm.VM) int {
	if f := functionArg(l); f.Code != nil {
		return l.Return(l.Env(f.Function))
	}
	return l.Return(threadEnv(l, l.Running()))
}

func setEnv(l *vm.VM) int {
	env := l.TypedArg(2, vm.TypeTable)
	if l.Arg(1) == vm.Int(0) {
		setThreadEnv(l, l.Running(), env)
		return 0
	}
	f := functionArg(l)
	if f.Code == nil {
		l.Refuse("'setfenv' cannot change environment of given object")
	}
	l.SetEnv(f.Function, env)
	return l.Return(f.Function)
}

// getObjectEnv is debug.getfenv.
func getObjectEnv(l *vm.VM) int {
	switch v := l.AnyArg(1); v.Type() {
	case vm.TypeThread:
		return l.Return(threadEnv(l, v))
	case vm.TypeFunction:
		return l.Return(l.Env(v))
	}
	return l.Return(vm.Nil)
}

// setObjectEnv is debug.setfenv.
func setObjectEnv(l *vm.VM) int {
	env := l.TypedArg(2, vm.TypeTable)
	switch v := l.Arg(1); v.Type() {
	case vm.TypeThread:
		setThreadEnv(l, v, env)
	case vm.TypeFunction:
		l.SetEnv(v, env)
	default:
		l.Refuse("'setfenv' cannot change environment of given object")
	}
	return l.Return(l.Arg(1))
}
