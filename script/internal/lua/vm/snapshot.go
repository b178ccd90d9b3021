package vm

// Snapshot is a copy of a machine's state, which shares its compiled code. The zero
// Snapshot is the state that the top level left.
type Snapshot struct {
	state  state
	arena  []Value
	used   bitmap
	chunks []loaded
	history

	// What another machine needs to read it.
	program *program
	natives []native
	views   Views

	// A decoded snapshot has only its history, and this image.
	encoded []byte
}

// Bytes returns about how much memory the copy holds.
func (s *Snapshot) Bytes() int {
	if s.encoded != nil {
		return len(s.baseline.encoded) + len(s.encoded)
	}
	return (cap(s.arena) + cap(s.used)) * word
}

func (vm *VM) mustBeIdle() {
	if vm.depth != 0 {
		panic("vm: the state was copied, restored or hashed while Lua runs: wait until the call has returned")
	}
}

// current returns the world's state as a snapshot that shares the machine's memory.
func (vm *VM) current() Snapshot {
	vm.mustBeIdle()
	vm.EnterTick()
	return vm.shared()
}

func (vm *VM) shared() Snapshot {
	vm.park()
	return Snapshot{
		state:   vm.state,
		arena:   vm.arena[:vm.end/word],
		used:    vm.used[:(vm.end/granule+63)/64],
		chunks:  vm.chunks,
		history: vm.history,
		program: vm.program,
		natives: vm.natives,
		views:   vm.views,
	}
}

// Snapshot copies the state into dst, and reuses its memory. No call may be under way.
func (vm *VM) Snapshot(dst *Snapshot) {
	s := vm.current()
	s.arena = append(dst.arena[:0], s.arena...)
	s.used = append(dst.used[:0], s.used...)
	s.chunks = append(dst.chunks[:0], s.chunks...)
	*dst = s
}

// copyBack restores a snapshot that this machine made.
func (vm *VM) copyBack(src *Snapshot) {
	vm.flushCaches()
	if len(src.arena) >= len(vm.arena) {
		vm.resize(len(src.arena)*word + granule)
	}
	vm.state = src.state
	vm.history = src.history
	copy(vm.arena[1:], src.arena[1:]) // the first word is the arena's own size
	clear(vm.used[copy(vm.used, src.used):])
	vm.chunks = append(vm.chunks[:0], src.chunks...)
	for _, c := range vm.chunks {
		vm.install(c)
	}
	vm.switchTo(vm.main)
	vm.interrupt()
}
