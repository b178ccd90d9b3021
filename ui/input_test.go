package ui_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/ui"
)

func TestClickOnAButtonFiresNoActionAndOnlyItsCommandReachesTheTick(t *testing.T) {
	type heal struct{ By int }
	var send input.Sender[heal]
	r := inWindow(t, func(u *ui.Context) {
		if u.Button("Heal") {
			if err := send.Send(heal{5}); err != nil {
				t.Error(err)
			}
		}
	})
	send = input.SenderOf[heal](r.app.World())
	healed := 0
	r.app.Add(app.Tick, "heal", func(s *app.Setup) func() {
		heals := input.CommandsOf[heal](s)
		return func() {
			for _, h := range heals.All() {
				healed += h.By
			}
		}
	})
	at := r.find("Heal").Center()
	r.click("Heal")
	r.SetFingers([]input.Finger{{At: at}})
	r.frames(2)
	r.SetFingers(nil)
	r.Scroll(geom.Vec2{Y: 1})
	r.frames(3)
	r.drag(at, geom.Vec2{X: 600}) // let go elsewhere: no click
	want(t, "healing", healed, 10)
	want(t, "ticks with an action", r.leaks, 0)

	r.clickAt(geom.Vec2{X: 900, Y: 500})
	r.frames(3)
	r.press(input.KeyW)
	want(t, "ticks with an action, beside the window", r.leaks, 2)
}

func TestTypingIntoAFieldFiresNoAction(t *testing.T) {
	for _, gap := range []int{0, 1, 2, 5} { // frames between the press, the release and the typing
		name, speed := "old", 1.0
		r := inWindow(t, func(u *ui.Context) {
			u.TextField("Name", &name)
			u.Number("Speed", &speed, 1)
		})
		for _, entry := range [][2]string{{"Name", "wasd 물고기"}, {"Speed", "-2.5"}} {
			r.SetPointer(r.find(entry[0]).Center())
			r.SetButton(input.MouseLeft, true)
			r.frames(gap)
			r.SetButton(input.MouseLeft, false)
			r.frames(gap / 2)
			r.write(entry[1])
			r.tap(input.KeyLeft, input.KeyEnter)
			r.frames(gap)
		}
		r.frames(12)
		want(t, "the name", name, "wasd 물고기")
		want(t, "the speed", speed, -2.5)
		want(t, "ticks with an action", r.leaks, 0)
		r.press(input.KeyW)
		want(t, "ticks with an action, afterwards", r.leaks, 1)
	}
}

func TestFocusMovesByRowsAndColumnsAndSkipsWhatIsDisabled(t *testing.T) {
	var chosen strings.Builder
	r := inMenu(t, func(u *ui.Context) {
		button := func(label string) {
			if u.Button(label) {
				chosen.WriteString(label)
			}
		}
		button("a")
		u.Row(0, 0)
		button("b")
		button("c")
		u.Disabled(true, func() { button("x") })
		u.Row(0, 0)
		button("d")
		button("e")
		if u.Back() {
			chosen.WriteString("<")
		}
	})
	const up, down, left, right, ok = input.KeyUp, input.KeyDown, input.KeyLeft, input.KeyRight, input.KeyEnter
	r.press(ok, down, ok, right, right, ok, down, ok, left, ok, down, ok, up, input.KeySpace, input.KeyTab, ok, input.KeyEscape)
	r.holding(input.KeyShiftLeft, input.KeyTab, input.KeyTab)
	r.press(ok, ok)
	r.clickAt(geom.Vec2{X: 1, Y: 1})
	r.frames(3)
	want(t, "the choices", chosen.String(), "abcedade<cc")
	want(t, "ticks with an action", r.leaks, 0)
}

func TestHeldDirectionRepeatsUntilReleased(t *testing.T) {
	var level float32
	r := inMenu(t, func(u *ui.Context) { u.Slider("Level", &level, 0, 20) })
	r.SetPads([]input.PadState{{Left: geom.Vec2{X: 1}}})
	r.frames(20)
	want(t, "the level after a third of a second", level, 1)
	r.frames(40)
	r.SetPads(nil)
	r.frames(1)
	held := level
	if r.frames(60); held < 8 || held > 13 || level != held {
		t.Errorf("the level was %v after a second, and %v a second after the release", held, level)
	}
}

func TestMenuFollowsRebinding(t *testing.T) {
	presses := 0
	r := inMenu(t, func(u *ui.Context) {
		u.Binding("Accept", input.Slot{Action: ui.AcceptAction})
		if u.Button("Go") {
			presses++
		}
	})
	r.press(input.KeyEnter)
	r.press(input.KeyZ, input.KeyDown, input.KeyZ)
	r.press(input.KeyEnter)
	want(t, "presses", presses, 1)
}

func TestToolWindowLeavesTheKeysToTheGameUntilTab(t *testing.T) {
	var on bool
	r := inWindow(t, func(u *ui.Context) {
		u.Button("First")
		u.Checkbox("On", &on)
	})
	r.click("First")
	r.press(input.KeySpace)
	r.press(input.KeyTab)
	r.press(input.KeySpace, input.KeyEscape)
	want(t, "the checkbox", on, true)
	want(t, "ticks with an action", r.leaks, 1)
	r.press(input.KeySpace)
	want(t, "ticks with an action, after Escape", r.leaks, 2)
}

func TestOverlayWorksOverAModalMenu(t *testing.T) {
	tool, under, over := ui.NewContext(ui.Dark()), 0, 0
	tool.Scale = 0.5
	r := newRig(t, func(u *ui.Context) {
		u.Menu("", func() {
			if u.Button("Under") {
				under++
			}
		})
	})
	r.must(r.app.Use(ui.Overlay(tool)))
	r.app.Add(app.Frame, "tool", func(s *app.Setup) func() {
		ui.ContextOf(s)
		return func() {
			tool.Window("", ui.WindowOptions{Anchor: geom.Vec2{X: 0.5, Y: 0.5}, Bare: true}, func() {
				if tool.Button("Over") {
					over++
				}
			})
		}
	})
	r.frames(2)
	r.click("Under")
	want(t, "clicks over and under", [2]int{over, under}, [2]int{1, 0})
}
