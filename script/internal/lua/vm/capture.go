package vm

import (
	"slices"
	"sort"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// capturer makes an image of a snapshot. Nodes are numbered as they are met, so equal heaps
// give equal images wherever their objects lie.
type capturer struct {
	memory
	from *Snapshot
	out  *image
	// index has, for each granule, the index in out of what begins there, plus one.
	index []ref
	// sources has the object of each node.
	sources []Value
	files   map[*compile.Chunk]uint32
	natives map[uint32]Value
	// omits says which objects need no contents, because the reader has them. It may be nil.
	omits func(Value) bool

	values slab[Value]
	fields slab[field]
}

// slab hands out small slices from large ones.
type slab[T any] []T

func (s *slab[T]) take(n int) []T {
	if n > len(*s) {
		*s = make([]T, max(n, 256))
	}
	taken := (*s)[:n:n]
	*s = (*s)[n:]
	return taken
}

// newCapturer may be given the index of an earlier one, to use again.
func newCapturer(from *Snapshot, spare []ref) *capturer {
	return &capturer{
		memory:  memoryOf(from.arena),
		from:    from,
		out:     &image{serial: from.state.serial, weakDue: from.state.weakDue, gone: from.state.gone, views: map[int]string{}},
		index:   append(spare[:0], make([]ref, from.state.end/granule)...),
		files:   map[*compile.Chunk]uint32{},
		natives: map[uint32]Value{},
	}
}

// typicalObject is about how many bytes of the arena one takes.
const typicalObject = 64

// capture returns the image of a snapshot, with any forks that lie in its arena.
func (s Snapshot) capture(forks []fork) *image {
	c := newCapturer(&s, nil)
	c.out.nodes = make([]node, 0, s.state.end/typicalObject)
	for i, r := range s.state.metatables {
		c.out.roots[i] = c.object(r)
	}
	c.out.roots[rootGlobals] = c.object(s.state.globals)
	c.out.roots[rootRegistry] = c.object(s.state.registry)
	c.out.roots[rootMain] = c.object(s.state.main)
	return c.finish(forks)
}

// finish adds forks, and all that can be reached from what has been met.
func (c *capturer) finish(forks []fork) *image {
	for _, f := range forks {
		c.out.forks = append(c.out.forks, c.object(f.object), c.object(f.twin), c.object(f.seen))
	}
	for i := 0; i < len(c.sources); i++ {
		c.out.nodes = append(roomy(c.out.nodes), c.node(c.sources[i]))
	}
	// A key with no value keeps no object alive, so only now is it known which remain.
	for i := range c.out.nodes {
		for j, f := range c.out.nodes[i].fields {
			if f.value != Nil || !f.key.isObject() {
				continue
			}
			key := absent
			if c.index[f.key.ref()/granule] != 0 {
				key = c.convert(f.key)
			}
			c.out.nodes[i].fields[j].key = key
		}
	}
	return c.out
}

// roomy doubles a full slice, where append would add only a quarter.
func roomy[T any](list []T) []T {
	if len(list) == cap(list) {
		return slices.Grow(list, len(list))
	}
	return list
}

func (c *capturer) object(r ref) Value {
	if r == 0 {
		return Nil
	}
	return c.convert(c.valueOf(r))
}

// convert returns the image's form of a value.
func (c *capturer) convert(v Value) Value {
	if v.isView() {
		if kind, _ := v.View(); c.out.views[kind] == "" {
			c.out.views[kind] = c.from.views.ViewName(kind)
		}
	}
	if !v.inArena() {
		return v
	}
	index := &c.index[v.ref()/granule]
	switch {
	case *index != 0:
	case v.IsString():
		*index = c.out.addString(strings.Clone(c.text(v.ref()))).ref() + 1
	default:
		c.sources = append(c.sources, v)
		*index = ref(len(c.sources))
	}
	return tagged(v>>48, *index-1)
}

func (c *capturer) list(from ...Value) []Value {
	list := c.values.take(len(from))
	for i, v := range from {
		list[i] = c.convert(v)
	}
	return list
}

func (c *capturer) node(v Value) node {
	r := v.ref()
	n := node{kind: c.memory.object(r).kind, serial: c.memory.object(r).serial, link: Nil, text: Nil}
	if c.omits != nil && c.omits(v) {
		return n
	}
	switch n.kind {
	case kindCell:
		n.values = c.list(c.cell(r).value)
	case kindTable:
		c.fillTable(&n, c.table(r))
	case kindClosure:
		c.fillClosure(&n, r)
	case kindThread:
		c.fillThread(&n, c.thread(r))
	case kindUserdata:
		u := c.userdata(r)
		n.size = u.class
		n.link = c.object(u.meta)
		n.text = c.out.addString(string(c.bytes(r+sizeofUserdata, u.size)))
		n.values = c.list(u.value)
	}
	return n
}

func (c *capturer) fillTable(n *node, t *table) {
	keys := c.keys(t.shape)
	n.size = t.capacity
	n.shared = c.shape(t.shape).shared
	n.link = c.object(t.meta)
	n.values = c.list(c.memory.values(t.items, t.length)...)
	n.fields = c.fields.take(len(keys))
	for i, key := range keys {
		v := *c.nth(t.slots, uint32(i))
		if v != Nil || !key.isObject() { // finish sees to the others
			key = c.convert(key)
		}
		n.fields[i] = field{key, c.convert(v)}
	}
}

func (c *capturer) fillClosure(n *node, r ref) {
	f := c.closure(r)
	n.link = c.object(f.env)
	n.values = c.values.take(int(f.upvalues))
	for i := range f.upvalues {
		n.values[i] = c.object(*c.upvalue(r, i))
	}
	if f.entry == 0 {
		if _, ok := c.natives[f.code]; !ok {
			c.natives[f.code] = c.out.addString(c.from.natives[f.code].name)
		}
		n.text = c.natives[f.code]
		return
	}
	chunk, at := chunkAt(c.from.chunks, f.entry)
	n.file = c.file(chunk)
	n.function = uint32(sort.Search(len(chunk.Functions), func(i int) bool { return chunk.Functions[i].Start >= at }))
}

// file returns the index of a chunk's description.
func (c *capturer) file(chunk *compile.Chunk) uint32 {
	if _, ok := c.files[chunk]; !ok {
		described := describeFile(chunk)
		if !c.from.program.ran(chunk) {
			described.text = chunk.Text
		}
		c.files[chunk] = uint32(len(c.out.files))
		c.out.files = append(c.out.files, described)
	}
	return c.files[chunk]
}

func (c *capturer) fillThread(n *node, t *thread) {
	n.status = t.status
	if t.status == Dead {
		return // its frames are only for tracebacks
	}
	// Links lead outwards, so collect each frame's values and then turn them round.
	var parts [][]Value
	f := frame{t.stack + t.base, t.pc}
	top := t.stack + t.top
	for c.callee(f) != 0 {
		slot, from := c.origin(f.base)
		tails, first := c.tails(f.base)
		varargs := c.between(first+word, max(first+word, f.base-2*word))
		registers := c.between(f.base, top)
		parts = append(parts, registers, varargs, []Value{c.valueOf(c.callee(f))})
		n.calls = append(n.calls, call{
			at:        uint32((f.pc - c.closure(c.callee(f)).entry) / stride),
			varargs:   uint32(len(varargs)),
			registers: uint32(len(registers)),
			tails:     tails,
			negated:   from&linkNegated != 0,
		})
		top = slot
		from &^= linkFlags
		f = frame{slot - ref(c.topAt(from))*word, from}
	}
	parts = append(parts, c.between(f.base, top))
	slices.Reverse(parts)
	slices.Reverse(n.calls)
	n.values = c.list(slices.Concat(parts...)...)
}

// topAt returns the top of an instruction, which the machine may no longer have installed.
func (c *capturer) topAt(pc address) uint8 {
	if pc < firstCode {
		return ownCode()[pc/stride].top
	}
	chunk, at := chunkAt(c.from.chunks, pc)
	return chunk.Code[at].Top
}
