// Package behavior lets entities decide, look and walk.
//
// Its three plugins work alone or together; [Plugin] uses them all.
//
//   - Decide: [Define] a behaviour tree from [Sequence], [Selector], [Parallel] and
//     their kin, add leaves with [Action] and [Condition], and give an entity an
//     [Agent]. A tree is shared, and each agent keeps its own place in it.
//   - Look: a [Sight] finds the nearest [Findable] of a kind.
//   - Walk: a [Walker] heads for a point, round the walls of a [Navigable] map.
//     Those with one goal share a flow field, and the work of a tick is bounded.
//
// All that an entity remembers is in the world, so it is saved and rewound.
// Times are seconds.
package behavior
