// Package physics is rigid bodies: things that have mass, turn, stack, topple and hang from
// joints. For characters, crowds and bullets use package collision. The two share colliders,
// layers, terrain, contact events and queries.
//
// Use [Plugin], and give an entity a [motion.Position], a [collision.Collider] and a
// [RigidBody]. A collider without one is the ground. Then:
//
//   - Set gravity and the scale: [With], and in play, [SettingsOf].
//   - Build capsules, concave outlines and compounds: [Shape].
//   - Make ice, trampolines and conveyors: [Surface].
//   - Push, kick and blow up: [BodiesOf].
//   - Join bodies: [Hinge], [Slider], [Distance], [Weld], [Wheel], [Drag] and [Broke].
//   - Let walkers and bullets shove harder: [Pusher].
//
// # Finding your way in the source
//
//	plugin.go          the system Step; subsystem.go has the solver saved
//	mirror.go          from components to the solver, and back
//	parts.go           from components to convex parts and a mass
//	jointsync.go       the same for joints; jointparts.go makes each of pins and axes
//	link.go            what is shared with package collision; proxies.go has its Solids and Bodies
//	internal/solver    the broad phase, contacts, islands and continuous collision
//	internal/kernel    the arithmetic, eight lanes at a time
//	internal/convex    polygons
package physics
