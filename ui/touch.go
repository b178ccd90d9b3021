package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// Corner is a corner of the window.
type Corner uint8

// The corners.
const (
	// AutoCorner is the bottom left for a frame's first stick, and else the bottom right.
	AutoCorner Corner = iota
	BottomLeft
	BottomRight
	TopLeft
	TopRight
)

func (c Corner) isTop() bool   { return c == TopLeft || c == TopRight }
func (c Corner) isRight() bool { return c == BottomRight || c == TopRight }

// TouchControlOptions places and labels an on-screen control. Lengths are in device-independent
// pixels, so a control suits a thumb whatever the game's resolution.
type TouchControlOptions struct {
	// Label is a button's text. With no label and no image, it shows the action's name.
	Label string
	// Image is a button's icon. Src is the part of it; zero for all.
	Image *draw.Image
	Src   geom.Rect
	// Corner is where it goes. Controls that share one line up from it in the order of
	// the calls, two buttons to a row. Offset moves it from its place.
	Corner Corner
	Offset geom.Vec2
	// Size is its diameter. Zero is 128 for a stick and 76 for a button, or 48 at the top.
	Size float32
}

// These lengths are in device-independent pixels.
const (
	stickSize     = 128
	buttonSize    = 76
	topButtonSize = 48
	touchMargin   = 20 // from the edge of the safe area
	touchGap      = 14
)

// These are multiples of a control's radius. A thumb lands unseen, so a control answers
// well beyond its picture.
const (
	stickReach  = 2.2
	buttonReach = 1.4
	stickTravel = 0.7 // for a full push
)

// touchControls is the on-screen sticks and buttons. Its points are in device-independent
// pixels of the window.
//
// A frame lays out controls in phase Frame. Fingers come down on those between frames, and
// the next frame's phase Poll has them drive their actions, and clears the layout.
type touchControls struct {
	viewport viewport
	controls []touchControl
	rows     [TopRight + 1]touchRow
	captures []capture
	layer    window // collects what they draw
}

type touchControl struct {
	action string
	stick  bool
	center geom.Vec2
	radius float32
}

// touchRow is the row of a corner that is being filled. Lengths run inwards from the corner.
type touchRow struct {
	next   geom.Vec2
	height float32
	count  int
}

// capture is a finger that holds a control.
type capture struct {
	finger int
	action string
	center geom.Vec2 // from which a stick is pushed
	value  geom.Vec2
}

// TouchControl shows an on-screen control for an action in this frame: a stick for an axis,
// and a button for a button. It works the action as a gamepad does, so that ticks,
// recordings and the network see no difference. It fails if there is no such action.
//
// It is drawn only while the touch screen is the device that was used last, and never under
// a menu. It lies in the window's safe area, on the bars beside the logical screen if there
// are any. Call it on the game's own context, inside or outside a window.
func (c *Context) TouchControl(action string, options TouchControlOptions) error {
	stick, err := c.bindings.IsAxis(action)
	switch {
	case err != nil:
		return err
	case !(options.Size >= 0 && options.Size <= maxLength):
		return fmt.Errorf("the size of a touch control is from 0 to %d, not %v", maxLength, options.Size)
	case options.Corner > TopRight:
		return fmt.Errorf("there is no corner %d", options.Corner)
	case c.touch.viewport.canvas == nil:
		return errors.New("a touch control belongs to the game's own context, in phase Frame")
	}
	control := c.touch.place(action, stick, options)
	c.touch.controls = append(c.touch.controls, control)
	if c.devices.LastUsed() == input.TouchScreen {
		c.drawTouchControl(control, options)
	}
	return nil
}

// place gives a control the next place in its corner.
func (t *touchControls) place(action string, stick bool, o TouchControlOptions) touchControl {
	firstStick := stick && !slices.ContainsFunc(t.controls, func(other touchControl) bool { return other.stick })
	corner := cmp.Or(o.Corner, either(firstStick, BottomLeft, BottomRight))
	size := cmp.Or(o.Size, either(stick, stickSize, either[float32](corner.isTop(), topButtonSize, buttonSize)))

	// A row holds one stick or two buttons.
	row := &t.rows[corner]
	places := either(stick, 2, 1)
	if row.count+places > 2 {
		*row = touchRow{next: geom.XY(0, row.next.Y+row.height+touchGap)}
	}
	inwards := row.next.Add(geom.XY(size/2, size/2))
	row.next.X += size + touchGap
	row.height = max(row.height, size)
	row.count += places

	bounds := scaled(t.viewport.safePixels(), 1/t.scale()).Grow(-touchMargin)
	center := geom.Vec2{
		X: either(corner.isRight(), bounds.Max.X-inwards.X, bounds.Min.X+inwards.X),
		Y: either(corner.isTop(), bounds.Min.Y+inwards.Y, bounds.Max.Y-inwards.Y),
	}
	return touchControl{action: action, stick: stick, center: center.Add(o.Offset), radius: size / 2}
}

// scale returns the window's pixels for each device-independent one. Only a browser and a
// phone have a touch screen, and they report one monitor.
func (t *touchControls) scale() float32 {
	if monitors := t.viewport.output.Monitors; len(monitors) > 0 && monitors[0].Scale > 0 {
		return monitors[0].Scale
	}
	return 1
}

func (t *touchControls) fromScreen(at geom.Vec2) geom.Vec2 {
	return t.viewport.canvas.ToOutput(at).Scale(1 / t.scale())
}

// controlAt returns the control whose edge is nearest to a point of the logical screen, of
// those that reach it, or nil.
func (t *touchControls) controlAt(at geom.Vec2) *touchControl {
	var nearest *touchControl
	var least float32
	for i := range t.controls {
		control := &t.controls[i]
		distance := t.fromScreen(at).Sub(control.center).Len()
		reach := control.radius * either[float32](control.stick, stickReach, buttonReach)
		if distance <= reach && (nearest == nil || distance-control.radius < least) {
			nearest = control
			least = distance - control.radius
		}
	}
	return nearest
}

func (t *touchControls) controlOf(action string) *touchControl {
	i := slices.IndexFunc(t.controls, func(control touchControl) bool { return control.action == action })
	if i < 0 {
		return nil
	}
	return &t.controls[i]
}

// captureOn returns the oldest capture on an action's control, if it has one.
func (t *touchControls) captureOn(action string) (g capture, held bool) {
	i := slices.IndexFunc(t.captures, func(g capture) bool { return g.action == action })
	if i < 0 {
		return capture{}, false
	}
	return t.captures[i], true
}

// driveActions has this frame's fingers work the controls of the last frame, and then
// clears those.
func (c *Context) driveActions(v viewport) (err error) {
	t := &c.touch
	t.viewport = v
	if c.topMenu() != nil {
		t.controls = t.controls[:0] // so that each finger lets go
	}
	for _, f := range c.devices.Fingers() {
		if f.OnControl {
			err = cmp.Or(err, c.followFinger(f))
		}
	}
	t.controls = t.controls[:0]
	t.layer.ops = t.layer.ops[:0]
	clear(t.rows[:])
	return err
}

// followFinger takes hold of a control, moves on it, and lets go, as far as one finger has.
func (c *Context) followFinger(f input.Finger) error {
	t := &c.touch
	if control := t.controlAt(f.Start); f.Pressed && control != nil {
		// A stick comes to a thumb that lands beside it.
		start := t.fromScreen(f.Start)
		beside := start.Sub(control.center).Len() > control.radius
		t.captures = append(t.captures, capture{finger: f.ID, action: control.action, center: either(beside, start, control.center)})
	}
	i := slices.IndexFunc(t.captures, func(g capture) bool { return g.finger == f.ID })
	if i < 0 {
		return nil
	}

	g := &t.captures[i]
	was := g.action
	control := t.controlOf(was)
	switch {
	case control == nil:
	case control.stick:
		g.value = t.fromScreen(f.At).Sub(g.center).Scale(1 / (stickTravel * control.radius)).Limit(1)
	default:
		// A thumb may roll on to another button. One that slips off keeps its own.
		g.value = geom.Vec2{X: 1}
		if under := t.controlAt(f.At); under != nil && !under.stick {
			g.action = under.action
		}
	}
	action := g.action
	err := cmp.Or(c.drive(was), c.drive(action))

	if f.Released || control == nil {
		t.captures = slices.Delete(t.captures, i, i+1)
		err = cmp.Or(err, c.drive(action))
	}
	return err
}

// drive gives an action the value of its control.
func (c *Context) drive(action string) error {
	g, _ := c.touch.captureOn(action)
	return c.bindings.Drive(action, g.value)
}
