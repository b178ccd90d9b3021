package tilemap

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/made"
)

// The names of the plugin's systems, to order others against.
const (
	// Refresh is the set, in phase [app.PreTick], after which [Level.Changes] has the edits
	// of the last tick.
	Refresh = "tilemap.refresh"
	// Bake renews the colliders of the tiles that the tick has changed, in phase [app.Physics].
	Bake = "tilemap.bake"
)

const drawSystem = "tilemap.draw"

// Plugin draws the maps of a world, and keeps their colliders in step with
// their tiles. It brings collision.Plugin. Use it after render.Plugin; without
// that, nothing is drawn. Using it again does nothing.
func Plugin(a *app.App) error {
	if a.Has(drawSystem) {
		return nil
	}
	ecs.Register[Instance](a.World())
	ecs.Register[TileSprite](a.World())
	ecs.Register[ShadedLayer](a.World())
	if err := a.Use(collision.Plugin); err != nil {
		return err
	}
	if ecs.HasResource[asset.Store](a.World()) {
		keepMade(made.Provide(a))
	}
	ecs.Provide(a.World(), new(putWatcher))
	event.Subscribe(a.Bus(), func(app.Restored) { afterRestore(a.World()) })
	needs := app.Needs[Instance]()
	// Bake for what a load or a server has changed, for this tick's rules, and for its end.
	a.Add(app.PreTick, "tilemap.restore", bakeStale, app.If(anyStale), app.In(Refresh), app.Before(collision.Index, "tilemap.publish"), needs)
	a.Add(app.PreTick, "tilemap.publish", publish, app.In(Refresh), needs)
	a.Add(app.Physics, Bake, bakeStale, app.If(anyStale), app.Before(collision.Move), needs)
	a.Add(app.PostTick, "tilemap.settle", bakeStale, app.If(anyStale), needs)
	a.Add(app.PostTick, "tilemap.animate", animate, needs)
	a.Add(app.Draw, drawSystem, drawMaps)
	a.Add(app.Draw, "tilemap.shadows", castShadows)
	return nil
}

// afterRestore decodes the maps that a save held, and forgets what was Put before it was loaded.
func afterRestore(w *ecs.World) {
	levels := LevelsOf(w)
	ecs.ResourceOf[putWatcher](w).seen = levels.assets.Version()
	for n := range ecs.NodesOf[instanceNode](w).All() {
		if n.Instance.blueprint != "" && n.Instance.made == nil {
			levels.store.Get(n.Entity).made, _ = levels.mapOf(n.Instance) // the next tick reports the error
		}
	}
}

func publish(s *app.Setup) func() {
	instances := ecs.NodesOf[struct{ Instance *Instance }](s)
	return func() {
		for n := range instances.All() {
			n.Instance.publishChanges()
		}
	}
}

// animate counts each map's own ticks, so that its tiles stand still while it is frozen.
func animate(s *app.Setup) func() {
	instances := ecs.NodesOf[struct{ Instance *Instance }](s)
	return func() {
		for n := range instances.All() {
			n.Instance.ticks++
		}
	}
}
