package ecs

import (
	"iter"
	"reflect"

	"github.com/shoal/shoal/internal/schema"
)

// Contents is all that [World.Hash] covers, in a form for files: everything goes by its
// stable name, and nothing says where it lies. See [World.Export] and [World.Import].
// Package save writes and reads it.
type Contents struct {
	Seed     uint64
	Issued   uint64            // how many entity indexes have ever been used
	Entities []Entity          // the living, in the order of iteration
	Free     []Entity          // those to come, the next one last
	Lists    [ListKinds][]List // by their ListKind
	Streams  []RandState       // those that have been drawn from

	// Untouched names the resources that Import leaves as they are.
	Untouched []string
	// Convert returns a deep copy of a slice of stand-ins, as a slice of the type that they
	// stood in for. Import needs it if any list has [List.StandIn] set.
	Convert func(values reflect.Value, to reflect.Type) (reflect.Value, error)
}

// Owners yields the index of each value in a component's list, and the entity that has it.
func (p *Contents) Owners(list List) iter.Seq2[int, Entity] {
	return func(yield func(int, Entity) bool) {
		i := 0
		for _, run := range list.Runs {
			for _, e := range p.Entities[run.First:][:run.Len] {
				if !yield(i, e) {
					return
				}
				i++
			}
		}
	}
}

// Detach replaces all that the values lead to with copies, so that another goroutine may
// read them while the world plays on.
func (p *Contents) Detach() {
	var cloner schema.Cloner
	for kind, lists := range p.Lists {
		for _, list := range lists {
			// Prefabs, and stand-ins that no entity has, never change. A subsystem's bytes are new.
			constant := ListKind(kind) == PrefabList || list.StandIn && ListKind(kind) != ComponentList
			if list.Sum == 0 && !constant {
				cloner.Detach(list.schema(), list.Values.UnsafePointer(), list.Values.Len())
			}
		}
	}
}

// ListKind says what the values of a [List] are.
type ListKind int

// The kinds of list, and their number.
const (
	ComponentList ListKind = iota
	ResourceList
	EventList
	PrefabList // components of the prefabs that ticks have defined

	ListKinds = iota
)

// String returns what the values are, such as "component".
func (k ListKind) String() string {
	return [...]string{"component", "resource", "event", "prefab's component"}[k]
}

// List is the values of one type.
type List struct {
	ListHeader
	// Values is a slice. A resource has one value, which for a [Subsystem] is its
	// encoding, a []byte.
	Values reflect.Value
	// StandIn says that the game has not used the type yet, and that Values has a type of
	// the same shape in its place. The world keeps such values as state, and converts them
	// when the game first uses a type of that name.
	StandIn bool
}

func (l List) key() string { return l.Name }

func (l List) schema() *schema.Type { return schema.Of(l.Values.Type().Elem()) }

// ListHeader says where the values of a list belong.
type ListHeader struct {
	Name    string
	Runs    []Run          // of a component: whose the values are, in order
	Storage Storage        // of a component
	Sum     uint64         // of a subsystem: its hash
	Fresh   bool           // of a resource: it is as it started, so it has no part in the hash
	Batch   int            // of events: how many were sent since the last trim
	Unread  []UnreadEvents // of events
}

// Run is a range of [Contents.Entities], or in a [PrefabList] of the prefabs' members.
type Run struct{ First, Len int }

// UnreadEvents is how many of the latest events a system has yet to read.
type UnreadEvents struct {
	System string
	Count  int
}

// RandState is the state of a system's random numbers.
type RandState struct {
	System string
	State  uint64
}
