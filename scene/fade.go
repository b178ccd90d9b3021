package scene

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// Layer is the screen layer of the fade and the progress bar. It is over menus.
const Layer = math.MaxInt16 - 8

const drawSystem = "scene.fade"

func drawFade(s *app.Setup) func() {
	canvas, state, loading := render.CanvasOf(s), ecs.ReadResource[State](s), ecs.ReadResource[Loading](s)
	paint := func(l *draw.List, _ *render.View) {
		screen := geom.Rect{Max: canvas.Size()}
		if darkness := state.darkness(canvas.Behind()); darkness > 0 {
			l.Rect(screen, draw.Fill(draw.Black.Fade(darkness)))
		}
		if done, total := loading.Progress(); total > 0 && !loading.Hidden {
			drawProgress(l, screen, float32(done)/float32(total))
		}
	}
	return func() {
		if state.Changing() {
			canvas.Screen(Layer, paint)
		}
	}
}

func drawProgress(l *draw.List, screen geom.Rect, fraction float32) {
	size := geom.Vec2{X: screen.Max.X / 3, Y: max(screen.Max.Y/90, 2)}
	bar := geom.RectAround(screen.Center(), size)
	l.Rect(bar, draw.Fill(draw.RGB(60, 60, 60)))
	l.Rect(geom.RectAt(bar.Min, size.Mul(geom.Vec2{X: fraction, Y: 1})), draw.Fill(draw.White))
}
