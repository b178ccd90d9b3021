package ecs

import "reflect"

// Contents is all that [World.Hash] covers, in a form for files: everything goes by its
// stable name, and nothing says how it is stored. See [World.Export] and [World.Import].
// Package save writes and reads it.
type Contents struct {
	Seed     uint64
	Issued   uint64            // how many entity indexes have ever been used
	Entities []Entity          // the living, in the order of iteration
	Free     []Entity          // those to come, the next one last
	Lists    [ListKinds][]List // by their ListKind
	Streams  []RandState       // those that have been drawn from
}

// ListKind says what the values of a [List] are.
type ListKind int

// The kinds of list, and their number.
const (
	ComponentList ListKind = iota
	ResourceList
	EventList

	ListKinds = iota
)

// String returns "component", "resource" or "event".
func (k ListKind) String() string { return [...]string{"component", "resource", "event"}[k] }

// List is the values of one type.
type List struct {
	ListHeader
	// Values is a slice. A resource has one value, which for a [Subsystem] is its
	// encoding, a []byte.
	Values reflect.Value
}

// ListHeader says where the values of a list belong.
type ListHeader struct {
	Name   string
	Rows   []uint32       // of a component: for each value, an index into Contents.Entities
	Batch  int            // of events: how many were sent since the last trim
	Unread []UnreadEvents // of events
}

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
