package online

import (
	"reflect"

	"github.com/shoal/shoal/ecs"
)

// Control is the part that this machine has in one component of one entity.
type Control uint8

const (
	// Decided means that the rules for it run here: always, but on a client.
	Decided Control = iota
	// Foreseen means that it is the server's, on an avatar that this client predicts.
	Foreseen
	// Shown means that it is the server's, and is only to be looked at.
	Shown
)

// Authority tells a system which holders of a component are this machine's to simulate.
// Its methods may be called from a parallel query.
type Authority struct {
	match     Match // nil for a game with no multiplayer plugin
	component reflect.Type
}

// AuthorityOf returns the authority over the component T.
func AuthorityOf[T any](s ecs.Scope) Authority {
	a := Authority{component: reflect.TypeFor[T]()}
	if ecs.HasResource[provided](s) {
		a.match = ecs.ReadResource[provided](s).match
		ecs.ReaderOf[Private](s) // the match reads it on the system's behalf
	}
	return a
}

// Decides reports whether the rules for an entity's component run on this machine.
func (a Authority) Decides(e ecs.Entity) bool {
	return a.match == nil || a.match.Control(e, a.component) == Decided
}

// Steers is Decides for a system in the set [Predicted]: it is also true of a client's
// own avatars.
func (a Authority) Steers(e ecs.Entity) bool {
	return a.match == nil || a.match.Control(e, a.component) != Shown
}
