// Package parts is a world taken apart: what package ecs and the save format hand
// each other. Everything goes by its stable name, and nothing says how it is stored.
package parts

import "reflect"

// World is all that a world's hash covers. Entities are given by their bits.
type World struct {
	Seed     uint64
	Issued   uint64   // how many indexes have ever been used
	Entities []uint64 // the living, in the order of iteration
	Free     []uint64 // those to come, the next one last
	Lists    [Kinds][]List
	Streams  []Stream
}

// Kind says what the values of a [List] are.
type Kind int

// The kinds of list.
const (
	Component Kind = iota
	Resource
	Events

	Kinds = iota
)

func (k Kind) String() string { return [...]string{"component", "resource", "event"}[k] }

// List is the values of one type.
type List struct {
	Place
	Values reflect.Value // a slice; of one value for a resource
}

// Place says where the values of a list belong.
type Place struct {
	Name   string
	Rows   []uint32 // of a component: for each value, an index into World.Entities
	Batch  int      // of events: how many were sent since the last trim
	Unread []Unread // of events
}

// Unread is how many of the latest events a system has yet to read.
type Unread struct {
	System string
	Count  int
}

// Stream is the state of a system's random numbers.
type Stream struct {
	System string
	State  uint64
}
