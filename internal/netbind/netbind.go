// Package netbind is what package script needs of package netplay, and a game in Go
// does not: components that are defined at run time, and tables of any shape.
package netbind

import "github.com/shoal/shoal/ecs"

// Hooks is the resource, outside the simulation, that netplay.Plugin provides.
type Hooks struct {
	// Component is netplay.Component for a store.
	Component func(*ecs.Dynamic, Encoding) error
	// OnChange is netplay.OnChange for a store.
	OnChange func(*ecs.Dynamic, func(ecs.Entity)) error
}

// Encoding is how a component or a resource is replicated.
type Encoding struct {
	OwnerOnly, Interpolated bool
	Step                    float64
}

// Tree is a value with no fixed layout, which travels as a list of parts.
type Tree interface {
	AppendParts(dst []Part) []Part
	// SetParts replaces the value. It leaves a sound one whatever the parts are.
	SetParts(parts []Part)
}

// Part is one piece of a [Tree], laid flat so that its entities can be mapped. What
// the kinds mean is the tree's own business.
type Part struct {
	Kind   uint8      `json:"k,omitzero"`
	Number float64    `json:"n,omitzero"`
	Text   string     `json:"t,omitzero"`
	Entity ecs.Entity `json:"e,omitzero"`
}
