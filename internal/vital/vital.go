// Package vital tells package behavior who is dead. Health belongs to package gameplay,
// which is in the same layer, and which a game may leave out.
package vital

import "github.com/shoal/shoal/ecs"

// Test reports whether an entity is dead, though still in the world.
type Test func(ecs.Entity) bool

// source is the resource through which a system gets its test.
type source struct{ testOf func(ecs.Scope) Test }

// Provide says how to make a test for a scope. Only the first call counts.
func Provide(w *ecs.World, testOf func(ecs.Scope) Test) {
	if !ecs.HasResource[source](w) {
		ecs.Provide(w, &source{testOf})
	}
}

// DeathTestOf returns the test, and declares what it reads. If none was provided,
// nothing is dead.
func DeathTestOf(s ecs.Scope) Test {
	if !ecs.HasResource[source](s) {
		return func(ecs.Entity) bool { return false }
	}
	return ecs.ReadResource[source](s).testOf(s)
}
