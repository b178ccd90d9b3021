package ui_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// rig is a game that shows some windows, and counts the ticks in which an action
// reached it.
type rig struct {
	*input.Devices
	t     *testing.T
	app   *app.App
	u     *ui.Context
	leaks int
}

func newRig(t *testing.T, show func(u *ui.Context), first ...app.Plugin) *rig {
	t.Helper()
	r := &rig{t: t, app: app.New(app.Config{Workers: 1})}
	t.Cleanup(r.app.Close)
	r.must(r.app.Use(first...))
	r.must(r.app.Use(render.Plugin(render.Display{Background: 0x1d5c7aff}), ui.Plugin,
		input.Button("fire", "Space Enter Escape MouseLeft Touch PadSouth WheelDown")))
	r.Devices, r.u = ecs.ResourceOf[input.Devices](r.app.World()), ui.ContextOf(r.app.World())
	r.app.Add(app.Frame, "show", func(s *app.Setup) func() {
		u := ui.ContextOf(s)
		return func() { show(u) }
	})
	r.app.Add(app.Tick, "watch", func(s *app.Setup) func() {
		fire, move := input.ActionOf(s, "fire"), input.ActionOf(s, "move")
		return func() {
			if fire.Down() || move.Down() {
				r.leaks++
			}
		}
	})
	r.frames(1)
	return r
}

// inWindow and inMenu are newRig for one window's widgets.
func inWindow(t *testing.T, body func(u *ui.Context)) *rig {
	return newRig(t, func(u *ui.Context) { u.Window("Tool", ui.WindowOptions{}, func() { body(u) }) })
}

func inMenu(t *testing.T, body func(u *ui.Context)) *rig {
	return newRig(t, func(u *ui.Context) { u.Menu("Menu", func() { body(u) }) })
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) frames(n int) {
	r.t.Helper()
	for range n {
		r.must(r.app.Play())
	}
}

func (r *rig) find(label string) geom.Rect {
	r.t.Helper()
	box, ok := r.u.Find(label)
	if !ok {
		r.t.Fatalf("no widget %q is in sight", label)
	}
	return box
}

// tap, write and clickAt feed events without running a frame.
func (r *rig) tap(keys ...input.Control) {
	for _, key := range keys {
		r.SetButton(key, true)
		r.SetButton(key, false)
	}
}

func (r *rig) write(text string) {
	for _, char := range text {
		key, _ := input.ParseControl(string(char))
		if char == ' ' {
			key = input.KeySpace
		}
		r.SetButton(key, true)
		r.Type(char)
		r.SetButton(key, false)
	}
}

func (r *rig) clickAt(at geom.Vec2) {
	r.SetPointer(at)
	r.tap(input.MouseLeft)
}

func (r *rig) click(label string) {
	r.t.Helper()
	r.clickAt(r.find(label).Center())
	r.frames(3)
}

func (r *rig) press(keys ...input.Control) {
	r.t.Helper()
	r.tap(keys...)
	r.frames(2*len(keys) + 2)
}

func (r *rig) holding(modifier input.Control, keys ...input.Control) {
	r.SetButton(modifier, true)
	r.tap(keys...)
	r.SetButton(modifier, false)
}

func (r *rig) drag(from, by geom.Vec2) {
	r.SetPointer(from)
	r.SetButton(input.MouseLeft, true)
	r.frames(1)
	r.SetPointer(from.Add(by))
	r.frames(1)
	r.SetButton(input.MouseLeft, false)
	r.frames(2)
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}
