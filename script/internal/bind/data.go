package bind

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
)

// Data is a copy of a Lua table outside the heap, for commands, the network and stored tables.
// Tables nest as a tree: none is in two places.
//
// List has the keys from 1 up, and does not end in a nil. Fields has the rest, in
// the order of compareKeys, and never the key that would extend List.
type Data struct {
	List   []Value `json:",omitempty"`
	Fields []Entry `json:",omitempty"`
}

// Entry is a key and its value.
type Entry struct{ Key, Value Value }

// Value is one value of a [Data]. Its zero value is nil.
type Value struct {
	Kind   Kind       `json:",omitzero"`
	Number float64    `json:",omitzero"` // 1 or 0 for a boolean
	Text   string     `json:",omitzero"`
	Entity ecs.Entity `json:",omitzero"`
	Table  *Data      `json:",omitzero"`
}

// Kind is the type of a [Value].
type Kind uint8

// The kinds. Their numbers are in saves.
const (
	Nil Kind = iota
	Number
	Text
	Boolean
	EntityRef
	Nested
)

// place returns the index in a list that a key stands for, or -1.
func (v Value) place() int {
	if v.Kind == Number && v.Number >= 1 && v.Number <= math.MaxInt32 && v.Number == math.Floor(v.Number) {
		return int(v.Number) - 1
	}
	return -1
}

// compareKeys puts the keys that a list could have first, so that a traversal goes
// on rightly from a key that has just left the list.
func compareKeys(a, b Value) int {
	if i, j := a.place(), b.place(); i >= 0 || j >= 0 {
		return cmp.Compare(uint(i), uint(j))
	}
	if a.Kind != b.Kind {
		return cmp.Compare(a.Kind, b.Kind)
	}
	return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Number, b.Number), cmp.Compare(a.Entity.Bits(), b.Entity.Bits()))
}

func (t *Data) search(key Value) (int, bool) {
	return slices.BinarySearchFunc(t.Fields, key, func(e Entry, key Value) int { return compareKeys(e.Key, key) })
}

// Get returns the value of a key.
func (t *Data) Get(key Value) Value {
	if i := key.place(); i >= 0 && i < len(t.List) {
		return t.List[i]
	}
	if i, ok := t.search(key); ok {
		return t.Fields[i].Value
	}
	return Value{}
}

// Set gives a key a value, or with nil removes it.
func (t *Data) Set(key, value Value) {
	if i := key.place(); i >= 0 && i <= len(t.List) {
		t.setItem(i, value)
		return
	}
	switch i, found := t.search(key); {
	case found && value.Kind == Nil:
		t.Fields = slices.Delete(t.Fields, i, i+1)
	case found:
		t.Fields[i].Value = value
	case value.Kind != Nil:
		t.Fields = slices.Insert(t.Fields, i, Entry{key, value})
	}
}

func (t *Data) setItem(i int, value Value) {
	if i < len(t.List) {
		t.List[i] = value
	} else if value.Kind != Nil {
		t.List = append(t.List, value)
		moved := 0
		for ; moved < len(t.Fields) && t.Fields[moved].Key.place() == len(t.List); moved++ {
			t.List = append(t.List, t.Fields[moved].Value)
		}
		t.Fields = slices.Delete(t.Fields, 0, moved)
	}
	for n := len(t.List); n > 0 && t.List[n-1].Kind == Nil; n-- {
		t.List = t.List[:n-1]
	}
}

// Next returns the entry after a key, or the first after nil, or two nils.
func (t *Data) Next(key Value) (Value, Value) {
	if i := key.place(); i >= 0 || key.Kind == Nil {
		for i++; i < len(t.List); i++ {
			if t.List[i].Kind != Nil {
				return Value{Kind: Number, Number: float64(i + 1)}, t.List[i]
			}
		}
	}
	i, found := t.search(key)
	if key.Kind == Nil {
		i = 0
	} else if found {
		i++
	}
	if i < len(t.Fields) {
		return t.Fields[i].Key, t.Fields[i].Value
	}
	return Value{}, Value{}
}
