// Package collision finds what touches what, and moves things without letting them
// pass through walls. It is arcade physics: nothing rotates, and there are no joints.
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
//
// # Still and moving
//
// A collider moves if its entity has a [motion.Velocity] or a [motion.Local].
// Any other is still: it is baked into a tree, costs nothing until it changes, and
// makes no contact with other still ones. So give a Velocity, even of zero, to
// whatever you move by hand.
package collision
