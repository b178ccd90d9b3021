package vm

import (
	"math/bits"
	"slices"
	"strings"
)

// minWeakPeriod is the fewest objects that are made between two clearings of weak tables.
const minWeakPeriod = 50_000

// collector is the scratch space of a collection.
type collector struct {
	gray       []ref // marked, but not yet traced
	weak       []ref // tables with weak values
	doubtful   []ref // tables with keys that they do not keep alive
	objects    uint32
	values     int // in the tables that were traced
	cost       int // to the budget of a script that asked
	clearsWeak bool
}

func (gc *collector) pop() ref {
	r := gc.gray[len(gc.gray)-1]
	gc.gray = gc.gray[:len(gc.gray)-1]
	return r
}

// Collect frees what cannot be reached, and clears it from weak tables. Scripts can see
// that, so every run of a game must call it at the same points.
// In a frame it clears only the frames' own.
func (vm *VM) Collect() { vm.collect(!vm.InFrame()) }

// HeapSize returns the bytes in use, garbage included. It differs between runs of one game.
func (vm *VM) HeapSize() int { return vm.live + vm.allocated }

// usualObject is the bytes that an object is taken to have, where sizes must not differ
// between runs.
const usualObject = 64

// EstimatedSize is [VM.HeapSize] for ticks, worked out from how many objects there are.
func (vm *VM) EstimatedSize() int { return max(int(vm.serial)-int(vm.gone), 0) * usualObject }

// Hasten brings the next clearing of weak tables as much nearer as making so many bytes would.
// If that makes it due, it is done now, and the result is true. It is for ticks.
func (vm *VM) Hasten(bytes int) bool {
	if objects := bytes / usualObject; objects < int(vm.weakDue)-int(vm.serial) {
		vm.weakDue -= uint32(objects)
		return false
	}
	vm.CollectAndFinalize()
	return true
}

// collect marks what can be reached; the rest of the arena is then holes. Unless it clears
// weak tables, no script can tell that it ran. The stack must hold values up to top.
func (vm *VM) collect(clearsWeak bool) {
	if vm.tools != nil && vm.tools.looking {
		return
	}
	gc := &vm.collector
	*gc = collector{gray: gc.gray[:0], weak: gc.weak[:0], doubtful: gc.doubtful[:0], clearsWeak: clearsWeak}
	clear(vm.used)
	vm.park()
	if proxies := vm.proxies(); clearsWeak && proxies.IsTable() {
		vm.markWithProxies(proxies.ref())
	} else {
		vm.markRoots()
	}
	vm.drain()
	// What frames hold has no say in what the world's weak tables keep.
	objects := gc.objects
	gc.cost = int(objects) + gc.values/4
	if clearsWeak {
		vm.clearWeakValues()
		vm.clearWeakKeys()
	}
	vm.markForks()

	// Forget whatever still names the dead.
	vm.clearWeakValues()
	vm.clearWeakKeys()
	vm.sweepStrings()
	vm.chunks = slices.DeleteFunc(vm.chunks, func(c loaded) bool { return !vm.used.has(c.object) })
	vm.flushCaches()
	if clearsWeak {
		if vm.serial > maxSerial-serialMargin {
			vm.renumber()
		}
		vm.weakDue = vm.serial + max(2*objects, minWeakPeriod)
		vm.gone = vm.serial - min(objects, vm.serial)
	}
	vm.restartAllocator()
}

// drain traces until all that is marked has been traced.
func (vm *VM) drain() {
	gc := &vm.collector
	for len(gc.gray) > 0 {
		vm.trace(gc.pop())
	}
}

func (vm *VM) restartAllocator() {
	end := vm.end
	vm.allocator = allocator{}
	for i, w := range vm.used {
		if w != 0 {
			vm.live += bits.OnesCount64(w) * granule
			vm.end = ref(i*64+bits.Len64(w)) * granule
		}
	}
	for r := ref(0); checked && r < end; r += granule {
		if !vm.used.has(r) {
			*vm.value(r) = tagged(tagTable, maxArena)
			*vm.value(r + word) = tagged(tagTable, maxArena)
		}
	}
}

func (vm *VM) markRoots() {
	vm.used.fill(0, granule)
	vm.used.fill(vm.strings, ref(vm.stringBuckets)*4)
	vm.used.fill(vm.transitions, transitionBuckets*4)
	vm.markShape(vm.emptyShape)
	for _, s := range vm.refs(vm.transitions, transitionBuckets) {
		for ; s != 0; s = vm.shape(s).next {
			vm.markShape(s)
			vm.markValues(vm.keys(s)[vm.shape(s).count-1:])
		}
	}
	vm.markValues(vm.names[:])
	for _, r := range vm.roots() {
		vm.mark(r)
	}
}

// roots returns the objects from which all that a script can see is reached. Some are 0.
func (vm *VM) roots() (list [types + 4]ref) {
	copy(list[:], vm.metatables[:])
	copy(list[types:], []ref{vm.globals, vm.registry, vm.main, vm.running})
	return list
}

func (vm *VM) markShape(s ref) { vm.used.fill(s, shapeSize(vm.shape(s).room)) }

func (vm *VM) markValues(list []Value) {
	for _, v := range list {
		if v.inArena() {
			vm.mark(v.ref())
		}
	}
}

func (vm *VM) mark(r ref) {
	if r != 0 && !vm.used.has(r) {
		vm.used.set(r)
		vm.collector.gray = append(vm.collector.gray, r)
	}
}

// trace marks the whole of an object, and what it refers to.
func (vm *VM) trace(r ref) {
	switch vm.object(r).kind {
	case kindString:
		vm.used.fill(r, sizeofString+ref(vm.str(r).length))
		return
	case kindChunk:
		vm.used.fill(r, sizeofChunk+ref(len(vm.constants(r)))*word)
		vm.markValues(vm.constants(r))
		return
	case kindCell:
		vm.markValues([]Value{vm.cell(r).value})
	case kindTable:
		vm.traceTable(r)
	case kindClosure:
		f := vm.closure(r)
		vm.used.fill(r, sizeofClosure+ref(f.upvalues)*4)
		vm.mark(f.env)
		if f.entry != 0 {
			vm.mark(ref(f.code))
		}
		for i := range f.upvalues {
			vm.mark(*vm.upvalue(r, i))
		}
	case kindThread:
		t := vm.thread(r)
		if t.status == Dead && vm.collector.clearsWeak {
			// A save has no frames of the dead, so they must keep nothing in a weak table.
			t.base = word
			t.top = word
		}
		vm.used.fill(r, sizeofThread)
		vm.used.fill(t.stack, ref(t.size))
		vm.mark(t.resumer)
		vm.markValues(vm.between(t.stack, t.stack+t.top)) // links pass for numbers
		for f := vm.parkedFrame(r); vm.callee(f) != 0; f = vm.caller(f) {
			vm.mark(vm.callee(f))
		}
	case kindUserdata:
		u := vm.userdata(r)
		vm.used.fill(r, sizeofUserdata+ref(u.size))
		vm.mark(u.meta)
		vm.markValues([]Value{u.value})
	default:
		panic("vm: the collector met a freed object")
	}
	vm.collector.objects++
}

func (vm *VM) traceTable(r ref) {
	gc := &vm.collector
	t := vm.table(r)
	s := vm.shape(t.shape)
	vm.used.fill(r, sizeofTable)
	vm.used.fill(t.slots, ref(t.slotRoom())*word)
	vm.used.fill(t.items, ref(t.capacity)*word)
	vm.mark(t.meta)

	mode := ""
	if t.meta != 0 && (gc.clearsWeak || vm.InFrame()) {
		if v := vm.slotValue(t.meta, vm.names[nameMode]); v.IsString() && (gc.clearsWeak || vm.isLocal(r)) {
			mode = vm.text(v.ref())
		}
	}
	items := vm.values(t.items, t.length)
	slots := vm.values(t.slots, s.count)
	gc.values += len(items) + len(slots)
	if mode != "" && strings.Contains(mode, "v") {
		gc.weak = append(gc.weak, r)
		for _, list := range [...][]Value{items, slots} {
			for _, v := range list {
				if v.IsString() {
					vm.mark(v.ref())
				}
			}
		}
	} else {
		vm.markValues(items)
		vm.markValues(slots)
	}
	if s.shared {
		return
	}

	// An object is not kept alive by being a weak key, or a key with no value.
	vm.markShape(t.shape)
	weakKeys := strings.Contains(mode, "k")
	// The order of keys may vary in frames, so their caches need not keep the strings either.
	forgetsNames := mode != "" && vm.InFrame()
	doubtful := false
	for i, key := range vm.keys(t.shape) {
		if key.isObject() && (weakKeys || slots[i] == Nil) || forgetsNames && key.IsString() && slots[i] == Nil {
			doubtful = true
		} else if key.inArena() {
			vm.mark(key.ref())
		}
	}
	if doubtful {
		gc.doubtful = append(gc.doubtful, r)
	}
}

func (vm *VM) isDead(v Value) bool { return v.isObject() && !vm.used.has(v.ref()) }

func (vm *VM) clearWeakValues() {
	for _, r := range vm.collector.weak {
		t := vm.table(r)
		for _, list := range [...][]Value{vm.values(t.items, t.length), vm.values(t.slots, vm.shape(t.shape).count)} {
			for i, v := range list {
				if vm.isDead(v) {
					list[i] = Nil
				}
			}
		}
		vm.trim(t)
	}
}

func (vm *VM) clearWeakKeys() {
	for _, r := range vm.collector.doubtful {
		t := vm.table(r)
		for i, key := range vm.keys(t.shape) {
			if key.inArena() && !vm.used.has(key.ref()) {
				vm.strike(t, uint32(i))
			}
		}
	}
	vm.collector.weak = vm.collector.weak[:0]
	vm.collector.doubtful = vm.collector.doubtful[:0]
}
