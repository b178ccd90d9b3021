package ui_test

import (
	"image"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// phone is a game with a stick and two buttons. On a screen of 960 by 540 their centres are
// at (84, 456), (902, 482) and (812, 482).
type phone struct {
	*rig
	menu        bool
	move        geom.Vec2
	jumps       int
	jump, throw bool
	fired       bool // the screen was touched beside the controls
}

func newPhone(t *testing.T) *phone {
	p := new(phone)
	watch := func(a *app.App) error {
		a.Add(app.Tick, "note", func(s *app.Setup) func() {
			move, fire := input.ActionOf(s, "move"), input.ActionOf(s, "fire")
			jump, throw := input.ActionOf(s, "jump"), input.ActionOf(s, "throw")
			return func() {
				p.move = move.Axis()
				p.jump = jump.Down()
				p.throw = throw.Down()
				p.fired = p.fired || fire.Down()
				if jump.Pressed() {
					p.jumps++
				}
			}
		})
		return nil
	}
	p.rig = newRig(t, func(u *ui.Context) {
		for _, action := range []string{"move", "jump", "throw"} {
			if err := u.TouchControl(action, ui.TouchControlOptions{}); err != nil {
				t.Error(err)
			}
		}
		if p.menu {
			u.Menu("Paused", func() { u.Button("Resume") })
		}
	}, input.Button("jump", "SecondTouch"), input.Button("throw", ""), input.Button("fire", ""), watch)
	return p
}

// touch puts a finger on each point, in the order of their ids, and runs some frames.
func (p *phone) touch(frames int, points ...geom.Vec2) {
	var fingers []input.Finger
	for id, at := range points {
		fingers = append(fingers, input.Finger{ID: id, At: at})
	}
	p.SetFingers(fingers)
	p.frames(frames)
}

func TestOnScreenControlsWorkTheirActions(t *testing.T) {
	p := newPhone(t)
	jump, throw := geom.XY(902, 482), geom.XY(812, 482)
	p.touch(1, geom.XY(84, 396))
	want(t, "a press on the stick's rim", p.move, geom.XY(0, -1))
	p.touch(1)

	p.touch(1, geom.XY(180, 400))
	want(t, "a thumb that lands beside the stick", p.move, geom.Vec2{})
	far := geom.XY(400, 400)
	p.touch(2, far, jump)
	want(t, "the stick and jump", p.move == geom.XY(1, 0) && p.jump && !p.throw, true)
	p.touch(1, far, throw)
	want(t, "a roll on to throw", !p.jump && p.throw, true)
	p.touch(1, far, geom.XY(600, 100))
	want(t, "throw after a slip", p.throw, true)
	p.CancelFinger(1)
	p.frames(1)
	want(t, "throw after a cancel", p.throw, false)

	for range 2 { // within one frame
		p.touch(0, far, jump)
		p.touch(0, far)
	}
	p.frames(4)
	want(t, "the jumps", p.jumps, 3)
	want(t, "a control counted as a touch of the screen", p.fired, false)

	p.touch(1, far, geom.XY(500, 100))
	at, _ := p.Pointer()
	want(t, "a finger beside the controls is the first touch", p.fired && !p.jump && at == geom.XY(500, 100), true)
}

func TestAMenuTakesTheFingersOffTheControls(t *testing.T) {
	p := newPhone(t)
	p.touch(1, geom.XY(902, 482))
	p.menu = true
	p.frames(3)
	want(t, "jump under a menu", p.jump, false)
	p.touch(1)
	p.touch(2, geom.XY(902, 482))
	want(t, "the jumps", p.jumps, 1)
}

func TestOnScreenControlsKeepToTheSafeAreaAndShowOnlyOnTouch(t *testing.T) {
	p := newPhone(t)
	w := p.app.World()
	// An upright phone, whose logical screen is a strip in the middle.
	*ecs.ResourceOf[render.Output](w) = render.Output{
		Size: image.Pt(800, 1600), Safe: image.Rect(0, 80, 800, 1540), Monitors: []render.Monitor{{Scale: 2}},
	}
	canvas := render.CanvasOf(w)
	button := geom.XY(800-2*58, 1540-2*58)
	shown := func() bool {
		p.frames(2)
		p.must(p.app.Draw()) // a screenshot would have no bars
		picture := image.NewRGBA(image.Rect(0, 0, 800, 1600))
		new(draw.Software).Render(picture, canvas.List())
		_, _, blue, _ := picture.At(int(button.X), int(button.Y)+50).RGBA()
		return blue > 0
	}
	want(t, "shown before a touch", shown(), false)
	p.touch(1, canvas.FromOutput(button))
	want(t, "jump, in the bar", p.jump, true)
	p.touch(1)
	want(t, "shown after a touch", shown(), true)
	p.tap(input.KeyQ)
	want(t, "shown after a key", shown(), false)
}

func TestACancelledTouchClicksNothing(t *testing.T) {
	clicks := 0
	r := inMenu(t, func(u *ui.Context) {
		if u.Button("Buy") {
			clicks++
		}
	})
	finger := []input.Finger{{At: r.find("Buy").Center()}}
	for _, frames := range []int{0, 2} {
		r.SetFingers(finger)
		r.frames(frames)
		r.CancelFinger(0)
		r.frames(3)
	}
	want(t, "the clicks after two cancels", clicks, 0)
	r.SetFingers(finger)
	r.SetFingers(nil)
	r.frames(3)
	want(t, "the clicks after a tap", clicks, 1)
}

func TestAFieldStaysAboveAPhonesKeyboard(t *testing.T) {
	var text string
	r := inMenu(t, func(u *ui.Context) {
		for range 8 {
			u.Button("Other")
		}
		u.TextField("Name", &text)
	})
	want(t, "the target of a tap", r.TouchTargetAt(r.find("Name").Center()), input.TextField)
	r.click("Name")
	*ecs.ResourceOf[render.Output](r.app.World()) = render.Output{Size: image.Pt(960, 540), Safe: image.Rect(0, 0, 960, 220)}
	r.frames(3)
	want(t, "the field is above the keyboard", r.find("Name").Max.Y <= 220, true)
}
