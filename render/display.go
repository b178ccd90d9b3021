package render

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// Display is how a game is shown. It is a resource outside the simulation: a
// per-frame system may change any field, and the window follows on the next
// frame. A tick must not read it.
type Display struct {
	Title string
	// Version is the game's, as players see it: "1.2.0". The title bar shows it after Title.
	Version string
	// Icon is the image that stands for the game, best a square.
	Icon asset.ID
	// Width and Height are the logical resolution, and the window's first size.
	// Zero means 960 by 540.
	Width, Height int
	// Fit is how the logical screen fills a window of another size.
	Fit Fit
	// Pixelated draws at the logical resolution and enlarges the result, so that
	// every pixel is on one grid. Otherwise drawing uses all the window's pixels.
	Pixelated bool
	// Background is the colour behind everything. Zero is black.
	Background draw.Color

	Mode Mode
	// Monitor is an index into [Output.Monitors]. Zero is the primary monitor.
	Monitor int
	// NoVSync shows each frame as soon as it is whole.
	NoVSync bool
	// FrameCap is the most frames a second. Zero is no limit but vsync.
	FrameCap int
	Renderer Renderer

	// Cursor is the shape of the mouse's cursor.
	Cursor Cursor
	// CursorImage is drawn in place of that shape, in logical pixels.
	CursorImage asset.ID
	// CursorHotspot is the point of that image that points, from its top left corner.
	CursorHotspot geom.Vec2
	// HideCursor shows neither the shape nor the image.
	HideCursor bool

	// Inspector lets the inspector be opened in a shipped game too.
	Inspector bool
}

// Mode is a kind of window. A *Mode is a flag.Value.
type Mode uint8

// The modes. None changes a monitor's video mode.
const (
	Windowed   Mode = iota // with a frame, and resizable
	Borderless             // the same window without its frame
	Fullscreen             // covers one monitor, at the desktop's resolution
)

const modeNames = "windowed borderless fullscreen"

func (m Mode) String() string { return nameOf(m, modeNames) }

// Set sets the mode from its name in lower case.
func (m *Mode) Set(name string) error { return setByName(m, name, modeNames) }

// Fit is a way to place the logical screen in a window. A *Fit is a flag.Value.
type Fit uint8

// The fits. What is left of the window is black.
const (
	Letterbox Fit = iota // as large as fits, in proportion
	Stretch              // fills the window, out of proportion
	Integer              // the largest whole multiple that fits; Letterbox if none does
	Expand               // as Letterbox, but the logical screen grows to fill the bars
)

const fitNames = "letterbox stretch integer expand"

func (f Fit) String() string { return nameOf(f, fitNames) }

// Set sets the fit from its name in lower case.
func (f *Fit) Set(name string) error { return setByName(f, name, fitNames) }

// Renderer is what paints a window. A *Renderer is a flag.Value.
type Renderer uint8

// The renderers.
const (
	GPU      Renderer = iota
	Software          // [draw.Software], as for screenshots
)

const rendererNames = "gpu software"

func (r Renderer) String() string { return nameOf(r, rendererNames) }

// Set sets the renderer from its name in lower case.
func (r *Renderer) Set(name string) error { return setByName(r, name, rendererNames) }

func nameOf[T ~uint8](value T, names string) string {
	if all := strings.Fields(names); int(value) < len(all) {
		return all[value]
	}
	return fmt.Sprintf("%T(%d)", value, uint8(value))
}

func setByName[T ~uint8](value *T, name, names string) error {
	all := strings.Fields(names)
	i := slices.Index(all, name)
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", name, strings.Join(all, ", "))
	}
	*value = T(i)
	return nil
}

// Output is what a window reports. It is a resource outside the simulation.
type Output struct {
	// Size is that of the window, in real pixels. While it is zero, frames are
	// drawn at the logical resolution.
	Size image.Point
	// Safe is the part of the window that no notch, system bar or on-screen keyboard covers.
	// Zero is all of it.
	Safe     image.Rectangle
	Monitors []Monitor
	// DrawCalls and PaintTime are what the last frame cost the window: the calls
	// on the GPU, and the time on the CPU to turn the draw list into them.
	DrawCalls int
	PaintTime time.Duration
}

// Monitor describes a monitor. Its size is in device-independent pixels, each of
// which is Scale real ones.
type Monitor struct {
	Name          string
	Width, Height int
	Scale         float32
}

// logical returns the logical resolution, with the default for a missing one.
func (d *Display) logical() image.Point {
	if d.Width < 1 || d.Height < 1 {
		return image.Pt(960, 540)
	}
	return image.Pt(d.Width, d.Height)
}

// layout is where the logical screen lies on the output.
type layout struct {
	size geom.Vec2 // logical
	area geom.Rect // in the output's pixels, and whole ones
}

func (d *Display) layout(output image.Point) layout {
	size := vecOf(d.logical())
	out := vecOf(output)
	scale := min(out.X/size.X, out.Y/size.Y)
	switch {
	case d.Fit == Stretch:
		return layout{size, geom.Rect{Max: out}}
	case d.Fit == Expand:
		return layout{roundSize(out.Scale(1 / scale)), geom.Rect{Max: out}}
	case d.Fit == Integer && scale >= 1:
		scale = geom.Floor(scale)
	}
	shown := roundSize(size.Scale(scale))
	corner := geom.Vec2{X: geom.Floor((out.X - shown.X) / 2), Y: geom.Floor((out.Y - shown.Y) / 2)}
	return layout{size, geom.RectAt(corner, shown)}
}

// transform takes logical pixels to the output's.
func (l layout) transform() geom.Transform {
	shown := l.area.Size()
	return geom.Scaling(geom.XY(shown.X/l.size.X, shown.Y/l.size.Y)).Then(geom.Translation(l.area.Min))
}

func vecOf(p image.Point) geom.Vec2 { return geom.Vec2{X: float32(p.X), Y: float32(p.Y)} }

// roundSize returns the nearest size of whole pixels, and at least one.
func roundSize(size geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: max(geom.Floor(size.X+0.5), 1), Y: max(geom.Floor(size.Y+0.5), 1)}
}
