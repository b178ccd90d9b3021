// Package made joins the assets that ticks make to the state of an app's world.
package made

import (
	"sync/atomic"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

// Provide gives a world that has an [asset.Store] that store's [asset.Made], once, and
// returns the store.
func Provide(a *app.App) *asset.Store {
	w := a.World()
	store := ecs.ResourceOf[asset.Store](w)
	if ecs.HasResource[asset.Made](w) {
		return store
	}
	var live atomic.Bool
	event.Subscribe(a.Bus(), func(app.Ticking) { live.Store(true) })
	event.Subscribe(a.Bus(), func(app.Ticked) { live.Store(false) })
	ecs.ProvideSubsystem(w, store.Made(func() bool { return live.Load() || a.Pass() != app.LivePass }))
	return store
}
