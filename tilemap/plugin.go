package tilemap

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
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
	if err := a.Use(collision.Plugin); err != nil {
		return err
	}
	// Once for what a load or the last tick's end has changed, and once for this tick's rules.
	a.Add(app.PreTick, "tilemap.refresh", bakeStale, app.If(anyStale), app.Before(collision.Index))
	a.Add(app.Physics, "tilemap.bake", bakeStale, app.If(anyStale), app.Before(collision.Move))
	a.Add(app.PostTick, "tilemap.animate", animate)
	a.Add(app.Draw, drawSystem, drawMaps)
	return nil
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
