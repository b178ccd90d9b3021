package ecs

import "reflect"

// Filter narrows a query. It is an option of [QueryOf] and [NodesOf].
type Filter struct {
	kind filterKind
	typ  reflect.Type
}

type filterKind uint8

const (
	with filterKind = iota
	without
	changed
)

// With keeps the entities that have a T. It declares no access to it.
func With[T any]() Filter { return Filter{with, reflect.TypeFor[T]()} }

// Without keeps the entities that have no T.
func Without[T any]() Filter { return Filter{without, reflect.TypeFor[T]()} }

// Changed keeps the entities that have a T, in chunks that may have changed since
// this query last visited them: someone else was handed their T for writing, or
// rows came, went or moved. A pool counts as one chunk. With several such filters,
// any one is enough. It declares a read of T. Each [Sparse] component that the query
// needs or excludes is watched and declared in the same way.
//
// It errs towards yes, and after [World.Restore] everything has changed. So use
// it to skip work that would give the same result, not to decide what happens.
func Changed[T any]() Filter { return Filter{changed, reflect.TypeFor[T]()} }

// Frozen is a component that hides its entity from the queries of the simulation's
// systems, as a pause menu needs. A query that names Frozen, in a field or a filter,
// decides for itself. Per-frame systems, the world's own handles and stores are not
// affected.
type Frozen struct{}

// StableName keeps the name clear of a game's own.
func (Frozen) StableName() string { return "ecs.Frozen" }
