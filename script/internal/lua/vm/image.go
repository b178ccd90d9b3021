package vm

import (
	"iter"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// image is a heap with no addresses, garbage, shapes or instructions: the form in which one
// is saved, merged with another, and moved between machines.
//
// Its Values hold an index in strings or nodes where the arena's hold a ref. Code is named,
// so an image means nothing until it is linked (link.go).
type image struct {
	serial, weakDue, gone uint32
	roots                 [imageRoots]Value
	nodes                 []node
	strings               []string
	files                 []*file
	// views has the name of each kind of view that occurs, by kind.
	views map[int]string
	// forks has the three objects of each [fork] in turn. No save has any.
	forks []Value
}

// An image's roots are the metatable of each type, and then these.
const (
	rootGlobals = int(types) + iota
	rootRegistry
	rootMain
	imageRoots
)

// node is an object of an image.
type node struct {
	kind   kind
	status Status // of a thread
	shared bool   // a table's shape was, so it is likely to be again
	// restarted says that a lost thread has given way to one that the new top level made.
	restarted bool
	serial    uint32
	// size is the capacity of a table's list, or the class of a userdata.
	size uint32
	// file and function give a closure's code, unless it is a native.
	file, function uint32
	// link is a metatable, a closure's environment, or Nil.
	link Value
	// text is the name of a native, the bytes of a userdata, or Nil.
	text Value
	// values are a table's list, a closure's cells, what a cell or a userdata holds, or a
	// thread's stack: what is below its calls, and then for each its function, its varargs
	// and its registers.
	values []Value
	fields []field
	calls  []call // outermost first
	// lost names what could not come back, if this stands for it.
	lost string
}

// field is a key of a table's shape, and its slot.
type field struct{ key, value Value }

// call is a frame of a suspended thread.
type call struct {
	// at counts instructions from the start of the function or, for a native, of all code.
	at                 uint32
	varargs, registers uint32
	negated            bool
	tails              uint64
}

func (c call) size() int { return 1 + int(c.varargs) + int(c.registers) }

func (n *node) isScript() bool { return n.kind == kindClosure && n.text == Nil }

// bottom returns how many of a thread's values are below its calls.
func (n *node) bottom() int {
	count := len(n.values)
	for _, c := range n.calls {
		count -= c.size()
	}
	return count
}

// frames yields each call of a thread with its values.
func (n *node) frames() iter.Seq2[call, []Value] {
	return func(yield func(call, []Value) bool) {
		rest := n.values[n.bottom():]
		for _, c := range n.calls {
			if !yield(c, rest[:c.size()]) {
				return
			}
			rest = rest[c.size():]
		}
	}
}

// rewrite passes each value of a node through a function.
func (n *node) rewrite(change func(Value) Value) {
	n.link = change(n.link)
	n.text = change(n.text)
	for i, v := range n.values {
		n.values[i] = change(v)
	}
	for i, f := range n.fields {
		n.fields[i] = field{change(f.key), change(f.value)}
	}
}

// rewriteRoots passes each value that is in no node through a function.
func (m *image) rewriteRoots(change func(Value) Value) {
	for i, v := range m.roots {
		m.roots[i] = change(v)
	}
	for i, v := range m.forks {
		m.forks[i] = change(v)
	}
}

// rewrite passes each value of an image through a function.
func (m *image) rewrite(change func(Value) Value) {
	m.rewriteRoots(change)
	for i := range m.nodes {
		m.nodes[i].rewrite(change)
	}
}

func (m *image) node(v Value) *node { return &m.nodes[v.ref()] }

// tag returns the tag of the values that refer to an object of this kind.
func (k kind) tag() Value { return tagString + Value(k-kindString) }

// add appends a node, which may move the others.
func (m *image) add(n node) Value {
	m.nodes = append(m.nodes, n)
	return tagged(n.kind.tag(), ref(len(m.nodes)-1))
}

func (m *image) addString(s string) Value {
	m.strings = append(m.strings, s)
	return tagged(tagString, ref(len(m.strings)-1))
}

// prune drops the nodes that cannot be reached.
func (m *image) prune() {
	index := make([]ref, len(m.nodes))    // in kept, plus one
	kept := make([]node, 0, len(m.nodes)) // it must not move
	keep := func(v Value) Value {
		if !v.isObject() {
			return v
		}
		if index[v.ref()] == 0 {
			kept = append(kept, *m.node(v))
			index[v.ref()] = ref(len(kept))
		}
		return tagged(v>>48, index[v.ref()]-1)
	}
	m.rewriteRoots(keep)
	for i := 0; i < len(kept); i++ {
		kept[i].rewrite(keep)
	}
	m.nodes = kept
}

// file names the functions of a chunk.
type file struct {
	name string
	// text is the string that a tick compiled, which nothing else could supply again.
	text      string
	functions []signature
	// digest covers the name and the functions.
	digest uint64
	// chunk is the code, if it is at hand.
	chunk *compile.Chunk
}

// signature is what is known of a function without its code.
type signature struct {
	name     string
	hash     uint64
	upvalues []variable
}

// variable is the name of an upvalue. It is outermost if the file's top level declares it.
type variable struct {
	name      string
	outermost bool
}

func describeFile(chunk *compile.Chunk) *file {
	list := make([]signature, len(chunk.Functions))
	// Each function comes after those inside it, so go backwards.
	for i := len(list) - 1; i >= 0; i-- {
		f := chunk.Functions[i]
		list[i].name = f.Name
		list[i].hash = f.Hash
		for _, in := range chunk.Code[f.Start:f.End] {
			if in.Op != compile.Closure {
				continue
			}
			for _, up := range chunk.Functions[in.J].Upvalues {
				outermost := i == len(list)-1 || !up.InRegister && list[i].upvalues[up.Index].outermost
				list[in.J].upvalues = append(list[in.J].upvalues, variable{up.Name, outermost})
			}
		}
	}
	f := &file{name: chunk.File, functions: list, chunk: chunk}
	f.seal()
	return f
}

func (f *file) seal() {
	f.digest = xxh3.HashString(f.name)
	for _, s := range f.functions {
		f.digest = mix(mix(f.digest, xxh3.HashString(s.name)), s.hash)
	}
}

// stem returns a function's name without the numbers that tell it from its namesakes.
func (s signature) stem() string {
	parts := strings.Split(s.name, "/")
	for i, part := range parts {
		parts[i], _, _ = strings.Cut(part, "#")
	}
	return strings.Join(parts, "/")
}

// title names a function in a message.
func (f *file) title(function uint32) string {
	if name := f.functions[function].name; name != "" {
		return name + " in " + f.name
	}
	return "the top level of " + f.name
}
