// Package behavior lets entities decide, look and walk.
//
// Its three plugins work alone or together; [Plugin] uses them all.
//
//   - Decide: [Define] a behaviour tree from [Sequence], [Selector], [Parallel] and
//     their kin, add leaves with [Action] and [Condition], and give an entity an
//     [Agent]. A tree is shared, and each agent keeps its own place in it.
//   - Look: a [Sight] finds the nearest [Findable] of a kind.
//   - Walk: a [Walker] heads for a point, round the walls of a [Navigable] map.
//
// All that an entity remembers is in its components, so it is saved and rewound.
// Times are seconds.
package behavior

import "github.com/shoal/shoal/app"

// The names of the plugins' systems, to order others against. They run in phase
// [app.Tick], in this order.
const (
	Look  = "behavior.look"
	Think = "behavior.think"
	Walk  = "behavior.walk"
)

// The sets that order the systems, whichever of them are there.
const looking, thinking = "behavior.looking", "behavior.thinking"

// Plugin uses [SightPlugin], [TreePlugin] and [WalkerPlugin], and adds the leaves
// that join them: [Sees], [Chase], [Flee], [Wander] and [GoHome]. Using it again
// does nothing.
func Plugin(a *app.App) error {
	if err := a.Use(SightPlugin, TreePlugin, WalkerPlugin); err != nil {
		return err
	}
	libraryOf(a).offer(a, map[string]leaf{"sees": sees, "chase": chase, "flee": flee, "wander": wander, "home": goHome})
	return nil
}

func declareSets(a *app.App) {
	if !a.Has(Look) && !a.Has(Think) && !a.Has(Walk) {
		a.Configure(looking)
		a.Configure(thinking)
	}
}
