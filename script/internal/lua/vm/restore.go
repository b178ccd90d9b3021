package vm

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/script/internal/lua/compile"
)

// program is the code that a machine's top level ran. It does not change once it is settled.
type program struct {
	chunks []*compile.Chunk
	// version is equal for programs that behave the same, whatever their comments and lines.
	version uint64
	// baseline is nil until the program is settled.
	baseline *baseline
}

func (p *program) ran(chunk *compile.Chunk) bool { return slices.Contains(p.chunks, chunk) }

// baseline is a heap as a top level left it. What differs from it is the work of ticks.
type baseline struct {
	encoded []byte
	serial  uint32
}

// saved is what [VM.Decode] found.
type saved struct {
	version      uint64
	base, played []byte
}

// Outcome says how a heap was restored.
type Outcome struct {
	// Changed says that other code made it, so it was put back by name.
	Changed bool
	// Lost names what could not come back, in order. Each coroutine here is dead, unless the
	// top level has made it again, and each function does nothing.
	Lost []string
}

// Settle marks the end of the top level: whatever happens from now on is the work of ticks
// and frames. Inputs is a hash of whatever but code may make another version of the top level
// differ, such as the files that it read. Call it once, before any state is saved or restored.
func (vm *VM) Settle(inputs uint64) {
	top := vm.current().capture(nil)
	version := inputs
	for _, chunk := range vm.program.chunks {
		version = mix(version, describeFile(chunk).digest)
	}
	for _, n := range vm.natives {
		version += n.hash
	}
	vm.program.version = version
	vm.program.baseline = &baseline{top.encode(), top.serial}
	vm.baseline = vm.program.baseline
}

func (vm *VM) mustBeSettled() {
	if vm.baseline == nil {
		panic("vm: a state was saved or loaded before the top level ended: call Settle first")
	}
}

// Encode returns the state for a save. No call may be under way.
func (vm *VM) Encode() []byte {
	vm.mustBeSettled()
	var w wire.Writer
	w.Fixed64(vm.program.version)
	w.Bytes(vm.baseline.encoded)
	w.Bytes(vm.current().capture(nil).encode())
	return w
}

// Decode checks what [VM.Encode] gave, under any code, and makes it a snapshot.
func (vm *VM) Decode(dst *Snapshot, data []byte) error {
	r := wire.Reader{Data: slices.Clone(data)}
	s := &saved{}
	s.version = r.Fixed64()
	s.base = r.Bytes()
	s.played = r.Bytes()
	if err := r.End(); err != nil {
		return err
	}
	for _, encoded := range [][]byte{s.base, s.played} {
		m, err := decodeImage(encoded)
		if err != nil {
			return err
		}
		if m.leastBytes() > 2*int64(vm.config.MaxHeap) {
			return fmt.Errorf("its scripts hold more than %d MiB", vm.config.MaxHeap>>20)
		}
	}
	*dst = Snapshot{saved: s}
	return nil
}

// leastBytes returns a lower bound of the memory that an image needs.
func (m *image) leastBytes() (sum int64) {
	for i := range m.nodes {
		if n := &m.nodes[i]; n.kind == kindTable {
			sum += int64(sizeofTable) + (int64(n.size)+int64(len(n.fields)))*word
		}
	}
	return sum
}

// mustDecode reads an image that was written here, or has been checked.
func mustDecode(encoded []byte) *image {
	m, err := decodeImage(encoded)
	if err != nil {
		panic(fmt.Sprintf("vm: an image that was whole cannot be read: %v", err))
	}
	return m
}

// Restore replaces the state with a copy of src, which any machine may have made. If that
// ran other code, what its ticks had changed is put into this machine's top level by name.
// What frames have written here stays. No call may be under way.
func (vm *VM) Restore(src *Snapshot) Outcome {
	vm.setFramesAside()
	vm.Unbind()
	vm.flushCaches()
	switch {
	case src.program == vm.program:
		vm.copyBack(src)
		return Outcome{}
	case src.saved != nil:
		return vm.take(src.saved.version, src.saved.base, mustDecode(src.saved.played))
	case src.program != nil:
		return vm.take(src.program.version, src.encodedBaseline(), src.capture(nil))
	}
	vm.mustBeSettled()
	top := vm.program.baseline.encoded
	return vm.take(vm.program.version, top, mustDecode(top))
}

func (s *Snapshot) encodedBaseline() []byte {
	if s.baseline == nil {
		panic("vm: a state was moved to another machine before the top level ended: call Settle first")
	}
	return s.baseline.encoded
}

// Inherit is [VM.Restore] from the machine that this one replaces, with what its frames wrote.
// The old machine's state stays as it is.
func (vm *VM) Inherit(old *VM) Outcome {
	old.EnterTick()
	old.bringFramesBack()
	from := old.current()
	vm.EnterTick()
	vm.Unbind()
	vm.flushCaches()
	vm.frames = frameState{newest: old.frames.newest}
	return vm.take(old.program.version, from.encodedBaseline(), from.capture(old.frames.forks))
}

// take makes an image the heap. Some version of the top level left base, and ticks made played of that.
func (vm *VM) take(version uint64, base []byte, played *image) Outcome {
	vm.mustBeSettled()
	lib := vm.newLibrary()
	vm.renumberViews(played)
	bindings, unchanged := lib.bind(played)
	markStaleThreads(played, bindings)
	l := linker{image: played, vm: vm, changed: !unchanged || version != vm.program.version}

	top := baseline{encoded: base}
	if version == vm.program.version {
		top.serial = serialOf(base)
		l.outermost, _ = played.outermostCells()
	} else {
		top = *vm.program.baseline
		l.image, l.outermost = vm.merged(lib, mustDecode(base), played)
		bindings, _ = lib.bind(l.image)
	}
	outcome := Outcome{Changed: l.changed, Lost: l.link(bindings)}

	if err := vm.offBudget(func() { vm.become(l.image) }); err != nil {
		if slices.Equal(base, vm.program.baseline.encoded) && played.serial == top.serial {
			panic("vm: the heap has no room for what the top level made")
		}
		vm.dropForks()
		vm.Restore(&Snapshot{})
		return Outcome{Changed: true, Lost: []string{"all that scripts held, for want of memory"}}
	}
	vm.baseline = &top
	outcome.Changed = outcome.Changed || len(outcome.Lost) > 0
	return outcome
}

// serialOf returns the serial number with which an encoded image begins.
func serialOf(encoded []byte) uint32 {
	r := wire.Reader{Data: encoded}
	return uint32(r.Uint())
}

// merged returns this machine's top level with the work of another's ticks in it, and the
// variables that files declare.
func (vm *VM) merged(lib *library, base, played *image) (*image, map[cellName]Value) {
	fresh := mustDecode(vm.program.baseline.encoded)
	vm.renumberViews(base)
	vm.renumberViews(fresh)
	shareStrings(base, played, fresh)
	declared, _ := fresh.outermostCells()
	bindings, _ := lib.bind(base)
	merge(base, played, fresh, match(base, fresh, bindings))
	// Modules that ticks loaded have variables too.
	cells, _ := fresh.outermostCells()
	maps.Copy(cells, declared)
	return fresh, cells
}

var errNoMemory = errors.New("not enough memory")

// offBudget does work on the heap while no Lua runs, which is not charged to scripts.
func (vm *VM) offBudget(work func()) (err error) {
	defer func(budget int64) {
		vm.SetBudget(budget)
		if failure := recover(); failure == any(&vm.thrown) {
			err = errNoMemory
		} else if failure != nil {
			panic(failure)
		}
	}(vm.Budget())
	work()
	return nil
}
