// Package backstage is what package ecs shows to the rest of the engine, and not
// to games: how to schedule systems over a world, and how to take one apart.
//
// Every world provides a [World] as a resource. Nothing outside this module can
// name the type, so nothing there can ask for it.
package backstage

// World is the engine's handle on a world.
type World struct {
	Stage
}

// Stage runs systems. A scheduler seals each [Access] after its set-up, runs systems
// that do not conflict inside Guard, and then calls Sync on each in a fixed order.
type Stage interface {
	// NewAccess returns the scope for a system of the simulation. The name must not
	// be empty, and is the key of its random numbers and of its places in queues.
	NewAccess(name string) Access
	// NewObserver is NewAccess for a system outside the simulation, such as one that
	// draws. Its random numbers and unread events are not hashed or restored.
	NewObserver(name string) Access
	// Guard calls run, which may run systems side by side. Meanwhile nothing moves,
	// and the world's own handles panic if asked to iterate, send or change its
	// structure, since no system has declared them.
	Guard(run func())
	// Mute says whether to drop every event that is sent. It is for running systems a
	// second time, when their sounds and effects have already happened.
	Mute(on bool)
}

// Access is the record of what one system asked for. It is also that system's ecs.Scope.
type Access interface {
	// Seal ends the set-up. Making a handle afterwards panics.
	Seal()
	// Conflicts reports whether one of the two writes something that the other uses.
	Conflicts(Access) bool
	// Uses returns the sorted names of what the system only reads, and what it writes.
	Uses() (reads, writes []string)
	// WritesState returns the name of a component or a resource of the simulation that
	// the system writes, if there is one. Spawning counts; sending events does not.
	WritesState() (name string, ok bool)
	// Pending reports whether the system has structural changes that wait for Sync.
	Pending() bool
	// Sync applies them, in the order that they were made. It panics inside a query
	// or a Guard.
	Sync()
	// SkipEvents marks all that waits for the system's receivers as read.
	SkipEvents()
	// Close releases the events that wait for the system, which must not run again.
	Close()
}
