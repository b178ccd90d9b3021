package script

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
)

// cameraAPI tells frames what the cameras show. A camera itself is a component.
func (p *program) cameraAPI() []bind.Func {
	canvas := func() *render.Canvas { return render.CanvasOf(p.world) }
	return []bind.Func{
		def("shoal.screen.size()", outside, "Returns the width and height of the logical screen.",
			in0out2(func() (x, y float32) { return xy(canvas().Size()) })),
		def("shoal.screen.view()", outside, "Returns the x, y, width and height of the part of the world that the main camera shows.",
			in0out4(func() (x, y, width, height float32) { return xywh(canvas().MainView().Bounds) })),
		def("shoal.screen.to_world(x, y)", outside, "Returns the point of the world that is shown at a point of the screen.",
			in2out2(func(x, y float32) (float32, float32) { return xy(canvas().ToWorld(geom.XY(x, y))) })),
		def("shoal.screen.to_screen(x, y)", outside, "Returns where on the screen the main camera shows a point of the world.",
			in2out2(func(x, y float32) (float32, float32) {
				view := canvas().MainView()
				return xy(view.ToScreen(geom.XY(x, y)))
			})),
		def("Entity:drawn_at()", bind.Drawing, "Returns the x and y at which it is drawn in this frame, between its last two ticks.",
			in1out2(func(e bind.Living) (x, y float32) { return xy(canvas().Position(e.Entity)) })),
		def("Entity:restart_animation()", bind.Ticking, "Plays its Animation again from the beginning.", in1out0(func(e bind.Living) {
			if animation := ecs.StoreOf[render.Animation](p.world).Get(e.Entity); animation != nil {
				animation.Restart()
			}
		})),
	}
}
