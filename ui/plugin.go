package ui

import (
	"math"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// Layer is the screen layer on which the game's windows are drawn.
const Layer = math.MaxInt16 - 16

// TakeInput is the name of the system, in the Poll phase, that claims the events
// which are meant for windows.
const TakeInput = "ui.take"

// stack is an app's contexts, the game's own first.
type stack struct{ contexts []*Context }

// targetAt returns what a finger meets at a point, in logical pixels. Windows come first.
func (s *stack) targetAt(at geom.Vec2) input.TouchTarget {
	for _, c := range slices.Backward(s.contexts) {
		if !c.Covers(at) {
			continue
		}
		at = at.Scale(1 / c.scale())
		w := c.windowAt(at)
		return either(w != nil && w.itemAt(at).field, input.TextField, input.NoTarget)
	}
	return either(s.contexts[0].touch.controlAt(at) != nil, input.OnScreenControl, input.NoTarget)
}

// Plugin provides the game's [Context], in the [Dark] theme, and declares the
// actions that work menus. It needs render.Plugin to have been used. Using it
// again does nothing. It never touches the simulation.
func Plugin(a *app.App) error {
	if a.Has(TakeInput) {
		return nil
	}
	err := a.Use(
		input.Axis(MoveAction, "Arrows WASD DPad LeftStick", input.PerFrame()),
		input.Button(AcceptAction, "Enter NumpadEnter Space PadSouth", input.PerFrame()),
		input.Button(BackAction, "Escape PadEast", input.PerFrame()),
		input.Button(GrabAction, "Space PadWest", input.PerFrame()),
	)
	if err != nil {
		return err
	}
	c := NewContext(Dark())
	ecs.Provide(a.World(), c)
	ecs.Provide(a.World(), new(stack))
	a.Add(app.Poll, TakeInput, takeInput, app.After(input.ReadDevices), app.Before(input.MapActions))
	a.Add(app.Draw, "ui.draw", drawWindows)
	return Overlay(c)(a)
}

// Overlay puts a context from [NewContext] over the game's, for a tool that needs its own
// scale and must work over a modal menu. It is drawn at the window's resolution
// even if the game is pixelated. Later overlays lie on top. A system that fills
// one also calls [ContextOf], to declare its access.
func Overlay(c *Context) app.Plugin {
	return func(a *app.App) error {
		if err := Plugin(a); err != nil {
			return err
		}
		w := a.World()
		c.bindings = ecs.ResourceOf[input.Map](w)
		c.devices = ecs.ResourceOf[input.Devices](w)
		c.store = ecs.ResourceOf[asset.Store](w)
		c.assets = c.store.NewScope()
		c.painter.fonts = render.FontsOf(w)
		all := ecs.ResourceOf[stack](w)
		all.contexts = append(all.contexts, c)
		return nil
	}
}

// ContextOf returns the game's context, and declares a write of it and of what it
// uses. It panics if [Plugin] has not been used.
func ContextOf(s ecs.Scope) *Context {
	if !ecs.HasResource[Context](s) {
		panic("ui: the world has no context: use ui.Plugin first")
	}
	ecs.ResourceOf[input.Map](s)
	ecs.ResourceOf[input.Devices](s)
	render.FontsOf(s)
	return ecs.ResourceOf[Context](s)
}

// takeInput also ends each context's last frame and begins the next, so that the
// systems which fill a context need no order.
func takeInput(s *app.Setup) func() {
	ContextOf(s)
	all := ecs.ReadResource[stack](s)
	devices := ecs.ResourceOf[input.Devices](s)
	viewport := viewportOf(s)
	clock := ecs.ReadResource[app.FrameClock](s)
	var mixer *audio.Mixer
	if ecs.HasResource[audio.Mixer](s) {
		mixer = audio.MixerOf(s)
	}
	devices.SetTouchTargets(all.targetAt)
	return func() {
		hidden := false
		for _, c := range slices.Backward(all.contexts) {
			c.mixer = mixer
			c.follow(viewport)
			c.end()
			c.take(devices, hidden)
			c.begin(viewport.canvas.Size(), viewport.safeArea(), clock.Delta.Seconds())
			hidden = hidden || c.now.over != nil
		}
		s.Fail(all.contexts[0].driveActions(viewport))
	}
}

func drawWindows(s *app.Setup) func() {
	all := ecs.ReadResource[stack](s)
	viewport := viewportOf(s)
	canvas := viewport.canvas
	ecs.ReadResource[input.Devices](s)
	game := all.contexts[0]
	overlays := func(l *draw.List, _ *render.View) {
		for _, c := range all.contexts[1:] {
			c.follow(viewport)
			c.paint(l)
		}
	}
	own := func(l *draw.List, _ *render.View) {
		game.follow(viewport)
		game.paint(l)
	}
	controls := game.paintTouchControls
	return func() {
		if game.showsTouchControls() {
			canvas.OverBars(controls)
		}
		if game.hasWindows() {
			canvas.Screen(Layer, own)
		}
		if slices.ContainsFunc(all.contexts[1:], (*Context).hasWindows) {
			canvas.Over(overlays)
		}
	}
}

func (c *Context) hasWindows() bool { return len(c.windows) > 0 }
