package vm

import (
	"bytes"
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
	// baseline is nil until the program is settled.
	baseline *baseline
}

func (p *program) ran(chunk *compile.Chunk) bool { return slices.Contains(p.chunks, chunk) }

// baseline is a heap as a top level left it. What differs from it is the work of ticks.
type baseline struct {
	encoded []byte
	serial  uint32
	// version is equal for programs that behave the same, whatever their comments and lines.
	version uint64
}

// history is what top levels have made of a heap. It may have come with a save. Its parts
// do not change, so snapshots share them.
type history struct {
	baseline *baseline
	modules  []module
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
	vm.program.baseline = &baseline{slices.Clone(top.encode()), top.serial, version}
	vm.baseline = vm.program.baseline

	// These seldom grow again, so give up the room that append has left.
	vm.code = slices.Clone(vm.code)
	vm.functions = slices.Clone(vm.functions)
	vm.natives = slices.Clone(vm.natives)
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
	w.Fixed64(vm.baseline.version)
	w.Bytes(vm.baseline.encoded)
	writeModules(&w, vm.modules)
	w.Bytes(vm.current().capture(nil).encode())
	return w
}

// Decode checks what [VM.Encode] gave, under any code, and makes it a snapshot.
func (vm *VM) Decode(dst *Snapshot, data []byte) error {
	r := wire.Reader{Data: slices.Clone(data)}
	base := &baseline{}
	base.version = r.Fixed64()
	base.encoded = r.Bytes()
	modules := readModules(&r)
	played := r.Bytes()
	if err := r.End(); err != nil {
		return err
	}

	images := [][]byte{played}
	for _, m := range modules {
		images = append(images, m.encoded)
	}
	if own := vm.program.baseline; own != nil && bytes.Equal(base.encoded, own.encoded) {
		base.encoded = own.encoded
	} else {
		images = append(images, base.encoded)
	}
	for _, encoded := range images {
		m, err := decodeImage(encoded)
		if err != nil {
			return err
		}
		if m.leastBytes() > 2*int64(vm.config.MaxHeap) {
			return fmt.Errorf("its scripts hold more than %d MiB", vm.config.MaxHeap>>20)
		}
	}
	base.serial = serialOf(base.encoded)
	*dst = Snapshot{history: history{base, modules}, encoded: played}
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
	defer vm.findHook()
	switch {
	case src.program == vm.program:
		vm.copyBack(src)
		return Outcome{}
	case src.encoded != nil:
		return vm.take(src.history, mustDecode(src.encoded))
	case src.program != nil:
		return vm.take(src.history, src.capture(nil))
	}
	vm.mustBeSettled()
	vm.becomeBaseline()
	return Outcome{}
}

// becomeBaseline makes the heap what this machine's top level left.
func (vm *VM) becomeBaseline() {
	base := *vm.program.baseline
	m := mustDecode(base.encoded)
	bindings, _ := vm.newLibrary().bind(m)
	(&linker{image: m, vm: vm}).link(bindings)
	if vm.offBudget(func() { vm.become(m) }) != nil {
		panic("vm: the heap has no room for what it once held")
	}
	vm.history = history{baseline: &base}
}

// Inherit is [VM.Restore] from the machine that this one replaces, with what its frames wrote.
// The old machine's state stays as it is.
func (vm *VM) Inherit(old *VM) Outcome {
	old.EnterTick()
	old.bringFramesBack()
	// Modules that only frames had required are read again.
	loaded := old.GetField(old.Registry(), Loaded)
	forks := slices.DeleteFunc(slices.Clone(old.frames.forks), func(f fork) bool { return f.object == loaded.ref() })
	vm.EnterTick()
	vm.Unbind()
	vm.frames = frameState{newest: old.frames.newest}
	defer vm.findHook()
	return vm.take(old.history, old.current().capture(forks))
}

// take makes the heap an image that ticks have made of a history.
func (vm *VM) take(saved history, played *image) Outcome {
	vm.mustBeSettled()
	if saved.baseline == nil {
		panic("vm: a state was moved to another machine before its top level ended: call Settle first")
	}
	lib := vm.newLibrary()
	vm.renumberViews(played)
	bindings, unchanged := lib.bind(played)
	markStaleThreads(played, bindings)

	l := linker{image: played, vm: vm, changed: !unchanged}
	var lost []string
	if lib.ranAlike(saved) {
		l.outermost, _ = played.outermostCells()
	} else {
		for _, name := range vm.rerun(saved.modules) {
			lost = append(lost, "the module "+name)
		}
		l.changed = true
		l.image, l.outermost = vm.merged(lib, saved, played)
		bindings, _ = lib.bind(l.image)
		saved = vm.history
	}
	lost = append(l.link(bindings), lost...)

	if vm.offBudget(func() { vm.become(l.image) }) != nil {
		vm.dropForks()
		vm.becomeBaseline()
		return Outcome{Changed: true, Lost: []string{"all that scripts held, for want of memory"}}
	}
	base := *saved.baseline // frames tell one game from another by its address
	vm.history = history{&base, saved.modules}
	return Outcome{Changed: l.changed || len(lost) > 0, Lost: lost}
}

// ranAlike says whether the top levels of a history are those of today's code.
func (lib *library) ranAlike(saved history) bool {
	return saved.baseline.version == lib.vm.program.baseline.version && !slices.ContainsFunc(saved.modules, func(m module) bool {
		_, unchanged := lib.bind(mustDecode(m.encoded))
		return !unchanged
	})
}

// serialOf returns the serial number with which an encoded image begins.
func serialOf(encoded []byte) uint32 {
	r := wire.Reader{Data: encoded}
	return uint32(r.Uint())
}

// merged returns the heap, which only top levels have run in, with the work of another's
// ticks. It also returns the variables that files declare.
func (vm *VM) merged(lib *library, saved history, played *image) (*image, map[cellName]Value) {
	base := mustDecode(saved.baseline.encoded)
	vm.renumberViews(base)
	var made []*image
	for i, m := range saved.modules {
		made = append(made, mustDecode(m.encoded))
		vm.renumberViews(made[i])
	}
	fresh := vm.current().capture(nil)
	shareStrings(append(made, base, played, fresh)...)
	for i, m := range saved.modules {
		base.extend(made[i], m.since)
	}

	declared, _ := fresh.outermostCells()
	bindings, _ := lib.bind(base)
	merge(base, played, fresh, match(base, fresh, bindings))
	// Files that ticks ran with dofile have variables too.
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
