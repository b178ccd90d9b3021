// Package collision finds what touches what, and moves things without letting them
// pass through walls. It is arcade physics: nothing rotates, and there are no joints.
// Those are in package physics, whose bodies share its world.
//
// Use [Plugin], and give an entity a [motion.Position] and a [Collider]. Then:
//
//   - React to touches: the events [Began], [Stayed] and [Ended], and [Contacts].
//   - Walk, fall, slide and bounce: [Body].
//   - Build lifts, doors and crates: [Solid].
//   - Shoot: [Swept].
//   - Keep a horde apart: [Crowd].
//   - Build slopes and levels: [Polygon], [Terrain].
//   - Ask what is where: [SpaceOf].
//   - Judge by what a remote player saw: [Viewer].
//   - Predict a move: [Space.Advance], [MoveOnly].
//
// To change how a body slides, start at moveAndSlide in slide.go; the last section
// lists the other files.
//
// # Static and moving
//
// A collider moves if its entity has a [motion.Velocity] or a [motion.Local].
// Any other is static: it is baked into a tree, costs nothing until it changes, and
// makes no contact with other static ones. So give a Velocity, even of zero, to
// whatever you move by hand.
//
// # Finding your way in the source
//
//	move.go          the system Move: what moves when
//	slide.go         move-and-slide: the stages of a Body's move, and the rule of sliding
//	walk.go          a Body with gravity: slopes, steps, jumps and landings
//	freemotion.go    the fast path for a Body that meets nothing
//	solid.go         lifts and crates, and how they carry and push
//	swept.go         bullets
//	crossing.go      what a fast collider passes through within a tick
//	rigid.go         the link to package physics; rigiddetect.go has its contacts
//	crowd.go         a crowd's neighbours; the pushes are in crowdforce.go
//	detect.go        the system Detect: broad phase, narrow phase and events
//	static.go        the index of what stays put; dynamic.go has that of what moves
//	history.go       where colliders were, for lag compensation; past.go searches that
//	queryshape.go    overlap of two shapes; impact.go has their time of impact
package collision
