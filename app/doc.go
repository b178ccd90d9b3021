// Package app runs systems over an [ecs.World]: in a declared order, in parallel
// where they share nothing, on a fixed tick.
//
// Make an [App] with [New], add systems with [App.Add] or plugins with [App.Use],
// and drive it: [App.Frame] from a window, [App.Step] from a test.
//
// A [System] is a set-up function. It asks for its queries, stores, resources and
// events, and returns the function to run. What it asked for is its access: two
// systems run side by side only if neither writes what the other uses. So every
// run has the result of running them one by one, in the order that [After] and
// [Before] declare, and otherwise in the order that they were added.
//
// # Sync points
//
// The structural changes of systems are applied, in the order of the systems, at
// the end of each [Phase], and before and after a system that asked for the whole
// world with [Setup.World]. Those of a set-up are applied as it ends.
//
// # Running ticks again
//
// [App.Resimulate] repeats ticks, for rollback, prediction and the [Verifier], and
// [App.Restore] loads or rewinds. Effects leave through the [Outlet], once each.
package app
