package script

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/ui"
)

type touchControlOptions struct {
	bind.ByName
	// A button's text. With no label and no image, it shows the action's name.
	Label string `lua:"string|number"`
	// A button's icon.
	Image asset.ID
	// The part of the image to show. The default is all of it.
	Src geom.Rect
	// The default is the bottom left for the first stick, and the bottom right for the rest.
	Corner ui.Corner
	// It moves the control from its place, in device-independent pixels.
	Offset geom.Vec2
	// Its diameter, in device-independent pixels.
	Size float32
}

// touchAPI has what a game needs on a phone.
func (p *program) touchAPI(c *ui.Context) []bind.Func {
	bind.Enum[ui.Corner](p.Codec, "auto", "bottom_left", "bottom_right", "top_left", "top_right")
	bind.Enum[input.Device](p.Codec, "keyboard", "touch", "gamepad")
	devices := ecs.ReadResource[input.Devices](p.world)
	bindings := ecs.ResourceOf[input.Map](p.world)
	images := render.Images(p.files.store)
	return []bind.Func{
		def("shoal.ui.touch_control(action, options?)", bind.Framing,
			"Shows an on-screen stick for an axis, or a button for a button, while the player uses a touch screen.",
			in2out1(func(action string, o touchControlOptions) (err error) {
				options := ui.TouchControlOptions{Label: o.Label, Src: o.Src, Corner: o.Corner, Offset: o.Offset, Size: o.Size}
				if o.Image != 0 {
					options.Image, err = images.Get(o.Image)
				}
				if err != nil {
					return err
				}
				return c.TouchControl(action, options)
			})),
		def("shoal.ui.safe_area()", outside, "Returns the part of the screen that no notch, system bar or on-screen keyboard covers.", in0out1(c.SafeArea)),
		def("shoal.input.fingers()", outside,
			"Returns the fingers on the screen, and those that have just left it, in the screen's pixels.", in0out1(devices.Fingers)),
		def("shoal.input.last_used()", outside, "Returns the kind of device on which the player last pressed something.", in0out1(devices.LastUsed)),
		def("shoal.input.drive(action, x, y?)", bind.Framing, "Holds an action at a value until the next call, as for a gesture. Ticks see it as they see a device.",
			in3out1(func(action string, x, y float32) error { return bindings.Drive(action, geom.XY(x, y)) })),
	}
}
