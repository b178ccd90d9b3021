package lib

import "github.com/shoal/shoal/script/internal/lua/vm"

// collectGarbage cannot stop or tune the collector, which keeps its own pace.
func collectGarbage(l *vm.VM) int {
	switch option := l.OptionalString(1, "collect"); option {
	case "collect":
		l.CollectAndFinalize()
	case "count":
		return countKilobytes(l)
	case "step":
		kilobytes := min(max(l.OptionalInt(2, 0), 1), 1<<30)
		return l.Return(vm.Bool(l.InFrame() || l.Hasten(kilobytes*1024)))
	case "stop", "restart", "setpause", "setstepmul":
	default:
		l.ArgError(1, "invalid option '%s'", option)
	}
	return l.Return(vm.Int(0))
}

// countKilobytes returns the heap's size. That differs between runs of one game, so a tick
// gets an estimate.
func countKilobytes(l *vm.VM) int {
	size := l.EstimatedSize()
	if l.InFrame() {
		size = l.HeapSize()
	}
	return l.Return(vm.Number(float64(size) / 1024))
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
