package vm

import "math"

// A proxy is a userdata that a script has made, and the only kind of object with a __gc.
// Those that have a metatable are the keys of a table in the registry, in the order of their
// birth. A key's value is false until a clearing of weak tables finds that nothing else
// reaches it. So finalizers run at the same points in every run of a game.

const (
	proxyClass = math.MaxUint32
	// collectCost is what a collection takes from the budget, beside what it traces.
	collectCost = 5000
)

// NewProxy returns an empty userdata with a metatable, or Nil, whose __gc is called when
// the userdata can no longer be reached.
func (vm *VM) NewProxy(meta Value) Value {
	proxy := vm.NewUserdata(proxyClass, 0, Nil)
	if meta == Nil {
		return proxy
	}
	vm.SetMetatable(proxy, meta)
	if !vm.proxies().IsTable() {
		vm.Set(vm.Registry(), vm.names[nameProxies], vm.NewTable(0))
	}
	vm.Set(vm.proxies(), proxy, False)
	return proxy
}

// IsProxy says whether [VM.NewProxy] made a value.
func (vm *VM) IsProxy(v Value) bool {
	return v.Type() == TypeUserdata && vm.userdata(v.ref()).class == proxyClass
}

func (vm *VM) proxies() Value { return vm.slotValue(vm.registry, vm.names[nameProxies]) }

// markWithProxies marks what scripts can reach, notes the proxies that they cannot, and
// then marks those too, for their finalizers.
func (vm *VM) markWithProxies(proxies ref) {
	vm.used.set(proxies) // so that it is not traced
	vm.markRoots()
	vm.drain()
	t := vm.table(proxies)
	for i, proxy := range vm.keys(t.shape) {
		if due := vm.nth(t.slots, uint32(i)); *due == False && vm.isDead(proxy) {
			*due = True
		}
	}
	vm.clearWeakValues()
	vm.trace(proxies)
}

// CollectAndFinalize is [VM.Collect] for a native. It is charged to the budget, and calls
// the finalizers that are due.
func (vm *VM) CollectAndFinalize() {
	vm.Charge(collectCost)
	vm.Collect()
	vm.Charge(vm.collector.cost)
	vm.finalize()
}

// finalize calls the __gc of each proxy that is due, the newest first.
func (vm *VM) finalize() {
	proxies := vm.proxies()
	if !proxies.IsTable() {
		return
	}
	due := vm.NewTable(0)
	for proxy, v, at := vm.Next(proxies, 0); proxy != Nil; proxy, v, at = vm.Next(proxies, at) {
		if v == True {
			vm.Append(due, proxy)
		}
	}
	vm.Push(due)
	for i := vm.Len(due); i > 0; i-- {
		proxy := vm.Get(due, Int(i))
		if vm.Get(proxies, proxy) != True {
			continue // a finalizer has collected
		}
		vm.Set(proxies, proxy, Nil)
		if handler := vm.Metafield(proxy, "__gc"); handler != Nil {
			vm.Call(handler, proxy)
		}
	}
	vm.Pop()
}
