package vm

import (
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/wire"
)

// A module that a tick requires has a top level too. What that makes is recorded as it ends,
// and counts as a part of the baseline. Under changed code the module runs afresh, so its
// constants and classes are renewed like any others.

// Loaded is the key in the registry of package.loaded.
const Loaded = "vm.loaded"

// module is what the top level of one has made.
type module struct {
	name string
	// since is the serial number before it began.
	since uint32
	// encoded is an image of the newer objects. Older ones are there with no contents, but
	// for the keys that it set in two of the roots: the globals, and in place of the
	// registry, package.loaded.
	encoded []byte
}

func (vm *VM) moduleTargets() [2]Value {
	return [2]Value{vm.Globals(), vm.GetField(vm.Registry(), Loaded)}
}

// BeginModule comes before the top level of a module. It returns a mark for [VM.EndModule].
func (vm *VM) BeginModule() Value {
	if vm.baseline == nil || vm.InFrame() {
		return Nil
	}
	mark := vm.NewTable(0)
	for _, t := range vm.moduleTargets() {
		copied := vm.NewTable(0)
		for key, v, at := vm.Next(t, 0); key != Nil; key, v, at = vm.Next(t, at) {
			vm.Set(copied, key, v)
		}
		vm.Append(mark, copied)
	}
	vm.Append(mark, Int(int(vm.serial)))
	return mark
}

// EndModule comes once the top level of a module has run, and package.loaded has its result.
func (vm *VM) EndModule(mark Value, name string, top Value) {
	if mark == Nil || vm.InFrame() {
		return
	}
	since := uint32(vm.Get(mark, Int(3)).Float())
	targets := vm.moduleTargets()
	heap := vm.shared()
	c := newCapturer(&heap, nil)
	c.omits = func(v Value) bool { return vm.Serial(v) <= since }
	for i := range types {
		c.out.roots[i] = Nil
	}
	c.out.roots[rootMain] = c.object(vm.main)
	var changes [2][]field
	for i, t := range targets {
		c.out.roots[rootGlobals+i] = c.convert(t)
		for key, v, at := vm.Next(t, 0); key != Nil; key, v, at = vm.Next(t, at) {
			if key.IsString() && v != vm.Get(vm.Get(mark, Int(i+1)), key) {
				changes[i] = append(changes[i], field{c.convert(key), c.convert(v)})
			}
		}
	}
	if entry := vm.closure(vm.must(top, tagFunction)).entry; entry != 0 {
		chunk, _ := chunkAt(vm.chunks, entry)
		c.file(chunk) // though it may have left no function
	}

	m := c.finish(nil)
	for i := range m.nodes {
		if m.nodes[i].serial <= since {
			m.makeEmpty(&m.nodes[i])
		}
	}
	m.node(m.roots[rootMain]).status = Running
	for i, fields := range changes {
		m.node(m.roots[rootGlobals+i]).fields = fields
	}
	encoded := m.encode()
	if _, err := decodeImage(encoded); err != nil {
		return // it holds a coroutine that is running, so what it made stays the work of ticks
	}
	others := slices.DeleteFunc(slices.Clone(vm.modules), func(m module) bool { return m.name == name })
	vm.modules = append(others, module{strings.Clone(name), since, encoded})
}

// makeEmpty gives a node that has no contents the least that its kind needs.
func (m *image) makeEmpty(n *node) {
	switch n.kind {
	case kindCell:
		n.values = []Value{Nil}
	case kindUserdata:
		n.values = []Value{Nil}
		n.text = m.addString("")
	case kindClosure:
		n.link = m.roots[rootGlobals]
		n.text = m.addString(nativeGone)
	case kindThread:
		n.status = Dead
	}
}

// extend adds to a baseline what a module made. The two have the same strings.
func (m *image) extend(made *image, since uint32) {
	bySerial := make(map[uint32]Value, len(m.nodes))
	for i := range m.nodes {
		bySerial[m.nodes[i].serial] = tagged(m.nodes[i].kind.tag(), ref(i))
	}
	places := make([]Value, len(made.nodes))
	known := make([]bool, len(made.nodes))
	for i, n := range made.nodes {
		places[i] = bySerial[n.serial]
		known[i] = places[i]>>48 == n.kind.tag()
		if !known[i] {
			places[i] = m.add(n)
		}
	}
	made.rewrite(func(v Value) Value {
		if v.isObject() {
			return places[v.ref()]
		}
		return v
	})

	for i, n := range made.nodes {
		target := m.node(places[i])
		if n.serial > since || !known[i] {
			n.file += uint32(len(m.files))
			*target = n
			continue
		}
		set := byKey(n.fields)
		target.fields = slices.DeleteFunc(target.fields, func(f field) bool { return valueAt(set, f.key) != Nil })
		target.fields = append(target.fields, n.fields...)
	}
	m.files = append(m.files, made.files...)
}

// rerun makes the heap that of the top level, and then runs modules again. It returns the
// names of those that failed, which have left no trace.
func (vm *VM) rerun(modules []module) (failed []string) {
	for {
		vm.becomeBaseline()
		i := slices.IndexFunc(modules, func(m module) bool {
			return !slices.Contains(failed, m.name) && (vm.config.Require == nil || vm.config.Require(m.name) != nil)
		})
		if i < 0 {
			return failed
		}
		failed = append(failed, modules[i].name)
	}
}

func writeModules(w *wire.Writer, modules []module) {
	w.Uint(uint64(len(modules)))
	for _, m := range modules {
		w.Text(m.name)
		w.Fixed32(m.since)
		w.Bytes(m.encoded)
	}
}

func readModules(r *wire.Reader) []module {
	modules := make([]module, r.Count(6))
	for i := range modules {
		modules[i].name = r.Text()
		modules[i].since = r.Fixed32()
		modules[i].encoded = r.Bytes()
	}
	return modules
}
