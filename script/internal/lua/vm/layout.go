package vm

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/jit"
)

// This file lays objects over the arena. It is safe because refs come only from alloc and
// stay within the arena, and because the arena holds no Go pointers.
//
// An allocation may move the arena. So no pointer or slice from this file may be written
// through after a call that allocates: keep the ref, and look again.

// ref is an offset in the arena. Zero refers to nothing.
type ref uint32

// word is the size of a Value.
const word = 8

type kind uint8

const (
	kindString kind = iota + 1
	kindCell
	kindUserdata
	kindThread
	kindClosure
	kindTable
	kindShape
	kindChunk
)

// object is how whatever has an identity begins.
type object struct {
	kind   kind
	_      [3]uint8
	serial uint32
}

// str is an interned string. Its bytes follow it.
type str struct {
	kind   kind
	hash   uint32
	length uint32
	next   ref // in its bucket
}

// cell is a variable that closures share.
type cell struct {
	kind   kind
	serial uint32
	value  Value
}

// table has a list, and a slot for each key of its shape.
//
// The last item of the list is never nil. The shape has no key from 1 to length, and key
// length+1 has no value there.
type table struct {
	kind      kind
	flags     uint8
	slotClass uint8 // there is room for 1<<slotClass slots, or none if this is 0
	serial    uint32
	shape     ref
	meta      ref
	slots     ref
	items     ref
	length    uint32
	capacity  uint32 // of items
}

const (
	// watched says that an inline cache relies on which keys the table has.
	watched = 1 << iota
	// numbered says that its shape may have keys that are numbers.
	numbered
)

// guard is the shape and the metatable as one word, for inline caches.
func (t *table) guard() uint64 { return *(*uint64)(unsafe.Pointer(&t.shape)) }

func (t *table) slotRoom() uint32 { return 1 << (t.slotClass & 31) &^ 1 }

// shape is a list of keys in the order that they were first set. After it come room keys,
// and then an open-addressed index of 2*room entries, each a slot's number plus one.
type shape struct {
	kind   kind
	shared bool // immutable and immortal; else it belongs to one table
	count  uint32
	room   uint32 // a power of two
	parent ref    // of a shared shape: the one without its last key
	next   ref    // in its bucket of transitions
	index  uint32 // its offset in the shape
	mask   uint32 // its size, less one
	// keysHash spares Hash the keys of a shared shape.
	keysHash uint32
}

// closure is a function. The refs of its upvalues' cells follow it.
type closure struct {
	kind      kind
	upvalues  uint8
	intrinsic jit.Intrinsic
	serial    uint32
	entry     address // of its Enter, or 0 for a native
	code      uint32  // the ref of its chunk, or the number of its native
	env       ref
}

// thread is a coroutine. While it runs, the VM has its base, top and pc.
type thread struct {
	kind      kind
	status    Status
	wrapped   bool // its errors go on in its resumer
	serial    uint32
	stack     ref
	size      uint32 // of the stack, in bytes
	base, top ref    // from the start of the stack
	pc        address
	resumer   ref
	depth     uint32 // how many calls from Go were under way when it was resumed
	nesting   uint32 // how many resumers it has
}

// userdata is the host's plain data. Its bytes follow it.
type userdata struct {
	kind   kind
	serial uint32
	meta   ref
	size   uint32
	class  uint32
	_      uint32
	value  Value
}

// chunk keeps a file's code loaded. Its constants follow it.
type chunk struct {
	kind  kind
	count uint32
}

const (
	sizeofString   = ref(unsafe.Sizeof(str{}))
	sizeofCell     = ref(unsafe.Sizeof(cell{}))
	sizeofTable    = ref(unsafe.Sizeof(table{}))
	sizeofShape    = ref(unsafe.Sizeof(shape{}))
	sizeofClosure  = ref(unsafe.Sizeof(closure{}))
	sizeofThread   = ref(unsafe.Sizeof(thread{}))
	sizeofUserdata = ref(unsafe.Sizeof(userdata{}))
	sizeofChunk    = ref(unsafe.Sizeof(chunk{}))
)

// memory is the start of the arena. Its first word is its size.
type memory struct{ start unsafe.Pointer }

func memoryOf(arena []Value) memory { return memory{unsafe.Pointer(&arena[0])} }

func (m memory) at(r ref) unsafe.Pointer {
	if checked && (r == 0 || r >= *(*ref)(m.start)) {
		panic(fmt.Sprintf("vm: offset %#x is outside the arena", r))
	}
	return unsafe.Add(m.start, r)
}

func (m memory) as(k kind, r ref) unsafe.Pointer {
	if checked && *(*kind)(m.at(r)) != k {
		panic(fmt.Sprintf("vm: the object at %#x is of kind %d, not %d", r, *(*kind)(m.at(r)), k))
	}
	return m.at(r)
}

func (m memory) offset(p unsafe.Pointer) ref { return ref(uintptr(p) - uintptr(m.start)) }

func (m memory) object(r ref) *object     { return (*object)(m.at(r)) }
func (m memory) str(r ref) *str           { return (*str)(m.as(kindString, r)) }
func (m memory) cell(r ref) *cell         { return (*cell)(m.as(kindCell, r)) }
func (m memory) table(r ref) *table       { return (*table)(m.as(kindTable, r)) }
func (m memory) shape(r ref) *shape       { return (*shape)(m.as(kindShape, r)) }
func (m memory) closure(r ref) *closure   { return (*closure)(m.as(kindClosure, r)) }
func (m memory) thread(r ref) *thread     { return (*thread)(m.as(kindThread, r)) }
func (m memory) userdata(r ref) *userdata { return (*userdata)(m.as(kindUserdata, r)) }
func (m memory) value(r ref) *Value       { return (*Value)(m.at(r)) }
func (m memory) link(r ref) *ref          { return (*ref)(m.at(r)) }

// valueOf returns the value that refers to an object.
func (m memory) valueOf(r ref) Value { return tagged(m.object(r).kind.tag(), r) }

// nth returns an element of a block of values.
func (m memory) nth(block ref, i uint32) *Value { return m.value(block + ref(i)*word) }

func (m memory) upvalue(f ref, i uint8) *ref { return m.link(f + sizeofClosure + ref(i)*4) }

func span[T any](m memory, r ref, n uint32) []T {
	if checked && n > 0 {
		m.at(r + ref(n)*ref(unsafe.Sizeof(*new(T))) - 1)
	}
	return unsafe.Slice((*T)(unsafe.Add(m.start, r)), n)
}

func (m memory) values(r ref, n uint32) []Value { return span[Value](m, r, n) }
func (m memory) refs(r ref, n uint32) []ref     { return span[ref](m, r, n) }
func (m memory) bytes(r ref, n uint32) []byte   { return span[byte](m, r, n) }
func (m memory) between(from, to ref) []Value   { return m.values(from, uint32(to-from)/word) }
func (m memory) keys(s ref) []Value             { return m.values(s+sizeofShape, m.shape(s).count) }

func (m memory) constants(c ref) []Value {
	return m.values(c+sizeofChunk, (*chunk)(m.as(kindChunk, c)).count)
}

func (m memory) text(r ref) string { return view(m.bytes(r+sizeofString, m.str(r).length)) }

// view returns bytes as a string, which lasts while they are unchanged.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
