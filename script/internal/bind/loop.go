package bind

import (
	"encoding/binary"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// A loop over entities is all in the heap, so that a coroutine can be saved in the middle of
// one. Its function has two upvalues. The first is a userdata of 64-bit words: where the next
// entity is, and then the entities. The second is a list of blank views, one for each component.
const (
	rowsClass = 1
	wordSize  = 8
)

// loop is the loop that ran last, taken apart.
type loop struct {
	self       vm.Value
	generation uint64
	rows       vm.Value
	components []*Component
	accesses   []vm.Access // the same, for the machine
	row        []vm.Value  // its results
}

// NewLoop returns a function that gives each of some entities in turn, with views of some
// components. It passes over those that have lost one by then.
func (c *Codec) NewLoop(components []*Component, entities []ecs.Entity) vm.Value {
	l := c.VM
	blanks := l.NewTable(len(components))
	for _, component := range components {
		l.Append(blanks, c.blank(component))
	}
	rows := l.NewUserdata(rowsClass, (1+len(entities))*wordSize, vm.Nil)
	words := l.EditUserdata(rows)
	binary.LittleEndian.PutUint64(words, wordSize)
	// An entity is one word, and every machine that Shoal runs on is little-endian.
	copy(words[wordSize:], unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entities))), len(entities)*wordSize))
	return l.NewFunction(c.loopNative, rows, blanks)
}

func (c *Codec) nextRow(self vm.Value) []vm.Value {
	s := &c.loop
	if s.self != self || s.generation != c.VM.Generation() {
		c.enterLoop(self)
	}
	words := c.VM.EditUserdata(s.rows)
	for at := binary.LittleEndian.Uint64(words); at <= uint64(len(words)-wordSize); at += wordSize {
		if c.fillRow(ecs.EntityFromBits(binary.LittleEndian.Uint64(words[at:]))) {
			binary.LittleEndian.PutUint64(words, at+wordSize)
			return s.row
		}
	}
	binary.LittleEndian.PutUint64(words, uint64(len(words)))
	s.row[0] = vm.Nil
	return s.row[:1]
}

// enterLoop checks a loop's upvalues, which may have come from a file.
func (c *Codec) enterLoop(self vm.Value) {
	l := c.VM
	s := &c.loop
	*s = loop{rows: l.Upvalue(self, 0), components: s.components[:0], accesses: s.accesses[:0], row: append(s.row[:0], vm.Nil)}
	if len(l.EditUserdata(s.rows)) < wordSize {
		l.Raise("this loop is from a damaged save")
	}
	blanks := l.Upvalue(self, 1)
	for i := range l.Len(blanks) {
		blank := l.Get(blanks, vm.Int(i+1))
		kind, _ := blank.View()
		if blank.Type() != vm.TypeView || kind >= len(c.kinds) || c.kinds[kind].component == nil || c.kinds[kind].component.kind != c.kinds[kind] {
			l.Raise("this loop is over a component that the game no longer has")
		}
		s.components = append(s.components, c.kinds[kind].component)
		s.accesses = append(s.accesses, vm.Access{To: c.kinds[kind].storage, Type: vm.Struct})
		s.row = append(s.row, vm.Nil)
	}
	s.self = self
	s.generation = l.Generation()
}

// fillRow reports whether an entity is alive and has all the components.
func (c *Codec) fillRow(e ecs.Entity) bool {
	s := &c.loop
	s.row[0] = vm.Entity(pack(e))
	for i, component := range s.components {
		view := c.boundView(e, component)
		if view == vm.Nil {
			return false
		}
		s.row[1+i] = view
	}
	return len(s.components) > 0 || c.World.Alive(e)
}
