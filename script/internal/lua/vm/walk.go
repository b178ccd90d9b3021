package vm

// walker is the scratch space of a walk over what scripts can reach.
type walker struct {
	memory
	seen    bitmap
	pending []ref
	views   Views
	// viewNames has the hash of the name of each kind of view, once that is needed.
	viewNames [ViewKinds]uint64
}

func (vm *VM) beginWalk() *walker {
	vm.park()
	w := &vm.walker
	w.memory = vm.memory
	w.views = vm.views
	w.seen = append(w.seen[:0], make(bitmap, len(vm.used))...)
	return w
}

// reach has an object visited once. It may be 0.
func (w *walker) reach(r ref) {
	if r != 0 && !w.seen.has(r) {
		w.seen.set(r)
		w.pending = append(w.pending, r)
	}
}

func (w *walker) reachAll(list ...Value) {
	for _, v := range list {
		if v.isObject() {
			w.reach(v.ref())
		}
	}
}

func (w *walker) next() ref {
	r := w.pending[len(w.pending)-1]
	w.pending = w.pending[:len(w.pending)-1]
	return r
}

// walk visits each object of the world, in an order that is the same in every run. It returns
// where they begin, which lasts until the next walk or hash.
func (vm *VM) walk(visit func(ref)) bitmap {
	w := vm.beginWalk()
	for _, r := range vm.roots() {
		w.reach(r)
	}
	for len(w.pending) > 0 {
		r := w.next()
		visit(r)
		switch w.object(r).kind {
		case kindCell:
			w.reachAll(w.cell(r).value)
		case kindTable:
			w.reach(w.table(r).meta)
			w.reachAll(w.items(r)...)
			keys := w.keys(w.table(r).shape)
			for i, v := range w.slots(r) {
				if v != Nil {
					w.reachAll(keys[i], v)
				}
			}
		case kindClosure:
			w.reach(w.closure(r).env)
			for i := range w.closure(r).upvalues {
				w.reach(*w.upvalue(r, i))
			}
		case kindUserdata:
			w.reach(w.userdata(r).meta)
			w.reachAll(w.userdata(r).value)
		case kindThread:
			if w.thread(r).status == Dead {
				continue
			}
			w.reachAll(w.stack(r)...) // links pass for numbers
			for f := vm.parkedFrame(r); vm.callee(f) != 0; f = vm.caller(f) {
				w.reach(vm.callee(f))
			}
		}
	}
	return w.seen
}

// renumber closes the gaps between the serial numbers of what ticks have made, when those
// are running out. Scripts can see that only in tostring.
func (vm *VM) renumber() {
	var first uint32
	if vm.baseline != nil {
		first = vm.baseline.serial
	}
	vm.serial = first
	vm.walk(func(r ref) {
		if o := vm.object(r); o.serial > first {
			vm.serial++
			o.serial = vm.serial
		}
	})
	if vm.baseline != nil {
		// Frames must not know an object again by the number that it has in an earlier snapshot.
		renewed := *vm.baseline
		vm.history = history{baseline: &renewed}
	}
}
