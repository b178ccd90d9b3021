package ui_test

import (
	"fmt"
	"image"
	"strconv"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// plain is a window at the origin with no padding, so that places can be worked out by hand.
func plain(t *testing.T, body func(u *ui.Context)) *rig {
	r := newRig(t, func(u *ui.Context) {
		u.Theme.Padding, u.Theme.Gap, u.Theme.RowHeight = 0, 10, 30
		u.Window("", ui.WindowOptions{Bare: true, Menu: true, Width: 400}, func() { body(u) })
	})
	r.frames(3)
	return r
}

func (r *rig) wantBox(label string, x, y, width, height float32) {
	r.t.Helper()
	got := r.find(label)
	if got.Min.Dist(geom.XY(x, y)) > 0.01 || got.Size().Dist(geom.XY(width, height)) > 0.01 {
		r.t.Errorf("%s is at %v of size %v, want %v %v, %v by %v", label, got.Min, got.Size(), x, y, width, height)
	}
}

func sized(u *ui.Context, label string, cell ui.Cell) {
	u.Next(cell)
	u.Button(label)
}

func TestBoxesPadGapAlignAndGrow(t *testing.T) {
	r := plain(t, func(u *ui.Context) {
		u.HBox(ui.BoxOptions{Padding: 5, Height: 60}, func() {
			sized(u, "fixed", ui.Cell{Width: 70})
			sized(u, "one", ui.Cell{Grow: 1, Align: ui.End})
			sized(u, "two", ui.Cell{Grow: 2, Align: ui.Stretch})
		})
		u.HBox(ui.BoxOptions{Justify: ui.End, Gap: -1}, func() {
			sized(u, "ok", ui.Cell{Width: 50})
			sized(u, "no", ui.Cell{Width: 60})
		})
		u.HBox(ui.BoxOptions{}, func() {
			u.VBox(ui.BoxOptions{Width: 100, Height: 150, Align: ui.Center}, func() {
				sized(u, "top", ui.Cell{Width: 40})
				u.Spacer()
				sized(u, "bottom", ui.Cell{Width: 40})
			})
			u.Grid(3, ui.BoxOptions{Grow: 1}, func() {
				for i := range 4 {
					u.Slot(strconv.Itoa(i), ui.SlotOptions{})
				}
			})
		})
		u.Button("after")
	})
	r.wantBox("fixed", 5, 15, 70, 30)
	r.wantBox("one", 85, 25, 100, 30)
	r.wantBox("two", 195, 5, 200, 50)
	r.wantBox("ok", 290, 70, 50, 30)
	r.wantBox("no", 340, 70, 60, 30)
	r.wantBox("top", 30, 110, 40, 30)
	r.wantBox("bottom", 30, 230, 40, 30)
	r.wantBox("2", 310, 110, 90, 90)
	r.wantBox("3", 110, 210, 90, 90)
	r.wantBox("after", 0, 310, 400, 30)
}

// randomBoxes nests boxes of buttons, the same for the same seed, and returns how many there are.
func randomBoxes(u *ui.Context, seed uint64, visit func(i int)) (count int) {
	rng := geom.NewRand(seed)
	var fill func(depth int)
	fill = func(depth int) {
		for range 2 + rng.IntN(2) {
			options := ui.BoxOptions{Padding: float32(rng.IntN(4)), Align: ui.Align(rng.IntN(5)), Justify: ui.Align(rng.IntN(5))}
			switch kind := rng.IntN(5); {
			case depth == 3 || kind > 2:
				u.Button(strconv.Itoa(count))
				visit(count)
				count++
			case kind == 0:
				u.HBox(options, func() { fill(depth + 1) })
			case kind == 1:
				u.VBox(options, func() { fill(depth + 1) })
			default:
				u.Grid(2, options, func() { fill(depth + 1) })
			}
		}
	}
	fill(1)
	return count
}

func TestRandomLayoutsSettleWithNoOverlapAndStepsReachEveryWidget(t *testing.T) {
	for seed := range uint64(40) {
		boxes, count, focus, put := map[int]geom.Rect{}, 0, 0, -1
		r := newRig(t, func(u *ui.Context) {
			u.Theme = ui.Dark().Compact()
			u.Window("", ui.WindowOptions{Menu: true, Fit: true}, func() {
				count = randomBoxes(u, seed, func(i int) {
					if boxes[i] = u.Last().Box; u.Last().Focused {
						focus = i
					}
					if i == put {
						u.Focus()
						put = -1
					}
				})
			})
		})
		r.frames(3)
		settled := fmt.Sprint(boxes)
		r.frames(2)
		want(t, fmt.Sprint("the layout of seed ", seed), fmt.Sprint(boxes), settled)
		for i := range count {
			for j := range i {
				if boxes[i].Grow(-0.1).Overlaps(boxes[j]) {
					t.Fatalf("seed %d: %v overlaps %v", seed, boxes[i], boxes[j])
				}
			}
		}
		reached := map[int]bool{0: true}
		for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
			for key := input.KeyLeft; key <= input.KeyDown; key++ {
				put = queue[0]
				r.frames(1)
				if r.press(key); !reached[focus] {
					reached[focus] = true
					queue = append(queue, focus)
				}
			}
		}
		want(t, fmt.Sprint("the widgets that steps reach with seed ", seed), len(reached), count)
	}
}

func TestScrollingAreasByEachDevice(t *testing.T) {
	for _, sideways := range []bool{false, true} {
		var chosen []int
		r := plain(t, func(u *ui.Context) {
			box := map[bool]func(ui.BoxOptions, func()){false: u.VBox, true: u.HBox}[sideways]
			box(ui.BoxOptions{Scroll: true, Height: 100}, func() {
				for i := range 20 {
					if u.Next(ui.Cell{Width: 90}); u.Button(strconv.Itoa(i)) {
						chosen = append(chosen, i)
					}
				}
			})
			if u.Button("under") {
				chosen = append(chosen, -1)
			}
		})
		forward := map[bool]input.Control{false: input.KeyDown, true: input.KeyRight}[sideways]
		if _, shown := r.u.Find("8"); shown {
			t.Error("a button is found out of sight")
		}
		r.click("under") // buttons that are out of sight lie there too
		r.SetPointer(r.find("0").Center())
		r.frames(1)
		for range 12 {
			r.press(forward)
		}
		r.press(input.KeyEnter)
		from := r.find("12").Center()
		r.SetFingers([]input.Finger{{At: from}}) // a swipe from a button scrolls, and is no click
		r.frames(1)
		r.SetFingers([]input.Finger{{At: from.Sub(map[bool]geom.Vec2{false: {Y: 80}, true: {X: 200}}[sideways])}})
		r.frames(2)
		r.SetFingers(nil)
		r.frames(2)
		want(t, "the button under the swipe's start", r.find("14").Contains(from), true)
		r.SetPointer(from)
		r.Scroll(geom.Vec2{Y: 99})
		r.frames(3)
		r.click("19")
		want(t, "the choices", fmt.Sprint(chosen), "[-1 12 19]")
	}
}

func TestStepsScrollAnAreaOfText(t *testing.T) {
	var last geom.Rect
	r := plain(t, func(u *ui.Context) {
		u.VBox(ui.BoxOptions{Scroll: true, Height: 100}, func() {
			u.Space(150)
			last = u.Last().Box
		})
	})
	r.press(input.KeyDown, input.KeyDown, input.KeyDown)
	want(t, "the end of the text", last.Max.Y, 100)
}

func TestTheFocusStaysInPlaceWhenItsWidgetGoes(t *testing.T) {
	gone, log := map[string]bool{}, ""
	r := inMenu(t, func(u *ui.Context) {
		for _, name := range []string{"a", "b", "c", "d"} {
			if !gone[name] && u.Button(name) {
				gone[name], log = true, log+name
			}
		}
	})
	r.press(input.KeyDown, input.KeyEnter, input.KeyEnter)
	want(t, "what was used up", log, "bc")
}

func TestWindowsKeepToTheSafeAreaOrFollowAnEntity(t *testing.T) {
	var hero ecs.Entity
	r := newRig(t, func(u *ui.Context) {
		u.Theme.Padding, u.Theme.Margin = 0, 5
		u.Window("", ui.WindowOptions{Bare: true, Anchor: geom.XY(1, 1), Width: 100}, func() { u.Button("corner") })
		u.Window("", ui.WindowOptions{Bare: true, Anchor: geom.XY(0.5, 1), Width: 100, Entity: hero}, func() { u.Button("tag") })
	})
	w := r.app.World()
	hero = ecs.Spawn(w, motion.Position{X: 30, Y: 40})
	ecs.Spawn(w, render.Camera{Zoom: 2})
	*ecs.ResourceOf[render.Output](w) = render.Output{Size: image.Pt(1920, 1080), Safe: image.Rect(100, 0, 1820, 1040)}
	r.frames(2)
	r.must(r.app.Draw())
	r.wantBox("corner", 910-5-100, 520-5-36, 100, 36)
	r.wantBox("tag", 480+60-50, 270+80-36, 100, 36)
	w.Despawn(hero)
	r.must(r.app.Draw())
	if _, shown := r.u.Find("tag"); shown {
		t.Error("the window outlives its entity")
	}
}
