package vm

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// builder puts a linked image in the arena. It may raise the error for want of memory.
type builder struct {
	*VM
	from *image
	// objects has the ref of each node, and strings the value of each string that is in use.
	objects []ref
	strings []Value
	code    []loaded // of each file that is in use
}

func (vm *VM) newBuilder(from *image) *builder {
	return &builder{
		VM:      vm,
		from:    from,
		objects: make([]ref, len(from.nodes)),
		strings: make([]Value, len(from.strings)),
		code:    make([]loaded, len(from.files)),
	}
}

// become replaces the heap with a linked image.
func (vm *VM) become(m *image) {
	vm.flushCaches()
	vm.reset()
	b := vm.newBuilder(m)
	b.build()
	for i := range vm.metatables {
		vm.metatables[i] = b.ref(m.roots[i])
	}
	vm.globals = b.ref(m.roots[rootGlobals])
	vm.registry = b.ref(m.roots[rootRegistry])
	vm.main = b.ref(m.roots[rootMain])
	vm.switchTo(vm.main)
	vm.serial = m.serial
	vm.weakDue = m.weakDue
	vm.gone = m.gone
	// Count it all as live, which spares a collection that would find nothing.
	vm.live = vm.allocated
	vm.allocated = 0
}

// build makes each object that has no ref yet, and adds the image's forks to the machine's.
func (b *builder) build() {
	var made []int
	for i := range b.from.nodes {
		if b.objects[i] == 0 {
			b.objects[i] = b.allocate(&b.from.nodes[i])
			made = append(made, i)
		}
	}
	for _, i := range made {
		b.fill(b.objects[i], &b.from.nodes[i])
	}
	for f := range slices.Chunk(b.from.forks, 3) {
		b.addFork(fork{b.ref(f[0]), b.ref(f[1]), b.ref(f[2])})
	}
}

func (b *builder) ref(v Value) ref {
	if v == Nil {
		return 0
	}
	return b.objects[v.ref()]
}

// convert returns the arena's form of a value. It may allocate.
func (b *builder) convert(v Value) Value {
	switch {
	case v.isObject():
		return tagged(v>>48, b.objects[v.ref()])
	case !v.IsString():
		return v
	case b.strings[v.ref()] == 0:
		b.strings[v.ref()] = b.String(b.from.strings[v.ref()])
	}
	return b.strings[v.ref()]
}

// allocate makes an object that refers to no other yet.
func (b *builder) allocate(n *node) ref {
	var r ref
	switch n.kind {
	case kindCell:
		r = b.newCell(Nil)
	case kindTable:
		r = b.newTable(b.emptyShape, uint32(len(n.fields)), max(n.size, uint32(len(n.values)))).ref()
	case kindClosure:
		r = b.allocateClosure(n)
	case kindThread:
		r = b.NewThread(Nil).ref()
	case kindUserdata:
		data := b.from.strings[n.text.ref()]
		r = b.NewUserdata(n.size, len(data), Nil).ref()
		copy(b.bytes(r+sizeofUserdata, uint32(len(data))), data)
	}
	b.object(r).serial = n.serial
	return r
}

func (b *builder) allocateClosure(n *node) ref {
	if !n.isScript() {
		id := b.nativeIDs[b.from.strings[n.text.ref()]]
		r := b.newClosure(0, uint32(id), 0, len(n.values))
		b.closure(r).intrinsic = b.natives[id].intrinsic
		return r
	}
	c := &b.code[n.file]
	if c.source == nil {
		*c = b.loadOnce(b.from.files[n.file].chunk)
	}
	entry := c.start + address(c.source.Functions[n.function].Start)*stride
	return b.newClosure(entry, uint32(c.object), 0, len(n.values))
}

func (vm *VM) loadOnce(source *compile.Chunk) loaded {
	if i := slices.IndexFunc(vm.chunks, func(c loaded) bool { return c.source == source }); i >= 0 {
		return vm.chunks[i]
	}
	return vm.load(source)
}

func (b *builder) fill(r ref, n *node) {
	switch n.kind {
	case kindCell:
		v := b.convert(n.values[0])
		b.cell(r).value = v
	case kindTable:
		b.fillTable(r, n)
	case kindClosure:
		b.closure(r).env = b.ref(n.link)
		for i, v := range n.values {
			*b.upvalue(r, uint8(i)) = b.ref(v)
		}
	case kindThread:
		b.fillThread(r, n)
	case kindUserdata:
		v := b.convert(n.values[0])
		b.userdata(r).value = v
		b.userdata(r).meta = b.ref(n.link)
	}
}

// put stores values from an address on, and returns the address after them.
func (b *builder) put(at ref, values ...Value) ref {
	for _, v := range values {
		v = b.convert(v)
		*b.value(at) = v
		at += word
	}
	return at
}

func (b *builder) fillTable(r ref, n *node) {
	b.put(b.table(r).items, n.values...)
	for i, f := range n.fields {
		b.put(b.table(r).slots+ref(i)*word, f.value)
	}
	s := b.sharedShape(n)
	if s == 0 {
		s = b.ownShape(r, n)
	}
	t := b.table(r)
	t.shape = s
	t.meta = b.ref(n.link)
	t.length = uint32(len(n.values))
	b.trim(t)
}

// sharedShape returns 0 if a table is not to have one.
func (b *builder) sharedShape(n *node) ref {
	if !n.shared || len(n.fields) > maxSharedKeys {
		return 0
	}
	s := b.emptyShape
	for _, f := range n.fields {
		if !f.key.IsString() {
			return 0
		}
		key := b.convert(f.key)
		s = b.transition(s, key, b.sharedShapes < maxSharedShapes)
		if s == 0 {
			return 0
		}
	}
	return s
}

func (b *builder) ownShape(r ref, n *node) ref {
	s := b.newShape(uint32(len(n.fields)))
	for i, f := range n.fields {
		key := b.convert(f.key)
		if key == Nil || key == absent || b.shape(s).find(key) != noSlot {
			// The key is gone, but its place counts for loops that are under way.
			key = absent
			*b.nth(b.table(r).slots, uint32(i)) = Nil
		}
		if key.IsNumber() {
			b.table(r).flags |= numbered
		}
		b.addKey(s, key)
	}
	return s
}

func (b *builder) fillThread(r ref, n *node) {
	// Leave room for the largest frame above the last, which is enough for any below.
	words := 1 + len(n.values) + 3*len(n.calls)
	largest := 0
	for _, values := range n.frames() {
		if entry := b.closure(b.ref(values[0])).entry; entry != 0 {
			largest = max(largest, int(b.instruction(entry).b))
		}
	}
	size := max(rounded(ref(words+largest+2)*word+slack), firstStack)
	stack := b.thread(r).stack
	if size > firstStack {
		stack = b.alloc(size)
	}

	*b.value(stack) = 0
	f := frame{base: stack + word}
	top := b.put(f.base, n.values[:n.bottom()]...)
	from := toResumer | linkSpecial
	for c, values := range n.frames() {
		callee := b.ref(values[0])
		entry := b.closure(callee).entry
		if c.negated {
			from |= linkNegated
		}
		top, from = b.putTails(c.tails, top, from)
		if entry != 0 && b.instruction(entry).c != 0 {
			*b.value(top) = 0
			top = b.put(top+word, values[1:1+c.varargs]...)
			top = b.put(top, Value(c.varargs))
			from |= linkMoved
		}
		*b.value(top) = makeLink(from, callee)
		f = frame{top + word, entry + address(c.at)*stride}
		top = b.put(f.base, values[1+c.varargs:]...)
		from = f.pc
		if !isPlainCall(b.instruction(from).op) {
			from |= linkSpecial
		}
	}
	*b.thread(r) = thread{
		kind: kindThread, status: n.status, serial: n.serial,
		stack: stack, size: uint32(size), base: f.base - stack, top: top - stack, pc: f.pc,
	}
}
