package inspector

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/ui"
)

// Name names both the action that opens the inspector, and the set of its systems.
const Name = "inspector"

// Inspector is the resource, outside the simulation, that says what the inspector
// shows. Per-frame systems may change it.
type Inspector struct {
	Open     bool
	Selected ecs.Entity
	// Locked keeps its key from opening it, unless the render.Display asks for the
	// inspector. It starts true in a game that "shoal build" has shipped.
	Locked bool

	ui        *ui.Context
	picking   bool // clicks on the game come here
	placing   bool // and set spot, rather than Selected
	spawnAt   geom.Vec2
	clicked   bool // the game, at clickAt on the screen, in this frame
	clickAt   geom.Vec2
	hovered   ecs.Entity
	outlines  []*outline
	lastError string // of an edit that a tick could not apply
}

// UI returns the context that holds the inspector's windows, to which a game may
// add tools of its own.
func (in *Inspector) UI() *ui.Context { return in.ui }

// Plugin adds the inspector, and ui.Plugin and replay.Plugin with it. It needs
// render.Plugin to have been used. Using it again does nothing.
func Plugin(a *app.App) error {
	if ecs.HasResource[Inspector](a.World()) {
		return nil
	}
	in := &Inspector{ui: ui.NewContext(ui.Dark().Compact()), picking: true}
	ecs.Provide(a.World(), in)
	if err := a.Use(ui.Overlay(in.ui), replay.Plugin, input.Notice[edit], input.Button(Name, "F1", input.PerFrame())); err != nil {
		return err
	}
	a.Add(app.Poll, "inspector.pick", pick, app.In(Name), app.If(isOpen), app.After(ui.TakeInput), app.Before(input.MapActions))
	early := []app.Option{app.In(Name), app.After(input.BeginTick)}
	if a.Has(collision.Index) {
		early = append(early, app.Before(collision.Index))
	}
	a.Add(app.PreTick, "inspector.apply", apply, early...)
	a.Add(app.Frame, "inspector.panels", showPanels, app.In(Name))
	a.Add(app.Draw, "inspector.marks", drawMarks, app.In(Name), app.If(isOpen))
	return a.Use(addOutline("Colliders", paintColliders), useBodies, Outlines("Collision index", collisionIndex))
}

func isOpen(s *app.Setup) func() bool {
	in := ecs.ReadResource[Inspector](s)
	return func() bool { return in.Open }
}
