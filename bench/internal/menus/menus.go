// Package menus measures a frame of a skinned menu: its input, its layout and its draw list.
package menus

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"math"
	"runtime"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
	"github.com/shoal/shoal/ui"
)

// Rows returns the section's rows.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "a menu of 300 skinned widgets, all in sight", Unit: "sort", Target: harness.AtMost(0.1), Measure: measure(inGo, timing)},
		{Name: "its allocations in a frame", Unit: "allocations", Target: harness.AtMost(0), Measure: measure(inGo, allocations)},
		{Name: "the same menu from Lua", Unit: "sort", Measure: measure(script.Plugin(script.Options{}), timing)},
	}
}

const theme = `{"text_size": 13, "row_height": 23, "gap": 3, "padding": 6, "skins": {
	"default": {"image": "skin.png", "border": 4}, "window": {"src": [0, 0, 16, 16]}, "field": {"src": [16, 0, 16, 16]},
	"button": {"src": [0, 16, 16, 16], "focus": {"src": [16, 16, 16, 16]}}, "slot": {"src": [16, 0, 16, 16]},
	"checkbox": {"src": [16, 0, 16, 16]}, "checkmark": {"src": [0, 0, 8, 8], "border": 0},
	"slider": {"src": [16, 0, 16, 16]}, "slider_fill": {"src": [0, 16, 16, 16]}, "knob": {"src": [0, 0, 8, 8], "border": 0}}}`

// Both menus have 50 each of buttons, checkboxes, sliders, fields, drop-downs and slots.
const inLua = `
shoal.ui.theme("theme.json")
local ui, labels, choices, potion = shoal.ui, {}, { "Low", "High" }, { image = "skin.png", badge = "12" }
for i = 1, 50 do labels[i] = "Option " .. i end
shoal.system("menu", { phase = "frame" }, function()
  ui.window("Options", { menu = true, width = 1920 }, function()
    ui.grid(12, function()
      for _, label in ipairs(labels) do
        ui.button(label)
        ui.checkbox(label, true)
        ui.slider("", 0.5, 0, 1)
        ui.text_field("", label)
        ui.dropdown("", 2, choices)
        ui.next { width = 23 }
        ui.slot(label, potion)
      end
    end)
  end)
end)`

func inGo(a *app.App) error {
	var labels [50]string
	for i := range labels {
		labels[i] = fmt.Sprint("Option ", i+1)
	}
	icon, err := render.Images(ecs.ResourceOf[asset.Store](a.World())).Load("skin.png")
	a.Add(app.Frame, "menu", func(s *app.Setup) func() {
		u := ui.ContextOf(s)
		on, level, chosen := true, float32(0.5), 1
		widgets := func() {
			for i, label := range labels {
				u.Button(label)
				u.Checkbox(label, &on)
				u.Slider("", &level, 0, 1)
				u.TextField("", &labels[i])
				u.Dropdown("", &chosen, ui.Item{Text: "Low"}, ui.Item{Text: "High"})
				u.Next(ui.Cell{Width: 23})
				u.Slot(label, ui.SlotOptions{Image: icon, Badge: "12"})
			}
		}
		return func() {
			u.Window("Options", ui.WindowOptions{Menu: true, Width: 1920}, func() { u.Grid(12, ui.BoxOptions{}, widgets) })
		}
	})
	return cmp.Or(err, ui.ContextOf(a.World()).LoadTheme("theme.json"))
}

func timing(frame func()) harness.Result {
	const frames = 20
	return harness.Paired(harness.Prepared(frames, func() {}, func() {
		for range frames {
			frame()
		}
	}), harness.Sort())
}

// allocations returns the fewest of some frames, since the runtime allocates now and then by itself.
func allocations(frame func()) harness.Result {
	fewest := math.Inf(1)
	var before, after runtime.MemStats
	for range 20 {
		runtime.ReadMemStats(&before)
		frame()
		runtime.ReadMemStats(&after)
		fewest = min(fewest, float64(after.Mallocs-before.Mallocs))
	}
	return harness.Result{Value: fewest}
}

func measure(setup app.Plugin, result func(frame func()) harness.Result) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		var skin bytes.Buffer
		if err := png.Encode(&skin, image.NewGray(image.Rect(0, 0, 32, 32))); err != nil {
			return harness.Result{}, err
		}
		files := fstest.MapFS{"skin.png": {Data: skin.Bytes()}, "theme.json": {Data: []byte(theme)}, "main.lua": {Data: []byte(inLua)}}
		a, err := shoal.New(shoal.Game{Width: 1920, Height: 1080, Files: files, Setup: setup}, app.Config{Seed: 1, Workers: 1})
		if err != nil {
			return harness.Result{}, err
		}
		defer a.Close()
		ecs.ResourceOf[input.Devices](a.World()).SetPointer(geom.XY(80, 300))
		frame := func() { err = cmp.Or(err, a.Frame(time.Second/60)) }
		for range 5 {
			frame()
		}
		measured := result(frame)
		return measured, err
	}
}
