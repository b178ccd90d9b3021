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
	libraryOf(a).addDefaults(a, map[string]leaf{"sees": sees, "chase": chase, "flee": flee, "wander": wander, "home": goHome})
	return nil
}

func declareSets(a *app.App) {
	if !a.Has(Look) && !a.Has(Think) && !a.Has(Walk) {
		a.Configure(looking)
		a.Configure(thinking)
	}
}
