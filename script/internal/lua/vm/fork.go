package vm

import "slices"

// What frames write stays local. An object of the world that a frame writes is forked: it
// has one content for ticks and another for frames, and the two change places at each switch.
// So a tick runs at full speed, and sees no trace of a frame.
//
// Frames number their own objects above all those of ticks, which is how a write tells them
// apart. The world never refers to one.

const (
	// maxSerial is the highest serial number in the world.
	maxSerial = 1<<31 - 1
	// twinSerial is that of the copies in a fork. Frames' own objects come after it.
	twinSerial = maxSerial + 1
	// serialMargin is more objects than can be made between two clearings of weak tables.
	serialMargin = 1 << 28
)

// fork is an object of the world that a frame has written.
type fork struct {
	object ref
	// twin has the content that is not in use: the frames' during ticks, and the other way round.
	twin ref
	// seen has the world's content as frames last met it.
	seen ref
}

// frameState is what belongs to frames. It is in no hash, save or snapshot.
type frameState struct {
	forks  []fork
	forked map[ref]int // the index in forks, by object
	newest uint32      // how many objects frames have made
	// world has the world's serial number and roots during a frame.
	world state
	// aside is the heap that holds parted, the forks from before a restore.
	aside  Snapshot
	parted []fork
	index  []ref // scratch for reading it
}

// EnterFrame makes all writes local, until [VM.EnterTick]: later frames see them, even after
// a restore, but no tick, hash or save does. Where a tick changes what a frame had written,
// frames see the tick's value. No call may be under way, unless it is in a frame.
func (vm *VM) EnterFrame() {
	l := &vm.frames
	if vm.InFrame() {
		return
	}
	vm.mustBeIdle()
	vm.bringFramesBack()
	l.world = vm.state
	if len(l.forks) > 0 && vm.offBudget(vm.refreshForks) != nil {
		vm.dropForks()
	}
	vm.swapForks()
	vm.serial = twinSerial + l.newest%(maxSerial-serialMargin)
	vm.barrier = twinSerial
	vm.findHook()
}

// EnterTick ends [VM.EnterFrame]. Whatever copies, hashes or restores the state calls it.
func (vm *VM) EnterTick() {
	l := &vm.frames
	if !vm.InFrame() {
		return
	}
	vm.mustBeIdle()
	vm.swapForks()
	l.newest = vm.serial - twinSerial
	vm.serial = l.world.serial
	vm.globals = l.world.globals
	vm.metatables = l.world.metatables
	vm.barrier = 0
	vm.findHook()
	vm.interrupt() // the frame may have answered one that was meant for a tick
}

// touch comes before each write to an object, and may move the arena. Fast paths make the
// same comparison, and leave the write to a slow path.
func (vm *VM) touch(r ref) {
	if vm.object(r).serial < vm.barrier {
		vm.forkOnce(r)
	}
}

func (vm *VM) forkOnce(r ref) {
	if !vm.isForked(r) {
		vm.addFork(fork{r, vm.clone(r), vm.clone(r)})
	}
}

func (vm *VM) isForked(r ref) bool {
	_, ok := vm.frames.forked[r]
	return ok
}

func (vm *VM) addFork(f fork) {
	l := &vm.frames
	if l.forked == nil {
		l.forked = map[ref]int{}
	}
	l.forked[f.object] = len(l.forks)
	l.forks = append(l.forks, f)
}

// keepForks drops the forks that fail a test.
func (vm *VM) keepForks(keep func(fork) bool) {
	l := &vm.frames
	all := l.forks
	l.forks = all[:0]
	clear(l.forked)
	for _, f := range all {
		if keep(f) {
			vm.addFork(f)
		}
	}
}

func (vm *VM) dropForks() { vm.keepForks(func(fork) bool { return false }) }

func (vm *VM) swapForks() {
	for _, f := range vm.frames.forks {
		vm.swap(f.object, f.twin)
	}
}

// refreshForks shows frames what ticks have changed since the last one.
func (vm *VM) refreshForks() {
	ended := false
	for i := range vm.frames.forks {
		f := &vm.frames.forks[i]
		switch {
		case vm.sameContent(f.object, f.seen):
		case vm.object(f.object).kind != kindTable || vm.sameContent(f.twin, f.seen):
			f.twin = 0 // nothing that frames wrote is left
			ended = true
		default:
			vm.refreshItems(*f)
			vm.refreshFields(*f)
			f.seen = vm.cloneOver(f.seen, f.object)
		}
	}
	if ended {
		vm.keepForks(func(f fork) bool { return f.twin != 0 })
	}
	vm.serial = vm.frames.world.serial
}

// refreshItems is careful of lists whose items frames have moved, as by sorting them: a
// change to one place then means nothing, so frames take the world's list.
func (vm *VM) refreshItems(f fork) {
	seen := vm.items(f.seen)
	world := vm.items(f.object)
	own := vm.items(f.twin)
	if len(world) >= len(seen) && slices.Equal(world[:len(seen)], seen) {
		for _, v := range world[len(seen):] {
			vm.addItem(f.twin, v)
		}
		vm.trim(vm.table(f.twin))
		return
	}
	apart := len(world) == len(seen) && len(own) == len(seen)
	for i := 0; apart && i < len(seen); i++ {
		apart = world[i] == seen[i] || own[i] == seen[i] || own[i].IsNumber()
	}
	if apart {
		for i := range own {
			own[i] = pick(seen[i], world[i], own[i])
		}
		return
	}
	vm.table(f.twin).length = 0
	for _, v := range world {
		vm.addItem(f.twin, v)
	}
}

func (vm *VM) refreshFields(f fork) {
	if meta := vm.table(f.object).meta; meta != vm.table(f.seen).meta {
		vm.table(f.twin).meta = meta
	}
	sameKeys := vm.sameKeys(f.object, f.seen)
	for i, key := range vm.keys(vm.table(f.object).shape) {
		v := *vm.nth(vm.table(f.object).slots, uint32(i))
		if sameKeys && v == *vm.nth(vm.table(f.seen).slots, uint32(i)) {
			continue
		}
		if key != absent && v != vm.slotValue(f.seen, key) {
			vm.set(f.twin, key, vm.Get(tagged(tagTable, f.object), key), false)
		}
	}
	if sameKeys {
		return
	}
	for _, key := range vm.keys(vm.table(f.seen).shape) {
		if key != absent && vm.slotValue(f.seen, key) != Nil && vm.Get(tagged(tagTable, f.object), key) == Nil {
			vm.set(f.twin, key, Nil, false)
		}
	}
}

// markForks ends a collection. A fork lives as long as its object does, and keeps alive what
// frames put in it.
func (vm *VM) markForks() {
	l := &vm.frames
	if vm.InFrame() {
		vm.mark(l.world.globals)
		for _, r := range l.world.metatables {
			vm.mark(r)
		}
	}
	for _, f := range l.forks {
		if vm.used.has(f.object) {
			vm.mark(f.twin)
			vm.mark(f.seen)
		}
	}
	for gc := &vm.collector; len(gc.gray) > 0; {
		r := gc.pop()
		vm.trace(r)
		if i, ok := l.forked[r]; ok {
			vm.mark(l.forks[i].twin)
			vm.mark(l.forks[i].seen)
		}
	}
	vm.keepForks(func(f fork) bool { return vm.used.has(f.object) })
}

// isLocal says whether what an object holds now is the frames' own.
func (vm *VM) isLocal(r ref) bool {
	return vm.object(r).serial > twinSerial || vm.InFrame() && vm.isForked(r)
}

// setFramesAside comes before the heap is replaced. If that has forks, it is kept until the
// next frame, and the machine takes other memory.
func (vm *VM) setFramesAside() {
	vm.mustBeIdle()
	vm.EnterTick()
	l := &vm.frames
	if len(l.forks) == 0 {
		return
	}
	spare := l.aside
	l.aside = vm.current()
	l.aside.chunks = append(spare.chunks[:0], vm.chunks...)
	l.parted = append(l.parted[:0], l.forks...)
	vm.dropForks()

	if cap(spare.arena) < len(vm.arena) {
		spare.arena = make([]Value, len(vm.arena))
	}
	spare.arena = spare.arena[:len(vm.arena)]
	spare.arena[0] = vm.arena[0]
	vm.arena = spare.arena
	vm.memory = memoryOf(vm.arena)
}

// bringFramesBack copies the forks that were set aside into today's heap. An object of the
// world is known again by its serial number. One that is there no more becomes the frames' own.
func (vm *VM) bringFramesBack() {
	l := &vm.frames
	parted := l.parted
	l.parted = l.parted[:0]
	if len(parted) == 0 {
		return
	}
	// Another game shares only what the top level made.
	shared := uint32(maxSerial)
	if l.aside.baseline != vm.baseline {
		if l.aside.baseline == nil || l.aside.baseline.serial != vm.baseline.serial {
			return
		}
		shared = vm.baseline.serial
	}

	c := newCapturer(&l.aside, l.index)
	l.index = c.index
	world := finder{VM: vm, reached: vm.walk(func(ref) {})}
	found := map[Value]ref{}
	c.omits = func(v Value) bool {
		if old := c.memory.object(v.ref()); old.serial <= shared {
			found[v] = world.find(v.ref(), old)
		}
		return found[v] != 0
	}
	m := c.finish(parted)

	b := vm.newBuilder(m)
	for i, v := range c.sources {
		b.objects[i] = found[v]
		if found[v] == 0 && m.nodes[i].serial < twinSerial {
			l.newest++
			m.nodes[i].serial = twinSerial + 1 + l.newest%(maxSerial-serialMargin)
		}
	}
	serial := vm.serial
	_ = vm.offBudget(b.build) // without the memory, frames begin again from the world
	vm.serial = serial
}

// finder looks for objects of the world by their serial numbers.
type finder struct {
	*VM
	reached  bitmap
	bySerial map[uint32]ref
}

// find returns an object's counterpart, or 0. After a rewind most are where they were.
func (f *finder) find(was ref, old *object) ref {
	r := was
	if r >= f.end || !f.reached.has(r) || f.object(r).serial != old.serial {
		if f.bySerial == nil {
			f.bySerial = map[uint32]ref{}
			f.reached = f.walk(func(r ref) { f.bySerial[f.object(r).serial] = r })
		}
		r = f.bySerial[old.serial]
	}
	if r == 0 || f.object(r).kind != old.kind {
		return 0
	}
	return r
}
