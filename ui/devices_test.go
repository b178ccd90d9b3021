package ui_test

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// device works a menu that is one column. Where a pointer goes to a label, keys take steps down.
type device struct {
	*rig
	name string
}

func eachDevice(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range []string{"mouse", "touch", "keyboard", "gamepad"} {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func (d device) points() bool { return d.name == "mouse" || d.name == "touch" }

func (d device) button(key, pad input.Control) {
	if d.name == "keyboard" {
		d.press(key)
		return
	}
	var state input.PadState
	state.Buttons[pad-input.PadSouth] = 1
	d.SetPads([]input.PadState{state})
	d.SetPads([]input.PadState{{}})
	d.frames(4)
}

func (d device) down(steps int) {
	for range steps {
		d.button(input.KeyDown, input.PadDown)
	}
}

func (d device) hold(at geom.Vec2) {
	if d.name == "touch" {
		d.SetFingers([]input.Finger{{At: at}})
	} else {
		d.SetPointer(at)
		d.SetButton(input.MouseLeft, true)
	}
	d.frames(2)
}

func (d device) lift() {
	d.SetFingers(nil)
	d.SetButton(input.MouseLeft, false)
	d.frames(4)
}

func (d device) choose(label string, steps int) {
	d.t.Helper()
	if d.points() {
		d.hold(d.find(label).Center())
		d.lift()
		return
	}
	d.down(steps)
	d.button(input.KeyEnter, input.PadSouth)
}

func (r *rig) pixels() []byte {
	shot, err := render.Screenshot(r.app)
	r.must(err)
	return shot.Pix
}

func TestDropdownAndIconListByEachDevice(t *testing.T) {
	eachDevice(t, func(t *testing.T, name string) {
		var items []ui.Item
		for i := range 30 {
			items = append(items, ui.Item{Text: fmt.Sprint("size ", i), Image: draw.NewImage(4, 4)})
		}
		size, row, backs := 0, -1, 0
		d := device{inMenu(t, func(u *ui.Context) {
			if u.Back() {
				backs++
			}
			u.Dropdown("Size", &size, items...)
			u.ItemList("Rows", 5, 9, &row, func(i int) ui.Item { return ui.Item{Text: strconv.Itoa(i), Image: items[0].Image} })
		}), name}
		d.choose("Size", 0)
		d.choose("size 3", 3) // it lies over the list
		want(t, "the size and the row", [2]int{size, row}, [2]int{3, -1})

		d.choose("Size", 0)
		if d.points() {
			d.hold(geom.XY(5, 5))
			d.lift()
		} else {
			d.down(1)
			d.button(input.KeyEscape, input.PadEast)
		}
		d.choose("2", 4)
		want(t, "the size, the row and the backs after a cancel", [3]int{size, row, backs}, [3]int{3, 2, 0})
		want(t, "ticks with an action", d.leaks, 0)
	})
}

func TestDragAndDropByEachDevice(t *testing.T) {
	eachDevice(t, func(t *testing.T, name string) {
		var log []string
		d := device{inMenu(t, func(u *ui.Context) {
			for i, kind := range []string{"gem", "gem", "rope"} {
				if u.Slot(strconv.Itoa(i), ui.SlotOptions{}) {
					log = append(log, "click")
				}
				u.Drag(kind, i)
				if from, ok := u.Drop(kind); ok {
					log = append(log, fmt.Sprint(from, ">", i))
				}
			}
			u.VBox(ui.BoxOptions{Panel: true}, func() { u.Label("Bin") })
			if from, ok := u.Drop("rope"); ok {
				log = append(log, fmt.Sprint(from, ">bin"))
			}
			if u.Back() {
				log = append(log, "back")
			}
		}), name}
		carryDown := func(from string) {
			if d.points() {
				at := d.find(from).Center()
				d.hold(at)
				d.hold(at.Add(geom.XY(0, 55)))
				d.lift()
				return
			}
			d.button(input.KeySpace, input.PadWest)
			d.down(1)
			d.button(input.KeyEnter, input.PadSouth)
		}
		if !d.points() { // picked up, and put back
			d.button(input.KeySpace, input.PadWest)
			d.button(input.KeyEscape, input.PadEast)
		}
		d.choose("0", 0)
		carryDown("0")
		carryDown("1") // onto another kind
		carryDown("2")
		want(t, "the log", fmt.Sprint(log), "[click 0>1 2>bin]")
	})
}

func TestNothingIsDroppedOnADisabledWidget(t *testing.T) {
	var locked geom.Rect
	var carried bool
	var drops int
	d := device{inMenu(t, func(u *ui.Context) {
		u.Slot("Gem", ui.SlotOptions{})
		carried = u.Drag("gem", 1)
		u.Disabled(true, func() { u.Slot("Locked", ui.SlotOptions{}) })
		locked = u.Last().Box
		if _, ok := u.Drop("gem"); ok {
			drops++
		}
	}), "mouse"}
	d.frames(2)
	d.hold(d.find("Gem").Center())
	d.hold(locked.Center())
	want(t, "carried over the slot", carried, true)
	d.lift()
	want(t, "carried after the release", carried, false)
	want(t, "drops", drops, 0)
}

func TestATooltipOnAnImageByEachDevice(t *testing.T) {
	eachDevice(t, func(t *testing.T, name string) {
		var box geom.Rect
		img, clicks := draw.NewImage(60, 40), 0
		d := device{inMenu(t, func(u *ui.Context) {
			u.Button("First")
			u.Image(img, geom.Rect{})
			u.Tooltip("A picture")
			if box = u.Last().Box; u.Last().Clicked {
				clicks++
			}
		}), name}
		d.frames(1)
		want(t, "the image's size", box.Size(), geom.XY(60, 40))
		switch name {
		case "mouse":
			d.SetPointer(box.Center())
		case "touch":
			d.hold(box.Center())
		default:
			d.down(1)
		}
		d.frames(5)
		early := slices.Clone(d.pixels())
		d.frames(40)
		if bytes.Equal(early, d.pixels()) {
			t.Error("nothing appeared")
		}
		d.lift()
		want(t, "clicks", clicks, 0)
	})
}

func TestACustomWidgetIsAWidgetLikeAnyOther(t *testing.T) {
	eachDevice(t, func(t *testing.T, name string) {
		var state ui.Response
		held, clicks, turn := 0, 0, float32(0)
		d := device{inMenu(t, func(u *ui.Context) {
			u.Button("First")
			if _, h := u.Custom("Dial", 40, func(*draw.List, geom.Rect) {}); h {
				held++
			}
			turn += u.Step(true, false).X
			if state = u.Last(); state.Clicked {
				clicks++
			}
		}), name}
		d.choose("Dial", 1)
		d.press(input.KeyRight)
		if held == 0 || clicks != 1 || turn != 1 || !state.Focused || state.Box != d.find("Dial") || state.Hovered != (name == "mouse") {
			t.Errorf("held in %d frames, with %d clicks and a turn of %v: %+v", held, clicks, turn, state)
		}
		held = 0
		d.click("Dial") // within one frame
		want(t, "frames held by a quick tap", held, 1)
	})
}
