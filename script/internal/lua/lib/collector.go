package lib

import "github.com/shoal/shoal/script/internal/lua/vm"

// collectGarbage does no work for a step, since the machine keeps its own pace.
func collectGarbage(l *vm.VM) int {
	switch option := l.OptionalString(1, "collect"); option {
	case "collect":
		l.CollectAndFinalize()
	case "count":
		return countKilobytes(l)
	case "step":
		return l.Return(vm.True)
	case "stop", "restart", "setpause", "setstepmul":
	default:
		l.ArgError(1, "invalid option '%s'", option)
	}
	return l.Return(vm.Int(0))
}

// countKilobytes returns the heap's size. That differs between runs of one game, so a tick
// gets 0.
func countKilobytes(l *vm.VM) int {
	if !l.InFrame() {
		return l.Return(vm.Int(0))
	}
	return l.Return(vm.Number(float64(l.HeapSize()) / 1024))
}

// newProxy returns an empty userdata: with no metatable, a new one, or another proxy's.
func newProxy(l *vm.VM) int {
	meta := vm.Nil
	switch like := l.Arg(1); {
	case like == vm.True:
		meta = l.NewTable(0)
	case like.Truth():
		meta = l.Metatable(like)
		if !l.IsProxy(like) || meta == vm.Nil {
			l.ArgError(1, "boolean or proxy expected")
		}
	}
	return l.Return(l.NewProxy(meta))
}
